"""The tiles and the cards. What is printed on them is in tiles.toml and cards.toml."""

import tomllib
from importlib.resources import files
from typing import Any, Literal

import msgspec

from farside.games import kit
from farside.games.hubble.lattice import SITE_LETTERS, SITES
from farside.games.kit import Data

PLAIN, YELLOW, NO_DOT = "o", "*", "."
STROKES = {(2, 0): "-", (1, 1): "\\", (-1, 1): "/"}
"""How a drawing shows a path that leaves a dot each way."""

Deck = Literal["event", "discovery"]


class Tile(Data, frozen=True):
    name: str
    text: str
    look: Literal["nebula", "shell", "galaxy", "field", "cluster", "planet"]
    """What sort of thing the image shows, for a board to draw."""
    dots: str
    """A character for each site: PLAIN, YELLOW or NO_DOT."""
    paths: str
    """Pairs of site letters, such as "ab be"."""


class Card(Data, frozen=True, omit_defaults=True):
    title: str
    text: str
    health: int = 0
    funds: int = 0
    science: int = 0
    per_player: bool = False
    """The amounts count once for each player who shares the telescope."""


def read_drawing(drawing: str) -> tuple[str, str]:
    """A tile's dots and paths, from a drawing of nine lines and seventeen columns."""
    lines = [line.ljust(19) for line in [*drawing.splitlines(), ""]]
    dots = "".join(lines[2 * y + 4][2 * x + 8].strip() or NO_DOT for x, y in SITES)
    paths = (
        SITE_LETTERS[site] + SITE_LETTERS[SITES.index((x + east, y + south))]
        for site, (x, y) in enumerate(SITES)
        for (east, south), stroke in STROKES.items()
        if lines[2 * y + 4 + south][2 * x + 8 + east] == stroke
    )
    return dots, " ".join(paths)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _tile(drawing: str, **printed: str) -> Tile:
    dots, paths = read_drawing(drawing)
    return msgspec.convert({**printed, "dots": dots, "paths": paths}, Tile)


_CARDS = msgspec.convert(_read("cards.toml"), dict[str, tuple[Card, ...]])

TILES = kit.Deck(_tile(**printed) for printed in _read("tiles.toml")["tile"])
DECKS: dict[Deck, tuple[Card, ...]] = {"event": _CARDS["event"], "discovery": _CARDS["discovery"]}
CHARACTERS = kit.Deck(_CARDS["character"])
