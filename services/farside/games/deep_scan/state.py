"""The options and the state. The truth and every view share one shape: a view just has more blanks."""

from typing import Annotated, Literal

from msgspec import Meta

from farside.games.deep_scan.moves import Action
from farside.games.deep_scan.pieces import (
    CANISTERS,
    DECK,
    FIRST_STAGGERED_HAND,
    OPENING_HAND,
    PLANETS,
    Cards,
    Cubes,
    NavNumbers,
    Planet,
)
from farside.games.kit import Data, Seat, seats_from


class Options(Data, frozen=True):
    round_limit: Annotated[
        int,
        Meta(
            ge=1,
            le=1000,
            title="Round limit",
            description="The match ends after this many rounds. Uncollected canisters score for nobody.",
        ),
    ] = 100
    survey: Annotated[
        bool,
        Meta(
            title="Survey",
            description="A shared pair is picked from without a look inside. In return, a scan also draws "
            "a card for each action that it takes, and a Deep Scan opens both canisters.",
        ),
    ] = False
    staggered_hands: Annotated[
        bool,
        Meta(
            title="Staggered hands",
            description="The first seat is dealt 3 cards, and each later seat one more. "
            "Two players get 3 and 5.",
        ),
    ] = False


class Choice(Data, frozen=True):
    """`seat` must keep one of the planet's canisters. `other` gets the second."""

    seat: Seat
    other: Seat
    planet: Planet


class State(Data, frozen=True, kw_only=True):
    round_limit: int
    survey: bool = False
    staggered_hands: bool = False
    phase: Literal["placing", "playing", "over"] = "placing"
    round: int = 0
    turn: Seat = 0
    actions_left: int = 0
    choice: Choice | None = None
    last_action: Action | None = None

    # By seat.
    ships: tuple[Planet | None, ...]
    hand_sizes: tuple[int, ...]
    hands: tuple[Cards, ...]
    """Newest card last. Empty where the hand is hidden."""
    resigned: tuple[Seat, ...] = ()

    # By planet.
    planets: tuple[NavNumbers, ...] = ()
    chips: tuple[tuple[Seat, ...], ...] = ((),) * len(PLANETS)
    """Who holds Orbit, then Atmosphere, then Surface."""

    # By canister.
    owners: tuple[Seat | None, ...] = (None,) * len(CANISTERS)
    shaken_by: tuple[tuple[Seat, ...], ...] = ((),) * len(CANISTERS)
    opened_by: tuple[tuple[Seat, ...], ...] = ((),) * len(CANISTERS)
    counts: tuple[int | None, ...] = (None,) * len(CANISTERS)
    cubes: tuple[Cubes | None, ...] = (None,) * len(CANISTERS)

    # The deck has no order to keep secret: each draw is rolled from the cards that are left.
    deck_size: int = sum(DECK)
    discards: tuple[int, ...] = (0,) * len(DECK)
    """How many ones, twos, threes and fours the pile holds."""
    last_discarded: Cards = ()


def blank(options: Options, seats: int) -> State:
    return State(
        round_limit=options.round_limit,
        survey=options.survey,
        staggered_hands=options.staggered_hands,
        ships=(None,) * seats,
        hand_sizes=(0,) * seats,
        hands=((),) * seats,
    )


def seats_in_play(state: State) -> list[Seat]:
    return seats_from(0, len(state.ships), state.resigned)


def opening_hand(state: State, seat: Seat) -> int:
    if not state.staggered_hands:
        return OPENING_HAND
    return FIRST_STAGGERED_HAND + seat * (2 if len(state.ships) == 2 else 1)


def is_collected(state: State, planet: Planet) -> bool:
    return state.owners[2 * planet] is not None


def ship_of(state: State, seat: Seat) -> Planet:
    planet = state.ships[seat]
    assert planet is not None, "only a seat with a ship takes turns"
    return planet


def contents(truth: State) -> tuple[Cubes, ...]:
    """Every canister's cubes."""
    return tuple(cubes or "" for cubes in truth.cubes)
