"""Matches move to the archive, and read the same. The store is the one that format 1 left."""

import itertools
from contextlib import closing

import pytest

from farside.maintenance import backup_file, restore
from farside.match.listing import page_of
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import archived_matches, archiving, dump, keys, lists, matches, offers, players, streams
from farside.store.archive import archive_of, attach
from farside.store.archive.databases import connect
from farside.store.connection import Store
from farside.store.league import archived_chat
from farside.store.league.chat import Lines
from farside.store.league.results import WITHHELD
from farside.store.migration import migrate
from farside.v1.match_pb2 import ListRequest
from tests.maintenance.club import FORMATS
from tests.support.tables import refusal_of

CHANNELS = {"table": "", "spectators": ""}


@pytest.fixture
async def store(redis_url, tmp_path):
    store = Store(redis_url)
    await dump.load(store, backup_file.pieces(FORMATS / "1" / "backup.gz"))
    await migrate(store)
    attach(store, f"sqlite://{tmp_path}/archive")
    yield store
    await archive_of(store).close()
    await store.close()


async def finished(store):
    return [i for _, i in await lists.newest(store, [""], finished=True, limit=99, after=None)]


async def writers(store):
    return sorted(await store.texts("HKEYS", players.PLAYERS))[:2]


async def pages(store, **asked):
    found = [await page_of(store, ListRequest(finished=True, limit=3, **asked))]
    while found[-1].next_page:
        found.append(
            await page_of(store, ListRequest(finished=True, limit=3, page=found[-1].next_page, **asked))
        )
    return found


async def portrait(store, ids):
    described = await matches.describe(store, ids)
    player = lists.people_at(described[0])[0]
    filters = itertools.product(("", "deep-scan"), ("", player), ("", player))
    return [
        described,
        [await pages(store, game=game, player_id=who, reader=reader) for game, who, reader in filters],
        [(await matches.read(store, i), await matches.read(store, i, 1, 2)) for i in ids],
        [await offers.latest_rematch(store, i) for i in ids],
        [await Lines(store).read(f"match.{i}", CHANNELS) for i in ids],
    ]


def sweep(store, after=0, shards=keys.BY_SHARD):
    return archiving.sweep(store, shards, after)


async def test_every_reading_is_the_same_at_every_step_of_an_interrupted_move(store, monkeypatch):
    ids = await finished(store)
    for number, writer in enumerate(await writers(store)):
        await Lines(store).say(f"match.{ids[0]}", "table", writer, "gg", str(number), "admin" * number)
    await store.call("HSET", keys.keys_of(ids[0]).rematches, ids[0], ids[1])
    before = await portrait(store, ids)
    for cut in itertools.count():
        calls = itertools.count()

        def dying(send, cut=cut, calls=calls):
            async def sent(self, commands):
                answer = await send(self, commands)
                if next(calls) == cut:
                    raise InterruptedError
                return answer

            return sent

        with monkeypatch.context() as patch:
            for name in ("calls", "scripts"):
                patch.setattr(Store, name, dying(getattr(Store, name)))
            try:
                await sweep(store)
                break
            except InterruptedError:
                pass
        assert await portrait(store, ids) == before

    assert cut > 10
    assert await portrait(store, ids) == before
    assert await finished(store) == []
    left = [key for key in await store.every_key() if any(i in key for i in ids) or "spoken-in" in key]
    assert [key for key in left if ":rulings:" not in key] == []


async def test_lists_run_on_from_redis_into_the_archive(store):
    ids = await finished(store)
    before = await portrait(store, ids)
    assert 0 < await sweep(store, shards=keys.BY_SHARD[:8]) < len(ids)
    assert await portrait(store, ids) == before


async def test_a_match_stays_until_it_is_due_collected_and_public(store):
    uncollected, withheld, closed, *others = await finished(store)
    summary = await store.call("HGET", keys.keys_of(uncollected).summaries, uncollected)
    await store.call("XADD", keys.keys_of(uncollected).outbox, "*", "match", summary)
    await store.call("ZADD", WITHHELD, 1, withheld)
    (match,) = await matches.read_summaries(store, [closed])
    match.closed = True
    await store.call("HSET", keys.keys_of(closed).summaries, closed, match.SerializeToString())

    assert await sweep(store, after=now_ms() / 1000) == 0
    assert await sweep(store) == len(others)
    await matches.open_to_all(store, closed)
    assert await sweep(store) == 1
    assert (await finished(store), (await matches.find(store, closed)).closed) == (
        [uncollected, withheld],
        False,
    )


