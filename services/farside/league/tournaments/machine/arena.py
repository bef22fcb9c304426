"""What an arena decides: its tables, their results and the bell, and who takes a pause.

Each function costs in proportion to the players, however many tables have been played.
"""

from collections.abc import Iterator
from dataclasses import replace

from farside.league.pairing.arena import FreePlayer, arena_tables, is_stale
from farside.league.tournaments.formats import format_of
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import scoring
from farside.league.tournaments.machine.arena_state import Arena
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, require
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.settings import ms_of
from farside.league.tournaments.machine.state import Entrant, State
from farside.runtime.viewers import BOT_PREFIX

TABLES_MAX = 100_000
GATHER_MS, GATHERED_TABLES = 250, 8
"""While others play, the free wait this long for more to choose from, unless they fill this many tables."""
FRESH_TABLE_MS = 5_000
"""While others play, the free wait this long rather than meet only their last table or their own team."""
FULL_TABLE_MS = 10_000
"""Then a smaller table forms, if the game has one and there are no bots to fill it."""
LAST_RESULTS_MS = 2_000
"""After the bell, for the results of matches that ended just before it to come in."""
LATE_MATCHES_MS_MAX = 10 * 60_000
"""The next stage waits this long for its players' late matches."""
USUAL_BOT = "sensible"
LATE_NOTE = "The bell rang before this match ended, so it doesn't count."

_NEAR = "They were free together, and near in score."
_STALE = "They were free together, and nobody else was."
_SHORT = "Too few were free for a full table."
_FILLED = "Too few were free, so hosted bots filled the table."


def is_on(state: State) -> bool:
    """Whether an arena is running and its bell hasn't rung, or is the stage to come."""
    plan, stage = state.current_plan, state.running_stage
    if state.is_over or state.ended_early or not (plan and format_of(plan).continuous):
        return False
    return not (stage and stage.arena and stage.arena.bell_ms)


def is_open_to_all(state: State) -> bool:
    """Only a first stage is, as a later one has its field from the stage before."""
    return is_on(state) and len(state.stages) == bool(state.running_stage)


# What entrants do, or a director for them.


def pause(state: State, entrant: Entrant, cause: str = "asked") -> list[ev.Event]:
    _require_player(state, entrant)
    return [] if entrant.paused == cause else [ev.EntrantPaused(entrant.number, cause)]


def resume(state: State, entrant: Entrant) -> list[ev.Event]:
    _require_player(state, entrant)
    return [ev.EntrantResumed(entrant.number, entrant.paused)] if entrant.paused else []


def go_away(state: State, player_id: str) -> list[ev.Event]:
    """They have closed their page. In person, that says nothing of where they are."""
    own = state.by_player.get(player_id)
    if not (own and (place := state.place(own)).is_in and is_on(state)) or state.settings.in_person:
        return []
    events: list[ev.Event] = [] if place.paused else [ev.EntrantPaused(place.number, "away")]
    return events + [ev.PartnerAbsent(own.number, "away")] * bool(own.partner and not own.absence)


def come_back(state: State, player_id: str) -> list[ev.Event]:
    """A pair gets tables again once both are back."""
    if not ((own := state.by_player.get(player_id)) and is_on(state)):
        return []
    place = state.place(own)
    if place.paused == "away" and all(each is own or each.absence != "away" for each in state.members(own)):
        return [ev.EntrantResumed(place.number, "away")]
    return [ev.PartnerAbsent(own.number, "")] if own.absence == "away" else []


def _require_player(state: State, entrant: Entrant) -> None:
    require(is_on(state), "A player can pause only in an arena, and until its bell.", "conflict")
    require(entrant.is_in, "Only someone who is in the arena can pause or resume.", "conflict")


# What it does by itself.


def bell(state: State, running: Round, now: int) -> list[ev.Event]:
    """A table with no match in play is void. One that is paused goes on, as nobody could resume it later."""
    arena = running.arena
    assert arena
    if arena.bell_ms or state.paused_ms or (now < running.ends_ms and len(running.tables) < TABLES_MAX):
        return []
    events: list[ev.Event] = [ev.BellRung(running.number)]
    note = f"The bell rang before {'it had a result' if state.settings.in_person else 'it began'}."
    for table in running.open_tables:
        if not table.live_match:
            # A game that was reported may have ended in time, which is for the desk to say.
            events += [ev.TableDisputed(running.number, table.number)] * bool(table.reports)
            events.append(ev.TableDecided(running.number, table.number, scoring.void(table, note)))
        elif table.paused:
            events.append(ev.Resumed(table.number))
    return events


def results(state: State) -> list[ev.Event]:
    """Of every arena's tables. Late matches end after their stage has, or the whole tournament."""
    return [
        event
        for stage in (() if state.settings.league else state.stages)
        if stage.arena
        for table in stage.rounds[0].open_tables
        if table.fault or (table.matches and table.matches[-1].heard and table.matches[-1].is_live)
        for event in _result(state, stage.rounds[0], table)
    ]


