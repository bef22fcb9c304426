"""The blocking client: an AsyncClient on a thread of its own, which keeps the connection alive."""

import asyncio
import functools
import inspect
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from farside.client.asynchronous import AsyncClient
from farside.client.base import DEFAULT_URL
from farside.client.playing import Chooser
from farside.client.transports import TransportName
from farside.client.types import (
    Frame,
    Place,
)
from farside.runtime.refusals import Refusal

if TYPE_CHECKING:
    # `make protos` writes this stub, so that type checkers know the methods that the loop below adds.
    from farside.client.blocking_calls import BlockingCalls
else:
    BlockingCalls = object

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Any, P], T]:
    @functools.wraps(method)
    def wait(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._run(method(self._client, *args, **kwargs))

    return wait


def _iterating(
    method: Callable[Concatenate[AsyncClient, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Any, P], Generator[T, None, None]]:
    @functools.wraps(method)
    def iterate(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        items = method(self._client, *args, **kwargs)
        # When this generator is dropped, the event loop closes the async one.
        while (item := self._run(_next_of(items))) is not None:
            yield item

    return iterate


async def _next_of(items: AsyncGenerator[T, None]) -> T | None:
    return await anext(items, None)


def _on_a_thread(function: Chooser) -> Chooser:
    return lambda frame: asyncio.to_thread(function, frame)


class Client(BlockingCalls):
    """AsyncClient's methods, without `await`. Threads may share one. Close it, or use `with`."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        transport: TransportName | None = None,
        retry_s: float = 60,
        timeout_s: float = 30,
        on_retry: Callable[[Refusal], object] | None = None,
        ca_file: str | None = None,
    ) -> None:
        self._client = AsyncClient(
            url,
            token,
            transport=transport,
            retry_s=retry_s,
            timeout_s=timeout_s,
            on_retry=on_retry,
            ca_file=ca_file,
        )
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="farside-client", daemon=True)
        self._thread.start()

    @property
    def url(self) -> str:
        return self._client.url

    @property
    def token(self) -> str | None:
        return self._client.token

    @token.setter
    def token(self, token: str | None) -> None:
        self._client.token = token

    def attend_event(
        self,
        event_id: str,
        play: Callable[[str], object],
        *,
        on_place: Callable[[Place], object] | None = None,
    ) -> Place:
        """As AsyncClient's. `play` runs on a worker thread. `on_place` must not use this client."""
        attending = self._client.attend_event(
            event_id, lambda match_id: asyncio.to_thread(play, match_id), on_place=on_place
        )
        return self._run(attending)

    def play_out(
        self, match_id: str, choose: Chooser, *, on_frame: Callable[[Frame], object] | None = None
    ) -> Frame:
        """As AsyncClient's. The two functions run on worker threads, so they may block or use this client."""
        listener = _on_a_thread(on_frame) if on_frame else None
        return self._run(self._client.play_out(match_id, _on_a_thread(choose), on_frame=listener))

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        async def until_closed() -> None:
            async with self._client:
                await self._closing.wait()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(until_closed())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        if self._closed:
            work.close()
            raise RuntimeError("The client is closed.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            # Ctrl-C must stop the call too.
            future.cancel()


for _name, _method in inspect.getmembers(AsyncClient, inspect.isfunction):
    if not _name.startswith("_") and _name not in vars(Client):
        setattr(
            Client, _name, _iterating(_method) if inspect.isasyncgenfunction(_method) else _blocking(_method)
        )
