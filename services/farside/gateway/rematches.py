"""Rematches. One is an ordinary invitation, whose id follows from the match before it."""

import hashlib

from farside.gateway.access import Seats
from farside.gateway.api import Handler
from farside.gateway.matches import Matches
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT
from farside.v1 import gateway_pb2 as pb
from farside.v1 import match_pb2, table_pb2


def _rematch_id(match_id: str) -> str:
    # Other ids are hashed from a player's id and a space, so no player can take this one first.
    return "m" + hashlib.sha256(f"rematch/{match_id}".encode()).hexdigest()[:20]


class Rematches:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches

    def handlers(self) -> dict[str, Handler]:
        return {"Rematch": self.agree, "GetRematch": self.get}

    async def _played(self, caller: Caller, match_id: str) -> table_pb2.Match:
        me, match = caller.signed_in(), await self._matches.describe(match_id)
        Seats.of(match).seat_of(me)
        if match.status != "finished":
            raise Refusal("not_finished", "The match isn't over yet.")
        return match

    async def agree(self, caller: Caller, request: pb.RematchRequest) -> table_pb2.Match:
        match = await self._played(caller, request.match_id)
        # Nobody is seated, with a clock running, until they agree. Seats move round by one.
        first, *others = (
            player if player == caller.player_id or player.startswith(BOT_PREFIX) else OPEN_SEAT
            for player in Seats.of(match).players
        )
        rematch = await self._matches.open(
            caller,
            match_pb2.CreateRequest(
                match_id=_rematch_id(match.match_id),
                game=match.game,
                players=[*others, first],
                options=match.options,
                clock=match.clock,
                private=match.private,
                delay_s=match.delay_s,
                casters=Seats.of(match).casters,
                bot_pace_ms=request.bot_pace_ms,
            ),
        )
        if rematch.status == "waiting":
            return await self._matches.join(caller, pb.JoinMatchRequest(invitation=rematch.invitation))
        return await self._matches.get_match(caller, pb.GetMatchRequest(match_id=rematch.match_id))

    async def get(self, caller: Caller, request: pb.GetRematchRequest) -> pb.GetRematchResponse:
        await self._played(caller, request.match_id)
        try:
            rematch = await self._matches.describe(_rematch_id(request.match_id), caller.player_id)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
            return pb.GetRematchResponse()
        # One of the seats may have gone to a stranger, by a link. Then the caller is out of it.
        if rematch.status != "waiting" and not rematch.HasField("seat"):
            return pb.GetRematchResponse()
        return pb.GetRematchResponse(rematch=(await self._matches.presented([rematch], caller))[0])
