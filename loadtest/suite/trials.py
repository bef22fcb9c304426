"""The runs of the suite, and how their figures are taken."""

import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from loadtest.figures import Figures

TRIAL_S_MAX = 3_600
OURS = "farside"
MATCH_COUNTS = (1, 50, 500)
PACES = (500, 1_000, 2_000)
PEERS = ("bgio-memory", "bgio-postgres", "colyseus")
FAULTS = ("errors", "lost", "doubled", "double_matched", "missed_frames")

Results = dict[str, Figures]
"""By the trial's name."""


class Trial(NamedTuple):
    name: str
    command: str
    """The arguments of `python -m loadtest`, or of the peers' program."""
    of_peer: bool = False


class TrialFailed(Exception):
    pass


def trials(*, peers: bool, own_system: bool) -> list[Trial]:
    """Each peer runs straight after our run of the same size, as a machine's speed drifts."""
    listed = []
    for count in MATCH_COUNTS:
        listed.append(Trial(f"{OURS} {count}", f"moves --matches {count}"))
        listed += (Trial(f"{peer} {count}", f"{peer} --matches {count}", True) for peer in PEERS if peers)
    listed += [
        Trial(f"{OURS} 5000", "moves --matches 5000"),
        # In ten seconds, 5,000 matches get only through their openings. This sees as much of each as at 500.
        Trial("5000 longer", "moves --matches 5000 --seconds 100"),
        Trial("late", "moves --matches 500 --option width=20 --option height=20 --skip 400"),
        Trial("stored", "moves --matches 500 --stored 100000"),
        *(Trial(f"paced {rate}", f"moves --matches 500 --rate {rate}") for rate in PACES),
        Trial("matchmaking", "matchmaking --tickets 20000"),
        Trial("spectators", "spectators --watchers 5000"),
        Trial("idle", "idle --matches 10000"),
        Trial("tournament", "tournament --players 1000"),
        Trial("event pages", "event-pages --players 640"),
        Trial("arena", "arena --players 2000 --seconds 300"),
        Trial("experts", "experts"),
    ]
    return [*listed, Trial("storage", "storage")] if own_system else listed


def take(trial: Trial, peers: str | None, server: str | None) -> Figures:
    """In a process of its own, so that no run inherits another's memory or sockets."""
    words = shlex.split(trial.command)
    if trial.of_peer and peers:
        command = [peers, *words]
    else:
        command = [
            sys.executable,
            "-m",
            "loadtest",
            *words,
            "--json",
            *(["--server", server] if server else []),
        ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            output, _ = process.communicate(timeout=TRIAL_S_MAX)
        except subprocess.TimeoutExpired:
            raise TrialFailed(f"It took over {TRIAL_S_MAX} s.") from None
        finally:
            # Not a kill: it has servers to stop.
            process.terminate()
    if process.returncode:
        raise TrialFailed(f"It exited with status {process.returncode}.")
    try:
        figures: Figures = json.loads(output.splitlines()[-1])
    except (IndexError, ValueError):
        raise TrialFailed("Its last line isn't JSON.") from None
    return figures


def median_of(rounds: Sequence[Figures]) -> Figures:
    """Each figure's own median. Faults are added up, so that no round's can hide."""
    merged: Figures = {}
    for name, first in rounds[0].items():
        values = [figures[name] for figures in rounds if figures.get(name) is not None]
        if isinstance(first, dict):
            merged[name] = median_of(values)
        elif values and all(isinstance(value, int | float) for value in values):
            merged[name] = sum(values) if name in FAULTS else median_low(values)
        else:
            merged[name] = first
    return merged
