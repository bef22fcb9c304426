"""DeskService: the check that a caller directs the tournament, and the calls about its rounds and results."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from farside.league.core.channels import service_for
from farside.league.core.outbound import Outbound
from farside.league.players.directory import Players
from farside.league.relay import Handler
from farside.league.tournaments.machine import desk, editing, entry, persons, stamps, teams, timer
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.round_state import TableMatch
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.service.driver import Driver
from farside.league.tournaments.service.game_checks import Settle
from farside.league.tournaments.service.poster import Poster
from farside.league.tournaments.service.repository import Decide, Tournaments
from farside.league.tournaments.views.summary import read_terms
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_request_id, clean_reason
from farside.runtime.viewers import BOT_PREFIX, PUBLIC, bit
from farside.store import matches
from farside.store.connection import Store
from farside.store.records import read_metadata
from farside.v1 import desk_pb2 as pb
from farside.v1.event_types_pb2 import Event

_NOT_YOURS = "Only a director of this event may do that."


def check_seen(state: State, order: Any) -> None:
    """Refuses an order whose table, entrant, round or tournament isn't as its director saw it."""
    if not (seen := getattr(order, "seen", "")):
        return
    number, table, entrant = (getattr(order, field, 0) for field in ("round", "table", "entrant"))
    if table:
        stamps.check_table(state, seen, number, table)
    elif entrant:
        stamps.check_entrant(state, seen, entrant)
    elif isinstance(order, pb.EditPairingsRequest | pb.ReleaseRoundRequest):
        stamps.check_draft(state, seen)
    elif isinstance(order, pb.TakeBackRoundRequest | pb.AddTimeRequest | pb.SetTimerRequest):
        stamps.check_round(state, seen, number)
    else:
        stamps.check_event(state, seen)


@dataclass(eq=False)
class DirectorCall:
    """One call by someone who has been found to direct the tournament."""

    tournaments: Tournaments
    players: Players
    _driver: Driver
    state: State
    me: str
    _order: Any
    is_admin: bool

    def __post_init__(self) -> None:
        self._why = clean_reason(getattr(self._order, "reason", ""))
        check_request_id(request_id := getattr(self._order, "request_id", ""))
        self.request = f"{self.me} {type(self._order).__name__} {request_id or secrets.token_hex(8)}"

    @property
    def is_repeat(self) -> bool:
        return self.request in self.state.requests

    async def record(self, decide: Decide) -> State:
        def as_director(state: State) -> Sequence[ev.Event]:
            require(self.is_admin or self.me in state.directors, _NOT_YOURS, "forbidden")
            check_seen(state, self._order)
            return decide(state)

        self.state = await self.tournaments.change(
            self.state.event_id, as_director, by=self.me, desk=True, why=self._why, request=self.request
        )
        return self.state

    async def do(self, decide: Decide) -> Event:
        await self.record(decide)
        return await self.tournaments.shown(await self.settled(), self.me)

    async def settled(self) -> State:
        return await self._driver.settled(self.state.event_id)


DeskCall = Callable[[DirectorCall, Any], Awaitable[Any]]
Prepare = Callable[[DirectorCall, Any], Awaitable[Decide]]
"""Looks up what an order needs from outside the tournament, and gives its decision."""


def gated(
    tournaments: Tournaments, players: Players, driver: Driver, calls: dict[str, DeskCall]
) -> dict[str, Handler]:
    async def handle(answer: DeskCall, caller: Caller, request: Any) -> Any:
        me, state = caller.signed_in(), await tournaments.get(request.event_id)
        admin = await players.is_admin(me)
        require(admin or me in state.directors, _NOT_YOURS, "forbidden")
        call = DirectorCall(tournaments, players, driver, state, me, request, is_admin=admin)
        # It is checked again as it is stored. This is for the calls that make guests or links before that.
        if not call.is_repeat:
            check_seen(state, request)
        return await answer(call, request)

    return {name: partial(handle, call) for name, call in calls.items()}


def _pure(decide: Callable[[State, Any], Sequence[ev.Event]]) -> Prepare:
    async def prepare(_: DirectorCall, request: Any) -> Decide:
        return lambda state: decide(state, request)

    return prepare


async def _carry_out(prepare: Prepare, call: DirectorCall, request: Any) -> Event:
    return await call.do(await prepare(call, request))


async def _update(settle: Settle, call: DirectorCall, request: pb.UpdateEventRequest) -> Event:
    settings, game = await settle(request.settings, call.state.settings)

    def decide(state: State) -> Sequence[ev.Event]:
        events = desk.update(state, settings, game)
        if settings.rated and not (state.settings.rated or call.is_admin):
            require(
                not persons.has_strangers(state),
                "It can't become rated while it has players whom you added by id, and haven't had before.",
                "forbidden",
            )
        return events

    return await call.do(decide)


async def _set_directors(call: DirectorCall, request: pb.SetDirectorsRequest) -> Event:
    events = desk.set_directors(request.player_ids)
    await call.players.require_all(request.player_ids)
    return await call.do(lambda _: events)


async def _set_terms(call: DirectorCall, request: pb.SetRoundTermsRequest) -> Event:
    await call.players.require_all(request.terms.casters)
    return await call.do(lambda state: desk.set_terms(state, request.round, read_terms(request.terms)))


def _edit(state: State, request: pb.EditPairingsRequest) -> list[ev.Event]:
    require(bool(request.tables) != bool(request.swap), "Give either tables or swap.")
    if request.swap:
        return editing.swap(state, request.round, request.swap)
    return editing.reseat(state, request.round, [tuple(table.entrants) for table in request.tables])


