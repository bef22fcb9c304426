"""The archive's records and lists, in both databases."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from farside.maintenance.status import archive_faults
from farside.store.archive import Changed, Damaged, Record, Row, attach, tables
from farside.store.archive.databases import connect
from farside.store.connection import Store
from tests.support.tables import eventually, refusal_of


@pytest.fixture(params=["sqlite", "postgres"])
def new_url(request, tmp_path_factory):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_archive
    return lambda: f"sqlite://{tmp_path_factory.mktemp('archive')}/a b?.sqlite"


@pytest.fixture
async def store(redis_url):
    yield (store := Store(redis_url))
    await store.close()


@pytest.fixture
async def opened(store):
    archives = []
    yield lambda url: archives.append(attach(store, url)) or archives[-1]
    for archive in archives:
        await archive.close()


def note(key, at=1, body=b"body", name="all"):
    return Record("note", key, body, (Row(name, at),))


async def test_records_are_replaced_with_their_rows_and_listed_in_redis_order(opened, new_url):
    archive = opened(new_url())
    assert (await archive.get("note", "a"), await archive.page("note", ["all"], 9)) == (None, [])
    await archive.put([note("a", 5), note("B", 5), note("_", 5), note("z", 2**41), note("x", 3, name="\0é")])
    await archive.put([note("z", 1, b"\0new")])

    first = await archive.page("note", ["all", "\0é"], 2)
    rest = await archive.page("note", ["all", "\0é"], 9, first[-1])

    assert first + rest == [(5, "a"), (5, "_"), (5, "B"), (3, "x"), (1, "z")]
    assert await archive.page("note", ["all"], 1, (1, "z"), newest=False) == [(5, "B")]
    assert (await archive.get("note", "z")).body == b"\0new"
    await archive.delete("note", ["a"])
    await archive.scrub()
    size_bytes, *counts = await archive.extent("note", "other")
    assert (size_bytes > 0, counts) == (True, [4, 0])
    assert [each.key async for each in archive.scan("note")] == ["B", "_", "x", "z"]
    assert await archive.count("note", "all") == 3


async def test_a_write_from_an_outdated_reading_changes_nothing(opened, new_url):
    archive = opened(new_url())
    await archive.put([note("a")])
    outdated = await archive.get("note", "a")
    await archive.put([outdated], if_unchanged=True)

    with pytest.raises(Changed):
        await archive.put([note("b"), outdated], if_unchanged=True)

    assert await archive.get("note", "b") is None


async def test_a_damaged_record_is_named_and_harms_no_other(opened, new_url, store):
    archive = opened(url := new_url())
    await archive.put([note("a"), note("b")])
    with closing(connect(url)) as db:
        db.run("UPDATE farside_records SET body = ? WHERE key = ?", b"bodz", b"a")

    found = await archive.get_many("note", ["a", "b"])

    assert (type(found["a"]), found["b"].body) == (Damaged, b"body")
    assert (
        await refusal_of(archive.get("note", "a"))
    ).message == "The archive's record of note a is damaged."
    assert await archive_faults(store) == ["The archive has damaged records: note a."]
    await archive.mend([note("a", 7)])
    assert await archive.page("note", ["all"], 9) == [(7, "a"), (1, "b")]
    assert await archive_faults(store) == []


async def test_a_page_that_sqlite_cannot_read_harms_no_other(opened, tmp_path):
    archive = opened(url := f"sqlite://{tmp_path}/a")
    await archive.put([note(f"{number:03}", body=b"%03d" % number * 1_000) for number in range(50)])
    await archive.close()
    data = bytearray((tmp_path / "a").read_bytes())
    page = data.index(b"025" * 900) // 4_096 * 4_096
    data[page : page + 4_096] = bytes(4_096)
    (tmp_path / "a").write_bytes(data)

    found = [each async for each in opened(url).scan("note")]

    assert ([each.key for each in found if isinstance(each, Damaged)], len(found)) == (["025"], 50)


async def test_a_write_that_does_not_read_back_is_a_failure(opened, store, tmp_path):
    archive = opened(f"sqlite://{tmp_path}/a")
    await archive.put([note("a")])
    with closing(sqlite3.connect(tmp_path / "a")) as db:
        db.execute("CREATE TRIGGER lose BEFORE INSERT ON farside_records BEGIN SELECT RAISE(IGNORE); END")

    with pytest.raises(Damaged):
        await archive.put([note("b")])

    assert "didn't read back" in (await archive_faults(store))[0]


async def test_no_other_archive_is_taken_for_the_stores_own(opened, new_url, store):
    await opened(own := new_url()).put([note("a")])
    with closing(connect(other := new_url(), create=True)) as db:
        tables.create(db)

    for url, words in (("", "Give --archive-url"), (new_url(), "archive"), (other, "the one given is")):
        archive = opened(url)
        for call in (archive.get("note", "a"), archive.put([note("b")]), archive.check()):
            refusal = await refusal_of(call)
            assert (refusal.code, words in refusal.fault) == ("unavailable", True)
    await store.delete(await store.every_key())
    assert "belongs to another store" in (await refusal_of(opened(own).put([note("b")]))).fault


async def test_an_old_copy_of_the_archive_is_refused(opened, tmp_path):
    archive = opened(f"sqlite://{tmp_path}/a")
    await archive.put([note("a")])
    await archive.scrub()
    shutil.copy(tmp_path / "a", tmp_path / "old")
    await archive.put([note("b")])

    assert "is an old copy" in (await refusal_of(opened(f"sqlite://{tmp_path}/old").get("note", "b"))).fault


async def test_postgres_is_found_again_after_a_crash(opened, postgres):
    archive = opened(postgres.new_archive())
    await archive.put([note("a")])
    postgres.stop()
    try:
        assert (await refusal_of(archive.get("note", "a"))).cause == "down"
    finally:
        postgres.start()

    await archive.put([note("b")])
    assert (await eventually(lambda: archive.get("note", "a"))).body == b"body"
    assert archive.faults == {"read": "", "write": ""}
