"""Reaching the match service: the store says which instance owns which shard."""

import asyncio
import itertools
from collections.abc import Sequence
from typing import Any

import grpc

from farside.runtime import rest, rpc
from farside.runtime.refusals import Refusal, unavailable
from farside.store import keys, leases
from farside.store.connection import Store
from farside.v1 import match_pb2, match_pb2_grpc

CREATES_PER_CALL_MAX = 250


class Owners:
    """Call `refresh` a few times a second. It keeps its service awake while any match is running."""

    def __init__(self, store: Store, internal_token: str) -> None:
        self._store = store
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._turns = itertools.count()
        self.credentials = rpc.credentials(internal_token)
        self.addresses: list[str | None] = [None] * keys.SHARDS
        self.stubs: dict[str, Any] = {}

    async def refresh(self) -> None:
        before, self.addresses = self.addresses, await leases.owners(self._store)
        for address in self.addresses:
            if address and address not in self._channels:
                self._channels[address] = rpc.channel(address)
                self.stubs[address] = match_pb2_grpc.MatchServiceStub(self._channels[address])
        for address in self._channels.keys() - set(self.addresses):
            del self.stubs[address]
            await self._channels.pop(address).close()
        unsettled = self.addresses != before or None in self.addresses
        if unsettled or (rest.is_near() and await leases.any_running(self._store)):
            rest.stir()

    async def call(self, method: str, request: Any) -> Any:
        """A request that names a match goes to its owner. Any other goes to each instance in turn."""
        if match_id := getattr(request, "match_id", ""):
            address = self.addresses[keys.shard_of(match_id)]
        else:
            address = list(self.stubs)[next(self._turns) % len(self.stubs)] if self.stubs else None
        if address not in self.stubs:
            raise unavailable("No match service is running.")
        return await rpc.ask(getattr(self.stubs[address], method), request, self.credentials, "match")

    async def create_many(self, requests: Sequence[match_pb2.CreateRequest]) -> dict[str, Refusal]:
        """Creates matches in a few calls to each owner. Gives the refusals, by match id."""
        by_owner: dict[str | None, list[match_pb2.CreateRequest]] = {}
        for request in requests:
            by_owner.setdefault(self.addresses[keys.shard_of(request.match_id)], []).append(request)
        refusals: dict[str, Refusal] = {}

        async def send(address: str | None, own: list[match_pb2.CreateRequest]) -> None:
            for start in range(0, len(own), CREATES_PER_CALL_MAX):
                batch = match_pb2.CreateManyRequest(requests=own[start : start + CREATES_PER_CALL_MAX])
                try:
                    if address not in self.stubs:
                        raise unavailable("No match service is running.")
                    answer = await rpc.ask(self.stubs[address].CreateMany, batch, self.credentials, "match")
                except Refusal as refusal:
                    refusals.update((request.match_id, refusal) for request in own[start:])
                    return
                for match_id, refused in answer.refusals.items():
                    refusals[match_id] = Refusal(refused.code, refused.message)

        await asyncio.gather(*(send(address, own) for address, own in by_owner.items()))
        return refusals
