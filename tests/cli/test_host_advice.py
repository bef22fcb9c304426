"""What a host is told of the archive and of backups."""

import json
from pathlib import Path

import pytest

from farside.cli import doctor
from farside.cli.maintenance import serve_command
from farside.cli.serve import serve
from farside.runtime.settings import Settings
from farside.store.archive.databases import place_of
from farside.supervisor.archive_news import ArchiveNews
from farside.supervisor.backups import BackupSchedule
from farside.supervisor.folder import DataFolder


def test_the_command_after_a_restore_names_any_other_archive():
    data, usual = Path("my data"), "farside serve --data 'my data'"
    assert serve_command(data, DataFolder(data).archive_url) == usual
    assert serve_command(data, "postgresql://u@db:1/a") == f"{usual} --archive-url postgresql://u@db:1/a"


@pytest.mark.parametrize("url", ["postgresql://u:se?cret@db/a", "postgres://db/a?password=se@cret"])
def test_an_archives_password_is_not_printed(url):
    assert place_of(url) == "PostgreSQL db/a"
    assert serve_command(Path("data"), url).endswith("--archive-url THE_SAME_URL")


def test_serve_says_once_that_the_archive_fails_and_once_that_it_works(capfd):
    news, said = ArchiveNews(), []
    for service, fault in (("a", "Down."), ("b", "Down."), ("c", "Down."), ("a", ""), ("b", "")):
        news.read(service, b"noise\n" + json.dumps({"archive_use": "read", "fault": fault}).encode())
        news.forget("c")
        said.append(capfd.readouterr().err[:14])
    assert said == ["WARNING: Down.", "", "", "", "The archive wo"]


def test_the_doctor_checks_the_backup_folder_and_misses_ended_backups(tmp_path):
    def level(data=tmp_path, **flags):
        (finding,) = doctor._backups(data, Settings(**flags))
        return finding.level

    assert [level(), level(tmp_path / "new", backup_every=60)] == ["ok", "ok"]
    assert [level(backup_folder=str(tmp_path / each)) for each in ("such", "no/such")] == ["ok", "fault"]
    DataFolder(tmp_path).note_backups("elsewhere")
    assert [level(), level(backup_every=60)] == ["warning", "ok"]


def test_a_first_backup_that_fails_promises_no_earlier_ones(tmp_path, capfd):
    BackupSchedule(tmp_path, 60, tmp_path / "failure").after_run("No room")
    assert capfd.readouterr().err == "The backup failed: No room. The next try is in 60 s.\n"


def test_lengths_of_time_take_units():
    flags = ["--archive-after", "1h", "--backup-every", "2d", "--workers-rest-after", "1e3"]
    read = serve.make_context("serve", flags).params
    assert (read["archive_after"], read["backup_every"], read["workers_rest_after"]) == (3600, 172_800, 1000)
