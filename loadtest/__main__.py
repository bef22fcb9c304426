"""`python -m loadtest RUN`"""

import resource
import signal
import sys
from contextlib import suppress

import click

from loadtest.runs.moves import moves
from loadtest.runs.rules import rules_speed


@click.group(commands=[moves], context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
def loadtest() -> None:
    """Each run starts its own system on loopback, is bounded in time, and cleans up."""
    # Leave by the usual way, so that the system is stopped and its folder removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


loadtest.add_command(rules_speed)

if __name__ == "__main__":
    loadtest(prog_name="python -m loadtest")
