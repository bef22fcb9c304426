"""The HTTP port's connections, counted from the moment they are accepted."""

import asyncio
import resource
from collections.abc import Callable
from typing import cast

from farside.gateway import metrics
from farside.gateway.api import refusal_json
from farside.gateway.quotas import ClientQuota, Quotas, over_limit
from farside.runtime.refusals import Refusal

CONNECTIONS_MAX = 100_000
SPARE_FILES = 256
"""Kept back for the store, the other services and the refusals themselves."""
REFUSED_WAIT_S_MAX = 1.0


def connections_max() -> int:
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return min(CONNECTIONS_MAX, max(files - SPARE_FILES, files // 2)) if files > 0 else CONNECTIONS_MAX


class Admission:
    """A protocol factory that counts each connection, and then hands it to aiohttp."""

    def __init__(self, quotas: Quotas, http: Callable[[], asyncio.Protocol], most: int) -> None:
        self._quotas = quotas
        self.http = http
        self._most = most
        self._open = 0
        metrics.CONNECTIONS_USED.set_function(lambda: self._open / most)

    def __call__(self) -> "AdmittedConnection":
        return AdmittedConnection(self)

    def admit(self, peer: str) -> ClientQuota | None:
        if self._open >= self._most:
            raise over_limit(
                "overload", "The server has no room for another connection. Try again.", "unavailable"
            )
        if client := self._quotas.at(peer):
            client.connections.hold()
        self._open += 1
        return client

    def release(self, client: ClientQuota | None) -> None:
        self._open -= 1
        if client:
            client.connections.release()


class AdmittedConnection(asyncio.Protocol):
    """One connection. A WebSocket takes the transport over, so its messages never pass through here."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._inner = asyncio.Protocol()
        self._admitted = False
        self.client: ClientQuota | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        try:
            self.client = self._admission.admit((transport.get_extra_info("peername") or ("",))[0])
        except Refusal as refusal:
            self._inner = _Refused(refusal)
        else:
            self._inner, self._admitted = self._admission.http(), True
        self._inner.connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        if self._admitted:
            self._admitted = False
            self._admission.release(self.client)
        self._inner.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()


class _Refused(asyncio.Protocol):
    """Answers once the request has begun: closing on unread bytes would reset the connection instead."""

    def __init__(self, refusal: Refusal) -> None:
        body = refusal_json(refusal)
        self._answer = (
            b"HTTP/1.1 %d Refused\r\nContent-Type: application/json\r\nContent-Length: %d\r\n"
            b"Connection: close\r\n\r\n%b" % (refusal.http_status, len(body), body)
        )

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._deadline = asyncio.get_running_loop().call_later(REFUSED_WAIT_S_MAX, self._transport.abort)

    def data_received(self, _: bytes) -> None:
        answer, self._answer = self._answer, b""
        self._transport.write(answer)

    def connection_lost(self, _: Exception | None) -> None:
        self._deadline.cancel()
