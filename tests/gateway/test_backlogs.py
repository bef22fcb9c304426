"""Stalled readers and overload. The transports are real, and what stands behind them never lets up."""

import asyncio
import json
import socket
from types import SimpleNamespace

import aiohttp
import grpc
import pytest
from aiohttp import web
from prometheus_client import REGISTRY

from farside.client import AsyncClient
from farside.gateway import api as api_module
from farside.gateway import quotas as clients_module
from farside.gateway.api import Api, Encoded
from farside.gateway.identities import Identities
from farside.gateway.quotas import Quotas
from farside.gateway.transports import framing, http, websocket
from farside.gateway.transports import rpc as grpc_transport
from farside.gateway.transports.admission import Admission
from farside.gateway.transports.queued import UNREAD_ITEMS_MAX
from farside.runtime import rpc
from farside.runtime.settings import Settings
from farside.v1 import gateway_pb2, gateway_pb2_grpc, table_pb2
from tests.support.tables import TRANSPORTS, eventually, refusal_of, seated

FRAME = Encoded(json.dumps({"view": "x" * 8_000}).encode(), table_pb2.Frame)
CONNECTIONS_MAX = 20


@pytest.fixture
async def gateway():
    gateway = SimpleNamespace(sinks=[], waiting=[], answer=asyncio.Event())

    async def watch(_caller, _request, sink):
        gateway.sinks.append(sink)
        sink.item(FRAME)
        return lambda: sink in gateway.sinks and gateway.sinks.remove(sink)

    async def list_games(caller, _request):
        gateway.waiting.append(caller)
        await gateway.answer.wait()
        return gateway_pb2.ListGamesResponse()

    service = gateway_pb2.DESCRIPTOR.services_by_name["GatewayService"]
    api = Api(Identities(None), Quotas(Settings(unlimited_networks="none")))
    api.add(service, dict.fromkeys(service.methods_by_name, list_games) | {"Watch": watch})
    app, server = http.new_app(), rpc.Server(options=grpc_transport.OPTIONS)
    websocket.add_route(app, api, None)
    http.add_routes(app, api)
    grpc_transport.add_services(server, api)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    gate = Admission(api.quotas, runner.server, CONNECTIONS_MAX)
    listener = await asyncio.get_running_loop().create_server(gate, "127.0.0.1", 0)
    gateway.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    gateway.grpc = f"127.0.0.1:{server.listen('127.0.0.1', 0)}"
    gateway.client = lambda transport, **more: AsyncClient(
        f"grpc://{gateway.grpc}" if transport == "grpc" else gateway.url, transport=transport, **more
    )
    await server.start()
    yield gateway
    listener.close()
    await asyncio.gather(runner.cleanup(), server.stop(0))


def small_buffer(address):
    reader = socket.socket(*address[:3])
    reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    return reader


def slow_session(url):
    return aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(socket_factory=small_buffer))


def dropped():
    return REGISTRY.get_sample_value("farside_stalled_readers_total")


async def bytes_until_dropped(gateway):
    sent, before = 0, dropped()
    while gateway.sinks:
        gateway.sinks[0].item(FRAME)
        sent += len(FRAME.json)
        assert sent < 64 * 2**20, "The reader's backlog has no bound."
        await asyncio.sleep(0)
    assert dropped() == before + 1
    return sent


async def stalled_socket(session):
    reader = await session.ws_connect("/v1/socket")
    await reader.send_json({"id": 1, "call": "Watch"})
    await reader.receive()
    return reader


async def test_a_stalled_websocket_is_dropped(gateway):
    async with slow_session(gateway.url) as session:
        _reader = await stalled_socket(session)

        assert await bytes_until_dropped(gateway) > framing.UNSENT_BYTES_MAX


async def test_a_stalled_http_stream_is_dropped_and_told_why(gateway):
    async with slow_session(gateway.url) as session, session.get("/v1/matches/any/frames") as response:
        assert await bytes_until_dropped(gateway) > UNREAD_ITEMS_MAX * len(FRAME.json)

        last = json.loads((await response.read()).splitlines()[-1])
        assert last["error"] == {"code": "unavailable", "message": "You fell too far behind. Send it again."}


async def test_an_http_stream_that_takes_nothing_for_long_is_cut(gateway, monkeypatch):
    monkeypatch.setattr(http, "STALL_S_MAX", 0.05)
    async with slow_session(gateway.url) as session, session.get("/v1/matches/any/frames") as response:
        gateway.sinks[0].item(Encoded(b'"%b"' % (b"x" * 16 * 2**20), table_pb2.Frame))

        await eventually(lambda: asyncio.sleep(0, not gateway.sinks))
        with pytest.raises(aiohttp.ClientPayloadError):
            await response.read()


