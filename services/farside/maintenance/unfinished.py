"""A store that is being remade is marked, so that no service starts on half of it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from farside.store import keys
from farside.store.connection import Store


@asynccontextmanager
async def half_made(store: Store, command: str) -> AsyncIterator[None]:
    """After a failure the mark stays, until the command is run again."""
    await store.call("SET", keys.UNFINISHED, command)
    yield
    await store.call("DEL", keys.UNFINISHED)
