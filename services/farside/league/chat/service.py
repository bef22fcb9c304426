"""ChatService's calls."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import cast, get_args

from msgspec.structs import replace

from farside.league.chat import partners
from farside.league.chat.restrictions import ChatOrder, Word, evolve
from farside.league.chat.rooms import Membership, Room, Rooms
from farside.league.chat.view import ChatView, channels
from farside.league.players.directory import Players
from farside.league.players.moderation import Moderation
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_request_id, clean_line, clean_reason
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import merges
from farside.store.connection import Store
from farside.store.league import player_index
from farside.store.league.chat import LINE_ID, Lines, channel_topic
from farside.store.league.pubsub import PubSub
from farside.store.league.rates import RateLimit
from farside.v1 import chat_pb2 as pb

LINE_CHARACTERS_MAX = 500
LINES_IN_A_BURST_MAX, BURST_S = 10, 10
ORDERS_AN_HOUR_MAX = 1_000
REVIEW_S, REVIEW_S_MIN = 20.0, 0.5
"""Nothing is published when a match ends or its delay runs out, so a quiet stream looks again this often."""
UPDATE_EVERY_S_MIN = 0.1


class ChatCalls:
    def __init__(
        self, store: Store, pubsub: PubSub, players: Players, rooms: Rooms, moderation: Moderation
    ) -> None:
        self._store, self._pubsub, self._players, self._moderation = store, pubsub, players, moderation
        self.rooms, self.lines = rooms, Lines(store)
        self._burst = RateLimit(store, "lines of chat", LINES_IN_A_BURST_MAX, BURST_S)
        self._ordering = RateLimit(store, "orders", ORDERS_AN_HOUR_MAX, 3_600)

    async def send_chat(self, caller: Caller, request: pb.SendChatRequest) -> pb.ChatLine:
        me, text = caller.signed_in(), clean_line(request.text, "A line", LINE_CHARACTERS_MAX)
        check_request_id(request.request_id)
        room, _, allowed, _ = await self.rooms.membership(me, request.match_id, request.event_id)
        if not allowed.writes:
            raise Refusal("forbidden", allowed.silenced)
        await self._burst.take(me)
        await self.rooms.check_no_private_line(me, room)
        line = await self.lines.say(
            room.name, allowed.writes, me, text, request.request_id or secrets.token_hex(8), allowed.role
        )
        await self._players.fill_in([line.player])
        return line

    async def get_chat(self, caller: Caller, request: pb.GetChatRequest) -> pb.Chat:
        membership = await self.rooms.membership(caller.player_id, request.match_id, request.event_id)
        return await ChatView(self._store).news(membership)

    async def watch_chat(self, caller: Caller, request: pb.WatchChatRequest) -> AsyncIterator[pb.Chat]:
        me, view, told = caller.player_id, ChatView(self._store), None
        topics: set[str] = set()
        while True:
            with self._pubsub.listening(*topics) as listener:
                while True:
                    membership = await self.rooms.membership(me, request.match_id, request.event_id)
                    chat = await view.news(membership)
                    state = (chat.silenced, chat.audience, chat.moderates, chat.off, list(chat.muted))
                    if chat.lines or chat.removed or chat.changed or state != told:
                        told = state
                        yield chat
                        await asyncio.sleep(UPDATE_EVERY_S_MIN)
                    if (wanted := self._topics(membership, view)) != topics:
                        topics = wanted
                        break
                    left_s = membership.room.delay_left_ms / 1000 or REVIEW_S
                    await listener.notified(max(REVIEW_S_MIN, min(REVIEW_S, left_s)))

    def _topics(self, membership: Membership, view: ChatView) -> set[str]:
        room = membership.room
        return {
            *map(self.rooms.orders.topic, room.governed_by),
            *(channel_topic(room.name, each) for each in channels(membership)),
            *map(player_index.topic, {membership.reader.player_id, *view.writers}),
        }

    async def moderate_chat(self, caller: Caller, request: pb.ModerateChatRequest) -> pb.ModerateChatResponse:
        me, word = caller.signed_in(), cast(Word, request.order)
        if request.everywhere:
            if word not in ("mute", "unmute") or request.match_id or request.event_id:
                raise Refusal("bad_request", "everywhere goes with 'mute' or 'unmute', and with no room.")
            await self._check_no_stake(me, request)
            await self._moderation.mute(caller, request.player_id, request.reason, lift=word == "unmute")
            return pb.ModerateChatResponse()
        room = await self.rooms.find(request.match_id, request.event_id)
        directs = room.people and me in room.people.directors
        if not directs and not await self._players.is_admin(me):
            raise Refusal("forbidden", "Only an admin, or the event's director, may moderate this chat.")
        if word not in get_args(Word):
            raise Refusal("bad_request", "order must be 'mute', 'unmute', 'remove', 'off' or 'on'.")
        about_player = word in ("mute", "unmute")
        player_id = (
            (await self._players.find_survivor(request.player_id))[1].player_id if about_player else ""
        )
        line_id = request.line_id if word == "remove" else ""
        if word == "remove" and not LINE_ID.fullmatch(line_id):
            raise Refusal("bad_request", "To remove a line, give its line_id.")
        if word == "unmute":
            await self._check_not_muted_by_tournament(room, player_id)
        await self._check_no_stake(me, request)
        await self._ordering.take(me)
        order = ChatOrder(word, me, now_ms(), player_id, clean_reason(request.reason), line_id)
        former = await merges.former_ids(self._store, player_id) if word == "unmute" else ()
        orders = [order, *(replace(order, player_id=each) for each in former)]
        await self.rooms.orders.change(room.name, lambda now: [e for e in orders if evolve(now, e) != now])
        return pb.ModerateChatResponse()

    async def _check_no_stake(self, me: str, order: pb.ModerateChatRequest) -> None:
        """Or a moderator could take a line down as soon as their partner had read it."""
        for match in await self.rooms.partner_matches(me):
            side = partners.own_side(match, me)
            muted = order.player_id and (await self._players.find_survivor(order.player_id))[1].player_id
            if order.match_id == match.match_id or muted in side:
                raise Refusal(
                    "forbidden",
                    "While you play with a partner, you can't moderate that table or your own side.",
                )

    async def _check_not_muted_by_tournament(self, room: Room, player_id: str) -> None:
        for tournament_room in room.governed_by[1:]:
            if player_id in (await self.rooms.orders.get(tournament_room)).muted:
                raise Refusal(
                    "conflict", "They are muted in the whole event. Unmute them in the event's chat."
                )
