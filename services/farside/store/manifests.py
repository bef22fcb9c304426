"""The last manifest of each game that a worker has announced, serialised."""

from farside.store import keys
from farside.store.connection import Store


async def read_all(store: Store) -> list[bytes]:
    return list(await store.call("HVALS", keys.GAMES))


async def save(store: Store, game_id: str, manifest: bytes) -> None:
    await store.call("HSET", keys.GAMES, game_id, manifest)
