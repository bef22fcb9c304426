import asyncio
import json
import signal
from collections import deque

import redis

from farside.store import keys
from farside.v1.match_pb2 import DirectRequest
from loadtest.chaos.fleet import Fleet, FleetSize
from tests.support.system import wait_until
from tests.support.tables import call_match_service, eventually, refusal_of, seated


async def commands(table):
    return [json.loads(line) for line in (await table.clients[0].export(table.match_id))[2:]]


async def test_an_absent_seat_plays_defaults_and_is_then_resigned_with_nobody_watching(system):
    async with seated(system, game=None) as table:
        clock = {"per_move_s": 0.1, "timeouts_to_resign": 2}
        table.match_id = (await table.clients[0].create_match("deep-scan", table.ids, clock=clock)).match_id

        (match,) = await eventually(lambda: table.clients[0].list_matches(mine=True, status="finished"))

        entries = await commands(table)
        assert [(entry["command"], entry["at"]) for entry in entries] == [
            ("timeout", at) for at in (100, 200, 300)
        ]
        assert all(entry["defaults"] for entry in entries)
        assert (match.result.ending, match.result.ranks[entries[-1]["seat"]]) == ("resignation", 2)


async def test_a_late_move_never_lands_in_the_next_turn(system):
    async with seated(system, game=None) as table:
        await table.start("deep-scan", clock={"per_move_s": 0.2, "timeouts_to_resign": 100})
        frame = await table.turn()
        await table.watchers[frame.seat].until(lambda later: later.move_number > frame.move_number)

        refusal = await refusal_of(
            table.clients[frame.seat].play(table.match_id, frame.move_number, frame.offers[0])
        )

        assert refusal.code == "conflict"
        await table.clients[0].resign(table.match_id)


async def test_a_bank_pays_for_thinking_and_gains_its_increment(system):
    async with seated(system, clock={"bank_s": 1000, "increment_s": 500}) as table:
        seat = (await table.turn()).seat

        await table.move()

        frame = table.watchers[seat].frames[-1]
        assert frame.clocks[seat].left_ms == 1_500_000 - frame.at_ms
        assert [clock.running for clock in frame.clocks] == [seat != 0, seat != 1]


async def test_a_pause_stops_the_clocks_and_moves_and_time_can_be_added(system):
    async with seated(system, clock={"days_per_move": 2}) as table:
        before = await table.turn()
        watcher, client = table.watchers[before.seat], table.clients[before.seat]

        async def direct(order, **fields):
            heard = watcher.frames[-1].frame
            await call_match_service(
                system, "Direct", DirectRequest(match_id=table.match_id, order=order, **fields)
            )
            return await watcher.until(lambda frame: frame.frame > heard)

        paused = await direct("ORDER_PAUSE")
        refusal = await refusal_of(client.play(table.match_id, before.move_number, before.offers[0]))
        await direct("ORDER_ADD_TIME", added_ms=7_000)
        resumed = await direct("ORDER_UNPAUSE")

        assert (refusal.code, paused.offers, resumed.offers) == ("paused", [], before.offers)
        assert paused.clocks[before.seat].left_ms == 2 * 86_400_000 - paused.at_ms
        assert resumed.clocks[before.seat].left_ms == paused.clocks[before.seat].left_ms + 7_000


async def test_play_time_stands_still_while_any_part_is_away_and_deadlines_survive_a_crash(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan")
    async with seated(system, clock={"bank_s": 3600}) as table:
        seat, clock = (await table.turn()).seat, asyncio.get_running_loop().time

        async def left_s():
            return (await table.clients[seat].get_frame(table.match_id)).clocks[seat].left_ms / 1000

        for name in ("gateway", "rules-deep-scan", "store"):
            began, before = clock(), await left_s()
            system.send_signal(name, signal.SIGSTOP)
            await asyncio.sleep(2.5)  # The outage itself.
            system.send_signal(name, signal.SIGCONT)
            charged = before - await left_s()
            # An outage costs up to a second, and the clock may run in the time around it.
            assert charged < (clock() - began - 2.5) + 1.1, name

        fast = {"per_move_s": 2, "timeouts_to_resign": 1}
        doomed = (await table.clients[0].create_match("deep-scan", table.ids, clock=fast)).match_id
        await asyncio.to_thread(system.crash_and_restart)

        (match,) = await eventually(lambda: table.clients[0].list_matches(mine=True, status="finished"))
        assert (match.match_id, match.result.ending) == (doomed, "resignation")


async def test_play_time_stands_still_while_only_the_answers_to_the_gateway_are_lost(tmp_path):
    async with Fleet(tmp_path, FleetSize(instances=1), ["deep-scan"]) as fleet:
        await fleet.bring_up()
        with redis.Redis.from_url(fleet.store_url) as store:
            shard, readings = keys.BY_SHARD[0], deque(maxlen=4)

            async def stands_still():
                """Over several renewals of the lease, each of which stores the play time."""
                lapses = store.pexpiretime(shard.lease)
                await asyncio.to_thread(wait_until, lambda: store.pexpiretime(shard.lease) != lapses)
                readings.append(store.hget(shard.play_time, "deep-scan"))
                return len(readings) == readings.maxlen and len(set(readings)) == 1

            fleet.links["services>match-1"].drop(["answers"])
            await eventually(stands_still)

        # Had the link's keepalive given up, time would have stopped for that reason.
        assert "broke" not in fleet.log_of("gateway-1").read_text()
