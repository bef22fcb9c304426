"""The archive: what an archived match leaves in Redis, and whether years of matches slow anything down."""

import asyncio
import hashlib
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import redis
import uvloop

from farside.maintenance.stores import on_store
from farside.runtime.settings import SQLITE_SCHEME
from farside.store import archived_matches, keys, streams
from farside.store.archive import Record, archive_of, tables
from farside.store.archive.databases import connect
from farside.store.archived_matches import Summary, Whole
from farside.store.connection import Store
from farside.store.status import archived_on
from farside.testing.system import System, wait_until
from farside.v1.table_pb2 import Match
from loadtest.figures import Figures, progress, show
from loadtest.players import Guest, in_groups, new_guests
from loadtest.runs.moves import SET_UP_S_MAX
from loadtest.sockets import Socket

GAME, RARE_GAME = "deep-scan", "hubble"
FLAGS = ("--games", f"{GAME},{RARE_GAME}", "--archive-after", "0")
GUESTS = 10
RARE_MATCHES = 200
YEAR_MS = 365 * 86_400_000
RECORDS_PER_WRITE = 50_000
FLEETING_MS = 3_600_000
SETTLE_S = 3.0


def _redis_of(system: System) -> Any:
    return redis.Redis.from_url(system.addresses()["store"])


def _lasting_bytes(system: System) -> Counter[str]:
    """By kind of key. Rate limits and other keys that expire within the hour are left out."""
    found: Counter[str] = Counter()
    with _redis_of(system) as store:
        for key in store.scan_iter(count=1_000):
            if not 0 <= store.pttl(key) <= FLEETING_MS:
                kind = re.sub(r"^farside:(\{\w+\}:)?", "", key.decode()).partition(":")[0]
                found[kind] += store.memory_usage(key, samples=0) or 0
    return found


async def _play(system: System, guests: Sequence[Guest], games: Sequence[str]) -> list[str]:
    """Short matches, some with chat. It returns once the server has archived them."""
    control = await Socket.connect(system.url)

    async def play(number: int, game: str) -> str:
        one, other = guests[number % len(guests)], guests[(number + 1) % len(guests)]
        made = await control.call(
            "CreateMatch", one.token, game=game, players=[one.player_id, other.player_id]
        )
        if number < 3 * len(guests):
            await control.call("SendChat", one.token, match_id=made["match_id"], text="Good luck!")
        for each in (one, other) if game == RARE_GAME else (one,):
            if (await control.call("GetMatch", each.token, match_id=made["match_id"]))["status"] == "running":
                await control.call("Resign", each.token, match_id=made["match_id"])
        return str(made["match_id"])

    with _redis_of(system) as store:
        wanted = archived_on(store) + len(games)
        played = await in_groups(play(*each) for each in enumerate(games))
        await asyncio.to_thread(
            wait_until, lambda: archived_on(store) >= wanted, "the archive", SET_UP_S_MAX, 0.2
        )
    control.close()
    return played


async def _guests(system: System) -> list[Guest]:
    control = await Socket.connect(system.url)
    guests = await new_guests(control, GUESTS)
    control.close()
    return guests


async def _left_in_redis(system: System, guests: Sequence[Guest], played: int) -> Figures:
    progress(f"Playing {played:,} matches twice, which the server archives.")
    sizes = []
    for _ in range(2):
        await _play(system, guests, [GAME] * played)
        await asyncio.sleep(SETTLE_S)
        sizes.append(_lasting_bytes(system))
    grown = {kind: round((size - sizes[0][kind]) / played, 1) for kind, size in sizes[1].items()}
    return {
        "redis_bytes_per_match": round((sizes[1].total() - sizes[0].total()) / played, 1),
        "redis_bytes_per_match_by_key": {kind: size for kind, size in grown.items() if size},
    }


def _id(number: int) -> str:
    return "m" + hashlib.sha256(b"%d" % number).hexdigest()[:20]


def _copies(wholes: Sequence[Whole], count: int) -> Iterator[Record]:
    """Of real matches, under new ids and spread over the year before them. The oldest are the rare game's."""
    originals = [(Match.FromString(each.summary.match), streams.unpack(each.packed)) for each in wholes]
    rare, *usual = originals
    # In the order of their ids, which is the quickest to write.
    for match_id, number in sorted((_id(number), number) for number in range(count)):
        original, (header, *entries) = rare if number < RARE_MATCHES else usual[number % len(usual)]
        match = Match()
        match.CopyFrom(original)
        match.match_id, match.finished_ms = (
            match_id,
            rare[0].finished_ms - YEAR_MS * (count - number) // count,
        )
        packed = streams.pack([header.replace(original.match_id.encode(), match_id.encode()), *entries])
        yield from archived_matches.records_of(Whole(Summary(match.SerializeToString()), packed))


