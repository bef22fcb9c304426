"""The desk's latest orders that concern one player, for their own page."""

from collections import defaultdict

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views.log import log_page
from farside.league.tournaments.views.names import NamedState
from farside.v1.event_types_pb2 import LogEntry

SHOWN_MAX = 3
LOOKED_BACK_MAX = 500

_EVERYONE = 0
_ROUTINE = (ev.Entered, ev.CheckedIn, ev.SeatTaken, ev.LinkReissued)


def news_for(named: NamedState, player_id: str) -> list[LogEntry]:
    """Newest first, and only since the latest release. Whoever was replaced is told that alone."""
    state = named.state
    if entrant := state.by_player.get(player_id):
        index = named.once("news", lambda: _index(state))
        about = (_EVERYONE, *(each.number for each in state.members(entrant)))
        numbers = sorted({number for each in about for number in index.get(each, ())}, reverse=True)
    else:
        numbers = _replacements(state, player_id)[-1:] if player_id in state.replaced else []
    if not numbers:
        return []
    latest = {_subject(state, number): number for number in reversed(numbers)}
    shown = sorted(latest.values(), reverse=True)[:SHOWN_MAX]
    return [_entry(named, number, player_id) for number in shown]


def _subject(state: State, number: int) -> object:
    """A later order on the same subject makes an earlier one untrue."""
    match event := state.log[number - 1].record.event:
        case ev.TableRuled() | ev.TableReplayed():
            return event.round, event.table
        case ev.Withdrawn() | ev.Admitted() | ev.Parted():
            return "status"
        case ev.EntrantPaused() | ev.EntrantResumed():
            return "pause"
        case ev.TeamSet() | ev.TeamRenamed():
            return "team"
        case ev.ByeGranted():
            return "bye", event.round
    return number


def _entry(named: NamedState, number: int, player_id: str) -> LogEntry:
    """A game between two is told from the reader's side."""
    entry, logged = log_page(named, number + 1, 1, desk=False).entries[0], named.state.log[number - 1]
    event = logged.record.event
    if (
        isinstance(event, ev.TableRuled)
        and sorted(event.outcome.ranks) == [1, 2]
        and player_id in logged.players + logged.partners
    ):
        other = 1 - (logged.players + logged.partners).index(player_id) % 2
        verb = "beat" if event.outcome.ranks[other] == 2 else "lost to"
        rival = named.name(logged.entrants[other], logged.players[other])
        entry.text = f"You {verb} {rival} ({logged.round_name}). {event.outcome.note}"
    return entry


def _index(state: State) -> dict[int, list[int]]:
    """The numbers of the log's entries, by the entrant whom they concern."""
    index = defaultdict(list)
    for number in range(len(state.log), max(0, len(state.log) - LOOKED_BACK_MAX), -1):
        logged = state.log[number - 1]
        event = logged.record.event
        if isinstance(event, ev.RoundReleased):
            break
        if isinstance(event, ev.RoundTakenBack) or (isinstance(event, ev.TimeAdded) and not event.table):
            index[_EVERYONE].append(number)
        elif logged.record.desk and not isinstance(event, _ROUTINE):
            for entrant in logged.entrants:
                index[entrant].append(number)
    return index


def _replacements(state: State, player_id: str) -> list[int]:
    return [
        number
        for number, logged in enumerate(state.log, 1)
        if isinstance(event := logged.record.event, ev.Substituted) and event.old_player_id == player_id
    ]
