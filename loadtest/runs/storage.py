"""Storage: what a finished match leaves in the store, and how fast a stream is folded back into a match."""

import asyncio
import time
from functools import partial
from typing import Any

import click
import redis

from farside.games.kit import RandomBot
from farside.games.lab.playout import play_out
from farside.games.lab.simulation import derived_seed
from farside.games.referee import Match, Rulebook, set_up
from farside.games.referee.rulebook import to_json
from farside.games.registry import game_ids, rulebook
from farside.store import keys
from farside.testing.system import wait_until
from loadtest.figures import Figures, measured, progress, show
from loadtest.players import in_groups, new_guests
from loadtest.runs.moves import SET_UP_S_MAX
from loadtest.sockets import Socket
from loadtest.target import Target

SEATS = 4
MOVES = 200
STREAMS_PER_GAME = 20


def rebuild_speed(rules: Rulebook, cpu_s: float) -> int:
    """Events a second, from stored bytes to every viewer's view, for random two-player matches."""
    seats, streams, events = max(2, rules.game.min_players), [], 0
    for number in range(STREAMS_PER_GAME):
        setup = set_up(rules, seats, derived_seed("rebuild", number, "match"))
        bots = [RandomBot()] * seats
        entries = list(play_out(Match.blank(rules, setup), bots, derived_seed("rebuild", number, "bots")))
        streams.append((setup, [to_json(entry) for entry in entries]))
        events += sum(len(entry.events) for entry in entries)
    passes, began = 0, time.process_time()
    while (used := time.process_time() - began) < cpu_s or not passes:
        for setup, records in streams:
            Match.blank(rules, setup).fold(map(rules.entries.decode, records))
        passes += 1
    return round(passes * events / used)


def _all_packed(store: Any, match_ids: list[str]) -> bool:
    collected = not any(store.xlen(shard.outbox) for shard in keys.BY_SHARD)
    return collected and all(store.exists(keys.keys_of(each).packed(each)) for each in match_ids)


def _bytes_in(store: Any) -> int:
    return sum(store.memory_usage(key, samples=0) or 0 for key in store.scan_iter(count=1_000))


async def run(target: Target, matches: int, cpu_s: float = 1.0) -> Figures:
    assert target.system
    control = await Socket.connect(target.url)
    hosts = await new_guests(control, matches)
    with redis.Redis.from_url(target.system.addresses()["store"]) as store:
        before = _bytes_in(store)
        progress(f"Playing {matches:,} matches of deep-scan.")
        table = {"game": "deep-scan", "players": ["bot:random"] * SEATS}
        started = await in_groups(control.call("CreateMatch", host.token, **table) for host in hosts)
        ids = [each["match_id"] for each in started]
        await asyncio.to_thread(
            wait_until, partial(_all_packed, store, ids), "the matches to end", SET_UP_S_MAX, 0.2
        )
        grown = _bytes_in(store) - before
        packed: list[Any] = [store.memory_usage(keys.keys_of(each).packed(each), samples=0) for each in ids]
    replays = await in_groups(control.call("Replay", match_id=each, limit=1) for each in ids)
    control.close()

    moves = [replay["steps"] - 1 for replay in replays]
    nearest = min(range(matches), key=lambda each: (moves[each] < MOVES, abs(moves[each] - MOVES)))
    # Its summary, its places in the lists and the league's copy of its result.
    beside = (grown - sum(packed)) / matches
    progress("Rebuilding matches of each game.")
    return {
        "matches": matches,
        "mean_moves": round(sum(moves) / matches),
        "mean_bytes": round(grown / matches),
        "sample_moves": moves[nearest],
        "sample_bytes": round(packed[nearest] + beside),
        "rebuilt_events_per_s": {game: rebuild_speed(rulebook(game), cpu_s) for game in game_ids()},
    }


@click.command()
@click.option("--matches", type=click.IntRange(1, 5_000), default=200)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def storage(matches: int, as_json: bool) -> None:
    """The store's bytes for a finished Deep Scan match of about 200 moves, and the speed of a rebuild."""
    show(measured(partial(run, matches=matches), None), as_json)
