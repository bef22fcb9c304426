"""One match's commands, one at a time: decide, append, and only then tell.

This is the hot path, so it runs on callbacks rather than a task for each move.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import partial

import msgspec

from farside.match import metrics
from farside.match.bots import HostedBots
from farside.match.games import HostedGame
from farside.match.link import GatewayLink
from farside.match.rulings import apply_rulings
from farside.match.shards import Shard
from farside.match.state_cache import CachedState
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.viewers import EVERYTHING, PUBLIC, bit
from farside.store import deadlines, holds, keys, leases, matches, turns
from farside.store.connection import Command, Store
from farside.store.holds import Hold
from farside.store.records import Header, read_metadata
from farside.store.streams import Append, Appender
from farside.v1.match_pb2 import Delivery
from farside.v1.rules_pb2 import Job, Verdict

WAITING_COMMANDS_MAX = 64
SNAPSHOT_EVERY_ENTRIES = 100
RECENT_ENTRIES = 4

Done = Callable[[Refusal | None], None]
_UNKNOWN = -1
_NO_VERDICT = Verdict()


class MatchCommand(msgspec.Struct, gc=False):
    kind: Job.Kind.ValueType
    done: Done
    seat: int = 0
    number: int = 0
    move: bytes = b""
    at_ms: int | None = None
    cause: str = ""


# With this many attributes and no slots, CPython gives each instance a dictionary, which slows every move.
@dataclass(eq=False, repr=False, slots=True)
class Sequencer:
    store: Store
    _appender: Appender
    shard: Shard
    header: Header
    game: HostedGame
    _on_forgotten: Callable[["Sequencer"], None]
    _notified: Set[str]

    match_id: str = field(init=False)
    rules_version: int = field(init=False)
    bots: HostedBots = field(init=False)
    version: int = 0
    cached: CachedState = field(default_factory=CachedState)
    recent: deque[bytes] = field(default_factory=lambda: deque(maxlen=RECENT_ENTRIES))
    due_ms: int | None = None
    finished: bool = False
    held: Hold | None = None
    forgotten: bool = False
    used_at: float = field(init=False)
    watchers: dict[int, set[GatewayLink]] = field(default_factory=dict)

    _is_slow: bool = field(init=False)
    _stream: str = field(init=False)
    _commands: deque[MatchCommand] = field(default_factory=deque)
    _live_watchers: int = 0
    _job_watchers: int = 0
    _verdict: Verdict = field(default_factory=lambda: _NO_VERDICT)
    _settled: asyncio.Event | None = None
    _snapshot_version: int = 0
    _stored_wake: int | None = _UNKNOWN
    _alarm: asyncio.TimerHandle | None = None
    _expiring: bool = False

    def __post_init__(self) -> None:
        self.match_id, self.rules_version = self.header.match_id, self.header.rules.rules_version
        self.bots = HostedBots(self.header, self.game, partial(self.run, Job.KIND_PLAY), self.hold)
        self.used_at = time.monotonic()
        self._is_slow = turns.is_slow(self.header.rules.clock) and not self.game.manifest.real_time
        self._stream = self.shard.keys.stream(self.match_id)

    def now_ms(self) -> int:
        return self.shard.play_time(self.game) - self.header.began_ms

    @property
    def busy(self) -> bool:
        return bool(self._commands)

    # Beginning.

    async def begin(self, start: Verdict) -> None:
        """Store a new match. Raises WrongVersion if it exists."""
        records = [msgspec.json.encode(self.header), *start.entries]
        commands = [*matches.on_start(self.header), *self._bookkeeping(start, len(records))]
        await self._appender.append(self._append(records, commands))
        self.version = 1
        self._apply(start)

    def resume(self, rebuilt: Verdict, version: int, snapshot_version: int, held: Hold | None) -> None:
        self.version, self._snapshot_version, self.held = version, snapshot_version, held
        self._apply(rebuilt)

    # Commands.

    def submit(self, command: MatchCommand) -> None:
        """Raises a Refusal at once, or else calls `command.done` exactly once."""
        if self.forgotten:
            raise unavailable("The match is being read again from the store.")
        if self.held and command.at_ms is None and command.kind != Job.KIND_CALL_OFF:
            raise self.held.refusal()
        if len(self._commands) >= WAITING_COMMANDS_MAX:
            raise unavailable("Too many commands are waiting for this match.")
        self.game.moves.check_open()
        if command.at_ms is None:
            command.at_ms = self.held.since_ms if self.held else self.now_ms()
        self._commands.append(command)
        if len(self._commands) == 1:
            self._dispatch()

    async def run(
        self,
        kind: Job.Kind.ValueType,
        seat: int = 0,
        number: int = 0,
        move: bytes = b"",
        at_ms: int | None = None,
        cause: str = "",
    ) -> None:
        outcome: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self.submit(MatchCommand(kind, outcome.set_result, seat, number, move, at_ms, cause))
        if refusal := await asyncio.shield(outcome):
            raise refusal

    async def settled(self) -> None:
        """Wait for the command in flight."""
        self._settled = self._settled or asyncio.Event()
        await self._settled.wait()

    def _dispatch(self) -> None:
        self._job_watchers = self._live_watchers
        self.game.moves.submit(
            partial(self._write_job, self._commands[0]), self.cached.job_bytes, self._decided
        )

    def _write_job(self, command: MatchCommand, job: Job) -> None:
        self.cached.write_to(job)
        job.kind, job.match_id, job.rules_version = command.kind, self.match_id, self.rules_version
        job.viewer, job.number, job.move = command.seat, command.number, command.move
        job.at_ms, job.watchers, job.bots = command.at_ms or 0, self._job_watchers, self.bots.seats
        if command.cause:
            job.cause = command.cause

    def _decided(self, verdict: Verdict) -> None:
        if self.forgotten:
            return
        self._verdict = verdict
        if entries := verdict.entries[:]:
            commands = self._bookkeeping(verdict, self.version + len(entries))
            self._appender.submit(self._append(entries, commands), self._stored)
        elif verdict.refusal.code == "forgotten":
            self.cached.distrust_mark()
            self._dispatch()
        elif verdict.refusal.code == "stale_snapshot":
            self.forget(unavailable("The match is being rebuilt for newer workers."))
        elif self.finished:
            # Its state is final, and its stream may have gone to the archive.
            self._stored(None)
        else:
            # A refusal is only as good as the state that it came from, so it passes the version check too.
            self._appender.submit(self._append((), ()), self._stored)

    def _append(self, records: Sequence[bytes], commands: Sequence[Command]) -> Append:
        shard = self.shard
        mark = None if self.version else (shard.keys.archived, keys.mark_of(self.match_id))
        return Append(shard.keys.lease, shard.holder, self._stream, self.version, records, commands, mark)

    def _bookkeeping(self, verdict: Verdict, version: int) -> list[Command]:
        """What is written with the entries: the next deadline, a snapshot now and then, and any result."""
        commands: list[Command] = []
        wake = verdict.due_ms if verdict.HasField("due_ms") else None
        if self.bots.seats:
            wake = deadlines.wake_ms(self.header, wake, verdict.entries[-1])
        if wake != self._stored_wake:
            self._stored_wake = wake
            commands.append(deadlines.set_to(self.shard.keys, self.header, wake))
        if (self._is_slow or not self.version) and not self._notified.isdisjoint(self.header.players):
            commands.append(turns.mark(self.match_id))
        if verdict.result:
            commands += matches.on_finish(self.header, verdict.entries[-1], now_ms())
            if self.held:
                commands.append(holds.removal(self.match_id))
        elif version - self._snapshot_version >= SNAPSHOT_EVERY_ENTRIES and verdict.state:
            self._snapshot_version = version
            commands.append(matches.save_snapshot(self.match_id, version, verdict.state))
        return commands

    def _stored(self, failure: Refusal | None) -> None:
        if self.forgotten:
            return
        if failure:
            self.forget(failure)
            return
        # A verdict keeps its whole batch in memory, so it is let go at once.
        verdict, self._verdict = self._verdict, _NO_VERDICT
        command = self._commands[0]
        if verdict.entries:
            self._apply(verdict)
        if verdict.HasField("refusal"):
            self._refuse(command, verdict)
        else:
            command.done(None)
        if self._settled:
            self._settled.set()
            self._settled = None
        self._commands.popleft()
        if self._commands:
            self._dispatch()

    def _apply(self, verdict: Verdict) -> None:
        entries = verdict.entries[:]
        self.version += len(entries)
        self.recent.extend(entries)
        self.cached.apply(verdict, entries)
        self.used_at = time.monotonic()
        self.due_ms = verdict.due_ms if verdict.HasField("due_ms") else None
        if verdict.result:
            self.finished, self.held = True, None
            if entries:
                metrics.MATCHES_FINISHED.labels(self.game.id).inc()
        if self.finished and self.header.event_id and verdict.deliveries:
            spawn(self.publish_as_ruled(verdict.deliveries))
        else:
            self.publish(verdict.deliveries)
        if self.due_ms is not None or self._alarm:
            self.set_alarm()
        if self.bots.seats and not self.held:
            self.bots.hear(verdict.turns)

    def _refuse(self, command: MatchCommand, verdict: Verdict) -> None:
        refusal = Refusal(verdict.refusal.code, verdict.refusal.message)
        timers_fail = (
            refusal.code == "rule_failed" and self.due_ms is not None and self.due_ms <= (command.at_ms or 0)
        )
        if refusal.code == "already_done" and command.kind in (Job.KIND_RESIGN, Job.KIND_READY):
            command.done(None)
        elif verdict.move:
            spawn(self._settle_repeat(command, verdict.move, refusal))
        elif refusal.code in ("overrun", "no_version") or (timers_fail and command.kind == Job.KIND_EXPIRE):
            command.done(self.hold(refusal).refusal())
        else:
            command.done(refusal)

    async def _settle_repeat(self, command: MatchCommand, move: bytes, conflict: Refusal) -> None:
        """A used number is "done" only if the seat itself sent this same move under it."""

        def sent_under_number(entries: Iterable[bytes]) -> bytes | None:
            for entry in map(read_metadata, entries):
                if (entry.command, entry.seat, entry.number) == ("move", command.seat, command.number):
                    return bytes(entry.move)
            return None

        try:
            sent = sent_under_number(self.recent) or sent_under_number(
                await matches.read(self.store, self.match_id, 1)
            )
        except Refusal as failure:
            command.done(failure)
        else:
            command.done(None if sent == move else conflict)

    # Deadlines.

    def set_alarm(self) -> None:
        """Only a near deadline gets an alarm. The sweep brings the far ones back as they come close."""
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None
        if self.due_ms is None or self.held or self.forgotten or self._expiring:
            return
        left_ms = self.due_ms - self.now_ms()
        if left_ms <= 2 * leases.LOOKAHEAD_MS:
            self._alarm = asyncio.get_running_loop().call_later(max(left_ms, 1) / 1000, self._on_alarm)

    def _on_alarm(self) -> None:
        self._alarm = None
        late_ms = -1 if self.due_ms is None else self.now_ms() - self.due_ms
        if late_ms < 0:
            # Play time has stood still. Don't spin while it does.
            self._alarm = asyncio.get_running_loop().call_later(0.01, self.set_alarm)
            return
        try:
            self.submit(MatchCommand(Job.KIND_EXPIRE, self._expired))
        except Refusal:
            return  # The sweep tries again.
        self._expiring = True
        metrics.TIMER_LAG.observe(late_ms / 1000)

    def _expired(self, refusal: Refusal | None) -> None:
        self._expiring = False
        if refusal is None:
            self.set_alarm()

    # Holding.

    def hold(self, cause: Refusal) -> Hold:
        """Stop the match where it is, short of any deadline, until the admin or a new worker frees it."""
        if self.held is None:
            since_ms = self.now_ms() if self.due_ms is None else min(self.now_ms(), self.due_ms - 1)
            self.held = Hold.of(self.header, cause, since_ms)
            self._stored_wake = None
            self.bots.stop()
            spawn(holds.add(self.store, self.header, self.held))
        return self.held

    # Watchers.

    async def add_watcher(self, link: GatewayLink, viewer: int) -> None:
        """On return, every entry after the current version will bring this viewer its frame."""
        if self.forgotten:
            raise unavailable("The match is being read again from the store.")
        self.watchers.setdefault(viewer, set()).add(link)
        self._count_watchers()
        if self._commands and not self._job_watchers & bit(viewer):
            await self.settled()

    def remove_watcher(self, link: GatewayLink, viewer: int) -> None:
        links = self.watchers.get(viewer, set())
        links.discard(link)
        if not links:
            self.watchers.pop(viewer, None)
            self._count_watchers()

    def _count_watchers(self) -> None:
        late = (PUBLIC, EVERYTHING) if self.header.delay_ms else ()
        self._live_watchers = sum(bit(viewer) for viewer in self.watchers if viewer not in late)

    def publish(self, deliveries: Iterable[Delivery]) -> None:
        for delivery in deliveries:
            for link in self.watchers.get(delivery.viewer, ()):
                link.deliver(delivery, len(delivery.frame))

    async def publish_as_ruled(self, deliveries: Sequence[Delivery]) -> None:
        try:
            await apply_rulings(self.store, self.header, deliveries)
        except Refusal as failure:
            self.forget(failure)
        else:
            self.publish(deliveries)

    def forget(self, why: Refusal) -> None:
        """Drop all that we believe about the match. Its callers send again, and its watchers resume."""
        if self.forgotten:
            return
        self.forgotten = True
        self._on_forgotten(self)
        self.bots.stop()
        self.set_alarm()
        while self._commands:
            self._commands.popleft().done(why)
        if self._settled:
            self._settled.set()
        for viewer, links in self.watchers.items():
            for link in links:
                link.subscriptions.discard((self.match_id, viewer))
        for link in set().union(*self.watchers.values()):
            link.drop(self.match_id)
        self.watchers.clear()