async def _release(call: DirectorCall, request: pb.ReleaseRoundRequest) -> Event:
    await call.settled()
    return await call.do(lambda state: desk.release(state, request.round))


async def _take_back(store: Store, call: DirectorCall, request: pb.TakeBackRoundRequest) -> Decide:
    latest = call.state.rounds[-1:]
    serials, moved = [played.serial for played in latest], False
    for match in [match for played in latest for match in played.matches() if match.created]:
        moved = moved or await _has_open_move(store, match)

    def decide(state: State) -> list[ev.Event]:
        is_latest = serials == [played.serial for played in state.rounds[-1:]]
        require(is_latest, "Another round has begun.", "conflict")
        return desk.take_back(state, request.round, moved=moved)

    return decide


def _withdraw(state: State, request: pb.WithdrawEntrantRequest) -> list[ev.Event]:
    place = _place(state, request)
    return entry.disqualify(place) if request.disqualify else entry.withdraw(state, place)


def _place(state: State, order: Any) -> Entrant:
    return state.place(state.entrant(order.entrant))


def _set_partner(state: State, request: pb.SetPartnerRequest) -> list[ev.Event]:
    other = state.entrant(request.partner) if request.partner else None
    return entry.set_partner(state, state.entrant(request.entrant), other)


async def _set_result(store: Store, call: DirectorCall, request: pb.SetResultRequest) -> Decide:
    """A correction can reseat a later table of a knockout, unless somebody has moved at it."""
    running = call.state.running_round
    later = running and 0 < request.round < running.number
    tables = running.tables if running and later else []
    in_play = [match for table in tables if table.advancing and (match := table.live_match) and match.created]
    moved = {match.match_id for match in in_play if await _has_open_move(store, match)}
    return lambda state: desk.set_result(
        state, request.round, request.table, request.ranks, request.scores, moved
    )


async def _has_open_move(store: Store, match: TableMatch) -> bool:
    """Secret moves don't count, or the refusal would tell of them. Hosted bots don't mind starting again."""
    entries = map(read_metadata, await matches.read(store, match.match_id, after=1))
    seats = {entry.seat for entry in entries if entry.command == "move" and entry.told & bit(PUBLIC)}
    return any(
        seat in seats and not player.startswith(BOT_PREFIX) for seat, player in enumerate(match.players)
    )


async def _set_webhook(
    outbound: Outbound, call: DirectorCall, request: pb.SetEventWebhookRequest
) -> pb.SetEventWebhookResponse:
    url = request.url and await outbound.accept_url(request.url)
    hook = ev.WebhookSet(url, url and "whsec_" + secrets.token_hex(24), service_for(url, request.service))

    def decide(state: State) -> list[ev.Event]:
        # Saving a channel again revives it, and must neither repeat its announcement nor lose what waits.
        is_same = hook.service and (url, hook.service) == (state.webhook[0], state.channel.service)
        return [] if is_same else [hook]

    state = await call.record(decide)
    return pb.SetEventWebhookResponse(secret=state.webhook[1], service=state.channel.service)


async def _try_webhook(poster: Poster, call: DirectorCall, _: pb.TryEventWebhookRequest) -> pb.WebhookTrial:
    state = call.state
    about = {
        "event_id": state.event_id,
        "name": state.settings.name,
        "status": state.status,
        "round_number": 0,
    }
    return await poster.try_out(*state.webhook, state.channel.service, f"/events/{state.event_id}", about)


def previewable(store: Store) -> dict[str, Prepare]:
    """The orders that can be tried on a copy of the tournament."""
    return {
        "EndEvent": _pure(lambda state, _: desk.end(state)),
        "WithdrawEntrant": _pure(_withdraw),
        "GrantBye": _pure(lambda state, r: entry.grant_bye(state, _place(state, r), r.round, r.worth)),
        "TakeBackRound": partial(_take_back, store),
        "SetResult": partial(_set_result, store),
        "VoidResult": _pure(lambda state, r: desk.void_result(state, r.round, r.table)),
        "ReplayTable": _pure(lambda state, r: desk.replay(state, r.round, r.table)),
    }


def calls(store: Store, outbound: Outbound, poster: Poster, settle: Settle) -> dict[str, DeskCall]:
    orders = previewable(store) | {
        "StartEvent": _pure(lambda state, _: desk.start(state)),
        "MarkPresent": _pure(lambda state, r: entry.mark_present(state, _place(state, r))),
        "SetTeam": _pure(lambda state, r: teams.assign(state, _place(state, r), r.team)),
        "SetPartner": _pure(_set_partner),
        "RenameTeam": _pure(lambda state, r: teams.rename(state, r.team, r.name, remove=r.remove)),
        "EditPairings": _pure(_edit),
        "PauseEvent": _pure(lambda state, r: desk.pause(state, r.table, r.entrant, pausing=True)),
        "ResumeEvent": _pure(lambda state, r: desk.pause(state, r.table, r.entrant, pausing=False)),
        "AddTime": _pure(lambda state, r: desk.add_time(state, r.seconds, r.table, r.entrant)),
        "SetTimer": _pure(lambda state, r: timer.order(state, r.action, r.seconds)),
    }
    return {
        **{name: partial(_carry_out, prepare) for name, prepare in orders.items()},
        "UpdateEvent": partial(_update, settle),
        "SetDirectors": _set_directors,
        "ReleaseRound": _release,
        "SetRoundTerms": _set_terms,
        "SetEventWebhook": partial(_set_webhook, outbound),
        "TryEventWebhook": partial(_try_webhook, poster),
    }
