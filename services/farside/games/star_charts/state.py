"""The options and the state. The truth and every view share one shape: a view just has more blanks."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from farside.games.kit import BadOptions, Data, Seat, control, seats_from
from farside.games.star_charts.hexes import Cell, StarMap, star_map
from farside.games.star_charts.markers import NOTHING, Marker

FIRST_SCOUTS = 3
FIRST_CREDITS = 2
SCOUTS_MAX = 6
SCOUT_COST = 3
TECHNOLOGY_COST = 4

OFF_THE_MAP = "-"


class Options(Data, frozen=True):
    charts: Annotated[
        Literal["second-marker", "shared", "private"],
        Meta(title="Charts", description="What a rival's exploring tells you."),
        control(
            chief=True,
            choices={
                "second-marker": ("Second marker", "Rivals must explore a hex again."),
                "shared": ("Shared", "One map for all."),
                "private": ("Private", "You see only what you have charted."),
            },
        ),
    ] = "second-marker"
    radius: Annotated[
        int,
        Meta(ge=2, le=5, title="Map radius", description="Hexes from the centre to the edge of deep space."),
    ] = 3
    rounds: Annotated[
        int, Meta(ge=1, le=60, title="Rounds", description="After this many, most points wins.")
    ] = 12
    warp_points: Annotated[
        bool, Meta(title="Warp Points", description="Revealed points of one number are adjacent.")
    ] = True
    doomsday: Annotated[
        bool, Meta(title="Doomsday Machines", description="They fight everyone, and are worth 4 points.")
    ] = True
    replicators: Annotated[
        bool,
        Meta(
            title="Replicators markers",
            description="Adds the Galactic Capital, Regional Map, Space Pirates and Fold in Space.",
        ),
    ] = False


class Scout(Data, frozen=True):
    number: int
    cell: Cell
    cargo: Marker = ""


class Empire(Data, frozen=True):
    """A player's pieces, all of them public."""

    scouts: tuple[Scout, ...]
    credits: int = FIRST_CREDITS
    technology: bool = False
    planets: tuple[Cell, ...] = ()
    delivered: str = ""
    machines: int = 0
    scored_planets: int | None = None
    """How many planets it held when its last turn ended. Rules version 1 never sets it."""


class Astray(Data, frozen=True):
    """The mover's scout that is lost in space, until the pusher moves it."""

    scout: int
    cell: Cell
    came_from: Cell
    pusher: Seat


class Ballot(Data, frozen=True):
    """The vote on a second Galactic Capital."""

    cell: Cell
    waiting: tuple[Seat, ...]
    against: tuple[Seat, ...] = ()


class Roll(Data, frozen=True):
    cell: Cell
    dice: tuple[int, ...]


class State(Data, frozen=True, kw_only=True):
    options: Options
    empires: tuple[Empire, ...]
    home_worlds: tuple[Cell, ...]
    round: int = 0
    turn: Seat = 0
    over: bool = False
    resigned: tuple[Seat, ...] = ()

    # The turn in hand.
    actions: int = 0
    moved: tuple[int, ...] = ()
    looked: tuple[int, ...] = ()
    looking_at: Cell | None = None
    astray: Astray | None = None
    ballot: Ballot | None = None
    rolls: tuple[Roll, ...] = ()

    earlier: str = ""
    """The first markers of the hexes whose second has been flipped, for those who count markers."""

    # By cell.
    charted: str
    """A hexadecimal digit with a bit for each seat that has charted the hex, or OFF_THE_MAP."""
    terrain: tuple[str, ...]
    """The markers that lie face up. Under private charts, those that the viewer knows of."""
    found: str
    """The marker that was flipped last, whether it stayed or not."""
    seen: tuple[str, ...]
    """For each seat, the face-down markers that it has looked at. Other viewers have blanks."""

    # By cell, and empty but in the truth.
    first: str = ""
    second: str = ""


@lru_cache(maxsize=64)
def blank(options: Options, seats: int) -> State:
    if seats == 4 and options.radius < 3:
        raise BadOptions(
            "Four players need a radius of at least 3, or their home systems would touch.", option="radius"
        )
    space = star_map(options.radius, seats)
    charted = dict.fromkeys(space.cells, "0") | dict.fromkeys(space.home_worlds, f"{everyone(seats):x}")
    return State(
        options=options,
        empires=tuple(
            Empire(tuple(Scout(number + 1, world) for number in range(FIRST_SCOUTS)))
            for world in space.home_worlds
        ),
        home_worlds=space.home_worlds,
        charted="".join(charted.get(cell, OFF_THE_MAP) for cell in range(space.size)),
        terrain=("",) * space.size,
        found=NOTHING * space.size,
        seen=(NOTHING * space.size,) * seats,
    )


def everyone(seats: int) -> int:
    return (1 << seats) - 1


def map_of(state: State) -> StarMap:
    return star_map(state.options.radius, len(state.empires))


def is_private(state: State) -> bool:
    return state.options.charts == "private"


CHARTED_FOR = tuple("".join(f"{bits:x}" for bits in range(16) if bits >> seat & 1) for seat in range(4))
"""For each seat, the digits of `State.charted` that have its bit."""


def is_charted(state: State, seat: Seat, cell: Cell) -> bool:
    return state.charted[cell] in CHARTED_FOR[seat]


def charters(state: State, cell: Cell) -> list[Seat]:
    return [seat for seat in range(len(state.empires)) if is_charted(state, seat, cell)]


def has_second_marker(state: State, cell: Cell) -> bool:
    return state.options.charts == "second-marker" and len(charters(state, cell)) == 1


def seats_in_play(state: State) -> list[Seat]:
    return seats_from(0, len(state.empires), state.resigned)


def scout_of(state: State, seat: Seat, number: int) -> Scout:
    for scout in state.empires[seat].scouts:
        if scout.number == number:
            return scout
    raise LookupError(f"Seat {seat} has no scout {number}.")


def scouts_at(state: State, seat: Seat, cell: Cell) -> list[Scout]:
    return [scout for scout in state.empires[seat].scouts if scout.cell == cell]


def free_number(state: State, seat: Seat) -> int:
    taken = [scout.number for scout in state.empires[seat].scouts]
    return next(number for number in range(1, len(taken) + 2) if number not in taken)
