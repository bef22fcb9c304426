"""Calls to a running system: as a stranger's script makes them, and as its own services do."""

import asyncio
import http.client
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import grpc

from farside.runtime import rpc
from farside.testing.system import System, wait_until
from farside.v1 import match_pb2_grpc
from farside.v1.match_pb2 import CreateRequest

WAIT_S_MAX = 120


def call(url: str, method: str, path: str, body: object = None, token: str | None = None) -> Any:
    """The JSON of a 200. A 503 or a dropped connection is sent again."""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})

    def attempt() -> tuple[int, bytes] | None:
        try:
            with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
                connection.request(method, path, None if body is None else json.dumps(body), headers)
                answer = connection.getresponse()
                return None if answer.status == 503 else (answer.status, answer.read())
        except (OSError, http.client.HTTPException):
            return None

    status, text = wait_until(attempt, f"{method} {path}")
    assert status == 200, text
    return json.loads(text)


async def call_match_service(system: System, method: str, request: object) -> Any:
    """An internal call, as the league makes it. It is sent again while the service is away."""
    addresses = system.addresses()
    async with rpc.channel(addresses["match"]) as channel, asyncio.timeout(WAIT_S_MAX):
        send = getattr(match_pb2_grpc.MatchServiceStub(channel), method)
        while True:
            try:
                return await send(request, metadata=rpc.credentials(addresses["internal_token"]))
            except grpc.aio.AioRpcError as error:
                if (refusal := rpc.refusal_of(error, "match")).code != "unavailable":
                    raise refusal from None
                await asyncio.sleep(0.05)


def dealt_match(system: System, deal: int, options: object = None, **fields: Any) -> str:
    """The id of a new match whose seed is the number `deal`. It may be called under a running event loop."""
    request = CreateRequest(
        match_id=secrets.token_hex(12), seed=deal.to_bytes(32), options=json.dumps(options or {}), **fields
    )
    with ThreadPoolExecutor(1) as thread:
        match = thread.submit(asyncio.run, call_match_service(system, "Create", request)).result()
    return str(match.match_id)
