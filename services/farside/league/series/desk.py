"""SeriesService: what directors do."""

import asyncio
import hashlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from farside.league.core.channels import service_for
from farside.league.core.outbound import Outbound
from farside.league.players.directory import Players
from farside.league.series import dates, orders, schedule, views
from farside.league.series import records as rec
from farside.league.series.driver import SeriesDriver
from farside.league.series.public import SeriesCalls
from farside.league.series.repository import Seasons, SeriesStore
from farside.league.series.state import Series
from farside.league.series.table import USUAL_POINTS
from farside.league.tournaments.machine import checks
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.desk import DIRECTORS_MAX
from farside.league.tournaments.machine.settings import DAY_MS, GameInfo, TournamentSettings
from farside.league.tournaments.service.game_checks import Settle
from farside.league.tournaments.service.poster import Poster
from farside.league.tournaments.service.public import PublicCalls
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime import proto_json
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_request_id, clean_line
from farside.runtime.process import now_ms
from farside.store.connection import Store
from farside.store.league.rates import RateLimit
from farside.v1 import series_pb2 as pb
from farside.v1.desk_pb2 import WebhookTrial
from farside.v1.event_types_pb2 import Event, EventSettings
from farside.v1.events_pb2 import CreateEventRequest

CREATED_AN_HOUR_MAX = 30
ORDERS_AN_HOUR_MAX = 600
AHEAD_USUAL, AHEAD_MAX = 2, 8
DURATION_S_USUAL, DURATION_S_MAX = 7_200, 31 * 86_400
PLACES_MAX, POINTS_MAX = 100, 1_000_000
FINALISTS_USUAL, FINALISTS_MAX = 8, 256

_NOT_YOURS = "Only a director of this series may do that."

Decide = Callable[[Series, schedule.Summaries, int], Sequence[rec.Change]]
"""It is given the series, its events and the time."""


def checked(plan: rec.Plan) -> rec.Plan:
    points = plan.points or USUAL_POINTS
    require(0 <= plan.ahead <= AHEAD_MAX, f"ahead must be from 1 to {AHEAD_MAX}.")
    checks.within(DURATION_S_MAX, duration_s=plan.duration_s)
    checks.within(schedule.EVENTS_MAX, best=plan.best)
    require(len(points) <= PLACES_MAX, f"points lists at most {PLACES_MAX} places.")
    require(all(0 <= each <= POINTS_MAX for each in points), f"A place's points are from 0 to {POINTS_MAX}.")
    require(
        sorted(points, reverse=True) == list(points), "A later place can't get more points than an earlier."
    )
    require(len(plan.directors) <= DIRECTORS_MAX, f"A series has 1 to {DIRECTORS_MAX} directors.")
    return replace(
        plan, ahead=plan.ahead or AHEAD_USUAL, duration_s=plan.duration_s or DURATION_S_USUAL, points=points
    )


def _name(asked: str) -> str:
    return clean_line(asked, "A series' name", checks.NAME_CHARACTERS_MAX)


def _undated(settings: TournamentSettings, starts_ms: int) -> EventSettings:
    """Settings for another event, which starts then."""
    check_in_s = settings.check_in_s if starts_ms else 0
    plain = msgspec.to_builtins(replace(settings, starts_ms=starts_ms, check_in_s=check_in_s))
    return proto_json.from_plain(EventSettings, plain)


