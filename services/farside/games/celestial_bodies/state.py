"""The state. The truth and every view share one shape: a view has None for the secrets of others.

A state is packed and sent several times for each probe, so it holds little. Fields at their default are
left out, the standard shop is implied by the depth, and a colonised cell is a probed cell of a body.
"""

from typing import Literal

from farside.games.celestial_bodies.catalogue import SHOP_AT_DEPTH, Shop
from farside.games.celestial_bodies.grid import Cell, Grid, Reach
from farside.games.celestial_bodies.moves import Lie, Scan
from farside.games.celestial_bodies.powers import Ability
from farside.games.celestial_bodies.shapes import Outline, mask_to_bits
from farside.games.kit import Data, Seat, seats_from

Report = Literal["hit", "near_miss", "miss"]

# The public record has a character per cell.
BLANK, HOLE = ".", "#"
HIT, NEAR_MISS, MISS = "x", "n", "o"
OCCUPIED, EMPTY = "+", "-"
MARKS: dict[Report, str] = {"hit": HIT, "near_miss": NEAR_MISS, "miss": MISS}
_BLANKS = bytes(ord("1" if code == ord(BLANK) else "0") for code in range(256))


class Body(Data, frozen=True, omit_defaults=True):
    """A body on the board."""

    name: str
    cells: tuple[Cell, ...]
    near: Reach | None = None
    centre: Cell | None = None
    image: tuple[Cell, ...] = ()
    """Where it is reported to be, if that is somewhere else."""
    pays_in: int = 0
    """For a body that earns, its owner's turns until the next coin."""
    fallen: bool = False


class Held(Data, frozen=True):
    name: str
    outlines: tuple[Outline, ...]


class Secrets(Data, frozen=True, omit_defaults=True):
    """All that only a galaxy's owner knows."""

    coins: int
    bodies: tuple[Body, ...] = ()
    held: Held | None = None
    powers: tuple[Ability, ...] = ()
    """Bought, or gained with a body of one's own. An armed lie stays here until it is told."""
    cards: tuple[str, ...] = ()
    """The host's own powers that were ever bought."""
    armed: Lie | None = None
    lied_at: tuple[Cell, ...] = ()
    grazed: tuple[Cell, ...] = ()
    """The cells that have caused near misses."""


class State(Data, frozen=True, kw_only=True, omit_defaults=True):
    # What every probe changes comes first, where `replace` finds it soonest.
    probes: tuple[str, ...]
    """Each seat's public record."""
    turn: Seat
    probe_count: int
    last_probe: tuple[Seat, Cell] | None = None
    last_cells: tuple[Cell | None, ...] = ()
    """Where each galaxy was last probed."""

    phase: Literal["spending", "probing", "over"]
    spending: tuple[Seat, ...] = ()
    second_probe: bool = False
    last_scan: Scan | None = None
    out: tuple[Seat, ...] = ()
    named: tuple[tuple[Seat, Cell, str], ...] = ()
    """Hits whose report named a kind of body."""
    shown: tuple[tuple[Seat, Ability], ...] = ()
    """What a seat was seen to use without having won it, so it must have been bought."""

    # By seat.
    charts: tuple[str, ...]
    """What scans have reported. Empty until the first."""
    fallen: tuple[tuple[tuple[str, Cell], ...], ...]
    """Each lost body's name, with the cell of the probe that felled it."""
    won: tuple[tuple[Ability, ...], ...]
    scores: tuple[int, ...]
    secrets: tuple[Secrets | None, ...]

    depth: int
    width: int
    height: int
    currency: int
    copies: int
    shop: Shop | None = None
    """None for the standard shop of this depth."""


def grid_of(state: State) -> Grid:
    return Grid(state.width, state.height, state.depth)


def shop_of(state: State) -> Shop:
    return state.shop or SHOP_AT_DEPTH[state.depth]


def secrets_of(state: State, seat: Seat) -> Secrets:
    secrets = state.secrets[seat]
    assert secrets is not None, "rules read secrets only from the truth or their owner's view"
    return secrets


def seats_in_play(state: State) -> list[Seat]:
    return seats_from(0, len(state.probes), state.out)


def rivals_of(state: State, seat: Seat) -> list[Seat]:
    return [other for other in range(len(state.probes)) if other != seat and other not in state.out]


def cells_left(state: State, seat: Seat, body: Body) -> int:
    record = state.probes[seat]
    return 0 if body.fallen else [record[cell] for cell in body.cells].count(BLANK)


def blanks(record: str) -> str:
    """A mask of the cells that have no mark."""
    return record.encode().translate(_BLANKS).decode()


def unreported(state: State, seat: Seat) -> int:
    """The bits of a galaxy's cells that no probe or scan has reported on."""
    unprobed, chart = mask_to_bits(blanks(state.probes[seat])), state.charts[seat]
    return unprobed & mask_to_bits(blanks(chart)) if chart else unprobed


def is_seen_with(state: State, seat: Seat, power: Ability) -> bool:
    return power in state.won[seat] or (seat, power) in state.shown


def has_power(state: State, seat: Seat, power: Ability) -> bool:
    return power in state.won[seat] or power in secrets_of(state, seat).powers
