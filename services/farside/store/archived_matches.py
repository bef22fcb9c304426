"""Reading matches that have left Redis.

Redis keeps one mark for each. So only an archived match ever needs the archive, an id is never used twice,
and a record that has gone missing is known to be missing.
"""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from farside.store import keys, lists
from farside.store.archive import Damaged, Record, Row, archive_of
from farside.store.connection import Command, Store
from farside.store.lists import Cursor
from farside.v1.table_pb2 import Match

MATCH, SUMMARY = "match", "summary"
"""The kinds of record. A summary repeats a part of its match's record, so that lists read little."""


class Summary(Struct, frozen=True, omit_defaults=True):
    """This and `Whole` are stored formats: only add to them."""

    match: bytes
    rematch: str = ""


class Whole(Struct, frozen=True):
    summary: Summary
    packed: bytes


_read_summary = msgspec.msgpack.Decoder(Summary).decode
read_whole = msgspec.msgpack.Decoder(Whole).decode


def list_of(name: str, game: str) -> str:
    """The archive also lists each player's matches by game, as years of them are too many to filter."""
    return f"{name}/{lists.of_game(game)}" if game and name != lists.of_game(game) else name


def records_of(whole: Whole) -> tuple[Record, Record]:
    match = Match.FromString(whole.summary.match)
    names = {each for name in lists.names_of(match) for each in (name, name and list_of(name, match.game))}
    rows = tuple(Row(name, match.finished_ms) for name in sorted(names))
    return (
        Record(SUMMARY, match.match_id, msgspec.msgpack.encode(whole.summary), rows),
        Record(MATCH, match.match_id, msgspec.msgpack.encode(whole)),
    )


def is_marked(match_id: str) -> Command:
    return ("SISMEMBER", keys.keys_of(match_id).archived, keys.mark_of(match_id))


async def has(store: Store, match_id: str) -> bool:
    return bool(await store.call(*is_marked(match_id)))


async def whole(store: Store, match_id: str) -> Whole:
    """Of a match that is marked."""
    archive = archive_of(store)
    if (record := await archive.get(MATCH, match_id)) is None:
        await archive.report([missing := Damaged(MATCH, match_id)])
        raise missing
    return read_whole(record.body)


async def summaries(store: Store, match_ids: Sequence[str]) -> dict[str, Summary]:
    """Of those that are archived. One that is damaged past reading is left out, so that it fails no other."""
    marked = await store.calls([is_marked(each) for each in match_ids])
    wanted = [match_id for match_id, is_archived in zip(match_ids, marked, strict=True) if is_archived]
    stored = await archive_of(store).get_many(SUMMARY, wanted) if wanted else {}
    found = {}
    for match_id in wanted:
        if isinstance(record := stored.get(match_id), Record):
            found[match_id] = _read_summary(record.body)
        else:
            with suppress(Damaged):
                found[match_id] = (await whole(store, match_id)).summary
    return found


async def summary(store: Store, match_id: str) -> Summary | None:
    if not await has(store, match_id):
        return None
    return (await summaries(store, [match_id])).get(match_id) or (await whole(store, match_id)).summary


async def newest_ms(store: Store) -> int:
    """No archived match ended later. It is -1 if there is none."""
    return int(float(await store.call("ZSCORE", keys.ARCHIVE_MARKS, "newest") or -1))


async def note_newest(store: Store, finished_ms: int) -> None:
    await archive_of(store).raise_mark("newest", finished_ms)


async def merged(
    store: Store, recent: list[Cursor], names: Sequence[str], limit: int, after: Cursor | None
) -> list[Cursor]:
    """Completes the cursors that Redis gave. In this order, a match that moves meanwhile is still found."""
    newest = await newest_ms(store)
    if newest < 0 or (len(recent) == limit and recent[-1][0] > newest):
        return recent
    older = await archive_of(store).page(SUMMARY, names, limit, after)
    return sorted({*recent, *older}, reverse=True)[:limit]
