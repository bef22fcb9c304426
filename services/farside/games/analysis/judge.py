"""The chances in one real match: with its sides, its resigners, and the doubt that its options call for."""

from collections.abc import Sequence
from typing import Any

from farside.games.analysis.model import BadModel, model_of
from farside.games.analysis.search import can_imagine
from farside.games.analysis.value import Estimator, Standings, shares_of
from farside.games.kit import Result
from farside.games.referee import Match, Setup
from farside.games.referee.variants import changes_in

TRUST_IN_DOUBT = 0.6
"""Where the model is in doubt, a chance keeps only this part of its distance from an even one."""


class NoAnalysis(Exception):
    """The message says why, in a sentence for whoever asked."""


class Judge(Standings):
    """Each seat has its side's chance. `match`, once dealt, says who has resigned. Raises NoAnalysis."""

    def __init__(self, match: Match, setup: Setup) -> None:
        super().__init__(game := match.game)
        if not can_imagine(game):
            lack = "is played in real time" if game.real_time else "doesn't define `imagine`"
            raise NoAnalysis(f"{game.title} {lack}, so its matches have no analysis.")
        try:
            seen = model_of(game).seen.get(setup.seats)
            self._estimator = Estimator(game, match.truth)
        except BadModel as fault:
            raise NoAnalysis(str(fault)) from None
        if seen is None:
            raise NoAnalysis(f"{game.title}'s model has never seen a table of {setup.seats}.")

        unseen = []
        if game.version != game.versions[-1]:
            unseen.append("this earlier version of the rules")
        if changes_in(match.rules, setup.seats, setup.options) not in seen:
            unseen.append("these options")
        self.doubt = (
            f"The bot never trained on {' or '.join(unseen)}, so it keeps its estimates nearer to even, "
            "and they may be well off."
            if unseen
            else ""
        )
        self.is_team = self._estimator.is_team
        self.sides = match.position.sides or tuple(range(setup.seats))
        self._position = match.position

    def even(self) -> list[float]:
        """The chances of someone who knows only who is still playing."""
        if self.is_team:
            return [0.5] * len(self.sides)
        out = self._position.resigned
        playing = {side for seat, side in enumerate(self.sides) if seat not in out}
        return [(side in playing) / max(1, len(playing)) for side in self.sides]

    def chances(self, truth: Any) -> Sequence[float]:
        if self.game.is_over(truth):
            return self.outcome(self.game.standing(truth))
        chances = self._by_side(self._estimator.chances(truth, self._position.resigned))
        if not self.doubt:
            return chances
        return [even + TRUST_IN_DOUBT * (own - even) for own, even in zip(chances, self.even(), strict=True)]

    def outcome(self, result: Result) -> Sequence[float]:
        if self.is_team:
            return shares_of(result)
        out = self._position.resigned
        stayed = {seat: rank for seat, rank in enumerate(result.ranks) if seat not in out}
        first = [seat for seat, rank in stayed.items() if rank == min(stayed.values())]
        return self._by_side([(seat in first) / max(1, len(first)) for seat in range(len(self.sides))])

    def _by_side(self, shares: Sequence[float]) -> Sequence[float]:
        if not self._position.sides:
            return shares
        totals = [0.0] * len(shares)
        for side, share in zip(self.sides, shares, strict=True):
            totals[side] += share
        return [totals[side] for side in self.sides]
