"""Backups that `farside serve` makes by itself."""

import json

import pytest

from farside.maintenance import restore
from farside.maintenance.backup_folder import next_backup
from farside.maintenance.status import backup_status
from farside.runtime import backups
from farside.runtime.settings import Settings
from farside.runtime.settings_check import faults_of
from farside.supervisor.backups import BackupSchedule
from farside.supervisor.folder import DataFolder
from farside.supervisor.terminal import CannotServe
from tests.maintenance.club import farside
from tests.support.system import wait_until

OLD = ["farside-20200101-000000Z.backup", "farside-20200102-000000Z.backup"]
FUTURE = "farside-29990101-000000Z.backup"


def holding(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).touch()
    return folder


def names_in(folder):
    return sorted(each.name for each in folder.iterdir() if each.name != ".lock")


def test_serve_tells_of_a_failure_and_keeps_the_last_few_once_the_disk_is_there(make_system, tmp_path):
    disk, folder = tmp_path / "disk", tmp_path / "disk/backups"
    flags = ("--backup-folder", str(folder), "--backup-every", "1", "--backup-keep", "2")
    system = make_system("--games", "deep-scan", *flags)
    wait_until(lambda: f"The backup failed: There is no folder {disk}." in system.output())
    failed = farside("status", "--data", system.data)
    assert (failed.returncode, "The last backup failed: There is no folder" in failed.stdout) == (1, True)
    assert system.metrics("league-1")["farside_backup_age_seconds"] == float("inf")

    holding(holding(tmp_path / "mounted") / "backups", *OLD).parent.rename(disk)
    wait_until(lambda: not (system.data / "backup-failure.txt").exists())

    told = json.loads(farside("status", "--data", system.data, "--json").stdout)["backups"]
    assert (told["failure"], told["age_s"] < 60) == ("", True)
    assert system.metrics("league-1")["farside_backup_age_seconds"] < 60
    system.stop()
    assert f"used to go to {folder}" in DataFolder(system.data).ended_backups()
    assert OLD[0] not in names_in(folder)
    assert restore.check(backups.newest_in(folder).path)


def test_only_a_success_deletes_and_only_old_backups_and_drafts(tmp_path):
    holding(tmp_path, *OLD, "notes.txt", f".{OLD[1]}.draft")
    with (
        pytest.raises(CannotServe, match="Another backup"),
        next_backup(tmp_path, 1),
        next_backup(tmp_path, 1),
    ):
        pass
    assert names_in(tmp_path) == [*OLD, "notes.txt"]

    with next_backup(tmp_path, 2) as path:
        path.touch()
    assert names_in(tmp_path) == [OLD[1], path.name, "notes.txt"]


def test_the_next_is_due_an_interval_after_the_newest_whatever_a_wrong_clock_left(tmp_path):
    schedule = BackupSchedule(holding(tmp_path, *OLD, FUTURE), 3_600, tmp_path / "failure")
    assert schedule.wait_s() == 0
    assert backup_status(str(tmp_path), 3_600, schedule.failure_file).faults == [
        "The next backup is over an hour late."
    ]

    with next_backup(tmp_path, 1) as path:
        path.touch()
    assert (names_in(tmp_path), schedule.wait_s() > 3_500) == ([path.name], True)


@pytest.mark.parametrize("wrong", [{"backup_every": -1}, {"backup_every": float("nan")}, {"backup_keep": 0}])
def test_a_wrong_setting_is_named(wrong):
    (fault,) = faults_of(Settings(**wrong))
    assert fault.startswith("--backup-")
