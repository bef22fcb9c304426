"""A match is called rated only if it will count, and a match that counted shows what it did."""

import asyncio
from functools import partial

from farside.games.registry import rulebook
from tests.support.events import event_of
from tests.support.tables import dealt_match, eventually, seated


async def ratings_once(client, match_id, wanted):
    async def look():
        found = await client.call("GetMatchRatings", match_id=match_id)
        return wanted(found) and [(each["rating"], each["change"]) for each in found["seats"]]

    return await eventually(look)


async def test_hubbles_rated_queue_is_for_rivals_and_the_result_shows_the_change(system):
    async with seated(system, game=None) as table:
        queue = {"rated": True, "clock": {"per_move_s": 7_101}}
        tickets = [await client.create_ticket("hubble", **queue) for client in table.clients]
        ticket = await table.clients[0].wait_for_ticket(tickets[0].ticket_id)
        match = await table.clients[0].get_match(ticket.match_id)
        assert (ticket.rated, match.rated, match.options["mode"]) == (True, True, "competitive")
        ratings = partial(ratings_once, table.clients[1], match.match_id)
        assert await ratings(lambda found: found["status"] == "pending") == [(1500, None)] * 2

        await table.clients[0].resign(match.match_id)

        shown = (await ratings(lambda found: found["status"] == "counted"))[match.seat]
        (rated,) = await table.clients[0].get_rating_history(table.ids[0], "hubble")
        assert shown == (rated.rating, rated.change)
        assert rated.change < 0


async def test_a_table_that_cannot_count_says_so_beforehand(system):
    async with seated(system, 1, game=None) as table:
        (client,) = table.clients
        sizes = {game.id: game.rated_table_sizes for game in await client.list_games()}
        assert (sizes["escape-pod"][0], sizes["hubble"][0]) == (3, 2)
        pair = await client.call("CreateTicket", game="escape-pod", table_size=2, rated=True)
        assert (pair["rated"], "force a tie" in pair["unrated_reason"]) == (False, True)
        await client.cancel_ticket(pair["ticket_id"])

        alone = await client.create_ticket(
            "deep-scan", rated=True, bots_after_s=0, clock={"per_move_s": 7_102}
        )
        alone = await client.wait_for_ticket(alone.ticket_id)
        match = await client.get_match(alone.match_id)
        assert (alone.rated, match.rated) == (False, False)
        assert match.unrated_reason == "A match against hosted bots alone isn't rated."
        assert await client.call("GetMatchRatings", match_id=match.match_id) == {
            "status": "unrated",
            "seats": [],
        }


async def test_a_delayed_matchs_ratings_read_the_same_once_it_is_over(system):
    async with seated(system, game=None) as table:
        match_id = dealt_match(system, 1, game="deep-scan", players=table.ids, rated=True, delay_s=600)
        ask = partial((await table.visitor()).call, "GetMatchRatings", match_id=match_id)
        before = await ask()
        await table.clients[0].resign(match_id)
        assert before == await ask()
        assert before["status"] == "pending"


async def test_the_change_follows_a_ruling(system):
    async with event_of(
        system, 2, start=True, rated=True, stages=[{"format": "swiss", "rounds": 1}]
    ) as venue:
        match_id = await venue.match_at(1, 1)
        await venue.concede(1, 1)
        played = await ratings_once(venue.public, match_id, lambda found: found["status"] == "counted")
        await venue.decided(1, 1)
        await venue.desk.set_result(1, 1, [1 if change < 0 else 2 for _, change in played], reason="Reversed")

        ruled = await ratings_once(
            venue.public, match_id, lambda found: found["seats"][0]["rating"] != played[0][0]
        )

        assert ruled == played[::-1]


async def test_coming_back_to_a_queue_finds_the_same_ticket(system):
    async with seated(system, 1, game=None) as table:
        join = partial(table.clients[0].call, "CreateTicket", game="deep-scan", clock={"per_move_s": 7_103})
        first = await join()
        assert await asyncio.gather(join(resume=True), join(resume=True)) == [first, first]

        with_bots = await join(resume=True, bots_after_s=3_000)

        assert [each.ticket_id for each in (await table.clients[0].list_queues()).mine] == [
            with_bots["ticket_id"]
        ]
        await table.clients[0].cancel_ticket(with_bots["ticket_id"])


async def test_a_rated_event_starts_from_the_ranked_preset_if_its_matches_can_count(system):
    async with seated(system, 1, game=None) as table:
        (client,), ranked = table.clients, rulebook("hubble").presets["ranked"].options
        create = partial(client.create_event, "Open", "hubble", unlisted=True)

        async def saved(**settings):
            event = await create(**settings)
            return event.settings["rated"], event.settings.get("options") or {}

        assert await saved(rated=True) == (True, ranked)
        assert await saved(rated=True, options={"hexes": 6}) == (True, {"hexes": 6, **ranked})
        assert await saved(rated=True, options={"mode": "cooperative"}) == (False, {"mode": "cooperative"})
        assert await saved() == (False, {})
        later = await client.update_event((await create()).event_id, rated=True)
        assert (later.settings["rated"], later.settings["options"]) == (True, ranked)


async def test_a_rated_ticket_for_a_table_that_the_ranked_preset_refuses_is_played_unrated(system):
    async with seated(system, 1, game=None) as table:
        (client,) = table.clients
        alone = await client.create_ticket("hubble", table_size=1, rated=True)
        assert (alone.rated, alone.unrated_reason) == (False, "A cooperative match isn't rated.")
        await client.resign((await client.wait_for_ticket(alone.ticket_id)).match_id)
