"""The socket's framing, with bytes written by hand."""

import asyncio
import base64
import json
import os
import socket
import struct
from contextlib import asynccontextmanager

import aiohttp
import pytest

from farside.gateway.api import REQUEST_BYTES_MAX
from farside.gateway.fanout import OWED_FRAMES_MAX, WATCHERS_PER_TURN_MAX, Fanout

TEXT, BINARY, CLOSE, PING, PONG, FINAL = 1, 2, 8, 9, 10, 0x80
HANDSHAKE = (
    b"GET /v1/socket HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %b\r\n\r\n" % base64.b64encode(os.urandom(16))
)


def frame(first, payload):
    size, mask = len(payload), os.urandom(4)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes([first]) + length + mask + bytes(byte ^ mask[at % 4] for at, byte in enumerate(payload))


def ping_call(call_id, padding=0):
    return json.dumps({"id": call_id, "call": "Ping"}).encode() + b" " * padding


@asynccontextmanager
async def raw_socket(system):
    reader, writer = await asyncio.open_connection("127.0.0.1", system.port)
    writer.write(HANDSHAKE)
    assert b" 101 " in await reader.readuntil(b"\r\n\r\n")

    async def receive():
        first, size = await reader.readexactly(2)
        return first & 0x0F, await reader.readexactly(size)

    try:
        yield writer, receive, reader
    finally:
        writer.close()


async def test_messages_are_read_however_they_are_split_or_joined(system):
    async with raw_socket(system) as (writer, receive, _):
        for byte in frame(FINAL | TEXT, ping_call(1, padding=200)):
            writer.write(bytes([byte]))
            await asyncio.sleep(0)
        whole = ping_call(3)
        writer.write(
            frame(FINAL | BINARY, ping_call(2))
            + frame(TEXT, b"")
            + frame(0, whole[:5])
            + frame(FINAL | PING, b"there?")
            + frame(FINAL, whole[5:])
            + frame(FINAL | CLOSE, b"")
        )

        assert [await receive() for _ in range(5)] == [
            (TEXT, b'{"id":1,"ok":{}}'),
            (TEXT, b'{"id":2,"ok":{}}'),
            (PONG, b"there?"),
            (TEXT, b'{"id":3,"ok":{}}'),
            (CLOSE, (1000).to_bytes(2)),
        ]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (b"\x81\x02{}", 1002),
        (frame(FINAL | 0x40 | TEXT, b"{}"), 1002),
        (frame(FINAL, b"{}"), 1002),
        (frame(TEXT, b"{") + frame(FINAL | TEXT, b"}"), 1002),
        (frame(FINAL | 3, b""), 1002),
        (frame(PING, b""), 1002),
        (b"\x81\xff" + (2**62).to_bytes(8) + b"mask", 1009),
        (frame(TEXT, bytes(REQUEST_BYTES_MAX - 1)) + frame(0, b"ab"), 1009),
        (frame(FINAL | TEXT, b'"\xed\xa0\x80"'), 1007),
        (frame(TEXT, b"\xc3") + frame(FINAL, b"("), 1007),
        (frame(FINAL | CLOSE, (1000).to_bytes(2) + b"\xff"), 1007),
        (frame(FINAL | CLOSE, b"\x03"), 1002),
    ],
    ids=[
        *("unmasked", "extension", "stray", "nested", "opcode", "split ping", "huge", "huge in parts"),
        *("surrogate", "bad text in parts", "bad reason", "half a code"),
    ],
)
async def test_a_broken_frame_closes_the_socket_with_its_code(system, sent, code):
    async with raw_socket(system) as (writer, receive, reader):
        writer.write(sent)

        opcode, payload = await receive()

        assert (opcode, int.from_bytes(payload[:2]), await reader.read()) == (CLOSE, code, b"")


async def test_a_close_code_is_echoed_if_it_may_be_sent(system):
    allowed, forbidden = (1000, 1003, 1007, 1014, 3000, 4999), (0, 999, 1004, 1005, 1006, 1015, 2999, 5000)
    for code in (*allowed, *forbidden):
        async with raw_socket(system) as (writer, receive, _):
            writer.write(frame(FINAL | CLOSE, code.to_bytes(2) + "adiós".encode()))
            assert int.from_bytes((await receive())[1][:2]) == (code if code in allowed else 1002)


async def test_a_character_may_be_split_between_frames(system):
    call = '{"id":1,"call":"Ping","token":"é"}'.encode()
    async with raw_socket(system) as (writer, receive, _):
        writer.write(frame(TEXT, call[:-3]) + frame(FINAL, call[-3:]) + frame(FINAL | TEXT, call))
        assert [await receive(), await receive()] == [(TEXT, b'{"id":1,"ok":{}}')] * 2


async def test_a_client_that_drops_during_the_handshake_is_no_fault_of_ours(system):
    before = len(system.log("gateway"))
    for number in range(200):
        with socket.create_connection(("127.0.0.1", system.port)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", number % 2, 0))
            connection.sendall(HANDSHAKE)
    async with raw_socket(system) as (writer, receive, _):
        writer.write(frame(FINAL | TEXT, ping_call(1)))
        await receive()
    assert '"error"' not in system.log("gateway")[before:]


async def test_a_page_of_another_site_gets_no_socket(system):
    async with aiohttp.ClientSession(system.url) as http:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect("/v1/socket", origin="https://elsewhere.example")


async def test_spectators_are_told_in_order_and_let_other_work_in_between():
    fanout, watchers, told, seen_between = Fanout(), range(3 * WATCHERS_PER_TURN_MAX), [], set()

    for number in (1, 2):
        assert fanout.serve(watchers, lambda watcher, number=number: told.append((number, watcher)))
    assert not fanout.serve(range(OWED_FRAMES_MAX), told.append)
    while len(told) < 2 * len(watchers):
        seen_between.add(len(told))
        await asyncio.sleep(0)

    assert told == [(number, watcher) for number in (1, 2) for watcher in watchers]
    assert seen_between == set(range(0, len(told), WATCHERS_PER_TURN_MAX))
