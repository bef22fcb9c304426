"""The options and the state. The truth and every view share one shape: a view just has more blanks."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.resources import Counts, Goods, Resource
from farside.games.drop_pods.upgrades import Upgrade
from farside.games.kit import BadOptions, Data, Seat, seats_from

SET_UP_PODS = 3
SUPPLY_PER_PLAYER = 2
CLOSING_ROUNDS = 5

Step = Literal["load", "move", "trade", "answer", "buy", "over"]
Ending = Literal["supply", "no_pods", "round_limit", "early"]


class Options(Data, frozen=True):
    radius: Annotated[
        int,
        Meta(ge=4, le=6, title="Map radius", description="How many cells lie from the centre to a home."),
    ] = 5
    speed: Annotated[
        int,
        Meta(ge=1, le=6, title="Tug speed", description="How many cells a tug moves before any upgrade."),
    ] = 3
    supply: Annotated[
        int,
        Meta(
            ge=0,
            le=100,
            title="Supply",
            description="Each resource starts at this many, plus two per player. More makes a longer match.",
        ),
    ] = 14
    round_limit: Annotated[
        int,
        Meta(
            ge=1,
            le=1000,
            title="Round limit",
            description="The match ends after this many rounds, even if no resource has run out.",
        ),
    ] = 60
    pod_each: Annotated[
        bool,
        Meta(
            title="A pod each",
            description="The first round drops as many pods as there are players. This evens the seats.",
        ),
    ] = False


class Pod(Data, frozen=True):
    number: int
    """From 1, in the order of landing. In the bag a pod has none, so it can't be traced to its loading."""
    colour: Seat
    cargo: Goods | None = None


class Landing(Data, frozen=True):
    number: int
    loaded: int
    """How many pods of its colour had been loaded by then."""


class Adrift(Data, frozen=True):
    pod: Pod
    cell: Cell


class Tug(Data, frozen=True):
    cell: Cell
    pods: tuple[Pod, ...] = ()


class System(Data, frozen=True, kw_only=True):
    """What everyone can see of a player's solar system."""

    home: Cell
    speed: int
    room: int = 1
    weapons: int = 0
    points: int = 0
    upgrades: tuple[Upgrade, ...] = ()
    theater_ready: bool = False
    stock_size: int = 0


class Trade(Data, frozen=True):
    seat: Seat
    to: Seat
    give: Resource
    want: Resource
    accepted: bool | None = None


class State(Data, frozen=True, kw_only=True):
    options: Options
    round: int = 0
    """Set-up is round 0."""
    last_round: int | None = None
    ending: Ending | None = None
    start: Seat = 0
    next_start: Seat | None = None
    """Who has used a Nebula theater this round."""
    turn: Seat = 0
    step: Step = "load"
    resigned: tuple[Seat, ...] = ()

    # The turn in hand.
    moves_left: tuple[int, ...] = ()
    """By tug."""
    have_stolen: tuple[int, ...] = ()
    trades_left: int = 0
    loads_left: int = 0

    # The latest of each.
    delivered: tuple[Pod, ...] = ()
    delivered_by: Seat | None = None
    trade: Trade | None = None

    adrift: tuple[Adrift, ...] = ()
    landed: int = 0
    warp_discards: tuple[Cell, ...] = ()
    run_out: Goods = ""

    # By seat, and open to all.
    systems: tuple[System, ...]
    tugs: tuple[tuple[Tug, ...], ...]
    in_bag: tuple[int, ...]
    landings: tuple[tuple[Landing, ...], ...]

    # By seat, and blank for other viewers.
    stocks: tuple[Goods, ...]
    loads: tuple[tuple[Goods, ...], ...]
    """What the seat has loaded and not opened itself. Others may have opened some."""
    sent: tuple[tuple[Goods, ...], ...]
    """All that the seat has loaded, in order."""
    found: tuple[tuple[Pod, ...], ...]
    """The pods that the seat has opened."""
    shelves: tuple[Counts, ...]
    """The supply when the seat last had a pod to load, counted up to three."""

    # Blank but in the truth.
    supply: Counts = ()
    bag: tuple[tuple[Goods, ...], ...] = ()


def blank(version: int, options: Options, seats: int) -> State:
    if options.pod_each and version < 2:
        raise BadOptions("A pod each needs version 2 of the rules.", option="pod_each")
    homes = hex_map(options.radius).homes(seats)
    if seats == 5 and version >= 2:
        # The two homes beside the empty corner get more pods, so they go to the last two seats.
        homes = (*homes[1:], homes[0])
    return State(
        options=options,
        systems=tuple(System(home=home, speed=options.speed) for home in homes),
        tugs=tuple((Tug(home),) for home in homes),
        in_bag=(0,) * seats,
        stocks=("",) * seats,
        loads=((),) * seats,
        landings=((),) * seats,
        sent=((),) * seats,
        found=((),) * seats,
        shelves=((),) * seats,
    )


def first_supply(state: State) -> int:
    """How many of each resource the match began with."""
    return SUPPLY_PER_PLAYER * len(state.systems) + state.options.supply


def seats_in_play(state: State) -> list[Seat]:
    return seats_from(0, len(state.systems), state.resigned)


def towed(state: State) -> Iterator[tuple[Seat, Tug, Pod]]:
    return ((seat, tug, pod) for seat, tugs in enumerate(state.tugs) for tug in tugs for pod in tug.pods)


def locate(state: State, number: int) -> tuple[Pod, Cell, Seat | None]:
    """A pod on the map, its cell, and whose tug has it in tow."""
    for each in state.adrift:
        if each.pod.number == number:
            return each.pod, each.cell, None
    return next((pod, tug.cell, seat) for seat, tug, pod in towed(state) if pod.number == number)
