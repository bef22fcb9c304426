"""Relays the league's public calls. Each instance gets one long-lived stream, so that calls go in batches."""

import asyncio
import itertools
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message

from farside.gateway.api import Cancel, Handler, Sink
from farside.gateway.identities import Identities
from farside.runtime import rest, rpc
from farside.runtime.callers import Caller
from farside.runtime.process import spawn
from farside.runtime.public_api import public_methods
from farside.runtime.refusals import Refusal, unavailable
from farside.store import leases
from farside.store.connection import Store
from farside.v1 import league_pb2, league_pb2_grpc

OPEN_CALLS_MAX = 100_000
UNSENT_CALLS_MAX = 30_000
CALLS_PER_BATCH_MAX = 500
RETURN_WAIT_S_MAX = 8.0
"""How long a call waits for a league service that is restarting."""
RECONNECT_S = 0.1


class _Call:
    """`first` gets the answer, or else word that the stream has begun."""

    __slots__ = ("first", "response_type", "sink")

    def __init__(self, response_type: Any, sink: Sink | None) -> None:
        self.first: asyncio.Future[Message | Refusal | None] = asyncio.get_running_loop().create_future()
        self.response_type = response_type
        self.sink = sink

    def take(self, body: bytes) -> None:
        message = self.response_type.FromString(body)
        if self.sink:
            self.sink.item(message)
        if not self.first.done():
            self.first.set_result(message)

    def end(self, refusal: Refusal | None) -> None:
        if self.sink and (self.first.done() or refusal is None):
            self.sink.end(refusal)
        if not self.first.done():
            self.first.set_result(refusal)


class _Relay:
    def __init__(self, address: str, internal_token: str, came_up: asyncio.Event) -> None:
        self.up = False
        self._came_up = came_up
        self._calls: dict[int, _Call] = {}
        self._ids = itertools.count(1)
        self._unsent: list[league_pb2.RelayedCall] = []
        self._cancelled: list[int] = []
        self._news = asyncio.Event()
        self.task = spawn(self._keep_up(address, internal_token))

    def send(self, name: str, caller: Caller, request: Message, call: _Call) -> Cancel:
        if len(self._calls) >= OPEN_CALLS_MAX or len(self._unsent) >= UNSENT_CALLS_MAX:
            raise unavailable("The league service is too busy.")
        call_id = next(self._ids)
        self._calls[call_id] = call
        self._unsent.append(
            league_pb2.RelayedCall(
                id=call_id,
                method=name,
                request=request.SerializeToString(),
                player_id=caller.player_id,
                address=caller.address,
                token_id=caller.token_id,
            )
        )
        self._news.set()
        return partial(self._cancel, call_id)

    def _cancel(self, call_id: int) -> None:
        if self._calls.pop(call_id, None):
            self._cancelled.append(call_id)
            self._news.set()

    async def _write(self, stream: Any) -> None:
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            async for batch in self._batches():
                await stream.write(batch)

    async def _batches(self) -> AsyncIterator[league_pb2.RelayRequest]:
        while True:
            await self._news.wait()
            batch = league_pb2.RelayRequest(calls=self._unsent[:CALLS_PER_BATCH_MAX])
            del self._unsent[:CALLS_PER_BATCH_MAX]
            # A cancellation must never overtake its call.
            if not self._unsent:
                batch.cancelled.extend(self._cancelled)
                self._cancelled.clear()
                self._news.clear()
            yield batch

    async def _keep_up(self, address: str, internal_token: str) -> None:
        async with rpc.channel(address) as channel:
            stub: Any = league_pb2_grpc.LeagueServiceStub(channel)
            while True:
                stream = stub.Relay(metadata=rpc.credentials(internal_token))
                writer = spawn(self._write(stream))
                try:
                    with suppress(grpc.aio.AioRpcError):
                        async for batch in stream:
                            self._take(batch)
                finally:
                    writer.cancel()
                    stream.cancel()
                    self._went_down()
                await asyncio.sleep(RECONNECT_S)

    def _take(self, batch: league_pb2.RelayResponse) -> None:
        self.up = True
        self._came_up.set()
        for answer in batch.answers:
            if (call := self._calls.get(answer.id)) is None:
                continue
            has_message = answer.HasField("message")
            if not (has_message and call.sink):
                del self._calls[answer.id]
            if has_message:
                call.take(answer.message)
            else:
                call.end(
                    Refusal(answer.refusal.code, answer.refusal.message) if answer.refusal.code else None
                )

    def _went_down(self) -> None:
        self.up = False
        calls, self._calls, self._unsent, self._cancelled = self._calls, {}, [], []
        for call in calls.values():
            call.end(unavailable("The league service didn't answer."))


class LeagueClient:
    """Call `refresh` a few times a second."""

    def __init__(self, store: Store, identities: Identities, internal_token: str) -> None:
        self._store = store
        self._identities = identities
        self._internal_token = internal_token
        self._relays: dict[str, _Relay] = {}
        self._came_up = asyncio.Event()
        self._turns = itertools.count()

    @property
    def is_up(self) -> bool:
        return any(relay.up for relay in self._relays.values())

    async def refresh(self) -> None:
        if not self.is_up:
            rest.stir()
        live = set(await leases.live_instances(self._store, "league"))
        for address in live - self._relays.keys():
            self._relays[address] = _Relay(address, self._internal_token, self._came_up)
        # If none has reported in, it is more likely that the store was away than that all are frozen.
        for address in self._relays.keys() - live if live else ():
            self._relays.pop(address).task.cancel()

    def close(self) -> None:
        for relay in self._relays.values():
            relay.task.cancel()

    def handlers(self, service: ServiceDescriptor) -> dict[str, Handler]:
        methods: Any = service.methods
        about_players = service.name in ("PlayerService", "PeopleService")
        return {
            method.name: partial(
                self._change_player
                if about_players and public_methods()[method.name].verb != "GET"
                else self._relay,
                method.name,
                method.output_type._concrete_class,
            )
            for method in methods
        }

    async def _change_player(self, name: str, response_type: Any, caller: Caller, request: Message) -> Any:
        """The caller's next call must find the new name, or the token gone."""
        answer = await self._relay(name, response_type, caller, request)
        with suppress(Refusal):
            await self._identities.drop_stale()
        return answer

    async def _relay(
        self, name: str, response_type: Any, caller: Caller, request: Message, sink: Sink | None = None
    ) -> Any:
        call = _Call(response_type, sink)
        cancel = (await self._pick(caller)).send(name, caller, request, call)
        try:
            first = await call.first
        except BaseException:
            cancel()
            raise
        if isinstance(first, Refusal):
            raise first
        return cancel if sink else first

    async def _pick(self, caller: Caller) -> _Relay:
        """A player keeps to one instance, whose caches then hold them."""
        while not (up := [relay for relay in self._relays.values() if relay.up]):
            self._came_up.clear()
            try:
                await asyncio.wait_for(self._came_up.wait(), RETURN_WAIT_S_MAX)
            except TimeoutError:
                raise unavailable("No league service is running.") from None
        return up[(hash(caller.player_id) if caller.player_id else next(self._turns)) % len(up)]
