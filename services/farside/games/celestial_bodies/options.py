"""The options, and the checks that turn them into a blank state or a refusal."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from farside.games.celestial_bodies.catalogue import (
    LEAST_DEPTH,
    SHOP_AT_DEPTH,
    STANDARD,
    BodyCard,
    Shop,
)
from farside.games.celestial_bodies.grid import COLUMNS, SHIFTS, Cell, Grid
from farside.games.celestial_bodies.powers import ABILITIES, PRICE_MAX, STANDARD_POWERS, PowerCard
from farside.games.celestial_bodies.shapes import fits, mask_to_bits
from farside.games.celestial_bodies.state import BLANK, HOLE, State, blanks
from farside.games.kit import BadOptions, Data, cell_name, control

SIDE_CELLS_MAX = len(COLUMNS)
CATALOGUE_BODIES_MAX = 24
OWN_POWERS_MAX = 6
CURRENCY_AT_DEPTH = {1: 20, 2: 32, 3: 40}
USUAL_SIDE_CELLS = 10
COMPACT_SIDE_CELLS = 6

T = TypeVar("T")
Side = Annotated[int, Meta(ge=3, le=SIDE_CELLS_MAX)]
_NAME = re.compile(r"\w([\w '\u2019-]{0,22}\w)?")


class Catalogue(Data, frozen=True):
    """A host's own shop."""

    bodies: Annotated[
        Annotated[tuple[BodyCard | str, ...], Meta(max_length=CATALOGUE_BODIES_MAX)] | None,
        Meta(title="Bodies", description="Your own, or standard ones by name. Left out, the standard ones."),
    ] = None
    powers: Annotated[
        Annotated[tuple[PowerCard | str, ...], Meta(max_length=len(STANDARD_POWERS) + OWN_POWERS_MAX)] | None,
        Meta(title="Powers", description="Your own, or standard ones by name. Left out, the standard ones."),
    ] = None


class Options(Data, frozen=True):
    depth: Annotated[
        Annotated[int, Meta(ge=1, le=3)] | None,
        Meta(title="Depth", description="The layers of each galaxy. More players need more of them."),
        control(
            empty="As few as the players need",
            choices={
                1: ("1: one layer", "For 2 players."),
                2: ("2: two layers", "For up to 3 players."),
                3: ("3: two and a half layers", "For up to 4 players, with every body and power."),
            },
        ),
    ] = None
    width: Annotated[Side, Meta(title="Width", description="The columns of a galaxy.")] = USUAL_SIDE_CELLS
    height: Annotated[Side, Meta(title="Height", description="The rows of a full layer.")] = USUAL_SIDE_CELLS
    currency: Annotated[
        Annotated[int, Meta(ge=1, le=PRICE_MAX)] | None,
        Meta(title="Currency", description="Each player's coins. Left empty, they are 20, 32 or 40."),
        control(empty="By depth"),
    ] = None
    copies: Annotated[
        int,
        Meta(
            ge=1,
            le=10,
            title="Copies",
            description="How many of each body, and of each power of your own, a player may ever buy.",
        ),
    ] = 3
    holes: Annotated[
        tuple[str, ...],
        Meta(
            max_length=1000,
            title="Holes",
            description="Cells cut out of every galaxy. The rest must stay in one piece.",
        ),
        control(editor="editors/holes.js"),
    ] = ()
    catalogue: Annotated[
        Catalogue | None,
        Meta(
            title="Catalogue",
            description="What is for sale. Make your own bodies and powers, and set the prices.",
        ),
        control(empty="The standard bodies and powers", editor="editors/catalogue.js"),
    ] = None
    compact: Annotated[
        bool,
        Meta(
            title="Compact galaxies",
            description="With three or four players, a galaxy of 10 by 10 shrinks to 6 by 6, "
            "and the usual coins are halved.",
        ),
    ] = False


def _spelt_out(options: Options, seats: int) -> Options:
    """The same options, with the size and the coins in place of `compact`."""
    if not (options.compact and seats > 2 and options.width == options.height == USUAL_SIDE_CELLS):
        return replace(options, compact=False)
    side, coins = COMPACT_SIDE_CELLS, CURRENCY_AT_DEPTH[options.depth or seats - 1] // 2
    return replace(options, compact=False, width=side, height=side, currency=options.currency or coins)


