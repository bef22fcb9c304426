"""The lists of series. Their due times are with the tournaments'."""

from collections.abc import Set

from farside.store.connection import Command, Store
from farside.store.league.keys import PREFIX

KIND = "series"
_LISTS = PREFIX + "series:list:"
"""Derived: each director's series, and under "" everyone's. They sort as text, in the order of creation."""


def topic(series_id: str) -> str:
    return f"{KIND}:{series_id}"


def relist(series_id: str, created_ms: int, before: Set[str], after: Set[str]) -> list[Command]:
    token = f"{created_ms:015}.{series_id}"
    added: list[Command] = [("ZADD", _LISTS + each, 0, token) for each in after - before]
    return [*added, *(("ZREM", _LISTS + each, token) for each in before - after)]


async def page(store: Store, director: str, after: str, count: int) -> list[tuple[str, str]]:
    """Newest first: each one's token, which a later page comes after, and its id."""
    tokens = await store.texts(
        "ZREVRANGEBYLEX", _LISTS + director, f"({after}" if after else "+", "-", "LIMIT", 0, count
    )
    return [(token, token.partition(".")[2]) for token in tokens]


async def clear(store: Store) -> None:
    await store.delete(await store.keys_like(_LISTS + "*"))
