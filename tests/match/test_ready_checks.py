"""Whom a hosted real-time match waits for. The referee's tests have the wait's own rules."""

import asyncio

from tests.support.events import event_of
from tests.support.tables import refusal_of, seated


async def test_it_waits_only_for_those_who_asked_and_so_does_its_rematch(system):
    async with seated(system, 3, game=None) as table:
        ann, bo, cy = table.clients
        await ann.ask_for_ready_checks()
        await cy.ask_for_ready_checks()
        match_id = (await ann.create_match("escape-pod", [*table.ids, "bot:sensible"])).match_id
        assert (await bo.get_frame(match_id)).ready_check.seats == [0, 2]
        assert (await refusal_of((await table.guest())[0].ready(match_id))).code == "forbidden"

        # A client that knows nothing of all this, under the token of a player who has the site open.
        assert (await anext(cy.watch(match_id))).ready_check.seats == [0]
        assert (await anext(ann.watch(match_id, says_ready=True))).ready_check.seats == [0]
        for client in (bo, ann, ann):
            await client.ready(match_id)
        frame = await ann.get_frame(match_id)
        assert (frame.ready_check, frame.paused) == (None, False)

        for client in table.clients:
            await client.resign(match_id)
        assert (await ann.verify(match_id)).verified
        for client in table.clients:
            rematch = await client.rematch(match_id)
        assert (await bo.get_frame(rematch.match_id)).ready_check.seats == [1, 3]


async def test_a_queues_match_waits_and_a_turn_based_one_does_not(system):
    async with seated(system, game=None) as table:
        ann, bo = table.clients
        await ann.ask_for_ready_checks()
        await table.start("deep-scan")
        assert (await ann.get_match(table.match_id)).ready_check_seats == []

        match_id, _ = await asyncio.gather(*(queued(client) for client in (ann, bo)))

        frame = await ann.get_frame(match_id)
        assert frame.ready_check.seats == [frame.seat]


async def queued(client):
    ticket = await client.create_ticket("escape-pod", table_size=2)
    return (await client.wait_for_ticket(ticket.ticket_id)).match_id


async def test_an_events_match_waits(system):
    async with event_of(system, 2, game="escape-pod", options={}) as venue:
        await venue.clients[0].ask_for_ready_checks()
        await venue.desk.start_event()

        frame = await venue.clients[0].get_frame(await venue.match_at(1, 1))

        assert frame.ready_check.seats == [frame.seat]
