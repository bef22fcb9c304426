"""EventService: what entrants and the public may do."""

import hashlib
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, cast

import msgspec
from google.protobuf.message import Message

from farside.league.players.directory import Players
from farside.league.tournaments.machine import arena, claims, entry, pairs, teams
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.service.attendance import Attendance
from farside.league.tournaments.service.feeds import Feeds
from farside.league.tournaments.service.following import Follower, Reader, about_someone
from farside.league.tournaments.service.game_checks import Settle
from farside.league.tournaments.service.repository import Decide, FindSeedRating, Tournaments
from farside.league.tournaments.views import exports, places, summary
from farside.league.tournaments.views.names import NamedState
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_request_id
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.connection import Store
from farside.store.league import deliveries
from farside.store.league.rates import RateLimit
from farside.store.players import are_apart, blocks
from farside.v1 import events_pb2 as pb
from farside.v1.event_types_pb2 import Event, Place

CREATED_AN_HOUR_MAX = 200
ENTRIES_A_MINUTE_MAX = 60
PAUSES_A_MINUTE_MAX = 30


@dataclass(eq=False)
class PublicCalls:
    _store: Store
    _players: Players
    _tournaments: Tournaments
    _feeds: Feeds
    _settle: Settle
    _rating_of: FindSeedRating

    def __post_init__(self) -> None:
        self._answers = self._feeds.answers
        self._attendance = Attendance(self._tournaments)
        self._creations = RateLimit(self._store, "new events", CREATED_AN_HOUR_MAX, 3_600)
        self._entries = RateLimit(self._store, "entries", ENTRIES_A_MINUTE_MAX, 60)
        self._pauses = RateLimit(self._store, "pauses", PAUSES_A_MINUTE_MAX, 60)

    async def create_event(self, caller: Caller, request: pb.CreateEventRequest) -> Event:
        me = caller.signed_in()
        check_request_id(request.request_id)
        chosen = f"{me} {request.request_id or secrets.token_hex(16)}"
        tournament_id = "e" + hashlib.sha256(chosen.encode()).hexdigest()[:16]
        if await self._tournaments.find(tournament_id) is None:
            settings, game = await self._settle(request.settings, None)
            await self._creations.take(me)
            created = ev.Created(tournament_id, settings, game, me, secrets.token_hex(32))
            records = [ev.Record(now_ms(), created, me, desk=True)]
            if settings.check_in and not settings.check_in_s:
                records.append(ev.Record(now_ms(), ev.CheckInOpened()))
            await self._tournaments.streams.create(tournament_id, records)
        return await self.get_event(caller, pb.EventRequest(event_id=tournament_id))

    # Reading.

    async def list_formats(self, _caller: Caller, _request: pb.ListFormatsRequest) -> pb.ListFormatsResponse:
        return summary.list_formats()

    async def get_event(self, caller: Caller, request: pb.EventRequest) -> Event:
        reader = await self._reader(await self._tournaments.get(request.event_id), caller.player_id)
        return self._event_for(await self._named(request), reader)

    async def watch_event(self, caller: Caller, request: pb.EventRequest) -> AsyncIterator[Event]:
        told = None
        async with aclosing(self._changes(request.event_id, caller.player_id)) as changes:
            async for named, reader in changes:
                if named.state.revision != told:
                    told = named.state.revision
                    yield self._event_for(named, reader)
                if named.state.is_over:
                    return

    async def follow_event(
        self, caller: Caller, request: pb.FollowEventRequest
    ) -> AsyncIterator[pb.EventChange]:
        follower = Follower(self._answers, request.reads)
        async with aclosing(self._changes(request.event_id, caller.player_id)) as changes:
            async for named, reader in changes:
                if change := follower.change(named, reader):
                    yield pb.EventChange(change=msgspec.json.encode(change).decode())

    async def _reader(self, state: State, me: str) -> Reader:
        name = await self._tournaments.name_of(me) if state.invited and me not in state.by_player else ""
        directs = await self._tournaments.directs(state, me)
        trouble = await deliveries.trouble_with(self._store, state.webhook[0]) if directs else ""
        return Reader(me, directs, name, trouble)

    async def _changes(self, event_id: str, me: str) -> AsyncGenerator[tuple[NamedState, Reader], None]:
        """Most readers are looked up only once. Whoever directs is checked at each change."""
        reader, names = Reader(me), None
        async with aclosing(self._follow(event_id, me)) as changes:
            async for changed in changes:
                named, state = changed, changed.state
                may_be_listed = me and state.invited and me not in state.by_player
                is_stale = names is None or (may_be_listed and not (reader.name and names.is_like(named)))
                if is_stale or reader.directs or me in state.directors:
                    reader = await self._reader(state, me)
                    names = named = await self._answers.named(event_id)
                yield named, reader

    async def _follow(self, event_id: str, me: str) -> AsyncGenerator[NamedState, None]:
        """While it lasts, its reader counts as being there."""
        async with aclosing(self._feeds.follow(event_id, me)) as changes:
            named = await anext(changes)
            with self._attendance.following(named.state, me):
                while True:
                    if await self._attendance.notice(named.state, me):
                        named = await self._answers.named(event_id)
                    yield named
                    named = await anext(changes)

    def _event_for(self, named: NamedState, reader: Reader) -> Event:
        event = reader.own_part(named)
        event.MergeFrom(cast(Event, self._answers.event(named, directs=reader.directs).message))
        return event

    async def watch_place(self, caller: Caller, request: pb.EventRequest) -> AsyncIterator[Place]:
        me, told = caller.signed_in(), None
        async with aclosing(self._follow(request.event_id, me)) as changes:
            async for named in changes:
                if told and me not in named.state.by_player:
                    yield Place(action="done", advice="A substitute has taken your place.")
                    return
                entrant = entry.own_entry(named.state, me)
                if (step := places.next_action(named.state, entrant)) != told:
                    told = step
                    yield places.place_of(named, entrant)
                if step.action == "done":
                    return

    async def list_entrants(self, _: Caller, request: pb.EventRequest) -> Message:
        return await self._read("ListEntrants", request)

    async def explain_entrant(self, caller: Caller, request: pb.ExplainEntrantRequest) -> Message:
        named = await self._named(request)
        asked = about_someone(named, request, "" if request.entrant else caller.signed_in())
        return self._answers.read(named, "ExplainEntrant", asked).message

    async def get_round(self, caller: Caller, request: pb.GetRoundRequest) -> Message:
        state = await self._tournaments.get(request.event_id)
        directs = await self._tournaments.directs(state, caller.player_id)
        return await self._read("GetRound", request, directs=directs)

    async def list_rounds(self, _: Caller, request: pb.StageRequest) -> Message:
        return await self._read("ListRounds", request)

    async def get_standings(self, _: Caller, request: pb.StageRequest) -> Message:
        return await self._read("GetStandings", request)

    async def get_team_standings(self, _: Caller, request: pb.StageRequest) -> Message:
        return await self._read("GetTeamStandings", request)

    async def get_event_log(self, _: Caller, request: pb.GetEventLogRequest) -> Message:
        return await self._read("GetEventLog", request)

    async def _read(self, call: str, request: Message, *, directs: bool = False) -> Message:
        return self._answers.read(await self._named(request), call, request, directs=directs).message

    async def export_event(self, _: Caller, request: pb.ExportEventRequest) -> pb.ExportEventResponse:
        return exports.export(await self._named(request), request.what, request.format, request.stage)

    # Entering.

    async def enter_event(self, caller: Caller, request: pb.EnterEventRequest) -> Place:
        me, state = caller.signed_in(), await self._tournaments.get(request.event_id)
        await self._entries.take(me)
        if state.invited and me not in state.by_player and not request.namesake:
            name, named = await self._tournaments.name_of(me), await self._tournaments.named(state)
            if listed := named.listed_as(name):
                raise Refusal(
                    "conflict",
                    f"{named.name(listed[0], second='')} is on the list already. If that is you, use the "
                    "personal link on your slip, or ask the desk for your place. If not, enter as a "
                    "namesake.",
                )
        player = entry.Newcomer(me, await self._rating_of(me, state), team=request.team)
        partner = await self._partner(me, request.partner)
        return await self._place(
            caller, request, lambda state: entry.enter(state, player, request.code, partner)
        )

    async def choose_partner(self, caller: Caller, request: pb.ChoosePartnerRequest) -> Event:
        me = caller.signed_in()
        await self._entries.take(me)
        other = await self._partner(me, request.partner, may_be_blocked=request.decline)

        def decide(state: State) -> list[ev.Event]:
            if request.decline:
                return pairs.decline(state, me, other)
            return entry.choose_partner(state, entry.own_entry(state, me), other)

        return await self._tournaments.shown(await self._tournaments.act(request.event_id, me, decide), me)

    async def _partner(self, me: str, who: str, *, may_be_blocked: bool = False) -> str:
        if not who:
            return ""
        require(
            not who.startswith(BOT_PREFIX), "Only a director can give you a bot as a partner.", "forbidden"
        )
        other = (await self._players.find_survivor(who))[1].player_id
        is_blocked = are_apart(await blocks(self._store, [me, other]), me, other)
        require(may_be_blocked or not is_blocked, "You can't ask that player.", "forbidden")
        return other

    async def claim_place(self, caller: Caller, request: pb.ClaimPlaceRequest) -> Event:
        me = caller.signed_in()
        await self._entries.take(me)
        state = await self._tournaments.change(
            request.event_id, lambda state: claims.claim(state, me, state.entrant(request.entrant)), by=me
        )
        return await self._tournaments.shown(state, me)

    async def leave_event(self, caller: Caller, request: pb.LeaveEventRequest) -> Place:
        me, later = caller.signed_in(), request.after_season
        return await self._place(
            caller, request, lambda state: entry.leave(state, entry.own_entry(state, me), after_season=later)
        )

    async def pause_place(self, caller: Caller, request: pb.EventRequest) -> Place:
        await self._pauses.take(caller.signed_in())
        return await self._as_entrant(caller, request, arena.pause)

    async def resume_place(self, caller: Caller, request: pb.EventRequest) -> Place:
        return await self._as_entrant(caller, request, arena.resume)

    async def choose_team(self, caller: Caller, request: pb.ChooseTeamRequest) -> Place:
        await self._entries.take(caller.signed_in())
        return await self._as_entrant(
            caller, request, lambda state, me: teams.choose(state, me, request.team)
        )

    async def check_in(self, caller: Caller, request: pb.EventRequest) -> Place:
        return await self._as_entrant(caller, request, entry.check_in)

    async def take_seat(self, caller: Caller, request: pb.EventRequest) -> Place:
        return await self._as_entrant(caller, request, entry.take_seat)

    async def _as_entrant(
        self, caller: Caller, request: Any, decide: Callable[[State, Entrant], Sequence[ev.Event]]
    ) -> Place:
        me = caller.signed_in()
        return await self._place(caller, request, lambda state: decide(state, entry.own_place(state, me)))

    async def _place(self, caller: Caller, request: Any, decide: Decide) -> Place:
        state = await self._tournaments.act(request.event_id, caller.player_id, decide)
        named = self._answers.shared(await self._tournaments.named(state))
        return places.place_of(named, entry.own_entry(state, caller.player_id))

    async def _named(self, request: Any) -> NamedState:
        return await self._answers.named(request.event_id)
