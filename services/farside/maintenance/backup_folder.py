"""Keeps the last few backups in a folder."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from farside.runtime import backups
from farside.supervisor.locks import take_lock
from farside.supervisor.terminal import CannotServe


def check_folder(folder: Path) -> None:
    # Missing parents may be a disk that isn't mounted, and making them would fill the wrong one.
    if not folder.absolute().parent.is_dir():
        raise CannotServe(f"There is no folder {folder.parent}.")
    if folder.exists() and not folder.is_dir():
        raise CannotServe(f"{folder} isn't a folder.")
    if not os.access(nearest := folder if folder.exists() else folder.parent, os.W_OK | os.X_OK):
        raise CannotServe(f"This user can't write to {nearest}.")


@contextmanager
def next_backup(folder: Path, keep: int) -> Iterator[Path]:
    """Gives the file to write. Older ones are deleted only once that has succeeded."""
    check_folder(folder)
    folder.mkdir(mode=0o700, exist_ok=True)
    if (lock := take_lock(folder / ".lock", 0)) is None:
        raise CannotServe(f"Another backup is being made in {folder}.")
    try:
        _delete_drafts(folder)
        while (path := backups.path_for_now(folder)).exists():
            time.sleep(0.2)
        yield path
        older = [each.path for each in backups.backups_in(folder) if each.path != path]
        for each in older[: max(0, len(older) + 1 - keep)]:
            each.unlink()
    finally:
        os.close(lock)


def _delete_drafts(folder: Path) -> None:
    """A backup that was killed leaves them."""
    for draft in folder.glob(".farside-*Z.backup.*"):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()
