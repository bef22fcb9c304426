"""`farside status`: the health of a running system."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
from msgspec import Struct

from farside.cli.hosting import archive_option, data_option, running_addresses, store_option
from farside.cli.options import json_flag
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import Failure, say, say_json
from farside.maintenance.status import ArchiveStatus, BackupStatus, StoreStatus, backup_status, store_status
from farside.maintenance.stores import on_store
from farside.runtime.disk import is_full
from farside.runtime.probe import gateway_fault, is_ready
from farside.runtime.process import CannotStart
from farside.runtime.refusals import Refusal
from farside.runtime.sanitize import one_line
from farside.supervisor.folder import DataFolder
from farside.supervisor.hosts_redis import answers
from farside.text import counted


class ProcessStatus(Struct):
    name: str
    pid: int | None
    ready: bool


class Status(Struct):
    healthy: bool = False
    url: str = ""
    processes: list[ProcessStatus] = []
    store: StoreStatus | None = None
    faults: list[str] = []
    backups: BackupStatus | None = None
    """None unless `serve` makes them."""
    archive_after_s: float | None = None
    """None unless `serve` runs it."""
    warnings: list[str] = []


def status_of(data: Path, store_url: str, server: str, archive_url: str = "") -> Status | None:
    """None if nothing is named, and nothing runs on the folder."""
    addresses = {} if store_url or server else running_addresses(data)
    if not (addresses or store_url or server):
        return None
    found, folder = Status(url=server or addresses.get("public", "")), DataFolder(data)
    if addresses:
        if is_full(folder.store):
            found.faults.append(f"The disk of {folder.store} is full.")
        if schedule := addresses.get("backups"):
            found.backups = backup_status(schedule["folder"], schedule["every_s"], folder.backup_failure)
            found.faults += found.backups.faults
        elif warning := folder.ended_backups():
            found.warnings.append(warning)
        found.archive_after_s = addresses.get("archive_after_s")
        found.processes = _processes(data, addresses)
        found.faults += [f"{each.name} isn't ready." for each in found.processes if not each.ready]
    if (gateway := server or addresses.get("http")) and (fault := gateway_fault(gateway)):
        found.faults.append(fault)
    if store_url := store_url or addresses.get("store", ""):
        try:
            found.store = on_store(store_url, store_status, addresses.get("archive", archive_url))
            found.faults += found.store.faults
        except (Refusal, CannotStart) as error:
            found.faults.append(f"Can't read the store: {str(error.__cause__ or error).rstrip('.')}.")
    found.healthy = not found.faults
    return found


def _processes(data: Path, addresses: dict[str, Any]) -> list[ProcessStatus]:
    pids: dict[str, int] = {}
    with suppress(OSError, ValueError):
        pids = json.loads((data / "pids.json").read_bytes())
    ready = {name: answers(name, addresses[name]) for name in ("store", "broker")}
    for name, url in addresses["metrics"].items():
        ready[name] = is_ready(urlsplit(url).hostname, urlsplit(url).port)
    return [ProcessStatus(name, pids.get(name), is_up) for name, is_up in ready.items()]


server_option = click.option("--server", default="", metavar="URL", help="Or a gateway, by its address.")


@click.command()
@data_option
@store_option
@archive_option
@server_option
@json_flag
def status(data: Path, store_url: str, archive_url: str, server: str, as_json: bool) -> None:
    """Show a running server's health. Exits with 1 if anything is wrong."""
    if (found := status_of(data, store_url, server, archive_url)) is None:
        raise Failure(f"No server is running on {data}. Name its --data.")
    if as_json:
        say_json(found)
    else:
        _show(found)
    sys.exit(0 if found.healthy else 1)


def _backups_in_words(backups: BackupStatus | None) -> str:
    if backups is None:
        return "none are scheduled (see --backup-every)"
    if backups.age_s is None:
        return f"none yet in {backups.folder}"
    return f"the newest is {_time_in_words(backups.age_s)} old, of {backups.kept} in {backups.folder}"


def _time_in_words(seconds: float) -> str:
    units = ((86_400, "day"), (3_600, "hour"), (60, "minute"))
    size, unit = next((each for each in units if seconds >= 2 * each[0]), (1, "second"))
    return counted(int(seconds // size), unit)


def _archive_in_words(archive: ArchiveStatus, after_s: float | None) -> str:
    held = f"with {counted(archive.events, 'event')} and {counted(archive.results, 'result')}"
    size = f"{archive.size_bytes / 2**20:,.1f} MiB, {held}" if archive.size_bytes else "empty so far"
    wait = "" if after_s is None else f" Matches move there after {_time_in_words(after_s)}."
    return f"{one_line(archive.place)}, {size}.{wait}"


def _show(found: Status) -> None:
    say(f"{'Healthy' if found.healthy else 'NOT HEALTHY'}{found.url and f': {found.url}'}", bold=True)
    for fault in found.faults:
        say(f"* {one_line(fault)}")
    for warning in found.warnings:
        say(f"WARNING: {one_line(warning)}")
    if store := found.store:
        archived = f", of which {store.archived_matches:,} archived" if store.archived_matches else ""
        say(f"Matches: {store.running_matches:,} running, {store.finished_matches:,} finished{archived}.")
        say(f"Instances: {store.match_instances} match, {store.league_instances} league.")
        limit = f" of {store.memory_limit_bytes / 2**20:,.0f}" if store.memory_limit_bytes else ""
        size = f", {store.memory_bytes / 2**20:,.1f}{limit} MiB" if store.memory_bytes else ""
        say(f"Store: format {store.format}{size}.")
        if store.archive:
            say(f"Archive: {_archive_in_words(store.archive, found.archive_after_s)}")
    if found.processes:
        say(f"Backups: {_backups_in_words(found.backups)}.")
        say()
        rows = [
            (each.name, each.pid or "-", "ready" if each.ready else "NOT READY") for each in found.processes
        ]
        say_columns([("PROCESS", "PID", ""), *rows], left={0, 2})
