"""What an admin does about matches that are held because their rules failed."""

from farside.league.players.directory import Players
from farside.runtime.callers import Caller
from farside.runtime.refusals import no_such_match
from farside.store import keys, matches
from farside.store.connection import Store
from farside.store.league import turns
from farside.store.owners import Owners
from farside.v1 import players_pb2 as pb
from farside.v1.match_pb2 import DirectRequest
from farside.v1.table_pb2 import Match

LISTED_MAX = 1_000


class Holds:
    def __init__(self, store: Store, players: Players, owners: Owners) -> None:
        self._store, self._players, self._owners = store, players, owners

    async def list_held_matches(
        self, caller: Caller, _: pb.ListHeldMatchesRequest
    ) -> pb.ListHeldMatchesResponse:
        await self._players.require_admin(caller)
        found = await self._described((await turns.held_ids(self._store))[:LISTED_MAX])
        held = [match for match in found if match.status == "held"]
        return pb.ListHeldMatchesResponse(matches=sorted(held, key=lambda match: match.created_ms))

    async def release_match(self, caller: Caller, request: pb.ReleaseMatchRequest) -> Match:
        await self._players.require_admin(caller)
        match_id = request.match_id
        if not (found := await self._described([match_id])):
            raise no_such_match(match_id)
        if found[0].status == "held":
            order = DirectRequest.ORDER_CALL_OFF if request.call_off else DirectRequest.ORDER_RELEASE
            await self._owners.call("Direct", DirectRequest(match_id=match_id, order=order))
            found = await self._described([match_id])
        return found[0]

    async def _described(self, match_ids: list[str]) -> list[Match]:
        """With no result that a delay or a shared deal keeps from everyone else."""
        wanted = [each for each in match_ids if keys.MATCH_ID.fullmatch(each)]
        found = [match for match in await matches.describe(self._store, wanted) if match]
        for match in found:
            if match.status == "finished" and (match.delay_s or match.closed or match.private):
                match.ClearField("result")
                match.status, match.finished_ms = "running", 0
        await self._players.fill_in(each for match in found for each in (*match.players, *match.casters))
        return found
