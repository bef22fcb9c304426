"""What is for sale: bodies and powers as data, and the standard set of each."""

from typing import Annotated, Literal

from msgspec import Meta

from farside.games.celestial_bodies.powers import PRICE_MAX, STANDARD_POWERS, Power, PowerCard
from farside.games.kit import Data, control

BODY_CELLS_MAX = 40

Special = Literal[Power, "afterimage", "beacon", "income"]
Pattern = Literal["orthogonal", "adjacent", "attachable", "centre", "all"]
Coordinate = Annotated[int, Meta(ge=0, le=19)]
Point = tuple[Coordinate, Coordinate]
Price = Annotated[
    int, Meta(ge=1, le=PRICE_MAX, title="Price", description="A standard body costs about a coin a cell.")
]


class BodyCard(Data, frozen=True, omit_defaults=True):
    """A body that players can buy."""

    name: Annotated[
        str, Meta(title="Name", description="Up to 24 letters, digits, spaces, hyphens and apostrophes.")
    ]
    price: Price
    shape: Annotated[
        tuple[Point, ...],
        Meta(min_length=1, max_length=BODY_CELLS_MAX, title="Shape", description="Its cells, as [x, y]."),
    ]
    near: Annotated[
        Pattern | None,
        Meta(title="Near miss from", description="The cells where a probe is told that it came close."),
        control(
            empty="Nowhere",
            choices={
                "orthogonal": "Its sides",
                "adjacent": "Its sides and corners",
                "attachable": ("Its sides, and loose corners", "Corners don't count beside another body."),
                "centre": "Its empty centre",
                "all": "All around, through the layers",
            },
        ),
    ] = None
    special: Annotated[
        Special | None,
        Meta(title="Special", description="A prize goes to the rival who conquers the body."),
        control(
            empty="None",
            choices={
                "half_scan": "Prize: a half scan",
                "row_scan": "Prize: a row scan",
                "column_scan": "Prize: a column scan",
                "kind_reports": "Prize: hits name the body",
                "double_probe": "Prize: two probes a turn",
                "false_report": "Its owner gains a false report",
                "afterimage": "It can appear one cell away",
                "beacon": "Its fall charts all around it",
                "income": "It pays a coin every second turn",
            },
        ),
    ] = None
    centre: Annotated[
        Point | None, Meta(title="Centre", description="The empty cell of the pattern centre, as [x, y].")
    ] = None


class Shop(Data, frozen=True):
    """All that is for sale in one match."""

    bodies: tuple[BodyCard, ...]
    powers: tuple[PowerCard, ...]

    def body(self, name: str) -> BodyCard:
        return next(card for card in self.bodies if card.name == name)

    def power(self, name: str) -> PowerCard:
        """A body may bring a standard power that isn't for sale."""
        return next((card for card in self.powers if card.power == name), None) or STANDARD_POWERS[name]


def _drawn(name: str, price: int, rows: str, near: Pattern | None, special: Special | None) -> BodyCard:
    marks = {(x, y): mark for y, row in enumerate(rows.split()) for x, mark in enumerate(row)}
    shape = tuple(point for point, mark in marks.items() if mark == "#")
    centre = next((point for point, mark in marks.items() if mark == "o"), None)
    return BodyCard(name, price, shape, near, special, centre)


STANDARD = Shop(
    bodies=(
        _drawn("space junk", 1, "#", "attachable", None),
        _drawn("satellite", 2, "##", "orthogonal", "row_scan"),
        _drawn("rocket", 3, "###", None, "column_scan"),
        _drawn("heavy rocket", 4, "####", "orthogonal", "half_scan"),
        _drawn("moon", 5, "## #o ##", "centre", "false_report"),
        _drawn("space station", 6, "#.# ### .#.", None, "kind_reports"),
        _drawn("alien artifact", 7, "#.# ### #.#", None, "afterimage"),
        _drawn("planet", 8, ".##. #### .##.", None, "double_probe"),
        _drawn("asteroid belt", 10, "#### #..# #..# ####", None, None),
        _drawn("nebula", 9, ".### ###. .##.", "orthogonal", "beacon"),
        _drawn("star", 15, ".##. #### #### .##.", "all", "income"),
    ),
    powers=tuple(STANDARD_POWERS.values()),
)
LEAST_DEPTH = {"asteroid belt": 2, "nebula": 3, "star": 3, "kind_reports": 3, "double_probe": 3}
SHOP_AT_DEPTH = {
    depth: Shop(
        tuple(card for card in STANDARD.bodies if LEAST_DEPTH.get(card.name, 1) <= depth),
        tuple(card for card in STANDARD.powers if LEAST_DEPTH.get(card.power, 1) <= depth),
    )
    for depth in (1, 2, 3)
}
