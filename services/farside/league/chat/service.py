"""ChatService's calls."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import Any, NamedTuple, cast, get_args

from farside.league.chat import access, lines, orders
from farside.league.chat.access import Access, Reader
from farside.league.chat.orders import Order, Orders
from farside.league.context import Company, League
from farside.league.core.aggregates import Aggregates
from farside.league.core.rates import Rate
from farside.league.relay import Handler
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_request_id, clean_line, clean_reason
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import keys, matches
from farside.v1 import chat_pb2 as pb
from farside.v1 import match_pb2, table_pb2

LINE_CHARACTERS_MAX = 500
LINES_IN_A_BURST_MAX, BURST_S = 10, 10
ORDERS_AN_HOUR_MAX = 1_000
REVIEW_S = 20.0
"""Nothing rings when a match ends or its delay runs out, so a quiet stream looks again this often."""
UPDATE_EVERY_S_MIN = 0.1


class _Room(NamedTuple):
    name: str
    match: table_pb2.Match | None
    company: Company | None
    governed_by: tuple[str, ...]
    """The rooms whose orders hold here: itself, and its event."""


class _Standing(NamedTuple):
    """How one reader stands in a room."""

    room: _Room
    access: Access
    orders: Orders
    moderates: bool


def install(league: League) -> dict[str, Handler]:
    chat = Chat(league)
    return {
        "SendChat": chat.send,
        "GetChat": chat.get,
        "WatchChat": chat.watch,
        "ModerateChat": chat.moderate,
    }


class Chat:
    def __init__(self, league: League) -> None:
        self._league = league
        self._lines = lines.Lines(league.store)
        self._orders: Aggregates[Orders, Order] = Aggregates(
            league.store, "chat", Order, lambda _: Orders(), orders.evolve
        )
        self._burst = Rate(league.store, "lines of chat", LINES_IN_A_BURST_MAX, BURST_S)
        self._ordering = Rate(league.store, "orders", ORDERS_AN_HOUR_MAX, 3_600)
        league.erasers.append(self._lines.erase)
        league.rebuilders.append(self._orders.rebuild)

    async def send(self, caller: Caller, request: pb.SendChatRequest) -> pb.ChatLine:
        me, text = caller.signed_in(), clean_line(request.text, "A line", LINE_CHARACTERS_MAX)
        check_request_id(request.request_id)
        room, allowed, *_ = await self._standing(caller, request)
        if not allowed.writes:
            raise Refusal("forbidden", allowed.silenced)
        await self._burst.take(me)
        line = await self._lines.say(
            room.name, allowed.writes, me, text, request.request_id or secrets.token_hex(8)
        )
        await self._league.players.fill_in([line.player])
        return line

    async def get(self, caller: Caller, request: pb.GetChatRequest) -> pb.Chat:
        return await self._news(await self._standing(caller, request), {})

    async def watch(self, caller: Caller, request: pb.WatchChatRequest) -> AsyncIterator[pb.Chat]:
        last_ids: dict[str, str] = {}
        told = None
        standing = await self._standing(caller, request)
        while True:
            room, reads = standing.room, standing.access.reads
            topics = [
                *map(self._orders.topic, room.governed_by),
                *(lines.topic(room.name, each) for each in reads),
            ]
            with self._league.bell.listening(*topics) as listener:
                while standing.access.reads == reads:
                    chat = await self._news(standing, last_ids)
                    state = (chat.channel, chat.silenced, chat.off, [each.player_id for each in chat.muted])
                    if chat.lines or state != told:
                        told = state
                        yield chat
                        await asyncio.sleep(UPDATE_EVERY_S_MIN)
                    await listener.rung(REVIEW_S)
                    standing = await self._standing(caller, request)

    async def moderate(self, caller: Caller, request: pb.ModerateChatRequest) -> pb.ModerateChatResponse:
        me, room = caller.signed_in(), await self._room(request)
        if not (room.company and me in room.company.directors) and not await self._league.players.is_admin(
            me
        ):
            raise Refusal("forbidden", "Only an admin, or the event's director, may moderate this chat.")
        if request.order not in get_args(orders.Word):
            raise Refusal("bad_request", "order must be 'mute', 'unmute', 'off' or 'on'.")
        about_player = request.order in ("mute", "unmute")
        player_id = (await self._league.players.find(request.player_id))[1].player_id if about_player else ""
        order = Order(cast(orders.Word, request.order), me, now_ms(), player_id, clean_reason(request.reason))
        await self._ordering.take(me)
        await self._orders.change(room.name, lambda now: [] if orders.evolve(now, order) == now else [order])
        return pb.ModerateChatResponse()

    async def _room(self, request: Any) -> _Room:
        if bool(request.match_id) == bool(request.event_id):
            raise Refusal("bad_request", "Name a room by either match_id or event_id.")
        if request.event_id:
            if (company := await self._league.company(request.event_id)) is None:
                raise Refusal("not_found", f"There is no event {request.event_id[:70]!r}.")
            return _Room(name := f"event.{request.event_id}", None, company, (name,))
        if not keys.MATCH_ID.fullmatch(request.match_id):
            raise Refusal("not_found", f"There is no match {request.match_id[:70]!r}.")
        (match,) = await matches.describe(self._league.store, [request.match_id])
        if match is None:
            match = await self._league.matches.call(
                "Describe", match_pb2.DescribeRequest(match_id=request.match_id)
            )
            # Someone who reads along could still take an open seat.
            if match.status == "waiting":
                raise Refusal("not_started", "The match is waiting for its players.")
        name = f"match.{match.match_id}"
        if not match.event_id:
            return _Room(name, match, None, (name,))
        return _Room(
            name, match, await self._league.company(match.event_id), (name, f"event.{match.event_id}")
        )

    async def _standing(self, caller: Caller, request: Any) -> _Standing:
        me, room = caller.player_id, await self._room(request)
        profile = (await self._league.players.profiles([me])).get(me) if me else None
        directs = bool(room.company and me in room.company.directors)
        reader = Reader(me, profile.created_ms, directs or profile.admin) if profile else Reader()
        if room.match:
            allowed = access.at_table(room.match, room.company, reader, now_ms())
        else:
            assert room.company
            allowed = access.in_event(room.company, reader)

        given = [await self._orders.get(each) for each in room.governed_by]
        ordered = Orders(any(each.off for each in given), frozenset().union(*(each.muted for each in given)))
        if allowed.writes and not reader.moderates and (ordered.off or me in ordered.muted):
            why = "This chat has been switched off." if ordered.off else "You have been muted in this chat."
            allowed = Access(allowed.reads, silenced=why)
        return _Standing(room, allowed, ordered, reader.moderates)

    async def _news(self, standing: _Standing, last_ids: dict[str, str]) -> pb.Chat:
        """The room, with the lines after `last_ids`, which it moves on."""
        room, allowed, ordered, moderates = standing
        news = await self._lines.read(
            room.name, {channel: last_ids.get(channel, "") for channel in allowed.reads}
        )
        last_ids.update((line.channel, line.line_id) for line in news)
        chat = pb.Chat(
            lines=[line for line in news if moderates or line.player.player_id not in ordered.muted],
            channel=allowed.writes,
            silenced=allowed.silenced,
            off=ordered.off,
            muted=[table_pb2.Player(player_id=each) for each in sorted(ordered.muted) if moderates],
        )
        await self._league.players.fill_in([*chat.muted, *(line.player for line in chat.lines)])
        return chat
