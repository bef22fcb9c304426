"""One Celery queue of one game. All waiting jobs go as one task, and none waits for a task to fill."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import NamedTuple

from msgspec import Struct

from farside.match import metrics
from farside.match.broker import Broker
from farside.runtime import celery_protocol, rest
from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal, unavailable
from farside.v1 import table_pb2
from farside.v1.rules_pb2 import Batch, Job, Verdict, Verdicts

WAITING_JOBS_MAX = 50_000
BATCH_BYTES_MAX = 2 * 2**20
BATCHES_IN_FLIGHT_MAX = 8
PROBE_EVERY_S, IDLE_PROBE_EVERY_S, RESTING_PROBE_EVERY_S = 0.4, 1.9, 5.9
"""Each is a little under a whole number of ticks."""
SLOW_PROBE_EVERY_S = 5.0
"""On a busy machine the slow queue's worker gets little time, and more probes would use it all."""
PROBE_LATE_S = 2.5
ACTIVE_S = 5.0
AWAITED_S_MAX = 60.0
"""Workers that have been away for longer no longer keep the service from resting."""
PATIENCE_S = 3.0
"""How long new work is still accepted after the workers go quiet: about as long as a restart takes."""
LATE_BEFORE_ALONE = 2
LATE_BEFORE_GIVING_UP = 5
LATE_ANSWER_LIFE_S = 30.0

log = Log(__name__)


class QueueLimits(NamedTuple):
    jobs_max: int
    deadline_s: float


LIMITS = {"moves": QueueLimits(256, 2.0), "side": QueueLimits(32, 5.0), "slow": QueueLimits(1, 12.0)}


class _QueuedJob(Struct):
    write: Callable[[Job], None]
    size: int
    done: Callable[[Verdict], None] | None
    late: int = 0


class _SentBatch(NamedTuple):
    queued_jobs: list[_QueuedJob]
    sent_at: float


