"""A lane feeds one queue of one game: whatever is waiting goes as one task, and nothing waits to fill one."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from msgspec import Struct

from farside.match import metrics
from farside.match.post import Post
from farside.match.standing import bytes_in
from farside.runtime import broker
from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal, unavailable
from farside.v1 import table_pb2
from farside.v1.rules_pb2 import Batch, Verdict, Verdicts

WAITING_JOBS_MAX = 50_000
BATCH_BYTES_MAX = 2 * 2**20
FLIGHTS_MAX = 8
PROBE_EVERY_S, DOZING_PROBE_EVERY_S = 0.4, 1.9
"""Each is a little under a whole number of ticks."""
PROBE_LATE_S = 2.5
AWAKE_S = 5.0
PATIENCE_S = 3.0
"""How long new work is still accepted after the workers go quiet: about as long as a restart takes."""
LATE_BEFORE_ALONE = 2
LATE_BEFORE_GIVING_UP = 5
LATE_ANSWER_LIFE_S = 30.0

log = Log(__name__)


class Pace(NamedTuple):
    jobs_max: int
    deadline_s: float


PACES = {"moves": Pace(256, 2.0), "side": Pace(32, 5.0), "slow": Pace(1, 12.0)}


class _Ticket(Struct):
    job: dict[str, Any]
    size: int
    done: Callable[[Verdict], None] | None
    late: int = 0


class _Flight(NamedTuple):
    tickets: list[_Ticket]
    sent_at: float


class Lane:
    def __init__(self, post: Post, game: str, queue: str) -> None:
        self._post = post
        self._game = game
        self._queue = queue
        self._pace = PACES[queue]
        self._waiting: deque[_Ticket] = deque()
        self._suspects: deque[_Ticket] = deque()
        self._flights: dict[int, _Flight] = {}
        self._overdue: deque[tuple[float, int]] = deque()
        self._flush_soon = False
        self._probed_at = 0.0
        self._awake_until = monotonic() + AWAKE_S
        self.answered_at = float("-inf")
        self.quiet_since: float | None = monotonic()
        """Set until the first answer, and from a late batch until the next. Meanwhile only probes go."""
        metrics.LATE_BATCHES.labels(game, queue)
        metrics.QUEUE_DEPTH.labels(game, queue).set_function(lambda: len(self._waiting) + len(self._suspects))

    @property
    def queue_name(self) -> str:
        return broker.queue_name(self._queue, self._game)

    @property
    def is_answering(self) -> bool:
        return monotonic() - self.answered_at < DOZING_PROBE_EVERY_S + PROBE_LATE_S

    def keep_awake(self) -> None:
        self._awake_until = monotonic() + AWAKE_S

    def is_awake(self, now: float) -> bool:
        """Otherwise its workers are probed seldom, which is most of what an idle server saves."""
        return now < self._awake_until or self.quiet_since is not None

    def check_open(self) -> None:
        if self.quiet_since is not None and monotonic() - self.quiet_since > PATIENCE_S:
            raise unavailable(f"The rules workers of {self._game} aren't answering.")
        if len(self._waiting) >= WAITING_JOBS_MAX:
            raise unavailable("The server is too busy.")

    def submit(self, job: dict[str, Any], done: Callable[[Verdict], None]) -> None:
        """`job` holds a Job's fields. `done` is called exactly once."""
        self._waiting.append(_Ticket(job, bytes_in(job), done))
        if not self._flush_soon:
            self._flush_soon = True
            asyncio.get_running_loop().call_soon(self._flush)

    async def ask(self, **job: Any) -> Verdict:
        """One job's verdict. Its refusal is raised."""
        self.check_open()
        outcome: asyncio.Future[Verdict] = asyncio.get_running_loop().create_future()
        self.submit(job, outcome.set_result)
        verdict = await asyncio.shield(outcome)
        if verdict.HasField("refusal"):
            raise Refusal(verdict.refusal.code, verdict.refusal.message)
        return verdict

    def tick(self, now: float) -> None:
        for batch_id, flight in list(self._flights.items()):
            if now - flight.sent_at > self._pace.deadline_s:
                self._give_up_on(batch_id, now)
        while self._overdue and now - self._overdue[0][0] > LATE_ANSWER_LIFE_S:
            self._post.expected.pop(self._overdue.popleft()[1], None)
        # Play time needs to know that a game's workers are there, even when nobody moves.
        curious = self.quiet_since is not None or self._queue == "moves"
        pause_s = PROBE_EVERY_S if self.is_awake(now) else DOZING_PROBE_EVERY_S
        if curious and now - max(self._probed_at, self.answered_at) >= pause_s:
            self._probed_at = now
            self._overdue.append((now, self._send([])))

    def _give_up_on(self, batch_id: int, now: float) -> None:
        tickets = self._flights.pop(batch_id).tickets
        self._overdue.append((now, batch_id))
        metrics.LATE_BATCHES.labels(self._game, self._queue).inc()
        log.warning("a batch is late", game=self._game, queue=self._queue, jobs=len(tickets))
        self.quiet_since = self.quiet_since or now
        for ticket in reversed(tickets):
            ticket.late += 1
            if ticket.late >= LATE_BEFORE_GIVING_UP:
                message = "The rules workers stop answering whenever they are given this match."
                self._finish(ticket, Verdict(refusal=table_pb2.Refusal(code="overrun", message=message)))
            elif ticket.late >= LATE_BEFORE_ALONE:
                self._suspects.append(ticket)
            else:
                self._waiting.appendleft(ticket)

    def _flush(self) -> None:
        self._flush_soon = False
        if self.quiet_since is not None:
            return
        # Suspects go one at a time with nothing beside them, so that only the guilty one is late again.
        if any(flight.tickets[0].late >= LATE_BEFORE_ALONE for flight in self._flights.values()):
            return
        while self._suspects and not self._flights:
            if (suspect := self._suspects.popleft()).done:
                self._launch([suspect])
                return
        # A second task goes out only when it is full: more workers help then, and small batches never do.
        while self._waiting and not self._suspects and len(self._flights) < FLIGHTS_MAX:
            if self._flights and len(self._waiting) < self._pace.jobs_max:
                break
            tickets: list[_Ticket] = []
            size = 0
            while self._waiting and len(tickets) < self._pace.jobs_max and size < BATCH_BYTES_MAX:
                if (ticket := self._waiting.popleft()).done:
                    tickets.append(ticket)
                    size += ticket.size
            if tickets:
                self._launch(tickets)

    def _launch(self, tickets: list[_Ticket]) -> None:
        self.keep_awake()
        self._flights[self._send(tickets)] = _Flight(tickets, monotonic())

    def _send(self, tickets: list[_Ticket]) -> int:
        batch = Batch(game=self._game, slow=self._queue == "slow")
        add = batch.jobs.add
        for ticket in tickets:
            add(**ticket.job)
        return self._post.send(self.queue_name, batch, partial(self._answered, tickets))

    def _answered(self, tickets: list[_Ticket], answer: Verdicts) -> None:
        self.answered_at, self.quiet_since = monotonic(), None
        if flight := self._flights.pop(answer.id, None):
            metrics.observe_batch(self._queue, len(tickets), self.answered_at - flight.sent_at)
        self._flush()
        # Jobs are pure, so a late answer is as good as the one that was asked for again.
        for ticket, verdict in zip(tickets, answer.verdicts, strict=False):
            self._finish(ticket, verdict)

    def _finish(self, ticket: _Ticket, verdict: Verdict) -> None:
        done, ticket.done = ticket.done, None
        if done:
            try:
                done(verdict)
            except Exception as error:
                log.error("a verdict's follow-up failed", error)
