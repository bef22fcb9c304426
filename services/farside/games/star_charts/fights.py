"""The fights at the end of a turn."""

from farside.games.kit import Seat, Table, public
from farside.games.star_charts import events as e
from farside.games.star_charts.events import Events
from farside.games.star_charts.exploration import DIE, lose, place, witnessed
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import ASTEROIDS, DOOMSDAY_MACHINE, GALACTIC_CAPITAL
from farside.games.star_charts.state import State, scouts_at

HIT_ON = 4
HIT_ON_IN_ASTEROIDS = 3
MACHINE_DICE = 2
MACHINE_HULL = 3


def fights(table: Table[State]) -> Events:
    """Hex by hex, the mover meets each enemy in seat order, and whoever is left meets a Doomsday Machine."""
    truth = table.truth
    order = sorted(range(len(truth.empires)), key=lambda seat: seat != truth.turn)
    for cell in _contested(truth):
        while len(sides := [seat for seat in order if scouts_at(table.truth, seat, cell)]) > 1:
            yield from fight(table, cell, sides[0], sides[1])
        for seat in sides:
            while DOOMSDAY_MACHINE in table.truth.terrain[cell] and scouts_at(table.truth, seat, cell):
                yield from fight(table, cell, seat, None)


def _contested(truth: State) -> list[Cell]:
    holders: dict[Cell, Seat] = {}
    cells = {
        scout.cell
        for seat, empire in enumerate(truth.empires)
        for scout in empire.scouts
        if holders.setdefault(scout.cell, seat) != seat or DOOMSDAY_MACHINE in truth.terrain[scout.cell]
    }
    return sorted(cell for cell in cells if GALACTIC_CAPITAL not in truth.terrain[cell])


def fight(table: Table[State], cell: Cell, seat: Seat, enemy: Seat | None) -> Events:
    """Both sides fire at once until one is gone. No `enemy` is a Doomsday Machine, with its hull whole."""
    hit_on = HIT_ON_IN_ASTEROIDS if ASTEROIDS in table.truth.terrain[cell] else HIT_ON
    dice, hull, here = table.dice(f"fight/{cell}"), MACHINE_HULL, place(table.truth, seat, cell)
    while True:
        truth = table.truth
        ours = len(scouts_at(truth, seat, cell))
        theirs = MACHINE_DICE * (hull > 0) if enemy is None else len(scouts_at(truth, enemy, cell))
        if not ours or not theirs:
            return
        shots, answers = (tuple(dice.roll(DIE) for _ in range(count)) for count in (ours, theirs))
        yield witnessed(truth, cell, e.Fired(*here, shots, enemy, answers, hit_on))
        hits, wounds = (sum(roll <= hit_on for roll in rolls) for rolls in (shots, answers))
        if enemy is not None:
            yield from _losses(truth, enemy, cell, hits)
        elif (hull := hull - hits) <= 0:
            yield public(e.MachineDestroyed(*here))
        yield from _losses(truth, seat, cell, wounds)


def _losses(truth: State, seat: Seat, cell: Cell, hits: int) -> Events:
    """Scouts that tow nothing go first, from the highest number down."""
    for scout in sorted(scouts_at(truth, seat, cell), key=lambda each: (each.cargo, -each.number))[:hits]:
        yield lose(truth, seat, scout)
