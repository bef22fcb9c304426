"""Players report their own table's result. It counts once two seats say the same and none says otherwise."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from farside.league.tournaments.machine import desk, scheduler, scoring, stamps
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.state import State
from farside.runtime.refusals import Refusal

_SEE_THE_DESK = "If that is wrong, speak to a director."


def report(
    state: State,
    player_id: str,
    number: int,
    table_number: int,
    ranks: Sequence[int],
    scores: Sequence[int] = (),
    *,
    seen: str = "",
    objection: bool = False,
) -> list[ev.Event]:
    """It replaces the seat's last report. With `objection`, it contests a result that has been agreed."""
    played, table, entrant = _seat(state, player_id, number, table_number)
    said = _checked(played, table, entrant, ranks, scores)
    if table.outcome:
        same = said.ranks == table.outcome.ranks and said.scores in ((), table.outcome.scores)
        if same and not table.outcome.void:
            return [ev.ReportWithdrawn(played.number, table.number, entrant)] * _objects(table, entrant)
        _require_objection(table, objection=objection)
    require(
        not seen or seen == stamps.of_table(state, played, table),
        f"Table {table.number} has changed since you saw it, so your report wasn't taken. Look at it again.",
        "conflict",
    )
    if table.is_open:
        waits = f"Table {table.number} is still waiting for its players to take their seats."
        require(not scheduler.awaited(state, table), waits, "conflict")
        # What the desk couldn't enter is refused now, and not when someone agrees to it.
        desk.set_result(state, played.number, table.number, said.ranks, said.scores)
    after = dataclasses.replace(table, reports=table.reports | {entrant: said})
    events: list[ev.Event] = [] if table.reports.get(entrant) == said else [said]
    if after.is_disputed and not table.is_disputed:
        events.append(ev.TableDisputed(played.number, table.number))
    return events + _agreement(state, played, after)


def withdraw(state: State, player_id: str, number: int, table_number: int) -> list[ev.Event]:
    played, table, entrant = _seat(state, player_id, number, table_number)
    require(
        table.is_open or _objects(table, entrant),
        f"Table {table.number} has its result, so there is no report to withdraw. {_SEE_THE_DESK}",
        "conflict",
    )
    if entrant not in table.reports:
        return []
    events: list[ev.Event] = [ev.ReportWithdrawn(played.number, table.number, entrant)]
    others = {seat: said for seat, said in table.reports.items() if seat != entrant}
    # If the others' result can't count any more, it waits for the desk.
    with suppress(Refusal):
        events += _agreement(state, played, dataclasses.replace(table, reports=others))
    return events


def disputed(state: State) -> list[tuple[Round, RoundTable]]:
    """The oldest dispute comes first."""
    found = [
        (played, table)
        for number, table_number in state.disputes
        for played in state.rounds[number - 1 : number]
        for table in played.tables[table_number - 1 : table_number]
    ]
    return [(played, table) for played, table in found if table.is_disputed]


def evolve(state: State, record: ev.Record) -> tuple[int, ...]:
    """Gives the entrants whom the record concerns."""
    event = record.event
    if not isinstance(event, ev.ResultReported | ev.ReportWithdrawn | ev.TableDisputed):
        return ()
    table = state.round(event.round).table(event.table)
    if isinstance(event, ev.TableDisputed):
        state.disputes[event.round, event.table] = None
        return table.entrants
    # A changed report goes last, so that the first is of whoever said it first.
    table.reports.pop(event.entrant, None)
    if isinstance(event, ev.ResultReported):
        table.reports[event.entrant] = event
    return table.entrants


def _seat(state: State, player_id: str, number: int, table_number: int) -> tuple[Round, RoundTable, int]:
    """Someone who has left the event may still say how their table ended."""
    require(
        player_id in state.by_player,
        "You haven't entered this event, so you aren't at that table.",
        "forbidden",
    )
    require(state.settings.self_report, "In this event, players don't report their results.", "conflict")
    require(
        state.rounds and 0 <= number <= len(state.rounds),
        f"Round {number or 1} hasn't been released, or has been taken back.",
        "not_found",
    )
    played, entrant = state.round(number), state.place(state.by_player[player_id])
    table, own = played.table(table_number), played.table_of.get(entrant.number)
    yours = f" Yours is table {own.number}." if own and own is not table and not own.pairing.bye else ""
    require(
        table.players.get(state.by_player[player_id].number) == player_id,
        f"You aren't at table {table.number} ({played.name}), so you can't report it.{yours}",
        "forbidden",
    )
    require(not table.pairing.bye, "You have a bye, which has no result to report.", "conflict")
    require(not entrant.disqualified, "A director disqualified you.", "forbidden")
    require(entrant.number not in table.forfeited, f"You forfeited this table. {_SEE_THE_DESK}", "conflict")
    return played, table, entrant.number


def _checked(
    played: Round, table: RoundTable, entrant: int, ranks: Sequence[int], scores: Sequence[int]
) -> ev.ResultReported:
    desk.check_result(table, ranks, scores)
    require(any(ranks), "Somebody must have a place. Only a director can forfeit a whole table.")
    placed = {each for each, rank in zip(table.entrants, ranks, strict=True) if rank}
    require(not placed & table.forfeited, "Someone who forfeited this table has no place. Give them 0.")
    said = ev.ResultReported(
        played.number, table.number, entrant, scoring.closed_up(ranks), tuple(scores) if any(scores) else ()
    )
    blank = ev.TableOutcome(said.ranks, (0,) * len(ranks))
    if said.scores or table.outcome or not scoring.is_tied_across_the_line(table, blank):
        return said
    # Scores decide who goes through, so the second seat mustn't be able to add them unseen.
    others = (each for seat, each in table.reports.items() if seat != entrant and each.ranks == said.ranks)
    return replace(said, scores=next((each.scores for each in others), blank.scores))


def _objects(table: RoundTable, entrant: int) -> bool:
    own = {seat: said for seat, said in table.reports.items() if seat == entrant}
    return dataclasses.replace(table, reports=own).is_disputed


def _require_objection(table: RoundTable, *, objection: bool) -> None:
    assert table.outcome
    how = "is void" if table.outcome.void else "has another result already"
    by_whom = ", from a director" * (table.cause == "ruled")
    require(table.agreed, f"Table {table.number} {how}{by_whom}. {_SEE_THE_DESK}", "conflict")
    require(
        objection,
        f"Two players have already agreed on another result for table {table.number}, and it counts. "
        "If it is wrong, send yours to the desk as an objection.",
        "conflict",
    )


def _agreement(state: State, played: Round, table: RoundTable) -> list[ev.Event]:
    if not table.is_open or table.is_disputed or len(table.reports) < 2:
        return []
    reports = list(table.reports.values())
    scores = max((each.scores for each in reports), key=len)
    ruling, *following = desk.set_result(state, played.number, table.number, reports[0].ranks, scores)
    assert isinstance(ruling, ev.TableRuled)
    return [
        replace(ruling, outcome=replace(ruling.outcome, note=""), agreed=tuple(table.reports)),
        *following,
    ]
