"""MatchService's methods."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from functools import partial
from time import monotonic
from weakref import WeakValueDictionary

from farside.match import releasing
from farside.match.analyses import Analyses
from farside.match.creation import MatchCreator
from farside.match.link import GatewayLink
from farside.match.listing import page_of
from farside.match.reads import LATEST
from farside.match.registry import MatchRegistry
from farside.match.replays import Replays
from farside.match.sequencer import MatchCommand, Sequencer
from farside.runtime import rpc
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.store import leases, matches, offers
from farside.store.records import read_metadata
from farside.v1 import match_pb2 as pb
from farside.v1 import table_pb2
from farside.v1.rules_pb2 import Job

SLOW_CALLS_MAX = 50_000

_COMMANDS = {
    pb.Call.KIND_PLAY: Job.KIND_PLAY,
    pb.Call.KIND_RESIGN: Job.KIND_RESIGN,
    pb.Call.KIND_READY: Job.KIND_READY,
}
_ORDERS = {
    pb.DirectRequest.ORDER_CALL_OFF: Job.KIND_CALL_OFF,
    pb.DirectRequest.ORDER_PAUSE: Job.KIND_PAUSE,
    pb.DirectRequest.ORDER_UNPAUSE: Job.KIND_UNPAUSE,
    pb.DirectRequest.ORDER_ADD_TIME: Job.KIND_ADD_TIME,
    pb.DirectRequest.ORDER_RESIGN: Job.KIND_RESIGN,
}


def _check_seat(match: Sequencer, seat: int) -> None:
    if not 0 <= seat < len(match.header.players):
        raise Refusal("bad_request", f"The match has no seat {seat}.")


class MatchService:
    def __init__(self, registry: MatchRegistry) -> None:
        self._registry = registry
        self._creation = MatchCreator(registry)
        self._replays = Replays(registry)
        self._analyses = Analyses(registry, self._replays.records)
        self._slow_calls = 0
        self._adding: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.links: set[GatewayLink] = set()
        self.gateway_heard_at = float("-inf")
        self.draining = False

    def handlers(self) -> dict[str, rpc.Handler]:
        return {
            "Link": self.link,
            "Create": lambda request, _: self._creation.create(request),
            "CreateMany": lambda request, _: self._creation.create_many(request),
            "Join": lambda request, _: self._creation.join(request),
            "Cancel": lambda request, _: self._creation.cancel(request),
            "Describe": self.describe,
            "List": lambda request, _: page_of(self._registry.store, request),
            "Games": self.games,
            "Board": lambda request, _: self._registry.games.board(request.game),
            "CheckOptions": lambda request, _: self._creation.check_options(request),
            "Direct": self.direct,
            "Recount": lambda request, _: self._replays.recount(request),
            "Recall": lambda request, _: self._replays.recall(request),
            "Explain": self.explain,
            "Suggest": self.suggest,
            "Recheck": lambda request, _: self._replays.recheck(request),
            "Analyse": lambda request, _: self._analyses.analyse(request),
            "Read": lambda request, _: self._replays.read(request),
        }

    # The link.

    async def link(
        self, requests: AsyncIterable[pb.LinkRequest], _: rpc.Context
    ) -> AsyncIterator[pb.LinkResponse]:
        link = GatewayLink()
        self.links.add(link)
        reader = spawn(self._read(link, requests))
        try:
            async for batch in link.batches():
                yield batch
        finally:
            reader.cancel()
            link.close()
            self.links.discard(link)
            for match_id, viewer in list(link.subscriptions):
                self._unsubscribe(link, match_id, viewer)

    async def _read(self, link: GatewayLink, requests: AsyncIterable[pb.LinkRequest]) -> None:
        try:
            async for request in requests:
                if not request.deaf:
                    self.gateway_heard_at = monotonic()
                if not request.calls:
                    link.echo()
                for call in request.calls:
                    try:
                        self._handle(link, call)
                    except Refusal as refusal:
                        link.answer(call.id, refusal)
        finally:
            link.close()

    def _handle(self, link: GatewayLink, call: pb.Call) -> None:
        kind, match_id = call.kind, call.match_id
        if kind == pb.Call.KIND_UNSUBSCRIBE:
            self._unsubscribe(link, match_id, call.viewer)
        elif self.draining:
            raise unavailable("The match service is stopping.")
        elif kind in _COMMANDS and (match := self._registry.in_memory(match_id)):
            self._command(link, call, match)
        elif self._slow_calls >= SLOW_CALLS_MAX:
            raise unavailable("The server is too busy.")
        else:
            if kind == pb.Call.KIND_SUBSCRIBE:
                # Noted before any wait, so that an unsubscribe right behind it finds something to undo.
                link.subscriptions.add((match_id, call.viewer))
            self._slow_calls += 1
            spawn(self._handle_slowly(link, call))

    def _command(self, link: GatewayLink, call: pb.Call, match: Sequencer) -> None:
        _check_seat(match, seat := call.viewer)
        match.submit(
            MatchCommand(_COMMANDS[call.kind], partial(link.answer, call.id), seat, call.number, call.move)
        )

    async def _handle_slowly(self, link: GatewayLink, call: pb.Call) -> None:
        try:
            async with asyncio.timeout(rpc.CALL_SECONDS_MAX):
                match = await self._registry.match(call.match_id)
                if call.kind in _COMMANDS:
                    self._command(link, call, match)
                    return
                subscribing = call.kind == pb.Call.KIND_SUBSCRIBE
                if subscribing:
                    if (call.match_id, call.viewer) not in link.subscriptions:
                        raise unavailable("The subscription ended before it began.")
                    await match.add_watcher(link, call.viewer)
                after_frame = max(0, call.number) if subscribing else LATEST
                link.show(call.id, await self._registry.reader(match).look(call.viewer, after_frame))
        except Exception as error:
            link.answer(call.id, rpc.as_refusal(error))
        finally:
            self._slow_calls -= 1

    def _unsubscribe(self, link: GatewayLink, match_id: str, viewer: int) -> None:
        link.subscriptions.discard((match_id, viewer))
        if match := self._registry.loaded.get(match_id):
            match.remove_watcher(link, viewer)

    # Single calls.

    async def describe(self, request: pb.DescribeRequest, _: rpc.Context) -> table_pb2.Match:
        match_id = request.match_id
        if request.rematch:
            match_id = await offers.latest_rematch(self._registry.store, match_id)
        return await self._creation.describe(match_id, request.reader)

    @property
    def ready(self) -> bool:
        fresh = monotonic() - self._registry.shards.renewed_at < leases.LEASE_MS / 1000 - 1
        answering = any(game.answering for game in self._registry.games.by_id.values())
        return fresh and answering and not self.draining

    async def games(self, _request: pb.GamesRequest, _: rpc.Context) -> pb.GamesResponse:
        games = [game for _, game in sorted(self._registry.games.by_id.items())]
        return pb.GamesResponse(
            games=[game.manifest for game in games],
            ready=self.ready,
            store_trouble=self._registry.shards.trouble,
            stalled=[game.id for game in games if not game.answering],
        )

    async def direct(self, request: pb.DirectRequest, _: rpc.Context) -> pb.DirectResponse:
        order, match_id = request.order, request.match_id
        if order == pb.DirectRequest.ORDER_OPEN:
            await self._creation.describe(match_id)
            await matches.open_to_all(self._registry.store, match_id)
            return pb.DirectResponse()
        match = await self._registry.match(match_id)
        if order == pb.DirectRequest.ORDER_RELEASE:
            await releasing.release(match)
            return pb.DirectResponse()
        if order not in _ORDERS:
            raise Refusal("bad_request", "There is no such order.")
        adding = order == pb.DirectRequest.ORDER_ADD_TIME
        seat = request.seat if request.HasField("seat") else -1
        if request.HasField("seat") or order == pb.DirectRequest.ORDER_RESIGN:
            _check_seat(match, seat)
        if adding and request.addition:
            # Shielded, so that a repeat can't count the additions while this one is still on its way.
            await asyncio.shield(self._add_time_once(match, seat, request))
            return pb.DirectResponse()
        try:
            await match.run(_ORDERS[order], seat, request.added_ms, cause=request.cause)
        except Refusal as refusal:
            if adding or refusal.code not in ("already_done", "match_over"):
                raise
        return pb.DirectResponse()

    async def _add_time_once(self, match: Sequencer, seat: int, request: pb.DirectRequest) -> None:
        async with self._adding.setdefault(request.match_id, asyncio.Lock()):
            entries = await matches.read(self._registry.store, request.match_id, after=1)
            if sum(read_metadata(entry).command == "add_time" for entry in entries) < request.addition:
                await match.run(Job.KIND_ADD_TIME, seat, request.added_ms)

    async def explain(self, request: pb.ExplainRequest, _: rpc.Context) -> pb.ExplainResponse:
        match = await self._registry.match(request.match_id)
        _check_seat(match, request.seat)
        return pb.ExplainResponse(
            reason=await self._registry.reader(match).why_not(request.seat, request.move)
        )

    async def suggest(self, request: pb.ExplainRequest, _: rpc.Context) -> table_pb2.MoveHint:
        match = await self._registry.match(request.match_id)
        _check_seat(match, request.seat)
        # Shielded, or a caller who hangs up and asks again could fill the queue with searches.
        return await asyncio.shield(self._registry.reader(match).hint(request.seat))
