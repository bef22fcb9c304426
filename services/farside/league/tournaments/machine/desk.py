"""What directors decide about the tournament, its rounds and its results. `entry` is for entrants."""

import dataclasses
import re
from collections.abc import Collection, Sequence

from farside.league.pairing import ROUNDS_MAX
from farside.league.tournaments.machine import (
    arena,
    brackets,
    checks,
    corrections,
    ending,
    entry,
    pairs,
    scheduler,
    scoring,
)
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.settings import GameInfo, RoundTerms, TournamentSettings, ms_of
from farside.league.tournaments.machine.state import State
from farside.runtime.refusals import Refusal
from farside.text import counted, listed

DIRECTORS_MAX = 16

_FIXED_BY_THE_START = (
    "game",
    "pairs",
    "min_table_size",
    "max_table_size",
    "options",
    "rated",
    "table_size",
    "points",
    "tiebreaks",
    "duplicate",
    "in_person",
    "check_in",
    "check_in_s",
    "starts_ms",
)


def update(state: State, settings: TournamentSettings, game: GameInfo) -> list[ev.Event]:
    entry.require_going(state)
    entry.check_casters(state, settings.terms)
    old, begun = state.settings, len(state.stages)
    changed = checks.changed_fields(old, settings)
    require(
        "game" not in changed
        or not any(e.is_hosted_bot and state.place(e).status != "withdrawn" for e in state.entrants),
        "Withdraw the hosted bots before you change the game.",
        "conflict",
    )
    require(
        "pairs" not in changed or all(e.status == "withdrawn" and not e.partner for e in state.entrants),
        "An event with entrants can't change between pairs and single players. Make a new event.",
        "conflict",
    )
    if state.status != "registration":
        fixed = [name for name in changed if name in _FIXED_BY_THE_START]
        require(not fixed, f"After the start, these can't change: {', '.join(fixed)}.", "conflict")
        same_kind = bool(old.league) == bool(settings.league)
        kept = same_kind and old.stages[:begun] == settings.stages[:begun]
        require(kept, "A stage that has begun can't change.", "conflict")
    return [ev.SettingsChanged(settings, game, changed)] if changed else []


def set_directors(player_ids: Sequence[str]) -> list[ev.Event]:
    directors = tuple(dict.fromkeys(player_ids))
    require(1 <= len(directors) <= DIRECTORS_MAX, f"An event has 1 to {DIRECTORS_MAX} directors.")
    return [ev.DirectorsSet(directors)]


def start(state: State) -> list[ev.Event]:
    entry.require_going(state)
    require(state.status == "registration", "The event has already started.", "already_done")
    events, players = scheduler.start(state)
    nobody = "Nobody has checked in." if state.settings.check_in else "Nobody has entered."
    try:
        require(
            players or arena.is_on(state),
            "There is no pair yet." if state.with_status("unpaired") else nobody,
        )
        # More can join an arena, so those here now say nothing of the stages after it.
        checks.check_field(state.settings, state.game, None if arena.is_on(state) else players)
    except Refusal as refusal:
        message = refusal.message
        if state.settings.pairs:
            message = re.sub(r"(\d) player", r"\1 pair", message)
            if left := len(pairs.left_over(state, events)):
                message += f" There would be no partner for {counted(left, 'player')}. You can give them one."
        raise Refusal("conflict", message) from None
    return events


def end(state: State) -> list[ev.Event]:
    entry.require_going(state)
    return ending.end(state)


# Rounds.


def the_draft(state: State, number: int) -> Round:
    entry.require_going(state)
    require(
        not 0 < number <= len(state.rounds), f"{state.round_name(number)} has been released.", "already_done"
    )
    if state.draft is None or number not in (0, state.draft.number):
        waits_for = "the start" if state.status == "registration" else "the round before it"
        raise Refusal("conflict", state.stalled or f"That round isn't paired yet: it waits for {waits_for}.")
    return state.draft


def release(state: State, number: int) -> list[ev.Event]:
    the_draft(state, number)
    require(not state.paused_ms, "The event is paused. Resume it first.", "conflict")
    return [scheduler.release(state)]


def take_back(state: State, number: int, *, moved: bool) -> list[ev.Event]:
    entry.require_going(state)
    taken = state.round(number)
    require(taken is state.rounds[-1], "Only the latest round can be taken back.", "conflict")
    played = [f"table {table.number}" for table in taken.tables if table.has_play]
    require(
        not played or not state.settings.in_person or len(played) > 3,
        f"{taken.name} has begun, with a result at {listed(played)}. "
        "To take it back, first clear each result by having its table played again.",
        "conflict",
    )
    require(
        not (moved or played or taken.finished),
        f"{taken.name} has begun, so it can't be taken back. Its tables can be replayed or corrected.",
        "conflict",
    )
    return corrections.take_back(state)


def set_terms(state: State, number: int, terms: RoundTerms) -> list[ev.Event]:
    entry.require_going(state)
    number = number or len(state.rounds) + 1
    require(
        number > len(state.rounds),
        f"{state.round_name(number)} has been released, and its matches keep their terms.",
        "conflict",
    )
    require(number <= len(state.rounds) + ROUNDS_MAX, f"Terms can be set up to {ROUNDS_MAX} rounds ahead.")
    checks.check_terms(terms)
    if number == len(state.rounds) + 1 and not state.running_stage and arena.is_on(state):
        require(not terms.delay_s, checks.ARENA_DELAY)
        require(not terms.time_cap_s, "An arena has no time cap. Change its duration_s instead.")
    entry.check_casters(state, terms)
    return [ev.TermsSet(number, terms)]


