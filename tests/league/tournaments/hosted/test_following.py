"""Following an event, and hints, on a real system."""

from contextlib import aclosing

import pytest

from farside.client import Refusal
from tests.support.events import event_of
from tests.support.tables import TRANSPORTS


async def until(stream, wanted):
    async for each in stream:
        if wanted(each):
            return each
    raise AssertionError("The stream ended.")


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_a_follower_sees_a_draft_only_while_they_direct(system, transport):
    async with event_of(system, 2, start=True, transport=transport, release="director") as venue:
        reads = [("GetRound", {}), ("ExplainEntrant", {})]
        async with aclosing(venue.entrant(1).follow_event(reads)) as changes:
            event, (draft, own) = await anext(changes)
            assert (event.round, draft.code, own["entrant"]["entrant"]) == (None, "not_found", 1)

            await venue.desk.set_directors([venue.director_id, venue.ids[0]])
            _, (draft, _) = await until(changes, lambda each: each.event.you_direct)
            assert draft["status"] == "draft"

            await venue.desk.set_directors([venue.director_id])
            event, (draft, _) = await until(changes, lambda each: not each.event.you_direct)
            assert (event, draft.code) == (await venue.entrant(1).get_event(), "not_found")

        with pytest.raises(Refusal, match="can't be followed"):
            await anext(venue.seen.follow_event([("ExportEvent", {})]))


async def test_a_new_match_and_a_ruling_each_bring_a_hint(system):
    async with event_of(system, 2) as venue:
        ada, bob = venue.clients
        async with aclosing(ada.watch_hints()) as hints:
            await anext(hints)
            await venue.desk.start_event()
            await anext(hints)
            assert len(await ada.list_matches(mine=True)) == 1
            match_id = await venue.concede(1, 1)
            await venue.decided(1, 1)
            await bob.create_match("deep-scan", venue.ids)
            await anext(hints)

        async with aclosing(venue.public.watch_hints(match_id)) as hints:
            await anext(hints)
            await venue.desk.set_result(1, 1, [2, 1])
            await anext(hints)
            assert (await venue.public.get_match(match_id)).result.ranks == [2, 1]
