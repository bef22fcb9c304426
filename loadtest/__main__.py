"""`python -m loadtest RUN`"""

import resource
import signal
import sys
from contextlib import suppress

import click

from loadtest.chaos.run import chaos
from loadtest.runs.archive import archive
from loadtest.runs.arena import arena
from loadtest.runs.event_pages import event_pages
from loadtest.runs.experts import experts
from loadtest.runs.history import history
from loadtest.runs.idle import idle
from loadtest.runs.matchmaking import matchmaking
from loadtest.runs.moves import moves
from loadtest.runs.replays import replays
from loadtest.runs.rules import rules_speed
from loadtest.runs.site import site
from loadtest.runs.small_host import small_host
from loadtest.runs.spectators import spectators
from loadtest.runs.storage import storage
from loadtest.runs.tournament import tournament
from loadtest.suite.command import everything


@click.group(
    commands=[
        everything,
        moves,
        matchmaking,
        spectators,
        tournament,
        event_pages,
        arena,
        experts,
        idle,
        small_host,
        history,
        storage,
        archive,
        rules_speed,
        site,
        replays,
        chaos,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
def loadtest() -> None:
    """Each run starts its own system on loopback, is bounded in time, and cleans up."""
    # Leave by the usual way, so that the system is stopped and its folder removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


if __name__ == "__main__":
    loadtest(prog_name="python -m loadtest")
