"""The calls of events.proto: creating, entering and following events."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from typing import Any, NamedTuple

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    Entrant,
    Event,
    Explanation,
    Format,
    LogEntry,
    Place,
    Round,
    Standings,
    Table,
    TeamStandings,
)
from farside.runtime.changes import applied
from farside.runtime.refusals import Refusal

EVENTS_PAGE_MAX = 100
LOG_PAGE_MAX = 500


class Followed(NamedTuple):
    event: Event
    answers: list[Any]
    """For each read, the answer as `call` gives it, or else its Refusal."""


class EventCalls(BaseClient):
    async def create_event(
        self, /, name: str, game: str = "", *, request_id: str | None = None, **settings: Any
    ) -> Event:
        """Become the director of a new event. `settings` are EventSettings, such as `boxed_game`."""
        asked = {"name": name, "game": game, **settings}
        return typed(await self.call("CreateEvent", settings=asked, request_id=request_id), Event)

    async def list_events(
        self, *, status: str = "", kind: str = "", game: str = "", mine: bool = False, limit: int = 50
    ) -> list[Event]:
        """The newest `limit` events."""
        filters: dict[str, Any] = {"status": status, "kind": kind, "game": game, "mine": mine}
        return typed(
            await self._paged("ListEvents", "events", limit, EVENTS_PAGE_MAX, **filters), list[Event]
        )

    async def list_formats(self) -> list[Format]:
        return typed((await self.call("ListFormats"))["formats"], list[Format])

    async def get_event(self, event_id: str) -> Event:
        return typed(await self.call("GetEvent", event_id=event_id), Event)

    async def watch_event(self, event_id: str) -> AsyncGenerator[Event, None]:
        """The event now and at each change, until it is over. It resumes after a break."""
        async with aclosing(self._resumed("WatchEvent", event_id=event_id)) as updates:
            async for update in updates:
                yield typed(update, Event)
                if update["status"] in ("finished", "cancelled"):
                    return

    async def follow_event(
        self, event_id: str, reads: Sequence[tuple[str, Mapping[str, Any]]] = ()
    ) -> AsyncGenerator[Followed, None]:
        """The event and the answers to reads such as `("GetStandings", {"limit": 10})`, at each change.

        Only what has changed is sent. It resumes after a break, and goes on when the event is over.
        """
        asked, whole = [{"call": call, "body": dict(body)} for call, body in reads], None
        async with aclosing(self._resumed("FollowEvent", event_id=event_id, reads=asked)) as updates:
            async for update in updates:
                whole = applied(whole, update["change"])
                answers = [each["ok"] or Refusal(**each["error"]) for each in whole["answers"]]
                yield Followed(typed(whole["event"], Event), answers)

    async def watch_place(self, event_id: str) -> AsyncGenerator[Place, None]:
        """What the caller should do, now and at each change, until it is "done". It resumes after a break."""
        async with aclosing(self._resumed("WatchPlace", event_id=event_id)) as updates:
            async for update in updates:
                yield typed(update, Place)
                if update["action"] == "done":
                    return

    async def list_entrants(self, /, event_id: str, **page: Any) -> list[Entrant]:
        """All of them, unless `page` has a `limit`, an `offset`, a `search` or an entrant to be `around`."""
        return typed((await self.call("ListEntrants", event_id=event_id, **page))["entrants"], list[Entrant])

    async def explain_entrant(self, event_id: str, entrant: int = 0, *, stage: int = 0) -> Explanation:
        """Why an entrant, by default the caller, has their place and had their tables."""
        return typed(
            await self.call("ExplainEntrant", event_id=event_id, entrant=entrant, stage=stage), Explanation
        )

    async def get_round(self, /, event_id: str, number: int = 0, **page: Any) -> Round:
        """By default the latest, which for a director may be a draft. `page` is as for `list_entrants`."""
        return typed(await self.call("GetRound", event_id=event_id, round=number, **page), Round)

    async def list_rounds(self, /, event_id: str, stage: int = 0, **page: Any) -> list[Round]:
        """With a `page`, only its `round` has tables, by default the latest."""
        answer = await self.call("ListRounds", event_id=event_id, stage=stage, **page)
        return typed(answer["rounds"], list[Round])

    async def get_standings(self, /, event_id: str, stage: int = 0, **page: Any) -> Standings:
        """`page` is as for `list_entrants`, and may name a `group`."""
        return typed(await self.call("GetStandings", event_id=event_id, stage=stage, **page), Standings)

    async def get_team_standings(self, /, event_id: str, stage: int = 0, **page: Any) -> TeamStandings:
        """By default of the stage that decides the teams' title. `page` is as for `list_entrants`."""
        return typed(
            await self.call("GetTeamStandings", event_id=event_id, stage=stage, **page), TeamStandings
        )

    async def get_event_log(self, event_id: str, *, desk: bool = False, limit: int = 100) -> list[LogEntry]:
        """The newest `limit` entries, newest first. With `desk`, only what directors did."""
        entries = await self._paged(
            "GetEventLog", "entries", limit, LOG_PAGE_MAX, "before", event_id=event_id, desk=desk
        )
        return typed(entries, list[LogEntry])

    async def export_event(
        self, event_id: str, what: str = "standings", kind: str = "csv", *, stage: int = 0
    ) -> str:
        """The standings, the pairings or the teams, as csv or json."""
        answer = await self.call("ExportEvent", event_id=event_id, what=what, format=kind, stage=stage)
        return str(answer["content"])

    async def enter_event(
        self, event_id: str, code: str = "", *, namesake: bool = False, team: str = "", partner: str = ""
    ) -> Place:
        """With `namesake`, it enters although the desk has listed someone of the caller's name.

        `partner` is as for `choose_partner`.
        """
        return typed(
            await self.call(
                "EnterEvent",
                event_id=event_id,
                code=code,
                namesake=namesake or None,
                team=team or None,
                partner=partner or None,
            ),
            Place,
        )

    async def choose_team(self, event_id: str, team: str) -> Place:
        """Join a team, or with "" leave one."""
        return typed(await self.call("ChooseTeam", event_id=event_id, team=team), Place)

    async def choose_partner(self, event_id: str, partner: str, *, decline: bool = False) -> Event:
        """Ask or accept a player, by id or username, or with "" take anyone. Both must name each other."""
        return typed(
            await self.call("ChoosePartner", event_id=event_id, partner=partner, decline=decline), Event
        )

    async def claim_place(self, event_id: str, entrant: int) -> Event:
        """Ask the desk for a place that it listed, or after leaving for one's own back."""
        return typed(await self.call("ClaimPlace", event_id=event_id, entrant=entrant), Event)

    async def leave_event(self, event_id: str, *, after_season: bool = False) -> Place:
        return typed(await self.call("LeaveEvent", event_id=event_id, after_season=after_season), Place)

    async def pause_place(self, event_id: str) -> Place:
        """In an arena: get no new table until `resume_place`. A match in play goes on."""
        return typed(await self.call("PausePlace", event_id=event_id), Place)

    async def resume_place(self, event_id: str) -> Place:
        return typed(await self.call("ResumePlace", event_id=event_id), Place)

    async def check_in(self, event_id: str) -> Place:
        return typed(await self.call("CheckIn", event_id=event_id), Place)

    async def take_seat(self, event_id: str) -> Place:
        return typed(await self.call("TakeSeat", event_id=event_id), Place)

    async def report_result(
        self,
        event_id: str,
        number: int,
        table: int,
        ranks: Sequence[int],
        scores: Sequence[int] = (),
        *,
        seen: str = "",
        objection: bool = False,
    ) -> Table:
        """Say how the caller's table in round `number` ended. To agree, report the same `ranks`."""
        said: dict[str, Any] = {"ranks": ranks, "scores": scores, "seen": seen, "objection": objection}
        return typed(
            await self.call("ReportResult", event_id=event_id, round=number, table=table, **said), Table
        )

    async def withdraw_result(self, event_id: str, number: int, table: int) -> Table:
        """Take back the caller's report, or their objection."""
        return typed(await self.call("WithdrawResult", event_id=event_id, round=number, table=table), Table)

    async def get_time(self) -> int:
        """The server's clock, in Unix milliseconds."""
        return int((await self.call("GetTime"))["now_ms"])

    async def attend_event(
        self,
        event_id: str,
        play: Callable[[str], Awaitable[object]],
        *,
        on_place: Callable[[Place], object] | None = None,
    ) -> Place:
        """See an event through, once entered: check in, take each seat, and await `play` of each match."""
        played: set[str] = set()
        async with aclosing(self.watch_place(event_id)) as places:
            async for place in places:
                if on_place:
                    on_place(place)
                if place.action in ("check_in", "take_seat"):
                    await self._unless_overtaken(
                        self.check_in if place.action == "check_in" else self.take_seat, event_id
                    )
                elif place.match_id and place.match_id not in played:
                    played.add(place.match_id)
                    await play(place.match_id)
        return place

    async def _unless_overtaken(self, act: Callable[[str], Awaitable[Place]], event_id: str) -> None:
        try:
            await act(event_id)
        except Refusal as refusal:
            if refusal.code != "conflict":
                raise
