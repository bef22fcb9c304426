"""The line of analyses, when workers fail or nobody is left to ask."""

import asyncio
import json
from types import SimpleNamespace as Fake

import pytest

from farside.match import analyses
from farside.match.replays import Records
from farside.runtime.refusals import Refusal, unavailable
from farside.store.connection import Store
from farside.v1.match_pb2 import AnalyseRequest
from farside.v1.rules_pb2 import Verdict

STEPS = 3


class Workers:
    """Each job adds one step. `faults` are raised in turn, where they aren't None."""

    def __init__(self, store):
        self.jobs, self.faults, self.may_answer = [], [], asyncio.Event()
        self.may_answer.set()
        game = Fake(manifest=Fake(bots=["expert"]), slow=self)
        self.line = analyses.Analyses(Fake(store=store, games=Fake(get=lambda _: game)), self._records)

    async def _records(self, match_id, _so_far):
        header = Fake(match_id=match_id, rules=Fake(game="any", rules_version=1), setup=b"{}")
        return Records(b"", header, [b"{}"] * STEPS)

    async def ask(self, job):
        self.jobs.append((job.match_id, steps := json.loads(job.analysis).get("steps", 0) + 1))
        await self.may_answer.wait()
        if self.faults and (fault := self.faults.pop(0)):
            raise fault
        return Verdict(analysis=json.dumps({"status": "done", "steps": steps}).encode())

    async def answer(self, match_id, **asked):
        return json.loads((await self.line.analyse(AnalyseRequest(match_id=match_id, **asked))).analysis)

    async def whole(self, match_id):
        while (answer := await self.answer(match_id))["status"] in ("waiting", "working"):
            continue
        return answer


@pytest.fixture
async def store(redis_url, monkeypatch):
    monkeypatch.setattr(analyses, "ANSWER_WITHIN_S", 0.01)
    monkeypatch.setattr(analyses, "RETRY_S", 0)
    yield (store := Store(redis_url))
    await store.close()


async def test_an_outage_is_waited_out_and_a_failing_rule_is_named_and_loses_no_work(store):
    workers = Workers(store)
    workers.faults = [unavailable("Away."), None, Refusal("overrun", "It took too long.")]

    for _ in range(2):
        answer = await workers.whole("a")
        assert (answer["status"], answer["reason"]) == (
            "none",
            "The match couldn't be analysed. It took too long.",
        )
    assert workers.jobs == [("a", 1), ("a", 1), ("a", 2)]

    mended = Workers(store)
    assert (await mended.whole("a"))["steps"] == STEPS
    assert mended.jobs == [("a", 2), ("a", 3)]


async def test_a_casters_goes_first_and_one_that_nobody_asks_about_gives_way(store):
    workers = Workers(store)
    workers.may_answer.clear()
    for match_id in ("left", "next"):
        await workers.answer(match_id)
    await workers.answer("live", so_far=True)
    workers.line._pending["left"].asked_at -= analyses.UNASKED_S_MAX
    workers.may_answer.set()
    for match_id in ("next", "live"):
        await workers.whole(match_id)

    assert workers.jobs[:2] == [("left", 1), ("live", 1)]
    assert ("left", 2) not in workers.jobs
    await workers.whole("left")
    assert sorted(workers.jobs) == [(each, step) for each in ("left", "live", "next") for step in (1, 2, 3)]


async def test_a_full_store_costs_no_answer(redis_server):
    workers = Workers(store := Store(redis_server.url))
    await store.call("CONFIG", "SET", "maxmemory", 1)

    assert [(await workers.whole("a"))["steps"] for _ in range(2)] == [STEPS] * 2
    assert (len(workers.jobs), await store.every_key()) == (STEPS, [])
    await store.close()
