"""One attempt at a call, over each of the three transports. Retrying is the caller's job."""

from collections.abc import AsyncGenerator
from typing import Any, Literal, Protocol

from farside.client.address import Address
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal

ANSWER_BYTES_MAX = 64 * 2**20
CONNECT_S_MAX = 5

Plain = dict[str, Any]
TransportName = Literal["websocket", "http", "grpc"]


class NotSent(Refusal):
    """There was no connection, so the call surely did nothing."""


class Transport(Protocol):
    """Every failure is a Refusal. A broken connection is "unavailable"."""

    async def call(self, method: Method, fields: Plain, token: str | None) -> Plain: ...

    def stream(self, method: Method, fields: Plain, token: str | None) -> AsyncGenerator[Plain, None]: ...

    async def close(self) -> None: ...


def unreachable(address: Address) -> NotSent:
    return NotSent("unavailable", f"No Farside server answers at {address}.")


def broken(address: Address) -> Refusal:
    return Refusal("unavailable", f"The connection to {address} was lost.")


def not_farside(address: Address, what: str) -> Refusal:
    return Refusal("internal", f"{address} doesn't answer as a Farside server does: {what}.")


def open_transport(address: Address, name: TransportName | None) -> Transport:
    """Nothing connects until the first call. Each library is slow to import, so only one is."""
    if name == "grpc" or (address.is_grpc and name is None):
        from farside.client.transports.grpc import GrpcTransport

        return GrpcTransport(address)
    if address.is_grpc:
        raise ValueError(f"{address} is a gRPC address, so the transport can't be {name!r}.")
    if name == "http":
        from farside.client.transports.http import HttpTransport

        return HttpTransport(address)
    if name in ("websocket", None):
        from farside.client.transports.websocket import WebSocketTransport

        return WebSocketTransport(address)
    raise ValueError(f"There is no transport {name!r}. Use 'websocket', 'http' or 'grpc'.")
