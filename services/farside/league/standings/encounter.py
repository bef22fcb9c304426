"""The direct encounter: how tied players did against each other."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from farside.league.standings.model import tidy
from farside.league.standings.scorecards import Scorecards


def results_among(cards: Scorecards, player: str, group: set[str]) -> dict[str, float]:
    """From 0 to 1 against each opponent in the group. Several meetings count as their mean."""
    results = defaultdict(list)
    for line in cards.lines[player]:
        for other, result, met in zip(line.opponents, line.against, line.met, strict=True):
            if met and other in group:
                results[other].append(result)
    return {other: sum(each) / len(each) for other, each in results.items()}


def direct_encounter(cards: Scorecards, tied: Sequence[str]) -> list[list[str]]:
    """The tied players in parts, best first. It is applied again to any part that is still level."""
    settled, waiting = [], [list(tied)]
    while waiting:
        group = waiting.pop()
        parts = _split(cards, group) if len(group) > 1 else [group]
        if len(parts) == 1:
            settled.append(group)
        else:
            waiting += reversed(parts)
    return settled


def _split(cards: Scorecards, group: list[str]) -> list[list[str]]:
    members = set(group)
    results = {player: results_among(cards, player, members) for player in group}
    score = {player: tidy(sum(results[player].values())) for player in group}
    missing = {player: len(group) - 1 - len(results[player]) for player in group}
    order = sorted(group, key=lambda player: -score[player])
    if not any(missing.values()):
        return [list(part) for _, part in groupby(order, key=score.__getitem__)]
    # A leader is placed only if nobody could catch up by winning the games that never took place.
    leaders = []
    while len(order) > 1 and all(score[other] + missing[other] < score[order[0]] for other in order[1:]):
        leaders.append([order.pop(0)])
    return [*leaders, [player for player in group if [player] not in leaders]]
