"""`farside backup`, `restore` and `rebuild`."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import click
import redis

from farside.cli.hosting import data_option, running_addresses, store_option
from farside.cli.terminal.text import Failure, say
from farside.maintenance import restore as restoring
from farside.maintenance.backup import back_up
from farside.maintenance.backup_file import BadBackup
from farside.maintenance.rebuild import rebuild as rebuild_store
from farside.maintenance.stores import has_store, on_store, store_of
from farside.runtime.process import CannotStart
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.runtime.settings_check import faults_of
from farside.supervisor.terminal import CannotServe


@contextmanager
def _in_sentences(store_url: str) -> Iterator[None]:
    os.umask(0o077)
    try:
        for fault in faults_of(Settings(store_url=store_url)) if store_url else ():
            raise CannotServe(fault)
        yield
    except (CannotServe, CannotStart, BadBackup) as error:
        raise Failure(str(error)) from None
    except (Refusal, redis.RedisError) as error:
        cause = str(error.__cause__ or error).rstrip(".")
        raise Failure(f"Can't use the store: {cause}.") from None
    except OSError as error:
        raise Failure(f"{error.strerror}: {error.filename or 'the disk'}.") from None


def _existing_store(data: Path, store_url: str) -> AbstractContextManager[str]:
    if store_url:
        return nullcontext(store_url)
    if not has_store(data):
        raise CannotServe(f"There is no store in {data}. Name its folder with --data, or give --store-url.")
    return store_of(data)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@store_option
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, data: Path, store_url: str, force: bool) -> None:
    """Save the whole store in FILE, running or not. The file holds every secret."""
    with _in_sentences(store_url):
        if file.exists() and not force:
            raise CannotServe(f"{file} exists. Choose another name, or give --force.")
        if not file.absolute().parent.is_dir():
            raise CannotServe(f"There is no folder {file.parent}.")
        live_url = store_url or running_addresses(data).get("store", "")
        with _existing_store(data, live_url) as url:
            count = back_up(url, file, live=bool(live_url))
        say(f"Saved {count:,} keys in {file} ({file.stat().st_size:,} bytes).")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@store_option
def restore(file: Path, data: Path, store_url: str) -> None:
    """Put a backup into an empty data folder, or an empty Redis."""
    with _in_sentences(store_url):
        count = restoring.check(file)
        if not store_url and data.is_dir() and any(data.iterdir()) and not (data / "serve.lock").exists():
            raise CannotServe(f"{data} holds other files. Restore into an empty folder.")
        with nullcontext(store_url) if store_url else store_of(data) as url:
            on_store(url, lambda store: restoring.restore(store, file))
        start = "Start the services." if store_url else f"Start it with: farside serve --data {data}"
        say(f"Restored {count:,} keys. {start}")


@click.command()
@data_option
@store_option
def rebuild(data: Path, store_url: str) -> None:
    """Remake every list, index and deadline from the streams. Stop the server first."""
    with _in_sentences(store_url), _existing_store(data, store_url) as url:
        count = on_store(url, lambda store: rebuild_store(store, url))
    say(f"Rebuilt all that follows from {count:,} matches and the league's streams.")
