"""Ratings as a fold of the results. Pure: the same records in the same order give the same ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from farside.outcomes.sides import seated, seats_by_side
from farside.runtime.viewers import BOT_PREFIX
from farside.store.league.old_results import Checkpoint, Standing, Totals
from farside.store.league.results import Finished, Published, Record, Ruled, TableResult, TieBroken

MU, SIGMA, TAU = 25.0, 25.0 / 3, 25.0 / 300
RATING_AT_START = 1500
RATING_PER_MU = 60
ESTABLISHED_MATCHES_MIN = 10
UNRATED = Standing(0, MU, SIGMA)


def displayed(mu: float) -> int:
    return round(RATING_AT_START + RATING_PER_MU * (mu - MU))


class RatedMatch(NamedTuple):
    """A player's rating after a match."""

    match_id: str
    finished_ms: int
    rank: int
    mu: float
    sigma: float


class SeatChange(NamedTuple):
    rank: int
    mu_before: float
    after: Standing


def people_in(outcome: TableResult) -> list[tuple[str, int]]:
    """Hosted bots have no rating, so people are rated against each other as if they weren't there."""
    seats = zip(outcome.players, outcome.ranks, strict=True)
    return [(player, rank) for player, rank in seats if not player.startswith(BOT_PREFIX)]


def is_rated(outcome: TableResult) -> bool:
    people = [player for player, _ in people_in(outcome)]
    if outcome.sides and len(people) < len(outcome.players):
        return False
    return outcome.rated and outcome.won is None and 2 <= len(people) == len(set(people))


def is_high_score(outcome: TableResult) -> bool:
    played = outcome.won is not None and outcome.ending != "resignation"
    return played and bool(outcome.scores and people_in(outcome)) and not outcome.private


def as_merged(outcome: TableResult | None, survivors: Mapping[str, str]) -> TableResult | None:
    """With the ids that its players have now. Nobody is rated against themselves."""
    if outcome is None or survivors.keys().isdisjoint(outcome.players):
        return outcome
    merged = replace(outcome, players=tuple(survivors.get(each, each) for each in outcome.players))
    return merged if is_rated(merged) == is_rated(outcome) else None


@dataclass(slots=True)
class Verdict:
    """What one match's records say of it."""

    outcome: TableResult | None = None
    turn: int = 0
    """The position at which it first counted, if it ever has. A correction doesn't move it."""
    is_ruled: bool = False
    is_over: bool = False
    """No result of its own is still to come."""
    is_withheld: bool = False
    ever_counted: tuple[TableResult, ...] = ()
    positions: tuple[int, ...] = ()

    @property
    def counted(self) -> TableResult | None:
        outcome = None if self.is_withheld else self.outcome
        return outcome if outcome and (is_rated(outcome) or is_high_score(outcome)) else None

    def take(self, position: int, record: Record) -> None:
        self.positions += (position,)
        match record:
            case Finished():
                self.is_over = True
                if not self.is_ruled:
                    self.outcome, self.is_withheld = record.outcome, bool(record.withheld_until_ms)
            case Published():
                self.is_withheld = False
            case Ruled():
                self.outcome, self.is_ruled = self._in_same_pool(record.outcome), True
                self.is_over |= record.kind == "in_person" or record.is_new_table
        if (counted := self.counted) and counted not in self.ever_counted:
            self.turn, self.ever_counted = self.turn or position, (*self.ever_counted, counted)

    def _in_same_pool(self, outcome: TableResult | None) -> TableResult | None:
        """A correction leaves a result where it first counted, whatever has been declared since."""
        if outcome and self.ever_counted:
            return replace(outcome, variant=self.ever_counted[0].variant)
        return outcome


class RatingModel:
    def __init__(self, tau: float = TAU) -> None:
        self._model = BradleyTerryFull(mu=MU, sigma=SIGMA, tau=tau)

    def rate(
        self, before: Sequence[Standing], ranks: Sequence[int], sides: Sequence[int] = ()
    ) -> list[Standing]:
        """Each side is one of openskill's teams."""
        teams = seats_by_side(sides, len(before))
        rated = self._model.rate(
            [[self._model.rating(before[seat].mu, before[seat].sigma) for seat in team] for team in teams],
            ranks=[min(ranks[seat] for seat in team) for team in teams],
        )
        after = seated(sides or range(len(before)), rated)
        return [Standing(old.matches + 1, new.mu, new.sigma) for old, new in zip(before, after, strict=True)]


