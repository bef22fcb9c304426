"""What crosses the wire to a rival and a spectator, read from the socket."""

import asyncio
import json
import re
from contextlib import suppress

import pytest

from farside.client import AsyncClient
from farside.store import keys
from farside.v1.table_pb2 import Frame
from tests.support.tables import TRANSPORTS, seated, store_of


class Tap:
    """A TCP relay that keeps all that the gateway sends."""

    def __init__(self, port):
        self.port = port
        self.heard = bytearray()

    async def relay(self, client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self.port)

        async def copy(reader, writer, kept):
            with suppress(OSError):
                while data := await reader.read(65536):
                    kept += data
                    writer.write(data)
            writer.close()

        await asyncio.gather(
            copy(client_reader, server_writer, bytearray()), copy(server_reader, client_writer, self.heard)
        )


async def tapped(table, system, transport, token=None):
    tap = Tap(int(system.grpc.rpartition(":")[2]) if transport == "grpc" else system.port)
    server = await asyncio.start_server(tap.relay, "127.0.0.1", 0)
    table.callback(server.close)
    url = f"{'grpc' if transport == 'grpc' else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    return tap, await table.enter_async_context(AsyncClient(url, token, transport=transport))


def secrets_of(entries, hidden_from):
    """The bytes of every event that isn't for the viewer, unless one that is for them looks the same."""
    told = [each for entry in entries for each in entry.get("events", ())]

    def text(for_viewer):
        chosen = [event for to, event in told if (to == "public" or hidden_from in list(to)) == for_viewer]
        return {json.dumps(event, separators=(",", ":")).encode() for event in chosen}

    return text(False) - text(True)


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_a_rival_and_a_spectator_receive_no_secret(system, transport):
    async with seated(system) as table:
        taps = {
            0: await tapped(table, system, transport, table.clients[0].token),
            1: await tapped(table, system, transport, table.clients[1].token),
            None: await tapped(table, system, transport),
        }
        watchers = {viewer: [await table.watch(client)] for viewer, (_, client) in taps.items()}
        await table.move(30)
        for viewer, (_, client) in taps.items():
            watchers[viewer] += [await table.watch(client), await table.watch(client, after_frame=3)]
            latest = await client.get_frame(table.match_id)
            await watchers[viewer][0].until(lambda frame, latest=latest: frame.frame == latest.frame)
            await client.get_match(table.match_id)
            await client.list_matches(player_id=table.ids[0])

        with store_of(system) as store:
            stored = store.xrange(keys.keys_of(table.match_id).stream(table.match_id))
    header, *entries = [json.loads(fields[b"r"]) for _, fields in stored]
    seed = header["setup"]["seed"]

    for viewer, (tap, _) in taps.items():
        hidden = secrets_of(entries, viewer)
        assert any(b"cards_seen" in each for each in hidden)
        assert any(b"canisters_filled" in each for each in hidden)
        assert [each for each in (*hidden, seed.encode(), bytes.fromhex(seed)) if each in tap.heard] == []
        assert not re.search(rb'"0-\d+"|"(seed|told|draws|numbers|version)"', tap.heard)
        for frame in (frame for watcher in watchers[viewer] for frame in watcher.frames):
            view = frame.view
            assert [bool(hand) for seat, hand in enumerate(view["hands"]) if seat != viewer] in ([0], [0, 0])
            for canister, cubes in enumerate(view["cubes"]):
                assert cubes is None or viewer in view["opened_by"][canister]
    # The same search does find a secret where it is meant to go.
    assert any(each in taps[1][0].heard for each in secrets_of(entries, 0))


def test_a_frame_has_only_these_fields():
    """A new one must be thought about: can it count, time or size something hidden?"""
    assert list(Frame.DESCRIPTOR.fields_by_name) == [
        *("frame", "seat", "at_ms", "events", "log", "view", "move_number", "offers"),
        *("waiting_for", "clocks", "timers", "resigned", "paused", "result", "remarks", "warning"),
        "ready_check",
    ]
