"""Events that have gone to the archive, as their readers and directors find them."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager
from functools import partial

import pytest

from farside.store.league.keys import PREFIX
from tests.support.events import event_of
from tests.support.league import new_admin
from tests.support.system import System
from tests.support.tables import eventually, refusal_of, store_of

ONE_ROUND = {"rated": True, "stages": [{"format": "swiss", "rounds": 1}]}


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    with System(tmp_path_factory.mktemp("hasty"), ["--games", "deep-scan", "--archive-after", "0"]) as system:
        yield system


async def archived(system, event_id):
    async def is_gone():
        with store_of(system) as store:
            left = {key.decode().removeprefix(PREFIX) for key in store.scan_iter(f"{PREFIX}*{event_id}*")}
            return left == {f"archived:event:{event_id}"} and not store.hlen(PREFIX + "results:positions")

    await eventually(is_gone)


@contextmanager
def changed(system, table, column, key=""):
    """Spoils one value of the archive's, for a while."""
    where = f"WHERE key = CAST('{key}' AS BLOB)" if key else ""
    with closing(sqlite3.connect(system.data / "archive/archive.sqlite")) as file:
        ((value,),) = file.execute(f"SELECT {column} FROM {table} {where}")
        with file:
            file.execute(f"UPDATE {table} SET {column} = 'spoiled' {where}")
        try:
            yield
        finally:
            with file:
                file.execute(f"UPDATE {table} SET {column} = ? {where}", (value,))


async def listed(client, **filters):
    """Page by page, one at a time."""
    found, page = [], ""
    while True:
        answer = await client.call("ListEvents", limit=1, page=page, **filters)
        found += [each["event_id"] for each in answer["events"]]
        if not (page := answer["next_page"]):
            return found


async def play(venue):
    """Entrant 1 wins."""
    await venue.concede(1, 1, seat=(await venue.seats(1, 1)).index(2))
    await venue.until_event(lambda event: event.status == "finished")


async def test_an_archived_event_is_read_corrected_and_played_on_as_any_other(hasty):
    async with event_of(hasty, 2, start=True, **ONE_ROUND) as venue:
        first = venue.clients[0]
        history = partial(first.get_rating_history, venue.ids[0], "deep-scan")
        await first.send_chat("Good luck", event_id=venue.event_id)
        await play(venue)
        await archived(hasty, venue.event_id)
        (won,) = await history()
        assert (won.change > 0, (await venue.seen.get_event()).headline) == (True, "Won by Player 1.")
        assert (await first.get_match_ratings(won.match_id)).status == "counted"
        assert [line.text for line in (await first.get_chat(event_id=venue.event_id)).lines] == ["Good luck"]

        await venue.desk.set_result(1, 1, [2 if each == 1 else 1 for each in await venue.seats(1, 1)])
        (lost,) = await venue.until(history, lambda changes: changes[0].change < 0)
        assert (lost.change, lost.finished_ms) == (-won.change, won.finished_ms)
        await archived(hasty, venue.event_id)
        await venue.clients[1].delete_player()
        assert (await venue.seen.get_event()).headline == "Won by Deleted player."

        await venue.desk.void_result(1, 1)
        await venue.until(history, lambda changes: not changes)


async def test_lists_and_faults(hasty):
    settings = {"in_person": True, **ONE_ROUND}
    async with (
        event_of(hasty, 2, start=True, **settings) as old,
        event_of(hasty, 0, unlisted=True) as secret,
        event_of(hasty, 2, start=True, **settings) as going,
    ):
        await asyncio.gather(old.desk.set_result(1, 1, [1, 2]), secret.desk.end_event())
        await asyncio.gather(archived(hasty, old.event_id), archived(hasty, secret.event_id))
        assert (await listed(old.public))[:2] == [going.event_id, old.event_id]
        assert (await listed(secret.director))[:3] == [going.event_id, secret.event_id, old.event_id]
        assert await listed(old.clients[0], mine=True, status="finished", game="deep-scan") == [old.event_id]
        assert await listed(old.public, kind="league") == await listed(old.public, status="cancelled") == []

        old.public.retry_s = 0
        with changed(hasty, "farside_records", "body", secret.event_id):
            # A service that has an event in memory doesn't read it again.
            hasty.kill("league-1")
            await old.until(
                lambda: refusal_of(old.public.get_event(secret.event_id)),
                lambda refusal: f"event {secret.event_id} is damaged" in refusal.message,
            )
            assert (await listed(secret.director))[:2] == [going.event_id, old.event_id]

        with changed(hasty, "farside_archive", "identity"):
            assert (await refusal_of(old.public.list_events(status="finished"))).code == "unavailable"
            assert await listed(going.clients[0], mine=True, status="running") == [going.event_id]
            assert (await refusal_of(old.public.get_event("e" + "0" * 16))).code == "not_found"
            await going.desk.set_result(1, 1, [1, 2])
            await going.until(partial(going.public.list_ratings, going.ids[0]), bool)
        await archived(hasty, going.event_id)


async def test_a_merge_reaches_archived_matches_events_and_ratings(hasty):
    async with event_of(hasty, 2, start=True, **ONE_ROUND) as venue:
        await play(venue)
        match_id, (old, rival) = await venue.match_at(1, 1), venue.ids
        await archived(hasty, venue.event_id)
        with store_of(hasty) as store:
            await venue.until(partial(asyncio.sleep, 0.02), lambda _: not store.keys(f"*{match_id}*"))
        admin, (new, new_id) = await new_admin(hasty, venue), await venue.guest("Ada")
        (before,) = await admin.list_ratings(old)
        assert "sat at one table" in (await admin.preview_merge(old, rival)).obstacles[0]

        await admin.merge_players(old, new_id)
        (after,) = await venue.until(partial(admin.list_ratings, new_id), bool)
        assert (after.mu, after.matches) == (before.mu, 1)
        await archived(hasty, venue.event_id)
        assert await listed(new, mine=True) == [venue.event_id]
        assert (await venue.seen.get_event()).winners[0].player.player_id == new_id
        for filters in ({}, {"game": "deep-scan"}):
            (match,) = await admin.list_matches(player_id=new_id, status="finished", **filters)
            assert {each.player_id for each in match.players} == {new_id, rival}