# Time.


def pause(state: State, table: int, entrant: int = 0, *, pausing: bool) -> list[ev.Event]:
    entry.require_going(state)
    if entrant:
        require(not table, "Give a table or an entrant, and not both.")
        who = state.place(state.entrant(entrant))
        return arena.pause(state, who, "desk") if pausing else arena.resume(state, who)
    late = state.running_round and state.running_round.arena and state.running_round.capped
    require(not (late and pausing), "The bell has rung, and the last matches are played out.", "conflict")
    require(state.status == "running", "The event hasn't started.", "conflict")
    paused = _open_table(state, table).paused if table else bool(state.paused_ms)
    return [] if paused == pausing else [ev.Paused(table) if pausing else ev.Resumed(table)]


def add_time(state: State, seconds: float, table: int, entrant: int) -> list[ev.Event]:
    running = _running(state)
    require(0.001 <= seconds <= checks.SECONDS_MAX, "The time to add must be from a millisecond to a year.")
    if entrant:
        entrant = state.place(state.entrant(entrant)).number
        seated = running.table_of.get(state.entrant(entrant).number)
        require(seated and table in (0, seated.number), "They aren't at that table.", "conflict")
        table = running.table_of[entrant].number
    if table:
        match = _open_table(state, table).live_match
        require(state.settings.has_clock, "This event's matches have no clock.", "conflict")
        require(
            match and entrant in (0, *match.entrants), "There is no match in play to add time to.", "conflict"
        )
    else:
        has_cap = running.ends_ms or running.held_ms is not None
        require(has_cap, "This round has no time cap. Name a table to add to its clocks.", "conflict")
        require(
            not running.capped or (state.settings.in_person and not running.arena),
            f"The {'bell has rung' if running.arena else 'time cap has already fallen'}.",
            "conflict",
        )
    return [ev.TimeAdded(ms_of(seconds), table, entrant)]


# Results.


def check_result(table: RoundTable, ranks: Sequence[int], scores: Sequence[int]) -> None:
    seats = len(table.entrants)
    require(
        len(ranks) == seats,
        f"Table {table.number} has {seats} seats, so it needs {seats} ranks, not {len(ranks)}.",
    )
    require(len(scores) in (0, seats), f"Give {seats} scores, or none.")
    require(all(0 <= rank <= seats for rank in ranks), f"A rank is from 1 to {seats}, or 0 for a forfeit.")


def set_result(
    state: State,
    number: int,
    table: int,
    ranks: Sequence[int],
    scores: Sequence[int],
    moved: Collection[str] = (),
) -> list[ev.Event]:
    """`moved` are the matches in play in which somebody has moved."""
    played, ruled = _played_table(state, number, table)
    check_result(ruled, ranks, scores)
    kept = ruled.outcome.scores if ruled.outcome else (0,) * len(ranks)
    note = "Corrected by a director." if ruled.outcome else "Entered by a director."
    note = "Settled by a director." if ruled.is_disputed else note
    unplayed = sum(map(bool, ranks)) < 2
    outcome = ev.TableOutcome(scoring.closed_up(ranks), tuple(scores) or kept, unplayed=unplayed, note=note)
    ruling = ev.TableRuled(played.number, table, outcome, ruled.outcome is not None)
    events = corrections.follow(state, ruling, moved)
    if isinstance(events[0], ev.TableRuled) and events[0].follows:
        stage = state.stage(played.stage)
        corrected = dataclasses.replace(ruled, outcome=outcome, bracket_result=None)
        gained = brackets.through(stage, corrected) - brackets.through(stage, ruled)
        require(
            not gained & stage.disqualified,
            "That would send a disqualified player through. Let them in first, or enter a forfeit for them.",
            "conflict",
        )
    return events


def void_result(state: State, number: int, table: int) -> list[ev.Event]:
    played, ruled = _played_table(state, number, table)
    require(
        not ruled.advancing or ruled.bracket_result,
        "Someone must win through a knockout table. Enter a result, or replay it.",
        "conflict",
    )
    return [ev.TableRuled(played.number, table, scoring.void(ruled, "Voided by a director."))]


def replay(state: State, number: int, table: int) -> list[ev.Event]:
    played, replayed = _played_table(state, number, table)
    require(not state.ended_early, "The event was ended.", "conflict")
    require(
        played is state.rounds[-1],
        "A later round has been released. Correct or void the result instead.",
        "conflict",
    )
    require(
        not played.arena or (replayed.is_open and not played.arena.bell_ms),
        "In an arena, a table can start again only while it is in play, and before the bell. "
        "Correct or void its result instead.",
        "conflict",
    )
    require(
        sum(state.entrant(each).can_sit for each in replayed.entrants) >= state.game.smallest_table,
        f"Too few of table {table}'s players are still in the event to play it. Let them in first.",
        "conflict",
    )
    return [ev.TableReplayed(played.number, table)]


def _running(state: State) -> Round:
    if running := state.running_round:
        return running
    raise Refusal("conflict", "No round is running.")


def _open_table(state: State, number: int) -> RoundTable:
    table = _running(state).table(number)
    require(table.is_open, f"Table {number} isn't in play.", "conflict")
    return table


def _played_table(state: State, number: int, table: int) -> tuple[Round, RoundTable]:
    played = state.round(number)
    require(not played.table(table).pairing.bye, f"Table {table} is a bye, which has no result.", "conflict")
    return played, played.table(table)
