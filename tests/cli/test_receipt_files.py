import os

import pytest

from farside.cli import receipts
from farside.client import AsyncClient
from tests.receipts.forgeries import honest
from tests.support.receipts import verified


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("click.get_app_dir", lambda name: tmp_path)
    return tmp_path / "receipts"


async def sitting(connected):
    client = AsyncClient()
    client._keepers["m1234567"] = {None: honest().keeper(0, honest().notes(0, connected))}
    file = receipts.ReceiptFile(client, "m1234567", save_every_s=60)
    async with client, file.kept():
        pass
    return file.path


async def test_a_second_sitting_adds_to_the_first_and_old_files_go(folder, monkeypatch):
    monkeypatch.setattr(receipts, "FILES_MAX", 2)
    folder.mkdir()
    for age in (1, 2):
        (folder / f"old{age}-seat0.receipt").touch()
        os.utime(folder / f"old{age}-seat0.receipt", (age, age))
    await sitting(lambda frame: frame < 4)
    path = await sitting(lambda frame: frame >= 4)
    assert verified(honest().lines, path.read_text()).seats[0].is_whole
    assert {each.name for each in folder.iterdir()} == {"m1234567-seat0.receipt", "old2-seat0.receipt"}


async def test_a_damaged_file_is_set_aside_and_one_that_cant_be_saved_stops_nothing(folder, capsys):
    folder.touch()
    assert await sitting(bool) is None
    assert "The receipt can't be saved" in capsys.readouterr().err
    folder.unlink()
    (path := await sitting(bool)).write_text("{")
    await sitting(bool)
    assert "a new one is begun" in capsys.readouterr().err
    assert (path.with_suffix(".damaged").read_text(), bool(verified(honest().lines, path.read_text()))) == (
        "{",
        True,
    )
