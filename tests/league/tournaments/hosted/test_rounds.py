"""How a round is dealt, timed and shown, through the real services."""

import asyncio
import hashlib
import hmac
import json

from aiohttp import web

from farside.client import Refusal
from farside.runtime.process import now_ms
from tests.support.events import event_of
from tests.support.league import receiver
from tests.support.tables import eventually, refusal_of

ONE_ROUND = [{"format": "swiss", "rounds": 1}]


async def test_duplicate_tables_share_a_deal_and_stay_closed_until_all_have_finished(system):
    async with event_of(system, 4, start=True, duplicate=True, rated=True, stages=ONE_ROUND) as venue:
        matches = [await venue.match_at(1, table) for table in (1, 2)]
        first, second = [venue.clients[(await venue.seats(1, table))[0] - 1] for table in (1, 2)]
        assert (await first.get_match(matches[0])).seed_hash == (await second.get_match(matches[1])).seed_hash

        await first.resign(matches[0])
        for refused in (
            second.get_frame(matches[0]),
            venue.director.get_frame(matches[0]),
            venue.public.get_chat(match_id=matches[0]),
            first.export(matches[0]),
            first.replay_page(matches[0], "everything"),
        ):
            assert (await refusal_of(refused)).code == "forbidden"
        assert (await second.get_match(matches[0])).result is None
        assert (await venue.seen.get_round()).tables_left == 2
        loser = (await first.get_me()).player_id
        assert await venue.public.list_ratings(loser) == []

        await second.resign(matches[1])
        await venue.until(lambda: venue.public.get_match(matches[0]), lambda match: not match.closed)
        assert await venue.public.export(matches[0])
        assert await venue.until(lambda: venue.public.list_ratings(loser), bool)

        await venue.desk.replay_table(1, 1)
        again = await venue.public.get_match(await venue.match_at(1, 1, match=2))
        assert again.seed_hash != (await first.get_match(matches[0])).seed_hash
        await venue.desk.end_event()


async def test_a_time_cap_warns_and_then_ranks_a_slow_table_as_it_stands(system):
    terms = {"time_cap_s": 1, "warning_s": 0.5}
    stages = [{"format": "swiss", "rounds": 2}]
    async with event_of(system, 4, stages=stages, terms={"time_cap_s": 3_600, "warning_s": 3_599.9}) as venue:
        await venue.desk.set_round_terms(2, **terms)
        await venue.desk.start_event()
        await venue.until(venue.entrant(1).get_event, lambda event: event.you.warned)
        for table in (1, 2):
            await venue.concede(1, table)

        await venue.until_event(lambda event: event.status == "finished")
        for table in (await venue.seen.get_round(2)).tables:
            assert (await venue.public.get_match(table.matches[0].match_id)).result.ending == "called_off"
            assert [seat.rank for seat in table.seats] == [1, 1]
        kinds = [entry.kind for entry in await venue.log()]
        assert kinds[-7:-4] == ["cap_warned", "cap_reached", "table_decided"]


async def test_results_wait_out_the_delay_and_only_casters_see_secrets(system):
    stages = [{"format": "swiss", "rounds": 2}]
    async with event_of(system, 4, stages=stages, rated=True) as venue:
        caster, caster_id = await venue.guest("Caster")
        assert "caster" in (await refusal_of(venue.desk.set_round_terms(casters=[venue.ids[0]]))).message
        await venue.desk.set_round_terms(1, delay_s=0.5, casters=[caster_id])
        await venue.desk.set_round_terms(2, delay_s=3_600)
        assert "caster" in (await refusal_of(caster.enter_event(venue.event_id))).message
        await venue.desk.start_event()

        match_id = await venue.match_at(1, 1)
        cast = await venue.until(lambda: caster.get_frame(match_id), lambda frame: frame.frame)
        watched = await venue.until(lambda: venue.director.get_frame(match_id), lambda frame: frame.frame)
        assert cast.view != watched.view == (await venue.public.get_frame(match_id)).view
        for table in (1, 2):
            await venue.concede(1, table)
        await venue.match_at(2, 2)
        counted_ms = max(entry.at_ms for entry in await venue.log() if entry.kind == "table_decided")
        assert counted_ms >= (await venue.public.get_match(match_id)).finished_ms + 500

        async def shown():
            reads = (venue.desk.get_event, venue.desk.get_round, venue.desk.get_standings, venue.log)
            histories = [await venue.public.get_rating_history(each, "deep-scan") for each in venue.ids]
            return [histories, *[await read() for read in reads]]

        before = await venue.until(shown, lambda found: all(found[0]))
        await venue.concede(2, 1)
        # Results are heard in order, so once a later one of another event is counted, this one was heard.
        async with event_of(system, 2, start=True) as later:
            await later.concede(1, 1)
            await later.decided(1, 1)
        assert await shown() == before
        await venue.desk.end_event()


