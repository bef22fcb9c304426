"""`farside doctor`: what is wrong with a set-up, before or while it runs. It changes nothing."""

import os
import resource
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile, gettempdir
from typing import Any, Literal

import click
from msgspec import Struct

from farside.cli.hosting import archive_for, data_option, running_addresses, store_option
from farside.cli.options import json_flag
from farside.cli.settings_flags import settings_flags
from farside.cli.status import server_option, status_of
from farside.cli.terminal.text import say, say_json
from farside.games import registry
from farside.games.analysis.model import BadModel, model_of
from farside.games.analysis.search import can_imagine
from farside.maintenance.backup import check_room
from farside.maintenance.backup_folder import check_folder
from farside.maintenance.status import archive_faults
from farside.maintenance.stores import copy_of_files, has_store, on_store
from farside.runtime.disk import is_full
from farside.runtime.networks import is_loopback
from farside.runtime.process import CannotStart
from farside.runtime.redis_url import RedisUrl
from farside.runtime.refusals import Refusal
from farside.runtime.sanitize import one_line
from farside.runtime.settings import HOSTS_CHOICES, Settings
from farside.runtime.settings_check import faults_of
from farside.store.archive import Unusable
from farside.store.archive import dump as archive_dump
from farside.store.archive.databases import may_exist, place_of
from farside.store.connection import Store, check_format
from farside.store.status import read_format
from farside.supervisor.aof import damage_in
from farside.supervisor.folder import DataFolder
from farside.supervisor.hosts_redis import check_hosts_redis
from farside.supervisor.ports import LOOPBACK, Ports
from farside.supervisor.redis_program import installed_redis
from farside.supervisor.terminal import CannotServe

FREE_BYTES_WANTED = 2**30
SYNC_MS_WANTED = 20
OPEN_FILES_WANTED = 4_096


class Finding(Struct):
    level: Literal["ok", "warning", "fault"]
    text: str


def _games() -> Iterator[Finding]:
    loaded = []
    for game in registry.game_ids():
        try:
            found = registry.rulebook(game).game
            loaded.append(found.id)
            if can_imagine(found):
                model_of(found)
        except BadModel as fault:
            yield Finding("warning", f"{fault} Until then, it has a weaker expert and no graph.")
        except registry.UnknownGame as error:
            yield Finding("fault", str(error))
    yield Finding("ok", f"These games load: {', '.join(loaded)}.")


def _folder(data: Path) -> Iterator[Finding]:
    nearest = next(each for each in (data.absolute(), *data.absolute().parents) if os.path.lexists(each))
    if (free := shutil.disk_usage(nearest if nearest.exists() else nearest.parent).free) < FREE_BYTES_WANTED:
        yield Finding("fault" if is_full(nearest) else "warning", f"The disk has only {free >> 20} MiB free.")
    try:
        sync_ms = _sync_ms(nearest)
    except OSError as error:
        yield Finding("fault", f"Can't keep data in {data}: {error.strerror}: {nearest}.")
        return
    pace = (
        "Every move waits for that." if sync_ms > SYNC_MS_WANTED else f"It has {free / 2**30:,.1f} GiB free."
    )
    yield Finding(
        "warning" if sync_ms > SYNC_MS_WANTED else "ok", f"The disk syncs in {sync_ms:.2f} ms. {pace}"
    )


def _sync_ms(folder: Path) -> float:
    times = []
    with TemporaryFile(dir=folder, buffering=0) as file:
        for _ in range(15):
            began = time.perf_counter()
            file.write(bytes(512))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return median(times) * 1000


def _own_redis(data: Path, *, running: bool) -> Iterator[Finding]:
    store = DataFolder(data.absolute()).store
    try:
        program = installed_redis(store)
    except CannotServe as error:
        yield Finding("fault", str(error))
        return
    if program is None:
        lack = (
            "The Redis on PATH is too old for this data"
            if installed_redis()
            else "Redis 7 or newer isn't here yet"
        )
        yield Finding("warning", f"{lack}. The next start fetches one, online.")
        return
    yield Finding("ok", f"Redis is {program}.")
    if not running and (damage := damage_in(store, program)):
        yield Finding("warning" if damage.is_torn_end else "fault", damage.sentence)


def _hosts_redis(what: str, url: str, replica_acks: int) -> Iterator[Finding]:
    try:
        unknown = check_hosts_redis(what, url, replica_acks).unknown
    except CannotServe as error:
        yield Finding("fault", str(error))
        return
    yield Finding("ok", f"The Redis at --{what}-url answers.")
    yield from (Finding("warning", each[0].upper() + each[1:]) for each in unknown)
    if what == "store" and not replica_acks and RedisUrl.read(url).kind != "single":
        yield Finding("warning", "Without --replica-acks, a failover can lose the last moves.")


async def _stopped_faults(store: Store) -> list[str]:
    try:
        check_format((await read_format(store))[0] or b"0")
    except CannotStart as error:
        return [str(error)]
    return await archive_faults(store, running=False)


