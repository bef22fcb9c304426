"""Reaching the match service: the store says which instance owns which shard."""

import itertools
from typing import Any

import grpc

from farside.runtime import rpc
from farside.runtime.refusals import unavailable
from farside.store import keys, leases
from farside.store.connection import Store
from farside.v1 import match_pb2_grpc


class Owners:
    """Call `refresh` a few times a second."""

    def __init__(self, store: Store, internal_token: str) -> None:
        self._store = store
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._turns = itertools.count()
        self.credentials = rpc.credentials(internal_token)
        self.addresses: list[str | None] = [None] * keys.SHARDS
        self.stubs: dict[str, Any] = {}

    async def refresh(self) -> None:
        self.addresses = await leases.owners(self._store)
        for address in self.addresses:
            if address and address not in self._channels:
                self._channels[address] = rpc.channel(address)
                self.stubs[address] = match_pb2_grpc.MatchServiceStub(self._channels[address])
        for address in self._channels.keys() - set(self.addresses):
            del self.stubs[address]
            await self._channels.pop(address).close()

    async def call(self, method: str, request: Any) -> Any:
        """A request that names a match goes to its owner. Any other goes to each instance in turn."""
        if match_id := getattr(request, "match_id", ""):
            address = self.addresses[keys.shard_of(match_id)]
        else:
            address = list(self.stubs)[next(self._turns) % len(self.stubs)] if self.stubs else None
        if address not in self.stubs:
            raise unavailable("No match service is running.")
        return await rpc.ask(getattr(self.stubs[address], method), request, self.credentials, "match")
