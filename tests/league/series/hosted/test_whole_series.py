"""Series on a real system."""

import asyncio
import csv
import io
import signal
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from functools import partial

import aiohttp
import icalendar

from farside.runtime.process import now_ms
from farside.store.league.keys import PREFIX
from tests.support.events import SHORT, Venue
from tests.support.league import new_admin, second_league
from tests.support.system import wait_until
from tests.support.tables import refusal_of, store_of

ONE_ROUND = {"stages": [{"format": "swiss", "rounds": 1}]}
WEDNESDAYS = {"first": "2077-10-20T19:30", "zone": "Europe/Paris", "rule": "FREQ=WEEKLY"}
HOSTED = {"game": "deep-scan", "options": SHORT, **ONE_ROUND}


async def begin(venue, event_id):
    """Two players, who are the same in every event. Gives who sits where."""
    for client in venue.clients:
        await client.enter_event(event_id)
    await venue.director.start_event(event_id)
    shown = await venue.until(partial(venue.public.get_event, event_id), lambda event: event.round)
    (table,) = (await venue.public.get_round(shown.event_id, 1)).tables
    return [seat.entrant.player.player_id for seat in table.seats]


async def win(venue, event_id, seats, winner):
    await venue.director.set_result(event_id, 1, 1, [1 if each == winner else 2 for each in seats])
    await venue.until(partial(venue.public.get_event, event_id), lambda event: event.status == "finished")


async def standing(venue, series_id):
    return [(row.player.name, row.points) for row in (await venue.public.get_season_table(series_id)).rows]


async def test_a_season_of_hosted_and_boxed_games_ends_in_a_final(system):
    async with Venue(system.url, "websocket") as venue:
        await venue.open(2)
        director, public, (one, two) = venue.director, venue.public, venue.ids
        series = await director.create_series(
            "=Club", HOSTED | {"code": "orbit"}, points=[5, 2], **WEDNESDAYS
        )
        series = await director.update_series(series.series_id, settings=HOSTED, seen=series.stamp)
        series_id, week = series.series_id, series.events[0].event_id
        assert (await public.get_event(week)).series_id == series_id
        assert (await refusal_of(director.create_final(series_id))).code == "conflict"

        seats = await begin(venue, week)
        await win(venue, week, seats, one)
        boxed = await director.create_event(
            "Catan night", "", boxed_game="Catan", in_person=True, **ONE_ROUND
        )
        boxed_seats = await begin(venue, boxed.event_id)
        await win(venue, boxed.event_id, boxed_seats, one)
        assert (await director.add_to_series(series_id, boxed.event_id)).has_ratings
        assert await standing(venue, series_id) == [("Player 1", 10), ("Player 2", 4)]
        final = await director.create_final(series_id, 2)
        assert (final.settings["name"], final.entrants, final.series_id) == ("=Club, final", 2, series_id)

        async with aclosing(public.watch_series(series_id)) as changes:
            stamp = (await anext(changes)).results_stamp
            await win(venue, boxed.event_id, boxed_seats, two)
            await win(venue, week, seats, two)
            await venue.until(partial(anext, changes), lambda shown: shown.results_stamp != stamp)
        assert await standing(venue, series_id) == [("Player 2", 10), ("Player 1", 4)]
        (catan,) = await public.get_series_ratings(series_id)
        assert [(row.player.player_id, row.rating > 1500) for row in catan.rows] == [
            (two, True),
            (one, False),
        ]
        await venue.until(
            partial(public.get_event_log, final.event_id),
            lambda log: log[0].text.endswith("Player 2, Player 1."),
        )
        rows = list(csv.reader(io.StringIO((await public.export_series(series_id)).removeprefix("\ufeff"))))
        assert rows[:2] == [
            ["rank", "player_id", "name", "points", "played", "'=Club, 20 Oct 2077", "Catan night"],
            ["1", two, "Player 2", "10", "2", "5", "5"],
        ]

        again = await director.copy_event(boxed.event_id)
        await director.add_to_series(series_id, again.event_id)
        assert (await venue.clients[1].enter_event(again.event_id)).entrant.rating == catan.rows[0].rating

        await win(venue, final.event_id, await begin(venue, final.event_id), one)
        await director.remove_from_series(series_id, boxed.event_id)
        assert await standing(venue, series_id) == [("Player 2", 5), ("Player 1", 2)]
        assert (await public.get_event(boxed.event_id)).series_id == ""


async def test_the_table_and_the_directors_follow_a_merge(system):
    async with Venue(system.url, "websocket") as venue:
        await venue.open(2, **ONE_ROUND)
        director, one = venue.director, venue.ids[0]
        series_id = (await director.create_series("Club", HOSTED)).series_id
        await win(venue, venue.event_id, await begin(venue, venue.event_id), one)
        await director.add_to_series(series_id, venue.event_id)
        await director.update_series(series_id, directors=[venue.director_id, one])
        assert await standing(venue, series_id) == [("Player 1", 25), ("Player 2", 18)]

        _, kept = await venue.guest("Kept")
        await (await new_admin(system, venue)).merge_players(one, kept)
        assert await standing(venue, series_id) == [("Kept", 25), ("Player 2", 18)]
        wanted = [venue.director_id, kept]
        await venue.until(
            partial(venue.public.get_series, series_id),
            lambda shown: [e.player_id for e in shown.directors] == wanted,
        )


