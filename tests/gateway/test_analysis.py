"""A hosted analysis: who may have it and when, its queue, and how it is kept."""

import asyncio
import io
import secrets
import signal

import msgspec

from farside.client import Refusal
from farside.games import match_file
from farside.games.analysis.review import analysis_of
from farside.games.lab.replaying import replayed
from farside.games.registry import rulebook
from farside.match.analyses import WAITING_MAX
from farside.v1.match_pb2 import CreateRequest, DirectRequest
from tests.maintenance.test_archive import until_archived
from tests.support.league import new_admin
from tests.support.tables import TRANSPORTS, call_match_service, eventually, seated

NOT_YET, FORBIDDEN = "not_finished", "forbidden"
# The number of steps that each is given, or the refusal: a player, the caster, an admin, and a stranger.
VIEWERS = [
    ({}, "running", [NOT_YET, 1, NOT_YET, NOT_YET]),
    ({}, "over", [2, 2, 2, 2]),
    ({"delay_s": 3600}, "running", [NOT_YET, 0, NOT_YET, NOT_YET]),
    ({"delay_s": 3600}, "over", [NOT_YET, 0, NOT_YET, NOT_YET]),
    ({"private": True}, "running", [NOT_YET, 1, FORBIDDEN, FORBIDDEN]),
    ({"private": True}, "over", [2, 2, FORBIDDEN, FORBIDDEN]),
    ({"closed": True}, "running", [FORBIDDEN] * 4),
    ({"closed": True}, "over", [FORBIDDEN] * 4),
    ({"closed": True}, "opened", [2, 2, 2, 2]),
    ({"closed": True, "delay_s": 3600}, "opened", [NOT_YET, 0, NOT_YET, NOT_YET]),
]


async def given(client, match_id):
    try:
        analysis = await client.analysis(match_id)
    except Refusal as refusal:
        return refusal.code
    assert {len(seat.truth) for seat in analysis.seats} <= {analysis.steps}
    return analysis.steps


async def test_only_a_caster_has_any_before_the_match_its_delay_and_its_shared_deal_are_over(system):
    async with seated(system, game=None) as table:
        (caster, caster_id), admin = await table.guest(), await new_admin(system, table)
        viewers, found = [table.clients[0], caster, admin, await table.visitor()], []
        for terms, stage, _ in VIEWERS:
            match_id = secrets.token_hex(8)
            seating = {"game": "deep-scan", "players": table.ids, "casters": [caster_id]}
            await call_match_service(system, "Create", CreateRequest(match_id=match_id, **seating, **terms))
            if stage != "running":
                await table.clients[1].resign(match_id)
            if stage == "opened":
                await call_match_service(
                    system, "Direct", DirectRequest(match_id=match_id, order="ORDER_OPEN")
                )
            found.append((terms, stage, [await given(each, match_id) for each in viewers]))

        assert found == VIEWERS


async def test_a_casters_live_graph_grows_into_what_the_file_gives_offline(system):
    async with seated(system, game=None) as table:
        caster, caster_id = await table.guest()
        await table.start("deep-scan", casters=[caster_id], delay_s=0.2)
        match_id = table.match_id

        async def has(client, steps):
            return await given(client, match_id) == steps

        for steps in (4, 7):
            await table.move(3)
            await eventually(lambda: has(caster, steps))  # noqa: B023
        await table.move(8)
        await table.clients[0].resign(match_id)
        await eventually(lambda: has(table.clients[0], 16))

        file = match_file.read(io.BytesIO("\n".join(await caster.export(match_id)).encode()))
        offline = analysis_of(rulebook("deep-scan"), file.header.setup, (each for each, _ in replayed(file)))
        for transport in TRANSPORTS:
            hosted = await (await table.visitor(transport=transport)).call("GetAnalysis", match_id=match_id)
            assert hosted == msgspec.to_builtins(offline) | {"steps_left": 0, "ahead": 0}


async def test_a_game_with_no_imagined_worlds_has_no_graph(system):
    async with seated(system, game=None) as table:
        client = table.clients[0]
        match_id = (await client.create_match("escape-pod", [*table.ids, *["bot:random"] * 2])).match_id
        await call_match_service(system, "Direct", DirectRequest(match_id=match_id, order="ORDER_CALL_OFF"))
        analysis = await client.analysis(match_id)

    assert (analysis.status, analysis.seats) == ("none", [])
    assert analysis.reason.endswith("has no expert bot, so its matches have no analysis.")


async def test_analyses_wait_in_a_bounded_queue_that_holds_up_no_move_and_are_then_kept(make_system):
    system = make_system("--games", "deep-scan", "--archive-after", "0")
    async with seated(system, game=None) as table:
        client, ids = table.clients[0], []
        for _ in range(WAITING_MAX + 1):
            ids.append((await client.create_match("deep-scan", table.ids)).match_id)
            await client.resign(ids[-1])
        await until_archived(system, first := ids[0])

        system.send_signal("rules-slow", signal.SIGSTOP)
        try:
            asked = [client.analysis(each, wait=False) for each in ids]
            answers = await asyncio.gather(*asked, return_exceptions=True)
            against_a_bot = (await client.create_match("deep-scan", ["bot:sensible", table.ids[0]])).match_id
            await anext(
                frame async for frame in client.watch(against_a_bot) if frame.frame > 1 or frame.awaited
            )
        finally:
            system.send_signal("rules-slow", signal.SIGCONT)
        (refusal,) = (each for each in answers if isinstance(each, Refusal))
        assert (refusal.code, refusal.message[:14]) == ("too_many", "32 matches are")
        places = sorted((each.ahead, each.status, each.steps_left) for each in answers if each is not refusal)
        assert places == [(0, "working", 2), *((ahead, "waiting", 2) for ahead in range(1, WAITING_MAX))]

        await client.analysis(ids[answers.index(next(each for each in answers if each is not refusal))])
        done = await client.analysis(first)
        assert [seat.truth[-1] for seat in done.seats] == [0, 1]

        await asyncio.to_thread(system.crash_and_restart)
        system.send_signal("rules-slow", signal.SIGSTOP)
        try:
            assert await client.analysis(first, wait=False) == done
        finally:
            system.send_signal("rules-slow", signal.SIGCONT)
