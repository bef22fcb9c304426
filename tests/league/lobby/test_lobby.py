"""Open tables, queues and who is online, as the lobby's readers find them."""

import asyncio
from contextlib import aclosing

import pytest

from farside.client import Refusal
from farside.league.lobby import presence
from farside.league.lobby.events import row_of
from farside.league.tournaments.machine.settings import TournamentSettings
from farside.league.tournaments.machine.state import State
from farside.runtime.process import now_ms
from farside.store import keys
from farside.store.connection import Store
from farside.store.league import lobby as stored
from farside.v1.table_pb2 import Match
from tests.support.tables import eventually, refusal_of, seated, store_of

DAYS = {"days_per_move": 1}


async def open_table(client, player_id, seats=2, **fields):
    players = [player_id, *["open"] * (seats - 1)]
    return await client.create_match("deep-scan", players, open_table=True, **fields)


async def listed(client, new):
    tables = (await client.get_lobby(limit=50)).tables
    return next((each for each in tables if each.invitation == new.invitation), None)


async def online(client):
    return {each.player_id for each in (await client.get_lobby(limit=50)).online}


async def go_online(table, client):
    offers = await table.enter_async_context(aclosing(client.watch_offers()))
    await anext(offers)
    return offers


async def until(stream, wanted):
    async with asyncio.timeout(30):
        while not wanted(item := await anext(stream)):
            continue
    return item


async def test_an_open_table_is_joined_and_left_and_only_one_gets_its_last_seat(system):
    async with seated(system, 4, game=None) as table:
        maker, first, *rivals = table.clients
        updates = await table.enter_async_context(aclosing(rivals[0].watch_lobby(limit=50)))
        await anext(updates)
        new = await open_table(maker, table.ids[0], 3)
        told = await go_online(table, maker)

        await first.join_match(new.invitation)
        assert (await first.cancel_match(new.match_id)).status == "waiting"
        await first.join_match(new.invitation)
        row = await listed(rivals[0], new)
        assert ([each.name for each in row.players], row.open_seats) == (["Seat 0", "Seat 1"], 1)
        await until(updates, lambda lobby: row in lobby.tables)

        answers = await asyncio.gather(
            *(c.join_match(new.invitation) for c in rivals), return_exceptions=True
        )
        outcomes = sorted(each.code if isinstance(each, Refusal) else each.status for each in answers)
        assert outcomes == ["not_found", "running"]
        assert await listed(maker, new) is None
        await until(told, lambda offers: [each.status for each in offers] == ["running"])
        await maker.resign(new.match_id)
        await first.resign(new.match_id)


@pytest.mark.parametrize("way", ["table", "queue"])
async def test_a_match_that_starts_closes_its_players_other_quick_tables(system, way):
    async with seated(system, game=None) as table:
        (ann, bob), ids = table.clients, table.ids
        quick, slow = await open_table(bob, ids[1]), await open_table(bob, ids[1], clock=DAYS)
        told = await go_online(table, bob)
        if way == "table":
            begun = await bob.join_match((await open_table(ann, ids[0])).invitation)
        else:
            await ann.create_ticket("deep-scan", clock={"bank_s": 6_421})
            ticket = await bob.create_ticket("deep-scan", clock={"bank_s": 6_421})
            begun = await bob.wait_for_ticket(ticket.ticket_id)
        await until(told, lambda offers: any(each.status == "cancelled" for each in offers))
        assert (await bob.get_match(quick.match_id)).cancellation.cause == "withdrawn"
        assert (await bob.get_match(slow.match_id)).status == "waiting"
        await bob.cancel_match(slow.match_id)
        await bob.resign(begun.match_id)


