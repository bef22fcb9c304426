"""An arena on a real system."""

import asyncio
from contextlib import aclosing

import pytest

from farside.client import Refusal
from tests.support.events import event_of


def arena(duration_s, **more):
    return {"format": "arena", "duration_s": duration_s, **more}


async def test_a_latecomer_attends_table_after_table_among_bots(system):
    async with event_of(system, start=True, stages=[arena(600, bots_after_s=0.05)]) as venue:
        await venue.enter()

        async def end_at_the_second(match_id):
            if match_id.endswith("-2"):
                await venue.desk.end_event()

        last = await venue.attend(venue.clients[0], end_at_the_second)
        first, _ = (await venue.seen.get_round()).tables
        (row,) = (await venue.seen.get_standings()).groups[0].rows
        assert (first.status, row.played, last.action) == ("finished", 1, "done")
        assert row.run_points == [row.points] == [sum(seat.points for seat in first.seats)]
        assert len(await venue.seen.list_entrants()) == 1


async def test_the_match_at_the_bell_is_played_out_and_doesnt_count(system):
    async with event_of(system, 2, start=True, stages=[arena(1.5)]) as venue:
        await venue.until_event(lambda event: event.status == "finished")
        match_id = await venue.concede(1, 1)
        assert (await venue.decided(1, 1)).status == "void"
        assert (await venue.public.get_match(match_id)).result.cause == "resigned"
        assert [row.points for row in (await venue.seen.get_standings()).groups[0].rows] == [0, 0]


async def test_a_player_pauses_and_a_director_resumes_them(system):
    async with event_of(system, 2, start=True, stages=[arena(600)]) as venue:
        assert (await venue.entrant(2).pause_place()).entrant.paused
        await venue.concede(1, 1)
        await venue.decided(1, 1)
        assert len((await venue.seen.get_round()).tables) == 1
        await venue.desk.resume_event(entrant=2)
        await venue.match_at(1, 2)
        await venue.desk.end_event()
        with pytest.raises(Refusal, match="only in an arena"):
            await venue.entrant(2).resume_place()


@pytest.mark.slow
async def test_whoever_closes_their_page_is_paused_until_they_open_it_again(system):
    async with event_of(system, 1, start=True, stages=[arena(600)]) as venue:
        async with aclosing(venue.entrant(1).watch_place()) as places:
            await anext(places)
        async with asyncio.timeout(60), aclosing(venue.seen.follow_event([("ListEntrants", {})])) as changes:
            async for _, (listed,) in changes:
                if listed["entrants"][0]["paused"]:
                    break
        async with aclosing(venue.entrant(1).watch_place()) as places:
            assert not (await anext(places)).entrant.paused
        await venue.desk.end_event()
