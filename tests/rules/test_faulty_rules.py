"""Whatever one match's rules do, the others play on."""

import asyncio
import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.store import keys
from farside.v1.match_pb2 import DirectRequest
from tests.support.faulty_game import SECRET, Faulty
from tests.support.league import new_admin
from tests.support.outside_packages import install
from tests.support.system import System
from tests.support.tables import call_match_service, eventually, refusal_of, seated, store_of

STEP = {"kind": "act", "how": "step"}


@pytest.fixture(scope="module")
def hosting(tmp_path_factory):
    environment = install(tmp_path_factory.mktemp("packages"), Faulty)
    with System(tmp_path_factory.mktemp("system"), ["--games", "faulty"], environment) as system:
        yield system


async def step_to_the_end(table):
    while not (frame := await table.turn()).result:
        await table.play(frame, STEP)
    return frame.result.ending


async def test_a_rule_that_raises_fails_one_move_and_is_logged_and_counted(hosting):
    async with seated(hosting, game="faulty") as table, seated(hosting, game="faulty") as neighbour:
        frame = await table.turn()

        refusal, ending = await asyncio.gather(
            refusal_of(table.play(frame, STEP | {"how": "raise"})), step_to_the_end(neighbour)
        )

        assert (refusal.code, SECRET in refusal.message, ending) == ("rule_failed", False, "played_out")
        assert await table.clients[frame.seat].get_frame(table.match_id) == frame
        assert await step_to_the_end(table) == "played_out"
    log = hosting.log("rules-faulty")
    (line,) = [line for line in map(json.loads, log.splitlines()) if line.get("match_id") == table.match_id]
    assert (line["error"], line["trace"][-1].endswith(" decide"), SECRET in log) == ("KeyError", True, False)
    assert (
        hosting.metrics("rules-faulty")['farside_rule_failures_total{cause="rule_failed",game="faulty"}'] == 1
    )


@pytest.mark.parametrize("how", ["loop", "hoard", pytest.param("exit", marks=pytest.mark.slow)])
async def test_a_rule_that_runs_away_is_stopped_and_its_match_held_until_released(hosting, how):
    async with (
        seated(hosting, game="faulty", clock={"per_move_s": 600}) as table,
        seated(hosting, game="faulty") as neighbour,
    ):
        frame = await table.turn()

        refusal, ending = await asyncio.gather(
            refusal_of(table.play(frame, STEP | {"how": how})), step_to_the_end(neighbour)
        )

        assert (refusal.code, "admin" in refusal.message, ending) == ("held", True, "played_out")
        assert (await refusal_of(table.play(frame, STEP))).code == "held"
        assert (await table.clients[0].get_match(table.match_id)).status == "held"

        admin = await new_admin(hosting, table)
        (listed,) = await eventually(admin.list_held_matches)
        assert (listed.match_id, listed.players[0].name) == (table.match_id, "Seat 0")
        assert listed.held_reason in refusal.message
        assert (await refusal_of(table.clients[0].release_match(table.match_id))).code == "forbidden"

        assert (await admin.release_match(table.match_id)).status == "running"

        await table.watchers[frame.seat].until(lambda later: later.frame == frame.frame + 2)
        assert (await admin.release_match(table.match_id, call_off=True)).status == "running"
        assert await step_to_the_end(table) == "played_out"
        assert await admin.list_held_matches() == []


async def test_the_admin_lists_a_held_match_and_calls_it_off_from_the_command_line(hosting):
    async with seated(hosting, game="faulty") as table:
        admin, frame = await new_admin(hosting, table), await table.turn()
        await refusal_of(table.play(frame, STEP | {"how": "hoard"}))
        await eventually(admin.list_held_matches)

        async def run(*words):
            words = ["admin", *words, "--server", hosting.url, "--token", admin.token]
            return await asyncio.to_thread(CliRunner().invoke, farside, words)

        assert table.match_id in (await run("held")).output
        assert (await run("release", table.match_id, "--call-off")).output == "The match is over.\n"
        assert (await table.watchers[0].until(lambda last: last.result)).result.ending == "called_off"
        again = await run("release", table.match_id)
        assert (again.exit_code, "is held" in again.output) == (1, True)


async def test_a_release_leaves_a_directors_pause_in_place(hosting):
    async with seated(hosting, game="faulty") as table:
        frame, match_id = await table.turn(), table.match_id

        async def order(name):
            await call_match_service(hosting, "Direct", DirectRequest(match_id=match_id, order=name))

        await order("ORDER_PAUSE")
        with store_of(hosting) as store:
            store.hset(keys.keys_of(match_id).held, match_id, json.dumps({"reason": "Slow.", "since_ms": 0}))
        await asyncio.to_thread(hosting.kill, "match-1")
        assert (await refusal_of(table.play(frame, STEP))).code == "held"

        await order("ORDER_RELEASE")
        assert (await refusal_of(table.play(frame, STEP))).code == "paused"
        await order("ORDER_UNPAUSE")
        assert await step_to_the_end(table) == "played_out"
