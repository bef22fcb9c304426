"""Plain HTTP with JSON. A stream is JSON Lines."""

import re
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
import msgspec
from yarl import URL

from farside.client.address import Address
from farside.client.transports import (
    ANSWER_BYTES_MAX,
    CONNECT_S_MAX,
    Plain,
    broken,
    not_farside,
    unreachable,
)
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal

# Three of the server's keep-alives.
SILENCE_S_MAX = 45
# What a proxy says while the gateway behind it is down.
PASSING_STATUSES = (502, 503, 504)


def new_session(address: Address) -> aiohttp.ClientSession:
    trust = ssl.create_default_context(cadata=address.authorities) if address.authorities else True
    return aiohttp.ClientSession(
        # Each stream holds a connection, so a limit would let streams starve calls.
        connector=aiohttp.TCPConnector(limit=0, ssl=trust),
        timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_S_MAX),
        proxy=address.proxy(),
    )


@contextmanager
def as_refusals(address: Address) -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientSSLError as error:
        raise Refusal("internal", f"No secure connection can be made to {address}: {error}.") from error
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
        raise unreachable(address) from error
    except (aiohttp.ClientError, OSError) as error:
        raise broken(address) from error


class HttpTransport:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._session: aiohttp.ClientSession | None = None

    async def call(self, method: Method, fields: Plain, token: str | None) -> Plain:
        with as_refusals(self._address):
            async with await self._send(method, fields, token) as response:
                return await self._answer(response)

    async def stream(self, method: Method, fields: Plain, token: str | None) -> AsyncGenerator[Plain, None]:
        patience = aiohttp.ClientTimeout(sock_connect=CONNECT_S_MAX, sock_read=SILENCE_S_MAX)
        with as_refusals(self._address):
            async with await self._send(method, fields, token, timeout=patience) as response:
                if response.status != 200:
                    await self._answer(response)
                async for line in self._lines(response):
                    item = self._read(line)
                    if item.keys() == {"error"}:
                        raise Refusal(item["error"]["code"], item["error"]["message"])
                    yield item

    async def grpc_port(self) -> int:
        """The health page names it, even while the server isn't ready."""
        with as_refusals(self._address):
            async with self._opened().get(f"{self._address}/healthz") as response:
                if response.status in PASSING_STATUSES and b"grpc_port" not in await response.read():
                    raise unreachable(self._address)
                port = self._read(await response.read()).get("grpc_port")
        if not isinstance(port, int):
            raise not_farside(self._address, "it names no gRPC port")
        return port

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    def _opened(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = new_session(self._address)
        return self._session

    async def _send(
        self, method: Method, fields: Plain, token: str | None, **options: Any
    ) -> aiohttp.ClientResponse:
        rest = dict(fields)

        def path_part(mark: re.Match[str]) -> str:
            if not (text := _as_text(rest.pop(mark[1], ""))):
                raise Refusal("bad_request", f"{mark[1]} is missing.")
            return quote(text, safe="")

        url = str(URL(str(self._address))) + re.sub(r"\{(\w+)\}", path_part, method.path)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if method.verb != "GET":
            headers["Content-Type"] = "application/json"
            options["data"] = msgspec.json.encode(rest)
        elif rest:
            url += "?" + urlencode({name: _as_text(value) for name, value in rest.items()})
        return await self._opened().request(
            method.verb, URL(url, encoded=True), headers=headers, allow_redirects=False, **options
        )

    async def _answer(self, response: aiohttp.ClientResponse) -> Plain:
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            self._check_size(body)
        if response.status == 200:
            return self._read(body)
        try:
            said = msgspec.json.decode(body)
            refusal = Refusal(said["code"], said["message"])
        except (ValueError, KeyError, TypeError):
            if response.status in PASSING_STATUSES:
                raise broken(self._address) from None
            raise not_farside(self._address, f"HTTP {response.status}") from None
        raise refusal

    async def _lines(self, response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
        unfinished = b""
        async for chunk in response.content.iter_any():
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            self._check_size(unfinished)
            for line in lines:
                if line.strip():
                    yield line

    def _check_size(self, answer: bytes | bytearray) -> None:
        if len(answer) > ANSWER_BYTES_MAX:
            raise Refusal("too_large", f"The answer is over {ANSWER_BYTES_MAX} bytes.")

    def _read(self, text: bytes | bytearray) -> Plain:
        try:
            return msgspec.json.decode(text, type=Plain)
        except ValueError:
            raise not_farside(self._address, "its answer isn't a JSON object") from None


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