def normal_options(options: Options, seats: int) -> Options:
    options, depth = _spelt_out(options, seats), options.depth or seats - 1
    return replace(
        options,
        depth=None if depth == seats - 1 else depth,
        currency=None if options.currency == CURRENCY_AT_DEPTH[depth] else options.currency,
        holes=tuple(sorted({hole.strip().upper() for hole in options.holes})),
        catalogue=None if options.catalogue == Catalogue() else options.catalogue,
    )


def blank(options: Options, seats: int) -> State:
    options, depth = _spelt_out(options, seats), options.depth or seats - 1
    if depth < seats - 1:
        raise BadOptions(
            f"{seats} players need a depth of at least {seats - 1}, not {depth}.", option="depth"
        )
    grid = Grid(options.width, options.height, depth)
    currency = options.currency or CURRENCY_AT_DEPTH[depth]
    with _about("holes"):
        board = _board(grid, options.holes)
    shop = _shop(options.catalogue or Catalogue(), grid, mask_to_bits(blanks(board)), currency)
    return State(
        depth=depth,
        width=grid.width,
        height=grid.height,
        currency=currency,
        copies=options.copies,
        shop=None if shop == SHOP_AT_DEPTH[depth] else shop,
        phase="spending",
        spending=tuple(range(seats)),
        turn=0,
        probe_count=0,
        last_cells=(None,) * seats,
        probes=(board,) * seats,
        charts=("",) * seats,
        fallen=((),) * seats,
        won=((),) * seats,
        scores=(0,) * seats,
        secrets=(None,) * seats,
    )


@contextmanager
def _about(option: str) -> Iterator[None]:
    """Names the option at fault in any refusal from inside."""
    try:
        yield
    except BadOptions as refusal:
        raise BadOptions(str(refusal), option=option) from None


def _board(grid: Grid, holes: tuple[str, ...]) -> str:
    if not holes:
        return BLANK * grid.size
    left = {cell_name(cell, grid.width): cell for cell in range(grid.size)}
    cut = [hole.strip().upper() for hole in holes]
    for hole in cut:
        if hole not in left:
            last = cell_name(grid.size - 1, grid.width)
            raise BadOptions(f"The hole {hole[:24]!r} isn't on the board, which runs from A1 to {last}.")
    cells: set[Cell] = set(left.values()) - {left[hole] for hole in cut}
    if not cells:
        raise BadOptions("The holes leave no board.")
    if not _is_one_piece(cells, lambda cell: grid.stepped(cell, SHIFTS.values())):
        raise BadOptions("The holes cut the board into separate pieces. It must stay in one.")
    return "".join(BLANK if cell in cells else HOLE for cell in range(grid.size))


def _is_one_piece(parts: Iterable[T], touching: Callable[[T], Iterable[T]]) -> bool:
    apart = set(parts)
    reached = [apart.pop()]
    while reached:
        found = apart.intersection(touching(reached.pop()))
        apart -= found
        reached += found
    return not apart


def _shop(catalogue: Catalogue, grid: Grid, board: int, currency: int) -> Shop:
    standard = SHOP_AT_DEPTH[grid.depth]
    bodies, powers = tuple(card for card in standard.bodies if fits(grid, card, board)), standard.powers
    if catalogue.bodies is not None:
        by_name = {card.name: card for card in STANDARD.bodies}
        if not catalogue.bodies:
            raise BadOptions("The catalogue needs at least one body.", option="catalogue.bodies")
        bodies = ()
        for index, entry in enumerate(catalogue.bodies):
            with _about(at := f"catalogue.bodies.{index}"):
                body = _card(entry, by_name, "body", grid.depth)
            _check_body(body, at)
            if not fits(grid, body, board):
                raise BadOptions(f"The body {body.name!r} fits nowhere on this board.", option=f"{at}.shape")
            bodies += (body,)
        _check_list([(card.name, card.price) for card in bodies], "body", currency, "catalogue.bodies")
    if catalogue.powers is not None:
        powers = tuple(
            _power(listed, grid.depth, f"catalogue.powers.{index}")
            for index, listed in enumerate(catalogue.powers)
        )
        if sum(card.power not in STANDARD_POWERS for card in powers) > OWN_POWERS_MAX:
            raise BadOptions(
                f"A catalogue has at most {OWN_POWERS_MAX} powers of your own.", option="catalogue.powers"
            )
        _check_list([(card.power, card.price) for card in powers], "power", currency, "catalogue.powers")
    return Shop(bodies, powers)


