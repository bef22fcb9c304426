"""`farside service`: one service as one process. `serve` and docker-compose both start these."""

import gc
import importlib
from typing import Any

import click

from farside.cli.settings_flags import settings_flags
from farside.runtime.process import CannotStart
from farside.runtime.settings import Settings
from farside.supervisor.terminal import CannotServe

KINDS = ("gateway", "match", "rules", "league", "store", "broker")


class _LastingRefusal(click.ClickException):
    exit_code = 78


@click.command()
@click.argument("kind", type=click.Choice(KINDS))
@settings_flags()
def service(kind: str, **values: Any) -> None:
    """Run one service in the foreground. On a single machine, use `serve`."""
    try:
        if kind in ("store", "broker"):
            importlib.import_module("farside.supervisor.lone_redis").become(kind, Settings(**values))
        else:
            # Imports make many objects and no garbage, so collecting meanwhile only slows the start.
            gc.disable()
            main = importlib.import_module(f"farside.{kind}.main")
            gc.freeze()
            gc.enable()
            main.run(Settings(**values))
    except (CannotStart, CannotServe) as cause:
        raise _LastingRefusal(str(cause)) from None
