"""Tickets with options, switching queues, and variants' ratings. Each test has a clock of its own."""

import asyncio
from contextlib import aclosing

from farside.games.hubble import Hubble
from tests.support.events import event_of
from tests.support.tables import WAIT_S_MAX, eventually, refusal_of, seated

RANKED = Hubble.presets["ranked"].options


async def pools_of(client, player_id):
    found = await client.list_ratings(player_id, variants=True)
    return {each.variant: each.rating for each in found}


async def test_a_variant_has_one_queue_however_it_is_spelled_and_ratings_of_its_own(system):
    async with seated(system, 2, game=None) as table:
        (ada, bo), wanted = table.clients, {"rated": True, "clock": {"bank_s": 940}}
        first = await ada.create_ticket("hubble", preset="long", **wanted)
        assert (first.rated, first.variant, first.options_title) == (True, "long", "Grand tour")
        spelled = {"round_limit": 100, "privatise": True, **RANKED, "hexes": 14}
        await bo.create_ticket("hubble", options=spelled, **wanted)
        match = await ada.get_match((await ada.wait_for_ticket(first.ticket_id)).match_id)
        assert (match.rated, match.variant) == (True, "long")
        assert spelled.items() <= match.options.items()

        await bo.resign(match.match_id)
        assert await eventually(lambda: pools_of(ada, table.ids[0])) == {"long": 1658}
        assert (
            await ada.list_ratings(table.ids[0]) == await ada.get_rating_history(table.ids[0], "hubble") == []
        )
        (change,) = await ada.get_rating_history(table.ids[0], "hubble", variant="long")
        assert (change.match_id, change.change) == (match.match_id, 158)
        assert {seat.change for seat in (await ada.get_match_ratings(match.match_id)).seats} == {158, -158}
        for variant, listed in (("long", True), ("standard", False)):
            board = await ada.get_leaderboard("hubble", variant=variant, limit=200)
            assert (table.ids[0] in [each.player.player_id for each in board]) == listed
        again = await ada.join_queue(first)
        assert (again.variant, again.rating) == ("long", 1658)
        await ada.cancel_ticket(again.ticket_id)
        event_id = (await bo.create_event("Tour", "hubble", options=spelled, unlisted=True)).event_id
        await ada.enter_event(event_id)
        assert [each.rating for each in await bo.list_entrants(event_id)] == [1658]
        refused = await refusal_of(ada.get_leaderboard("hubble", variant="quick"))
        assert "no variant 'quick'. It has: standard, long" in refused.message


async def test_defaults_spelled_out_are_the_standard_queue_and_odd_options_are_unrated(system):
    async with seated(system, 1, game=None) as table:
        (ada,), wanted = table.clients, {"rated": True, "clock": {"bank_s": 941}, "resume": True}
        plain = await ada.create_ticket("hubble", **wanted)
        for options in ({"mode": "competitive"}, {"privatise": True}):
            assert await ada.create_ticket("hubble", options=options, **wanted) == plain
        for preset in ("standard", "ranked"):
            assert await ada.create_ticket("hubble", preset=preset, **wanted) == plain
        odd = await ada.create_ticket("hubble", options={"hexes": 6}, replaces=plain.ticket_id, **wanted)
        assert (odd.rated, odd.options) == (False, {"hexes": 6, **RANKED})
        assert "only the standard game and its variants" in odd.unrated_reason

        for asked, words in [
            ({"options": {"hexs": 6}}, "no option 'hexs'"),
            ({"options": {"hexes": 600}}, "hexes"),
            ({"options": [6]}, "an object"),
            ({"options": {"layout": "#" * 3_000}}, "at most 2 KB"),
            ({"preset": "slow"}, "no preset 'slow'. It has: standard, ranked, quick, long"),
        ]:
            assert (
                words
                in (await refusal_of(ada.create_ticket("hubble", replaces=odd.ticket_id, **asked))).message
            )
        assert (await ada.list_queues()).mine == [odd]
        await ada.cancel_ticket(odd.ticket_id)
        assert "either a game or" in (await refusal_of(ada.suggest_queues())).message


async def test_someone_who_waits_alone_is_shown_where_another_waits_and_switches(system):
    def ours(found):
        return [each for each in found.queues if each.clock.bank_s in (942, 943)]

    async with seated(system, 3, game=None) as table, asyncio.timeout(WAIT_S_MAX):
        ada, bo, cy = table.clients
        await bo.block_player(table.ids[2])
        alone = await ada.create_ticket("drop-pods", clock={"bank_s": 942})
        async with aclosing(ada.watch_queue_suggestions(ticket_id=alone.ticket_id)) as updates:
            assert (ours(found := await anext(updates)), found.others_waiting) == ([], 0)
            theirs = await bo.create_ticket("drop-pods", clock={"bank_s": 943}, options={"radius": 4})
            while not ours(found := await anext(updates)):
                continue
        (queue,) = ours(found)
        assert (queue.options, queue.waiting) == ({"radius": 4}, 1)
        assert [each.clock.bank_s for each in ours(await cy.suggest_queues("drop-pods"))] == [942]

        moved = await ada.wait_for_ticket((await ada.join_queue(queue, replaces=alone.ticket_id)).ticket_id)
        assert (await ada.get_ticket(alone.ticket_id)).status == "cancelled"
        assert (await ada.get_match(moved.match_id)).options["radius"] == 4
        too_late = await bo.join_queue(theirs, bots_after_s=0, replaces=theirs.ticket_id)
        assert (too_late.match_id, (await bo.list_queues()).mine) == (moved.match_id, [])
        await ada.resign(moved.match_id)


async def test_an_event_is_rated_in_its_variant_however_its_result_comes(system):
    quick = {"options": {"round_limit": 10}, "rated": True, "start": True}
    for in_person in (False, True):
        async with event_of(system, 2, in_person=in_person, **quick) as venue:

            async def ratings():
                return [await pools_of(venue.public, each) for each in venue.ids]

            if not in_person:
                await venue.match_at(1, 1)
            await venue.desk.set_result(1, 1, [1, 2], reason="Agreed")
            first = await venue.until(ratings, all)
            assert sorted(first, key=str) == [{"quick": 1342}, {"quick": 1658}]
            await venue.desk.set_result(1, 1, [2, 1], reason="The wrong way round")
            await venue.until(ratings, first[::-1].__eq__)
