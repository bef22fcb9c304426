"""Many offline matches from one seed. Each stands alone, so they can be played in any order or process."""

import hashlib
import traceback
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from farside.games.kit import Result, Seat
from farside.games.lab.playout import BotFault, Stuck, play_out
from farside.games.referee import Match, Rulebook, set_up
from farside.games.referee.rulebook import to_json


class MatchFailed(Exception):
    """A bot or a rule is at fault. The message says where."""


class Outcome(Struct, frozen=True):
    bots: tuple[str, ...]
    result: Result
    moves: int
    digest: bytes

    @property
    def winner(self) -> Seat | None:
        """The seat that came first alone, if there is one."""
        ranks = self.result.ranks
        return ranks.index(1) if ranks.count(1) == 1 and self.result.won is not False else None


class Summary(Struct, frozen=True):
    matches: int
    finished: int
    hit_limit: int
    moves: int
    wins: list[int]
    wins_by_bot: dict[str, int]
    digest: str


def derived_seed(seed: str, index: int, purpose: str) -> bytes:
    return hashlib.sha256(f"{purpose}/{index}/{seed}".encode(errors="replace")).digest()


def rotated(bots: Sequence[str], steps: int) -> tuple[str, ...]:
    return tuple(bots[(seat - steps) % len(bots)] for seat in range(len(bots)))


def simulate_match(
    rules: Rulebook, options: Mapping[str, Any], bots: Sequence[str], seed: str, index: int
) -> Outcome:
    """Match number `index` of a run. Raises BadOptions or MatchFailed."""
    match = Match.blank(rules, set_up(rules, len(bots), derived_seed(seed, index, "match"), options))
    digest, moves = hashlib.sha256(), 0
    try:
        seated = [rules.bots[name]() for name in bots]
        for entry in play_out(match, seated, derived_seed(seed, index, "bots")):
            digest.update(to_json(entry))
            moves += entry.command == "move"
    except Exception as error:
        raise MatchFailed(f"Match {index + 1} failed after {moves} moves. {_explain(error)}") from error
    assert match.result
    return Outcome(tuple(bots), match.result, moves, digest.digest())


def summarise(outcomes: Iterable[Outcome], bots: Sequence[str]) -> Summary:
    """Add up outcomes, given in the order of their indexes."""
    matches = hit_limit = moves = 0
    wins, wins_by_bot, digest = [0] * len(bots), dict.fromkeys(bots, 0), hashlib.sha256()
    for outcome in outcomes:
        matches += 1
        hit_limit += outcome.result.ending == "round_limit"
        moves += outcome.moves
        digest.update(outcome.digest)
        if (winner := outcome.winner) is not None:
            wins[winner] += 1
            wins_by_bot[outcome.bots[winner]] += 1
    # A match that doesn't finish stops the run, so every outcome is of a finished one.
    return Summary(matches, matches, hit_limit, moves, wins, wins_by_bot, digest.hexdigest())


def _explain(error: Exception) -> str:
    if isinstance(error, BotFault | Stuck):
        return f"{error}{_place(error.__cause__)}"
    return f"The game raised {error!r}.{_place(error)}"


def _place(error: BaseException | None) -> str:
    if error is None:
        return ""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f" See {Path(frame.filename).name}, line {frame.lineno}, in {frame.name}."
