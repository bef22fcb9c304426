"""Many offline matches from one seed. Each stands alone, so they can be played in any order or process."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from farside.games import match_file
from farside.games.kit.data import kind_of
from farside.games.lab.bot_files import bot_for
from farside.games.lab.playout import AnyBot, BotFault, Stuck, play_out
from farside.games.lab.processes import MatchFailed, in_processes
from farside.games.lab.summary import SimulatedMatch, Summary, summarise
from farside.games.referee import Match, Rulebook, set_up
from farside.games.referee.entry import AnyEntry
from farside.games.referee.errors import BrokenRule
from farside.games.referee.rulebook import to_json
from farside.games.referee.setup import read_options, sides_of
from farside.games.registry import rulebook
from farside.games.tracebacks import place_of
from farside.outcomes.sides import moved_on

__all__ = ["MatchFailed", "Run", "SimulatedMatch", "Summary", "derived_seed", "simulate_match", "summarise"]


def derived_seed(seed: str, index: int, purpose: str) -> bytes:
    return hashlib.sha256(f"{purpose}/{index}/{seed}".encode(errors="replace")).digest()


def rotated(bots: Sequence[str], steps: int, sides: Sequence[int] = ()) -> tuple[str, ...]:
    return tuple(moved_on(bots, sides, steps))


def sides_at(rules: Rulebook, seats: int, options: Mapping[str, Any]) -> tuple[int, ...]:
    return sides_of(rules, read_options(rules, seats, options), seats)


def simulate_match(
    rules: Rulebook,
    options: Mapping[str, Any],
    bots: Sequence[str],
    seed: str,
    index: int,
    records: Path | None = None,
) -> SimulatedMatch:
    """Match number `index` of a run, kept in `records`. Raises BadOptions, BadBot, MatchFailed or OSError."""
    setup = set_up(rules, len(bots), derived_seed(seed, index, "match"), options)
    match = Match.blank(rules, setup)
    entries: list[AnyEntry] = []
    classes = [bot_for(rules, name) for name in bots]
    digest, moves = hashlib.sha256(), 0
    made: dict[type, list[int]] = defaultdict(lambda: [0] * len(bots))
    try:
        seated = [_made(seat, bot) for seat, bot in enumerate(classes)]
        for entry in play_out(match, seated, derived_seed(seed, index, "bots")):
            if records:
                entries.append(entry)
            # Without the outcome, a digest can be compared with one from before outcomes were kept.
            digest.update(to_json(structs.replace(entry, outcome=None) if entry.outcome else entry))
            if entry.command == "move" and entry.seat is not None:
                moves += 1
                made[type(entry.move)][entry.seat] += 1
    except Exception as error:
        raise MatchFailed(f"Match {index + 1} failed after {moves} moves. {explain(error)}") from error
    assert match.result
    if records:
        players = [match_file.FilePlayer(name=name, bot=True) for name in bots]
        match_id = f"simulated-{hashlib.sha256(to_json(setup) + digest.digest()).hexdigest()[:16]}"
        text = match_file.write(setup, entries, match_id=match_id, players=players)
        (records / f"{index + 1:06}.jsonl").write_bytes(text)
    kinds = {kind_of(move): by_seat for move, by_seat in made.items()}
    return SimulatedMatch(tuple(bots), match.result, moves, digest.digest(), kinds, match.position.sides)


class Run(Struct, frozen=True):
    """A run of an installed game, in a form that another process can take up."""

    game: str
    options: Mapping[str, Any]
    bots: Sequence[str]
    seed: str
    rotate: bool = False
    records: Path | None = None
    """A folder that gets each match's file."""

    def play(self, indexes: range) -> list[SimulatedMatch]:
        rules = rulebook(self.game)
        sides = sides_at(rules, len(self.bots), self.options)
        # What a bot prints mustn't get into the report.
        with redirect_stdout(sys.stderr):
            return [
                simulate_match(
                    rules,
                    self.options,
                    rotated(self.bots, index * self.rotate, sides),
                    self.seed,
                    index,
                    self.records,
                )
                for index in indexes
            ]

    def play_all(self, matches: int, jobs: int) -> Iterator[SimulatedMatch]:
        """In the order of their indexes, so neither the summary nor the first failure depends on `jobs`."""
        return in_processes(self.play, matches, jobs)


def _made(seat: int, bot: type[AnyBot]) -> AnyBot:
    try:
        return bot()
    except Exception as error:
        raise BotFault(seat, f"can't be made with no arguments: {error!r}.") from error


def explain(error: Exception) -> str:
    if isinstance(error, BotFault | Stuck):
        return f"{error}{place_of(error.__cause__)}"
    if isinstance(error, BrokenRule):
        return str(error)
    return f"The game raised {error!r}.{place_of(error)}"