async def test_a_rematch_that_is_offered_during_the_move_is_kept(store, monkeypatch):
    match_id, note_newest = (await finished(store))[0], archived_matches.note_newest

    async def offering(*arguments):
        await store.call("HSET", keys.keys_of(match_id).rematches, match_id, "m-rematch")
        await note_newest(*arguments)

    monkeypatch.setattr(archived_matches, "note_newest", offering)
    await sweep(store)
    assert await finished(store) == [match_id]
    await sweep(store)
    assert (await finished(store), await offers.latest_rematch(store, match_id)) == ([], "m-rematch")


async def test_an_archived_id_is_never_used_again(store):
    match_id = (await finished(store))[0]
    await sweep(store)
    shard = keys.keys_of(match_id)

    def start(name):
        return streams.Append(
            shard.lease, "", shard.stream(name), 0, [b"{}"], (), (shard.archived, keys.mark_of(name))
        )

    again, new = await streams.append(store, [start(match_id), start("another")])
    assert (type(again), new) == (streams.WrongVersion, None)


async def test_without_its_archive_recent_matches_are_listed_and_old_ones_are_unavailable(store):
    ids = await finished(store)
    await store.call("ZADD", WITHHELD, 1, ids[0])
    await sweep(store)
    await archive_of(store).close()
    attach(store, "")

    first = await page_of(store, ListRequest(finished=True, limit=5))

    assert [each.match_id for each in first.matches] == ids[:1]
    later = page_of(store, ListRequest(finished=True, limit=5, page=first.next_page))
    for call in (later, matches.find(store, ids[1]), matches.read(store, ids[1]), sweep(store)):
        assert (await refusal_of(call)).code == "unavailable"
    assert (await matches.find(store, "no-such-match"), await matches.read(store, "no-such-match")) == (
        None,
        [],
    )
    assert (await page_of(store, ListRequest(limit=5))).matches


async def test_damage_is_named_and_mended(store, tmp_path):
    ids = await finished(store)
    before = await portrait(store, ids)
    await sweep(store)
    with (tmp_path / "backup").open("wb") as file:
        backup_file.write(file, 0, [], [each async for each in archive_of(store).scan("match")])
    with closing(connect(archive_of(store).url)) as db:
        db.run("DELETE FROM farside_records WHERE key = ?", ids[0].encode())
        for kind, match_id in ((b"summary", ids[1]), (b"match", ids[2])):
            db.run("UPDATE farside_records SET body = 1 WHERE kind = ? AND key = ?", kind, match_id.encode())

    assert [each.match_id for page in await pages(store) for each in page.matches] == ids[1:]
    for call, match_id in ((matches.find, ids[0]), (matches.read, ids[0]), (matches.read, ids[2])):
        with pytest.raises(Refusal, match=f"match {match_id} is damaged"):
            await call(store, match_id)
    assert set(await restore.mend(store, tmp_path / "backup")) == {ids[0], ids[2]}
    assert await archiving.rebuild(store) == (len(ids), [])
    assert await portrait(store, ids) == before


async def test_chat_goes_on_and_is_erased_and_expires_in_the_archive(store, tmp_path, monkeypatch):
    room, lines = f"match.{(await finished(store))[0]}", Lines(store)
    ann, bob = await writers(store)
    first = await lines.say(room, "table", ann, "I am Ann Secret", "1")
    await lines.say(room, "table", "deleted-meanwhile", "I am Cy Secret", "2")
    await lines.say(room, "table", bob, "gg", "3")
    await sweep(store)
    await lines.say(room, "table", bob, "Still here", "4")

    assert [each.text for each in await lines.read(room, CHANNELS)] == [first.text, "gg", "Still here"]
    assert [each.text for each in await lines.read(room, {"table": first.line_id})] == ["gg", "Still here"]
    await archived_chat.erase(store, ann)
    assert [each.text for each in await lines.read(room, CHANNELS)] == ["gg", "Still here"]
    assert not any(b"Secret" in file.read_bytes() for file in tmp_path.iterdir())
    monkeypatch.setattr(archived_chat, "now_ms", lambda: now_ms() + 91 * 86_400_000)
    await sweep(store)
    assert await archive_of(store).get("chat", room) is None
