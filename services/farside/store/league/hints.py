"""Word that a match, or a player's list of matches, is worth reading again."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.connection import Store
from farside.store.league.keys import PREFIX
from farside.store.league.pubsub import publish

ENTERED_KEPT_MS = 30 * 86_400_000


def _entered(player_id: str) -> str:
    return f"{PREFIX}entered:{player_id}"


async def note_entries(store: Store, entered: Mapping[str, int]) -> None:
    """Keeps when a director entered each of these players, for the pages that they open later."""
    await store.calls([("SET", _entered(who), ms, "PX", ENTERED_KEPT_MS) for who, ms in entered.items()])
    await give(store, entered)


async def entered_ms(store: Store, player_id: str) -> int:
    return int(await store.call("GET", _entered(player_id)) or 0)


def topic(match_or_player_id: str) -> str:
    return f"hint:{match_or_player_id}"


async def give(store: Store, match_or_player_ids: Iterable[str]) -> None:
    """It never fails. After an outage, every listener is woken anyway."""
    commands = [publish(topic(each)) for each in set(match_or_player_ids) if not each.startswith(BOT_PREFIX)]
    if commands:
        with suppress(Refusal):
            await store.calls(commands)
