"""The calls that read a tournament's lists. An answer depends on its reader only through `directs`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.message import Message

from farside.league.tournaments.views import explanations, log, rounds, standings, teams
from farside.league.tournaments.views.bracket_sections import section_of, sides_of, tables_in
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.paging import page_asked
from farside.runtime.inputs import page_limit
from farside.v1 import events_pb2 as pb
from farside.v1.event_types_pb2 import Round


def _entrants(named: NamedState, request: pb.EventRequest) -> pb.ListEntrantsResponse:
    numbers = [
        entrant.number for entrant in named.state.entrants if entrant.status not in ("filler", "partner")
    ]
    page = page_asked(request)
    shown, paging = page.of_entrants(named, numbers, int) if page else (numbers, None)
    return pb.ListEntrantsResponse(entrants=map(named.entrant, shown), paging=paging)


def _explanation(named: NamedState, request: pb.ExplainEntrantRequest) -> pb.ExplainEntrantResponse:
    return explanations.explanation_of(named, named.state.entrant(request.entrant), request.stage)


def _round(named: NamedState, request: pb.GetRoundRequest, *, directs: bool = False) -> Round:
    shown = rounds.readable_round(named.state, request.round, directs=directs)
    return rounds.round_of(named, shown, page=page_asked(request))


def _rounds(named: NamedState, request: pb.StageRequest) -> pb.ListRoundsResponse:
    page = page_asked(request, anyway=request.bracket)
    if not (named.state.stages or request.stage):
        return pb.ListRoundsResponse()
    stage = named.state.stage(request.stage)
    answer = pb.ListRoundsResponse(stage=standings.stage_of(named, stage))
    if (page or request.round) and not request.bracket:
        answer.rounds.extend(rounds.rounds_of(named, stage, page, request.round))
        return answer
    sides = sides_of(named, stage)
    if not page:
        answer.rounds.extend(rounds.rounds_of(named, stage))
    else:
        sides, paging = section_of(named, stage, page)
        answer.paging.CopyFrom(paging)
        drawn = {(table.round, table.table) for table in tables_in(sides)}
        for played in stage.rounds:
            answer.rounds.append(rounds.heading_of(named, played))
            tables = (table for table in played.tables if (played.number, table.number) in drawn)
            answer.rounds[-1].tables.extend(rounds.table_of(named, played, table) for table in tables)
    answer.bracket.extend(sides)
    return answer


def _at_its_section(named: NamedState, request: pb.StageRequest) -> pb.StageRequest:
    if not (request.bracket and named.state.stages and (page := page_asked(request))):
        return request
    _, paging = section_of(named, named.state.stage(request.stage), page)
    return pb.StageRequest(stage=request.stage, bracket=True, limit=page.limit, offset=paging.offset)


def _standings(named: NamedState, request: pb.StageRequest) -> pb.GetStandingsResponse:
    page = page_asked(request)
    if not (named.state.stages or request.stage):
        return pb.GetStandingsResponse()
    return standings.standings_of(named, named.state.stage(request.stage), page, request.group)


def _teams(named: NamedState, request: pb.StageRequest) -> pb.GetTeamStandingsResponse:
    return teams.team_standings(named, request.stage, page_asked(request))


def _log(named: NamedState, request: pb.GetEventLogRequest) -> pb.GetEventLogResponse:
    return log.log_page(named, request.before, page_limit(request.limit, 100, 500), desk=request.desk)


class Read(NamedTuple):
    request_type: Any
    answer: Callable[[NamedState, Any], Message]
    for_directors: Callable[[NamedState, Any], Message] | None = None
    """Where they may see more."""
    in_common: Callable[[NamedState, Any], Message] = lambda _, request: request
    """One request for the many that have the same answer, so that they share it."""


READS = {
    "GetStandings": Read(pb.StageRequest, _standings),
    "GetTeamStandings": Read(pb.StageRequest, _teams),
    "GetRound": Read(pb.GetRoundRequest, _round, lambda named, asked: _round(named, asked, directs=True)),
    "ListRounds": Read(pb.StageRequest, _rounds, in_common=_at_its_section),
    "ListEntrants": Read(pb.EventRequest, _entrants),
    "ExplainEntrant": Read(pb.ExplainEntrantRequest, _explanation),
    "GetEventLog": Read(pb.GetEventLogRequest, _log),
}