def _result(state: State, played: Round, table: RoundTable) -> Iterator[ev.Event]:
    assert played.arena
    if table.fault:
        yield ev.TableDecided(played.number, table.number, scoring.void(table, table.fault))
        return
    match = table.matches[-1]
    assert match.heard
    yield ev.MatchCounted(match.match_id)
    if table.number in played.arena.late:
        outcome = scoring.void(table, LATE_NOTE)
    else:
        counted = replace(table, matches=[replace(match, counted=True)])
        points = scoring.scoring_of(state.settings, state.stage(played.stage).plan)
        outcome = scoring.outcome_of(points, counted, counted.sat_out)
    yield ev.TableDecided(played.number, table.number, outcome)
    for number, word in zip(match.entrants, match.heard.outcomes, strict=False):
        entrant = state.entrant(number)
        is_person = entrant.is_in and not entrant.is_hosted_bot
        if word == "out_of_time" and is_person and entrant.paused in ("", "away") and not played.capped:
            yield ev.EntrantPaused(number, "out_of_time")


def close(state: State, running: Round, now: int) -> list[ev.Event]:
    arena = running.arena
    assert arena
    if not arena.bell_ms or (arena.open_tables and now < _closes_ms(arena)):
        return []
    # Nobody may be told that it is over before they have been told of their last match.
    is_told = all(match.created for table in running.open_tables if (match := table.live_match))
    return [ev.RoundFinished(running.number)] if is_told else []


def _closes_ms(arena: Arena) -> int:
    return arena.bell_ms and max(arena.bell_ms, arena.called_ms) + LAST_RESULTS_MS


def holds_draft_until(state: State) -> int:
    """The next stage's first round waits while any of its players is at a late match."""
    before = state.rounds[-1] if state.rounds else None
    if not (before and before.arena and state.draft):
        return 0
    field = {number for group in state.draft.opens.groups for number in group} if state.draft.opens else set()
    is_busy = any(field.intersection(table.entrants) for table in before.open_tables)
    return before.arena.bell_ms + LATE_MATCHES_MS_MAX if is_busy else 0


def wake_times(state: State) -> list[int]:
    running = state.running_round
    if not (running and running.arena):
        return [holds_draft_until(state)]
    waits = (0, GATHER_MS, FRESH_TABLE_MS, FULL_TABLE_MS, ms_of(state.stages[-1].plan.bots_after_s))
    times = [since + wait for since in set(running.arena.free.values()) for wait in waits]
    return [_closes_ms(running.arena), *times]


def new_tables(state: State, running: Round, now: int) -> list[ev.Event]:
    arena, settings, plan = running.arena, state.settings, state.stages[-1].plan
    assert arena
    waited = {number: now - since for number, since in arena.free.items() if since <= now}
    others_play = bool(arena.open_tables)
    gathers = others_play and len(waited) < GATHERED_TABLES * plan.table_size
    if state.paused_ms or not waited or (gathers and max(waited.values()) < GATHER_MS):
        return []
    free = [_free_player(state, running, arena, n) for n in sorted(waited, key=lambda n: -waited[n])]
    full, left_over = arena_tables(free, plan.table_size)
    chosen = [
        (_in_seat_order(arena, table), _STALE if stale else _NEAR)
        for table in full
        for stale in [is_stale(table)]
        if not (stale and others_play) or max(waited[each.number] for each in table) >= FRESH_TABLE_MS
    ]
    events: list[ev.Event] = []
    longest = max((waited[each.number] for each in left_over), default=0)
    has_person = any(not state.entrant(each.number).is_hosted_bot for each in left_over)
    if plan.bots_after_s and has_person:
        if longest >= ms_of(plan.bots_after_s):
            events, bots = _fillers(state, plan.table_size - len(left_over))
            seats = (*_in_seat_order(arena, left_over), *bots)
            shift = len(running.tables) % len(seats)
            chosen += [((*seats[shift:], *seats[:shift]), _FILLED)] if bots else []
    elif len(left_over) >= state.game.smallest_table and longest >= FULL_TABLE_MS:
        chosen.append((_in_seat_order(arena, left_over), _SHORT))
    for count, (seats, why) in enumerate(chosen[: TABLES_MAX - len(running.tables)], 1):
        events.append(ev.TableFormed(seats, why))
        if not (settings.in_person or settings.no_show_s):
            match_id = f"{state.event_id}-{len(state.matches) + count}"
            events.append(ev.MatchBegun(len(running.tables) + count, match_id, seats))
    return events


def _free_player(state: State, running: Round, arena: Arena, number: int) -> FreePlayer:
    last = running.table_of.get(number)
    team = state.entrant(number).team if state.settings.keeps_mates_apart else 0
    points = arena.cards[number].tally.points
    return FreePlayer(number, points, arena.free[number], last.entrants if last else (), str(team or ""))


def _in_seat_order(arena: Arena, table: list[FreePlayer]) -> tuple[int, ...]:
    return tuple(sorted((each.number for each in table), key=lambda number: -arena.cards[number].lateness))


def _fillers(state: State, count: int) -> tuple[list[ev.Event], list[int]]:
    """That many bots, each of which can sit at any number of tables, and the entries of any that are new."""
    known = [entrant.number for entrant in state.with_status("filler")][:count]
    fresh = range(len(state.entrants) + 1, len(state.entrants) + 1 + count - len(known))
    if fresh and fresh[-1] > ENTRANTS_MAX:
        return [], []
    bot = BOT_PREFIX + (USUAL_BOT if USUAL_BOT in state.game.bots else state.game.bots[0])
    return [ev.Entered(bot, "filler") for _ in fresh], [*known, *fresh]
