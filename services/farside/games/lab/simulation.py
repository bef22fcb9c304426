"""Many offline matches from one seed. Each stands alone, so they can be played in any order or process."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stdout
from typing import Any

from msgspec import Struct, structs

from farside.games.kit.data import kind_of
from farside.games.lab.bot_files import bot_for, place_of
from farside.games.lab.playout import AnyBot, BotFault, Stuck, play_out
from farside.games.lab.summary import SimulatedMatch, Summary, summarise
from farside.games.referee import Match, Rulebook, set_up
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook

__all__ = ["MatchFailed", "Run", "SimulatedMatch", "Summary", "derived_seed", "simulate_match", "summarise"]

JOBS_ON_WINDOWS_MAX = 61
CHUNK_MATCHES_MAX = 20
CHUNKS_AHEAD_PER_JOB = 4


class MatchFailed(Exception):
    """A bot or a rule is at fault. The message says where."""


def derived_seed(seed: str, index: int, purpose: str) -> bytes:
    return hashlib.sha256(f"{purpose}/{index}/{seed}".encode(errors="replace")).digest()


def rotated(bots: Sequence[str], steps: int) -> tuple[str, ...]:
    return tuple(bots[(seat - steps) % len(bots)] for seat in range(len(bots)))


def simulate_match(
    rules: Rulebook, options: Mapping[str, Any], bots: Sequence[str], seed: str, index: int
) -> SimulatedMatch:
    """Match number `index` of a run. Raises BadOptions, BadBot or MatchFailed."""
    match = Match.blank(rules, set_up(rules, len(bots), derived_seed(seed, index, "match"), options))
    classes = [bot_for(rules, name) for name in bots]
    digest, moves = hashlib.sha256(), 0
    made: dict[type, list[int]] = defaultdict(lambda: [0] * len(bots))
    try:
        seated = [_made(seat, bot) for seat, bot in enumerate(classes)]
        for entry in play_out(match, seated, derived_seed(seed, index, "bots")):
            # Without the outcome, a digest can be compared with one from before outcomes were kept.
            digest.update(to_json(structs.replace(entry, outcome=None) if entry.outcome else entry))
            if entry.command == "move" and entry.seat is not None:
                moves += 1
                made[type(entry.move)][entry.seat] += 1
    except Exception as error:
        raise MatchFailed(f"Match {index + 1} failed after {moves} moves. {_explain(error)}") from error
    assert match.result
    kinds = {kind_of(move): by_seat for move, by_seat in made.items()}
    return SimulatedMatch(tuple(bots), match.result, moves, digest.digest(), kinds)


class Run(Struct, frozen=True):
    """A run of an installed game, in a form that another process can take up."""

    game: str
    options: Mapping[str, Any]
    bots: Sequence[str]
    seed: str
    rotate: bool = False

    def play(self, indexes: range) -> list[SimulatedMatch]:
        rules = rulebook(self.game)
        # What a bot prints mustn't get into the report.
        with redirect_stdout(sys.stderr):
            return [
                simulate_match(rules, self.options, rotated(self.bots, index * self.rotate), self.seed, index)
                for index in indexes
            ]

    def play_all(self, matches: int, jobs: int) -> Iterator[SimulatedMatch]:
        """In the order of their indexes, so neither the summary nor the first failure depends on `jobs`."""
        size = max(1, min(CHUNK_MATCHES_MAX, matches // (8 * jobs)))
        chunks = (range(first, min(matches, first + size)) for first in range(0, matches, size))
        if jobs == 1:
            for chunk in chunks:
                yield from self.play(chunk)
            return
        jobs = min(jobs, JOBS_ON_WINDOWS_MAX) if os.name == "nt" else jobs
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
        ahead: deque[Future[list[SimulatedMatch]]] = deque()
        try:
            for chunk in chunks:
                ahead.append(pool.submit(self.play, chunk))
                if len(ahead) > CHUNKS_AHEAD_PER_JOB * jobs:
                    yield from ahead.popleft().result()
            while ahead:
                yield from ahead.popleft().result()
        except BrokenProcessPool:
            raise MatchFailed("A process died in the middle of a match. Did a bot end it?") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker ends at once on Ctrl-C, and when the command is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _made(seat: int, bot: type[AnyBot]) -> AnyBot:
    try:
        return bot()
    except Exception as error:
        raise BotFault(seat, f"can't be made with no arguments: {error!r}.") from error


def _explain(error: Exception) -> str:
    if isinstance(error, BotFault | Stuck):
        return f"{error}{place_of(error.__cause__)}"
    return f"The game raised {error!r}.{place_of(error)}"