async def test_a_series_puts_no_strangers_rating_at_risk(system):
    async with Venue(system.url, "websocket") as venue:
        await venue.open(2)
        director, (_, stranger) = venue.director, await venue.guest("Stranger")
        boxed = {"boxed_game": "Catan", "table_size": 3, **ONE_ROUND}
        evening = (await director.create_event("Evening", "", **boxed)).event_id
        await director.add_entrant(evening, player_id=stranger)
        await win(venue, evening, await begin(venue, evening), stranger)
        series = await director.create_series("Club", HOSTED, **WEDNESDAYS)
        series_id, weeks = series.series_id, [each.event_id for each in series.events]
        await director.add_to_series(series_id, evening)

        async def finalists():
            final = await director.create_final(series_id, 3)
            entrants = await director.list_entrants(final.event_id)
            await director.end_event(final.event_id)
            return {each.player.player_id for each in entrants}

        assert await finalists() == {stranger, *venue.ids}
        await director.add_entrant(weeks[0], player_id=stranger)
        await director.update_series(series_id, settings=HOSTED | {"rated": True})
        assert [(await director.get_event(each)).settings["rated"] for each in weeks] == [False, True]
        assert await finalists() == set(venue.ids)
        assert (await refusal_of(director.add_entrant(weeks[1], player_id=stranger))).code == "forbidden"


async def test_the_calendar_the_lists_and_what_only_directors_see(system):
    async with Venue(system.url, "http") as venue, aiohttp.ClientSession() as http:
        await venue.open(1)
        director, public, stranger = venue.director, venue.public, venue.clients[0]
        create = partial(
            director.create_series, "Club", HOSTED | {"code": "orbit"}, request_id="once", **WEDNESDAYS
        )
        series, again = await asyncio.gather(create(), create())
        series_id = series.series_id
        assert again.events == series.events
        hours = [datetime.fromtimestamp(ms / 1000, UTC).hour for ms in series.next_starts_ms]
        assert hours == [17, 17, 18, 18, 18, 18, 18, 18]

        hidden = await director.create_series("Ours", HOSTED | {"unlisted": True})
        assert [each.name for each in await director.list_series(mine=True)] == ["Ours", "Club"]
        assert hidden.series_id not in [each.series_id for each in await public.list_series()]
        week = series.events[0].event_id
        assert "another series" in (await refusal_of(director.add_to_series(hidden.series_id, week))).message
        theirs = await stranger.copy_event(week, name="Ours too")
        assert (theirs.settings["stages"], theirs.series_id) == (series.settings["stages"], "")
        assert theirs.settings["code"] not in ("", "orbit")
        assert (await refusal_of(director.add_to_series(series_id, theirs.event_id))).code == "forbidden"

        await director.update_series(series_id, best=3)
        assert (
            await refusal_of(director.update_series(series_id, best=4, seen=series.stamp))
        ).code == "conflict"
        assert (series.settings["code"], (await public.get_series(series_id)).settings["code"]) == (
            "orbit",
            "",
        )

        skipped = await director.skip_date(series_id, "2077-10-20")
        assert skipped.next_starts_ms[:7] == series.next_starts_ms[1:]
        async with http.get(f"{system.url}/v1/series/{series_id}/calendar.ics") as answer:
            entries = icalendar.Calendar.from_ical(await answer.read()).walk("VEVENT")
            assert (answer.content_type, entries[0]["status"]) == ("text/calendar", "CANCELLED")
        ended = await director.end_series(series_id)
        assert (ended.next_starts_ms, {each.status for each in ended.events}) == ([], {"cancelled"})

        await director.delete_player()
        await venue.until(
            partial(public.get_series, hidden.series_id), lambda shown: shown.status == "paused"
        )


async def test_two_league_services_make_each_event_once_after_an_outage_and_read_the_archive(make_system):
    system = make_system("--games", "deep-scan", "--archive-after", "0")
    async with Venue(system.url, "websocket") as venue:
        second = venue.enter_context(second_league(system))
        await venue.open(2)
        director, (one, two) = venue.director, venue.ids
        first = f"{datetime.now(UTC) + timedelta(seconds=3):%Y-%m-%dT%H:%M:%S}"
        settings = HOSTED | {"in_person": True}
        series = await director.create_series("Daily", settings, first=first, zone="UTC", rule="FREQ=DAILY")
        series_id, today = series.series_id, series.events[1].event_id
        seats = await begin(venue, today)
        await win(venue, today, seats, one)
        await venue.until(partial(asyncio.to_thread, is_archived, system, today), bool)

        system.send_signal("league-1", signal.SIGSTOP)
        second.send_signal(signal.SIGSTOP)
        await asyncio.to_thread(wait_until, lambda: now_ms() > series.next_starts_ms[0], "the first date")
        system.kill("league-1")
        second.send_signal(signal.SIGCONT)
        series = await venue.until(
            partial(venue.public.get_series, series_id), lambda shown: len(shown.events) > 3
        )
        made = [each.event_id for each in await director.list_events(mine=True) if each.series_id]
        assert (len(made), set(made)) == (4, {each.event_id for each in series.events})
        assert await standing(venue, series_id) == [("Player 1", 25), ("Player 2", 18)]
        await win(venue, today, seats, two)
        assert await standing(venue, series_id) == [("Player 2", 25), ("Player 1", 18)]


def is_archived(system, event_id):
    with store_of(system) as store:
        return store.exists(f"{PREFIX}archived:event:{event_id}")
