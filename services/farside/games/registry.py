"""Finds games through the `farside.games` entry point, so a game in another package is as good as ours."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from farside.games.referee import Rulebook
from farside.games.tracebacks import place_of


class UnknownGame(Exception):
    """It isn't installed, or it won't load. `__cause__` is what its code raised, if anything."""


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
    try:
        return _loaded(game_id, version)
    except (UnknownGame, UnknownVersion):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error!s:.300}".removesuffix(".")
        raise UnknownGame(f"The game {game_id!r} won't load. {cause}.{place_of(error)}") from error


def _loaded(game_id: str, version: int | None) -> Rulebook:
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
