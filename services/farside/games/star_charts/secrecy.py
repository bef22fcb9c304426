"""What the rule book keeps secret, and what each move reveals. The leak check holds the rules to this."""

from collections import Counter
from collections.abc import Iterable

from farside.games.kit import (
    PUBLIC,
    Facts,
    Seat,
    Secrecy,
    Secret,
    Table,
    Told,
    Viewer,
    private,
    public,
    shared,
)
from farside.games.star_charts import markers as k
from farside.games.star_charts import moves as m
from farside.games.star_charts.exploration import BLACK_HOLE_TAKES_FROM, DIE, face_down
from farside.games.star_charts.fights import HIT_ON, HIT_ON_IN_ASTEROIDS
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.movement import Chart
from farside.games.star_charts.state import State, charters, is_charted, is_private, scout_of

FIGHT_DICE = 100
"""More than any fight takes."""


def reveals(table: Table[State], seat: Seat, move: m.Move | str) -> Facts:
    truth = table.truth
    match move:
        case m.Look(_, cell):
            yield private(seat, {"that one marker": face_down(truth, cell)})
        case m.Reveal() if truth.looking_at is not None:
            yield from _flip(truth, seat, truth.looking_at)
        case m.Fly(scout, cell):
            yield from _enter(table, seat, cell, came_from=scout_of(truth, seat, scout).cell)
        case m.Push(cell) if truth.astray:
            yield from _enter(table, truth.turn, cell, came_from=truth.astray.cell)
        case m.Hook(scout):
            yield _stop(truth.terrain[scout_of(truth, seat, scout).cell])
        case m.EndTurn():
            yield from _end_turn(table)


def _flip(truth: State, seat: Seat, cell: Cell) -> Facts:
    marker = face_down(truth, cell)
    flipped = {"the flipped marker": (marker, truth.terrain[cell])}
    yield private(seat, flipped) if is_private(truth) else public(flipped)
    if marker == k.REGIONAL_MAP:
        around = [face_down(truth, other) for other in Chart(truth, seat).face_down_beside(cell)]
        yield private(seat, {"with a Regional Map, those around": around})


def _enter(table: Table[State], seat: Seat, cell: Cell, came_from: Cell) -> Facts:
    truth = table.truth
    marker = "" if is_charted(truth, seat, cell) else face_down(truth, cell)
    if marker:
        yield from _flip(truth, seat, cell)
    terrain = truth.terrain[cell] + ("" if charters(truth, cell) else marker)
    roll = table.dice(f"black hole/{seat}").roll(DIE) if k.BLACK_HOLE in terrain else 0
    if roll:
        yield _for_charters(truth, cell, {"a Black Hole's die": roll}, seat)
    if marker == k.LOST_IN_SPACE:
        yield public({"what befalls the scout": "astray"})
    elif k.SUPERNOVA in terrain and marker != k.DANGER:
        yield public({"what befalls the scout": "bounced"})
        yield _stop(truth.terrain[came_from])
    elif marker == k.DANGER or roll >= BLACK_HOLE_TAKES_FROM:
        yield public({"what befalls the scout": "lost"})
    else:
        yield _stop(terrain)


def _stop(terrain: str) -> Told[dict[str, object]]:
    return public({"planets and pirates met": (k.PLANET in terrain, terrain.count(k.SPACE_PIRATES))})


def _end_turn(table: Table[State]) -> Facts:
    truth = table.truth
    yield from (_stop(truth.terrain[scout.cell]) for scout in truth.empires[truth.turn].scouts)
    sides = Counter(cell for empire in truth.empires for cell in {scout.cell for scout in empire.scouts})
    for cell in sorted(sides):
        terrain = truth.terrain[cell]
        yield public({"a Capital's peace and income": k.GALACTIC_CAPITAL in terrain})
        if sides[cell] > 1 or k.DOOMSDAY_MACHINE in terrain:
            dice, hit_on = (
                table.dice(f"fight/{cell}"),
                HIT_ON_IN_ASTEROIDS if k.ASTEROIDS in terrain else HIT_ON,
            )
            rolls = [dice.roll(DIE) for _ in range(FIGHT_DICE)]
            hits = [roll <= hit_on for roll in rolls]
            yield public({"how a fight goes": (terrain.count(k.DOOMSDAY_MACHINE), hits)})
            yield _for_charters(truth, cell, {"a fight's dice": rolls})


def _for_charters(truth: State, cell: Cell, facts: dict[str, object], *more: Seat) -> Told[dict[str, object]]:
    return shared([*charters(truth, cell), *more], facts) if is_private(truth) else public(facts)


def who_sees_terrain(truth: State, cell: Cell) -> Iterable[Viewer]:
    """A hex that nobody has charted is known to hold no face-up marker."""
    return (is_private(truth) and charters(truth, cell)) or [PUBLIC]


SECRECY = Secrecy(
    Secret(
        "first markers",
        "first[*]",
        dice=["markers", "home"],
        known_to=lambda truth, cell: [PUBLIC] if truth.first[cell] == k.NOTHING else [],
    ),
    Secret(
        "second markers",
        "second[*]",
        known_to=lambda truth, cell: [PUBLIC] if truth.second[cell] == k.NOTHING else [],
    ),
    Secret("looks", "seen[seat]"),
    Secret("private charts", "terrain[*]", known_to=who_sees_terrain),
    Secret("dice", dice=["black hole", "fight"]),
    reveals=reveals,
)
