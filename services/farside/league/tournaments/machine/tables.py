"""The half of `evolve` that concerns tables, with the effects on their matches."""

from collections.abc import Iterable

from msgspec.structs import replace

from farside.league.tournaments.machine import brackets, causes, timer
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import Round, RoundTable, TableMatch
from farside.league.tournaments.machine.scheduler import CHECK_IN_GRACE_MS
from farside.league.tournaments.machine.scoring import ENDED_NOTE, closed_up
from farside.league.tournaments.machine.settings import ms_of
from farside.league.tournaments.machine.state import Effect, Entrant, State
from farside.outcomes.facts import Departure, Ruling, RulingKind
from farside.outcomes.sides import seated

_VOID = ev.TableOutcome((), (), void=True)


def evolve(state: State, record: ev.Record) -> tuple[int, ...]:
    """Gives the entrants whom the record concerns."""
    match event := record.event:
        case ev.SeatTaken():
            state.rounds[-1].table_of[event.entrant].seated.add(event.entrant)
            return (event.entrant,)
        case ev.Forfeited():
            state.rounds[-1].table(event.table).forfeited.update(event.entrants)
            for number in event.entrants:
                state.entrant(number).no_shows += 1
            return event.entrants
        case ev.MatchBegun():
            _begin(state, event)
        case ev.MatchRefused():
            match = state.matches[event.match_id]
            if match.is_live:
                match.set_aside = True
                state.round(match.round).table(match.table).fault = event.cause
            state.effects = {n: each for n, each in state.effects.items() if each.match_id != match.match_id}
            return match.entrants
        case ev.MatchHeard():
            state.matches[event.match_id].heard = event
        case ev.MatchCounted():
            _count(state, state.matches[event.match_id])
        case ev.TableDecided() | ev.TableRuled():
            return _decide(state, event, record)
        case ev.TableReplayed():
            return _replay(state, event, record)
        case ev.TablesReseated():
            return _reseat(state, event, record)
        case ev.CapReached():
            running = state.round(event.round)
            running.capped = True
            for table in running.tables:
                table.capped = True
            _tell_live(state, running.tables, "call_off", "time_cap")
        case ev.Paused() | ev.Resumed():
            _pause_or_resume(state, event, record.at_ms)
        case ev.Interrupted():
            state.interrupted_ms = event.began_ms
            if state.status == "registration":
                state.next_ms = event.ended_ms + CHECK_IN_GRACE_MS
            else:
                _postpone_round(state.rounds[-1], event.ended_ms - event.began_ms)
        case ev.TimerSet():
            timer.evolve(state, event, record.at_ms)
        case ev.TimeAdded():
            _add_time(state, event, record.at_ms)
            return (event.entrant,) if event.entrant else ()
    return ()


def seat_players(state: State, table: RoundTable) -> None:
    table.players = _players(state, table.entrants)


def _players(state: State, entrants: Iterable[int]) -> dict[int, str]:
    return {each.number: each.player_id for n in entrants for each in state.members(state.entrant(n))}


def _members_by_seat(state: State, entrants: tuple[int, ...], sides: tuple[int, ...]) -> list[int]:
    """A bot that fills an arena's table is its own partner."""
    if not sides:
        return list(entrants)
    return seated(sides, [(number, state.entrant(number).partner or number) for number in entrants])


def substitute(state: State, entrant: Entrant) -> None:
    """The newcomer takes the seat only if nothing has happened in it yet."""
    place = state.place(entrant).number
    table = state.rounds[-1].table_of.get(place) if state.rounds else None
    if table and table.is_open and not (table.current_matches or place in table.forfeited):
        table.players[entrant.number] = entrant.player_id
        table.reports.pop(place, None)


