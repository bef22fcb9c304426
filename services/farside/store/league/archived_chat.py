"""A room's chat in the archive. It expires there as it would have in Redis, where later lines still go."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import keys, players
from farside.store.archive import Damaged, Record, Row, archive_of
from farside.store.connection import Script, ScriptCall, Store
from farside.store.league.keys import PREFIX

CHAT = "chat"
MARKS = PREFIX + "archived-chats"
LINES_KEPT = 100
ROOMS_PER_WRITE_MAX = 200
_BY_EXPIRY = "expiry"

_RETIRE = Script("retire_chat", flags="allow-oom")


class Line(NamedTuple):
    """This and `Channel` are stored formats: only add to them."""

    entry_id: str
    player_id: str
    text: str
    role: str = ""


class Channel(Struct, frozen=True):
    lines: tuple[Line, ...]
    expires_ms: int


Room = dict[str, Channel]
_read_room = msgspec.msgpack.Decoder(Room).decode


def stream(room: str, channel: str) -> str:
    return f"{PREFIX}chat:{room}:{channel}"


def spoken_in(player_id: str) -> str:
    return f"{PREFIX}spoken-in:{player_id}"


def order_of(entry_id: str) -> tuple[int, ...]:
    return tuple(map(int, entry_id.split("-")))


def lines_in(page: Iterable[Any]) -> list[Line]:
    """From a channel's stream."""
    return [Line(*map(bytes.decode, (entry_id, fields[0], *fields[1::2]))) for entry_id, fields in page]


def together(*parts: Iterable[Line]) -> tuple[Line, ...]:
    lines = {line.entry_id: line for part in parts for line in part}
    return tuple(lines[each] for each in sorted(lines, key=order_of)[-LINES_KEPT:])


async def read(store: Store, room: str) -> dict[str, tuple[Line, ...]]:
    """Ask Redis for its lines first. In that order, a line that moves meanwhile is still found."""
    if not await store.call("SISMEMBER", MARKS, keys.mark_of(room)):
        return {}
    record = await archive_of(store).get(CHAT, room)
    channels = _read_room(record.body) if record else {}
    return {name: each.lines for name, each in channels.items() if each.expires_ms > now_ms()}


def _writers(room: Room) -> set[str]:
    return {line.player_id for channel in room.values() for line in channel.lines}


def _record(name: str, room: Room, gone: set[str], version: int) -> Record:
    """Without the lines of those who are gone."""
    room = {
        key: Channel(tuple(line for line in each.lines if line.player_id not in gone), each.expires_ms)
        for key, each in room.items()
    }
    expiry = Row(_BY_EXPIRY, max(each.expires_ms for each in room.values()))
    rows = (expiry, *(Row(f"by/{writer}", 0) for writer in sorted(_writers(room))))
    return Record(CHAT, name, msgspec.msgpack.encode(room), rows, version)


async def move(store: Store, channels: Mapping[str, Sequence[str]]) -> None:
    """Archives these channels of these rooms. It is safe to repeat, and must be if it fails."""
    archive = archive_of(store)
    before = {
        k: r for k, r in (await archive.get_many(CHAT, list(channels))).items() if isinstance(r, Record)
    }
    rooms = {name: _read_room(record.body) for name, record in before.items()}
    asked = [(room, channel) for room, names in channels.items() for channel in names]
    lives = await store.calls([("PTTL", stream(*each)) for each in asked])
    present = [(*each, life_ms) for each, life_ms in zip(asked, lives, strict=True) if life_ms > 0]
    pages = await store.calls([("XRANGE", stream(room, channel), "-", "+") for room, channel, _ in present])
    retirings: list[ScriptCall] = []
    for (room, channel, life_ms), lines in zip(present, map(lines_in, pages), strict=True):
        older = rooms.setdefault(room, {}).get(channel)
        rooms[room][channel] = Channel(together(older.lines if older else (), lines), now_ms() + life_ms)
        touched = [stream(room, channel), MARKS, *{spoken_in(line.player_id) for line in lines}]
        retirings.append((_RETIRE, touched, (lines[-1].entry_id if lines else "", keys.mark_of(room))))
    records = [_record(k, room, set(), before[k].version if k in before else 0) for k, room in rooms.items()]
    await archive.put(records, if_unchanged=True)
    # Someone who was deleted meanwhile may have been erased before their lines arrived.
    writers = set[str]().union(*map(_writers, rooms.values()))
    for player_id in writers - (await players.current_profiles(store, writers)).keys():
        await erase(store, player_id)
    for refusal in (each for each in await store.scripts(retirings) if isinstance(each, Refusal)):
        raise refusal


async def erase(store: Store, player_id: str) -> None:
    archive, is_changed = archive_of(store), False
    while listed := await archive.page(CHAT, [f"by/{player_id}"], ROOMS_PER_WRITE_MAX):
        found = (await archive.get_many(CHAT, [room for _, room in listed])).values()
        if not found:
            break
        whole = (each for each in found if isinstance(each, Record))
        records = [_record(each.key, _read_room(each.body), {player_id}, each.version) for each in whole]
        await archive.put(records, if_unchanged=True)
        # Nobody can read these, but they may still hold the player's words.
        await archive.delete(CHAT, [each.key for each in found if isinstance(each, Damaged)])
        is_changed = True
    if is_changed:
        await archive.scrub()


async def drop_expired(store: Store) -> None:
    archive = archive_of(store)
    oldest = await archive.page(CHAT, [_BY_EXPIRY], ROOMS_PER_WRITE_MAX, newest=False)
    if expired := [room for expires_ms, room in oldest if expires_ms <= now_ms()]:
        await store.call("SREM", MARKS, *map(keys.mark_of, expired))
        await archive.delete(CHAT, expired)
