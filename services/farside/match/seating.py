"""Starting matches, at once or when the invited players have all joined."""

import asyncio
import hmac
import secrets
import time
from weakref import WeakValueDictionary

import msgspec

from farside.match import metrics
from farside.match.games import HostedGame
from farside.match.owner import Owner, no_such_match
from farside.match.sequencer import Sequencer
from farside.runtime import rpc
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT, bit
from farside.store import keys, matches
from farside.store.records import Header
from farside.store.streams import Append, WrongVersion
from farside.v1 import table_pb2
from farside.v1.match_pb2 import CreateManyRequest, CreateManyResponse, CreateRequest, JoinRequest
from farside.v1.rules_pb2 import Job, Verdict

MATCH_FILE_FORMAT = 1
"""An export carries this number, which is the match file's and not the store's."""
INVITATION_LIFE_S = 7 * 86_400
SEATS_MAX = 32
CASTERS_MAX = 8
DELAY_S_MAX = 3_600
BOT_PACE_MS_MAX = 10_000
OPTIONS_BYTES_MAX = 32 * 1024


def _people(request: CreateRequest) -> list[str]:
    return [player for player in request.players if player != OPEN_SEAT and not player.startswith(BOT_PREFIX)]


def _check(request: CreateRequest, game: HostedGame) -> None:
    people = _people(request)
    faults = {
        "A match id is 8 to 64 letters, digits, '-' or '_'.": not keys.MATCH_ID.fullmatch(request.match_id),
        f"A table has at most {SEATS_MAX} seats.": len(request.players) > SEATS_MAX,
        "One player can't take two seats.": len(set(people)) < len(people),
        f"A match has at most {CASTERS_MAX} casters.": len(request.casters) > CASTERS_MAX,
        "A caster sees every secret, so no player can be one.": bool(set(people) & set(request.casters)),
        f"delay_s must be from 0 to {DELAY_S_MAX}.": not 0 <= request.delay_s <= DELAY_S_MAX,
        f"bot_pace_ms must be from 0 to {BOT_PACE_MS_MAX}.": not 0 <= request.bot_pace_ms <= BOT_PACE_MS_MAX,
        f"options may take at most {OPTIONS_BYTES_MAX} bytes.": len(request.options) > OPTIONS_BYTES_MAX,
        "A seed is 32 bytes.": any(
            len(seed) != 32 for seed in [request.seed or bytes(32), *request.rerolls.values()]
        ),
    }
    for message, found in faults.items():
        if found:
            raise Refusal("bad_request", message)
    for player in request.players:
        if player.startswith(BOT_PREFIX) and player.removeprefix(BOT_PREFIX) not in game.card.bots:
            known = ", ".join(BOT_PREFIX + name for name in game.card.bots)
            raise Refusal("unknown_player", f"{game.card.title} has no {player[:40]!r}. It has: {known}.")