def resign(state: State, entrant: Entrant, cause: Departure = "withdrawn") -> None:
    table = state.rounds[-1].table_of.get(entrant.number) if state.rounds else None
    if table and (match := table.live_match) and entrant.number in match.entrants:
        # The first of a pair has its first seat. Either seat resigns both.
        is_second = entrant.partner and state.entrant(entrant.partner).absence == "left"
        seat = match.seats_of(entrant.number)[bool(is_second)]
        state.add_effect(Effect("resign", match.match_id, seat, cause=cause))


def set_aside(
    state: State, played: Round, table: RoundTable, by: str, why: RulingKind = "taken_back"
) -> None:
    matches = table.current_matches
    for match in matches:
        _overrule(state, match, _VOID, by, Ruling(why))
    if table.outcome and not matches:
        state.add_effect(Effect("rule", _in_person_id(state, played, table), ruling=_VOID, by=by))


def open_deals(state: State, finished: Round) -> None:
    for match in finished.matches():
        if match.deal:
            state.add_effect(Effect("open", match.match_id))


def _tell_live(state: State, tables: Iterable[RoundTable], kind: str, cause: str = "") -> None:
    for table in tables:
        if match := table.live_match:
            state.add_effect(Effect(kind, match.match_id, cause=cause))


def _add_to_clock(state: State, match: TableMatch, seat: int | None, ms: int) -> None:
    match.additions += 1
    state.add_effect(Effect("add_time", match.match_id, seat, ms, match.additions))


def _begin(state: State, event: ev.MatchBegun) -> None:
    running, places = state.rounds[-1], [state.entrant(number) for number in event.entrants]
    sides = next((each for each in state.game.sides if len(each) == 2 * len(places)), ())
    members = _members_by_seat(state, event.entrants, sides)
    table, players = running.table(event.table), tuple(state.entrant(each).player_id for each in members)
    holidays_ms = tuple(map(state.holiday_left_ms, places))
    where = event.match_id, running.number, event.table
    match = TableMatch(*where, event.entrants, players, running.terms, event.deal, holidays_ms, sides=sides)
    table.matches.append(match)
    table.players.update(zip(members, players, strict=True))
    state.matches[match.match_id] = match
    state.add_effect(Effect("create", match.match_id))
    # Holidays go at the bottom of the bank. So they are spent before any default, even with the league down.
    for entrant, ms in zip(places, holidays_ms, strict=True):
        entrant.no_shows = 0
        for seat in match.seats_of(entrant.number) if ms else ():
            _add_to_clock(state, match, seat, ms)


def _count(state: State, match: TableMatch) -> None:
    assert match.heard
    match.counted = True
    seats = zip(match.entrants, match.holidays_ms, match.heard.banks_ms, strict=False)
    for number, holiday_ms, bank_ms in seats:
        state.entrant(number).holiday_spent_ms += max(0, holiday_ms - bank_ms)


def _decide(state: State, event: ev.TableDecided | ev.TableRuled, record: ev.Record) -> tuple[int, ...]:
    played = state.round(event.round)
    table, rankings = played.table(event.table), state.stage(played.stage).rankings
    table.outcome, table.scored, table.fault, table.paused = event.outcome, None, "", False
    table.agreed = event.agreed if isinstance(event, ev.TableRuled) else ()
    if isinstance(event, ev.TableRuled) and not table.agreed:
        table.reports.clear()
    if played.finished:
        rankings.clear()
    rankings.pop(True, None)
    if isinstance(event, ev.TableRuled):
        _rule(state, played, table, event.outcome, record.by)
        double = state.stages[-1].format.lives > 1
        # The other winner of a grand final may have a second one to play.
        if event.reopens or (double and played is state.rounds[-1] and not state.ended_early):
            reopen_stage(state)
    else:
        if match := table.live_match:
            _overrule(state, match, _VOID, record.by, Ruling("event_ended"))
        for match in table.counted_matches:
            members = _members_by_seat(state, match.entrants, match.sides)
            table.players.update(zip(members, match.players, strict=True))
    table.cause, table.outcomes = causes.of_table(state, table, ruled=isinstance(event, ev.TableRuled))
    if event.follows:
        _follow(state, played, table)
    return table.entrants


