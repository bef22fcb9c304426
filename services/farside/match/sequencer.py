"""One match's commands, one at a time: decide, append, and only then tell.

This is the hot path, so it runs on callbacks rather than a task for each move.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence, Set
from typing import Any

import msgspec

from farside.match import metrics
from farside.match.bots import HostedBots
from farside.match.games import HostedGame
from farside.match.holds import begin_release, held_refusal, hold_for, one_release_at_a_time, store_hold
from farside.match.link import GatewayLink
from farside.match.rulings import apply_rulings
from farside.match.shards import Shard
from farside.match.state_cache import CachedState
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.viewers import EVERYTHING, PUBLIC, bit
from farside.store import leases, matches, turns
from farside.store.connection import Command as StoreCommand
from farside.store.connection import Store
from farside.store.records import Header, Hold, read_envelope
from farside.store.streams import Append, Appender
from farside.v1.match_pb2 import Delivery
from farside.v1.rules_pb2 import Job, Verdict

WAITING_COMMANDS_MAX = 64
SNAPSHOT_EVERY_ENTRIES = 100
RECENT_ENTRIES = 4
BOT_WAKE_MS = 3_000
"""A match that waits for a hosted bot is due this soon, so that the sweep finds it after a restart."""

Done = Callable[[Refusal | None], None]
_UNKNOWN = -1
_NO_VERDICT = Verdict()


class Command(msgspec.Struct, gc=False):
    kind: Any
    done: Done
    seat: int = 0
    number: int = 0
    move: bytes = b""
    at_ms: int | None = None
    cause: str = ""


class Sequencer:
    def __init__(
        self,
        store: Store,
        appender: Appender,
        shard: Shard,
        header: Header,
        game: HostedGame,
        gone: Callable[["Sequencer"], None],
        noticed: Set[str],
    ) -> None:
        self.store = store
        self.shard = shard
        self.header = header
        self.game = game
        self.match_id = header.match_id
        self.rules_version = header.rules.rules_version
        self.bots = HostedBots(header, game, self._play_for_bot, self.hold)

        self.version = 0
        self.cached = CachedState()
        self.recent: deque[bytes] = deque(maxlen=RECENT_ENTRIES)
        self.due_ms: int | None = None
        self.finished = False
        self.held: Hold | None = None
        self.forgotten = False
        self.used_at = time.monotonic()
        self.watchers: dict[int, set[GatewayLink]] = {}

        self._appender = appender
        self._gone = gone
        self._noticed = noticed if turns.is_slow(header.rules.clock) and not game.card.real_time else None
        self._stream = shard.keys.stream(self.match_id)
        self._commands: deque[Command] = deque()
        self._live = 0
        self._in_flight_for = 0
        self._verdict = _NO_VERDICT
        self._settled: asyncio.Event | None = None
        self._snapshot_version = 0
        self._stored_wake: int | None = _UNKNOWN
        self._alarm: asyncio.TimerHandle | None = None
        self._expiring = False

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
        self._take_in(start)

    def resume(self, rebuilt: Verdict, version: int, snapshot_version: int, held: Hold | None) -> None:
        self.version, self._snapshot_version, self.held = version, snapshot_version, held
        self._take_in(rebuilt)

    # Commands.

    def submit(self, command: Command) -> None:
        """Raises a Refusal at once, or else calls `command.done` exactly once."""
        if self.forgotten:
            raise unavailable("The match is being read again from the store.")
        if self.held and command.at_ms is None and command.kind != Job.KIND_CALL_OFF:
            raise held_refusal(self.held)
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
        kind: Any,
        seat: int = 0,
        number: int = 0,
        move: bytes = b"",
        at_ms: int | None = None,
        cause: str = "",
    ) -> None:
        outcome: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self.submit(Command(kind, outcome.set_result, seat, number, move, at_ms, cause))
        if refusal := await asyncio.shield(outcome):
            raise refusal

    async def settled(self) -> None:
        """Wait for the command in flight."""
        self._settled = self._settled or asyncio.Event()
        await self._settled.wait()

    async def _play_for_bot(self, seat: int, number: int, move: bytes) -> None:
        await self.run(Job.KIND_PLAY, seat, number, move)

    def _dispatch(self) -> None:
        command = self._commands[0]
        self._in_flight_for = self._live
        job = self.cached.brief()
        job["kind"], job["match_id"], job["rules_version"] = command.kind, self.match_id, self.rules_version
        job["viewer"], job["number"], job["move"] = command.seat, command.number, command.move
        job["at_ms"], job["watchers"], job["bots"] = command.at_ms, self._live, self.bots.seats
        if command.cause:
            job["cause"] = command.cause
        self.game.moves.submit(job, self._decided)

    def _decided(self, verdict: Verdict) -> None:
        if self.forgotten:
            return
        self._verdict = verdict
        if entries := verdict.entries[:]:
            commands = self._bookkeeping(verdict, self.version + len(entries))
            self._appender.submit(self._append(entries, commands), self._stored)
        elif verdict.refusal.code == "forgotten":
            self.cached.remembered = 0
            self._dispatch()
        elif verdict.refusal.code == "stale_snapshot":
            self.forget(unavailable("The match is being rebuilt for newer workers."))
        else:
            # A refusal is only as good as the state that it came from, so it passes the version check too.
            self._appender.submit(self._append((), ()), self._stored)

    def _append(self, records: Sequence[bytes], commands: Sequence[StoreCommand]) -> Append:
        return Append(self.shard.keys.lease, self.shard.holder, self._stream, self.version, records, commands)

    def _bookkeeping(self, verdict: Verdict, version: int) -> list[StoreCommand]:
        """What is written with the entries: the next deadline, a snapshot now and then, and any result."""
        commands: list[StoreCommand] = []
        wake = verdict.due_ms if verdict.HasField("due_ms") else None
        if self.bots.seats:
            last = read_envelope(verdict.entries[-1])
            if last.command != "pause" and any(self.bots.seats & bit(seat) for seat in last.waiting):
                wake = last.at + BOT_WAKE_MS if wake is None else min(wake, last.at + BOT_WAKE_MS)
        if wake != self._stored_wake:
            self._stored_wake = wake
            due = self.shard.keys.due(self.game.id)
            commands.append(
                ("ZREM", due, self.match_id)
                if wake is None
                else ("ZADD", due, self.header.began_ms + wake, self.match_id)
            )
        if self._noticed and not self._noticed.isdisjoint(self.header.players):
            commands.append(turns.mark(self.match_id))
        if verdict.result:
            commands += matches.on_finish(self.header, verdict.entries[-1], time.time_ns() // 1_000_000)
            if self.held:
                commands.append(("HDEL", self.shard.keys.held, self.match_id))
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
            self._take_in(verdict)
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

    def _take_in(self, verdict: Verdict) -> None:
        entries = verdict.entries[:]
        self.version += len(entries)
        self.recent.extend(entries)
        self.cached.take_in(verdict, entries)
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

    def _refuse(self, command: Command, verdict: Verdict) -> None:
        refusal = Refusal(verdict.refusal.code, verdict.refusal.message)
        timers_fail = (
            refusal.code == "rule_failed" and self.due_ms is not None and self.due_ms <= (command.at_ms or 0)
        )
        if refusal.code == "already_done" and command.kind == Job.KIND_RESIGN:
            command.done(None)
        elif verdict.move:
            spawn(self._settle_repeat(command, verdict.move, refusal))
        elif refusal.code in ("overrun", "no_version") or (timers_fail and command.kind == Job.KIND_EXPIRE):
            command.done(held_refusal(self.hold(refusal)))
        else:
            command.done(refusal)

    async def _settle_repeat(self, command: Command, move: bytes, conflict: Refusal) -> None:
        """A used number is "done" only if the seat itself sent this same move under it."""

        def sent_under_number(entries: Iterable[bytes]) -> bytes | None:
            for envelope in map(read_envelope, entries):
                if (envelope.command, envelope.seat, envelope.number) == (
                    "move",
                    command.seat,
                    command.number,
                ):
                    return bytes(envelope.move)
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
            self._alarm = asyncio.get_running_loop().call_later(max(left_ms, 1) / 1000, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        late_ms = -1 if self.due_ms is None else self.now_ms() - self.due_ms
        if late_ms < 0:
            # Play time has stood still. Don't spin while it does.
            self._alarm = asyncio.get_running_loop().call_later(0.01, self.set_alarm)
            return
        try:
            self.submit(Command(Job.KIND_EXPIRE, self._expired))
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
            self.held = hold_for(self.header, cause, since_ms)
            self._stored_wake = None
            self.bots.stop()
            spawn(store_hold(self.store, self.header, self.held))
        return self.held

    async def release(self) -> None:
        """The time that it was held becomes a pause, so it costs nobody. A director's pause outlasts it."""
        async with one_release_at_a_time(self.match_id):
            if (hold := self.held) is None:
                return
            self.held = hold = await begin_release(self.store, self.match_id, hold)
            try:
                await self.run(Job.KIND_PAUSE, at_ms=hold.since_ms)
            except Refusal as refusal:
                if refusal.code != "already_done":
                    raise
            self.held = None
            try:
                if hold.releasing:
                    await self.run(Job.KIND_UNPAUSE)
                # Last, so that a release that is cut short leaves a hold to release, and not a bare pause.
                if self.held is None:
                    await self.store.call("HDEL", self.shard.keys.held, self.match_id)
            except Refusal:
                self.forget(unavailable("The match is being read again from the store."))
                raise

    # Watchers.

    async def add_watcher(self, link: GatewayLink, viewer: int) -> None:
        """On return, every entry after the current version will bring this viewer its frame."""
        if self.forgotten:
            raise unavailable("The match is being read again from the store.")
        self.watchers.setdefault(viewer, set()).add(link)
        self._count_watchers()
        if self._commands and not self._in_flight_for & bit(viewer):
            await self.settled()

    def remove_watcher(self, link: GatewayLink, viewer: int) -> None:
        links = self.watchers.get(viewer, set())
        links.discard(link)
        if not links:
            self.watchers.pop(viewer, None)
            self._count_watchers()

    def _count_watchers(self) -> None:
        late = (PUBLIC, EVERYTHING) if self.header.delay_ms else ()
        self._live = sum(bit(viewer) for viewer in self.watchers if viewer not in late)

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
        self._gone(self)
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