class Seating:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def describe(self, match_id: str, reader: str = "") -> table_pb2.Match:
        if keys.MATCH_ID.fullmatch(match_id):
            # The invitation first: the start swaps it for the summary, so in this order one is always found.
            if invited := await self._invitation(match_id):
                matches.seat_reader(invited[1], reader)
                return invited[1]
            if match := (await matches.describe(self._owner.store, [match_id], reader))[0]:
                return match
        raise no_such_match(match_id)

    async def waiting_in_list(self, match_id: str, player_id: str, reader: str) -> table_pb2.Match | None:
        """A match in a player's list that hadn't started. One whose invitation has lapsed leaves the list."""
        try:
            return await self.describe(match_id, reader)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
        index = keys.keys_of(match_id).index(finished=False, player_id=player_id)
        await self._owner.store.call("ZREM", index, match_id)
        return None

    async def create(self, request: CreateRequest) -> table_pb2.Match:
        game = self._owner.games.get(request.game)
        _check(request, game)
        async with self._turns.setdefault(request.match_id, asyncio.Lock()):
            try:
                if OPEN_SEAT in request.players and not request.dry_run:
                    return await self._invite(request, game)
                return await self._start(request, game)
            except WrongVersion:
                return await self.describe(request.match_id)

    async def create_many(self, batch: CreateManyRequest) -> CreateManyResponse:
        outcomes = await asyncio.gather(*map(self.create, batch.requests), return_exceptions=True)
        response = CreateManyResponse()
        for request, outcome in zip(batch.requests, outcomes, strict=True):
            if isinstance(outcome, BaseException):
                refusal = rpc.as_refusal(outcome if isinstance(outcome, Exception) else TimeoutError())
                response.refusals[request.match_id].code = refusal.code
                response.refusals[request.match_id].message = refusal.message
        return response

    async def join(self, request: JoinRequest) -> table_pb2.Match:
        match_id, player = request.match_id, request.player_id
        unknown = Refusal(
            "not_found", "There is no such invitation. It may have lapsed, or its table be full."
        )
        if not keys.MATCH_ID.fullmatch(match_id):
            raise unknown
        async with self._turns.setdefault(match_id, asyncio.Lock()):
            invited = await self._invitation(match_id)
            if invited is None:
                started = (await matches.describe(self._owner.store, [match_id], player))[0]
                if started and started.HasField("seat"):
                    return started
                raise unknown
            wanted, match = invited
            if not hmac.compare_digest(match.invitation.encode(), request.invitation.encode()):
                raise unknown
            if player not in wanted.players:
                seat = list(wanted.players).index(OPEN_SEAT)
                wanted.players[seat] = match.players[seat].player_id = player
                game = self._owner.games.get(wanted.game)
                _check(wanted, game)
                if OPEN_SEAT in wanted.players:
                    await self._keep_invitation(wanted, match)
                else:
                    await self._start(wanted, game)
            return await self.describe(match_id, player)

    async def _deal(self, request: CreateRequest, game: HostedGame) -> tuple[Header, Verdict]:
        seeded = CreateRequest()
        seeded.CopyFrom(request)
        seeded.seed = request.seed or secrets.token_bytes(32)
        bots = sum(bit(seat) for seat, player in enumerate(request.players) if player.startswith(BOT_PREFIX))
        try:
            verdict = await game.moves.ask(
                kind=Job.KIND_START, match_id=request.match_id, request=seeded, bots=bots
            )
        except Refusal as refusal:
            raise Refusal("rule_failed", refusal.message) if refusal.code == "overrun" else refusal from None
        header = Header(
            format=MATCH_FILE_FORMAT,
            match_id=request.match_id,
            setup=msgspec.Raw(verdict.setup),
            seed_hash=verdict.seed_hash,
            players=list(request.players),
            created_ms=time.time_ns() // 1_000_000,
            began_ms=0,
            private=request.private,
            delay_ms=round(request.delay_s * 1000),
            casters=list(request.casters),
            bot_pace_ms=request.bot_pace_ms,
            rated=request.rated,
            event_id=request.event_id,
            closed=request.closed,
        )
        return header, verdict

    async def _start(self, request: CreateRequest, game: HostedGame) -> table_pb2.Match:
        header, verdict = await self._deal(request, game)
        if not request.dry_run:
            shard = self._owner.shards.of(request.match_id)
            header.began_ms = shard.play_time(game)
            await asyncio.shield(self._begin(self._owner.sequencer(shard, header), verdict))
        return header.summary()

    async def _begin(self, match: Sequencer, start: Verdict) -> None:
        await match.begin(start)
        self._owner.keep(match)
        metrics.MATCHES_STARTED.labels(match.game.id).inc()

    async def _invite(self, request: CreateRequest, game: HostedGame) -> table_pb2.Match:
        if invited := await self._invitation(request.match_id):
            return invited[1]
        # This deal only checks the options. The real one is made when the table is full.
        header, _ = await self._deal(request, game)
        match = header.summary()
        match.status, match.seed_hash = "waiting", ""
        match.invitation = f"{request.match_id}.{secrets.token_hex(8)}"
        await self._keep_invitation(request, match)
        return match

    async def _keep_invitation(self, request: CreateRequest, match: table_pb2.Match) -> None:
        shard = self._owner.shards.of(request.match_id)
        key = shard.keys.invitation(request.match_id)
        commands = [
            ("HSET", key, "request", request.SerializeToString(), "match", match.SerializeToString()),
            ("EXPIRE", key, INVITATION_LIFE_S, "NX"),
            *(
                ("ZADD", shard.keys.index(finished=False, player_id=player), match.created_ms, match.match_id)
                for player in _people(request)
            ),
        ]
        stream = shard.keys.stream(request.match_id)
        await self._owner.appender.append(Append(shard.keys.lease, shard.holder, stream, 0, (), commands))

    async def _invitation(self, match_id: str) -> tuple[CreateRequest, table_pb2.Match] | None:
        key = keys.keys_of(match_id).invitation(match_id)
        request, match = await self._owner.store.call("HMGET", key, "request", "match")
        return (CreateRequest.FromString(request), table_pb2.Match.FromString(match)) if request else None