class GameRatings:
    """One pool's. After `place`, call `settle` until it is done."""

    def __init__(self, tau: float = TAU) -> None:
        self._model = RatingModel(tau)
        self._matches: list[tuple[str, TableResult | None]] = []
        self._indexes: dict[str, int] = {}
        self._settled = 0
        self._order: list[str] | None = None
        self.archived: dict[str, Standing] = {}
        """How each player stood after the archived matches."""
        self.histories: dict[str, list[RatedMatch]] = {}
        """The matches since."""

    def standing(self, player: str, later: int = 0) -> Standing:
        """As it was `later` matches ago, which must not be archived."""
        base, history = self.archived.get(player, UNRATED), self.histories.get(player, ())
        if not (played := len(history) - later):
            return base
        return Standing(base.matches + played, history[played - 1].mu, history[played - 1].sigma)

    def change_in(self, match_id: str, player: str) -> SeatChange | None:
        for later, rated in enumerate(reversed(self.histories.get(player, ()))):
            if rated.match_id == match_id:
                return SeatChange(
                    rated.rank, self.standing(player, later + 1).mu, self.standing(player, later)
                )
        return None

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
            self._order = sorted(self.archived.keys() | self.histories.keys(), key=self._sort_key)
        return self._order

    def is_provisional(self, player: str) -> bool:
        return self.standing(player).matches < ESTABLISHED_MATCHES_MIN

    def _sort_key(self, player: str) -> tuple[bool, float, str]:
        return self.is_provisional(player), -self.standing(player).mu, player

    def _rate(self, match_id: str, outcome: TableResult) -> None:
        people, self._order = people_in(outcome), None
        after = self._model.rate(
            [self.standing(player) for player, _ in people], [rank for _, rank in people], outcome.sides
        )
        for (player, rank), (_, mu, sigma) in zip(people, after, strict=True):
            self.histories.setdefault(player, []).append(
                RatedMatch(match_id, outcome.finished_ms, rank, mu, sigma)
            )

    def _undo(self, outcome: TableResult | None) -> None:
        self._order = None
        for player, _ in people_in(outcome) if outcome else ():
            self.histories[player].pop()
            if not self.histories[player]:
                del self.histories[player]


class AllRatings:
    def __init__(self, tau: float = TAU) -> None:
        self._tau = tau
        self.games: dict[str, GameRatings] = {}
        """By pool: a standard game, or one of its variants."""
        self.high_scores: dict[str, dict[str, TableResult]] = {}
        """By game, and then by match."""
        self.base, self.totals = Checkpoint(), Totals({}, {})
        self.position = 0
        self.verdicts: dict[str, Verdict] = {}
        """Before `take`, add those that the archive has of the matches in `perhaps_archived`."""
        self.unsure: set[str] = set()
        """Matches that couldn't be looked up. Their records are passed over."""
        self.rulings: list[tuple[int, Ruled]] = []
        self.is_behind = False
        """An archived match has been corrected, or its player merged, since the checkpoint."""
        self.survivors: Mapping[str, str] = {}
        """Of every merged record. Set it before anything is taken."""

    def begin_at(self, base: Checkpoint, totals: Totals) -> None:
        self.base, self.totals, self.position = base, totals, base.position
        for (game, player), standing in totals.standings.items():
            self._game(game).archived[player] = standing
            self.is_behind |= player in self.survivors

    def perhaps_archived(self, records: Sequence[Record]) -> list[str]:
        """The matches of these next records that may have earlier ones in the archive."""
        if not self.base.position:
            return []
        new = {each.match_id for each in records if isinstance(each, Finished)} - self.base.awaited
        new |= {each.match_id for each in records if isinstance(each, Ruled) and each.is_new_table}
        later = {each.match_id for each in records if isinstance(each, Ruled | Published)}
        return sorted(each for each in later - new if each not in self.verdicts and each not in self.unsure)

    def is_unsure_of_new(self, match_id: str) -> bool:
        """Given that its result has just come, which shows that it needn't have been looked up."""
        return match_id in self.unsure and match_id not in self.base.awaited

    def may_be_archived(self, match_id: str, finished_ms: int) -> bool:
        if verdict := self.verdicts.get(match_id):
            return 0 < verdict.turn <= self.base.position
        return bool(self.base.position) and (
            finished_ms <= self.base.newest_ms or match_id in self.base.awaited
        )

    def take(self, record: Record) -> None:
        self.position += 1
        match_id = record.match_id
        if isinstance(record, Ruled):
            self.rulings.append((self.position, record))
        is_overruled = isinstance(record, Finished) and match_id in self.base.awaited
        if is_overruled or isinstance(record, TieBroken) or match_id in self.unsure:
            return
        verdict = self.verdicts.get(match_id) or Verdict()
        was = verdict.counted
        verdict.take(self.position, record)
        if (
            verdict.turn
            or verdict.is_ruled
            or verdict.is_withheld
            or (verdict.outcome and verdict.outcome.event_id)
        ):
            self.verdicts[match_id] = verdict
        if 0 < verdict.turn <= self.base.position:
            self.is_behind |= isinstance(record, Ruled) and self.position > self.base.corrected
        elif verdict.counted is not was:
            if was:
                self._strike(match_id)
            self._count(match_id, as_merged(verdict.counted, self.survivors))

    def settle(self, matches_max: int) -> bool:
        return all(game.settle(matches_max) for game in self.games.values())

    def _strike(self, match_id: str) -> None:
        for game in self.games.values():
            game.place(match_id, None)
        for scores in self.high_scores.values():
            scores.pop(match_id, None)

    def _count(self, match_id: str, outcome: TableResult | None) -> None:
        if outcome and is_rated(outcome):
            self._game(outcome.pool).place(match_id, outcome)
        elif outcome:
            self.high_scores.setdefault(outcome.game, {})[match_id] = outcome

    def _game(self, game: str) -> GameRatings:
        if game not in self.games:
            self.games[game] = GameRatings(self._tau)
        return self.games[game]
