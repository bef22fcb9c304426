"""Picks out of the services' logs what the host should hear of the archive, and says each thing once."""

import json
from contextlib import suppress

from farside.supervisor.terminal import say


class ArchiveNews:
    def __init__(self) -> None:
        self._faults: dict[tuple[str, str], str] = {}
        """By the service's name, and whether it was reading or writing."""

    def read(self, service: str, output: bytes) -> None:
        for line in output.splitlines() if b'"archive_use"' in output else ():
            with suppress(ValueError, KeyError, TypeError):
                logged = json.loads(line)
                self._note((service, logged["archive_use"]), logged.get("fault", ""))

    def forget(self, service: str) -> None:
        """A service that has ended will never log its recovery."""
        self._faults = {user: fault for user, fault in self._faults.items() if user[0] != service}

    def _note(self, user: tuple[str, str], fault: str) -> None:
        if fault:
            if fault not in self._faults.values():
                say(f"WARNING: {fault} Meanwhile play goes on without the archive.")
            self._faults[user] = fault
        elif self._faults.pop(user, "") and not self._faults:
            say("The archive works again.")