def _follow(state: State, played: Round, table: RoundTable) -> None:
    """Gives the bracket the table's result. If its last match was a tie, that match shows the tie-break."""
    stage, matches = state.stage(played.stage), table.current_matches
    if table.bracket_result:
        table.bracket_result = None
        table.bracket_result = brackets.result_of(stage, table)
    found, way = brackets.result_of(stage, table), brackets.tiebreak_used(stage, table)
    if not (table.outcome and found and way and matches):
        return
    match, order = matches[-1], [entrant for entrant in found.order if entrant in matches[-1].entrants]
    level = _as_shown(table, table.outcome, match.entrants).ranks
    if len(matches) == 1 or (table.cause != "ruled" and match.heard and match.heard.ranks == level):
        ranks = tuple(order.index(entrant) + 1 for entrant in match.entrants)
        shown = Ruling("tie_break", ranks, (), brackets.TIEBREAK_NOTES[way])
        state.add_effect(Effect("rule", match.match_id, shown=_by_seat(shown, match.sides)))


def _rule(state: State, played: Round, table: RoundTable, outcome: ev.TableOutcome, by: str) -> None:
    """Ratings follow a ruling where it speaks of one match. Several at one table stay rated as played."""
    matches = table.current_matches
    if outcome.void:
        set_aside(state, played, table, by, "event_ended" if outcome.note == ENDED_NOTE else "void")
    elif len(matches) > 1:
        if match := table.live_match:
            _overrule(state, match, _VOID, by, Ruling("table_ruled"))
    elif matches:
        shown = _by_seat(_as_shown(table, outcome, matches[0].entrants), matches[0].sides)
        _overrule(state, matches[0], _for_ratings(shown), by, shown)
    else:
        sides = tuple(range(len(table.entrants))) * 2 * state.settings.pairs
        players = tuple(table.players[each] for each in _members_by_seat(state, table.entrants, sides))
        ruling = _for_ratings(_by_seat(_as_shown(table, outcome, table.entrants), sides))
        match_id = _in_person_id(state, played, table)
        state.add_effect(Effect("rule", match_id, ruling=ruling, players=players, by=by, sides=sides))


def _by_seat(ruling: Ruling, sides: tuple[int, ...]) -> Ruling:
    """From one that has a rank for each pair."""
    if not sides:
        return ruling
    scores = ruling.scores and tuple(ruling.scores[side] for side in sides)
    return replace(ruling, ranks=closed_up([ruling.ranks[side] for side in sides]), scores=scores)


def _for_ratings(shown: Ruling) -> ev.TableOutcome:
    return _VOID if 0 in shown.ranks else ev.TableOutcome(shown.ranks, shown.scores)


def _as_shown(table: RoundTable, outcome: ev.TableOutcome, entrants: tuple[int, ...]) -> Ruling:
    seats = [table.entrants.index(entrant) for entrant in entrants]
    among_them = closed_up([outcome.ranks[seat] for seat in seats])
    return Ruling("result", among_them, tuple(outcome.scores[seat] for seat in seats))


def _in_person_id(state: State, played: Round, table: RoundTable) -> str:
    return f"{state.event_id}-{played.serial}-{table.number}" + (f"-{table.ties}" if table.ties else "")


def _overrule(state: State, match: TableMatch, ruling: ev.TableOutcome, by: str, shown: Ruling) -> None:
    effect = Effect("rule", match.match_id, ruling=ruling, players=match.players, by=by, shown=shown)
    state.add_effect(effect._replace(sides=match.sides))
    if match.is_live:
        cause = {"result": "ruled", "taken_back": "taken_back"}.get(shown.kind, "void")
        state.add_effect(Effect("call_off", match.match_id, cause=cause))
    match.set_aside = True


