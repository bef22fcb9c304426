"""What a game's rule book keeps secret, and what each move may reveal. Only the leak check reads this."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from farside.games.kit.audience import Told, Viewer
from farside.games.kit.data import Tagged

Facts = Iterator[Told[Mapping[str, object]]]
"""Each is an audience, and what it learns under words for the table: `public({"hit or miss": True})`."""


class Secret:
    """One of the rule book's secrets: `Secret("hands", "hands[seat]", dice=["deck"])`.

    Each of `parts` is a path into the truth. In it `[*]` is every item, and `[seat]` is every item of
    a collection by seat, which that seat knows.
    """

    def __init__(
        self,
        name: str,
        *parts: str,
        known_to: Callable[..., Iterable[Viewer]] | None = None,
        dice: Sequence[str] = (),
        moves: Sequence[type[Tagged]] = (),
        unnoticed: bool = False,
    ) -> None:
        self.name, self.parts = name, parts
        self.known_to = known_to
        """Given the truth and a part's indexes, who knows it. PUBLIC among them means everyone."""
        self.dice = (dice,) if isinstance(dice, str) else tuple(dice)
        """The purposes that deal it. "deal" stands for "deal/0" too."""
        self.moves = tuple(moves)
        """The kinds of move that choose it. Only the mover knows which of these was made."""
        self.unnoticed = unnoticed
        """Nobody else knows that such a move was made at all."""


class Secrecy:
    """A game's secrets. `reveals(table, seat, move)` yields the Facts that the rule book gives away.

    Its table stays as it was before the move, and rolls the dice that the move will. Where there is no
    move, `move` is "start", "resign", or "timer/" and a timer's name.
    """

    def __init__(self, *secrets: Secret, reveals: Callable[..., Facts] | None = None) -> None:
        self.secrets, self.reveals = secrets, reveals
