"""Players report their results to real services."""

import asyncio
import json

import pytest

from farside.client import Refusal
from tests.support.events import event_of
from tests.support.league import receiver
from tests.support.tables import eventually

ONE_ROUND = {"self_report": True, "stages": [{"format": "swiss", "rounds": 1}]}


async def test_reports_that_come_at_once_are_all_kept_and_count_once(system):
    boxed = {"game": "", "options": None, "boxed_game": "Catan", "table_size": 4}
    async with event_of(system, 8, start=True, transport="http", **boxed, **ONE_ROUND) as venue:
        first, second = [list(map(venue.entrant, await venue.seats(1, table))) for table in (1, 2)]
        await asyncio.gather(
            *(seat.report_result(1, 1, [1, 2, 3, 4]) for seat in first),
            second[0].report_result(1, 2, [1, 2, 3, 4]),
            second[1].report_result(0, 2, [2, 1, 3, 4]),
        )
        tables = (await venue.seen.get_round()).tables
        assert [(each.status, len(each.reports)) for each in tables] == [("finished", 2), ("disputed", 2)]
        assert [each.kind for each in await venue.log()].count("table_ruled") == 1
        assert [each.table for each in (await venue.desk.get_event()).disputes] == [2]
        for outsider in (first[0], venue.desk):
            with pytest.raises(Refusal, match="aren't at") as refused:
                await outsider.report_result(1, 2, [1, 2, 3, 4])
            assert refused.value.code == "forbidden"
        with pytest.raises(Refusal, match="no bots"):
            await venue.desk.add_entrant(player_id="bot:random")

        assert (await second[1].withdraw_result(1, 2)).status == "playing"
        assert (await second[2].report_result(1, 2, [1, 2, 3, 4])).cause == "agreed"
        await venue.until_event(lambda event: event.status == "finished")
        assert (await venue.seen.export_event("pairings")).count(",agreed,") == 8
        assert venue.event_id in [each.event_id for each in await venue.public.list_events()]


async def test_an_agreed_result_of_a_hosted_game_is_rated(system):
    async with event_of(
        system, 2, start=True, in_person=True, rated=True, options=None, **ONE_ROUND
    ) as venue:
        winner, loser = await venue.seats(1, 1)
        for entrant in (winner, loser):
            await venue.entrant(entrant).report_result(1, 1, [1, 2])
        [won] = await eventually(lambda: venue.public.list_ratings(venue.ids[winner - 1]))
        [lost] = await venue.public.list_ratings(venue.ids[loser - 1])
        assert won.rating > lost.rating


async def test_a_dispute_goes_to_the_webhook(system):
    async with receiver() as program, event_of(system, 2, start=True, in_person=True, **ONE_ROUND) as venue:
        await venue.desk.set_event_webhook(program.url)
        for entrant, ranks in ((1, [1, 2]), (2, [2, 1])):
            await venue.entrant(entrant).report_result(1, 1, ranks)
        while (told := json.loads((await program.next()).body))["type"] == "round_started":
            continue
        assert (told["type"], told["round_number"], told["table"]["status"]) == ("dispute", 1, "disputed")
        assert [each["ranks"] for each in told["table"]["reports"]] == [[1, 2], [2, 1]]