async def test_a_stalled_grpc_stream_is_dropped_and_told_why(gateway):
    async with rpc.channel(gateway.grpc) as channel:
        call = gateway_pb2_grpc.GatewayServiceStub(channel).Watch(gateway_pb2.WatchRequest())
        await call.read()

        await bytes_until_dropped(gateway)

        with pytest.raises(grpc.aio.AioRpcError, match="You fell too far behind"):  # noqa: PT012
            while await call.read():
                pass


async def test_many_stalled_readers_together_are_bounded_and_the_furthest_behind_go(gateway, monkeypatch):
    monkeypatch.setattr(framing, "ALL_UNSENT_BYTES_MAX", 40 * 2**20)
    async with slow_session(gateway.url) as session:
        _readers = [await stalled_socket(session) for _ in range(3)]
        near, far, _prompt = gateway.sinks
        for sink, megabytes in ((near, 20), (far, 40)):
            sink.item(Encoded(b'"%b"' % (b"x" * megabytes * 2**20), table_pb2.Frame))
        framing.flush()

        await framing.drop_the_furthest_behind()

        await eventually(lambda: asyncio.sleep(0, far not in gateway.sinks))
        assert gateway.sinks == [near, _prompt]
        assert 0 < REGISTRY.get_sample_value("farside_unsent_bytes") <= 20 * 2**20


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_a_gateway_that_is_overloaded_says_try_again_at_once(gateway, transport, monkeypatch):
    monkeypatch.setattr(api_module, "CALLS_IN_FLIGHT_MAX", 5)
    async with gateway.client(transport, retry_s=0) as client:
        taken = asyncio.gather(*(client.list_games() for _ in range(5)))
        await eventually(lambda: asyncio.sleep(0, len(gateway.waiting) == 5))

        refusal = await refusal_of(client.list_games())

        assert (refusal.code, refusal.message) == ("unavailable", "The server is too busy. Send it again.")
        gateway.answer.set()
        assert (await taken, await client.list_games()) == ([[]] * 5, [])


async def test_a_gateway_with_no_room_for_a_connection_says_try_again(gateway):
    async with aiohttp.ClientSession(gateway.url) as session:
        sockets = [await session.ws_connect("/v1/socket") for _ in range(CONNECTIONS_MAX)]
        async with session.get("/v1/games") as response:
            assert (response.status, (await response.json())["code"]) == (503, "unavailable")

        await sockets[0].close()
        gateway.answer.set()
        async with gateway.client("http") as client:
            assert await client.list_games() == []


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_the_client_sits_out_slow_down_even_for_a_call_that_it_never_repeats(
    gateway, transport, monkeypatch
):
    monkeypatch.setattr(clients_module, "BURST_S", 0.05)
    monkeypatch.setattr(clients_module, "REQUESTS_A_SECOND_PER_ADDRESS_MAX", 20)
    monkeypatch.setattr("farside.client.base.PAUSE_S_MAX", 0.05)
    gateway.answer.set()
    before = REGISTRY.get_sample_value("farside_limited_total", {"limit": "requests"})
    async with gateway.client(transport) as client:
        await asyncio.gather(*(client.call("CreateGuest", name="Ada") for _ in range(5)))

    assert len(gateway.waiting) == 5
    assert REGISTRY.get_sample_value("farside_limited_total", {"limit": "requests"}) > before


async def stall_and_be_dropped(system, table):
    """One socket watches the match a thousand times over, and reads nothing. Gives its last frame."""

    def count():
        return sum(system.metrics(name)["farside_stalled_readers_total"] for name in gateways(system))

    before, watch = count(), {"call": "Watch", "body": {"match_id": table.match_id}}
    async with slow_session(system.url) as session, session.ws_connect("/v1/socket") as reader:
        await reader.send_json({"id": 0, **watch})
        seen = (await reader.receive_json())["item"]
        for number in range(1, 1_000):
            await reader.send_json({"id": number, **watch})
        while count() == before:
            assert not await table.move(), "The match ended, and the reader still wasn't dropped."
    return seen


def gateways(system):
    return [name for name in system.addresses()["metrics"] if name.startswith("gateway")]


async def test_a_reader_that_was_dropped_resumes_with_nothing_missed(system):
    async with seated(system) as table:
        prompt = await table.watch(await table.visitor())
        seen = await stall_and_be_dropped(system, table)

        resumed = await table.watch(await table.visitor(), after_frame=seen["frame"])
        await table.finish()

        for watcher in (prompt, resumed):
            await watcher.until(lambda frame: frame.result)
        assert seen["events"] + resumed.events == prompt.events


@pytest.mark.slow
async def test_memory_stays_flat_however_many_readers_stall(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan", "--cores", "1")
    megabytes = []
    for _ in range(40):
        async with seated(system) as table:
            await stall_and_be_dropped(system, table)
        megabytes.append(round(system.metrics("gateway")["process_resident_memory_bytes"] / 2**20))

    print(f"The gateway's MiB after each stalled reader: {megabytes}")
    assert max(megabytes[20:]) - max(megabytes[:20]) < 20
