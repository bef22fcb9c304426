"""The calls of EventService that players in a hall make from their phones."""

from dataclasses import dataclass
from typing import Any

from farside.league.tournaments.machine import reporting
from farside.league.tournaments.service.repository import Decide, Tournaments
from farside.league.tournaments.views.rounds import table_of
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.store.connection import Store
from farside.store.league.rates import RateLimit
from farside.v1 import events_pb2 as pb
from farside.v1.event_types_pb2 import Table

REPORTS_A_MINUTE_MAX = 60


@dataclass(eq=False)
class ReportingCalls:
    _store: Store
    _tournaments: Tournaments

    def __post_init__(self) -> None:
        self._reports = RateLimit(self._store, "reports of results", REPORTS_A_MINUTE_MAX, 60)

    async def report_result(self, caller: Caller, request: pb.ReportResultRequest) -> Table:
        said = *await self._seat(caller, request), request.ranks, request.scores
        return await self._store_and_show(
            caller,
            request,
            lambda state: reporting.report(state, *said, seen=request.seen, objection=request.objection),
        )

    async def withdraw_result(self, caller: Caller, request: pb.WithdrawResultRequest) -> Table:
        seat = await self._seat(caller, request)
        return await self._store_and_show(caller, request, lambda state: reporting.withdraw(state, *seat))

    async def get_time(self, _: Caller, _request: pb.GetTimeRequest) -> pb.GetTimeResponse:
        return pb.GetTimeResponse(now_ms=now_ms())

    async def _seat(self, caller: Caller, request: Any) -> tuple[str, int, int]:
        """Fixes which round is the latest, since its last result can bring on the next."""
        await self._reports.take(caller.signed_in())
        request.round = request.round or len((await self._tournaments.get(request.event_id)).rounds)
        return caller.player_id, request.round, request.table

    async def _store_and_show(self, caller: Caller, request: Any, decide: Decide) -> Table:
        # Not `act`, which decides many from one state: each report must see the one before it.
        state = await self._tournaments.change(request.event_id, decide, by=caller.player_id)
        named = await self._tournaments.named(state)
        played = named.state.round(request.round)
        return table_of(named, played, played.table(request.table))
