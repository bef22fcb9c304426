"""Pairings and standings as files, and what webhooks say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from farside.league.sheets import write_csv
from farside.league.tournaments.machine.checks import one_of
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import Effect
from farside.league.tournaments.machine.teams import plan_of
from farside.league.tournaments.views import teams, tiebreak_notes
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.rounds import round_of, table_of
from farside.league.tournaments.views.standings import decisive_tiebreaks, group_name, standings_of
from farside.league.tournaments.views.summary import public_event
from farside.runtime import proto_json
from farside.v1.event_types_pb2 import Entrant
from farside.v1.events_pb2 import ExportEventResponse

Row = dict[str, Any]

_ID = "player_id"
_STANDINGS = ("stage", "group", "rank", "entrant", "name", "status", "seed", "played", "points", "fate")
_PAIRINGS = (
    *("stage", "group", "round", "table", "status", "seat", "entrant", "name"),
    *("rank", "points", "score", "matches", "note", "round_name", "cause", "outcome", "won", "advances"),
)


def export(named: NamedState, what: str, kind: str, stage_number: int) -> ExportEventResponse:
    """A row for each player, and in the pairings for each seat, so that every table size has one shape."""
    state = named.state
    what, kind = one_of(what, tuple(_EXPORTS), "what"), one_of(kind, ("csv", "json"), "format")
    stages = [state.stage(stage_number)] if stage_number else state.stages
    rows_of, usual = _EXPORTS[what]
    if what == "teams":
        plan_of(state)
    rows = [row for stage in stages for row in rows_of(named, stage)]
    if kind == "csv":
        columns = list(dict.fromkeys([*usual, *(column for row in rows for column in row)]))
        if what == "standings":
            # Stages differ in their tie-breaks, which all come before the note.
            columns.sort(key=lambda column: column == "note")
        if what != "teams":
            # Last, so that a program which counts columns finds each where it always was.
            columns = [*(column for column in columns if column != _ID), _ID]
        content = write_csv([columns, *([row.get(column) for column in columns] for row in rows)])
    else:
        content = msgspec.json.encode(rows)
    return ExportEventResponse(
        file_name=f"{state.event_id}-{what}.{kind}",
        media_type="text/csv" if kind == "csv" else "application/json",
        content=content.decode(),
    )


def announcement(named: NamedState, effect: Effect, results: Sequence[Row] = ()) -> bytes:
    """The body of a webhook. It shows things as they stand when it is queued."""
    state = named.state
    body: Row = {"type": effect.topic, "event_id": state.event_id, "name": state.settings.name}
    body |= {"status": state.status, "round_number": effect.round}
    if effect.topic != "round_taken_back" and 0 < effect.round <= len(state.rounds):
        played = state.round(effect.round)
        body["round"] = proto_json.to_plain(round_of(named, played, tables=effect.topic == "round_started"))
        if 0 < effect.table <= len(played.tables):
            body["table"] = proto_json.to_plain(table_of(named, played, played.table(effect.table)))
    if effect.topic == "result":
        body["results"] = results
    # A correction can move a title that has been announced already.
    tells_title = effect.topic == "event_ended" or (effect.topic == "result" and state.status == "finished")
    if effect.topic in ("round_finished", "event_ended") and state.stages:
        stage = state.stage(body.get("round", {}).get("stage", 0))
        body["standings"] = list(_standings(named, stage))
        if state.settings.teams:
            body["teams"] = list(teams.export_rows(named, stage))
    if tells_title:
        tournament = public_event(named)
        body["headline"] = tournament.headline
        body["winners"] = list(map(proto_json.to_plain, tournament.winners))
    return msgspec.json.encode(body)


def _standings(named: NamedState, stage: Stage) -> Iterator[Row]:
    standings, notes = standings_of(named, stage), defaultdict[int, list[str]](list)
    for tiebreak in decisive_tiebreaks(named.state, stage):
        notes[tiebreak.ahead].append(tiebreak_notes.sentence(named, stage, tiebreak))
    for group in standings.groups:
        for row in group.rows:
            who = row.entrant
            where = (stage.plan.name, group.name, row.rank if row.placed else None)
            cells = (who.entrant, who.player.name, who.status, row.seed, row.played, row.points, row.fate)
            tiebreaks = dict(zip(standings.tiebreaks, row.tiebreaks, strict=True))
            note = " ".join(notes[who.entrant])
            yield (
                dict(zip(_STANDINGS, (*where, *cells), strict=True))
                | _team(named, who)
                | tiebreaks
                | {"note": note, _ID: who.player.player_id}
            )


def _pairings(named: NamedState, stage: Stage) -> Iterator[Row]:
    for table in (table_of(named, played, each) for played in stage.rounds for each in played.tables):
        group = group_name(named.state, stage, table.group)
        where = (stage.plan.name, group, table.round, table.table, table.status)
        matches = " ".join(match.match_id for match in table.matches)
        decided = table.status in ("finished", "bye")
        for number, seat in enumerate(table.seats, 1):
            who = (number, seat.entrant.entrant, seat.entrant.player.name)
            result = (seat.rank or None, seat.points if decided else None, seat.score if seat.rank else None)
            how = (table.note, table.round_name, table.cause, seat.outcome, seat.won, seat.advances)
            row = dict(zip(_PAIRINGS, (*where, *who, *result, matches, *how), strict=True))
            yield row | _team(named, seat.entrant) | {_ID: seat.entrant.player.player_id}


def _team(named: NamedState, who: Entrant) -> Row:
    """And their partner's id, for a pair."""
    partner = {"partner_id": who.pair[1].player.player_id} if who.pair else {}
    return ({"team": who.team} if named.state.settings.teams else {}) | partner


_EXPORTS = {
    "standings": (_standings, _STANDINGS),
    "pairings": (_pairings, _PAIRINGS),
    "teams": (teams.export_rows, teams.COLUMNS),
}
