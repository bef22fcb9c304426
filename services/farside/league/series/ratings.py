"""A boxed game's ratings, as a fold of one series' tables."""

from collections.abc import Mapping, Sequence

from farside.league.ratings.model import ESTABLISHED_MATCHES_MIN, UNRATED, RatingModel, displayed
from farside.league.series.results import Summary
from farside.store.league.old_results import Standing
from farside.text import name_key

Ratings = dict[str, dict[str, Standing]]
"""By the game's name as it was first written, and then by player, best first."""


def is_provisional(standing: Standing) -> bool:
    return standing.matches < ESTABLISHED_MATCHES_MIN


def rating_in(ratings: Ratings, boxed_game: str, player_id: str) -> int | None:
    standings = next((each for game, each in ratings.items() if name_key(game) == name_key(boxed_game)), {})
    return displayed(standings[player_id].mu) if player_id in standings else None


def boxed_ratings(events: Sequence[Summary], merged: Mapping[str, str]) -> Ratings:
    """`events` are earliest first. Names that differ only in case or accents are one game."""
    model, names, games = RatingModel(), dict[str, str](), Ratings()
    for event in (each for each in events if each.tables):
        standings = games.setdefault(names.setdefault(name_key(event.boxed_game), event.boxed_game), {})
        for table in event.tables:
            players = [merged.get(each, each) for each in table.players]
            if 2 <= len(players) == len(set(players)) and len(set(table.sides)) != 1:
                after = model.rate(
                    [standings.get(each, UNRATED) for each in players], table.ranks, table.sides
                )
                standings.update(zip(players, after, strict=True))
    return {
        game: dict(sorted(standings.items(), key=lambda row: (is_provisional(row[1]), -row[1].mu, row[0])))
        for game, standings in games.items()
    }
