"""What players have reported of their tables, in words."""

from collections.abc import Sequence

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import RoundTable
from farside.league.tournaments.machine.state import LoggedRecord
from farside.league.tournaments.views.names import NamedState
from farside.text import listed
from farside.v1.event_types_pb2 import TableReport


def reports_of(named: NamedState, table: RoundTable) -> list[TableReport]:
    names = [named.name_at(table, each) for each in table.entrants] if table.reports else []
    return [
        TableReport(entrant=entrant, ranks=said.ranks, scores=said.scores, text=_in_words(names, said))
        for entrant, said in table.reports.items()
    ]


def who_agreed(names: Sequence[str]) -> str:
    return f"Reported by {names[0]}, and agreed by {listed(list(names[1:]))}." if names else ""


def sentence(named: NamedState, logged: LoggedRecord) -> str:
    """For the log."""
    event = logged.record.event
    if not isinstance(event, ev.ResultReported | ev.ReportWithdrawn | ev.TableDisputed):
        return ""
    names, where = list(map(named.name, logged.entrants, logged.players)), logged.round_name
    if isinstance(event, ev.TableDisputed):
        return f"{where}, table {event.table} is disputed, and goes to the desk."
    who = names[logged.entrants.index(event.entrant)]
    said = f"reported: {_in_words(names, event)}" if isinstance(event, ev.ResultReported) else ""
    return f"{where}, table {event.table}: {who} {said or 'withdrew their report'}."


def _in_words(names: Sequence[str], said: ev.ResultReported) -> str:
    scores = said.scores if any(said.scores) else (None,) * len(names)
    seats = sorted(zip(said.ranks, names, scores, strict=True), key=lambda seat: seat[0] or len(names) + 1)
    if len(seats) == 2:
        (_, first, high), (rank, second, low) = seats
        how = " by forfeit" if not rank else "" if high is None else f", {high} to {low}"
        return f"{first} {'drew with' if rank == 1 else 'beat'} {second}{how}"
    return ", ".join(
        f"{rank}. {name}{'' if score is None else f' ({score})'}" if rank else f"{name} (forfeited)"
        for rank, name, score in seats
    )
