"""What comes of each move, and who is told."""

from collections.abc import Iterator
from typing import assert_never

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.evolve import TURNS_PER_COIN
from farside.games.celestial_bodies.grid import Cell, Grid, Reach, neighbours
from farside.games.celestial_bodies.offers import placeable, placings
from farside.games.celestial_bodies.powers import LASTING, SCAN_FOR, SPOILS, Ability
from farside.games.celestial_bodies.reports import bodies_at, charted, near_miss_cause
from farside.games.celestial_bodies.shapes import as_bits, covered, outlines
from farside.games.celestial_bodies.state import (
    BLANK,
    Body,
    Report,
    State,
    grid_of,
    has_power,
    seats_in_play,
    secrets_of,
    shop_of,
)
from farside.games.kit import Seat, Table, Told, cell_name, private, public, random_move

Events = Iterator[Told[e.Event]]


def set_up(table: Table[State]) -> Events:
    for seat in seats_in_play(table.truth):
        yield private(seat, e.Funded(seat, table.truth.currency))


def decide(version: int, table: Table[State], seat: Seat, move: m.Move) -> Events:
    return probe(table, seat, move) if isinstance(move, m.Probe) else _prepare(version, table, seat, move)


def _prepare(version: int, table: Table[State], seat: Seat, move: m.Preparation) -> Events:
    match move:
        case m.PickUp():
            yield private(seat, e.HandChanged(seat, move.body))
        case m.Place():
            held = secrets_of(table.truth, seat).held
            assert held, "placing is offered only with a body in hand"
            yield from place(version, table.truth, seat, shop_of(table.truth).body(held.name), move)
        case m.SampleGalaxy():
            yield from _sample_galaxy(version, table, seat)
        case m.PutBack():
            yield private(seat, e.HandChanged(seat, None))
        case m.BuyPower():
            yield private(seat, e.PowerGained(seat, move.power, shop_of(table.truth).power(move.power).price))
        case m.HideNextHit() | m.FakeNextMiss():
            yield private(seat, e.Armed(seat, move))
        case m.Disarm():
            yield private(seat, e.Armed(seat, None))
        case m.FinishSpending():
            yield public(e.SpendingFinished(seat))
            yield from _start_probing_if_ready(table)
        case m.Scan():
            yield from scan(table.truth, seat, move)
        case _:
            assert_never(move)


def resign(table: Table[State], seat: Seat) -> Events:
    if seat not in table.truth.out:
        yield public(e.Withdrew(seat))
        yield from _start_probing_if_ready(table)


def _start_probing_if_ready(table: Table[State]) -> Events:
    if table.truth.phase == "spending" and not table.truth.spending:
        yield public(e.ProbingStarted(table.dice("first player").pick(seats_in_play(table.truth))))


def _sample_galaxy(version: int, table: Table[State], seat: Seat) -> Events:
    dice = table.dice(f"sample/{seat}")
    while cards := list(placeable(table.truth, seat)):
        card = dice.pick(cards)
        move = random_move(placings(table.truth, seat, card), dice)
        assert isinstance(move, m.Place)
        yield from place(version, table.truth, seat, card, move)


def place(version: int, truth: State, seat: Seat, card: BodyCard, move: m.Place) -> Events:
    taken = as_bits(cell for other in secrets_of(truth, seat).bodies for cell in other.cells)
    body = body_of(grid_of(truth), card, move, taken)
    yield private(seat, e.Placed(seat, body, cell_name(move.cell, truth.width), card.price))
    if version >= 2:
        for other in _bodies_beside(truth, seat, body.cells):
            if other.near == "adjacent" and shop_of(truth).body(other.name).near == "attachable":
                yield private(seat, e.Attached(seat, other.cells[0]))
    if card.special == "false_report":
        yield private(seat, e.PowerGained(seat, "false_report", 0))


def body_of(grid: Grid, card: BodyCard, move: m.Place, taken: int) -> Body:
    """`taken` has a bit for each cell of the galaxy's other bodies."""
    outline = outlines(card)[move.turns]
    cells = covered(grid, outline.cells, move.cell)
    centres = covered(grid, [outline.centre], move.cell, move.shift) if outline.centre else ()
    return Body(
        card.name,
        cells,
        near=_reach(grid, card, cells, taken),
        centre=centres[0] if centres else None,
        image=() if move.shift == "none" else covered(grid, outline.cells, move.cell, move.shift),
        pays_in=TURNS_PER_COIN if card.special == "income" else 0,
    )


