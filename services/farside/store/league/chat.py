"""The lines of each channel: a short stream of ids and text, with no names."""

import hashlib
import re
from collections.abc import Mapping

from farside.store.commands import keys_in
from farside.store.connection import Script, Store
from farside.store.league.keys import PREFIX
from farside.store.league.pubsub import publish
from farside.v1 import chat_pb2 as pb
from farside.v1.table_pb2 import Player

LINES_KEPT = 100
KEPT_S = 90 * 86_400
REQUEST_KEPT_S = 3_600
LINE_ID = re.compile(r"[a-z]{1,10}-[0-9]{1,15}-[0-9]{1,15}")

_SAY = Script("say")


def _stream(room: str, channel: str) -> str:
    return f"{PREFIX}chat:{room}:{channel}"


def _spoken_in(player_id: str) -> str:
    return f"{PREFIX}spoken-in:{player_id}"


def channel_topic(room: str, channel: str) -> str:
    return _stream(room, channel).removeprefix(PREFIX)


def _line(channel: str, entry_id: bytes, player_id: str, text: str, role: str = "") -> pb.ChatLine:
    return pb.ChatLine(
        line_id=f"{channel}-{entry_id.decode()}",
        channel=channel,
        player=Player(player_id=player_id),
        text=text,
        sent_ms=int(entry_id.partition(b"-")[0]),
        role=role,
    )


class Lines:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def say(
        self, room: str, channel: str, player_id: str, text: str, request_id: str, role: str = ""
    ) -> pb.ChatLine:
        said = PREFIX + "said:" + hashlib.sha256(f"{player_id} {room} {request_id}".encode()).hexdigest()[:32]
        announcement = publish(channel_topic(room, channel))
        entry_id = await self._store.script(
            _SAY,
            [_stream(room, channel), _spoken_in(player_id), said, *keys_in(announcement)],
            *(player_id, text, LINES_KEPT, KEPT_S, REQUEST_KEPT_S, role),
            *announcement,
        )
        return _line(channel, entry_id, player_id, text, role)

    async def read(self, room: str, last_ids: Mapping[str, str]) -> list[pb.ChatLine]:
        """For each channel, the lines after the one with that id, or all of them for "". Oldest first."""
        starts = [(each, "(" + last.partition("-")[2] if last else "-") for each, last in last_ids.items()]
        pages = await self._store.calls([("XRANGE", _stream(room, each), at, "+") for each, at in starts])
        lines = [
            _line(channel, entry_id, fields[0].decode(), *map(bytes.decode, fields[1::2]))
            for channel, page in zip(last_ids, pages, strict=True)
            for entry_id, fields in page
        ]
        return sorted(lines, key=lambda line: line.sent_ms)

    async def erase(self, player_id: str) -> None:
        """What someone wrote may name them, so it goes with them."""
        for stream in await self._store.call("SMEMBERS", _spoken_in(player_id)):
            kept = await self._store.call("XRANGE", stream, "-", "+")
            if theirs := [entry_id for entry_id, fields in kept if fields[0] == player_id.encode()]:
                await self._store.call("XDEL", stream, *theirs)
        await self._store.call("DEL", _spoken_in(player_id))
