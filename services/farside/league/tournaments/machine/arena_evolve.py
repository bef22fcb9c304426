"""The part of `evolve` that keeps an arena's queue and its players' tallies."""

from collections.abc import Iterable

from farside.league.pairing.seats import lateness
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import scoring, tables
from farside.league.tournaments.machine.arena_state import Arena, Card, Tally
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.settings import ms_of
from farside.league.tournaments.machine.state import State

REST_AFTER_A_FAULT_MS = 10_000


def evolve(state: State, record: ev.Record, concerned: tuple[int, ...]) -> tuple[int, ...]:
    """It follows the rest of `evolve`, and gives the entrants whom the record concerns."""
    event, now = record.event, record.at_ms
    match event:
        case ev.EntrantPaused() | ev.EntrantResumed():
            concerned = (event.entrant,)
            state.entrant(event.entrant).paused = event.cause if isinstance(event, ev.EntrantPaused) else ""
        case ev.Admitted() | ev.Withdrawn() | ev.Substituted():
            state.place(state.entrant(event.entrant)).paused = ""
        case ev.RoundReleased() if state.stages[-1].format.continuous:
            field = state.stages[-1].groups[0]
            state.rounds[-1].arena = Arena({number: Card() for number in field})
            _queue(state, state.rounds[-1], field, now)
        case ev.MatchHeard():
            match = state.matches[event.match_id]
            if (arena := state.round(match.round).arena) and event.finished_ms <= arena.bell_ms:
                arena.late.discard(match.table)
        case ev.TableDecided() | ev.TableRuled() if state.round(event.round).arena:
            played = state.round(event.round)
            _count(state, played, played.table(event.table))
            # The same match would only be refused again at once.
            rests = isinstance(event, ev.TableDecided) and event.outcome.void
            _queue(state, played, concerned, now + REST_AFTER_A_FAULT_MS * rests)
            return concerned
    if (running := state.running_round) and running.arena:
        _evolve_running(state, running, running.arena, record)
        _queue(state, running, concerned, now)
    return concerned


def _evolve_running(state: State, running: Round, arena: Arena, record: ev.Record) -> None:
    stage = state.stages[-1]
    match event := record.event:
        case ev.Entered() | ev.Admitted():
            number = event.entrant if isinstance(event, ev.Admitted) else len(state.entrants)
            if event.status == "entered" and number not in arena.cards and (event.group or stage.number == 1):
                arena.cards[number] = Card()
                if not event.group:
                    stage.groups[0].append(number)
                stage.rankings.clear()
        case ev.TableFormed():
            _form(state, running, arena, event, record.at_ms)
        case ev.BellRung():
            arena.bell_ms = running.ends_ms = min(running.ends_ms, record.at_ms)
            running.capped = True
            arena.late = {each.number for each in running.open_tables if _is_late(each, arena.bell_ms)}
            arena.free.clear()
        case ev.Interrupted() | ev.Resumed(table=0):
            arena.free = dict.fromkeys(arena.free, record.at_ms)
        case ev.TableReplayed():
            call(state, running, running.table(event.table).entrants)


def _is_late(table: RoundTable, bell_ms: int) -> bool:
    match = table.live_match
    return bool(match and not (match.heard and match.heard.finished_ms <= bell_ms))


def call(state: State, played: Round, entrants: Iterable[int]) -> None:
    """Notes who has a table to go to, so that they can be told before the crowd is."""
    if arena := played.arena:
        arena.called_ms = state.changed_ms
        for number in entrants:
            arena.called.pop(number, None)
            arena.called[number] = state.revision + 1


def _form(state: State, running: Round, arena: Arena, event: ev.TableFormed, now: int) -> None:
    table = RoundTable(len(running.tables) + 1, ev.Pairing(event.entrants, why=event.why))
    table.seat_by_ms = now + ms_of(state.settings.no_show_s)
    tables.seat_players(state, table)
    running.tables.append(table)
    arena.open_tables[table.number] = None
    for seat, number in enumerate(event.entrants):
        if card := arena.cards.get(number):
            running.table_of[number] = table
            card.tables.append(table.number)
            card.lateness += lateness([(seat, len(event.entrants))])
            del arena.free[number]
    if state.settings.no_show_s or state.settings.in_person:
        call(state, running, event.entrants)


def _queue(state: State, played: Round, entrants: Iterable[int], now: int) -> None:
    """Puts each in the queue for a table, or takes them out of it."""
    arena = played.arena
    assert arena
    for number in entrants:
        entrant, table = state.entrant(number), played.table_of.get(number)
        can_play = number in arena.cards and entrant.is_in and not (entrant.paused or arena.bell_ms)
        if can_play and not (table and table.is_open):
            arena.free.setdefault(number, now)
        else:
            arena.free.pop(number, None)


def _count(state: State, played: Round, table: RoundTable) -> None:
    """After a correction, its players' tables are all added up again, since their streaks may differ."""
    arena = played.arena
    assert arena
    is_correction = table.number not in arena.open_tables
    arena.open_tables.pop(table.number, None)
    for number in table.entrants:
        if card := arena.cards.get(number):
            if is_correction:
                card.tally = Tally()
            for each in card.tables if is_correction else (table.number,):
                if each not in arena.late:
                    _add(state, played, played.table(each), number, card.tally)
    state.stage(played.stage).rankings.clear()


def _add(state: State, played: Round, table: RoundTable, entrant: int, tally: Tally) -> None:
    outcome, seat = table.outcome, table.entrants.index(entrant)
    scored = scoring.points_of(scoring.scoring_of(state.settings, state.stage(played.stage).plan), table)
    if outcome and scored and not outcome.void:
        rank = outcome.ranks[seat]
        mark = "w" if scoring.has_won(table, seat) else "d" if rank == 1 else "l"
        played_by = table.players[entrant] if rank and not outcome.unplayed else ""
        tally.add(table.number, scored.points[seat], mark, outcome.scores[seat], played_by)
