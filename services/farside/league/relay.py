"""Runs the public calls that gateways relay, and sends their answers back in batches."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from contextlib import aclosing
from typing import Any

from farside.league import metrics
from farside.runtime import rest, rpc
from farside.runtime.callers import Caller
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.v1 import table_pb2
from farside.v1.league_pb2 import RelayedAnswer, RelayedCall, RelayRequest, RelayResponse

BATCH_BYTES_MAX = 2**20
UNSENT_BYTES_MAX = 64 * 2**20

Handler = Callable[[Caller, Any], Any]
"""A coroutine function, or for a stream an async generator whose first item comes at once."""


class _Link:
    def __init__(self) -> None:
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.closed = False
        self._unsent: list[RelayedAnswer] = []
        self._unsent_bytes = 0
        self._news = asyncio.Event()

    def send(self, answer: RelayedAnswer) -> None:
        self._unsent.append(answer)
        self._unsent_bytes += answer.ByteSize()
        self.closed = self.closed or self._unsent_bytes > UNSENT_BYTES_MAX
        self._news.set()

    def close(self) -> None:
        self.closed = True
        self._news.set()

    async def batches(self) -> AsyncIterator[RelayResponse]:
        while not self.closed:
            count = size = 0
            while count < len(self._unsent) and size < BATCH_BYTES_MAX:
                size += self._unsent[count].ByteSize()
                count += 1
            batch = RelayResponse(answers=self._unsent[:count])
            del self._unsent[:count]
            self._unsent_bytes -= size
            if not self._unsent:
                self._news.clear()
            yield batch
            await self._news.wait()


class Relay:
    def __init__(self, methods: Iterable[Any], handlers: Mapping[str, Handler]) -> None:
        """`methods` are the descriptors of those that may be called."""
        self._methods = {
            method.name: (method.input_type._concrete_class, method.server_streaming, handlers[method.name])
            for method in methods
            if method.name in handlers
        }
        self._links: set[_Link] = set()
        self._answering = 0
        self._draining = False
        metrics.OPEN_CALLS.set_function(lambda: sum(len(link.tasks) for link in self._links))

    async def serve(
        self, requests: AsyncIterable[RelayRequest], _: rpc.Context
    ) -> AsyncIterator[RelayResponse]:
        link = _Link()
        self._links.add(link)
        reader = spawn(self._read(link, requests))
        try:
            async for batch in link.batches():
                yield batch
        finally:
            self._links.discard(link)
            for task in (reader, *link.tasks.values()):
                task.cancel()

    async def drain(self) -> None:
        """Refuses new calls, and waits for the answers to those that have begun."""
        self._draining = True
        while self._answering:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    def close(self) -> None:
        for link in self._links:
            link.close()

    async def _read(self, link: _Link, requests: AsyncIterable[RelayRequest]) -> None:
        try:
            async for request in requests:
                rest.stir()
                for call in request.calls:
                    link.tasks[call.id] = asyncio.create_task(self._run(link, call))
                for call_id in request.cancelled:
                    if task := link.tasks.pop(call_id, None):
                        task.cancel()
        finally:
            link.close()

    async def _run(self, link: _Link, call: RelayedCall) -> None:
        """The gateway cancels a call that takes too long."""
        try:
            if self._draining:
                raise unavailable("The league service is stopping.")
            if call.method not in self._methods:
                raise Refusal("not_found", f"This league service has no call {call.method}.")
            request_type, streams, handler = self._methods[call.method]
            caller = Caller(call.player_id, call.address, call.token_id)
            work = handler(caller, request_type.FromString(call.request))
            if streams:
                async with aclosing(work) as items:
                    async for item in items:
                        link.send(RelayedAnswer(id=call.id, message=item.SerializeToString()))
                link.send(RelayedAnswer(id=call.id))
            else:
                self._answering += 1
                try:
                    link.send(RelayedAnswer(id=call.id, message=(await work).SerializeToString()))
                finally:
                    self._answering -= 1
        except Exception as error:
            refusal = rpc.as_refusal(error)
            refused = table_pb2.Refusal(code=refusal.code, message=refusal.message)
            link.send(RelayedAnswer(id=call.id, refusal=refused))
        finally:
            link.tasks.pop(call.id, None)
