"""Every job gets exactly one verdict, whatever the broker and the workers lose."""

import pytest

from farside.match import job_queue
from farside.match.job_queue import JobQueue
from farside.runtime.refusals import Refusal
from farside.v1.rules_pb2 import Verdict, Verdicts
from tests.match.fakes import FakeBroker, settle

JOBS_MAX, DEADLINE_S = job_queue.LIMITS["moves"]


def echo(batch):
    return Verdicts(id=batch.id, verdicts=[Verdict(seed_hash=job.match_id) for job in batch.jobs])


class Bench:
    def __init__(self, clock):
        self.clock, self.broker = clock, FakeBroker(echo)
        self.queue = JobQueue(self.broker, "game", "moves")
        self.verdicts = []

    async def submit(self, names, size=0):
        for name in names:
            self.queue.submit(
                lambda job, name=name: setattr(job, "match_id", name),
                size,
                lambda verdict, name=name: self.verdicts.append(
                    (name, verdict.refusal.code or verdict.seed_hash)
                ),
            )
        await settle()

    def sent(self):
        return ["".join(job.match_id for job in batch.jobs) for batch in self.broker.sent]

    async def miss_the_deadline(self):
        await self.clock.advance(DEADLINE_S + 0.1)
        self.queue.tick(self.clock.now)

    async def answer_a_probe(self):
        await self.broker.answer_a_probe(self.queue, self.clock)

    async def answer(self, index=-1):
        await self.broker.answer(self.broker.sent[index])


@pytest.fixture
async def bench(clock):
    await (bench := Bench(clock)).answer_a_probe()
    return bench


async def test_jobs_that_come_while_a_batch_is_out_make_the_next(bench):
    for names in ("a", "b", "c"):
        await bench.submit(names)
    assert bench.sent() == ["a"]

    await bench.answer()
    await bench.answer()

    assert bench.sent() == ["a", "bc"]
    assert bench.verdicts == [("a", "a"), ("b", "b"), ("c", "c")]


async def test_a_batch_is_bounded_in_jobs_and_in_bytes(bench):
    await bench.submit("a" * (2 * JOBS_MAX + 1))
    assert list(map(len, bench.sent())) == [JOBS_MAX, JOBS_MAX]
    for index in range(3):
        await bench.answer(index)

    await bench.submit("xyz", size=job_queue.BATCH_BYTES_MAX // 2)

    assert bench.sent()[-1] == "xy"


async def test_a_lost_batch_goes_again_ahead_of_newer_jobs_once_a_worker_answers(bench):
    await bench.submit("ab")
    await bench.submit("c")
    await bench.miss_the_deadline()
    await bench.submit("d")
    assert bench.sent() == ["ab"]

    await bench.answer_a_probe()

    assert bench.sent() == ["ab", "abcd"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
async def test_of_two_answers_to_a_job_only_the_first_counts(bench, order):
    await bench.submit("ab")
    await bench.miss_the_deadline()
    await bench.answer_a_probe()

    for index in order:
        await bench.answer(index)
        assert bench.verdicts == [("a", "a"), ("b", "b")]


async def test_only_the_job_that_stops_the_workers_is_given_up(bench):
    await bench.submit("axb")
    for _ in range(10):
        if "x" in bench.sent()[-1]:
            await bench.miss_the_deadline()
            await bench.answer_a_probe()
        else:
            await bench.answer()

    assert sorted(bench.verdicts) == [("a", "a"), ("b", "b"), ("x", "overrun")]
    assert sum("x" in each for each in bench.sent()) == job_queue.LATE_BEFORE_GIVING_UP


async def test_a_long_outage_refuses_new_jobs_and_loses_none_that_it_took(bench):
    await bench.submit("a")
    await bench.miss_the_deadline()
    bench.queue.check_open()
    for _ in range(100):
        await bench.miss_the_deadline()
    with pytest.raises(Refusal, match="aren't answering"):
        bench.queue.check_open()
    assert len(bench.broker.expected) < 20

    await bench.answer_a_probe()
    await bench.answer()

    bench.queue.check_open()
    assert bench.verdicts == [("a", "a")]


async def test_a_slow_worker_that_falls_behind_is_not_buried_in_probes(clock):
    broker = FakeBroker(echo)
    queue = JobQueue(broker, "game", "slow")
    for _ in range(50):
        queue.tick(clock.now)
        await clock.advance(0.5)

    assert len(broker.probes) == 5


async def test_a_callback_that_fails_costs_the_rest_of_its_batch_nothing(bench):
    bench.queue.submit(lambda _: None, 0, lambda _: 1 / 0)
    await bench.submit("b")

    await bench.answer()

    assert bench.verdicts == [("b", "b")]
