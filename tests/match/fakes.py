"""A match service with no server: the real sequencer, job queues and rules, on a clock that tests move."""

import asyncio
import itertools
import time
from types import SimpleNamespace

import msgspec

from farside.games import registry
from farside.gateway import links
from farside.match import games, job_queue
from farside.match.games import HostedGame
from farside.match.rebuild import rebuild
from farside.match.sequencer import MatchCommand, Sequencer
from farside.match.shards import Shard
from farside.rules import batches
from farside.runtime.refusals import unavailable
from farside.store import keys
from farside.store.records import Header, read_metadata
from farside.store.streams import Appender
from farside.v1.match_pb2 import CreateRequest
from farside.v1.rules_pb2 import Batch, Job, Verdict, Verdicts
from farside.v1.table_pb2 import Game

MATCH_ID = "m-under-test"


async def settle():
    """Runs every callback and task that isn't waiting for the clock or for the test."""
    for _ in range(30):
        await asyncio.sleep(0)


class FakeClock:
    def __init__(self, monkeypatch):
        self.now = float(int(time.monotonic()))
        monkeypatch.setattr(asyncio.get_running_loop(), "time", self)
        for module in (games, job_queue, links):
            monkeypatch.setattr(module, "monotonic", self)

    def __call__(self):
        return self.now

    async def advance(self, seconds):
        self.now += seconds
        await settle()


def verdicts_of_the_rules(batch):
    answer = Verdicts(id=batch.id)
    for job in batch.jobs:
        verdict = answer.verdicts.add()
        try:
            batches.WORK[job.kind](registry.rulebook(batch.game), job, verdict)
        except Exception as error:
            batches._fail(batch, job, verdict, error)
    return answer


class FakeBroker:
    """Keeps what is sent. A test answers any batch when it likes, or sets `prompt`."""

    def __init__(self, worker=verdicts_of_the_rules):
        self.worker, self.prompt = worker, False
        self.expected, self.sent, self.probes = {}, [], []
        self._ids = itertools.count(1)

    def send(self, _queue_name, batch, answered):
        batch.id = next(self._ids)
        self.expected[batch.id] = answered
        (self.sent if batch.jobs else self.probes).append(Batch.FromString(batch.SerializeToString()))
        if self.prompt:
            asyncio.get_running_loop().call_soon(self._answer, batch)
        return batch.id

    def _answer(self, batch):
        if answered := self.expected.pop(batch.id, None):
            answered(self.worker(batch))

    async def answer(self, batch):
        self._answer(batch)
        await settle()

    async def answer_a_probe(self, queue, clock):
        await clock.advance(job_queue.PROBE_EVERY_S + 0.1)
        queue.tick(clock.now)
        await self.answer(self.probes[-1])


class FakeStore:
    """One stream, behind the append script's contract. `faults` spoils the next appends, in turn."""

    def __init__(self):
        self.records, self.commands, self.faults = [], [], []
        self.open = asyncio.Event()
        self.open.set()

    async def scripts(self, calls):
        await self.open.wait()
        ((_, _, (_, expected, count, _, *rest)),) = calls
        # A new stream's records follow its mark.
        rest = rest if expected else rest[1:]
        fault, found = self.faults.pop(0) if self.faults else None, len(self.records)
        if fault == "lease moved":
            return [-1]
        if fault != "request lost" and found == expected:
            self.records += rest[:count]
            self.commands += rest[count:]
        return [unavailable("The store didn't answer.") if fault else [found]]

    async def call(self, name, *words):
        if name != "XRANGE":
            return None
        first, last = (None if each == "+" else int(each[2:]) for each in words[1:3])
        return [(b"", (b"r", record)) for record in self.records[first - 1 : last]]

    async def calls(self, commands):
        return [await self.call(*command) for command in commands]

    def stored(self):
        """The command of each entry after the start."""
        return [read_metadata(record).command for record in self.records[2:]]


class Hosting:
    """One match, and the little of the registry and the service that it needs."""

    def __init__(self, clock):
        self.clock, self.broker, self.store = clock, FakeBroker(), FakeStore()
        self.shard = Shard(keys.shard_of(MATCH_ID), "holder", {})
        self.match = None

    async def start(self, game="deep-scan", unready=(), **request):
        self.game, self.broker.prompt = HostedGame(self.broker, Game(id=game)), True
        self.game.clock.run_until(float("inf"))
        await self.tick()
        asked = CreateRequest(players=["ann", "bo"], seed=bytes(32), **request)
        start = await self.game.moves.ask(Job(kind=Job.KIND_START, request=asked, unready=unready))
        self.header = Header(
            format=1,
            match_id=MATCH_ID,
            setup=msgspec.Raw(start.setup),
            seed_hash=start.seed_hash,
            players=list(asked.players),
            created_ms=0,
            began_ms=self.shard.play_time(self.game),
        )
        await self._sequencer().begin(start)
        return self

    def _sequencer(self):
        def on_forgotten(_):
            self.match = None

        parts = (self.store, Appender(self.store), self.shard, self.header, self.game)
        self.match = Sequencer(*parts, on_forgotten, set())
        return self.match

    async def load(self):
        if self.match is None:
            rebuilt = await rebuild(self.store, self.game, self.header)
            self._sequencer().resume(*rebuilt, None)
        return self.match

    async def tick(self):
        for queue in self.game.queues:
            queue.tick(self.clock.now)
        await settle()

    def frame(self, seat):
        job = self.match.cached.as_job()
        job.kind, job.viewer = Job.KIND_LOOK, seat
        batches.WORK[job.kind](registry.rulebook(self.game.id), job, verdict := Verdict())
        return SimpleNamespace(**msgspec.json.decode(verdict.deliveries[0].frame))

    def next_move(self, offer=0):
        """A seat, its move number and a move, for whoever is awaited."""
        frame = self.frame(self.frame(0).waiting_for[0])
        return frame.seat, frame.move_number, msgspec.json.encode(frame.offers[offer])

    async def send(self, seat, number=0, move=b"", kind=Job.KIND_PLAY):
        """Gives a list that gets each answer: "done", or a refusal's code."""
        answers = []

        def done(refusal):
            answers.append(refusal.code if refusal else "done")

        (await self.load()).submit(MatchCommand(kind, done, seat, number, move))
        await settle()
        return answers
