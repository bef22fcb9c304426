"""The gateway's long-lived streams to the match instances, and the subscriptions that ride on them."""

import asyncio
import itertools
from collections.abc import Callable
from operator import methodcaller
from time import monotonic
from typing import Any

import grpc

from farside.gateway import metrics
from farside.gateway.api import Cancel, Encoded, Sink
from farside.gateway.fanout import Fanout
from farside.runtime import rpc
from farside.runtime.logs import Log
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.store import keys
from farside.store.owners import Owners
from farside.v1 import table_pb2
from farside.v1.match_pb2 import Call, Delivery, LinkRequest, LinkResponse

PENDING_CALLS_MAX = 50_000
EARLY_FRAMES_MAX = 256
RECONNECT_S = 0.1
BUSY_CALLS_MIN = 64
GATHER_S = 0.012
UNHURRIED_GAP_S = 0.03
"""A lone move costs ten times what one in a batch does, and a person can't feel this much delay."""
HURRIED_S = 0.1
"""A move this soon after its match's last is a program's, which waits for the answer, so it goes at once."""
HEARTBEAT_S = 0.5
SILENCE_S_MAX = 0.7
"""A heartbeat's answer is a beat old when the next goes, so this is one missed answer."""

log = Log(__name__)
CallResult = Refusal | Delivery | None
_PLAY = Call.KIND_PLAY


class Subscription:
    """One client's subscription. It passes on consecutive frames or ends: never a gap, never a repeat."""

    __slots__ = ("early", "last", "leave", "sink")

    def __init__(self, sink: Sink, after_frame: int) -> None:
        self.sink = sink
        self.last = after_frame
        self.early: list[tuple[int, Encoded, bool]] | None = []
        """Frames that arrive before the catch-up does."""
        self.leave: Cancel | None = None

    def cancel(self) -> None:
        leave, self.leave = self.leave, None
        if leave:
            leave()

    def end(self, refusal: Refusal | None) -> None:
        if self.leave:
            self.cancel()
            self.sink.end(refusal)

    def begin(self, delivery: Delivery) -> None:
        early, self.early = self.early or [], None
        self.last = delivery.number - 1
        for frame in [(delivery.number, Encoded(delivery.frame, table_pb2.Frame), delivery.last), *early]:
            self.hear(*frame)

    def hear(self, number: int, frame: Encoded, last: bool) -> None:
        if self.early is not None:
            self.early.append((number, frame, last))
            if len(self.early) > EARLY_FRAMES_MAX:
                self.end(unavailable("The match ran ahead of the catch-up."))
        elif number == self.last + 1 and self.leave:
            self.last = number
            self.sink.item(frame)
            if last:
                self.end(None)
        elif number > self.last:
            self.end(unavailable("A frame went missing."))


