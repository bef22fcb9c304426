"""The half of `evolve` that concerns tables, with the orders that follow for their matches."""

from collections.abc import Iterable

from farside.league.events.machine import brackets, causes
from farside.league.events.machine import facts as f
from farside.league.events.machine.clockwork import CHECK_IN_GRACE_MS
from farside.league.events.machine.scoring import ENDED_NOTE, ranks_by
from farside.league.events.machine.settings import ms_of
from farside.league.events.machine.state import Entrant, Leg, Order, Round, State, Table
from farside.outcomes.facts import Departure, Ruling, RulingKind

_VOID = f.Outcome((), (), void=True)


def evolve(state: State, record: f.Record) -> tuple[int, ...]:
    """Gives the entrants whom the record concerns."""
    match fact := record.fact:
        case f.SeatTaken():
            state.rounds[-1].table_of[fact.entrant].seated.add(fact.entrant)
            return (fact.entrant,)
        case f.Forfeited():
            state.rounds[-1].table(fact.table).forfeited.update(fact.entrants)
            for number in fact.entrants:
                state.entrant(number).no_shows += 1
            return fact.entrants
        case f.MatchBegun():
            _begin(state, fact)
        case f.MatchRefused():
            leg = state.legs[fact.match_id]
            if leg.is_live:
                leg.set_aside = True
                state.round(leg.round).table(leg.table).fault = fact.cause
            state.orders = {n: order for n, order in state.orders.items() if order.match_id != leg.match_id}
            return leg.entrants
        case f.MatchHeard():
            state.legs[fact.match_id].heard = fact
        case f.MatchCounted():
            _count(state, state.legs[fact.match_id])
        case f.TableDecided() | f.TableRuled():
            return _decide(state, fact, record)
        case f.TableReplayed():
            return _replay(state, fact, record)
        case f.TablesReseated():
            return _reseat(state, fact, record)
        case f.CapReached():
            running = state.round(fact.round)
            running.capped = True
            for table in running.tables:
                table.capped = True
            _order_live(state, running.tables, "call_off", "time_cap")
        case f.Paused() | f.Resumed():
            _pause_or_resume(state, fact, record.at_ms)
        case f.Interrupted():
            state.interrupted_ms = fact.began_ms
            if state.status == "registration":
                state.next_ms = fact.ended_ms + CHECK_IN_GRACE_MS
            else:
                _postpone_round(state.rounds[-1], fact.ended_ms - fact.began_ms)
        case f.TimeAdded():
            _add_time(state, fact)
            return (fact.entrant,) if fact.entrant else ()
    return ()


def seat_players(state: State, table: Table) -> None:
    table.players = {entrant: state.entrant(entrant).player_id for entrant in table.entrants}


def substitute(state: State, entrant: Entrant) -> None:
    """The newcomer takes the seat only if nothing has happened in it yet."""
    table = state.rounds[-1].table_of.get(entrant.number) if state.rounds else None
    if (
        table
        and table.is_open
        and not table.legs[table.first_leg :]
        and entrant.number not in table.forfeited
    ):
        table.players[entrant.number] = entrant.player_id


def resign(state: State, entrant: Entrant, cause: Departure = "withdrawn") -> None:
    table = state.rounds[-1].table_of.get(entrant.number) if state.rounds else None
    if table and (leg := table.live_leg) and entrant.number in leg.entrants:
        state.give(Order("resign", leg.match_id, leg.entrants.index(entrant.number), cause=cause))


def set_aside(state: State, played: Round, table: Table, by: str, why: RulingKind = "taken_back") -> None:
    legs = table.legs[table.first_leg :]
    for leg in legs:
        _overrule(state, leg, _VOID, by, Ruling(why))
    if table.outcome and not legs:
        state.give(Order("rule", _in_person_id(state, played, table), ruling=_VOID, by=by))


def open_deals(state: State, finished: Round) -> None:
    for leg in finished.legs():
        if leg.deal:
            state.give(Order("open", leg.match_id))


def _order_live(state: State, tables: Iterable[Table], kind: str, cause: str = "") -> None:
    for table in tables:
        if leg := table.live_leg:
            state.give(Order(kind, leg.match_id, cause=cause))


def _order_time(state: State, leg: Leg, seat: int | None, ms: int) -> None:
    leg.additions += 1
    state.give(Order("add_time", leg.match_id, seat, ms, leg.additions))


