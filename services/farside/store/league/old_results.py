"""The archived start of the stream of results, and the checkpoint in Redis that says what it led to.

Only what lies at or before the checkpoint's position counts as archived. Later records may be left from an
attempt that was cut short.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec import Struct

from farside.store import streams
from farside.store.archive import Record, Row, archive_of
from farside.store.connection import Command, Store
from farside.store.league.keys import PREFIX

KIND = "result"
CHECKPOINT = PREFIX + "results:checkpoint"
LEASE = PREFIX + "results:lease"
"""Names the one instance that may archive results, or rate archived ones again."""
LEASE_MS = 4_000
RECORDS_PER_MATCH_MAX = 1_000
_RATING, _SCORES = "rating ", "scores "


class Standing(NamedTuple):
    """A player's rating in one pool."""

    matches: int
    mu: float
    sigma: float


class Checkpoint(Struct, frozen=True, omit_defaults=True):
    """It is stored: only add to it."""

    position: int = 0
    """Of the last archived record."""
    newest_ms: int = 0
    """No archived record is of a later time, so a later one needn't be looked for there."""
    corrected: int = 0
    """Rulings up to this position, archived or not, have been applied to the archived matches."""
    generation: int = 0
    """Rises whenever archived matches have been rated again."""
    is_stale: bool = False
    """After a restore or a rebuild, all of them are to be."""
    awaited: frozenset[str] = frozenset()
    """Matches with an archived ruling, whose own result hasn't come."""


class Totals(NamedTuple):
    standings: Mapping[tuple[str, str], Standing]
    """By pool and player."""
    high_scores: Mapping[str, int]
    """How many each table of high scores has."""


class Entry(NamedTuple):
    position: int
    match_id: str
    body: bytes | None
    """None if it is damaged."""


_read_checkpoint = msgspec.json.Decoder(Checkpoint).decode
_read_standing = msgspec.json.Decoder(Standing).decode


async def checkpoint(store: Store) -> Checkpoint:
    return _read_checkpoint(await store.call("HGET", CHECKPOINT, "") or b"{}")


async def checkpoint_with_totals(store: Store) -> tuple[Checkpoint, Totals]:
    reply = await store.call("HGETALL", CHECKPOINT)
    fields = dict(zip(map(bytes.decode, reply[::2]), reply[1::2], strict=True))
    standings, high_scores = {}, {}
    for name, value in fields.items():
        if name.startswith(_RATING):
            _, pool, player = name.split(" ", 2)
            standings[pool, player] = _read_standing(value)
        elif name.startswith(_SCORES):
            high_scores[name.removeprefix(_SCORES)] = int(value)
    return _read_checkpoint(fields.get("", b"{}")), Totals(standings, high_scores)


async def standings_of(store: Store, players: Sequence[tuple[str, str]]) -> list[Standing | None]:
    found = (
        await store.call("HMGET", CHECKPOINT, *(_RATING + " ".join(each) for each in players))
        if players
        else []
    )
    return [each and _read_standing(each) for each in found]


def to_store(reached: Checkpoint, changed: Totals, *, from_scratch: bool) -> list[Command]:
    commands: list[Command] = [("DEL", CHECKPOINT)] if from_scratch else []
    fields = chain(
        [("", reached)],
        ((_RATING + " ".join(who), each.matches and each) for who, each in changed.standings.items()),
        ((_SCORES + name, count) for name, count in changed.high_scores.items()),
    )
    for name, value in fields:
        commands.append(
            ("HSET", CHECKPOINT, name, msgspec.json.encode(value)) if value else ("HDEL", CHECKPOINT, name)
        )
    return commands


async def mark_stale(store: Store) -> None:
    """No league service may be running."""
    if (found := await checkpoint(store)).position:
        await store.call(
            "HSET", CHECKPOINT, "", msgspec.json.encode(msgspec.structs.replace(found, is_stale=True))
        )


async def take_lease(store: Store, holder: str) -> bool:
    return bool(await store.call("SET", LEASE, holder, "NX", "PX", LEASE_MS))


async def renew_lease(store: Store, holder: str) -> None:
    await as_holder(store, holder, [("PEXPIRE", LEASE, LEASE_MS)])


async def drop_lease(store: Store, holder: str) -> None:
    await as_holder(store, holder, [("DEL", LEASE)])


async def as_holder(store: Store, holder: str, commands: Sequence[Command]) -> None:
    """Runs the commands as one, or refuses if the lease has been lost."""
    guarded = streams.Append(LEASE, holder, PREFIX + "no-stream", 0, (), commands)
    (refusal,) = await streams.append(store, [guarded], frees_room=True)
    if refusal:
        raise refusal


async def put(store: Store, entries: Sequence[Entry]) -> None:
    await archive_of(store).put(
        [
            Record(KIND, f"{at}:{match_id}", body or b"", (Row("", at), Row(match_id, at)))
            for at, match_id, body in entries
        ]
    )


async def has(store: Store, copy: Record) -> bool:
    """Whether the stream is archived as far as a backup's copy of a record."""
    return copy.rows[0].at <= (await checkpoint(store)).position


async def listed(store: Store, after: int, upto: int) -> list[tuple[int, str]]:
    """Each position with its match. One whose record was damaged at a rebuild is missing."""
    found = await archive_of(store).page(KIND, [""], upto - after, (after + 1, ""), newest=False)
    return [(at, key.partition(":")[2]) for at, key in found if at <= upto]


async def between(store: Store, after: int, upto: int) -> list[Entry]:
    return await _entries(store, [f"{at}:{match_id}" for at, match_id in await listed(store, after, upto)])


async def about(store: Store, match_ids: Sequence[str], upto: int) -> list[Entry]:
    """In the order of the stream."""
    if not (match_ids and upto):
        return []
    found = await archive_of(store).page(
        KIND, match_ids, RECORDS_PER_MATCH_MAX * len(match_ids), newest=False
    )
    return await _entries(store, [key for at, key in found if at <= upto])


async def _entries(store: Store, keys: Sequence[str]) -> list[Entry]:
    found = await archive_of(store).get_many(KIND, keys)
    named = ((key.partition(":"), found.get(key)) for key in keys)
    return [
        Entry(int(at), match_id, each.body if isinstance(each, Record) else None)
        for (at, _, match_id), each in named
    ]
