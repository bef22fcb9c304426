"""`farside backup`, `restore` and `rebuild`."""

import errno
import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import click
import redis

from farside.cli.hosting import archive_for, archive_option, data_option, running_addresses, store_option
from farside.cli.terminal.text import Failure, say
from farside.maintenance import restore as restoring
from farside.maintenance.backup import back_up, check_room
from farside.maintenance.backup_file import BadBackup
from farside.maintenance.backup_folder import next_backup
from farside.maintenance.rebuild import rebuild as rebuild_store
from farside.maintenance.stores import copy_of_files, has_store, on_store, store_of
from farside.runtime.disk import is_full
from farside.runtime.process import CannotStart
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.runtime.settings_check import faults_of
from farside.store.archive import Damaged, Unusable
from farside.supervisor.folder import DataFolder
from farside.supervisor.redis_servers import answers
from farside.supervisor.terminal import CannotServe


@contextmanager
def _in_sentences(store_url: str, archive_url: str) -> Iterator[None]:
    os.umask(0o077)
    try:
        for fault in faults_of(Settings(store_url=store_url or Settings.store_url, archive_url=archive_url)):
            raise CannotServe(fault)
        yield
    except (CannotServe, CannotStart, BadBackup) as error:
        raise Failure(str(error)) from None
    except Unusable as error:
        raise Failure(error.fault) from None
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


def _to_back_up(data: Path, store_url: str, file: Path) -> tuple[AbstractContextManager[str], bool]:
    """The store, and whether it may be written to meanwhile."""
    folder, served_url = DataFolder(data), "" if store_url else running_addresses(data).get("store", "")
    if store_url or (served_url and (answers(served_url) or not has_store(data))):
        return nullcontext(store_url or served_url), True
    if has_store(data) and is_full(folder.store):
        return copy_of_files(data, file), False
    if served_url:
        raise CannotServe(f"The server's store doesn't answer. See {folder.logs / 'store.log'}.")
    return _existing_store(data, ""), False


@contextmanager
def _destination(file: Path, keep: int | None, *, force: bool) -> Iterator[Path]:
    if not keep:
        if file.is_dir():
            raise CannotServe(f"{file} is a folder. Name a file, or give --keep.")
        if file.exists() and not force:
            raise CannotServe(f"{file} exists. Choose another name, or give --force.")
        if not file.absolute().parent.is_dir():
            raise CannotServe(f"There is no folder {file.parent}.")
    try:
        with next_backup(file, keep) if keep else nullcontext(file) as path:
            check_room(path.absolute().parent)
            yield path
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise CannotServe(f"The disk of {file} has no room for the backup.") from None


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_option
@store_option
@archive_option
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.option(
    "--keep",
    type=click.IntRange(1),
    metavar="N",
    help="FILE is a folder: add a backup that is named by its time, and keep the newest N.",
)
def backup(file: Path, data: Path, store_url: str, archive_url: str, force: bool, keep: int | None) -> None:
    """Save the whole store and its archive in FILE, running or not. The file holds every secret."""
    # Leave by the usual way, so that no draft stays behind.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("The backup was stopped."))
    with _in_sentences(store_url, archive_url), _destination(file, keep, force=force) as path:
        archive_url = archive_for(data, store_url, archive_url)
        store, live = _to_back_up(data, store_url, path)
        with store as url:
            saved = back_up(url, path, live=live, archive_url=archive_url)
        archived = f" and {saved.archived_matches:,} archived matches" if saved.archived_matches else ""
        say(f"Saved {saved.keys:,} keys{archived} in {path} ({path.stat().st_size:,} bytes).")
        _name_damage(saved.damaged, "It is not in this backup.")
        if saved.missing:
            say(f"WARNING: this backup lacks archived matches ({saved.missing:,}) that the archive has lost.")


def serve_command(data: Path, archive_url: str) -> str:
    command = f"farside serve --data {shlex.quote(str(data))}"
    if archive_url == DataFolder(data).archive_url:
        return command
    has_password = re.search(r"://.*:.*@|password=", archive_url)
    return f"{command} --archive-url {'THE_SAME_URL' if has_password else shlex.quote(archive_url)}"


def _name_damage(damaged: list[Damaged], consequence: str) -> None:
    for each in damaged:
        say(f"WARNING: {each.message} {consequence}")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@store_option
@archive_option
@click.option("--damaged", is_flag=True, help="Only put back what is damaged or lost in the archive.")
def restore(file: Path, data: Path, store_url: str, archive_url: str, damaged: bool) -> None:
    """Put a backup into an empty data folder, or an empty Redis and archive."""
    with _in_sentences(store_url, archive_url):
        contents, archive_url = restoring.check(file), archive_for(data, store_url, archive_url)
        if damaged:
            with _existing_store(data, store_url or running_addresses(data).get("store", "")) as url:
                mended = on_store(url, lambda store: restoring.mend(store, file), archive_url)
            say(f"Put back: {', '.join(mended)}." if mended else "This backup has nothing that is damaged.")
            return
        if not store_url and data.is_dir() and any(data.iterdir()) and not (data / "serve.lock").exists():
            raise CannotServe(f"{data} holds other files. Restore into an empty folder.")
        with nullcontext(store_url) if store_url else store_of(data) as url:
            on_store(url, lambda store: restoring.restore(store, file, contents), archive_url)
        start = "Start the services." if store_url else f"Start it with: {serve_command(data, archive_url)}"
        archived = f" and {contents.records:,} records of the archive" if contents.records else ""
        say(f"Restored {contents.keys:,} keys{archived}. {start}")


@click.command()
@data_option
@store_option
@archive_option
def rebuild(data: Path, store_url: str, archive_url: str) -> None:
    """Remake every list, index and deadline from the streams. Stop the server first."""
    with _in_sentences(store_url, archive_url), _existing_store(data, store_url) as url:
        archive_url = archive_for(data, store_url, archive_url)
        count, damaged = on_store(url, lambda store: rebuild_store(store, url), archive_url)
    say(f"Rebuilt all that follows from {count:,} matches and the league's streams.")
    _name_damage(damaged, "`farside restore --damaged` puts a match back from a backup.")
