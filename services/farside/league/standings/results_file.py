"""An event's results as a JSON file, for ranking it offline."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from farside.league.standings import model
from farside.league.standings.model import POINTS_MAX, Kind, Outcome, Scoring, ScoringError

RESULTS_BYTES_MAX = 16 * 1024 * 1024

_Id = int | str
_Number = Annotated[float, Meta(ge=-POINTS_MAX, le=POINTS_MAX)]


class _Game(Struct):
    seats: Annotated[list[_Id], Meta(min_length=1, max_length=16)]
    points: list[_Number]
    played: bool | None = None
    kind: Kind | None = None
    scores: list[_Number] = []


class _ResultsFile(Struct):
    players: Annotated[list[_Id], Meta(min_length=1, max_length=4096)]
    rounds: Annotated[list[list[_Game]], Meta(max_length=200)]
    format: Literal["swiss", "round-robin"] = "swiss"
    tie_breaks: Sequence[str] = model.DEFAULT_TIE_BREAKS
    win: Annotated[float, Meta(gt=0, le=POINTS_MAX)] | None = None


class Results(Struct, frozen=True):
    players: dict[str, int | str]
    """Each id as text, and as the file wrote it."""
    rounds: list[list[Outcome]]
    scoring: Scoring
    tie_breaks: Sequence[str]
    round_robin: bool


def read_results(data: bytes) -> Results:
    if len(data) > RESULTS_BYTES_MAX:
        raise ScoringError(f"The file is larger than {RESULTS_BYTES_MAX // 2**20} MiB.")
    try:
        # The standard reader takes UTF-16 and byte-order marks, and names the line of a mistake.
        file = msgspec.convert(json.loads(data), _ResultsFile)
    except msgspec.ValidationError as error:
        raise ScoringError(f"The file is not a list of players and rounds: {error}.") from None
    except (ValueError, RecursionError) as error:
        raise ScoringError(f"The file is not JSON: {error}.") from None
    players: dict[str, int | str] = {}
    for player in file.players:
        if str(player) in players:
            raise ScoringError(f"The player {str(player)[:60]!r} is listed twice.")
        players[str(player)] = player
    games = [game for games in file.rounds for game in games]
    size = max((2, *(len(game.seats) for game in games)))
    win = file.win or max((1, *(points for game in games for points in game.points)))
    scoring = Scoring(size, {size: tuple(win * place / (size - 1) for place in reversed(range(size)))})
    rounds = [
        [_outcome(game, win, f"Round {round_}, game {number}") for number, game in enumerate(games, 1)]
        for round_, games in enumerate(file.rounds, 1)
    ]
    return Results(players, rounds, scoring, file.tie_breaks, file.format == "round-robin")


def _outcome(game: _Game, win: float, where: str) -> Outcome:
    seats = tuple(map(str, game.seats))
    if len(game.points) != len(seats) or len(game.scores) not in (0, len(seats)):
        raise ScoringError(f"{where} must give points for each of its seats, and scores for each or none.")
    kind = game.kind
    if kind is None and len(seats) == 1:
        kind = "pairing-bye" if game.points[0] >= win else "half-bye" if game.points[0] else "zero-bye"
    kind = kind or ("forfeit" if game.played is False else "played")
    if kind.endswith("bye") != (len(seats) == 1):
        raise ScoringError(f"{where} is of the kind {kind!r}, but a bye has one seat and a game has more.")
    if game.played not in (None, kind == "played"):
        raise ScoringError(
            f"{where} can't be of the kind {kind!r} with played set to {str(game.played).lower()}."
        )
    absent = tuple(
        p for p, points in zip(seats, game.points, strict=True) if kind == "forfeit" and points <= 0
    )
    return Outcome(seats, tuple(game.points), kind, scores=tuple(game.scores), absent=absent)
