"""What an event gives its series: its players' and teams' places, and the tables that were played."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from farside.league.tournaments.machine import ranking, stages, team_ranking
from farside.league.tournaments.machine.round_state import RoundTable
from farside.league.tournaments.machine.state import State
from farside.runtime.viewers import BOT_PREFIX


class Placed(NamedTuple):
    player_id: str
    """Or a team's name."""
    place: int
    shared_by: int = 1


class PlayedTable(NamedTuple):
    players: tuple[str, ...]
    ranks: tuple[int, ...]
    sides: tuple[int, ...] = ()


def places_of(state: State) -> tuple[Placed, ...]:
    """One order over all its stages: whoever got further is ahead. Hosted bots keep their places, unlisted.

    A place needs a game played, so those who only forfeited or had byes have none, nor have the disqualified.
    Each player of a pair has its place.
    """
    if not (state.status == "finished" and state.stages):
        return ()
    last = ranking.deciding_stage(state).number
    league = state.settings.league
    played = {entrant for _, ranks in _played(state) for entrant in ranks}
    merits: dict[int, tuple[int, int, int]] = {}
    holders: dict[int, tuple[str, str]] = {}
    for stage in state.stages[last - 1 if league else 0 : last]:
        for row in ranking.ranking(state, stage).by_entrant.values():
            has_place = row.placed or stage.is_knockout
            if has_place and row.entrant in played and not state.entrant(row.entrant).disqualified:
                # A league's divisions are one above another, and other groups are side by side.
                merits[row.entrant] = -stage.number, row.group if league else 0, row.rank
                first = stages.occupant(state, stage, row.entrant).player_id
                holders[row.entrant] = first, stages.second_player(state, stage, row.entrant)
    order = sorted(merits.values())
    places = {entrant: bisect_left(order, merit) + 1 for entrant, merit in merits.items()}
    return tuple(
        Placed(holder, place, bisect_left(order, (*merits[entrant], 0)) - place + 1)
        for entrant, place in sorted(places.items(), key=lambda item: item[1])
        for holder in holders[entrant]
        if holder and not holder.startswith(BOT_PREFIX)
    )


def team_places_of(state: State) -> tuple[Placed, ...]:
    stage = team_ranking.deciding_stage(state)
    if not (state.settings.teams and state.status == "finished" and stage and stage.has_play):
        return ()
    rows = [row for row in team_ranking.team_ranking(state, stage) if row.rank]
    sharing = Counter(row.rank for row in rows)
    return tuple(Placed(state.teams.name(row.team), row.rank, sharing[row.rank]) for row in rows)


def tables_of(state: State) -> tuple[PlayedTable, ...]:
    """Those that a series rates, which are of a boxed game, in the order of play."""
    if not state.settings.boxed_game or state.status == "cancelled":
        return ()
    return tuple(_as_played(state, table, ranks) for table, ranks in _played(state))


def _as_played(state: State, table: RoundTable, ranks: dict[int, int]) -> PlayedTable:
    seats = [
        (table.players[member.number], rank, side)
        for side, (number, rank) in enumerate(ranks.items())
        for member in state.members(state.entrant(number))
    ]
    players, by_seat, sides = zip(*seats, strict=True) if seats else ((), (), ())
    return PlayedTable(players, by_seat, sides if state.settings.pairs else ())


def _played(state: State) -> Iterator[tuple[RoundTable, dict[int, int]]]:
    """Each table at which a game counted, with the rank of each entrant who played it."""
    for table in (table for played in state.rounds for table in played.tables):
        if table.outcome and table.has_play and not table.pairing.bye:
            seats = zip(table.entrants, table.outcome.ranks, strict=True)
            yield table, {entrant: rank for entrant, rank in seats if rank}
