"""All that a series reads of one event. It is small, so it is kept when the event itself is not."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import persons, ranking, stages
from farside.league.tournaments.machine.round_state import RoundTable
from farside.league.tournaments.machine.state import State
from farside.runtime.viewers import BOT_PREFIX


class Placed(NamedTuple):
    player_id: str
    place: int
    shared_by: int = 1


class PlayedTable(NamedTuple):
    players: tuple[str, ...]
    ranks: tuple[int, ...]


class Summary(NamedTuple):
    event_id: str
    version: int = 0
    name: str = ""
    status: str = "unavailable"
    series_id: str = ""
    starts_ms: int = 0
    """When it is to start, or did."""
    created_ms: int = 0
    game_title: str = ""
    description: str = ""
    is_stalled: bool = False
    edits: int = 0
    edited_ms: int = 0
    """How often its entry in a calendar may have changed, and when last."""
    places: tuple[Placed, ...] = ()
    winners: tuple[str, ...] = ()
    boxed_game: str = ""
    tables: tuple[PlayedTable, ...] = ()
    """Of a boxed game, in the order of play."""
    strangers: frozenset[str] = frozenset()
    """Those whom it gives no director the right to enter in a rated event."""

    @property
    def is_open(self) -> bool:
        return self.status == "registration"


def summary_of(state: State) -> Summary:
    settings, records = state.settings, [each.record for each in state.log]
    edits = [
        each.at_ms for each in records if isinstance(each.event, ev.SettingsChanged | ev.Started | ev.Ended)
    ]
    started_ms = next((each.at_ms for each in records if isinstance(each.event, ev.Started)), 0)
    is_finished, boxed_game = state.status == "finished" and state.stages, settings.boxed_game
    return Summary(
        state.event_id,
        state.version,
        settings.name,
        state.status,
        state.series_id,
        min(filter(None, (settings.starts_ms, started_ms)), default=0),
        state.created_ms,
        state.game.title,
        settings.description,
        bool(state.stalled),
        len(edits),
        max(edits, default=state.created_ms),
        places_of(state) if is_finished else (),
        _winners(state) if is_finished else (),
        boxed_game,
        _tables(state) if boxed_game and state.status != "cancelled" else (),
        frozenset(() if settings.rated else _strangers(state)),
    )


def _strangers(state: State) -> Iterator[str]:
    for player_id in persons.strangers(state):
        if not ((entrant := state.by_player.get(player_id)) and persons.has_had(state, entrant)):
            yield player_id


def places_of(state: State) -> tuple[Placed, ...]:
    """One order over all its stages: whoever got further is ahead. Hosted bots keep their places, unlisted.

    A place needs a game played, so those who only forfeited or had byes have none, nor have the disqualified.
    """
    last = ranking.deciding_stage(state).number
    league = state.settings.league
    played = {entrant for _, ranks in _played(state) for entrant in ranks}
    merits: dict[int, tuple[int, int, int]] = {}
    holders: dict[int, str] = {}
    for stage in state.stages[last - 1 if league else 0 : last]:
        for row in ranking.ranking(state, stage).by_entrant.values():
            has_place = row.placed or stage.is_knockout
            if has_place and row.entrant in played and not state.entrant(row.entrant).disqualified:
                # A league's divisions are one above another, and other groups are side by side.
                merits[row.entrant] = -stage.number, row.group if league else 0, row.rank
                holders[row.entrant] = stages.occupant(state, stage, row.entrant).player_id
    order = sorted(merits.values())
    places = {entrant: bisect_left(order, merit) + 1 for entrant, merit in merits.items()}
    return tuple(
        Placed(holders[entrant], place, bisect_left(order, (*merits[entrant], 0)) - place + 1)
        for entrant, place in sorted(places.items(), key=lambda item: item[1])
        if not holders[entrant].startswith(BOT_PREFIX)
    )


def _winners(state: State) -> tuple[str, ...]:
    stage = ranking.deciding_stage(state)
    return tuple(stage.occupants[entrant].player_id for entrant in ranking.winners(state, stage))


def _tables(state: State) -> tuple[PlayedTable, ...]:
    return tuple(
        PlayedTable(tuple(table.players[each] for each in ranks), tuple(ranks.values()))
        for table, ranks in _played(state)
    )


def _played(state: State) -> Iterator[tuple[RoundTable, dict[int, int]]]:
    """Each table at which a game counted, with the rank of each entrant who played it."""
    for table in (table for played in state.rounds for table in played.tables):
        if table.outcome and table.has_play and not table.pairing.bye:
            seats = zip(table.entrants, table.outcome.ranks, strict=True)
            yield table, {entrant: rank for entrant, rank in seats if rank}
