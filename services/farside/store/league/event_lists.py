"""The lists of tournaments, in Redis and in the archive. Each is in the order of creation."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple, Self

from farside.runtime.refusals import Refusal
from farside.store.archive import Row, archive_of
from farside.store.connection import Command, Store
from farside.store.league.keys import PREFIX

KIND = "event"
_LISTS = PREFIX + "events:list:"
"""Derived: each player's tournaments, and under "" everyone's."""
_GOING = {status: f"{PREFIX}events:{status}" for status in ("registration", "running")}
"""Derived: every tournament of that status. One that has just left it stays until it is at rest."""
_OVER = PREFIX + "events:over"
"""Derived: those that are over and at rest, by their last change."""
_TOKEN = re.compile(r"([0-9]{1,15})\.(e[0-9a-f]{16})")


class Listed(NamedTuple):
    created_ms: int
    tournament_id: str

    @property
    def token(self) -> str:
        return f"{self.created_ms}.{self.tournament_id}"

    @classmethod
    def from_token(cls, token: str) -> Self:
        if (found := _TOKEN.fullmatch(token)) is None:
            raise Refusal("bad_request", "page must be the next_page of an earlier answer.")
        return cls(int(found[1]), found[2])


class Filters(NamedTuple):
    """An empty one lets all through."""

    status: str
    kind: str
    game: str


def add_for(listed: Listed, people: Iterable[str]) -> list[Command]:
    return [("ZADD", _LISTS + each, *listed) for each in people]


def add_as(listed: Listed, status: str) -> list[Command]:
    return [("ZADD", _GOING[status], *listed), ("ZREM", _OVER, listed.tournament_id)]


def at_rest(tournament_id: str, status: str, changed_ms: int) -> list[Command]:
    left: list[Command] = [("ZREM", key, tournament_id) for each, key in _GOING.items() if each != status]
    return left if status in _GOING else [*left, ("ZADD", _OVER, changed_ms, tournament_id)]


def remove(tournament_id: str, people: Iterable[str]) -> list[Command]:
    return [("ZREM", key, tournament_id) for key in (_OVER, _LISTS, *(_LISTS + each for each in people))]


def archived_rows(created_ms: int, about: Filters, people: Iterable[str], *, unlisted: bool) -> Iterator[Row]:
    """A public list for every filter that it passes, and one for each of its own people."""
    for filters in () if unlisted else product(*(("", each) for each in about)):
        yield Row("/".join(("", *filters)), created_ms)
    yield from (Row(f"{each}/{about.status}", created_ms) for each in people)


async def clear(store: Store) -> None:
    await store.delete([_OVER, *_GOING.values(), *await store.keys_like(_LISTS + "*")])


def as_all_going(due: str) -> list[Command]:
    """Each tournament then sorts itself out as it comes to rest."""
    every: list[Command] = [("ZUNIONSTORE", key, 1, _LISTS) for key in _GOING.values()]
    return [*every, ("ZUNIONSTORE", due, 2, due, _LISTS, "WEIGHTS", 0, 0)]


async def over_by(store: Store, changed_ms: int, count: int) -> list[str]:
    return await store.texts("ZRANGEBYSCORE", _OVER, "-inf", changed_ms, "LIMIT", 0, count)


async def going_of(store: Store, player_id: str) -> set[str]:
    return {each.tournament_id for key in _GOING.values() for each in await _own(store, player_id, key)}


async def page(
    store: Store, me: str, filters: Filters, after: Listed | None, count: int, *, mine: bool
) -> list[Listed]:
    """Newest first. It has all that pass the filters, and may have others."""
    if not (going := _GOING.get(filters.status)):
        found = await _range(store, _LISTS + (me if mine else ""), after, count)
        # The archive is read second, and keeps what returns to Redis, so nothing is missed as it moves.
        names = [] if mine else ["/".join(("", *filters))]
        names += [f"{me}/{each}" for each in ("finished", "cancelled") if me and filters.status in ("", each)]
        found += map(Listed._make, await archive_of(store).page(KIND, names, count, after))
    elif mine:
        found = await _own(store, me, going)
    else:
        found = await _range(store, going, after, count)
    return sorted({each for each in found if not after or each < after}, reverse=True)[:count]


async def _own(store: Store, player_id: str, going: str) -> list[Listed]:
    return _listed(await store.call("ZINTER", 2, going, _LISTS + player_id, "AGGREGATE", "MIN", "WITHSCORES"))


async def _range(store: Store, key: str, after: Listed | None, count: int) -> list[Listed]:
    start = after.created_ms if after else "+inf"
    ties = await store.call("ZCOUNT", key, start, start) if after else 0
    return _listed(
        await store.call("ZREVRANGEBYSCORE", key, start, 0, "WITHSCORES", "LIMIT", 0, count + ties)
    )


def _listed(reply: list[bytes]) -> list[Listed]:
    return [Listed(int(float(at)), name.decode()) for name, at in zip(reply[::2], reply[1::2], strict=True)]