@dataclass(eq=False)
class SeriesDesk:
    _store: Store
    _players: Players
    _outbound: Outbound
    _poster: Poster
    _tournaments: Tournaments
    _event_calls: PublicCalls
    _settle: Settle
    _series: SeriesStore
    _seasons: Seasons
    _driver: SeriesDriver
    _calls: SeriesCalls

    def __post_init__(self) -> None:
        self._creations = RateLimit(self._store, "new series", CREATED_AN_HOUR_MAX, 3_600)
        self._orders = RateLimit(self._store, "changes to series", ORDERS_AN_HOUR_MAX, 3_600)

    async def create_series(self, caller: Caller, request: pb.CreateSeriesRequest) -> pb.Series:
        me = caller.signed_in()
        check_request_id(request.request_id)
        series_id = (
            "s"
            + hashlib.sha256(f"{me} {request.request_id or secrets.token_hex(16)}".encode()).hexdigest()[:16]
        )
        if await self._series.find(series_id) is None:
            name, now = _name(request.name or request.settings.name), now_ms()
            await self._orders.take(me)
            calendar = await asyncio.to_thread(dates.settled, request.first, request.zone, request.rule, now)
            settings, game = await self._template(request.settings, None)
            season = request.ahead, request.duration_s, tuple(request.points), request.best
            plan = checked(rec.Plan(name, settings, game, calendar, *season, (me,)))
            await self._creations.take(me)
            await self._series.streams.create(series_id, [rec.Record(now, rec.Created(series_id, plan), me)])
        return await self._calls.shown(await self._driver.settled(series_id), me)

    async def update_series(self, caller: Caller, request: pb.UpdateSeriesRequest) -> pb.Series:
        old = (await self._directed(caller, request)).plan
        given: dict[str, Any] = {field.name: value for field, value in request.ListFields()}
        changes: dict[str, Any] = {
            name: given[name] for name in ("ahead", "duration_s", "best") if name in given
        }
        if "name" in given:
            changes["name"] = _name(request.name)
        if "settings" in given:
            changes["settings"], changes["game"] = await self._template(request.settings, old.settings)
        asked = replace(
            old.calendar, **{name: given[name] for name in ("first", "zone", "rule") if name in given}
        )
        if asked != old.calendar:
            changes["calendar"] = await asyncio.to_thread(
                dates.settled, asked.first, asked.zone, asked.rule, now_ms()
            )
        if request.points:
            changes["points"] = tuple(request.points)
        if request.directors:
            changes["directors"] = tuple(dict.fromkeys(request.directors))
            await self._players.require_all(checked(replace(old, **changes)).directors)
        if "webhook_url" in given:
            url = request.webhook_url and await self._outbound.accept_url(request.webhook_url)
            service = service_for(url, request.webhook_service)
            if (url, service) != old.webhook[::2]:
                changes["webhook"] = url, url and "whsec_" + secrets.token_hex(24), service

        def decide(series: Series, events: schedule.Summaries, now: int) -> list[rec.Change]:
            stale = "The series has been changed since you saw it. Nothing was done. Look at it again first."
            require(request.seen in ("", views.stamp_of(series)), stale, "conflict")
            return schedule.replan(series, checked(replace(series.plan, **changes)), events, now)

        return await self._do(caller, request, decide)

    async def try_series_webhook(self, caller: Caller, request: pb.SeriesRequest) -> WebhookTrial:
        series = await self._directed(caller, request)
        about = {"series_id": series.series_id, "name": series.plan.name}
        return await self._poster.try_out(*series.plan.webhook, f"/series/{series.series_id}", about)

    async def pause_series(self, caller: Caller, request: pb.StopSeriesRequest) -> pb.Series:
        return await self._stop(caller, request, "paused")

    async def end_series(self, caller: Caller, request: pb.StopSeriesRequest) -> pb.Series:
        return await self._stop(caller, request, "ended")

    async def _stop(self, caller: Caller, request: pb.StopSeriesRequest, status: str) -> pb.Series:
        await self._directed(caller, request)
        return await self._do(
            caller, request, partial(schedule.stop, status=status, keep_events=request.keep_events)
        )

    async def resume_series(self, caller: Caller, request: pb.ResumeSeriesRequest) -> pb.Series:
        await self._directed(caller, request)
        return await self._do(caller, request, lambda series, *_: schedule.resume(series))

    async def skip_date(self, caller: Caller, request: pb.SkipDateRequest) -> pb.Series:
        await self._directed(caller, request)
        decide = schedule.restore if request.restore else schedule.skip
        return await self._do(
            caller, request, lambda series, *rest: decide(series, request.date.strip(), *rest)
        )

    async def add_to_series(self, caller: Caller, request: pb.SeriesEventRequest) -> pb.Series:
        await self._directed(caller, request)
        state = await self._tournaments.get(request.event_id)
        directs = await self._tournaments.directs(state, caller.player_id)
        require(directs, "Only a director of that event may add it to a series.", "forbidden")
        is_free = state.series_id in ("", request.series_id)
        require(is_free, "That event is in another series. Take it out of that one first.", "conflict")
        return await self._do(caller, request, lambda series, *_: schedule.add(series, request.event_id))

    async def remove_from_series(self, caller: Caller, request: pb.SeriesEventRequest) -> pb.Series:
        me, series = caller.signed_in(), await self._series.get(request.series_id)
        if not await self._calls.directs(series, me):
            state = await self._tournaments.find(request.event_id)
            require(state and me in state.directors, _NOT_YOURS, "forbidden")
        await self._orders.take(me)
        is_known = request.event_id in series.events or request.event_id in series.removed
        require(is_known, f"This series has no event {request.event_id[:40]!r}.", "not_found")
        removal = [rec.EventRemoved(request.event_id)]
        return await self._do(
            caller, request, lambda now, *_: removal if request.event_id in now.events else []
        )

    async def create_final(self, caller: Caller, request: pb.CreateFinalRequest) -> Event:
        series, players = await self._directed(caller, request), request.players or FINALISTS_USUAL
        require(2 <= players <= FINALISTS_MAX, f"A final is for 2 to {FINALISTS_MAX} players.")
        request.request_id = request.request_id or secrets.token_hex(8)
        if (key := _request_key(caller, request)) not in series.requests:
            settings, game = await self._settle(_final_settings(series, request), None)
            field = min(players, len((await self._seasons.whole_season(series)).rows))
            too_few = f"A final needs at least {game.smallest_table} players, and the table gives it {field}."
            require(field >= game.smallest_table, too_few, "conflict")
            checks.check_field(settings, game, field)
            final = rec.Final(players, settings, game)
            await self._do(
                caller, request, lambda series, events, _: schedule.plan_final(series, final, events)
            )
        event_id = (await self._driver.settled(series.series_id)).requests[key]
        return await self._tournaments.shown(await self._tournaments.get(event_id), caller.player_id)

    async def copy_event(self, caller: Caller, request: pb.CopyEventRequest) -> Event:
        state = await self._tournaments.get(request.event_id)
        settings = _undated(state.settings, request.starts_ms)
        settings.name = request.name or settings.name
        if not await self._tournaments.directs(state, caller.signed_in()):
            settings.code = ""
            if settings.terms.casters:
                settings.terms.ClearField("casters")
        creation = CreateEventRequest(settings=settings, request_id=request.request_id)
        return await self._event_calls.create_event(caller, creation)

    async def _template(
        self, asked: EventSettings, old: TournamentSettings | None
    ) -> tuple[TournamentSettings, GameInfo]:
        """Checked as for an event that starts tomorrow. With no name, events take the series' own."""
        trial = EventSettings()
        trial.CopyFrom(asked)
        trial.name, trial.starts_ms, trial.zone = asked.name.strip() or "Series", now_ms() + DAY_MS, ""
        settings, game = await self._settle(trial, old)
        return replace(settings, name=settings.name if asked.name.strip() else "", starts_ms=0), game

    async def _directed(self, caller: Caller, request: Any) -> Series:
        me, series = caller.signed_in(), await self._series.get(request.series_id)
        require(await self._calls.directs(series, me), _NOT_YOURS, "forbidden")
        await self._orders.take(me)
        return series

    async def _do(self, caller: Caller, request: Any, decide: Decide) -> pb.Series:
        check_request_id(request.request_id)
        me, series = caller.player_id, await self._series.get(request.series_id)
        events = await self._seasons.summaries(series.events)
        key = request.request_id and _request_key(caller, request)
        await self._series.change(request.series_id, lambda latest: decide(latest, events, now_ms()), me, key)
        return await self._calls.shown(await self._driver.settled(request.series_id), me)


def _request_key(caller: Caller, request: Any) -> str:
    return f"{caller.player_id} {type(request).__name__} {request.request_id}"


def _final_settings(series: Series, request: pb.CreateFinalRequest) -> EventSettings:
    settings = EventSettings()
    if request.HasField("settings"):
        settings.CopyFrom(request.settings)
        settings.starts_ms = request.starts_ms or settings.starts_ms
    else:
        usual = replace(
            series.plan.settings, name="", stages=(), league=None, teams=None, registration="", code="", cap=0
        )
        settings = _undated(usual, request.starts_ms)
        settings.stages.add(format="knockout")
    settings.name = settings.name or orders.suffixed(series, "final")
    settings.registration = settings.registration or ("" if settings.code else "closed")
    settings.zone = settings.zone or series.plan.calendar.zone
    return settings
