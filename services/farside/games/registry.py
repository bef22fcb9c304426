"""Finds games through the `farside.games` entry point, so a game in another package is as good as ours."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from farside.games.referee import Rulebook


class UnknownGame(Exception):
    pass


class UnknownVersion(Exception):
    pass


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="farside.games")}


def game_ids() -> list[str]:
    """Every installed game. None of them is imported."""
    return sorted(_entry_points())


@cache
def rulebook(game_id: str, version: int | None = None) -> Rulebook:
    """A game at a rules version, by default its newest."""
    if game_id not in _entry_points():
        raise UnknownGame(f"There is no game {game_id[:40]!r}. Installed: {', '.join(game_ids())}.")
    game = _entry_points()[game_id].load()
    if game.id != game_id:
        raise UnknownGame(f"The game registered as {game_id!r} calls itself {game.id!r}. The two must agree.")
    if version is not None and version not in game.versions:
        known = ", ".join(map(str, game.versions))
        raise UnknownVersion(f"{game.title} is installed with rules version {known}, not {version}.")
    return Rulebook(game(version))


def is_bundled(game_id: str) -> bool:
    """Whether an installed game comes with Farside."""
    return _entry_points()[game_id].module.startswith("farside.games.")
