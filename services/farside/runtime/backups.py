"""A folder of backups that are named by when they were made. The folder itself says how old the newest is."""

import math
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

_NAME = "farside-%Y%m%d-%H%M%SZ.backup"


class DatedBackup(NamedTuple):
    made_s: float
    path: Path

    @property
    def age_s(self) -> float:
        return time.time() - self.made_s


def path_for_now(folder: Path) -> Path:
    return folder / datetime.now(UTC).strftime(_NAME)


def backups_in(folder: Path) -> list[DatedBackup]:
    """Oldest first. A folder that can't be read has none."""
    found = []
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(ValueError):
                made = datetime.strptime(path.name, _NAME).replace(tzinfo=UTC)
                found.append(DatedBackup(made.timestamp(), path))
    return sorted(found)


def newest_in(folder: Path) -> DatedBackup | None:
    """One that a wrong clock dated in the future must not hide that no more are being made."""
    return next((each for each in reversed(backups_in(folder)) if each.age_s >= 0), None)


def age_s(folder: Path) -> float:
    newest = newest_in(folder)
    return newest.age_s if newest else math.inf
