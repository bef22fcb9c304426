"""The lines of each channel: a short stream of ids and text, with no names."""

import hashlib
import re
from collections.abc import Mapping

from farside.store.commands import keys_in
from farside.store.connection import Script, Store
from farside.store.league import archived_chat
from farside.store.league.archived_chat import LINES_KEPT as LINES_KEPT
from farside.store.league.archived_chat import Line, lines_in, order_of, spoken_in, stream, together
from farside.store.league.keys import PREFIX
from farside.store.league.pubsub import publish
from farside.v1 import chat_pb2 as pb
from farside.v1.table_pb2 import Player

KEPT_S = 90 * 86_400
REQUEST_KEPT_S = 3_600
LINE_ID = re.compile(r"[a-z]{1,10}-[0-9]{1,15}-[0-9]{1,15}")

_SAY = Script("say")


def channel_topic(room: str, channel: str) -> str:
    return stream(room, channel).removeprefix(PREFIX)


def _line(channel: str, line: Line) -> pb.ChatLine:
    entry_id, player_id, text, role = line
    return pb.ChatLine(
        line_id=f"{channel}-{entry_id}",
        channel=channel,
        player=Player(player_id=player_id),
        text=text,
        sent_ms=order_of(entry_id)[0],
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
            [stream(room, channel), spoken_in(player_id), said, *keys_in(announcement)],
            *(player_id, text, LINES_KEPT, KEPT_S, REQUEST_KEPT_S, role),
            *announcement,
        )
        return _line(channel, Line(entry_id.decode(), player_id, text, role))

    async def read(self, room: str, last_ids: Mapping[str, str]) -> list[pb.ChatLine]:
        """For each channel, the lines after the one with that id, or all of them for "". Oldest first."""
        starts = [(each, "(" + last.partition("-")[2] if last else "-") for each, last in last_ids.items()]
        pages = await self._store.calls([("XRANGE", stream(room, each), at, "+") for each, at in starts])
        archived = await archived_chat.read(self._store, room)
        lines = [
            _line(channel, line)
            for (channel, last), page in zip(last_ids.items(), pages, strict=True)
            for line in together(archived.get(channel, ()), lines_in(page))
            if not last or order_of(line.entry_id) > order_of(last.partition("-")[2])
        ]
        return sorted(lines, key=lambda line: line.sent_ms)

    async def erase(self, player_id: str) -> None:
        """What someone wrote may name them, so it goes with them."""
        for channel in await self._store.call("SMEMBERS", spoken_in(player_id)):
            kept = await self._store.call("XRANGE", channel, "-", "+")
            if theirs := [entry_id for entry_id, fields in kept if fields[0] == player_id.encode()]:
                await self._store.call("XDEL", channel, *theirs)
        await self._store.call("DEL", spoken_in(player_id))
