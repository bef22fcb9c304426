"""`--preset` for commands that talk to a server, whose games may not be the ones installed here."""

from typing import Any

from farside.cli.options import preset_options
from farside.cli.terminal.text import Failure
from farside.client import AsyncClient
from farside.client.types import Game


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


def rating_notes(game: Game, settings: dict[str, Any]) -> list[str]:
    """For a director who asked for a rated event, and got these settings."""
    sizes, seats = game.rated_table_sizes, settings["table_size"] * (2 if settings.get("pairs") else 1)
    if not settings["rated"]:
        if not sizes or seats in sizes:
            return ["The event isn't rated, as this game rates no match with these options."]
        return [
            f"The event isn't rated, as this game rates no table of {seats}. Try --table-size {sizes[0]}."
        ]
    notes = [
        f"For a fair contest, the event uses the preset ranked. {each.summary}"
        for each in game.presets
        if each.name == "ranked"
        and each.options
        and each.options.items() <= (settings["options"] or {}).items()
    ]
    if sizes and not settings.get("pairs") and max(2, game.min_players) < sizes[0] <= seats:
        notes.append(
            "If the players don't divide evenly, some sit at smaller tables. "
            f"One of fewer than {sizes[0]} isn't rated."
        )
    return notes
