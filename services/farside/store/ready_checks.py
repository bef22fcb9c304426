"""Which players want a real-time match to wait until they are ready. That lapses unless it is renewed."""

from collections.abc import Sequence

from farside.store import keys
from farside.store.connection import Store

LIFE_MS = 3_600_000


async def ask_for(store: Store, player_id: str) -> None:
    await store.call("SET", keys.ready_checks(player_id), 1, "PX", LIFE_MS)


async def seats_that_asked(store: Store, players: Sequence[str]) -> list[int]:
    found = await store.calls([("EXISTS", keys.ready_checks(player)) for player in players])
    return [seat for seat, asked in enumerate(found) if asked]