def _replay(state: State, event: ev.TableReplayed, record: ev.Record) -> tuple[int, ...]:
    reopened = state.round(event.round)
    table = reopened.table(event.table)
    if event.tie:
        table.ties += 1
        for match in table.matches:
            match.set_aside = True
    else:
        set_aside(state, reopened, table, record.by, "replayed")
    _reopen(state, reopened, table, record.at_ms)
    return table.entrants


def _reseat(state: State, event: ev.TablesReseated, record: ev.Record) -> tuple[int, ...]:
    running = state.round(event.round)
    kept = {table.pairing: table for table in running.tables if table.pairing in event.pairings}
    undone = [table for table in running.tables if table.pairing not in kept]
    for table in undone:
        set_aside(state, running, table, record.by, "reseated")
    before, running.seated_at = set(running.table_of), state.revision
    running.name = event.name
    running.tables = [kept.get(each) or RoundTable(0, each) for each in event.pairings]
    # A match that shares a deal must stay with the round, which opens it when it finishes.
    running.set_aside += [match for table in undone for match in table.matches]
    running.index()
    for number, table in enumerate(running.tables, 1):
        table.number = number
        if table.pairing not in kept:
            _reopen(state, running, table, record.at_ms)
    state.stages[-1].rankings.clear()
    return tuple(entrant for entrant in running.table_of if entrant not in before)


def _reopen(state: State, reopened: Round, table: RoundTable, at_ms: int) -> None:
    table.first_match = len(table.matches)
    table.outcome, table.fault, table.replayed, table.capped, table.paused = None, "", True, False, False
    table.seated, table.forfeited, table.scored, table.cause, table.outcomes = set(), set(), None, "", ()
    table.reports, table.agreed = {}, ()
    seat_players(state, table)
    now = state.paused_ms or at_ms
    table.seat_by_ms = now + ms_of(state.settings.no_show_s)
    # In person, one table's fresh start mustn't reset the timer of the whole room.
    if reopened.ends_ms and (reopened.finished or (reopened.capped and not state.settings.in_person)):
        # The old cap has gone by, or soon will have, so the table gets a whole one.
        reopened.ends_ms = now + ms_of(reopened.terms.time_cap_s)
        reopened.capped = reopened.warned = False
    reopened.finished = False
    reopen_stage(state)


def reopen_stage(state: State) -> None:
    stage = state.stages[-1]
    if stage.finished_ms:
        stage.left.update(e for group in stage.groups for e in group if not state.entrant(e).is_in)
    stage.finished_ms, state.status = 0, "running"
    stage.rankings.clear()


def _pause_or_resume(state: State, event: ev.Paused | ev.Resumed, now: int) -> None:
    pausing, running = isinstance(event, ev.Paused), state.running_round
    tables = running.tables if running else []
    if event.table:
        tables[event.table - 1].paused = pausing
        affected = [] if state.paused_ms else [tables[event.table - 1]]
    else:
        affected = [table for table in tables if not table.paused]
        if not pausing:
            state.next_ms += now - state.paused_ms if state.next_ms else 0
            if running:
                _postpone_round(running, now - state.paused_ms)
            state.interrupted_ms = now
        state.paused_ms = now if pausing else 0
    _tell_live(state, affected, "pause" if pausing else "unpause")


def _postpone_round(running: Round, ms: int) -> None:
    running.ends_ms += ms if running.ends_ms else 0
    for table in running.tables:
        table.seat_by_ms += ms


def _add_time(state: State, event: ev.TimeAdded, at_ms: int) -> None:
    running = state.rounds[-1]
    if event.table:
        match = running.table(event.table).matches[-1]
        for seat in match.seats_of(event.entrant) if event.entrant else [None]:
            _add_to_clock(state, match, seat, event.ms)
    else:
        timer.add(running, event.ms, state.paused_ms or at_ms)