async def test_only_its_maker_ends_an_open_table_and_each_has_three_at_most(system):
    async with seated(system, game=None) as table:
        (maker, stranger), me = table.clients, table.ids[0]
        made = [await open_table(maker, me, request_id=each) for each in "123"]
        assert await open_table(maker, me, request_id="3") == made[2]
        assert (await refusal_of(open_table(maker, me))).code == "too_many"
        declining = stranger.cancel_match(made[0].match_id, invitation=made[0].invitation)
        assert (await refusal_of(declining)).code == "forbidden"

        for new in made:
            ended = await maker.cancel_match(new.match_id)
        assert ended.cancellation.message == "Seat 0 withdrew the open table."
        assert await listed(stranger, new) is None
        for fault, seats, fields in (
            ("private", 2, {"private": True}),
            ("casters", 2, {"casters": [table.ids[1]]}),
            ("at least one 'open' seat", 1, {}),
        ):
            assert fault in (await refusal_of(open_table(maker, me, seats, **fields))).message


async def test_a_table_leaves_the_lobby_with_its_maker_unless_it_takes_days_and_then_it_lapses(system):
    async with seated(system, game=None) as table:
        (maker, reader), me = table.clients, table.ids[0]
        quick, slow = await open_table(maker, me), await open_table(maker, me, clock=DAYS)
        assert await listed(reader, quick)
        with store_of(system) as store:
            assert store.delete(f"farside:{{league}}:lobby:attending:{me}")
            assert await listed(reader, quick) is None
            assert await listed(reader, slow)

            # An unlisted player's own table is listed all the same.
            await maker.set_lobby_choices(unlisted=True)
            await go_online(table, maker)
            await eventually(lambda: listed(reader, quick))
            assert me not in await online(reader)

            key = keys.keys_of(slow.match_id).invitation(slow.match_id)
            match = Match.FromString(store.hget(key, "match"))
            assert match.lapses_ms - match.created_ms == 7 * 86_400_000
            match.lapses_ms = now_ms()
            store.hset(key, "match", match.SerializeToString())
        assert await listed(reader, slow) is None
        await maker.cancel_match(quick.match_id)


async def test_a_block_hides_each_from_the_other_and_a_refusal_does_not_tell_of_it(system):
    async with seated(system, 3, game=None) as table:
        (ada, pest, other), ids = table.clients, table.ids
        clock = {"per_move_s": 1_234}
        for client in (ada, pest):
            await go_online(table, client)
        adas, pests = await open_table(ada, ids[0], 3), await open_table(pest, ids[1], 3)
        await ada.join_match(pests.invitation)
        ticket = await ada.create_ticket("deep-scan", table_size=2, clock=clock)
        updates = await table.enter_async_context(aclosing(ada.watch_lobby(limit=50)))
        await until(updates, lambda lobby: set(ids[:2]) <= {each.player_id for each in lobby.online})

        await ada.block_player(ids[1])

        await until(updates, lambda lobby: ids[1] not in repr(lobby))
        seen = await pest.get_lobby(limit=50)
        assert ids[0] not in repr(seen)
        assert not [each for each in seen.queues if each.clock and each.clock.per_move_s == 1_234]
        assert (await pest.get_match(pests.match_id)).players[1].player_id == "open"
        full = await refusal_of(pest.join_match("m12345678.none"))
        assert (await refusal_of(pest.join_match(adas.invitation))).message == full.message
        assert "You have blocked" in (await refusal_of(ada.join_match(pests.invitation))).message

        seen = await other.get_lobby(limit=50)
        (queue,) = (each for each in seen.queues if each.clock and each.clock.per_move_s == 1_234)
        assert (queue.waiting, [each.name for each in queue.players]) == (1, ["Seat 0"])
        await ada.set_lobby_choices(unlisted=True)

        async def is_counted_but_not_named():
            queues = (await other.get_lobby(limit=50)).queues
            return [(q.waiting, q.players) for q in queues if q.clock == queue.clock] == [(1, [])]

        await eventually(is_counted_but_not_named)
        await ada.cancel_ticket(ticket.ticket_id)


