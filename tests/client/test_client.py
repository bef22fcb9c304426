import asyncio
import json
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, aclosing

import pytest

from farside.client import AsyncClient, Client, Clock, Refusal, random_move

TRANSPORTS = ("websocket", "http", "grpc")


@pytest.fixture(params=TRANSPORTS)
async def pair(request, system):
    """Two guests, and their running match."""
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(AsyncClient(system.url, transport=request.param)) for _ in "ab"
        ]
        ids = [
            (await client.create_guest(name)).player_id for client, name in zip(clients, "AB", strict=True)
        ]
        yield clients, (await clients[0].create_match("deep-scan", ids)).match_id


async def refusal_of(call):
    with pytest.raises(Refusal) as raised:
        await call
    return raised.value.code


async def mover(clients, match_id):
    for client in clients:
        if (frame := await client.get_frame(match_id)).awaited:
            return client, frame
    raise AssertionError("Nobody is awaited.")


async def test_a_match_is_played_out_and_each_seat_replays_what_it_was_told(pair):
    clients, match_id = pair
    live = [[], []]

    lasts = await asyncio.gather(
        *(
            c.play_out(match_id, random_move, on_frame=seen.append)
            for c, seen in zip(clients, live, strict=True)
        )
    )

    assert lasts[0].result == lasts[1].result == (await clients[0].get_match(match_id)).result
    for seat, client in enumerate(clients):
        replayed = [each.frame async for each in client.replay(match_id, seat)]
        assert [e for f in replayed for e in f.events] == [e for f in live[seat] for e in f.events]
        assert replayed[-1].view == lasts[seat].view
    assert [frame async for frame in clients[0].watch(match_id, lasts[0].frame)] == []
    assert (await clients[0].verify(match_id)).verified
    assert len([json.loads(line) for line in await clients[0].export(match_id)]) > len(live[0]) / 2


async def test_refusals_have_the_same_code_on_every_transport(pair):
    clients, match_id = pair
    client, frame = await mover(clients, match_id)
    first, second = frame.offers[:2]
    await client.play(match_id, frame.move_number, first)

    await client.play(match_id, frame.move_number, first)

    assert await refusal_of(client.play(match_id, frame.move_number, second)) == "conflict"
    assert await refusal_of(client.get_match("no/such?match")) == "not_found"
    assert await refusal_of(anext(client.watch("nothing"))) == "not_found"
    assert await refusal_of(client.create_match("chess", ["bot:random"] * 2)) == "unknown_game"
    assert await refusal_of(client.export(match_id)) == "not_finished"
    assert await refusal_of(client.call("ListGames", colour="red")) == "bad_request"
    assert await refusal_of(client.call("Watch")) == "wrong_method"
    assert await refusal_of(client.call("Dance")) == "not_found"
    for client.token in ("unknown", "two\nlines", None):
        assert await refusal_of(client.get_me()) == "unauthenticated"


async def test_a_stream_that_is_left_early_leaves_the_client_usable(pair):
    (client, _), match_id = pair

    async with aclosing(client.stream("Watch", match_id=match_id)) as items:
        first = await anext(items)

    assert first == await client.call("GetFrame", match_id=match_id)


async def test_play_out_raises_when_the_chooser_picks_what_is_not_offered(pair):
    clients, match_id = pair
    client, _ = await mover(clients, match_id)

    code = await refusal_of(client.play_out(match_id, lambda frame: {"kind": "research"}))

    assert code == "illegal_move"


async def test_a_watch_waits_for_invited_players(system):
    async with AsyncClient(system.url) as host, AsyncClient(system.url, transport="http") as friend:
        me = await host.create_guest("Host")
        await friend.create_guest("Friend")
        new = await host.create_match("deep-scan", [me.player_id, "open"], clock=Clock(per_move_s=600))
        async with aclosing(host.watch(new.match_id)) as frames:
            first = asyncio.ensure_future(anext(frames))
            assert await refusal_of(host.get_frame(new.match_id)) == "not_started"

            joined = await friend.join_match(new.invitation)

            assert (joined.seat, joined.clock.per_move_s, (await first).seat) == (1, 600, 0)
        assert [match.match_id for match in await host.list_matches(mine=True)] == [new.match_id]


@pytest.mark.parametrize("scheme", ["ws", "grpc"])
def test_the_blocking_client_plays_and_its_chooser_may_call_it(system, scheme, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        url = f"grpc://{system.grpc}" if scheme == "grpc" else system.url.replace("http", "ws")
        with Client(url) as client:
            me = client.create_guest("Ada")
            match_id = client.create_match("deep-scan", [me.player_id, "bot:random"]).match_id
            assert next(client.watch(match_id)).seat == 0

            last = client.play_out(match_id, lambda frame: client.resign(match_id))

            assert (last.result.ending, last.result.ranks) == ("resignation", [2, 1])
            assert list(client.replay(match_id, 0))[-1].frame.result == last.result
    with pytest.raises(RuntimeError, match="closed"):
        client.get_me()


def test_the_command_line_starts_without_the_network_libraries():
    script = "import sys, farside.cli.play; print({'grpc', 'aiohttp', 'prompt_toolkit'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    "url", ["", "ftp://localhost", "http://localhost:port", "http://", "a b", "http://["]
)
def test_a_bad_address_is_named(url):
    with pytest.raises(ValueError, match="isn't a server's address"):
        AsyncClient(url)
