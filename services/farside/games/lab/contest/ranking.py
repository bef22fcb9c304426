"""Who meets whom in a contest, and how its matches add up to a ranking. Pure."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, permutations

from msgspec import Struct

from farside.games.kit import Dice, Result, Seat, ranks_by, replace
from farside.games.lab.simulation import derived_seed
from farside.games.lab.summary import Rate, wilson
from farside.outcomes.sides import seats_by_side

TABLES_PER_DEAL_MAX = 1_000
MATCHES_PER_BOT = 60
"""What the default number of deals reaches."""


class Played(Struct, frozen=True):
    """In a game of partners, a bot plays a whole side, which counts as one seat here."""

    bots: tuple[str, ...]
    result: Result
    forfeits: dict[Seat, str]


class BotScore(Struct, frozen=True):
    rank: int
    bot: str
    points: Rate | None
    """The mean over its matches, from 0 to 1. None for a bot that didn't load."""
    matches: int = 0
    wins: int = 0
    forfeits: int = 0
    mean_score: float = 0
    problem: str = ""
    """Why it didn't load, or its first forfeit."""


class Meeting(Struct, frozen=True):
    """How a bot did in the matches that it shared with a rival."""

    bot: str
    rival: str
    wins: int
    ties: int
    losses: int
    points: Rate
    """A tie counts half."""


def tables_of(bots: Sequence[str], seats: int, seed: str, deal: int) -> list[tuple[str, ...]]:
    """Every possible table, or if those are too many, a sample in which all bots sit equally often."""
    if seats <= 2 or math.comb(len(bots), seats) <= TABLES_PER_DEAL_MAX:
        return list(combinations(bots, seats))
    dice = Dice(derived_seed(seed, deal, "tables"))
    rings = [dice.shuffled(bots) * 2 for _ in range(math.ceil(MATCHES_PER_BOT / seats**2))]
    return [ring[first : first + seats] for ring in rings for first in range(len(bots))]


def default_deals(bots: Sequence[str], seats: int) -> int:
    each = len(tables_of(bots, seats, "", 0)) * seats**2 / len(bots)
    return math.ceil(MATCHES_PER_BOT / each)


def points_of(match: Played, seat: Seat) -> float:
    """The share of its rivals that a seat beat, with half for a tie. A team gets all for a win."""
    result = match.result
    if seat in match.forfeits:
        return 0
    if result.won is not None:
        return result.won
    own, rivals = result.ranks[seat], result.ranks[:seat] + result.ranks[seat + 1 :]
    return sum((own < rank) + (own == rank) / 2 for rank in rivals) / len(rivals) if rivals else 1


def by_side(match: Played, sides: Sequence[int]) -> Played:
    if not sides:
        return match
    firsts, result = [seats[0] for seats in seats_by_side(sides)], match.result
    ranks, scores = ranks_by([-result.ranks[s] for s in firsts]), tuple(result.scores[s] for s in firsts)
    return Played(
        tuple(match.bots[seat] for seat in firsts),
        replace(result, ranks=ranks, scores=scores, notes=()),
        {sides[seat]: what for seat, what in match.forfeits.items()},
    )


def standings(matches: Iterable[Played], unloaded: Mapping[str, str]) -> list[BotScore]:
    """By points, and then by mean score. Bots that didn't load share the last place."""
    seats_of: dict[str, list[tuple[Played, Seat]]] = defaultdict(list)
    for match in matches:
        for seat, bot in enumerate(match.bots):
            seats_of[bot].append((match, seat))
    merits = [
        (
            round(math.fsum(points_of(*each) for each in own) / len(own), 9),
            sum(match.result.scores[seat] for match, seat in own) / len(own),
        )
        for own in seats_of.values()
    ]
    rows = [BotScore(len(seats_of) + 1, bot, None, problem=why) for bot, why in unloaded.items()]
    for (bot, own), (points, score), rank in zip(seats_of.items(), merits, ranks_by(merits), strict=True):
        faults = [match.forfeits[seat] for match, seat in own if seat in match.forfeits]
        wins = sum(points_of(*each) == 1 for each in own)
        rate = wilson(points * len(own), len(own))
        rows.append(
            BotScore(rank, bot, rate, len(own), wins, len(faults), round(score, 2), "".join(faults[:1]))
        )
    return sorted(rows, key=lambda row: (row.rank, row.bot))


def meetings(matches: Iterable[Played], order: Sequence[str]) -> list[Meeting]:
    """Who beat whom, from both sides, with the bots in the given order. Teams have no rivals."""
    tallies: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for match in (each for each in matches if each.result.won is None):
        merits = [
            -math.inf if seat in match.forfeits else -rank for seat, rank in enumerate(match.result.ranks)
        ]
        for (bot, own), (rival, theirs) in permutations(zip(match.bots, merits, strict=True), 2):
            tallies[bot, rival][(own <= theirs) + (own < theirs)] += 1
    return [
        Meeting(*pair, wins, ties, losses, wilson(wins + ties / 2, wins + ties + losses))
        for pair in permutations(order, 2)
        if pair in tallies
        for wins, ties, losses in [tallies[pair]]
    ]
