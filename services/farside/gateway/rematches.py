"""Rematches. One is an offer whose seats are kept for the players of the match before it."""

import secrets

from farside.gateway.access import Seats
from farside.gateway.identities import Identities
from farside.gateway.matches import Matches
from farside.outcomes.sides import moved_on
from farside.runtime import match_settings
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT
from farside.store import keys, lists, offers
from farside.v1 import gateway_pb2 as pb
from farside.v1 import match_pb2, table_pb2


def _new_id(match_id: str) -> str:
    """Nobody can guess it, or looking it up would show that a delayed match has ended.

    It is in the old match's shard, so that one write makes the rematch and points to it.
    """
    while keys.shard_of(drawn := "m" + secrets.token_hex(10)) != keys.shard_of(match_id):
        continue
    return drawn


class Rematches:
    def __init__(self, matches: Matches, identities: Identities) -> None:
        self._matches = matches
        self._identities = identities

    async def _played(self, caller: Caller, match_id: str) -> table_pb2.Match:
        me, match = caller.signed_in(), await self._matches.describe(match_id)
        Seats.of(match).seat_of(me)
        if match.status != "finished":
            raise Refusal("not_finished", "The match isn't over yet.")
        return match

    async def _latest(self, caller: Caller, match_id: str) -> table_pb2.Match | None:
        try:
            return await self._matches.describe(match_id, caller.player_id, rematch=True)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            return None

    async def rematch(self, caller: Caller, request: pb.RematchRequest) -> table_pb2.Match:
        match = await self._played(caller, request.match_id)
        await self._identities.check_not_blocked(caller.player_id, lists.people_at(match))
        rematch = await self._latest(caller, match.match_id)
        ended = rematch is None or rematch.status == "cancelled"
        if request.rematch_id and (ended or (rematch and rematch.match_id != request.rematch_id)):
            raise Refusal("not_found", "That rematch is no longer on offer.")
        if rematch is None or ended:
            rematch = await self._offer(caller, match, request.bot_pace_ms)
        if rematch.status == "waiting":
            return await self._matches.join_match(caller, pb.JoinMatchRequest(invitation=rematch.invitation))
        return await self._matches.get_match(caller, pb.GetMatchRequest(match_id=rematch.match_id))

    async def _offer(self, caller: Caller, match: table_pb2.Match, bot_pace_ms: int) -> table_pb2.Match:
        known = await self._identities.profiles(identities := lists.people_at(match))
        if any(each not in known or known[each].banned for each in identities):
            raise Refusal("unknown_player", "There can be no rematch: a player has left this server.")
        me, seats = caller.player_id, moved_on(Seats.of(match).players, match.sides, -1)
        match_settings.fill_in(match)
        # Strangers don't yet know that a closed match is over.
        match.settings.private |= match.closed
        match.settings.bot_pace_ms = bot_pace_ms
        return await self._matches.open(
            caller,
            match_pb2.CreateRequest(
                match_id=_new_id(match.match_id),
                game=match.game,
                # Nobody is seated, with a clock running, until they agree.
                players=[each if each == me or each.startswith(BOT_PREFIX) else OPEN_SEAT for each in seats],
                invited=seats,
                maker_id=me,
                rematch_of=match.match_id,
                unlisted_until_ms=match.finished_ms + round(match.delay_s * 1000) if match.delay_s else 0,
                options=match.options,
                clock=match.clock,
                settings=match.settings,
            ),
        )

    async def get_rematch(self, caller: Caller, request: pb.GetRematchRequest) -> pb.GetRematchResponse:
        await self._played(caller, request.match_id)
        rematch = await self._latest(caller, request.match_id)
        # In a rematch of format 1, the caller's seat may have gone to a stranger, by a link.
        if not rematch or (rematch.status != "waiting" and caller.player_id not in offers.concerned(rematch)):
            return pb.GetRematchResponse()
        (shown,) = await self._matches.presented([rematch], caller)
        if shown.status == "cancelled":
            return pb.GetRematchResponse(cancelled=shown)
        return pb.GetRematchResponse(rematch=shown)