def _reach(grid: Grid, card: BodyCard, cells: tuple[Cell, ...], taken: int) -> Reach | None:
    if card.near == "attachable":
        beside = (other for cell in cells for other in neighbours(grid, "orthogonal", cell))
        return "orthogonal" if any(taken >> other & 1 for other in beside) else "adjacent"
    return None if card.near == "centre" else card.near


def _bodies_beside(truth: State, seat: Seat, cells: tuple[Cell, ...]) -> list[Body]:
    beside = {other for cell in cells for other in neighbours(grid_of(truth), "orthogonal", cell)}
    return [body for body in secrets_of(truth, seat).bodies if beside.intersection(body.cells)]


def scan(truth: State, seat: Seat, move: m.Scan) -> Events:
    # A won scan goes first. If its public count stood still, that would show a purchase.
    power = SCAN_FOR[move.line]
    won = power in truth.won[seat]
    yield public(e.Scanned(seat, move.target, move.line, move.cell, cell_name(move.cell, truth.width), won))
    if not won:
        yield private(seat, e.PowerSpent(seat, power))
    yield public(charted(truth, move.target, grid_of(truth).line(move.line, move.cell)))


def probe(table: Table[State], seat: Seat, move: m.Probe) -> Events:
    truth, target, cell = table.truth, move.target, move.cell
    galaxy = secrets_of(truth, target)
    real, apparent = bodies_at(galaxy.bodies, cell)
    cause = near_miss_cause(truth, galaxy.bodies, cell)
    if_empty: Report = "miss" if cause is None else "near_miss"
    felled = real if real and _is_last_cell(truth.probes[target], real, cell) else None

    # From here on a lie is only a name or the lack of one, so it makes the very event that the truth would.
    name = apparent.name if apparent else None
    lie = None if felled else galaxy.armed
    lying = lie is not None and isinstance(lie, m.HideNextHit) == bool(name)
    if lying:
        name = lie.body if isinstance(lie, m.FakeNextMiss) else None
    naming = _means_of(truth, seat, "kind_reports") if name else None
    told_name = name if naming else None
    yield public(
        e.Probed(seat, target, cell, cell_name(cell, truth.width), "hit" if name else if_empty, told_name)
    )

    if naming:
        yield from _use(seat, naming)
    if lying:
        yield private(target, e.Lied(target, cell, if_empty if name else "hit"))
    if cause is not None and not real and cause not in galaxy.grazed:
        yield private(target, e.Grazed(target, cause))
    if felled:
        yield from _fall(table, seat, move, felled)
        if table.truth.phase == "over":
            return
    own = secrets_of(truth, seat)
    if not truth.second_probe and (again := _means_of(table.truth, seat, "double_probe")):
        yield public(e.ProbesAgain(seat))
        yield from _use(seat, again)
    elif stars := [body.pays_in for body in own.bodies if body.pays_in]:
        yield private(seat, e.Shone(seat, stars.count(1)))


def _means_of(truth: State, seat: Seat, lasting: Ability) -> Ability | None:
    """The lasting ability if the seat has it, or else a single use of it."""
    if has_power(truth, seat, lasting):
        return lasting
    return LASTING[lasting] if has_power(truth, seat, LASTING[lasting]) else None


def _use(seat: Seat, ability: Ability) -> Events:
    if ability not in LASTING:
        yield private(seat, e.PowerSpent(seat, ability))


def _is_last_cell(record: str, body: Body, cell: Cell) -> bool:
    return [other for other in body.cells if record[other] == BLANK] == [cell]


def _fall(table: Table[State], seat: Seat, move: m.Probe, body: Body) -> Events:
    target, special = move.target, shop_of(table.truth).body(body.name).special
    yield public(e.Fell(seat, target, body.name, move.cell, len(body.cells)))
    # Only what was won counts here: a prize withheld for a bought copy would show the purchase.
    if special in SPOILS and not (special in LASTING and special in table.truth.won[seat]):
        yield public(e.PowerWon(seat, special))
    if special == "beacon":
        touching = {other for cell in body.cells for other in neighbours(grid_of(table.truth), "all", cell)}
        yield public(charted(table.truth, target, touching))
    for earner, ability in ((seat, "bounty"), (target, "salvage")):
        if coins := secrets_of(table.truth, earner).powers.count(ability):
            yield private(earner, e.Earned(earner, coins))
    if all(each.fallen for each in secrets_of(table.truth, target).bodies):
        yield public(e.Eliminated(target))