async def test_registration_check_in_a_scheduled_start_and_a_no_show(system):
    settings = {"code": "Orbit", "cap": 2, "check_in": True, "no_show_s": 3_600, "stages": ONE_ROUND}
    async with event_of(system, **settings) as venue:
        stranger, _ = await venue.guest()
        assert (await refusal_of(stranger.enter_event(venue.event_id, "wrong"))).code == "forbidden"
        assert (await venue.seen.get_event()).settings["code"] == ""
        places = [await venue.enter(" orbit") for _ in range(3)]
        assert [(each.action, each.waiting_position) for each in places] == [
            ("check_in", n) for n in (0, 0, 1)
        ]
        for number in (1, 3):
            await venue.entrant(number).check_in()

        await venue.desk.update_event(starts_ms=now_ms() + 300)
        assert sorted(await venue.seats(1, 1)) == [1, 3]
        assert (await venue.entrant(2).get_event()).you.entrant.status == "absent"
        assert (await venue.entrant(1).take_seat()).action == "wait"
        await venue.desk.mark_present(3)
        await venue.match_at(1, 1)

        await venue.desk.update_event(no_show_s=0.2)
        await venue.desk.replay_table(1, 1)
        assert [seat.forfeited for seat in (await venue.decided(1, 1)).seats] == [True, True]


async def test_signed_webhooks_announce_rounds_and_results_and_hold_up_nothing(system):
    statuses = iter([503])
    async with (
        event_of(system, 2) as venue,
        receiver(lambda _: web.Response(status=next(statuses, 200))) as posts,
    ):
        secret = await venue.desk.set_event_webhook(posts.url)
        assert (await venue.seen.get_event()).webhook_url == ""
        await venue.desk.start_event()
        await venue.concede(1, 1)
        await venue.until_event(lambda event: event.status == "finished")

        sent = await asyncio.gather(*(posts.next() for _ in range(5)))
        for posted in sent:
            signed = dict(part.split("=") for part in posted.headers["Farside-Signature"].split(","))
            message = signed["t"].encode() + b"." + posted.body
            assert signed["v1"] == hmac.new(secret.encode(), message, hashlib.sha256).hexdigest()
        bodies = {body["type"]: body for body in (json.loads(posted.body) for posted in sent)}
        assert sorted(bodies) == ["event_ended", "result", "round_finished", "round_started"]
        assert [seat["rank"] for seat in bodies["result"]["table"]["seats"]] == [1, 2]
        assert [row["points"] for row in bodies["event_ended"]["standings"]] == [1, 0]


async def test_only_directors_are_told_that_the_webhook_is_failing(system):
    async with event_of(system, 2) as venue, receiver(lambda _: web.Response(status=410)) as posts:
        await venue.desk.set_event_webhook(posts.url)
        await venue.desk.start_event()

        async def trouble():
            return (await venue.desk.get_event()).webhook_trouble

        assert "answered 410" in await eventually(trouble)
        assert (await venue.seen.get_event()).webhook_trouble == ""
        await venue.desk.end_event()


async def test_a_crowd_that_enters_at_once_fills_the_cap_exactly_and_each_enters_once(system):
    async with event_of(system, cap=7, code="orbit") as venue:
        clients = [(await venue.guest())[0] for _ in range(20)]

        async def enter(client, code):
            try:
                return (await client.enter_event(venue.event_id, code)).entrant
            except Refusal as refusal:
                return refusal.code

        asked = [(client, "orbit") for client in clients for _ in "12"]
        asked.insert(5, (venue.director, "wrong"))
        answers = await asyncio.gather(*(enter(*each) for each in asked))

        entrants = await venue.seen.list_entrants()
        assert [each.status for each in entrants] == ["entered"] * 7 + ["waiting"] * 13
        assert answers.pop(5) == "forbidden"
        # Whether a name is shared changes as more people enter.
        places = [(each.entrant, each.player, each.status) for each in answers]
        assert places[::2] == places[1::2]
        assert sorted(places[::2]) == [(each.entrant, each.player, each.status) for each in entrants]
