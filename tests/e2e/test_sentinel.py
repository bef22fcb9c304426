"""`farside serve` and the host's commands on a primary that Sentinels name."""

import asyncio
import json
import signal

import pytest

from loadtest.chaos.fleet import Fleet, FleetSize
from tests.maintenance.club import FORMATS, farside
from tests.maintenance.test_no_room import play_through_it
from tests.support.tables import seated


@pytest.mark.slow
async def test_short_of_replicas_moves_are_refused_and_clocks_stop(make_system, tmp_path):
    async with Fleet(tmp_path, FleetSize(replicas=1)) as fleet:
        await fleet.bring_up_stores()
        store = ("--store-url", fleet.store_url)
        assert farside("restore", FORMATS / "1" / "backup.gz", *store).stderr == ""
        system = await asyncio.to_thread(make_system, "--games", "deep-scan", "--replica-acks", "1", *store)
        for command in (("status", "--data", system.data), ("status", *store)):
            assert json.loads(farside(*command, "--json").stdout)["store"]["finished_matches"] > 0
        assert "--store-url answers" in farside("doctor", "--data", system.data, *store).stdout

        async with seated(system, clock={"bank_s": 3600}) as table:
            seat, clock = (await table.turn()).seat, asyncio.get_running_loop().time

            async def left_s():
                return (await table.clients[seat].get_frame(table.match_id)).clocks[seat].left_ms / 1000

            began, before = clock(), await left_s()
            fleet.signal("store-2", signal.SIGSTOP)
            await asyncio.sleep(4)  # The outage itself.
            fleet.signal("store-2", signal.SIGCONT)
            charged = before - await left_s()
            assert charged < (clock() - began - 4) + 1.1

            fleet.signal("store-2", signal.SIGSTOP)
            await play_through_it(table, "short of replicas", lambda: fleet.signal("store-2", signal.SIGCONT))
