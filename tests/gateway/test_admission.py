"""A gateway as a host on the internet runs it: with TLS, behind a proxy, here with a hundredth of the limits.

The test is the proxy. Each test forwards for addresses of its own, so each starts with whole allowances.
"""

import asyncio
import http.client
import itertools
import json
import signal
import ssl
import subprocess
import sys
from contextlib import AsyncExitStack, ExitStack, closing
from pathlib import Path

import aiohttp
import grpc
import pytest

from farside.client import AsyncClient
from farside.match.sequencer import WAITING_COMMANDS_MAX
from farside.runtime import rpc
from farside.v1 import gateway_pb2, gateway_pb2_grpc
from tests.support.certificates import self_signed
from tests.support.system import FARSIDE, System, wait_until
from tests.support.tables import TRANSPORTS, eventually, refusal_of, seated

_addresses = (f"192.0.2.{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    cert, key = self_signed(tmp_path_factory.mktemp("tls"))
    flags = ["--games", "deep-scan", "--tls-cert", cert, "--tls-key", key, "--limit-scale", "0.01"]
    env = {"FARSIDE_TRUSTED_PROXIES": "127.0.0.1", "FARSIDE_UNLIMITED_NETWORKS": "127.0.0.1"}
    with System(tmp_path_factory.mktemp("guarded"), [*flags, "--cores", "1"], env) as system:
        system.cert, system.plain = cert, system.addresses()["http"]
        yield system


@pytest.fixture(autouse=True)
def _trust_its_certificate(guarded, monkeypatch):
    monkeypatch.setenv("FARSIDE_CA_FILE", guarded.cert)


class Forwarded(AsyncExitStack):
    def __init__(self, url, address=None):
        super().__init__()
        self.headers = {"X-Forwarded-For": address or next(_addresses)}
        self.session = aiohttp.ClientSession(
            url, headers=self.headers, connector=aiohttp.TCPConnector(limit=0)
        )
        self.push_async_callback(self.session.close)

    async def ask(self, verb, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with self.session.request(verb, path, json=body, headers=headers) as answer:
            return await answer.json()

    async def guest(self):
        return await self.ask("POST", "/v1/guests", {"name": "Ada"})

    async def start(self, guest, other="open", **more):
        body = {"game": "deep-scan", "players": [guest["player_id"], other], **more}
        return await self.ask("POST", "/v1/matches", body, guest["token"])

    async def socket(self):
        return await self.enter_async_context(self.session.ws_connect("/v1/socket"))


async def first_refusal(ask, tries=5_000):
    """How many went through, and what the next was told."""
    for count in range(tries):
        if "code" in (answer := await ask()):
            return count, answer
    raise AssertionError("Nothing was refused.")


async def over_socket(socket, call, body=None, call_id=1, token=None):
    await socket.send_json({"id": call_id, "call": call, "body": body or {}, "token": token})
    answer = await socket.receive_json()
    return answer.get("error") or answer


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_the_client_plays_over_tls_and_refuses_a_certificate_that_it_does_not_trust(
    guarded, transport, monkeypatch
):
    assert guarded.url.startswith("https://")
    async with seated(guarded, transport=transport) as table:
        await table.move(3)

    monkeypatch.delenv("FARSIDE_CA_FILE")
    async with AsyncClient(guarded.url, transport=transport, retry_s=0) as doubter:
        assert "No secure connection" in (await refusal_of(doubter.list_games())).message


def test_the_command_line_uses_tls(guarded, monkeypatch):
    monkeypatch.delenv("FARSIDE_CA_FILE")
    command = [*FARSIDE, "matches", "--json", "--server", guarded.url, "--ca-file"]

    trusting = subprocess.run([*command, guarded.cert], capture_output=True, text=True)
    mistaken = subprocess.run([*command, __file__], capture_output=True, text=True)

    assert isinstance(json.loads(trusting.stdout), list)
    assert mistaken.stderr == f"Error: {__file__} holds no PEM certificate.\n"


def test_the_public_ports_speak_only_tls_and_never_serve_metrics(guarded):
    with closing(http.client.HTTPConnection("127.0.0.1", guarded.port)) as connection:
        connection.request("GET", "/healthz")
        with pytest.raises((OSError, http.client.HTTPException)):
            connection.getresponse()
    channel = grpc.insecure_channel(guarded.grpc, [("grpc.enable_http_proxy", 0)])
    with channel, pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        gateway_pb2_grpc.GatewayServiceStub(channel).ListGames(gateway_pb2.ListGamesRequest())

    trust = ssl.create_default_context(cafile=guarded.cert)
    with closing(http.client.HTTPSConnection("127.0.0.1", guarded.port, context=trust)) as connection:
        for path, accept in itertools.product(["/", "/metrics", "/v1/metrics"], ["*/*", "text/html"]):
            connection.request("GET", path, headers={"Accept": accept})
            assert b"process_cpu_seconds" not in connection.getresponse().read()


async def test_requests_are_limited_over_each_transport_and_other_addresses_are_served(guarded):
    trust = grpc.ssl_channel_credentials(await asyncio.to_thread(Path(guarded.cert).read_bytes))
    async with (
        Forwarded(guarded.plain) as by_http,
        Forwarded(guarded.plain) as by_socket,
        Forwarded(guarded.plain) as neighbour,
        grpc.aio.secure_channel(guarded.grpc, trust, [("grpc.enable_http_proxy", 0)]) as channel,
    ):
        socket, metadata = await by_socket.socket(), [("x-forwarded-for", next(_addresses))]

        async def by_grpc():
            call = gateway_pb2_grpc.GatewayServiceStub(channel).ListGames
            try:
                await call(gateway_pb2.ListGamesRequest(), metadata=metadata)
            except grpc.aio.AioRpcError as error:
                return vars(rpc.refusal_of(error, "gateway"))
            return {}

        for ask in (lambda: by_http.ask("GET", "/v1/games"), lambda: over_socket(socket, "Ping"), by_grpc):
            count, refusal = await first_refusal(ask)
            assert count >= 199
            assert refusal == {
                "code": "slow_down",
                "message": "Your address sends too fast. Try again in a moment.",
            }
        assert "games" in await neighbour.ask("GET", "/v1/games")

        async def is_served_again():
            return "ok" in await over_socket(socket, "Ping")

        await eventually(is_served_again)
    assert guarded.metrics("gateway")['farside_limited_total{limit="requests"}'] >= 3


async def test_a_players_moves_are_limited_before_their_clubs(guarded):
    async with Forwarded(guarded.plain) as club:
        ada, bo, socket = await club.guest(), await club.guest(), await club.socket()
        play = {
            "match_id": (await club.start(ada, bo["player_id"]))["match_id"],
            "move_number": 0,
            "move": {},
        }

        async def flood():
            answer = await over_socket(socket, "Play", play, token=ada["token"])
            return {} if answer["code"] == "illegal_move" else answer

        count, refusal = await first_refusal(flood)

        assert count >= 18
        assert refusal["message"] == "You are sending too fast. Try again in a moment."
        assert "ok" in await over_socket(socket, "GetMe", token=bo["token"])


async def test_loopback_that_forwards_for_nobody_is_free_of_the_limits(guarded):
    async with AsyncClient(guarded.url, retry_s=0) as client:
        for _ in range(25):
            me = (await client.create_guest("Load")).player_id
        for _ in range(25):
            await client.create_match("deep-scan", [me, "open"])
        await asyncio.gather(*(client.get_me() for _ in range(500)))


async def test_guests_are_limited(guarded):
    async with Forwarded(guarded.plain) as club:
        count, refusal = await first_refusal(club.guest)

    assert (count, refusal["code"]) == (20, "too_many")
    assert refusal["message"].startswith("One address may make at most 20 guests an hour. Try again in ")


async def test_open_matches_are_limited_until_one_ends_for_all_to_see(guarded):
    async with Forwarded(guarded.plain) as club:
        ada, bo, cy = await club.guest(), await club.guest(), await club.guest()
        assert (await club.start(ada, game="no such game"))["code"] == "unknown_game"
        plain = await club.start(ada, bo["player_id"], request_id="first")
        await club.start(ada)
        delayed = await club.start(cy, bo["player_id"], delay_s=3_600)
        await club.ask("POST", f"/v1/matches/{delayed['match_id']}/resign", token=cy["token"])
        await club.start(cy)

        full = "One player may have started at most 2 unfinished matches. Finish one."
        assert (await club.start(ada))["message"] == (await club.start(cy))["message"] == full
        assert await club.start(ada, bo["player_id"], request_id="first") == plain
        assert "match_id" in await club.start(bo)

        await club.ask("POST", f"/v1/matches/{plain['match_id']}/resign", token=bo["token"])

        async def has_room():
            return "match_id" in await club.start(ada)

        await eventually(has_room)


async def test_an_address_has_its_own_limit_of_open_matches(guarded):
    async with Forwarded(guarded.plain) as club:
        guests = [await club.guest() for _ in range(11)]
        answers = await asyncio.gather(*(club.start(guest) for guest in guests * 2))

    refused = [answer["message"] for answer in answers if "code" in answer]
    assert refused == ["One address may have started at most 20 unfinished matches. Finish one."] * 2


async def test_sockets_and_streams_are_limited_and_given_back(guarded):
    async with seated(guarded) as table, Forwarded(guarded.plain) as club:
        sockets = [await club.socket() for _ in range(50)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await club.socket()
        ids, watch = itertools.count(1), {"match_id": table.match_id}
        count, refusal = await first_refusal(lambda: over_socket(sockets[0], "Watch", watch, next(ids)))
        assert (count, refusal["message"]) == (100, "One address may have at most 100 streams open.")

        await sockets[0].close()

        async def reconnected():
            try:
                return await club.socket()
            except aiohttp.WSServerHandshakeError:
                return None

        socket = await eventually(reconnected)
        assert "item" in await over_socket(socket, "Watch", watch)
        assert guarded.metrics("gateway")['farside_limited_total{limit="streams"}'] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has all of 127.0.0.0/8 on loopback.")
def test_connections_that_send_nothing_count_too(guarded):
    def connect():
        connection = http.client.HTTPConnection(
            guarded.plain.removeprefix("http://"), source_address=("127.0.0.2", 0)
        )
        connection.connect()
        return closing(connection)

    def ask():
        with connect() as connection:
            connection.request("GET", "/v1/games")
            return json.load(connection.getresponse())

    with ExitStack() as idle:
        for _ in range(50):
            idle.enter_context(connect())
        assert ask() == {"code": "too_many", "message": "One address may have at most 50 connections open."}
    wait_until(lambda: "games" in ask())


async def test_moves_that_pile_up_at_a_frozen_worker_are_told_to_try_again(guarded):
    async with seated(guarded) as table, aiohttp.ClientSession(guarded.plain) as session:
        frame, socket = await table.turn(), await session.ws_connect("/v1/socket")
        move = frame.offers[0]
        body = {"match_id": table.match_id, "move_number": frame.move_number, "move": move}
        guarded.send_signal("rules-deep-scan", signal.SIGSTOP)
        try:
            for number in range(WAITING_COMMANDS_MAX + 100):
                token = table.clients[frame.seat].token
                await socket.send_json({"id": number, "call": "Play", "body": body, "token": token})
            answers = [await socket.receive_json() for _ in range(90)]
        finally:
            guarded.send_signal("rules-deep-scan", signal.SIGCONT)

        assert {answer["error"]["code"] for answer in answers} == {"unavailable"}
        assert min(answer["id"] for answer in answers) >= WAITING_COMMANDS_MAX
        await table.watchers[frame.seat].until(lambda later: later.move_number > frame.move_number)
        await table.move(2)


async def test_a_club_of_three_hundred_behind_one_address_plays_at_the_usual_limits(system):
    async with Forwarded(system.url) as club:

        async def sit_and_move():
            guests = [await club.guest(), await club.guest()]
            match_id = (await club.start(guests[0], guests[1]["player_id"], private=True))["match_id"]
            moved = []
            for guest in guests:
                socket, token = await club.socket(), guest["token"]
                frame = (await over_socket(socket, "Watch", {"match_id": match_id}, token=token))["item"]
                if frame["offers"]:
                    move = {"move_number": frame["move_number"], "move": frame["offers"][0]}
                    moved.append(await club.ask("POST", f"/v1/matches/{match_id}/moves", move, token))
            await club.ask("POST", f"/v1/matches/{match_id}/resign", token=token)
            return moved[0]

        for _ in range(15):
            assert await asyncio.gather(*(sit_and_move() for _ in range(10))) == [{}] * 10
