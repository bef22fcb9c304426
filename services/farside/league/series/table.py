"""The season table: points by place, and each player's best results."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from farside.league.series.results import Summary
from farside.league.standings.model import tidy
from farside.league.tournaments.machine.placings import Placed
from farside.league.tournaments.machine.team_state import team_key

USUAL_POINTS = (25.0, 18.0, 15.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0, 1.0)


class Result(NamedTuple):
    event_id: str
    place: int
    points: float
    counts: bool = True


class Row(NamedTuple):
    rank: int
    player_id: str
    points: float
    results: list[Result]


def points_for(placed: Placed, points: Sequence[float]) -> float:
    """Those who share a place share the points of the places that they fill."""
    listed = points[placed.place - 1 : placed.place - 1 + placed.shared_by]
    return (sum(listed) + points[-1] * (placed.shared_by - len(listed))) / placed.shared_by


def season_table(
    events: Sequence[Summary], points: Sequence[float], best: int, merged: Mapping[str, str]
) -> list[Row]:
    """`events` are earliest first. `merged` gives today's id for a record that was merged into another."""
    results: defaultdict[str, dict[str, Result]] = defaultdict(dict)
    for event in events:
        for placed in event.places:
            result = Result(event.event_id, placed.place, points_for(placed, points))
            # Someone with two records in one event keeps the better place, which comes first.
            results[merged.get(placed.player_id, placed.player_id)].setdefault(event.event_id, result)
    latest = {event.event_id: -index for index, event in enumerate(events)}

    def among_equals(row: Row) -> tuple[int, int, str]:
        """Rows that share a rank still need an order, for a final's last place."""
        return latest[row.results[-1].event_id], row.results[-1].place, row.player_id

    rows = [_row(player_id, list(own.values()), best) for player_id, own in results.items()]
    ranked: list[Row] = []
    for _, level in groupby(sorted(rows, key=lambda row: (_merit(row), among_equals(row))), key=_merit):
        rank = len(ranked) + 1
        ranked += [row._replace(rank=rank) for row in level]
    return ranked


def team_table(events: Sequence[Summary], points: Sequence[float], best: int) -> list[Row]:
    """A row has the team's name, as it was last spelled, in place of a player's id."""
    names = [each.player_id for event in events for each in event.team_places]
    latest = {team_key(name): name for name in names}
    of_teams = [event._replace(places=event.team_places) for event in events]
    return season_table(of_teams, points, best, {name: latest[team_key(name)] for name in names})


def _row(player_id: str, results: list[Result], best: int) -> Row:
    counted = set(sorted(results, key=lambda each: (-each.points, each.place))[: best or None])
    shown = [each._replace(points=tidy(each.points), counts=each in counted) for each in results]
    return Row(0, player_id, tidy(sum(each.points for each in counted)), shown)


def _merit(row: Row) -> tuple[float, list[float]]:
    """The least is the best: by points, and then by more first places, more second places, and so on."""
    return -row.points, [*sorted(each.place for each in row.results), float("inf")]
