"""`--preset` for commands that talk to a server, whose games may not be the ones installed here."""

from typing import Any

from farside.cli.options import preset_options
from farside.cli.terminal.text import Failure
from farside.client import AsyncClient


async def hosted_preset(client: AsyncClient, game: str, name: str | None) -> dict[str, Any]:
    if name is None:
        return {}
    for hosted in await client.list_games():
        if hosted.id == game:
            return preset_options(name, {preset.name: preset for preset in hosted.presets})
    raise Failure(f"{client.url} doesn't host a game called {game[:60]!r}.")


async def ranked_in_words(client: AsyncClient, game: str) -> str:
    """What rated play changes in a game. Empty if it changes nothing."""
    presets = (each for hosted in await client.list_games() if hosted.id == game for each in hosted.presets)
    return next((preset.summary for preset in presets if preset.name == "ranked" and preset.options), "")
