"""Challenging a player. A challenge is an invitation whose one open seat is kept for them."""

import asyncio
import hashlib
import random
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from msgspec.structs import replace

from farside.league.lobby.offers import present
from farside.league.players.directory import Players
from farside.league.players.model import Player
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_request_id
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT
from farside.store import matches, offers
from farside.store.connection import Store
from farside.store.league import lobby
from farside.store.league.games import GameCatalog
from farside.store.league.rates import RateLimit
from farside.store.owners import Owners
from farside.store.players import Blocks, Profile, blocks
from farside.text import isolated
from farside.v1.lobby_pb2 import CreateChallengeRequest
from farside.v1.match_pb2 import CreateRequest
from farside.v1.table_pb2 import CheckOptionsRequest, Match

SENT_WAITING_MAX, RECEIVED_WAITING_MAX = 5, 10
SENT_PER_HOUR_MAX, SENT_TO_ONE_PER_HOUR_MAX = 30, 6
NOTICES_PER_HOUR_MAX = 6
"""To one player, however many challenge them. Later challenges are only shown on the site."""

Tell = Callable[[Player, Match], Awaitable[None]]


def _waiting(found: Sequence[Match]) -> list[Match]:
    return [each for each in found if each.challenge and each.status == "waiting"]


def check_may_challenge(me: Player, other: Player, mine: Sequence[Match], theirs: Sequence[Match]) -> None:
    """Pure. It never asks whether anyone is playing, and a block is refused just as no challenges are."""
    assert other.profile
    name = isolated(other.profile.name)
    between = [each for each in mine if each.challenge and other.player_id in offers.concerned(each)]
    if other.player_id == me.player_id:
        raise Refusal("bad_request", "You can't challenge yourself.")
    if other.player_id in me.blocks.blocked:
        raise Refusal("forbidden", f"You have blocked {name}. Unblock them to share a table.")
    for each in _waiting(between):
        if each.maker_id == me.player_id:
            raise Refusal(
                "conflict", f"You have challenged {name} already. Wait, or withdraw that challenge."
            )
        raise Refusal("conflict", f"{name} has challenged you already. Answer that challenge first.")
    if any(each.maker_id == me.player_id and each.cancellation.cause == "declined" for each in between):
        raise Refusal("too_many", f"{name} has just declined. You can ask again ten minutes after that.")
    if sum(each.maker_id == me.player_id for each in _waiting(mine)) >= SENT_WAITING_MAX:
        raise Refusal("too_many", f"At most {SENT_WAITING_MAX} of your challenges can wait. Withdraw one.")
    is_swamped = sum(each.maker_id != other.player_id for each in _waiting(theirs)) >= RECEIVED_WAITING_MAX
    if other.no_challenges or other.profile.banned or is_swamped or me.player_id in other.blocks.blocked:
        raise Refusal("forbidden", f"{name} isn't taking challenges just now.")


class Challenges:
    def __init__(
        self, store: Store, players: Players, games: GameCatalog, owners: Owners, tell: Tell
    ) -> None:
        self._store, self._players, self._games, self._owners, self._tell = (
            store,
            players,
            games,
            owners,
            tell,
        )
        self._sent = RateLimit(store, "challenges", SENT_PER_HOUR_MAX, 3_600)
        self._sent_to_one = RateLimit(store, "challenges to this player", SENT_TO_ONE_PER_HOUR_MAX, 3_600)
        self._notices = RateLimit(store, "notices of challenges", NOTICES_PER_HOUR_MAX, 3_600)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create_challenge(self, caller: Caller, request: CreateChallengeRequest) -> Match:
        me = caller.signed_in()
        check_request_id(request.request_id)
        chosen = f"challenge {me} {request.request_id}" if request.request_id else secrets.token_hex(16)
        match_id = "m" + hashlib.sha256(chosen.encode()).hexdigest()[:20]
        async with self._locks.setdefault(me, asyncio.Lock()):
            offer = await offers.read(self._store, match_id)
            match = offer.match if offer else await matches.find(self._store, match_id)
            match = match or await self._create(me, match_id, request)
        await present(self._players, [match], me)
        return match

    async def _create(self, me: str, match_id: str, request: CreateChallengeRequest) -> Match:
        (challenger, _), (other, profile) = (
            await self._players.find(me),
            await self._players.find_survivor(request.player_id),
        )
        mine, theirs = [await lobby.offers_of(self._store, each) for each in (me, other.player_id)]
        # A block may name a record that has been merged since.
        known = await blocks(self._store, [me, other.player_id])
        challenger, other = (replace(e, blocks=known.get(e.player_id, Blocks())) for e in (challenger, other))
        check_may_challenge(challenger, other, mine, theirs)
        wanted = await self._request(me, profile, match_id, request)
        # Tried first, so that a mistake in the options uses up none of the hour's challenges.
        await self._owners.call("Create", wanted)
        await self._sent.take(me)
        await self._sent_to_one.take(f"{me} {other.player_id}")
        wanted.dry_run = False
        match: Match = await self._owners.call("Create", wanted)
        if other.notices or other.devices:
            with suppress(Refusal):
                await self._notices.take(other.player_id)
                await self._players.fill_in(match.players)
                await self._tell(other, match)
        return match

    async def _request(
        self, me: str, other: Profile, match_id: str, asked: CreateChallengeRequest
    ) -> CreateRequest:
        game = await self._games.get(asked.game)
        bots = max(0, game.min_players - 2)
        if game.max_players < 2 or (bots and not game.bots):
            raise Refusal("bad_request", f"{game.title} can't be played by two people.")
        seats = [me, other.player_id]
        seats += (BOT_PREFIX + ("sensible" if "sensible" in game.bots else game.bots[0]) for _ in range(bots))
        terms = CheckOptionsRequest(game=game.id, seats=len(seats), options=asked.options)
        sides = (await self._owners.call("CheckOptions", terms)).sides if bots else ()
        random.shuffle(seats)
        # A challenge is between rivals.
        while sides and sides[seats.index(me)] == sides[seats.index(other.player_id)]:
            random.shuffle(seats)
        return CreateRequest(
            match_id=match_id,
            game=game.id,
            players=[OPEN_SEAT if each == other.player_id else each for each in seats],
            invited=seats,
            options=asked.options,
            clock=asked.clock,
            settings=asked.settings,
            maker_id=me,
            challenge=True,
            dry_run=True,
        )
