"""When `farside serve` backs itself up, and what it tells of a backup that fails."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from farside.runtime import backups
from farside.supervisor.folder import write_private
from farside.supervisor.terminal import say

RETRY_S_MAX = 600


@dataclass(frozen=True)
class BackupSchedule:
    folder: Path
    every_s: float
    failure_file: Path
    """It holds the cause from a failure until the next success, for `farside status`."""

    def wait_s(self) -> float:
        return max(0, self.every_s - backups.age_s(self.folder))

    def after_run(self, failure: str) -> float:
        with suppress(OSError):
            if failure:
                write_private(self.failure_file, failure)
            else:
                self.failure_file.unlink()
        if not failure:
            return self.wait_s()
        wait_s = min(self.every_s, RETRY_S_MAX)
        kept = " Earlier backups are kept." if backups.backups_in(self.folder) else ""
        say(f"The backup failed: {failure}.{kept} The next try is in {wait_s:g} s.")
        return wait_s
