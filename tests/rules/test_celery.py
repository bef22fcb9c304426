"""The workers are Celery's, as its own tools see them."""

import asyncio

import redis
from celery import Celery

from farside.runtime.celery_protocol import task_message
from tests.support.tables import seated


async def test_celery_inspect_is_answered_and_celery_control_is_not(system):
    async with seated(system, game="deep-scan") as table:
        await table.turn()
        with Celery(broker=system.addresses()["broker"], set_as_current=False) as app:
            worker = "celery@rules-deep-scan"
            inspect = app.control.inspect([worker], timeout=10)
            pong, stats, queues = inspect.ping(), inspect.stats(), inspect.active_queues()
            app.control.shutdown([worker])
            assert inspect.ping() == pong == {worker: {"ok": "pong"}}

        assert stats[worker]["total"]["farside.rule"] > 0
        assert stats[worker]["pid"] == system.pids()["rules-deep-scan"]
        assert "moves.deep-scan" in [queue["name"] for queue in queues[worker]]


async def test_a_malformed_task_is_logged_and_the_worker_goes_on(system):
    async with seated(system, game="deep-scan") as table:
        await table.turn()
        pid, logged = system.pids()["rules-deep-scan"], system.log("rules-deep-scan").count("went unanswered")
        with redis.Redis.from_url(system.addresses()["broker"]) as broker:
            broker.lpush("moves.deep-scan", b"\xff", b"[]", b"{}", task_message("1", b"no batch"))
        await asyncio.wait_for(table.clients[0].resign(table.match_id), 20)

    assert system.log("rules-deep-scan").count("went unanswered") == logged + 4
    assert system.pids()["rules-deep-scan"] == pid
