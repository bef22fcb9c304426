"""An event's posts, on their way to stand-ins for Discord and Slack."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from tests.support.channels import HOSTILE, channel_of
from tests.support.events import event_of
from tests.support.league import receiver
from tests.support.tables import refusal_of


# Slack takes one message a second.
@pytest.mark.parametrize("service", ["discord", pytest.param("slack", marks=pytest.mark.slow)])
async def test_an_event_is_posted_in_order_though_the_channel_stumbles(system, service):
    async with channel_of(service) as channel, event_of(system, in_person=True, code="orbit") as event:
        for name in (HOSTILE[:80], "Bo"):
            await event.desk.add_entrant(name=name)
        await event.desk.set_event_webhook(channel.url, service=service)
        await channel.until("registration is open")
        await event.desk.set_event_webhook(channel.url, service=service)
        channel.answers.append(web.Response(status=502))
        await event.desk.start_event()
        await event.desk.set_result(1, 1, [1, 2])
        podium = await channel.until("the podium")

        titles = [text.splitlines()[0].removeprefix("Open: ").split()[0] for text in channel.texts]
        assert titles == ["registration", "pairings", "results", "final", "the"]
        assert HOSTILE[:80] in podium
        assert "orbit" not in str(channel.texts)
        assert "the-secret-part" not in str([await event.seen.get_event(), await event.log()])


async def test_a_director_sends_a_test_and_is_told_why_it_fails(system):
    async with channel_of("discord") as channel, receiver() as program, event_of(system) as event:
        assert "no webhook" in (await refusal_of(event.desk.try_event_webhook())).message
        await event.desk.set_event_webhook(channel.url, service="discord")
        await channel.until("registration is open")
        channel.answers.append(web.json_response({"message": "Unknown Webhook", "code": 10015}, status=404))

        failed = await event.desk.try_event_webhook()
        assert not failed.arrived
        assert "has been deleted" in failed.trouble
        assert (await event.desk.get_event()).webhook_trouble == failed.trouble
        assert (await event.desk.try_event_webhook()).arrived
        assert channel.texts[-1].startswith("Open: a test")

        await event.desk.set_event_webhook(program.url)
        assert (await event.desk.try_event_webhook()).arrived
        posted = await program.next()
        assert (json.loads(posted.body)["type"], "Farside-Signature" in posted.headers) == ("test", True)


async def test_a_series_announces_only_its_next_event_and_posts_the_season_after_it(system):
    first = (datetime.now(UTC) + timedelta(days=2)).strftime("%Y-%m-%dT%H:%M")
    async with channel_of("discord") as channel, event_of(system) as venue:
        desk, settings = venue.director, {"boxed_game": "Go", "in_person": True}
        series = await desk.create_series("Go club", settings, first=first, zone="UTC", rule="FREQ=WEEKLY")
        await desk.update_series(series.series_id, webhook_url=channel.url, webhook_service="discord")
        await channel.until("registration is open")
        assert (await desk.try_series_webhook(series.series_id)).arrived
        await desk.skip_date(series.series_id, series.dates[1].date)
        await channel.until("is skipped")

        async def play(event_id):
            for name in ("Ada", "Bo"):
                await desk.add_entrant(event_id, name=name)
            await desk.start_event(event_id)
            await desk.set_result(event_id, 1, 1, [1, 2])

        await play(series.events[0].event_id)

        table = await channel.until("Go club: the season after 1 event")

        assert [line[-9:] for line in table.splitlines()[1:]] == ["25 points", "18 points"]
        assert "the podium" in channel.texts[channel.texts.index(table) - 1]

        cup = (await desk.create_event("Cup", "", **settings)).event_id
        await play(cup)
        await desk.add_to_series(series.series_id, cup)
        await channel.until("Go club: the season after 2 events")
        await desk.set_result(cup, 1, 1, [2, 1])
        await channel.until("Go club: the corrected season after 2 events")
        assert sum("season after" in text for text in channel.texts) == 3
        assert sum("registration is open" in text or "cancelled" in text for text in channel.texts) == 1
        assert "the-secret-part" not in str(await venue.public.get_series(series.series_id))
        await desk.end_series(series.series_id)