class JobQueue:
    def __init__(self, broker: Broker, game: str, queue: str) -> None:
        self._broker = broker
        self._game = game
        self._queue = queue
        self._limits = LIMITS[queue]
        self._waiting: deque[_QueuedJob] = deque()
        self._suspects: deque[_QueuedJob] = deque()
        self._sent: dict[int, _SentBatch] = {}
        self._overdue: deque[tuple[float, int]] = deque()
        self._flush_soon = False
        self._probed_at = float("-inf")
        self._idle_pause_s = IDLE_PROBE_EVERY_S
        self._active_until = monotonic() + ACTIVE_S
        self.answered_at = float("-inf")
        self.quiet_since: float | None = monotonic()
        """Set until the first answer, and from a late batch until the next. Meanwhile only probes go."""
        metrics.LATE_BATCHES.labels(game, queue)
        metrics.QUEUE_DEPTH.labels(game, queue).set_function(lambda: len(self._waiting) + len(self._suspects))

    @property
    def queue_name(self) -> str:
        return celery_protocol.queue_name(self._queue, self._game)

    @property
    def is_answering(self) -> bool:
        return monotonic() - self.answered_at < self._idle_pause_s + PROBE_LATE_S

    def keep_active(self) -> None:
        self._active_until = monotonic() + ACTIVE_S
        rest.stir()

    def is_active(self, now: float) -> bool:
        """Otherwise its workers are probed seldom, which is most of what an idle server saves."""
        return now < self._active_until or self.quiet_since is not None

    def check_open(self) -> None:
        if self.quiet_since is not None and monotonic() - self.quiet_since > PATIENCE_S:
            raise unavailable(f"The rules workers of {self._game} aren't answering.")
        if len(self._waiting) >= WAITING_JOBS_MAX:
            raise unavailable("The server is too busy.")

    def submit(self, write: Callable[[Job], None], size: int, done: Callable[[Verdict], None]) -> None:
        """`write` fills in the job inside its batch, which saves a copy. `done` is called exactly once."""
        self._waiting.append(_QueuedJob(write, size, done))
        if not self._flush_soon:
            self._flush_soon = True
            asyncio.get_running_loop().call_soon(self._flush)

    async def ask(self, job: Job) -> Verdict:
        """One job's verdict. Its refusal is raised."""
        self.check_open()
        outcome: asyncio.Future[Verdict] = asyncio.get_running_loop().create_future()
        self.submit(lambda blank: blank.CopyFrom(job), job.ByteSize(), outcome.set_result)
        verdict = await asyncio.shield(outcome)
        if verdict.HasField("refusal"):
            raise Refusal(verdict.refusal.code, verdict.refusal.message)
        return verdict

    def tick(self, now: float) -> None:
        for batch_id, sent in list(self._sent.items()):
            if now - sent.sent_at > self._limits.deadline_s:
                self._give_up_on(batch_id, now)
        while self._overdue and now - self._overdue[0][0] > LATE_ANSWER_LIFE_S:
            self._broker.expected.pop(self._overdue.popleft()[1], None)
        if self._sent or (self.quiet_since is not None and now - self.quiet_since < AWAITED_S_MAX):
            rest.stir()
        self._idle_pause_s = RESTING_PROBE_EVERY_S if rest.is_resting() else self._idle_pause_s
        # Play time needs to know that a game's workers are there, even when nobody moves.
        needs_probes = self.quiet_since is not None or self._queue == "moves"
        pause_s = PROBE_EVERY_S if self.is_active(now) else self._idle_pause_s
        if self._queue == "slow":
            pause_s = SLOW_PROBE_EVERY_S
        if needs_probes and now - max(self._probed_at, self.answered_at) >= pause_s:
            self._probed_at = now
            self._overdue.append((now, self._send([])))

    def _give_up_on(self, batch_id: int, now: float) -> None:
        queued_jobs = self._sent.pop(batch_id).queued_jobs
        self._overdue.append((now, batch_id))
        metrics.LATE_BATCHES.labels(self._game, self._queue).inc()
        log.warning("a batch is late", game=self._game, queue=self._queue, jobs=len(queued_jobs))
        self.quiet_since = self.quiet_since or now
        for queued in reversed(queued_jobs):
            queued.late += 1
            if queued.late >= LATE_BEFORE_GIVING_UP:
                message = "The rules workers stop answering whenever they are given this match."
                self._finish(queued, Verdict(refusal=table_pb2.Refusal(code="overrun", message=message)))
            elif queued.late >= LATE_BEFORE_ALONE:
                self._suspects.append(queued)
            else:
                self._waiting.appendleft(queued)

    def _flush(self) -> None:
        self._flush_soon = False
        if self.quiet_since is not None:
            return
        # Suspects go one at a time with nothing beside them, so that only the guilty one is late again.
        if any(sent.queued_jobs[0].late >= LATE_BEFORE_ALONE for sent in self._sent.values()):
            return
        while self._suspects and not self._sent:
            if (suspect := self._suspects.popleft()).done:
                self._send_jobs([suspect])
                return
        # A second task goes out only when it is full: more workers help then, and small batches never do.
        while self._waiting and not self._suspects and len(self._sent) < BATCHES_IN_FLIGHT_MAX:
            if self._sent and len(self._waiting) < self._limits.jobs_max:
                break
            queued_jobs: list[_QueuedJob] = []
            size = 0
            while self._waiting and len(queued_jobs) < self._limits.jobs_max and size < BATCH_BYTES_MAX:
                if (queued := self._waiting.popleft()).done:
                    queued_jobs.append(queued)
                    size += queued.size
            if queued_jobs:
                self._send_jobs(queued_jobs)

    def _send_jobs(self, queued_jobs: list[_QueuedJob]) -> None:
        self.keep_active()
        self._sent[self._send(queued_jobs)] = _SentBatch(queued_jobs, monotonic())

    def _send(self, queued_jobs: list[_QueuedJob]) -> int:
        batch = Batch(game=self._game, slow=self._queue == "slow")
        add = batch.jobs.add
        for queued in queued_jobs:
            queued.write(add())
        return self._broker.send(self.queue_name, batch, partial(self._answered, queued_jobs))

    def _answered(self, queued_jobs: list[_QueuedJob], answer: Verdicts) -> None:
        self.answered_at, self.quiet_since = monotonic(), None
        self._idle_pause_s = IDLE_PROBE_EVERY_S
        if sent := self._sent.pop(answer.id, None):
            metrics.observe_batch(self._queue, len(queued_jobs), self.answered_at - sent.sent_at)
        self._flush()
        # Jobs are pure, so a late answer is as good as the one that was asked for again.
        for queued, verdict in zip(queued_jobs, answer.verdicts, strict=False):
            self._finish(queued, verdict)

    def _finish(self, queued: _QueuedJob, verdict: Verdict) -> None:
        done, queued.done = queued.done, None
        if done:
            try:
                done(verdict)
            except Exception as error:
                log.error("a verdict's follow-up failed", error)
