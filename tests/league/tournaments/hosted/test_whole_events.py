"""Events from registration to their end, through the real services."""

import asyncio
import json
from collections import Counter
from itertools import combinations

import pytest

from farside.league.ratings.model import displayed
from tests.support.events import event_of
from tests.support.tables import TRANSPORTS, refusal_of


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_hosted_bots_play_groups_and_then_a_knockout(system, transport):
    stages = [{"format": "round_robin", "groups": 2}, {"format": "knockout", "cut": 2, "matches": 2}]
    async with event_of(system, transport=transport, stages=stages, options={"round_limit": 1}) as venue:
        await venue.desk.add_entrant("bot:random", count=5)
        await venue.desk.start_event()
        *_, last = [event async for event in venue.seen.watch_event()]

        assert (last.status, len(last.winners)) == ("finished", 1)
        assert [(stage.groups, stage.rounds) for stage in last.stages] == [
            (["Group A", "Group B"], 3),
            (["Final"], 1),
        ]
        ((final,),) = [each.tables for each in await venue.seen.list_rounds(2)]
        first, second = final.matches
        assert first.entrants == second.entrants[::-1]
        rows = json.loads(await venue.seen.export_event("pairings", "json"))
        assert Counter(row["status"] for row in rows)["finished"] == 2 * (3 + 1 + 1)


async def test_two_seasons_of_a_league_of_two_divisions(system):
    league = {"division_size": 3, "seasons": 2, "early": True, "holiday_days": 3}
    clock = {"days_per_move": 1, "bank_s": 86_400}
    async with event_of(system, 6, start=True, league=league, clock=clock, rated=True) as venue:
        fixtures = await venue.seen.list_rounds()
        assert [each.status for each in fixtures] == ["running", "scheduled", "scheduled"]
        assert fixtures[0].ends_ms - fixtures[0].starts_ms == 7 * 86_400_000
        assert (await venue.enter()).entrant.status == "next_season"
        await venue.entrant(6).leave_event(after_season=True)

        places = await asyncio.gather(*map(venue.attend, venue.clients))

        assert [place.stage for place in places] == [2, 2, 2, 2, 2, 1, 2]
        first, second = [await venue.seen.get_standings(season) for season in (1, 2)]
        upper, lower = ([row.entrant.entrant for row in group.rows] for group in first.groups)
        promoted, stays = [entrant for entrant in lower if entrant != 6]
        assert (sorted(upper), sorted(lower)) == ([1, 2, 3], [4, 5, 6])
        assert [{row.entrant.entrant for row in group.rows} for group in second.groups] == [
            {*upper[:2], promoted},
            {upper[2], stays, 7},
        ]
        fates = {row.entrant.entrant: row.fate for group in first.groups for row in group.rows if row.fate}
        assert fates == {promoted: "promoted", upper[2]: "relegated"}
        archive = (await venue.seen.get_event()).stages
        assert [(each.name, bool(each.winners)) for each in archive] == [
            ("Season 1", True),
            ("Season 2", True),
        ]
        for season, table in ((1, first), (2, second)):
            met = [
                tuple(sorted(seat.entrant.entrant for seat in each.seats))
                for played in await venue.seen.list_rounds(season)
                for each in played.tables
                if each.status == "finished"
            ]
            divisions = [sorted(row.entrant.entrant for row in group.rows) for group in table.groups]
            assert sorted(met) == sorted(pair for each in divisions for pair in combinations(each, 2))
        assert {place.holiday_days_left for place in places} == {3}


async def test_holidays_are_spent_before_any_default_is_played(system):
    league = {"division_size": 2, "format": "double_round_robin", "early": True, "holiday_days": 1}
    async with event_of(system, 2, start=True, league=league, clock={"per_move_s": 3}) as venue:
        venue.match_id = await venue.match_at(1, 1)
        away = (await venue.seats(1, 1))[0]
        client, day_ms = venue.clients[away - 1], 86_400_000

        frame = await venue.until(
            lambda: client.get_frame(venue.match_id), lambda f: 3_000 < f.clocks[0].left_ms < day_ms - 200
        )
        assert (frame.awaited, frame.move_number) == (True, 0)
        await client.resign(venue.match_id)
        next_match = await venue.match_at(2, 1)

        left = [(await venue.entrant(n).get_event()).you.holiday_days_left for n in (away, 3 - away)]
        assert 0.99 < left[0] < left[1] == 1
        frame = await venue.until(lambda: client.get_frame(next_match), lambda f: f.clocks[1].left_ms > 3_000)
        assert frame.clocks[1].left_ms == 3_000 + round(left[0] * day_ms)
        await venue.desk.end_event()


async def test_ratings_follow_a_corrected_a_voided_and_an_in_person_result(system):
    stages = [{"format": "double_round_robin"}]
    async with event_of(system, 2, start=True, rated=True, stages=stages) as venue:

        async def history():
            changes = await venue.public.get_rating_history(venue.ids[0], "deep-scan")
            return [(each.rank, each.rating) for each in reversed(changes)]

        async def rated(*ranks):
            return await venue.until(history, lambda steps: [rank for rank, _ in steps] == list(ranks))

        await venue.concede(1, 1)
        await venue.concede(2, 1, seat=0)
        (_, once), (_, twice) = await rated(1, 1)
        assert displayed(25) < once < twice

        await venue.desk.set_result(1, 1, [2, 1], reason="The wrong player resigned.")
        (_, lost), (_, recovered) = await rated(2, 1)
        assert lost + once == 2 * displayed(25)
        assert lost < recovered < once

        await venue.desk.void_result(1, 1)
        assert await rated(1) == [(1, once)]

    async with event_of(system, 2, start=True, rated=True, in_person=True) as venue:
        place = (await venue.entrant(1).get_event()).you
        assert (place.action, place.match_id) == ("play", "")
        await venue.desk.set_result(1, 1, [1, 2], [7, 3])
        (winner,) = (await venue.until_event(lambda event: event.status == "finished")).winners
        player_id = winner.player.player_id
        (rating,) = await venue.until(lambda: venue.public.list_ratings(player_id), bool)
        assert rating.rating == once
        assert [each.place for each in await venue.public.get_rating_history(player_id, "deep-scan")] == [
            "1st"
        ]


async def test_a_format_that_cannot_work_is_refused_at_creation(system):
    async with event_of(system) as venue:
        for game, settings, words in [
            ("deep-scan", {"cap": 4, "stages": [{"format": "swiss", "rounds": 4}]}, "opponents"),
            ("deep-scan", {"table_size": 9}, "9"),
            ("escape-pod", {"clock": {"days_per_move": 1}}, "real time"),
            ("deep-scan", {"options": {"round_limit": -1}}, "round_limit"),
            ("deep-scan", {"clock": {"increment_s": 5}}, "bank_s"),
            ("deep-scan", {"terms": {"casters": ["nobody"]}}, "no player 'nobody'"),
            ("deep-scan", {"starts_ms": 1_800_000_000}, "milliseconds"),
            ("chess", {}, "no game 'chess'"),
        ]:
            assert words in (await refusal_of(venue.director.create_event("Open", game, **settings))).message
        assert [each.event_id for each in await venue.director.list_events(mine=True)] == [venue.event_id]
