"""Orders the field by points, then by each tie-break in turn."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from farside.league.standings import model
from farside.league.standings.encounter import direct_encounter
from farside.league.standings.model import Outcome, Scoring, Standing, tidy
from farside.league.standings.scorecards import Scorecards


def standings(
    players: Sequence[str],
    rounds: Sequence[Sequence[Outcome]],
    scoring: Scoring,
    tie_breaks: Sequence[str] = model.DEFAULT_TIE_BREAKS,
    *,
    round_robin: bool = False,
) -> list[Standing]:
    """Best first. `players` is everyone who ever entered, in seed order.

    In a `round_robin` a forfeit counts as a played game, and rounds without a table are left out.
    """
    return Ranking(Scorecards(players, rounds, scoring, round_robin), tie_breaks).standings


class Ranking:
    def __init__(
        self,
        cards: Scorecards,
        tie_breaks: Sequence[str],
        disqualified: Collection[str] = (),
        unscored: Collection[str] = (),
    ) -> None:
        """The `disqualified` come last. Their results still count for their opponents.

        Game score doesn't part players of whom one is `unscored`, having sat at a table that gave no scores.
        """
        model.check_tie_breaks(tie_breaks)
        self.cards, self.tie_breaks, self.disqualified = cards, tie_breaks, disqualified
        self._figures = {player: cards.figures(player) for player in cards.lines}
        self.tied: dict[str, dict[str, list[str]]] = {player: {} for player in cards.lines}
        """For each player and tie-break that was tried: who was still level when it came up."""
        self.skipped_score: set[str] = set()
        decided_by = dict.fromkeys(cards.lines, "")
        placed = [player for player in cards.lines if player not in disqualified]
        groups = _by(placed, lambda player: tidy(cards.points[player]))
        if "direct-encounter" not in tie_breaks:
            for group in groups:
                self._split(group, "direct-encounter")
        for name in tie_breaks:
            before, groups = groups, []
            for group in before:
                if name == "game-score" and len(group) > 1 and any(each in unscored for each in group):
                    self.skipped_score.update(group)
                    groups.append(group)
                    continue
                parts = self._split(group, name) if len(group) > 1 else [group]
                groups += parts
                for player in group if len(group) > 1 else ():
                    self.tied[player][name] = group
                    decided_by[player] = name if len(parts) > 1 else decided_by[player]
        self.standings: list[Standing] = []
        for group in [*groups, [player for player in cards.lines if player in disqualified]]:
            rank = len(self.standings) + 1
            for player in group:
                played = sum(line.kind == "played" for line in cards.lines[player])
                points = tidy(cards.points[player])
                self.standings.append(
                    Standing(player, rank, points, self._figures[player], played, decided_by[player])
                )

    def deciding_tie_break(self, player: str, other: str) -> str:
        """The last tie-break for which two players were still level. Empty if their points differ."""
        return next((name for name, level in reversed(self.tied[player].items()) if other in level), "")

    def _split(self, group: list[str], name: str) -> list[list[str]]:
        if name != "direct-encounter":
            return _by(group, lambda player: self._figures[player][name])
        parts = direct_encounter(self.cards, group)
        place = 1
        for part in parts if len(parts) > 1 else ():
            for player in part:
                self._figures[player][name] = place
            place += len(part)
        return parts


def _by(players: list[str], merit: Callable[[str], float]) -> list[list[str]]:
    return [list(part) for _, part in groupby(sorted(players, key=merit, reverse=True), key=merit)]
