"""Word that a match, or a player's list of matches, is worth reading again."""

from collections.abc import Iterable
from contextlib import suppress

from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.connection import Store
from farside.store.league.pubsub import publish


def topic(match_or_player_id: str) -> str:
    return f"hint:{match_or_player_id}"


async def give(store: Store, match_or_player_ids: Iterable[str]) -> None:
    """It never fails. After an outage, every listener is woken anyway."""
    commands = [publish(topic(each)) for each in set(match_or_player_ids) if not each.startswith(BOT_PREFIX)]
    if commands:
        with suppress(Refusal):
            await store.calls(commands)
