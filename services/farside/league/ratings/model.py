"""Ratings as a fold of the results. Pure: the same records in the same order give the same ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

from farside.runtime.viewers import BOT_PREFIX
from farside.store.league.results import Finished, Published, Record, Ruled, TableResult

MU, SIGMA, TAU = 25.0, 25.0 / 3, 25.0 / 300
RATING_AT_START = 1500
RATING_PER_MU = 60
ESTABLISHED_MATCHES_MIN = 10


def displayed(mu: float) -> int:
    return round(RATING_AT_START + RATING_PER_MU * (mu - MU))


class RatedMatch(NamedTuple):
    """A player's rating after a match."""

    match_id: str
    finished_ms: int
    rank: int
    mu: float
    sigma: float


def _people(outcome: TableResult) -> list[tuple[str, int]]:
    """Hosted bots have no rating, so people are rated against each other as if they weren't there."""
    seats = zip(outcome.players, outcome.ranks, strict=True)
    return [(player, rank) for player, rank in seats if not player.startswith(BOT_PREFIX)]


def is_rated(outcome: TableResult) -> bool:
    people = [player for player, _ in _people(outcome)]
    return outcome.rated and outcome.won is None and 2 <= len(people) == len(set(people))


def is_high_score(outcome: TableResult) -> bool:
    played = outcome.won is not None and outcome.ending != "resignation"
    return played and bool(outcome.scores and _people(outcome)) and not outcome.private


class GameRatings:
    """One game's. After `place`, call `settle` until it is done."""

    def __init__(self, tau: float = TAU) -> None:
        self._model = BradleyTerryFull(mu=MU, sigma=SIGMA, tau=tau)
        self._matches: list[tuple[str, TableResult | None]] = []
        self._indexes: dict[str, int] = {}
        self._settled = 0
        self._order: list[str] | None = None
        self.histories: dict[str, list[RatedMatch]] = {}

    def place(self, match_id: str, outcome: TableResult | None) -> None:
        """A match that is here keeps its turn, and all that followed it is rated again. None voids it."""
        if (index := self._indexes.get(match_id)) is None:
            if outcome:
                self._indexes[match_id] = len(self._matches)
                self._matches.append((match_id, outcome))
            return
        while self._settled > index:
            self._settled -= 1
            self._undo(self._matches[self._settled][1])
        self._matches[index] = (match_id, outcome)

    def settle(self, matches_max: int) -> bool:
        """Rates some of what waits. True once nothing does."""
        for match_id, outcome in self._matches[self._settled : self._settled + matches_max]:
            if outcome:
                self._rate(match_id, outcome)
            self._settled += 1
        return self._settled == len(self._matches)

    def order(self) -> Sequence[str]:
        """The leaderboard."""
        if self._order is None:
            self._order = sorted(self.histories, key=self._sort_key)
        return self._order

    def is_provisional(self, player: str) -> bool:
        return len(self.histories[player]) < ESTABLISHED_MATCHES_MIN

    def _sort_key(self, player: str) -> tuple[bool, float, str]:
        return self.is_provisional(player), -self.histories[player][-1].mu, player

    def _rate(self, match_id: str, outcome: TableResult) -> None:
        people, self._order = _people(outcome), None
        before = [self.histories.setdefault(player, []) for player, _ in people]
        teams = [[self._model.rating(*(history[-1][-2:] if history else (MU, SIGMA)))] for history in before]
        after = self._model.rate(teams, ranks=[rank for _, rank in people])
        for history, (_, rank), (rating,) in zip(before, people, after, strict=True):
            history.append(RatedMatch(match_id, outcome.finished_ms, rank, rating.mu, rating.sigma))

    def _undo(self, outcome: TableResult | None) -> None:
        self._order = None
        for player, _ in _people(outcome) if outcome else ():
            self.histories[player].pop()
            if not self.histories[player]:
                del self.histories[player]


class AllRatings:
    def __init__(self, tau: float = TAU) -> None:
        self._tau = tau
        self.games: dict[str, GameRatings] = {}
        self.high_scores: dict[str, dict[str, TableResult]] = {}
        """By game, and then by match."""
        self._rulings: dict[str, TableResult | None] = {}
        self._withheld: dict[str, TableResult] = {}

    def take(self, record: Record) -> None:
        match_id = record.match_id
        match record:
            case Finished(outcome=outcome) if match_id not in self._rulings:
                if record.withheld_until_ms:
                    self._withheld[match_id] = outcome
                else:
                    self._count(match_id, outcome)
            case Published() if match_id in self._withheld:
                self._count(match_id, self._rulings.get(match_id, self._withheld.pop(match_id)))
            case Ruled(outcome=ruled):
                self._rulings[match_id] = ruled
                if match_id not in self._withheld:
                    self._strike(match_id)
                    self._count(match_id, ruled)

    def settle(self, matches_max: int) -> bool:
        return all(game.settle(matches_max) for game in self.games.values())

    def _strike(self, match_id: str) -> None:
        for game in self.games.values():
            game.place(match_id, None)
        for scores in self.high_scores.values():
            scores.pop(match_id, None)

    def _count(self, match_id: str, outcome: TableResult | None) -> None:
        if outcome and is_rated(outcome):
            if outcome.game not in self.games:
                self.games[outcome.game] = GameRatings(self._tau)
            self.games[outcome.game].place(match_id, outcome)
        elif outcome and is_high_score(outcome):
            self.high_scores.setdefault(outcome.game, {})[match_id] = outcome
