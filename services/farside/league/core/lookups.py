"""What one part of the league may ask of another. `main` passes the functions in."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import NamedTuple


class TournamentPeople(NamedTuple):
    directors: Collection[str]
    entrants: Collection[str]
    casters: Collection[str]
    """Those who may see the secrets of a table that is being played now. They can't write in its chat."""
    may_rename: Callable[[str], bool]
    """Whether a player is in it now, and entered by their own act or was made for it."""


FindPeople = Callable[[str], Awaitable[TournamentPeople | None]]
"""By a tournament's id."""
FindRating = Callable[[str, str], Awaitable[int | None]]
"""By a player's id and a pool, which is a game or one of its variants."""
PlayerHooks = Sequence[Callable[[str], Awaitable[object]]]
"""Each is called with the id of a player who was banned or deleted, and may be called again."""
