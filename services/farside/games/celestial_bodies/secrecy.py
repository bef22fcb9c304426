"""What the rule book keeps secret, and what each move reveals. The leak check holds the rules to this."""

from collections.abc import Iterable

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.grid import Cell, neighbours
from farside.games.celestial_bodies.reports import bodies_at, near_miss_cause
from farside.games.celestial_bodies.state import BLANK, State, grid_of, secrets_of, shop_of, unreported
from farside.games.kit import Facts, Seat, Secrecy, Secret, Table, public


def reveals(table: Table[State], seat: Seat, move: m.Move | str) -> Facts:
    match move:
        case m.Scan(target, line, cell):
            scanned = grid_of(table.truth).line(line, cell)
            yield public({"which cells are occupied": _occupied(table.truth, target, scanned)})
        case m.Probe(target, cell):
            yield from _probe(table.truth, seat, target, cell)


def _probe(truth: State, seat: Seat, target: Seat, cell: Cell) -> Facts:
    galaxy, powers = secrets_of(truth, target), {*truth.won[seat], *secrets_of(truth, seat).powers}
    body, image = bodies_at(galaxy.bodies, cell)
    falls = body and all(each == cell or truth.probes[target][each] != BLANK for each in body.cells)
    hit, lie = image and image.name, None if falls else galaxy.armed
    if lie:
        hit = (hit or lie.body) if isinstance(lie, m.FakeNextMiss) else None
    is_near = near_miss_cause(truth, galaxy.bodies, cell) is not None
    yield public({"hit, near miss or miss": "hit" if hit else "near miss" if is_near else "miss"})
    if hit and powers & {"kind_reports", "named_hit"}:
        yield public({"with the power, the kind hit": hit})
    if not truth.second_probe:
        yield public({"whether a second probe follows": bool(powers & {"double_probe", "second_probe"})})
    if body and falls:
        is_last = all(each.fallen or cell in each.cells for each in galaxy.bodies)
        yield public({"what falls": (body.name, len(body.cells), is_last)})
        if shop_of(truth).body(body.name).special == "beacon":
            touching = [other for each in body.cells for other in neighbours(grid_of(truth), "all", each)]
            standing = _occupied(truth, target, touching, at=cell)
            yield public({"the cells around a fallen nebula": standing})


def _occupied(truth: State, seat: Seat, cells: Iterable[Cell], at: Cell | None = None) -> dict[Cell, bool]:
    """Of the cells that have no report yet. A body that falls `at` a cell is gone, with its afterimage."""
    bodies = [body for body in secrets_of(truth, seat).bodies if at not in body.cells]
    news = [cell for cell in cells if unreported(truth, seat) >> cell & 1 and cell != at]
    return {cell: bool(bodies_at(bodies, cell)[1]) for cell in news}


SECRECY = Secrecy(
    Secret("galaxies", "secrets[seat].bodies", "secrets[seat].grazed", dice=["sample"]),
    Secret("kinds of body", "secrets[seat].bodies[*].name"),
    Secret("coins", "secrets[seat].coins"),
    Secret("bought powers", "secrets[seat].powers", "secrets[seat].cards"),
    Secret(
        "armed lies", "secrets[seat].armed", moves=[m.HideNextHit, m.FakeNextMiss, m.Disarm], unnoticed=True
    ),
    Secret("told lies", "secrets[seat].lied_at"),
    Secret(
        "purchases",
        "secrets[seat].held",
        moves=[m.PickUp, m.Place, m.PutBack, m.BuyPower, m.SampleGalaxy],
        unnoticed=True,
    ),
    reveals=reveals,
)
