"""Starting matches, at once or when the invited players have all joined."""

import asyncio
import secrets
from weakref import WeakValueDictionary

import msgspec

from farside.match import metrics
from farside.match.cancellation import back_out, has_invitation
from farside.match.games import HostedGame
from farside.match.registry import MatchRegistry
from farside.match.sequencer import Sequencer
from farside.runtime import match_settings, rpc
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal, no_such_match
from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT, bot_bits, people_among
from farside.store import keys, matches, offers, ready_checks, turns
from farside.store.connection import Command
from farside.store.league import lobby
from farside.store.offers import MatchOffer
from farside.store.players import are_apart, blocks
from farside.store.records import Header
from farside.store.streams import Append, WrongVersion
from farside.v1 import match_pb2 as pb
from farside.v1 import table_pb2
from farside.v1.match_pb2 import CreateRequest
from farside.v1.rules_pb2 import Job, Verdict

MATCH_FILE_FORMAT = 1
"""An export carries this number, which is the match file's and not the store's."""
SEATS_MAX = 32
OPTIONS_BYTES_MAX = 32 * 1024


def _is_from_lobby(request: CreateRequest) -> bool:
    return request.open_table or request.challenge


def _check(request: CreateRequest, game: HostedGame) -> None:
    people, settings = people_among(request.players), match_settings.asked_in(request)
    match_settings.check(settings)
    faults = {
        "A match id is 8 to 64 letters, digits, '-' or '_'.": not keys.MATCH_ID.fullmatch(request.match_id),
        f"A table has at most {SEATS_MAX} seats.": len(request.players) > SEATS_MAX,
        "One player can't take two seats.": len(set(people)) < len(people),
        "A caster sees every secret, so no player can be one.": bool(set(people) & set(settings.casters)),
        f"options may take at most {OPTIONS_BYTES_MAX} bytes.": len(request.options) > OPTIONS_BYTES_MAX,
        "An open table can't be private.": request.open_table and settings.private,
        "An open table or a challenge can't have casters.": _is_from_lobby(request)
        and bool(settings.casters),
        "A seed is 32 bytes.": any(
            len(seed) != 32 for seed in [request.seed or bytes(32), *request.rerolls.values()]
        ),
    }
    for message, found in faults.items():
        if found:
            raise Refusal("bad_request", message)
    for player in request.players:
        if player.startswith(BOT_PREFIX) and player.removeprefix(BOT_PREFIX) not in game.manifest.bots:
            known = ", ".join(BOT_PREFIX + name for name in game.manifest.bots)
            raise Refusal("unknown_player", f"{game.manifest.title} has no {player[:40]!r}. It has: {known}.")


def _seat_for(player: str, request: CreateRequest) -> int:
    if not request.invited:
        return list(request.players).index(OPEN_SEAT)
    if player not in request.invited:
        if request.challenge:
            raise Refusal("forbidden", "This challenge is for someone else.")
        raise Refusal("forbidden", "A rematch's seats are kept for the players of the match before it.")
    return list(request.invited).index(player)


def _check_seat(seat: int, request: CreateRequest) -> None:
    if request.invited:
        raise Refusal("bad_request", "Each of this match's seats is kept for one player, so give no seat.")
    if not 0 <= seat < len(request.players):
        raise Refusal(
            "bad_request", f"There is no seat {seat}. Seats go from 0 to {len(request.players) - 1}."
        )
    if people_among([request.players[seat]]):
        raise Refusal("conflict", "That seat has been taken. Choose another.")


