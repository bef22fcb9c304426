"""What the store says of itself as a whole: its format, whether it is half-made, and its counts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from farside.store import keys
from farside.store.connection import Store


async def read_format(store: Store) -> tuple[bytes | None, bytes | None]:
    """The format's number, and the name of any restore or rebuild that is unfinished."""
    found, unfinished = await store.calls([("GET", keys.FORMAT), ("GET", keys.UNFINISHED)])
    return found, unfinished


def format_on(client: Any) -> Any:
    """This and `is_half_made_on` take a blocking client of one Redis."""
    return client.get(keys.FORMAT)


def is_half_made_on(client: Any) -> bool:
    return bool(client.exists(keys.UNFINISHED))


def archived_on(client: Any) -> int:
    """How many matches this Redis has marks of."""
    return sum(client.execute_command("SCARD", shard.archived) for shard in keys.BY_SHARD)


async def damaged_records(store: Store) -> list[str]:
    return sorted(await store.texts("SMEMBERS", keys.ARCHIVE_DAMAGED))


@asynccontextmanager
async def half_made(store: Store, command: str) -> AsyncIterator[None]:
    """Keeps services from starting on the store. After a failure, only running it again ends that."""
    await store.call("SET", keys.UNFINISHED, command)
    yield
    await store.call("DEL", keys.UNFINISHED)


async def count_matches(store: Store) -> list[int]:
    """How many are running, finished in Redis, archived and held, and how many results are uncollected."""
    per_shard = (
        [("ZCARD", shard.index(finished=False)) for shard in keys.BY_SHARD],
        [("ZCARD", shard.index(finished=True)) for shard in keys.BY_SHARD],
        [("SCARD", shard.archived) for shard in keys.BY_SHARD],
        [("HLEN", shard.held) for shard in keys.BY_SHARD],
        [("XLEN", shard.outbox) for shard in keys.BY_SHARD],
    )
    return [sum(await store.calls(commands)) for commands in per_shard]