def _card(entry: T | str, standard: dict[str, T], noun: str, depth: int) -> T:
    if not isinstance(entry, str):
        return entry
    if entry not in standard:
        raise BadOptions(f"There is no standard {noun} {entry[:24]!r}. There are: {', '.join(standard)}.")
    if reason := too_shallow(entry, depth):
        raise BadOptions(reason)
    return standard[entry]


def _power(entry: PowerCard | str, depth: int, at: str) -> PowerCard:
    if isinstance(entry, str):
        with _about(at):
            return _card(entry, STANDARD_POWERS, "power", depth)
    name = entry.power
    if name in STANDARD_POWERS and not entry.effects:
        return replace(STANDARD_POWERS[name], price=entry.price)
    _check_name(name, "power", f"{at}.power")
    if name.casefold().replace(" ", "_") in STANDARD_POWERS:
        raise BadOptions(f"A standard power is called {name!r}. Choose another name.", option=f"{at}.power")
    if not entry.effects:
        raise BadOptions(
            f"The power {name!r} isn't a standard one, so it needs an effect.", option=f"{at}.effects"
        )
    for index, effect in enumerate(entry.effects):
        terms, where = ABILITIES[effect.does], f"{at}.effects.{index}"
        if any(earlier.does == effect.does for earlier in entry.effects[:index]):
            raise BadOptions(
                f"The power {name!r} has the effect {terms.title!r} twice.", option=f"{where}.does"
            )
        if effect.amount > 1 and not terms.amount:
            raise BadOptions(
                f"The effect {terms.title!r} lasts all match, so it takes no amount.",
                option=f"{where}.amount",
            )
    return entry


def too_shallow(name: str, depth: int) -> str | None:
    """Why a standard body or power isn't sold at this depth, if it isn't."""
    least = LEAST_DEPTH.get(name, 1)
    words = name.replace("_", " ")
    return (
        f"The {words} card needs depth {least}, and this match has depth {depth}." if least > depth else None
    )


def _check_list(prices: list[tuple[str, int]], noun: str, currency: int, at: str) -> None:
    name_field = "power" if noun == "power" else "name"
    listings = Counter(name.casefold() for name, _ in prices)
    for index, (name, price) in enumerate(prices):
        card = f"the {noun} {name.replace('_', ' ') if noun == 'power' else name!r}"
        if listings[name.casefold()] > 1:
            raise BadOptions(f"The catalogue lists {card} twice.", option=f"{at}.{index}.{name_field}")
        if price > currency:
            raise BadOptions(
                f"Nobody can afford {card}: it costs {price}, of {currency} coins.",
                option=f"{at}.{index}.price",
            )


def _check_name(name: str, noun: str, at: str) -> None:
    if not _NAME.fullmatch(name):
        raise BadOptions(
            f"A {noun}'s name is 1 to 24 letters, digits, spaces, hyphens and apostrophes: {name[:40]!r}.",
            option=at,
        )


def _check_body(card: BodyCard, at: str) -> None:
    _check_name(card.name, "body", f"{at}.name")
    body = f"The body {card.name!r}"
    ((commonest, count),) = Counter(card.shape).most_common(1)
    if count > 1:
        raise BadOptions(f"{body} overlaps itself at {list(commonest)}.", option=f"{at}.shape")
    if not _is_one_piece(card.shape, _around):
        raise BadOptions(
            f"{body} is in separate pieces. Its cells must touch, by a side or a corner.",
            option=f"{at}.shape",
        )
    if (card.near == "centre") != (card.centre is not None):
        raise BadOptions(
            f"{body} needs near misses at its centre and a centre, or neither.", option=f"{at}.centre"
        )
    if card.centre in card.shape:
        raise BadOptions(f"{body} overlaps its own centre, which must be empty.", option=f"{at}.centre")
    if card.centre and set(card.shape).isdisjoint(_around(card.centre)):
        raise BadOptions(f"{body} doesn't touch its centre.", option=f"{at}.centre")


def _around(point: tuple[int, int]) -> list[tuple[int, int]]:
    return [(point[0] + dx, point[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
