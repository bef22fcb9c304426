"""Tries an order on a copy of a tournament, and copies out what an order can change."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import cast

from farside.league.tournaments.machine import drafting, qualifying, ranking, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.evolve import evolve
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.rounds import table_of
from farside.league.tournaments.views.standings import standings_of

PAIRED_PLAYERS_MAX = 128
"""A larger field takes too long to pair for a preview."""

_BEGINNINGS = (ev.RoundReleased, ev.TableFormed)

TableKey = tuple[int, int]
"""A round's number, and a table's."""


@dataclass(frozen=True)
class PreviewState:
    """What an order can change, copied out of the state."""

    status: str
    seats: dict[TableKey, tuple[int, ...]]
    open_tables: set[TableKey]
    through: dict[TableKey, list[int]]
    ranks: dict[int, dict[int, int]]
    """By stage, as are `fates` and `titles`."""
    fates: dict[int, dict[int, str]]
    titles: dict[int, list[int]]
    qualified: dict[int, set[int]]
    """Who would make the cut after a stage, where the next has begun."""
    draft: list[tuple[int, ...]] | None
    draft_number: int
    draft_name: str
    latest_name: str
    edited: bool


def apply(state: State, events: Sequence[ev.Event], now: int, *, desk: bool = False) -> None:
    for event in events:
        evolve(state, ev.Record(now, cast(ev.AnyEvent, event), desk=desk))


def settle(state: State, now: int) -> None:
    """Runs the tournament on as the service would, up to the next round's draft or an arena's next table."""
    while True:
        due = takewhile(lambda event: not isinstance(event, _BEGINNINGS), scheduler.tick(state, now))
        events = list(due)
        if not events and drafting.needs_draft(state) and len(state.entrants) <= PAIRED_PLAYERS_MAX:
            events = [drafting.draft(state)]
        if not events:
            return
        apply(state, events, now)


def preview_state(named: NamedState) -> PreviewState:
    state = named.state
    tables = {(played.number, table.number): table for played in state.rounds for table in played.tables}
    rows = {
        stage.number: [row for group in standings_of(named, stage).groups for row in group.rows]
        for stage in state.stages
    }
    return PreviewState(
        status=state.status,
        seats={where: table.entrants for where, table in tables.items()},
        open_tables={where for where, table in tables.items() if table.is_open},
        through={
            where: [
                s.entrant.entrant for s in table_of(named, state.round(where[0]), table).seats if s.advances
            ]
            for where, table in tables.items()
            if table.pairing.advance
        },
        ranks={stage: {row.entrant.entrant: row.rank for row in rows[stage]} for stage in rows},
        fates={
            stage.number: {row.entrant.entrant: row.fate for row in rows[stage.number]}
            for stage in state.stages
            if stage.finished_ms and not state.is_over
        },
        titles={
            stage.number: ranking.winners(state, stage) for stage in state.stages if _has_title(state, stage)
        },
        qualified={
            stage.number: set(qualifying.qualifiers(state, stage, following.plan.cut))
            for stage, following in pairwise(state.stages)
            if not state.settings.league
        },
        draft=[table.entrants for table in state.draft.tables] if state.draft else None,
        draft_number=len(state.rounds) + 1,
        draft_name=state.round_name(len(state.rounds) + 1),
        latest_name=state.round_name(len(state.rounds)),
        edited=bool(state.draft and state.draft_edit),
    )


def _has_title(state: State, stage: Stage) -> bool:
    is_last = state.status == "finished" and stage is ranking.deciding_stage(state)
    return bool(stage.finished_ms and (is_last or (state.settings.league and state.status != "cancelled")))
