"""Plays the same matches in two fresh processes, in which sets of strings have different orders."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, zip_longest

from farside.games.kit import EVERYTHING
from farside.games.lab.check import playthroughs
from farside.games.lab.check.playthroughs import PlaythroughPlan
from farside.games.lab.check.report import Failure, Report, timed
from farside.games.lab.difference import Difference, byte_difference
from farside.games.lab.world import World, step_of
from farside.games.referee import Rulebook, frame_of
from farside.games.referee.rulebook import to_json

HASH_SEEDS = ("1", "2")
ENTRIES_COMPARED_MAX = 1_000

Transcript = list[tuple[str, bytes]]
"""For each entry, its step in words and all that came of it."""


def compare_processes(rules: Rulebook, plans: Sequence[PlaythroughPlan], report: Report) -> None:
    try:
        job = pickle.dumps((type(rules.game), rules.game.version, plans))
    except (pickle.PicklingError, AttributeError):
        report.notes.append("Hash seeds weren't compared: another process can't import a local class.")
        return
    runs = [_run(job, seed) for seed in HASH_SEEDS]
    if failed := next((run for run in runs if run.returncode), None):
        reason = failed.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        report.add(Failure("hash-seeds", f"Another process couldn't play the game: {reason}"))
        return
    for plan, one, other in zip(plans, *(pickle.loads(run.stdout) for run in runs), strict=True):
        for index, (first, second) in enumerate(zip_longest(one, other, fillvalue=("", b"null"))):
            if found := byte_difference(first[1], second[1]):
                report.add(_failure(found, plan, one[1 : index + 1]))
                return
        report.counts["hash-seeds"] += 1


def _failure(found: Difference, plan: PlaythroughPlan, transcript: Transcript) -> Failure:
    problem = (
        f"One process has {found.one} and the other {found.other}. "
        "Does a rule or a bot depend on a set's order, `hash`, `random` or the time?"
    )
    return Failure("hash-seeds", problem, plan.setup, [line for line, _ in transcript], None, found.field)


def _run(job: bytes, hash_seed: str) -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", f"from {__name__} import answer; answer()"]
    return subprocess.run(command, input=job, env=environment, capture_output=True, check=False)


def answer() -> None:
    """The other process's side."""
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    game, version, plans = pickle.load(sys.stdin.buffer)
    rules = Rulebook(game(version))
    pickle.dump([_transcript(rules, plan) for plan in plans], output)


def _transcript(rules: Rulebook, plan: PlaythroughPlan) -> Transcript:
    world = World.of(rules, plan.setup)
    transcript: Transcript = []
    with suppress(Exception):  # A match that fails is another check's to report.
        for entry in islice(playthroughs.play(world, plan), ENTRIES_COMPARED_MAX):
            viewer = EVERYTHING + len(transcript) % (world.seats + 2)
            seen = {"entry": entry, "frame": frame_of(world, viewer, [entry])}
            transcript.append((timed(step_of(entry)), to_json(seen)))
    return transcript
