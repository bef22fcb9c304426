import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest

from farside.client import AsyncClient, Refusal, random_move
from farside.client.demo import Demo

TRANSPORTS = ("websocket", "http", "grpc")


class CuttingProxy:
    """A TCP relay to the gateway. Told to, it cuts the connection in place of one answer."""

    def __init__(self, port):
        self.port = port
        self.cut_at = None
        self.cuts = 0

    async def relay(self, client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self.port)

        async def copy(reader, writer, answers):
            with suppress(OSError):
                while data := await reader.read(65536):
                    if answers and self.cut_at and self.cut_at in data:
                        self.cut_at, self.cuts = None, self.cuts + 1
                        break
                    writer.write(data)
            client_writer.close()
            server_writer.close()

        await asyncio.gather(
            copy(client_reader, server_writer, False), copy(server_reader, client_writer, True)
        )


@asynccontextmanager
async def proxied(system, transport):
    proxy = CuttingProxy(int(system.grpc.rpartition(":")[2]) if transport == "grpc" else system.port)
    server = await asyncio.start_server(proxy.relay, "127.0.0.1", 0)
    url = f"{'grpc' if transport == 'grpc' else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    async with server, AsyncClient(url, transport=transport) as client:
        yield proxy, client


@pytest.mark.parametrize("transport", ["websocket", "http"])
async def test_when_the_answer_is_lost_only_a_safe_call_is_repeated(system, transport):
    async with proxied(system, transport) as (proxy, client):
        proxy.cut_at = b'"token"'
        with pytest.raises(Refusal, match="wasn't repeated"):
            await client.create_guest("Ada")
        me = await client.create_guest("Ada")

        proxy.cut_at = b'"match_id"'
        new = await client.create_match("deep-scan", [me.player_id, "bot:random"])

        assert proxy.cuts == 2
        assert [match.match_id for match in await client.list_matches(mine=True)] == [new.match_id]


async def test_a_grpc_call_is_repeated_when_its_answer_is_lost(system):
    async with proxied(system, "grpc") as (proxy, client):
        await client.create_guest("Lost Answer")
        proxy.cut_at = b"Lost Answer"

        assert (await client.get_me()).name == "Lost Answer"
        assert proxy.cuts == 1


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_any_call_is_tried_again_until_the_limit_if_it_was_never_sent(transport):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url, retries = f"127.0.0.1:{unused.getsockname()[1]}", []
        async with AsyncClient(url, transport=transport, retry_s=0.1, on_retry=retries.append) as client:
            with pytest.raises(Refusal, match="No Farside server answers") as raised:
                await client.create_guest("Ada")

    assert raised.value.code == "unavailable"
    assert retries


async def test_a_match_and_the_demo_outlive_a_killed_gateway(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan")
    async with AsyncExitStack() as stack:
        *clients, host = [
            await stack.enter_async_context(AsyncClient(system.url, transport=name))
            for name in (*TRANSPORTS, "websocket")
        ]
        await Demo(host, pace_ms=10_000).top_up()
        demo_matches = await host.list_matches()
        ids = [(await client.create_guest("Ada")).player_id for client in clients]
        match_id = (await clients[0].create_match("deep-scan", ids)).match_id
        live, moves = [[], [], []], []

        async def choose(frame):
            if len(moves) == 10:
                await asyncio.to_thread(system.kill, "gateway")
            moves.append(frame.seat)
            return random_move(frame)

        lasts = await asyncio.gather(
            *(c.play_out(match_id, choose, on_frame=s.append) for c, s in zip(clients, live, strict=True))
        )
        await Demo(host, pace_ms=10_000).top_up()

        assert len(moves) > 10
        for seat, client in enumerate(clients):
            replayed = [each.frame async for each in client.replay(match_id, seat)]
            assert [e for f in live[seat] for e in f.events] == [e for f in replayed for e in f.events]
            assert lasts[seat].move_number == moves.count(seat)
        assert len(demo_matches) == 3
        assert {m.match_id for m in await host.list_matches()} == {m.match_id for m in demo_matches}


async def test_the_demo_replaces_matches_that_end_and_a_token_that_is_unknown(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan")
    async with AsyncClient(system.url, "forgotten") as client, AsyncClient(system.url) as visitor:
        demo = asyncio.create_task(Demo(client, pace_ms=0).run(every_s=0.05))
        async with asyncio.timeout(120):
            while len(finished := await visitor.list_matches(status="finished")) < 4:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        demo.cancel()

    assert {player.player_id for match in finished for player in match.players} == {"bot:sensible"}