async def test_a_delayed_or_private_match_changes_nothing_that_others_see(system):
    async with seated(system, 3, game=None) as table:
        (ada, bo, curious), ids = table.clients, table.ids
        await go_online(table, ada)

        async def seen():
            lobby = await curious.get_lobby(limit=50)
            return [row for row in (*lobby.tables, *lobby.queues, *lobby.online) if ids[0] in repr(row)]

        async def asked():
            challenge = await curious.create_challenge(ids[0], "deep-scan")
            await curious.cancel_match(challenge.match_id)
            return challenge.status

        await eventually(seen)
        before = await seen(), await asked()
        for settings in ({"delay_s": 600}, {"private": True}):
            table.match_id = match_id = (await ada.create_match("deep-scan", ids[:2], **settings)).match_id
            watcher = await table.watch(bo)
            assert (await seen(), await asked()) == before
            await bo.resign(match_id)
            await watcher.until(lambda frame: frame.result)
            assert (await seen(), await asked()) == before
        assert ids[1] not in await online(curious)


async def test_special_options_are_named_and_their_queue_is_joined_as_it_is_listed(system):
    async with seated(system, game=None) as table:
        (ada, bo), options = table.clients, {"round_limit": 7}
        new = await open_table(ada, table.ids[0], options=options)
        ticket = await ada.create_ticket("deep-scan", options=options)

        (queue,) = (each for each in (await bo.get_lobby(limit=50)).queues if each.options == options)
        assert queue.options_title == (await listed(bo, new)).options_title == "Round limit: 7"
        joined = await bo.wait_for_ticket((await bo.join_queue(queue)).ticket_id)
        assert joined.match_id == (await ada.wait_for_ticket(ticket.ticket_id)).match_id != ""
        await ada.cancel_match(new.match_id)
        await ada.resign(joined.match_id)


async def test_a_deleted_makers_table_ends_and_its_joiner_is_told(system):
    async with seated(system, game=None) as table:
        maker, joiner = table.clients
        new = await open_table(maker, table.ids[0], 3, clock=DAYS)
        await joiner.join_match(new.invitation)
        told = await go_online(table, joiner)

        await maker.delete_player()

        (ended,) = await until(told, lambda offers: offers[0].cancellation)
        assert ended.cancellation.cause == "player_gone"
        assert await listed(joiner, new) is None
        with store_of(system) as store:
            assert store.keys(f"*lobby*{table.ids[0]}") == []


@pytest.mark.parametrize(
    ("settings", "status", "is_offered"),
    [
        ({}, "registration", True),
        ({"unlisted": True}, "registration", False),
        ({"registration": "closed"}, "registration", False),
        ({}, "running", False),
        ({}, "cancelled", False),
    ],
)
def test_only_events_that_a_stranger_can_enter_are_offered(settings, status, is_offered):
    settings = TournamentSettings(name="Cup", game="deep-scan", **settings)
    state = State("e1", settings, None, "", (), 0, status)
    assert bool(row_of(state)) == is_offered


async def test_someone_online_through_two_instances_is_there_once_until_they_leave_both(
    redis_url, monkeypatch
):
    monkeypatch.setattr(presence, "RETURN_S", 0)
    monkeypatch.setattr(presence, "WRITE_EVERY_S_MIN", 0)
    store = Store(redis_url)
    one, other = presence.Presence(store), presence.Presence(store)

    async def shows(*expected):
        async def look():
            found = await stored.online(store, 10, ["ada", "bo"])
            return (sorted(found.latest), found.total, found.present) == expected

        await eventually(look)

    with one.online("ada"):
        one.show("ada", unlisted=False)
        with other.online("ada"), other.online("bo"):
            other.show("ada", unlisted=False)
            other.show("bo", unlisted=True)
            await shows(["ada"], 1, {"ada", "bo"})
        await shows(["ada"], 1, {"ada"})
    await shows([], 0, set())
    # With nobody online, neither goes on writing.
    await asyncio.wait_for(asyncio.gather(one._writer, other._writer), 5)
    await store.close()