class MatchCreator:
    def __init__(self, registry: MatchRegistry) -> None:
        self._registry = registry
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def describe(self, match_id: str, reader: str = "") -> table_pb2.Match:
        if match := await self._find(match_id, reader):
            return match
        raise no_such_match(match_id)

    async def _find(self, match_id: str, reader: str) -> table_pb2.Match | None:
        # The invitation first: the start swaps it for the summary, so in this order one is always found.
        if keys.MATCH_ID.fullmatch(match_id) and (offer := await offers.read(self._registry.store, match_id)):
            matches.seat_reader(offer.match, reader)
            return offer.match
        return await matches.find(self._registry.store, match_id, reader)

    async def create(self, request: CreateRequest) -> table_pb2.Match:
        game = self._registry.games.get(request.game)
        _check(request, game)
        seats = list(request.players)
        if request.open_table and (OPEN_SEAT not in seats or people_among(seats) != [request.maker_id]):
            raise Refusal("bad_request", "An open table seats you, at least one 'open' seat, and any bots.")
        async with self._locks.setdefault(request.rematch_of or request.match_id, asyncio.Lock()):
            if request.rematch_of and (offered := await self._current_rematch(request.rematch_of)):
                return offered
            try:
                if OPEN_SEAT in request.players and not request.dry_run:
                    return await self._invite(request, game)
                return await self._start(request, game)
            except WrongVersion:
                return await self.describe(request.match_id)

    async def _current_rematch(self, match_id: str) -> table_pb2.Match | None:
        latest = await self._find(await offers.latest_rematch(self._registry.store, match_id), "")
        return latest if latest and latest.status != "cancelled" else None

    async def check_options(self, request: table_pb2.CheckOptionsRequest) -> table_pb2.OptionsCheck:
        game = self._registry.games.get(request.game)
        if len(request.options) > OPTIONS_BYTES_MAX:
            fault = f"The options may take at most {OPTIONS_BYTES_MAX // 1024} KB."
            return table_pb2.OptionsCheck(fault=fault)
        asked = CreateRequest(options=request.options)
        verdict = await game.side.ask(Job(kind=Job.KIND_CHECK_OPTIONS, request=asked, number=request.seats))
        return verdict.options_check

    async def create_many(self, batch: pb.CreateManyRequest) -> pb.CreateManyResponse:
        outcomes = await asyncio.gather(*map(self.create, batch.requests), return_exceptions=True)
        response = pb.CreateManyResponse()
        for request, outcome in zip(batch.requests, outcomes, strict=True):
            if isinstance(outcome, BaseException):
                refusal = rpc.as_refusal(outcome if isinstance(outcome, Exception) else TimeoutError())
                response.refusals[request.match_id].code = refusal.code
                response.refusals[request.match_id].message = refusal.message
        return response

    async def join(self, request: pb.JoinRequest) -> table_pb2.Match:
        match_id, player = request.match_id, request.player_id
        unknown = Refusal(
            "not_found", "There is no such invitation. It may have lapsed, or its table be full."
        )
        if not keys.MATCH_ID.fullmatch(match_id):
            raise unknown
        async with self._locks.setdefault(match_id, asyncio.Lock()):
            offer = await offers.read(self._registry.store, match_id)
            if offer is None:
                started = await matches.find(self._registry.store, match_id, player)
                if started and started.HasField("seat"):
                    return started
                raise unknown
            if not has_invitation(offer, request.invitation):
                raise unknown
            wanted = offer.request
            if offer.match.status == "waiting" and player not in wanted.players:
                if _is_from_lobby(wanted):
                    # Here, so that two who come at once are checked against each other.
                    known = await blocks(self._registry.store, [player, *wanted.players])
                    if any(are_apart(known, player, other) for other in wanted.players):
                        raise unknown
                seat = _seat_for(player, wanted)
                if request.HasField("seat"):
                    _check_seat(request.seat, wanted)
                    if wanted.players[request.seat] != OPEN_SEAT:
                        offer.swap(seat, request.seat)
                    seat = request.seat
                offer.seat(seat, player)
                game = self._registry.games.get(wanted.game)
                _check(wanted, game)
                if wanted.open_table:
                    await lobby.note_offer(self._registry.store, match_id, [player])
                if OPEN_SEAT in wanted.players:
                    await self._write(match_id, offers.keep(offer))
                else:
                    await self._start(wanted, game)
                await self._announce(offer)
            return await self.describe(match_id, player)

    async def cancel(self, request: pb.CancelRequest) -> table_pb2.Match:
        match_id, player = request.match_id, request.player_id
        if not keys.MATCH_ID.fullmatch(match_id):
            raise no_such_match(match_id)
        async with self._locks.setdefault(match_id, asyncio.Lock()):
            offer = await offers.read(self._registry.store, match_id)
            if offer is None:
                if not (await self.describe(match_id, player)).HasField("seat"):
                    raise Refusal("forbidden", "You have no seat in this match.")
                raise Refusal("conflict", "The match has started, so it can't be cancelled. You can resign.")
            back_out(offer, request)
            await self._write(match_id, [*offers.keep(offer), offers.unlisting(match_id, player)])
            await self._announce(offer, player)
        matches.seat_reader(offer.match, player)
        return offer.match

    async def _deal(self, request: CreateRequest, game: HostedGame) -> tuple[Header, Verdict]:
        job = Job(
            kind=Job.KIND_START, match_id=request.match_id, request=request, bots=bot_bits(request.players)
        )
        job.request.seed = request.seed or secrets.token_bytes(32)
        if game.manifest.real_time and OPEN_SEAT not in request.players:
            job.unready.extend(await ready_checks.seats_that_asked(self._registry.store, request.players))
        try:
            verdict = await game.moves.ask(job)
        except Refusal as refusal:
            raise Refusal("rule_failed", refusal.message) if refusal.code == "overrun" else refusal from None
        unrated_reason = verdict.unrated_reason
        if sum(not player.startswith(BOT_PREFIX) for player in request.players) < 2:
            unrated_reason = unrated_reason or "A match against hosted bots alone isn't rated."
        if verdict.sides and any(player.startswith(BOT_PREFIX) for player in request.players):
            unrated_reason = unrated_reason or "A match of partners isn't rated if a hosted bot plays in it."
        header = Header.of(
            match_settings.asked_in(request),
            format=MATCH_FILE_FORMAT,
            match_id=request.match_id,
            setup=msgspec.Raw(verdict.setup),
            seed_hash=verdict.seed_hash,
            players=list(request.players),
            created_ms=now_ms(),
            began_ms=0,
            rated=request.rated and not unrated_reason,
            unrated_reason=unrated_reason if request.rated else "",
            variant=verdict.variant,
            sides=tuple(verdict.sides),
            cooperative=verdict.cooperative,
            rematch_of=request.rematch_of,
            unlisted_until_ms=request.unlisted_until_ms,
            event_id=request.event_id,
            closed=request.closed,
        )
        return header, verdict

    async def _start(self, request: CreateRequest, game: HostedGame) -> table_pb2.Match:
        header, verdict = await self._deal(request, game)
        if not request.dry_run:
            shard = self._registry.shards.of(request.match_id)
            header.began_ms = shard.play_time(game)
            await asyncio.shield(self._begin(self._registry.sequencer(shard, header), verdict))
        return header.summary()

    async def _begin(self, match: Sequencer, start: Verdict) -> None:
        await match.begin(start)
        self._registry.keep(match)
        metrics.MATCHES_STARTED.labels(match.game.id).inc()

    async def _invite(self, request: CreateRequest, game: HostedGame) -> table_pb2.Match:
        if offer := await offers.read(self._registry.store, request.match_id):
            return offer.match
        # This deal only checks the options. The real one is made when the table is full.
        header, _ = await self._deal(request, game)
        match = header.summary()
        match.status, match.seed_hash, match.maker_id = "waiting", "", request.maker_id
        match.invitation = f"{request.match_id}.{secrets.token_hex(8)}"
        match.invited.extend(table_pb2.Player(player_id=each) for each in request.invited or request.players)
        is_quick = request.rematch_of and (game.manifest.real_time or not turns.is_slow(header.rules.clock))
        life_ms = offers.QUICK_REMATCH_LIFE_MS if is_quick else offers.INVITATION_LIFE_MS
        if _is_from_lobby(request):
            await self._enter_lobby(request, match)
            if not offers.takes_days(match):
                life_ms = offers.QUICK_TABLE_LIFE_MS if request.open_table else offers.QUICK_REMATCH_LIFE_MS
        match.lapses_ms = match.created_ms + life_ms
        await self._write(request.match_id, offers.keep(offer := MatchOffer(request, match)))
        await self._announce(offer)
        return match

    async def _enter_lobby(self, request: CreateRequest, match: table_pb2.Match) -> None:
        store, maker, most = self._registry.store, request.maker_id, offers.OPEN_TABLES_PER_PLAYER_MAX
        match.open_table, match.challenge = request.open_table, request.challenge
        own = await lobby.offers_of(store, maker) if request.open_table else []
        if (
            sum(each.open_table and each.status == "waiting" and each.maker_id == maker for each in own)
            >= most
        ):
            raise Refusal("too_many", f"You can have at most {most} open tables. Withdraw one.")
        terms = table_pb2.CheckOptionsRequest(
            game=match.game, seats=len(match.players), options=request.options
        )
        match.options_title = (await self.check_options(terms)).title if request.options else ""
        await lobby.note_offer(store, match.match_id, offers.concerned(match))

    async def _announce(self, offer: MatchOffer, *also: str) -> None:
        if _is_from_lobby(offer.request):
            await lobby.announce(self._registry.store, offer.match, *also)

    async def _write(self, match_id: str, commands: list[Command]) -> None:
        """All or nothing, and only if the match hasn't started."""
        shard = self._registry.shards.of(match_id)
        stream, mark = shard.keys.stream(match_id), (shard.keys.archived, keys.mark_of(match_id))
        append = Append(shard.keys.lease, shard.holder, stream, 0, (), commands, mark)
        await self._registry.appender.append(append)