def _archive_faults(data: Path, store_url: str, url: str) -> list[str]:
    if store_url:
        return on_store(store_url, archive_faults, url)
    if has_store(data):
        # Only the store knows which archive is its own, and to start it in place could change its files.
        with copy_of_files(data, Path(gettempdir(), "farside-doctor")) as copy_url:
            return on_store(copy_url, _stopped_faults, url)
    if may_exist(url):
        archive_dump.check_unused(url)
    return []


def _archive(data: Path, store_url: str, archive_url: str) -> Iterator[Finding]:
    url = archive_for(data, store_url, archive_url)
    try:
        faults = _archive_faults(data, store_url, url)
    except Unusable as error:
        faults = [error.fault]
    except (Refusal, CannotStart, CannotServe, OSError) as error:
        # A fault of the host's own Redis is named already.
        if not store_url:
            yield Finding("warning", f"The archive wasn't checked, as the store can't be copied: {error}")
        return
    yield from (Finding("fault", fault) for fault in faults)
    if not (faults or url):
        yield Finding("warning", "With no --archive-url, every match stays in Redis's memory for ever.")
    elif not faults and may_exist(url):
        yield Finding("ok", f"The archive answers: {place_of(url)}.")


def _backups(data: Path, settings: Settings) -> Iterator[Finding]:
    folder = DataFolder(data.absolute())
    if not settings.backup_every_s:
        warning = folder.ended_backups()
        yield Finding("warning" if warning else "ok", warning or "No backups are scheduled.")
        return
    place = folder.backups_go_to(settings.backup_folder)
    try:
        # `serve` makes the data folder.
        if data.exists() or place.parent != folder.path:
            check_folder(place)
            check_room(place if place.exists() else place.parent)
        yield Finding("ok", f"Backups go to {place}.")
    except (CannotServe, OSError) as error:
        yield Finding("fault", f"Backups would fail: {error}")


def _listener(host: str, port: int, settings: Settings) -> Iterator[Finding]:
    try:
        with Ports() as ports:
            ports.reserve(host, port)
        yield Finding("ok", f"Port {port} is free.")
    except CannotServe as error:
        yield Finding("fault", str(error))
    if not (is_loopback(host) or settings.tls_cert or settings.trusted_proxies):
        yield Finding("warning", "With no TLS, anyone on the network can read tokens and secrets.")
    if 0 < (files := resource.getrlimit(resource.RLIMIT_NOFILE)[1]) < OPEN_FILES_WANTED:
        yield Finding("warning", f"A process may open only {files} files, so few can connect: see ulimit -n.")


def examine(
    data: Path, host: str, port: int, server: str, urls: dict[str, str], choices: Any
) -> Iterator[Finding]:
    settings = Settings(**(choices | urls))
    wrong = list(faults_of(settings))
    yield from (Finding("fault", fault) for fault in wrong)
    yield from _games()
    running, store_opens = bool(running_addresses(data)), True
    if "store_url" not in urls and not server:
        if settings.replica_acks:
            yield Finding(
                "fault", "--replica-acks needs --store-url, as the store that `serve` runs has no replica."
            )
        yield from _folder(data)
        of_redis = list(_own_redis(data, running=running))
        yield from of_redis
        store_opens = all(each.level == "ok" for each in of_redis) or not has_store(data)
    for name, url in urls.items() if not wrong else ():
        yield from _hosts_redis(name.removesuffix("_url"), url, settings.replica_acks)
    if not (running or server):
        if not store_opens:
            yield Finding("warning", "The archive can't be checked until the store opens.")
        elif not wrong:
            yield from _archive(data, urls.get("store_url", ""), settings.archive_url)
        yield from _backups(data, settings)
        yield from _listener(host, port, settings)
    if not wrong and (
        found := status_of(data, "" if running else urls.get("store_url", ""), server, settings.archive_url)
    ):
        # With no server up, only what the store's own settings put at risk is a fault.
        faults = [each for each in found.faults if running or server or each.startswith("Moves can be lost")]
        yield from (Finding("fault", fault) for fault in faults)
        yield from (Finding("warning", warning) for warning in found.warnings)
        if found.healthy:
            yield Finding("ok", "The running server is healthy.")


@click.command()
@data_option
@store_option
@click.option("--broker-url", envvar="FARSIDE_BROKER_URL", default="", metavar="URL", help="Your own broker.")
@click.option("--host", envvar="FARSIDE_HOST", default=LOOPBACK, help="As for `serve`.")
@click.option(
    "--port", envvar="FARSIDE_PORT", default=8000, type=click.IntRange(0, 65535), help="As for `serve`."
)
@server_option
@settings_flags(*HOSTS_CHOICES)
@json_flag
def doctor(data: Path, host: str, port: int, server: str, as_json: bool, **flags: Any) -> None:
    """Say what is wrong with a set-up. Give it the flags of your `serve`. Exits with 1 on a fault."""
    urls = {name: url for name in ("store_url", "broker_url") if (url := flags.pop(name))}
    findings = list(examine(data, host, port, server, urls, flags))
    if as_json:
        say_json(findings)
    for each in () if as_json else findings:
        say(f"{each.level if each.level == 'ok' else each.level.upper():8} {one_line(each.text)}")
    sys.exit(any(each.level == "fault" for each in findings))