def _fill(system: System, originals: Sequence[str], count: int) -> None:
    """Straight into the archive, as playing a million matches would take hours."""
    url = system.addresses()["archive"]

    async def fill(store: Store) -> None:
        records = _copies([await archived_matches.whole(store, each) for each in originals], count)
        with closing(connect(url)) as db:
            if url.startswith(SQLITE_SCHEME):
                db.run("PRAGMA cache_size=-300000")
            while batch := list(islice(records, RECORDS_PER_WRITE)):
                await archive_of(store).raise_mark("writes", tables.load(db, batch))
        marks: dict[str, list[int]] = {shard.archived: [] for shard in keys.BY_SHARD}
        for match_id in map(_id, range(count)):
            marks[keys.keys_of(match_id).archived].append(keys.mark_of(match_id))
        for key, members in marks.items():
            await store.calls([("SADD", key, *sorted(members))] if members else [])

    on_store(system.addresses()["store"], fill, url)


async def _times(
    systems: Sequence[System], readers: Sequence[Guest], sizes: Sequence[int], calls: int
) -> Figures:
    """The systems take turns, so that the machine's noise falls on both. No replay is opened twice."""
    sockets = [await Socket.connect(each.url) for each in systems]
    drawn = [random.Random(1).sample(range(RARE_MATCHES, size), calls) for size in sizes]
    taken: dict[str, list[list[float]]] = {}
    for turn in range(calls):
        for which, (socket, reader) in enumerate(zip(sockets, readers, strict=True)):
            lists: dict[str, dict[str, Any]] = {
                "all": {},
                "game": {"game": GAME},
                "rare_game": {"game": RARE_GAME},
                "mine": {"mine": True},
                "player": {"player_id": reader.player_id},
                "player_and_rare_game": {"player_id": reader.player_id, "game": RARE_GAME},
            }
            asked = {f"list_{k}": ("ListMatches", {"status": "finished", **v}) for k, v in lists.items()}
            asked["replay"] = ("Replay", {"match_id": _id(drawn[which][turn])})
            for name, (method, fields) in asked.items():
                began = time.perf_counter()
                answer = await socket.call(method, reader.token, **fields)
                taken.setdefault(name, [[] for _ in systems])[which].append(time.perf_counter() - began)
                if not answer["frames" if method == "Replay" else "matches"]:
                    raise click.ClickException(f"{name} came back empty.")
    for socket in sockets:
        socket.close()
    return {name: _compared([1000 * median(each) for each in times]) for name, times in taken.items()}


def _compared(figures: Sequence[float]) -> Figures:
    few, many = figures
    return {"few": round(few, 2), "many": round(many, 2), "ratio": round(many / few, 2)}


def _start_s(system: System) -> float:
    system.stop()
    began = time.perf_counter()
    system.start()
    return time.perf_counter() - began


def run(few: int, many: int, played: int, calls: int, starts: int = 3) -> Figures:
    figures: Figures = {"few": few, "many": many}
    with ExitStack() as stack:
        systems, readers = [], []
        for size in (few, many):
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="farside-archive-")))
            systems.append(system := stack.enter_context(System(folder, FLAGS)))
            guests = uvloop.run(_guests(system))
            readers.append(guests[0])
            if len(systems) == 1:
                figures |= uvloop.run(_left_in_redis(system, guests, played))
            originals = uvloop.run(_play(system, guests, [RARE_GAME, *[GAME] * GUESTS]))
            progress(f"Filling an archive with {size:,} matches.")
            before = _lasting_bytes(system).total()
            _fill(system, originals, size)
        figures["redis_bytes_per_copy"] = round((_lasting_bytes(system).total() - before) / many, 1)
        on_disk = sum(file.stat().st_size for file in (folder / "archive").iterdir())
        figures["archive_bytes_per_copy"] = round(on_disk / many)
        progress("Restarting both, and timing their calls.")
        rounds = [[_start_s(system) for system in systems] for _ in range(starts)]
        figures["start_s"] = _compared([median(each) for each in zip(*rounds, strict=True)])
        times = uvloop.run(_times(systems, readers, (few, many), calls))
    return figures | {"median_ms": times, "worst_ratio": max(each["ratio"] for each in times.values())}


@click.command()
@click.option("--few", type=click.IntRange(500), default=1_000, help="Matches in the small archive.")
@click.option("--matches", type=click.IntRange(500, 10**7), default=1_000_000, help="Those in the large one.")
@click.option("--played", type=click.IntRange(1, 5_000), default=300, help="Matches to measure Redis by.")
@click.option("--calls", type=click.IntRange(1, 300), default=50, help="How often each call is timed.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def archive(few: int, matches: int, played: int, calls: int, as_json: bool) -> None:
    """Redis's bytes for an archived match, and starts, lists and replays with a small and a large archive."""
    show(run(few, matches, played, calls), as_json)
