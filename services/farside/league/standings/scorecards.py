"""Each player's scorecard of rounds, and the tie-breaks that follow from them (FIDE C.07, 2026-03-01)."""

from collections.abc import Sequence
from dataclasses import dataclass

from farside.league.standings.model import Kind, Outcome, Scoring, ScoringError, tidy


@dataclass(slots=True)
class ScorecardLine:
    """One round on one player's scorecard."""

    round: int
    kind: Kind
    points: float
    voluntary: bool
    """A round that the player chose to miss: a requested bye, an absence or a forfeit loss."""
    won: bool = False
    score: float = 0
    opponents: tuple[str, ...] = ()
    against: tuple[float, ...] = ()
    """For each opponent: 1 for finishing ahead, 0.5 for level, 0 for behind."""
    met: tuple[bool, ...] = ()
    """For each opponent: whether it counts as a game between the two."""


class Scorecards:
    def __init__(
        self, players: Sequence[str], rounds: Sequence[Sequence[Outcome]], scoring: Scoring, round_robin: bool
    ) -> None:
        self._win, self._draw, self._round_robin = scoring.win, scoring.draw, round_robin
        self._rounds = len(rounds)
        self.lines: dict[str, list[ScorecardLine]] = {player: [] for player in players}
        if len(self.lines) != len(players):
            raise ScoringError("A player is listed twice.")
        for number, outcomes in enumerate(rounds, 1):
            self._add_round(number, outcomes)
        self.points = {player: sum(line.points for line in lines) for player, lines in self.lines.items()}
        self.adjusted = {player: self._adjusted(player) for player in players}

    def _add_round(self, number: int, outcomes: Sequence[Outcome]) -> None:
        seated = set()
        for outcome in outcomes:
            for seat, player in enumerate(outcome.seats):
                if player not in self.lines:
                    raise ScoringError(f"Round {number} seats {player[:60]!r}, who is not among the players.")
                if player in seated:
                    raise ScoringError(f"Round {number} seats {player[:60]!r} twice.")
                seated.add(player)
                self.lines[player].append(self._line(number, outcome, seat))
        for player in self.lines.keys() - seated:
            self.lines[player].append(ScorecardLine(number, "zero-bye", 0, voluntary=True))

    def _line(self, number: int, outcome: Outcome, seat: int) -> ScorecardLine:
        seats, points = outcome.seats, outcome.points[seat]
        if len(seats) == 1:
            return ScorecardLine(
                number, outcome.kind, points, outcome.kind != "pairing-bye", won=points >= self._win
            )
        ranks = outcome.ranks or [-earned for earned in outcome.points]
        others = [other for other in range(len(seats)) if other != seat]
        against = tuple(0.5 if ranks[seat] == ranks[o] else int(ranks[seat] < ranks[o]) for o in others)
        absent = seats[seat] in outcome.absent
        if absent:
            against = (0,) * len(others)  # Two who both forfeit have both lost.
        kind = "forfeit" if absent else outcome.kind
        met = tuple(
            self._round_robin or (kind == "played" and seats[o] not in outcome.absent) for o in others
        )
        return ScorecardLine(
            number,
            kind,
            points,
            absent and not self._round_robin,
            min(against) == 1,
            outcome.scores[seat] if outcome.scores else 0,
            tuple(seats[other] for other in others),
            against,
            met,
        )

    def _adjusted(self, player: str) -> float:
        """The score that a player lends to opponents: byes after their last appearance count as draws."""
        total = self.points[player]
        for line in [] if self._round_robin else reversed(self.lines[player]):
            if not line.voluntary:
                break
            if not line.opponents:
                total += self._draw - line.points
        return total

    def counted(self, player: str) -> list[ScorecardLine]:
        """The idle round of a round robin is left out."""
        return [line for line in self.lines[player] if line.opponents or not self._round_robin]

    def _lent(self, player: str, line: ScorecardLine) -> list[float]:
        """An opponent who wasn't played is a dummy with the player's own points, capped."""
        own = self.points[player]
        if not line.opponents:
            return [min(own, self._draw * self._rounds)]
        return [
            self.adjusted[other] if met else min(own, self.adjusted[other])
            for other, met in zip(line.opponents, line.met, strict=True)
        ]

    def worth(self, player: str, line: ScorecardLine) -> float:
        """A mean and not a sum, so that a smaller table costs nothing."""
        lent = self._lent(player, line)
        return sum(lent) / len(lent)

    def berger(self, player: str, line: ScorecardLine) -> float:
        lent = self._lent(player, line)
        if len(lent) == 1 or line.kind == "forfeit":
            return sum(lent) / len(lent) * line.points
        return self._win * sum(a * b for a, b in zip(lent, line.against, strict=True)) / len(lent)

    def cut(self, player: str) -> ScorecardLine | None:
        """The round that Cut-1 drops: the least of those missed by choice, or else the least of all."""
        lines = self.counted(player)
        missed = [line for line in lines if line.voluntary]
        return min(missed or lines, key=lambda line: self.worth(player, line), default=None)

    def figures(self, player: str) -> dict[str, float]:
        lines, cut = self.counted(player), self.cut(player)
        buchholz = sum(self.worth(player, line) for line in lines)
        return {
            "buchholz": tidy(buchholz),
            "buchholz-cut-1": tidy(buchholz - (self.worth(player, cut) if cut else 0)),
            "sonneborn-berger": tidy(sum(self.berger(player, line) for line in lines)),
            "direct-encounter": 0,
            "wins": sum(line.won for line in lines),
            "games-won": sum(line.won and line.kind == "played" for line in lines),
            "game-score": tidy(sum(line.score for line in lines)),
        }
