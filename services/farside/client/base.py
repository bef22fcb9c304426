"""Any method of the public API, by name, sent again for as long as that is safe."""

import asyncio
import os
import random
import time
import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, Self

import msgspec

from farside.client.address import Address
from farside.client.transports import NotSent, Plain, TransportName, open_transport
from farside.runtime.public_api import Method, public_methods
from farside.runtime.refusals import Refusal, unavailable

DEFAULT_URL = "http://127.0.0.1:8000"
PAUSE_S_MIN = 0.05
PAUSE_S_MAX = 1.0


def method_named(name: str, *, streams: bool) -> Method:
    methods = public_methods()
    if (method := methods.get(name)) is None:
        raise Refusal("not_found", f"There is no method {name!r}. The methods are: {', '.join(methods)}.")
    if method.streams != streams:
        raise Refusal("wrong_method", f"Use {'stream' if method.streams else 'call'}() for {name}.")
    return method


class Backoff:
    """Paces the attempts of one call, and ends them."""

    def __init__(self, client: "BaseClient") -> None:
        self._client = client
        self.reset()

    def reset(self) -> None:
        self._since: float | None = None
        self._pause_s = PAUSE_S_MIN

    async def wait_or_raise(self, refusal: Refusal) -> None:
        """Wait until it is time to try again, or raise the refusal."""
        if self._since is None:
            self._since = time.monotonic()
        left_s = self._since + self._client.retry_s - time.monotonic()
        if refusal.code not in ("unavailable", "slow_down") or left_s <= 0:
            raise refusal
        if self._client.on_retry and refusal.code == "unavailable":
            self._client.on_retry(refusal)
        # Jitter keeps a restarted gateway from meeting all of its clients at once.
        await asyncio.sleep(min(left_s, self._pause_s * random.uniform(0.5, 1)))
        self._pause_s = min(2 * self._pause_s, PAUSE_S_MAX)


class BaseClient:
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
        """A call is sent again for up to `retry_s` after it first fails. Each attempt gets `timeout_s`.

        `ca_file`, or else FARSIDE_CA_FILE, names PEM certificates to trust in place of the system's.
        """
        address = Address.parse(url).trusting(ca_file or os.environ.get("FARSIDE_CA_FILE"))
        self.url = str(address)
        self.token = token
        self.retry_s = retry_s
        self.timeout_s = timeout_s
        self.on_retry = on_retry
        self._transport = open_transport(address, transport)
        self._closed = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._closed = True
        await self._transport.close()

    async def call(self, name: str, /, **fields: Any) -> Plain:
        """Call a method by its name in the protos, with the API's JSON in and out."""
        method = method_named(name, streams=False)
        request = plain_request(method, fields)
        backoff = Backoff(self)
        while True:
            try:
                return await self._attempt(method, request)
            except Refusal as refusal:
                await self._before_repeat(method, refusal, backoff)

    async def stream(self, name: str, /, **fields: Any) -> AsyncGenerator[Plain, None]:
        """A streaming method's items. Once one has come, a break is raised: only you know how to resume."""
        method = method_named(name, streams=True)
        request = plain_request(method, fields)
        backoff, begun = Backoff(self), False
        while True:
            try:
                async with aclosing(self._open_stream(method, request)) as items:
                    async for item in items:
                        begun = True
                        yield item
                return
            except Refusal as refusal:
                if begun:
                    raise
                await self._before_repeat(method, refusal, backoff)

    async def _paged(
        self, name: str, listed: str, limit: int, page_max: int, cursor: str = "page", **fields: Any
    ) -> list[Any]:
        """The first `limit` items of the answer's list `listed`, from as many pages as that takes."""
        items: list[Any] = []
        while (wanted := limit - len(items)) > 0:
            answer = await self.call(name, **fields, limit=min(wanted, page_max))
            items += answer[listed]
            fields[cursor] = answer[f"next_{cursor}"]
            if not fields[cursor]:
                break
        return items[:limit]

    async def _resumed(self, name: str, **fields: Any) -> AsyncGenerator[Any, None]:
        """A stream that begins with how things stand, so that after a break it can just be opened again."""
        method, backoff = method_named(name, streams=True), Backoff(self)
        while True:
            try:
                async with aclosing(self._open_stream(method, fields)) as items:
                    async for item in items:
                        backoff.reset()
                        yield item
                raise unavailable("The stream ended early.")
            except Refusal as refusal:
                await backoff.wait_or_raise(refusal)

    def _open_stream(self, method: Method, request: Plain) -> AsyncGenerator[Plain, None]:
        self._check_usable()
        return self._transport.stream(method, request, self.token)

    async def _attempt(self, method: Method, request: Plain) -> Plain:
        self._check_usable()
        try:
            async with asyncio.timeout(self.timeout_s):
                return await self._transport.call(method, request, self.token)
        except TimeoutError:
            raise Refusal("unavailable", f"{self.url} gave no answer in {self.timeout_s:g} s.") from None

    async def _before_repeat(self, method: Method, refusal: Refusal, backoff: Backoff) -> None:
        if refusal.code == "unavailable" and not (method.repeatable or isinstance(refusal, NotSent)):
            warning = f"{method.name} may or may not have been carried out, so it wasn't repeated."
            raise Refusal("unavailable", f"{refusal.message} {warning}") from refusal
        await backoff.wait_or_raise(refusal)

    def _check_usable(self) -> None:
        if self._closed:
            raise RuntimeError("The client is closed.")
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise Refusal("unauthenticated", "That isn't a token: it holds characters that no token has.")


def plain_request(method: Method, fields: Plain) -> Plain:
    """Plain JSON values, so that every transport takes the same things: structs and tuples too."""
    try:
        encoded = msgspec.json.encode({name: value for name, value in fields.items() if value is not None})
    except (TypeError, ValueError) as error:
        raise Refusal("bad_request", f"The request can't be written as JSON: {error}.") from None
    request: Plain = msgspec.json.decode(encoded)
    if method.takes_request_id and not request.get("request_id"):
        request["request_id"] = uuid.uuid4().hex
    return request
