"""Adds up simulated matches into what a designer needs to balance a game."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec import Struct

from farside.games.kit import Result, Seat
from farside.outcomes.sides import seats_by_side

Z_95 = 1.959964


class SimulatedMatch(Struct, frozen=True):
    bots: tuple[str, ...]
    result: Result
    moves: int
    digest: bytes
    kinds: dict[str, list[int]]
    """How often each seat made each kind of move."""
    sides: tuple[int, ...] = ()

    @property
    def winners(self) -> list[Seat]:
        """The seat or the side that came first alone, if there is one."""
        first = [seat for seat, rank in enumerate(self.result.ranks) if rank == 1]
        is_alone = first in seats_by_side(self.sides, len(self.bots))
        return first if is_alone and self.result.won is not False else []

    @property
    def winner(self) -> Seat | None:
        """The first of them."""
        return next(iter(self.winners), None)


class Rate(Struct, frozen=True):
    """A share of the matches, with its 95% Wilson interval."""

    rate: float
    low: float
    high: float


class Spread(Struct, frozen=True):
    mean: float
    min: int
    p10: int
    median: int
    p90: int
    max: int


class WinRecord(Struct, frozen=True):
    """How a seat did, or a bot over all of its seats."""

    wins: int
    win_rate: Rate
    scores: Spread
    share_of_decided: Rate | None
    """Among the matches that had a sole winner. None if there were none."""


class Usage(Struct, frozen=True):
    moves: int
    matches: int
    """Those in which it was made at all."""
    by_winners: int


class Summary(Struct, frozen=True):
    """The first six fields are fixed. Later releases may add others."""

    matches: int
    finished: int
    hit_limit: int
    moves: int
    wins: list[int]
    digest: str
    wins_by_bot: dict[str, int]
    by_seat: list[WinRecord]
    by_bot: dict[str, WinRecord]
    team_wins: int | None
    team_win_rate: Rate | None
    lengths: Spread
    move_kinds: dict[str, Usage]
    sides: list[list[Seat]]
    """The seats of each, in a game of partners. A side's win then counts for each of its seats."""
    wins_by_side: list[int]
    decided: int


def wilson(successes: float, trials: int) -> Rate:
    share, pull = successes / trials, Z_95**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = Z_95 * math.sqrt(share * (1 - share) / trials + pull / (4 * trials)) / (1 + pull)
    return Rate(round(share, 4), round(max(0.0, centre - margin), 4), round(min(1.0, centre + margin), 4))


def spread(counts: Counter[int]) -> Spread:
    values, total = sorted(counts), counts.total()
    reached = list(zip(values, accumulate(counts[value] for value in values), strict=True))
    p10, median, p90 = (next(v for v, n in reached if 10 * n >= tenths * total) for tenths in (1, 5, 9))
    mean = round(sum(value * count for value, count in counts.items()) / total, 2)
    return Spread(mean, values[0], p10, median, p90, values[-1])


def summarise(simulated: Iterable[SimulatedMatch], bots: Sequence[str], kinds: Iterable[str] = ()) -> Summary:
    """Add up matches, given in the order of their indexes. `kinds` are listed even if never used."""
    seats, digest, hit_limit = range(len(bots)), hashlib.sha256(), 0
    lengths: Counter[int] = Counter()
    teams: Counter[bool | None] = Counter()
    wins: Counter[Seat | str] = Counter()
    scores: dict[Seat | str, Counter[int]] = {who: Counter() for who in (*seats, *bots)}
    usage = {kind: [0, 0, 0] for kind in kinds}
    sides: tuple[int, ...] = ()
    decided = 0
    for match in simulated:
        result, winners, sides = match.result, match.winners, match.sides
        digest.update(match.digest)
        hit_limit += result.ending == "round_limit"
        decided += bool(winners)
        lengths[match.moves] += 1
        teams[result.won] += 1
        wins.update({*winners, *(match.bots[seat] for seat in winners)})
        for seat, score in enumerate(result.scores):
            scores[seat][score] += 1
            scores[match.bots[seat]][score] += 1
        for kind, by_seat in match.kinds.items():
            used = usage.setdefault(kind, [0, 0, 0])
            used[0] += sum(by_seat)
            used[1] += 1
            used[2] += sum(by_seat) if result.won else sum(by_seat[seat] for seat in winners)

    matches = lengths.total()
    cooperative = teams[None] < matches

    def record(who: Seat | str) -> WinRecord:
        share = wilson(wins[who], decided) if decided else None
        return WinRecord(wins[who], wilson(wins[who], matches), spread(scores[who]), share)

    return Summary(
        matches=matches,
        # A match that doesn't finish stops the run, so all of these finished.
        finished=matches,
        hit_limit=hit_limit,
        moves=sum(length * count for length, count in lengths.items()),
        wins=[wins[seat] for seat in seats],
        digest=digest.hexdigest(),
        wins_by_bot={bot: wins[bot] for bot in bots},
        by_seat=[record(seat) for seat in seats],
        by_bot={bot: record(bot) for bot in bots},
        team_wins=teams[True] if cooperative else None,
        team_win_rate=wilson(teams[True], matches) if cooperative else None,
        lengths=spread(lengths),
        move_kinds={kind: Usage(*used) for kind, used in usage.items()},
        sides=seats_by_side(sides),
        wins_by_side=[wins[side[0]] for side in seats_by_side(sides)],
        decided=decided,
    )
