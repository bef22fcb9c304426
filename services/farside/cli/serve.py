"""`farside serve`."""

import sys
from pathlib import Path
from typing import Any

import click

from farside.cli.settings_flags import setting, settings_flags
from farside.cli.terminal.text import failing_on
from farside.games.registry import game_ids
from farside.runtime.settings import HOSTS_CHOICES, Settings
from farside.supervisor.sizing import usable_cores
from farside.supervisor.terminal import CannotServe

_PORT = click.IntRange(0, 65535)
_CORES = click.IntRange(0, 4096)
_GATEWAYS = click.IntRange(0, 64 if sys.platform == "linux" else 1)


@click.command()
@setting("data", "The folder for the store and logs.", default="./data", metavar="DIR")
@setting("port", "The HTTP and WebSocket port. 0 takes a free one.", default=8000, type=_PORT)
@setting("host", "The gateway's address. Default: 127.0.0.1, or with --lan 0.0.0.0, which lets others in.")
@setting("lan", "Serve the room: print the address as a QR code, and the first admin's link.", is_flag=True)
@setting("grpc_port", "The public gRPC port. 0 takes a free one.", default=0, type=_PORT)
@setting("games", "The games to host, with commas. Default: all that are installed.", default="")
@setting("cores", "Run as many processes as suit this many cores. 0 counts them.", default=0, type=_CORES)
@setting("gateways", "Run this many gateways, on Linux. 0 goes by the cores.", default=0, type=_GATEWAYS)
@setting("demo", "Keep a few bot matches going, to watch.", is_flag=True)
@setting("store_url", "Your own Redis for the event store, in place of ours.", default="", metavar="URL")
@setting("broker_url", "Your own Redis for the Celery broker, in place of ours.", default="", metavar="URL")
@settings_flags(*HOSTS_CHOICES)
@failing_on(CannotServe)
def serve(data: str, games: str, host: str | None, cores: int, **flags: Any) -> None:
    """Run Redis and every service, and keep them running."""
    # Imported late, so that `farside --help` stays quick.
    from farside.supervisor.lan import EVERY_ADDRESS
    from farside.supervisor.plan import ServeOptions
    from farside.supervisor.ports import LOOPBACK
    from farside.supervisor.run import run

    if not data.strip():
        raise CannotServe("--data must name a folder.")
    flags["choices"] = Settings(**{name: flags.pop(name) for name in HOSTS_CHOICES})
    flags["cores"] = cores or usable_cores()
    if host is None:
        host = EVERY_ADDRESS if flags["lan"] else LOOPBACK
    run(ServeOptions(data=Path(data).expanduser(), host=host, games=_chosen_games(games), **flags))


def _chosen_games(listed: str) -> list[str]:
    installed = game_ids()
    chosen = {game.strip() for game in listed.split(",")} - {""}
    if unknown := sorted(chosen - set(installed)):
        raise CannotServe(f"There is no game {unknown[0][:40]!r} (installed: {', '.join(installed)}).")
    return sorted(chosen) or installed
