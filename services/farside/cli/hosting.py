"""What the host's commands share: where the data is, and what runs on it."""

import json
import os
from pathlib import Path
from typing import Any

import click

from farside.cli.terminal.text import Failure
from farside.supervisor.folder import DataFolder
from farside.supervisor.locks import take_lock

data_option = click.option(
    "--data",
    envvar="FARSIDE_DATA",
    default="./data",
    metavar="DIR",
    help="The server's data folder.",
    callback=lambda _context, _option, value: Path(value).expanduser(),
)
store_option = click.option(
    "--store-url", envvar="FARSIDE_STORE_URL", default="", metavar="URL", help="Or a Redis that you run."
)
archive_option = click.option(
    "--archive-url",
    envvar="FARSIDE_ARCHIVE_URL",
    default="",
    metavar="URL",
    help="The store's archive, if it isn't the data folder's.",
)


def archive_for(data: Path, store_url: str, archive_url: str) -> str:
    """The one that was named, or else the one that `serve` uses on this folder."""
    if archive_url or store_url:
        return archive_url
    return str(running_addresses(data).get("archive", DataFolder(data).archive_url))


def running_addresses(data: Path) -> dict[str, Any]:
    """Those of the `farside serve` on this folder, or none. One that was killed leaves stale ones behind."""
    try:
        found: dict[str, Any] = json.loads((data / "addresses.json").read_bytes())
        if (lock := take_lock(data / "serve.lock", 0)) is None:
            return found
        os.close(lock)
    except PermissionError:
        raise Failure(f"Only the server's own user can read {data}.") from None
    except (OSError, ValueError):
        pass
    return {}