def _begin(state: State, fact: f.MatchBegun) -> None:
    running, seated = state.rounds[-1], [state.entrant(number) for number in fact.entrants]
    players = tuple(entrant.player_id for entrant in seated)
    holidays_ms = tuple(map(state.holiday_left_ms, seated))
    leg = Leg(
        fact.match_id,
        running.number,
        fact.table,
        fact.entrants,
        players,
        running.terms,
        fact.deal,
        holidays_ms,
    )
    running.table(fact.table).legs.append(leg)
    running.table(fact.table).players.update(zip(leg.entrants, players, strict=True))
    state.legs[leg.match_id] = leg
    state.give(Order("create", leg.match_id))
    # Holidays go at the bottom of the bank. So they are spent before any default, even with the league down.
    for seat, (entrant, ms) in enumerate(zip(seated, holidays_ms, strict=True)):
        entrant.no_shows = 0
        if ms:
            _order_time(state, leg, seat, ms)


def _count(state: State, leg: Leg) -> None:
    assert leg.heard
    leg.counted = True
    for number, holiday_ms, bank_ms in zip(leg.entrants, leg.holidays_ms, leg.heard.banks_ms, strict=False):
        state.entrant(number).holiday_spent_ms += max(0, holiday_ms - bank_ms)


def _decide(state: State, fact: f.TableDecided | f.TableRuled, record: f.Record) -> tuple[int, ...]:
    played = state.round(fact.round)
    table, rankings = played.table(fact.table), state.stage(played.stage).rankings
    table.outcome, table.scored, table.fault, table.paused = fact.outcome, None, "", False
    if played.finished:
        rankings.clear()
    rankings.pop(True, None)
    if isinstance(fact, f.TableRuled):
        _rule(state, played, table, fact.outcome, record.by)
        double = state.stages[-1].plan.format == "double_elimination"
        # The other winner of a grand final may have a second one to play.
        if fact.reopens or (double and played is state.rounds[-1] and not state.ended_early):
            _reopen_stage(state)
    else:
        if leg := table.live_leg:
            _overrule(state, leg, _VOID, record.by, Ruling("event_ended"))
        for leg in table.counted_legs:
            table.players.update(zip(leg.entrants, leg.players, strict=True))
    table.cause, table.outcomes = causes.of_table(state, table, ruled=isinstance(fact, f.TableRuled))
    if fact.follows:
        _follow(state, played, table)
    return table.entrants


def _follow(state: State, played: Round, table: Table) -> None:
    """The bracket takes the table's result. If that is its last match's tie, the match says how it went."""
    stage, legs = state.stage(played.stage), table.legs[table.first_leg :]
    if table.verdict:
        table.verdict = None
        table.verdict = brackets.verdict(stage, table)
    found, way = brackets.verdict(stage, table), brackets.way_out(stage, table)
    if not (table.outcome and found and way and legs):
        return
    leg, order = legs[-1], [entrant for entrant in found.order if entrant in legs[-1].entrants]
    level = _as_shown(table, table.outcome, leg.entrants).ranks
    if len(legs) == 1 or (table.cause != "ruled" and leg.heard and leg.heard.ranks == level):
        ranks = tuple(order.index(entrant) + 1 for entrant in leg.entrants)
        state.give(Order("rule", leg.match_id, shown=Ruling("tie_break", ranks, (), brackets.WAYS_OUT[way])))


def _rule(state: State, played: Round, table: Table, outcome: f.Outcome, by: str) -> None:
    """Ratings follow a ruling where it speaks of one match. The matches of a series stay rated as played."""
    legs = table.legs[table.first_leg :]
    if outcome.void:
        set_aside(state, played, table, by, "event_ended" if outcome.note == ENDED_NOTE else "void")
    elif len(legs) > 1:
        if leg := table.live_leg:
            _overrule(state, leg, _VOID, by, Ruling("table_ruled"))
    elif legs:
        seated = legs[0].entrants
        _overrule(state, legs[0], _for_ratings(table, outcome, seated), by, _as_shown(table, outcome, seated))
    else:
        players = tuple(table.players[number] for number in table.entrants)
        ruling = _for_ratings(table, outcome, table.entrants)
        state.give(Order("rule", _in_person_id(state, played, table), ruling=ruling, players=players, by=by))


def _for_ratings(table: Table, outcome: f.Outcome, seated: tuple[int, ...]) -> f.Outcome:
    seats = [table.entrants.index(entrant) for entrant in seated]
    ranks = [outcome.ranks[seat] for seat in seats]
    if 0 in ranks:
        return _VOID
    return f.Outcome(ranks_by([-rank for rank in ranks]), tuple(outcome.scores[seat] for seat in seats))


