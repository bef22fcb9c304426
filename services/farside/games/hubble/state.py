"""The options and the state. The truth and every view share one shape: a view just has more blanks."""

from typing import Annotated, Literal

from msgspec import Meta

from farside.games.hubble.lattice import START, Dot, Place, Point, crossings, links, place_of, site_of
from farside.games.hubble.layout import read_layout
from farside.games.hubble.pieces import TILES, YELLOW, Card, Deck, Tile
from farside.games.hubble.sliders import Sliders, Vital, after_card, at_zero
from farside.games.kit import BadOptions, Data, Seat, control, replace, seats_from

USUAL_HEXES = 8
LAYOUT_CHARACTERS_MAX = 1000
HEAD_START_MAX = 25

Mode = Literal["cooperative", "competitive"]
Phase = Literal["dealing", "voting", "picking", "moving", "maintaining", "rescuing", "over"]
Cause = Literal["science", "tiles", "lost", "last_flying", "round_limit", "stopped"]


class Options(Data, frozen=True):
    mode: Annotated[
        Mode,
        Meta(title="Team or rivals", description="Whether you win and lose together."),
        control(
            chief=True,
            choices={
                "cooperative": ("One team", "1 to 6 players share a telescope."),
                "competitive": ("Rivals", "2 to 6 players have a telescope each."),
            },
        ),
    ] = "cooperative"
    hexes: Annotated[
        int,
        Meta(
            ge=1,
            le=len(TILES),
            title="Tiles",
            description="How many tiles are dealt into a random shape. More tiles are longer and harder.",
        ),
    ] = USUAL_HEXES
    layout: Annotated[
        str,
        Meta(
            max_length=LAYOUT_CHARACTERS_MAX,
            title="Layout",
            description="Lay the tiles yourself, in one piece that touches the start dot.",
        ),
        control(empty="A random shape", editor="editors/layout.js"),
    ] = ""
    privatise: Annotated[
        bool,
        Meta(
            title="Privatising",
            description="Once, a telescope with no funds may take 50, for half its science now and later.",
        ),
    ] = True
    round_limit: Annotated[
        int,
        Meta(
            ge=1,
            le=1000,
            title="Round limit",
            description="After this many rounds a team loses, and rivals are ranked by science.",
        ),
    ] = 60
    head_start: Annotated[
        int,
        Meta(
            ge=0,
            le=HEAD_START_MAX,
            title="Head start",
            description="Extra science for the later half of the rivals to play. 5 evens the chances.",
        ),
    ] = 0


class Telescope(Data, frozen=True):
    dot: Dot = START
    sliders: Sliders = Sliders()
    launched: bool = False
    """It has taken the first step, which is the same for everyone."""
    privatised: bool = False
    warned: tuple[Vital, ...] = ()
    """What was at 0 when its last turn ended."""
    lost: bool = False


class Drawn(Data, frozen=True):
    seat: Seat
    deck: Deck
    card: Card


class State(Data, frozen=True, kw_only=True):
    mode: Mode
    hexes: int
    may_privatise: bool
    round_limit: int
    head_start: int = 0
    phase: Phase = "dealing"
    cause: Cause | None = None

    # The first step.
    start_rolls: tuple[tuple[int, ...], ...]
    """By seat: its roll for the start, and any further rolls to break a tie."""
    starter: Seat = 0
    ways: tuple[Dot, ...] = ()
    """The first steps to choose from."""
    first_step: Dot | None = None

    # The turn.
    round: int = 0
    turns: int = 0
    turn: Seat = 0
    roll: int = 0
    trail: tuple[Dot, ...] = ()
    """The dots stood on this turn, starting with the one that the move began on."""
    asked: tuple[Seat, ...] = ()
    """Who has yet to answer a vote, a pick or a rescue."""

    telescopes: tuple[Telescope, ...]
    """One for a team, or one for each seat."""

    # By seat.
    votes: tuple[Dot | None, ...]
    characters: tuple[Card | None, ...]
    """None where the card is hidden."""
    played: tuple[bool, ...]
    resigned: tuple[Seat, ...] = ()

    # By place.
    cells: tuple[Point, ...]
    tiles: tuple[Tile | None, ...]
    turned: tuple[Place, ...] = ()
    """In the order that they were turned."""

    # The decks have no order to keep secret: each draw is rolled from the cards that are left.
    discards: dict[Deck, tuple[int, ...]]
    event: Drawn | None = None
    discovery: Drawn | None = None


