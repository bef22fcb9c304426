"""Each test has a clock of its own, and so a queue of its own on the shared system."""

import asyncio
from functools import partial

import pytest

from farside.league.matchmaking import journal
from farside.league.matchmaking.matchmaker import Matchmaker
from farside.league.matchmaking.state import TableKind, Ticket
from farside.runtime.process import every, now_ms
from farside.store.connection import Store
from farside.store.league.games import GameCatalog
from farside.store.league.tickets import STREAM
from farside.store.owners import Owners
from farside.v1.match_pb2 import CreateRequest, DirectRequest
from tests.support.tables import (
    TRANSPORTS,
    WAIT_S_MAX,
    call_match_service,
    eventually,
    refusal_of,
    seated,
    sensible_move,
)


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_tickets_of_one_kind_become_one_playable_match(system, transport):
    async with seated(system, 3, game=None, transport=transport) as table:
        wanted = {"table_size": 3, "rated": True, "clock": {"bank_s": 900 + TRANSPORTS.index(transport)}}
        tickets = [
            await client.create_ticket("deep-scan", request_id="r", **wanted) for client in table.clients
        ]
        ended = [
            await client.wait_for_ticket(each.ticket_id)
            for client, each in zip(table.clients, tickets, strict=True)
        ]
        (match_id,) = {each.match_id for each in ended}
        match = await table.clients[0].get_match(match_id)
        assert (match.rated, match.clock.bank_s) == (True, wanted["clock"]["bank_s"])
        assert {player.player_id for player in match.players} == set(table.ids)
        assert await table.clients[0].create_ticket("deep-scan", request_id="r", **wanted) == ended[0]
        assert await table.clients[0].cancel_ticket(ended[0].ticket_id) == ended[0]


async def test_a_cancelled_or_abandoned_ticket_is_not_matched(system):
    async with seated(system, 4, game=None) as table:
        (ada, bo, cy, di), clock = table.clients, {"bank_s": 910}

        async def waiting():
            return sum(each.waiting for each in (await ada.list_queues()).queues if each.clock.bank_s == 910)

        first = await ada.create_ticket("deep-scan", clock=clock)
        assert (await waiting(), (await ada.list_queues()).mine) == (1, [first])
        assert (await refusal_of(ada.create_ticket("deep-scan", clock=clock))).code == "conflict"
        assert (await refusal_of(bo.cancel_ticket(first.ticket_id))).code == "not_found"
        assert (await ada.cancel_ticket(first.ticket_id)).status == "cancelled"

        abandoned = await bo.create_ticket("deep-scan", clock=clock)
        await anext(updates := bo.stream("WatchTicket", ticket_id=abandoned.ticket_id))
        await updates.aclose()

        async def set_aside():
            return await waiting() == 0

        await eventually(set_aside)
        third, _ = [await each.create_ticket("deep-scan", clock=clock) for each in (cy, di)]
        match = await cy.get_match((await cy.wait_for_ticket(third.ticket_id)).match_id)
        assert {player.player_id for player in match.players} == set(table.ids[2:])
        assert (await bo.cancel_ticket(abandoned.ticket_id)).status == "cancelled"


async def test_bots_fill_the_table_after_the_wait(system):
    async with seated(system, 1, game=None) as table:
        (ada,) = table.clients
        ticket = await ada.create_ticket(
            "deep-scan", table_size=3, clock={"bank_s": 920}, bots_after_s=0.3, wait_s=1
        )
        ticket = await ada.wait_for_ticket(ticket.ticket_id)
        assert ticket.ended_ms - ticket.created_ms >= 300
        seats = [player.player_id for player in (await ada.get_match(ticket.match_id)).players]
        assert sorted(seats) == ["bot:sensible", "bot:sensible", table.ids[0]]
        await ada.resign(ticket.match_id)


async def test_a_ticket_that_cannot_work_is_refused_with_the_reason(system):
    async with seated(system, 1, game=None) as table:
        for game, wanted, words in [
            ("chess", {}, "no game 'chess'"),
            ("deep-scan", {"table_size": 40}, "players"),
            ("deep-scan", {"clock": {"increment_s": 5}}, "bank_s"),
            ("deep-scan", {"clock": {"per_move_s": -1}}, "per_move_s"),
            ("deep-scan", {"bots_after_s": -1}, "bots_after_s"),
            ("deep-scan", {"rating": 9999}, "rating"),
        ]:
            assert words in (await refusal_of(table.clients[0].create_ticket(game, **wanted))).message
        assert (
            await refusal_of((await table.visitor()).create_ticket("deep-scan"))
        ).code == "unauthenticated"


async def test_one_absent_seat_does_not_spoil_a_rated_table(system):
    """Board Game Arena's forum: one time-out spoiled a table for the rest."""
    async with seated(system, 1, game=None) as table:
        # Those who stay must not run out too, so they get an hour while the absent first seat's clock runs.
        stayers = [await table.guest() for _ in range(2)]
        match_id, players = "m" + table.ids[0], [table.ids[0], *(player_id for _, player_id in stayers)]
        clock = {"bank_s": 2, "timeouts_to_resign": 2}
        request = CreateRequest(match_id=match_id, game="deep-scan", players=players, rated=True, clock=clock)
        await call_match_service(system, "Create", request)
        for seat in (1, 2):
            order = DirectRequest(match_id=match_id, order="ORDER_ADD_TIME", seat=seat, added_ms=3_600_000)
            await call_match_service(system, "Direct", order)

        choose = partial(sensible_move, "deep-scan")
        last, _ = await asyncio.gather(*(client.play_out(match_id, choose) for client, _ in stayers))
        assert (last.resigned, last.result.ranks[0], last.result.ending) == ([0], 3, "played_out")
        (absent,) = await eventually(lambda: table.clients[0].list_ratings(players[0]))
        assert (
            absent.rating
            < 1500
            < (await table.clients[0].list_ratings(players[last.result.ranks.index(1)]))[0].rating
        )


async def test_tickets_lapse_and_an_instance_that_missed_trimmed_records_catches_up(redis_url, monkeypatch):
    monkeypatch.setattr(journal, "EVENTS_PER_CHECKPOINT_MIN", 0)
    store = Store(redis_url)
    needs = store, GameCatalog(store), Owners(store, "")
    busy, behind = Matchmaker(*needs, lapse_ms=50), Matchmaker(*needs)
    running = asyncio.create_task(every(0, busy.step, "match tickets"))

    def opened(name):
        return busy.ask(name, opens=Ticket(name, name, TableKind("g", 99), 1500, now_ms(), seen_ms=now_ms()))

    async def trimmed():
        return len(busy.state.tickets) == 1 and await store.call("XLEN", STREAM) == 1

    async with asyncio.timeout(WAIT_S_MAX):
        with busy.presence.attending("stays"):
            with busy.presence.attending("goes"):
                await asyncio.gather(opened("stays"), opened("goes"))
                await behind.step()
            ending = asyncio.create_task(behind.ending("goes", None))
            await eventually(trimmed)
            await behind.step()
        assert ((await ending).status, list(behind.state.tickets)) == ("lapsed", ["stays"])
    running.cancel()
    await store.close()
