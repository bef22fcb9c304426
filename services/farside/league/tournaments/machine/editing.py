"""A director's changes to a draft round."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from farside.league.tournaments.formats import format_of
from farside.league.tournaments.formats.base import Format
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.desk import the_draft
from farside.league.tournaments.machine.drafting import pairing_of
from farside.league.tournaments.machine.round_state import Round
from farside.league.tournaments.machine.state import State

_EDITED = "A director seated this table."


def swap(state: State, number: int, pair: Sequence[int]) -> list[ev.Event]:
    """In a stage's first round they swap seeds and groups too, so that a schedule or a bracket follows."""
    draft = the_draft(state, number)
    require(len(set(pair)) == len(pair) == 2, "swap takes two entrants.")
    for entrant in pair:
        require(entrant in draft.table_of, f"Entrant {entrant} isn't in this round.")
    other = {pair[0]: pair[1], pair[1]: pair[0]}

    def swapped(entrants: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(other.get(entrant, entrant) for entrant in entrants)

    first, second = (draft.table_of[entrant] for entrant in pair)
    opens, same_group = draft.opens, first.pairing.group == second.pairing.group
    if opens is None or first is second or (same_group and not _format(state, draft).follows_seeds):
        return reseat(state, number, [swapped(table.entrants) for table in draft.tables])
    pairings = tuple(
        replace(table.pairing, entrants=swapped(table.entrants), why=_EDITED)
        if table in (first, second)
        else table.pairing
        for table in draft.tables
    )
    schedule = tuple(
        tuple(replace(each, entrants=swapped(each.entrants)) for each in planned)
        for planned in opens.schedule
    )
    opens = ev.StageOpening(tuple(map(swapped, opens.groups)), opens.rounds, schedule)
    return [ev.PairingsEdited(draft.number, pairings, opens)]


def reseat(state: State, number: int, tables: Sequence[tuple[int, ...]]) -> list[ev.Event]:
    draft = the_draft(state, number)
    seated = Counter(entrant for table in tables for entrant in table)
    for entrant in sorted(seated.keys() | draft.table_of.keys()):
        require(entrant in draft.table_of, f"Entrant {entrant} isn't in this round.")
        require(seated[entrant] == 1, f"Entrant {entrant} must be seated once, not {seated[entrant]} times.")
    require(all(tables), "A table can't be empty.")
    require(any(len(table) > 1 for table in tables), "A round needs at least one table that plays.")
    pairings = tuple(_pairing(state, draft, table) for table in tables)
    return [ev.PairingsEdited(draft.number, pairings, draft.opens)]


def _format(state: State, draft: Round) -> Format:
    plan = state.settings.plan(draft.stage) if draft.opens else state.stages[-1].plan
    assert plan
    return format_of(plan)


def _pairing(state: State, draft: Round, entrants: tuple[int, ...]) -> ev.Pairing:
    kind, game, was = _format(state, draft), state.game, draft.table_of[entrants[0]].pairing
    if set(was.entrants) == set(entrants):
        return replace(was, entrants=entrants)
    require(
        kind.open_field or kind.plan.table_size > 2,
        f"In a {kind.title.lower()}, later rounds depend on who meets now. "
        "You can change seats within a table, or swap two entrants before the first round.",
        "conflict",
    )
    require(
        not draft.tables[-1].is_for_third,
        "The round before decided who plays the final and who plays for third place. Correct its results.",
        "conflict",
    )
    groups = {draft.table_of[entrant].pairing.group for entrant in entrants}
    require(len(groups) == 1, "A table can't mix groups.")
    require(
        len(entrants) == 1 or game.smallest_table <= len(entrants) <= game.max_players,
        f"{game.title} seats {game.smallest_table} to {game.max_players} at a table, not {len(entrants)}.",
    )
    return pairing_of(kind, entrants, was.group, was.label, _EDITED)