def _as_shown(table: Table, outcome: f.Outcome, seated: tuple[int, ...]) -> Ruling:
    seats = [table.entrants.index(entrant) for entrant in seated]
    ranks = [outcome.ranks[seat] for seat in seats]
    among_them = tuple(rank and 1 + sum(0 < other < rank for other in ranks) for rank in ranks)
    return Ruling("result", among_them, tuple(outcome.scores[seat] for seat in seats))


def _in_person_id(state: State, played: Round, table: Table) -> str:
    return f"{state.event_id}-{played.serial}-{table.number}" + (f"-{table.ties}" if table.ties else "")


def _overrule(state: State, leg: Leg, ruling: f.Outcome, by: str, shown: Ruling) -> None:
    state.give(Order("rule", leg.match_id, ruling=ruling, players=leg.players, by=by, shown=shown))
    if leg.is_live:
        cause = {"result": "ruled", "taken_back": "taken_back"}.get(shown.kind, "void")
        state.give(Order("call_off", leg.match_id, cause=cause))
    leg.set_aside = True


def _replay(state: State, fact: f.TableReplayed, record: f.Record) -> tuple[int, ...]:
    reopened = state.round(fact.round)
    table = reopened.table(fact.table)
    if fact.tie:
        table.ties += 1
        for leg in table.legs:
            leg.set_aside = True
    else:
        set_aside(state, reopened, table, record.by, "replayed")
    _reopen(state, reopened, table, record.at_ms)
    return table.entrants


def _reseat(state: State, fact: f.TablesReseated, record: f.Record) -> tuple[int, ...]:
    running = state.round(fact.round)
    kept = {table.pairing: table for table in running.tables if table.pairing in fact.pairings}
    undone = [table for table in running.tables if table.pairing not in kept]
    for table in undone:
        set_aside(state, running, table, record.by, "reseated")
    before = set(running.table_of)
    running.name, running.tables = fact.name, [kept.get(each) or Table(0, each) for each in fact.pairings]
    # A match that shares a deal must stay with the round, which opens it when it finishes.
    running.set_aside += [leg for table in undone for leg in table.legs]
    running.index()
    for number, table in enumerate(running.tables, 1):
        table.number = number
        if table.pairing not in kept:
            _reopen(state, running, table, record.at_ms)
    state.stages[-1].rankings.clear()
    return tuple(entrant for entrant in running.table_of if entrant not in before)


def _reopen(state: State, reopened: Round, table: Table, at_ms: int) -> None:
    table.first_leg = len(table.legs)
    table.outcome, table.fault, table.replayed, table.capped, table.paused = None, "", True, False, False
    table.seated, table.forfeited, table.scored, table.cause, table.outcomes = set(), set(), None, "", ()
    seat_players(state, table)
    now = state.paused_ms or at_ms
    table.seat_by_ms = now + ms_of(state.settings.no_show_s)
    if reopened.ends_ms and (reopened.capped or reopened.finished):
        # The old cap has gone by, or soon will have, so the table gets a whole one.
        reopened.ends_ms = now + ms_of(reopened.terms.time_cap_s)
        reopened.capped = reopened.warned = False
    reopened.finished = False
    _reopen_stage(state)


def _reopen_stage(state: State) -> None:
    stage = state.stages[-1]
    if stage.finished_ms:
        stage.left.update(e for group in stage.groups for e in group if not state.entrant(e).is_in)
    stage.finished_ms, state.status = 0, "running"
    stage.rankings.clear()


def _pause_or_resume(state: State, fact: f.Paused | f.Resumed, now: int) -> None:
    pausing, running = isinstance(fact, f.Paused), state.running_round
    tables = running.tables if running else []
    if fact.table:
        tables[fact.table - 1].paused = pausing
        affected = [] if state.paused_ms else [tables[fact.table - 1]]
    else:
        affected = [table for table in tables if not table.paused]
        if not pausing:
            _postpone(state, now - state.paused_ms)
            state.interrupted_ms = now
        state.paused_ms = now if pausing else 0
    _order_live(state, affected, "pause" if pausing else "unpause")


def _postpone(state: State, ms: int) -> None:
    state.next_ms += ms if state.next_ms else 0
    if running := state.running_round:
        _postpone_round(running, ms)


def _postpone_round(running: Round, ms: int) -> None:
    running.ends_ms += ms if running.ends_ms else 0
    for table in running.tables:
        table.seat_by_ms += ms


def _add_time(state: State, fact: f.TimeAdded) -> None:
    running = state.rounds[-1]
    if fact.table:
        leg = running.table(fact.table).legs[-1]
        _order_time(state, leg, leg.entrants.index(fact.entrant) if fact.entrant else None, fact.ms)
    else:
        running.ends_ms += fact.ms
        running.warned = False
