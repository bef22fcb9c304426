"""GatewayService's calls: check who may, then pass on to the match service."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from time import monotonic
from typing import Any

import msgspec

from farside.gateway import access, wording
from farside.gateway.access import Seats
from farside.gateway.api import Cancel, Encoded, Sink
from farside.gateway.bot_names import tell_bots_apart
from farside.gateway.identities import Identities
from farside.gateway.links import Links
from farside.gateway.open_matches import OpenMatches
from farside.outcomes.facts import RULED
from farside.runtime import match_settings, proto_json
from farside.runtime.cache import BoundedCache
from farside.runtime.callers import Caller
from farside.runtime.inputs import FRAMES_PER_PAGE_MAX, MATCHES_PER_PAGE_MAX, check_request_id, page_limit
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import OPEN_SEAT, people_among
from farside.store import keys, offers, ready_checks
from farside.store.connection import Store
from farside.store.league import backing_out, hints, lobby
from farside.store.owners import Owners
from farside.store.records import read_header
from farside.v1 import gateway_pb2 as pb
from farside.v1 import match_pb2, table_pb2
from farside.v1.match_pb2 import Call

MOVE_BYTES_MAX = 8 * 1024
CACHED_MATCHES_MAX = 100_000
PLAYERS_NAMED_MAX = 64
ATTEND_EVERY_S = lobby.ONLINE_MS / 3_000
LIST_DEFAULT, REPLAY_DEFAULT = 50, 100


def _check_move(move: bytes) -> None:
    if len(move) > MOVE_BYTES_MAX:
        raise Refusal("too_large", f"A move may take at most {MOVE_BYTES_MAX} bytes.")
    proto_json.parse_json(move, "move")


class Matches:
    def __init__(
        self, store: Store, identities: Identities, owners: Owners, links: Links, open_matches: OpenMatches
    ) -> None:
        self._store = store
        self._open_matches = open_matches
        self._identities = identities
        self._owners = owners
        self._links = links
        self._seats: BoundedCache[str, Seats] = BoundedCache(CACHED_MATCHES_MAX)
        self._open: BoundedCache[str, bool] = BoundedCache(CACHED_MATCHES_MAX)
        """Matches known not to be closed. One that is opened is never closed again."""
        self._attended_at: BoundedCache[str, float] = BoundedCache(CACHED_MATCHES_MAX)

    async def get_me(self, caller: Caller, _: pb.GetMeRequest) -> table_pb2.Player:
        player = table_pb2.Player(player_id=caller.signed_in())
        await self._identities.fill_in([player])
        return player

    async def list_games(self, _caller: Caller, _: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(games=(await self._owners.call("Games", match_pb2.GamesRequest())).games)

    async def check_options(self, _: Caller, request: table_pb2.CheckOptionsRequest) -> Any:
        return await self._owners.call("CheckOptions", request)

    # Creating and finding matches.

    async def create_match(self, caller: Caller, request: pb.CreateMatchRequest) -> pb.CreateMatchResponse:
        me = caller.signed_in()
        check_request_id(request.request_id)
        settings = match_settings.asked_in(request)
        if len(request.players) + len(settings.casters) > PLAYERS_NAMED_MAX:
            raise Refusal("bad_request", f"A match can name at most {PLAYERS_NAMED_MAX} people.")
        identities = people_among(request.players)
        known = await self._identities.profiles([*identities, *settings.casters])
        for player_id in [*identities, *settings.casters]:
            if player_id not in known:
                raise Refusal("unknown_player", f"There is no player {player_id[:40]!r}.")
        if any(known[each].banned for each in identities):
            raise Refusal("unknown_player", "One of those players is banned from this server.")
        if me not in identities and (identities or OPEN_SEAT in request.players):
            raise Refusal("forbidden", "You must be one of the players, unless all of them are bots.")
        await self._identities.check_not_blocked(me, known)

        chosen = f"{me} {request.request_id}".encode() if request.request_id else secrets.token_bytes(16)
        match = await self.open(
            caller,
            match_pb2.CreateRequest(
                match_id="m" + hashlib.sha256(chosen).hexdigest()[:20],
                game=request.game,
                players=request.players,
                options=request.options,
                clock=request.clock,
                settings=settings,
                maker_id=me,
                open_table=request.open_table,
            ),
        )
        self._remember(match)
        await self._note_attendance(match, me)
        await hints.give(self._store, (each for each in identities if each != me))
        return pb.CreateMatchResponse(match_id=match.match_id, invitation=match.invitation)

    async def _note_attendance(self, match: table_pb2.Match, reader: str) -> None:
        """A maker who keeps asking after their open table keeps it in the lobby."""
        is_due = monotonic() - self._attended_at.get(match.match_id, -ATTEND_EVERY_S) >= ATTEND_EVERY_S
        if match.open_table and match.status == "waiting" and reader == match.maker_id and is_due:
            self._attended_at.put(match.match_id, monotonic())
            await lobby.attend(self._store, reader)

    async def open(self, caller: Caller, request: match_pb2.CreateRequest) -> table_pb2.Match:
        async with self._open_matches.opening(caller, request.match_id):
            match: table_pb2.Match = await self._owners.call("Create", request)
        return match

    async def join_match(self, caller: Caller, request: pb.JoinMatchRequest) -> table_pb2.Match:
        invitation = request.invitation.strip()
        joining = match_pb2.JoinRequest(
            match_id=invitation.partition(".")[0], invitation=invitation, player_id=caller.signed_in()
        )
        if request.HasField("seat"):
            joining.seat = request.seat
        await self._check_may_sit(joining)
        joined: table_pb2.Match = await self._owners.call("Join", joining)
        if joined.status == "running":
            await backing_out.leave_other_tables(self._store, self._owners, [joined])
        (match,) = await self.presented([joined], caller)
        if match.status == "cancelled":
            raise Refusal("not_found", match.cancellation.message)
        return match

    async def _check_may_sit(self, joining: match_pb2.JoinRequest) -> None:
        """A bad code is left for the match service to refuse, so that it tells nothing of who sits there."""
        try:
            offer = await self.describe(joining.match_id)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            return
        seated = Seats.of(offer).players
        if (
            offer.status == "waiting"
            and offer.invitation == joining.invitation
            and joining.player_id not in seated
        ):
            # At an open table or a challenge, the match service refuses anyone else's block as a full table.
            own_only = offer.open_table or offer.challenge
            for other in set(seated) - {OPEN_SEAT}:
                await self._identities.check_not_blocked(joining.player_id, [other], own_only=own_only)

    async def cancel_match(self, caller: Caller, request: pb.CancelMatchRequest) -> table_pb2.Match:
        leaving = match_pb2.CancelRequest(
            match_id=request.match_id, player_id=caller.signed_in(), invitation=request.invitation.strip()
        )
        if not keys.MATCH_ID.fullmatch(request.match_id):
            raise Refusal("not_found", f"There is no match {request.match_id[:70]!r}.")
        return (await self.presented([await self._owners.call("Cancel", leaving)], caller))[0]

    async def list_matches(self, caller: Caller, request: pb.ListMatchesRequest) -> pb.ListMatchesResponse:
        if request.status not in ("", "running", "finished"):
            raise Refusal("bad_request", "status must be 'running' or 'finished'.")
        page = await self._owners.call(
            "List",
            match_pb2.ListRequest(
                finished=request.status == "finished",
                player_id=caller.signed_in() if request.mine else request.player_id[:64],
                limit=page_limit(request.limit, LIST_DEFAULT, MATCHES_PER_PAGE_MAX),
                page=request.page,
                game=request.game[:64],
                mine=request.mine,
                reader=caller.player_id,
            ),
        )
        listed = list(page.matches)
        return pb.ListMatchesResponse(matches=await self.presented(listed, caller), next_page=page.next_page)

    async def get_match(self, caller: Caller, request: pb.GetMatchRequest) -> table_pb2.Match:
        """An invitation may stand for the id. It shows a private match for as long as that is waiting."""
        match = await self.describe(request.match_id.partition(".")[0], caller.player_id)
        invited = hmac.compare_digest(match.invitation.encode(), request.match_id.encode())
        if not (invited and match.status == "waiting"):
            Seats.of(match).check_admits(caller.player_id)
        await self._note_attendance(match, caller.player_id)
        return (await self.presented([match], caller))[0]

    async def describe(self, match_id: str, reader: str = "", *, rematch: bool = False) -> table_pb2.Match:
        """With nothing held back: pass it through `access` before it leaves."""
        if not keys.MATCH_ID.fullmatch(match_id):
            raise Refusal("not_found", f"There is no match {match_id[:70]!r}.")
        match: table_pb2.Match = await self._owners.call(
            "Describe", match_pb2.DescribeRequest(match_id=match_id, reader=reader, rematch=rematch)
        )
        self._remember(match)
        return match

    def _remember(self, match: table_pb2.Match) -> None:
        if match.status not in ("waiting", "cancelled"):
            self._seats.put(match.match_id, Seats.of(match))
            if not match.closed:
                self._open.put(match.match_id, True)

    async def presented(self, matches: list[table_pb2.Match], caller: Caller) -> list[table_pb2.Match]:
        named = [player for match in matches for player in (*match.players, *match.casters, *match.invited)]
        named += (match.cancellation.by for match in matches if match.cancellation.HasField("by"))
        await self._identities.fill_in(named)
        for match in matches:
            match_settings.fill_in(match)
            access.as_seen_by(match, caller.player_id, now_ms())
            tell_bots_apart(match.players)
            offers.word_cancellation(match)
            wording.correct_rated(match)
        return matches

    # Play.

    async def seats(self, match_id: str, reader: str = "") -> Seats:
        # A merge can let a reader into a private match that is over.
        if (seats := self._seats.get(match_id)) and (not reader or seats.admits(reader)):
            return seats
        match = await self.describe(match_id)
        if match.status == "waiting":
            raise Refusal("not_started", "The match is waiting for its players.")
        if match.status == "cancelled":
            raise Refusal("not_found", "The match was cancelled before it started.")
        return Seats.of(match)

    async def _viewer(self, caller: Caller, match_id: str) -> int:
        seats = await self.seats(match_id, caller.player_id)
        surely_open = caller.player_id in seats.players or match_id in self._open
        closed = not surely_open and (await self.describe(match_id)).closed
        return access.live_viewer(seats, caller.player_id, closed=closed)

    async def get_frame(self, caller: Caller, request: pb.GetFrameRequest) -> Encoded:
        viewer = await self._viewer(caller, request.match_id)
        delivery = await self._links.to(request.match_id).ask(Call.KIND_LOOK, request.match_id, viewer)
        return Encoded(delivery.frame, table_pb2.Frame)

    async def watch(self, caller: Caller, request: pb.WatchRequest, sink: Sink) -> Cancel:
        if request.after_frame < 0:
            raise Refusal("bad_request", "after_frame can't be negative.")
        viewer = await self._viewer(caller, request.match_id)
        if not request.says_ready and viewer in (await self.seats(request.match_id)).ready_check:
            # The player has a browser open too, but this client will never say that they are ready.
            try:
                await self.ready(caller, pb.ReadyRequest(match_id=request.match_id))
            except Refusal as refusal:
                if refusal.code != "held":
                    raise
        return await self._links.to(request.match_id).watch(
            request.match_id, viewer, request.after_frame, sink
        )

    async def play(self, caller: Caller, request: pb.PlayRequest) -> pb.PlayResponse:
        me, match_id, move = caller.signed_in(), request.match_id, request.move.encode()
        seat = (await self.seats(match_id)).seat_of(me)
        if not request.HasField("move_number") or not move:
            raise Refusal("bad_request", "A move needs both move_number and move.")
        _check_move(move)
        await self._links.to(match_id).ask(Call.KIND_PLAY, match_id, seat, request.move_number, move)
        return pb.PlayResponse()

    def play_at_once(
        self, token: str, match_id: str, number: int, move: bytes, done: Callable[[Refusal | None], None]
    ) -> bool:
        """`play` with no task, for a seat that is already known. False means: take the long way."""
        seats, player_id = self._seats.get(match_id), self._identities.tokens.get(token)
        if seats is None or player_id is None or not 0 < len(move) <= MOVE_BYTES_MAX:
            return False
        self._links.to(match_id).send(Call.KIND_PLAY, match_id, seats.seat_of(player_id), number, move, done)
        return True

    async def ask_for_ready_checks(self, caller: Caller, _: object) -> pb.AskForReadyChecksResponse:
        await ready_checks.ask_for(self._store, caller.signed_in())
        return pb.AskForReadyChecksResponse()

    async def ready(self, caller: Caller, request: pb.ReadyRequest) -> pb.ReadyResponse:
        match_id, seats = request.match_id, await self.seats(request.match_id)
        if (seat := seats.seat_of(caller.signed_in())) in seats.ready_check:
            await self._links.to(match_id).ask(Call.KIND_READY, match_id, seat)
        return pb.ReadyResponse()

    async def why_not(self, caller: Caller, request: pb.WhyNotRequest) -> pb.WhyNotResponse:
        me, match_id, move = caller.signed_in(), request.match_id, request.move.encode()
        seat = (await self.seats(match_id)).seat_of(me)
        if not move:
            raise Refusal("bad_request", "Give the move to ask about.")
        _check_move(move)
        asking = match_pb2.ExplainRequest(match_id=match_id, seat=seat, move=move)
        return pb.WhyNotResponse(reason=(await self._owners.call("Explain", asking)).reason)

    async def get_hint(self, caller: Caller, request: pb.GetHintRequest) -> Any:
        me, match_id = caller.signed_in(), request.match_id
        seat = access.seat_for_hints(await self.describe(match_id), me)
        return await self._owners.call("Suggest", match_pb2.ExplainRequest(match_id=match_id, seat=seat))

    async def list_frames(self, caller: Caller, request: pb.ListFramesRequest) -> Encoded:
        if request.after_frame < 0:
            raise Refusal("bad_request", "after_frame can't be negative.")
        asking = match_pb2.RecallRequest(
            match_id=request.match_id,
            viewer=await self._viewer(caller, request.match_id),
            after_frame=request.after_frame,
            limit=page_limit(request.limit, REPLAY_DEFAULT, FRAMES_PER_PAGE_MAX),
        )
        frames = [msgspec.Raw(frame) for frame in (await self._owners.call("Recall", asking)).frames]
        return Encoded(msgspec.json.encode({"frames": frames}), pb.ListFramesResponse)

    async def resign(self, caller: Caller, request: pb.ResignRequest) -> pb.ResignResponse:
        me, match_id = caller.signed_in(), request.match_id
        seat = (await self.seats(match_id)).seat_of(me)
        await self._links.to(match_id).ask(Call.KIND_RESIGN, match_id, seat)
        return pb.ResignResponse()

    # Afterwards.

    async def _finished(self, caller: Caller, match_id: str) -> table_pb2.Match:
        match = await self.describe(match_id)
        access.check_replayable(match, caller.player_id, now_ms())
        return match

    async def verify(self, caller: Caller, request: pb.VerifyRequest) -> table_pb2.Verification:
        await self._finished(caller, request.match_id)
        if not re.fullmatch("([0-9a-fA-F]{64})?", request.seed_hash):
            raise Refusal("bad_request", "seed_hash takes 64 hexadecimal digits.")
        recheck = match_pb2.RecheckRequest(match_id=request.match_id, seed_hash=request.seed_hash)
        verification: table_pb2.Verification = await self._owners.call("Recheck", recheck)
        return verification

    async def export(self, caller: Caller, request: pb.ExportRequest) -> pb.ExportResponse:
        match = await self._finished(caller, request.match_id)
        if request.offset < 0:
            raise Refusal("bad_request", "offset can't be negative.")
        page = await self._owners.call(
            "Read", match_pb2.ReadRequest(match_id=match.match_id, offset=request.offset)
        )
        records = list(page.records)
        if request.offset == 0:
            await self._identities.fill_in(match.players)
            tell_bots_apart(match.players)
            header, result = read_header(records[0]), match.result
            for player, played_as in zip(match.players, header.players, strict=True):
                player.player_id = played_as  # The set-up's hash has the ids from before any merge.
            records[0] = msgspec.json.encode(
                {
                    "format": header.format,
                    "match_id": header.match_id,
                    "setup": header.setup,
                    "seed_hash": header.seed_hash,
                    "players": [proto_json.to_plain(player) for player in match.players],
                    "created_ms": header.created_ms,
                }
                | ({"ruling": f"{result.headline}. {result.reason}"} if result.cause in RULED else {})
            )
        return pb.ExportResponse(lines=[record.decode() for record in records], next_offset=page.next_offset)