def normal_options(options: Options, seats: int) -> Options:
    return replace(options, head_start=0) if options.mode == "cooperative" else options


def blank(options: Options, seats: int) -> State:
    if options.mode == "competitive" and seats < 2:
        raise BadOptions("Rivals need 2 to 6 players. One player flies as a team of one.", option="mode")
    cells = read_layout(options.layout) if options.layout.strip() else ()
    if cells and options.hexes not in (USUAL_HEXES, len(cells)):
        raise BadOptions(
            f"The layout has {len(cells)} tiles, not {options.hexes}. Change one or the other.",
            option="hexes",
        )
    hexes = len(cells) or options.hexes
    return State(
        mode=options.mode,
        hexes=hexes,
        may_privatise=options.privatise,
        round_limit=options.round_limit,
        head_start=options.head_start,
        telescopes=(Telescope(),) * (1 if options.mode == "cooperative" else seats),
        start_rolls=((),) * seats,
        votes=(None,) * seats,
        characters=(None,) * seats,
        played=(False,) * seats,
        cells=cells,
        tiles=(None,) * hexes,
        discards={"event": (), "discovery": ()},
    )


def is_team(state: State) -> bool:
    return state.mode == "cooperative"


def telescope_of(state: State, seat: Seat) -> Telescope:
    return state.telescopes[0 if state.mode == "cooperative" else seat]


def seats_out(state: State) -> list[Seat]:
    seats = range(len(state.played))
    return [seat for seat in seats if seat in state.resigned or telescope_of(state, seat).lost]


def seats_in_play(state: State) -> list[Seat]:
    return seats_from(0, len(state.played), seats_out(state))


def crew_of(state: State, seat: Seat) -> list[Seat]:
    """Who shares the seat's telescope."""
    return seats_in_play(state) if is_team(state) else [seat]


def with_characters(state: State, seat: Seat) -> Sliders:
    """The seat's sliders, once those who share them have played their characters."""
    telescope = telescope_of(state, seat)
    sliders = telescope.sliders
    for player in crew_of(state, seat):
        if (held := state.characters[player]) and not state.played[player]:
            sliders = after_card(sliders, held, privatised=telescope.privatised)
    return sliders


def failing(telescope: Telescope) -> tuple[Vital, ...]:
    """What would lose the telescope if its turn ended now."""
    return tuple(vital for vital in at_zero(telescope.sliders) if vital in telescope.warned)


def steps_left(state: State) -> int:
    return state.roll + 1 - len(state.trail)


def is_face_down(state: State, dot: Dot) -> bool:
    return dot != START and place_of(dot) not in state.turned


def _turned_tile(state: State, dot: Dot) -> Tile | None:
    place = place_of(dot)
    return state.tiles[place] if place in state.turned else None


def is_yellow(state: State, dot: Dot) -> bool:
    tile = _turned_tile(state, dot)
    return tile is not None and tile.dots[site_of(dot)] == YELLOW


def next_to(state: State, dot: Dot) -> list[Dot]:
    """The dots one step away, as far as the turned tiles show."""
    tile, site = _turned_tile(state, dot), site_of(dot)
    within = [dot - site + other for other in links(tile.paths)[site]] if tile else []
    return [*within, *crossings(state.cells).get(dot, ())]


def free_dots(state: State) -> list[Dot]:
    """Where the telescope that is moving may step."""
    if state.first_step is not None and not telescope_of(state, state.turn).launched:
        return [state.first_step]
    return [dot for dot in next_to(state, state.trail[-1]) if dot not in state.trail]
