"""The data folder: its lock, and the files that say what runs on it."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from farside.runtime.settings import SQLITE_SCHEME
from farside.supervisor.locks import take_lock
from farside.supervisor.terminal import CannotServe

# A supervisor that has just been killed takes a moment to let go.
_LOCK_PATIENCE_S = 1.0


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.logs = path / "logs"
        self.store = path / "store"
        self.broker = path / "broker"
        self.backup_failure = path / "backup-failure.txt"
        self.archive_url = f"{SQLITE_SCHEME}{path.absolute()}/archive/archive.sqlite"
        self._backup_folder = path / "backup-folder.txt"
        self._pids = path / "pids.json"
        self._addresses = path / "addresses.json"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = take_lock(self.path / "serve.lock", _LOCK_PATIENCE_S)
            for inner in (self.logs, self.store, self.broker):
                inner.mkdir(mode=0o700, exist_ok=True)
        except FileExistsError as error:
            raise CannotServe(f"Can't keep data in {self.path}: {error.filename} isn't a folder.") from None
        except OSError as error:
            raise self.unwritable(error) from None
        if lock is None:
            raise CannotServe(f"Another `farside serve` is already running on the data folder {self.path}.")
        # A mounted volume may belong to someone else. What we put in it is private all the same.
        with suppress(OSError):
            self.path.chmod(0o700)
        try:
            yield
        finally:
            with suppress(OSError):
                self._addresses.unlink()
            os.close(lock)

    def unwritable(self, error: OSError) -> CannotServe:
        return CannotServe(f"Can't write to the data folder {self.path}: {error.strerror}.")

    def was_left_running(self) -> bool:
        """Whether the last supervisor died without stopping its children, who may still be exiting."""
        try:
            return bool(json.loads(self._pids.read_bytes()))
        except (OSError, ValueError):
            return False

    def backups_go_to(self, chosen: str) -> Path:
        return Path(chosen or self.path / "backups").expanduser().absolute()

    def note_backups(self, folder: str) -> None:
        write_private(self._backup_folder, folder)

    def ended_backups(self) -> str:
        """The warning for a start with no backups, if an earlier start had them."""
        try:
            folder = self._backup_folder.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""
        return (
            f"No backups are scheduled, though they used to go to {folder}. Give --backup-folder or "
            f"--backup-every again, or delete {self._backup_folder} if you meant to end them."
        )

    def write_pids(self, pids: Mapping[str, int]) -> None:
        write_private(self._pids, json.dumps(pids, indent=2) + "\n")

    def write_addresses(self, addresses: Mapping[str, object]) -> None:
        write_private(self._addresses, json.dumps(addresses, indent=2) + "\n")

    def write_scrape_targets(self, metrics: Mapping[str, str], shared: str = "") -> None:
        """For Prometheus's `file_sd_configs`, as the ports change with each start.

        Only our own user can enter the data folder, so another needs the `shared` copy.
        """
        targets = [
            {"targets": [urlsplit(url).netloc], "labels": {"instance": name}} for name, url in metrics.items()
        ]
        text = json.dumps(targets, indent=2) + "\n"
        _write_whole(self.path / "prometheus-targets.json", text, 0o644)
        try:
            if shared:
                _write_whole(Path(shared).expanduser(), text, 0o644)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", "It isn't a file's name")
            raise CannotServe(f"Can't write --prometheus-targets, {shared}: {cause}.") from None


def write_private(path: Path, text: str) -> None:
    _write_whole(path, text, 0o600)


def _write_whole(path: Path, text: str, mode: int) -> None:
    """Readers see the old file or the new, never a part."""
    draft = path.with_name(f".{path.name}.new")
    # In a folder that others can write to, a draft that is already there could be a link.
    draft.unlink(missing_ok=True)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "w", encoding="utf-8") as file:
        os.fchmod(file.fileno(), mode)
        file.write(text)
    draft.replace(path)