class MatchLink:
    """The stream to one match instance. Its other end is that service's GatewayLink."""

    def __init__(self, stub: Any, credentials: Any) -> None:
        self.stub = stub
        self.up = False
        self._heard_at = monotonic()
        self._credentials = credentials
        self._ids = itertools.count(1)
        self._batch = LinkRequest()
        self._news = asyncio.Event()
        self._wrote_at = float("-inf")
        self._gathering: asyncio.TimerHandle | None = None
        self._hurried_until: dict[str, float] = {}
        self._pending: dict[int, tuple[Callable[[CallResult], None], float]] = {}
        self._topics: dict[str, dict[int, dict[Subscription, None]]] = {}
        self._fanout: Fanout[Subscription] = Fanout()
        self._task = spawn(self._run())

    def send(
        self, kind: Any, match_id: str, viewer: int, number: int, move: bytes, done: Callable[[Any], None]
    ) -> None:
        """Raises a Refusal at once, or else calls `done` exactly once."""
        if len(self._pending) >= PENDING_CALLS_MAX:
            raise unavailable("The server is too busy.")
        call_id, now = next(self._ids), monotonic()
        self._pending[call_id] = (done, now)
        call = self._batch.calls.add()
        call.id, call.kind, call.match_id = call_id, kind, match_id
        call.viewer, call.number, call.move = viewer, number, move
        wait_s = 0.0
        if kind == _PLAY:
            if now > self._hurried_until.get(match_id, 0.0):
                wait_s = self._wrote_at + UNHURRIED_GAP_S - now
            self._hurried_until[match_id] = now + HURRIED_S
        if wait_s <= 0:
            self._news.set()
        elif not self._gathering:
            self._gathering = asyncio.get_running_loop().call_later(wait_s, self._news.set)

    async def ask(self, kind: Any, match_id: str, viewer: int, number: int = 0, move: bytes = b"") -> Any:
        outcome: asyncio.Future[CallResult] = asyncio.get_running_loop().create_future()
        self.send(kind, match_id, viewer, number, move, outcome.set_result)
        if isinstance(answer := await asyncio.shield(outcome), Refusal):
            raise answer
        return answer

    async def watch(self, match_id: str, viewer: int, after_frame: int, sink: Sink) -> Cancel:
        watcher = Subscription(sink, after_frame)
        self._topics.setdefault(match_id, {}).setdefault(viewer, {})[watcher] = None
        watcher.leave = lambda: self._leave(match_id, viewer, watcher)
        metrics.WATCHERS.inc()
        try:
            watcher.begin(await self.ask(Call.KIND_SUBSCRIBE, match_id, viewer, after_frame))
        except BaseException:
            watcher.cancel()
            raise
        return watcher.cancel

    def _leave(self, match_id: str, viewer: int, watcher: Subscription) -> None:
        metrics.WATCHERS.dec()
        topics = self._topics[match_id]
        del topics[viewer][watcher]
        if not topics[viewer]:
            del topics[viewer]
            self._batch.calls.add(kind=Call.KIND_UNSUBSCRIBE, match_id=match_id, viewer=viewer)
            if not topics:
                del self._topics[match_id]

    def drop(self, match_id: str) -> None:
        for watcher in [each for topic in self._topics.get(match_id, {}).values() for each in topic]:
            watcher.end(unavailable("The subscription was interrupted."))

    def drop_shards(self, shards: set[int]) -> None:
        for match_id in [match_id for match_id in self._topics if keys.shard_of(match_id) in shards]:
            self.drop(match_id)

    def tick(self) -> None:
        """Time out the oldest calls, and send a heartbeat."""
        limit = monotonic() - rpc.CALL_SECONDS_MAX
        for call_id in list(itertools.takewhile(lambda each: self._pending[each][1] < limit, self._pending)):
            self._pending.pop(call_id)[0](unavailable("The match service took too long."))
        now = monotonic()
        self._hurried_until = {each: until for each, until in self._hurried_until.items() if until > now}
        self._news.set()

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def close(self) -> None:
        self._task.cancel()

    async def _run(self) -> None:
        while True:
            stream = self.stub.Link(metadata=self._credentials)
            writer = spawn(self._write(stream))
            try:
                while (batch := await stream.read()) is not grpc.aio.EOF:
                    self.up, self._heard_at = True, monotonic()
                    self._handle(batch)
            except grpc.aio.AioRpcError as error:
                if self.up:
                    log.warning("a link to the match service broke", status=error.code().name)
            finally:
                writer.cancel()
                stream.cancel()
                self._fail_everything()
            await asyncio.sleep(RECONNECT_S)

    async def _write(self, stream: Any) -> None:
        try:
            while True:
                await self._news.wait()
                # A message costs both ends as much as twenty moves do. Behind this many, a call must queue
                # anyway, so it loses nothing by waiting for a fuller batch.
                if len(self._pending) - len(self._batch.calls) >= BUSY_CALLS_MIN:
                    await asyncio.sleep(GATHER_S)
                self._news.clear()
                batch, self._batch = self._batch, LinkRequest()
                if self._gathering:
                    self._gathering.cancel()
                    self._gathering = None
                if any(call.kind == _PLAY for call in batch.calls):
                    self._wrote_at = monotonic()
                batch.deaf = monotonic() - self._heard_at > SILENCE_S_MAX
                await stream.write(batch)
        except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
            return  # The reader sees the same break, and deals with it.

    def _fail_everything(self) -> None:
        self.up = False
        pending, self._pending = self._pending, {}
        for done, _ in pending.values():
            done(unavailable("The match service went away."))
        for match_id in list(self._topics):
            self.drop(match_id)
        self._batch = LinkRequest()

    def _handle(self, batch: LinkResponse) -> None:
        topics, pending, frame_type = self._topics, self._pending, table_pb2.Frame
        for delivery in batch.deliveries:
            viewer = delivery.viewer
            if (by_viewer := topics.get(delivery.match_id)) and (topic := by_viewer.get(viewer)):
                number, frame, last = delivery.number, Encoded(delivery.frame, frame_type), delivery.last
                if viewer >= 0:
                    for watcher in list(topic):
                        watcher.hear(number, frame, last)
                elif not self._fanout.serve(list(topic), methodcaller("hear", number, frame, last)):
                    for watcher in list(topic):
                        watcher.end(unavailable("The server is too busy."))
        if acknowledged := [call for call_id in batch.done if (call := pending.pop(call_id, None))]:
            for done, _ in acknowledged:
                done(None)
            metrics.MOVES.inc(len(acknowledged))
            metrics.MOVE_SECONDS.observe(monotonic() - min(sent_at for _, sent_at in acknowledged))
        for answer in batch.answers:
            if call := pending.pop(answer.id, None):
                refused = answer.HasField("refusal")
                call[0](Refusal(answer.refusal.code, answer.refusal.message) if refused else answer.delivery)
        for match_id in batch.dropped:
            self.drop(match_id)


class Links:
    """A link to each instance that owns a shard."""

    def __init__(self, owners: Owners) -> None:
        self._owners = owners
        self._draining = False
        self._by_address: dict[str, MatchLink] = {}
        self._by_shard: list[MatchLink | None] = [None] * keys.SHARDS

    def to(self, match_id: str) -> MatchLink:
        link = self._by_shard[keys.shard_of(match_id)]
        if link is None or not link.up or self._draining:
            raise unavailable("The match service isn't answering.")
        return link

    @property
    def all_up(self) -> bool:
        return all(link and link.up for link in self._by_shard)

    async def drain(self) -> None:
        """Take no more calls, and wait for the answers to those that were taken."""
        self._draining = True
        while any(link.busy for link in self._by_address.values()):  # noqa: ASYNC110 (once, at exit)
            await asyncio.sleep(0.01)

    async def tick(self) -> None:
        for link in self._by_address.values():
            link.tick()

    async def refresh(self) -> None:
        await self._owners.refresh()
        stubs = self._owners.stubs
        for address, link in list(self._by_address.items()):
            if stubs.get(address) is not link.stub:
                self._by_address.pop(address).close()
        for address in stubs.keys() - self._by_address.keys():
            self._by_address[address] = MatchLink(stubs[address], self._owners.credentials)
        before = self._by_shard
        self._by_shard = [self._by_address.get(address or "") for address in self._owners.addresses]
        # A frozen owner can't say that it has lost a shard, so its watchers are sent on from here.
        for link in self._by_address.values():
            if moved := {n for n, old in enumerate(before) if old is link and self._by_shard[n] is not link}:
                link.drop_shards(moved)

    def close(self) -> None:
        for link in self._by_address.values():
            link.close()
