"""Written pairs for the leak check: secrets that random twins seldom single out."""

from collections.abc import Callable, Mapping

from farside.games.kit import PUBLIC, Stage, Twins, sealed
from farside.games.star_charts import events as e
from farside.games.star_charts import markers as k
from farside.games.star_charts import moves as m
from farside.games.star_charts.hexes import Cell, star_map

RED, BLUE = 0, 1
_SPACE = star_map(3, 2)
F3, F4, G3, F9, F10 = (_SPACE.named[name] for name in ("F3", "F4", "G3", "F9", "F10"))
"""Red's home world is F2 and Blue's is F10."""
_PRIVATE = {"charts": "private", "replicators": True}


def _deal(stage: Stage, first: Mapping[Cell, str], second: Mapping[Cell, str] | None = None) -> None:
    """Every marker that isn't named is a Nebula."""
    layers = (
        "".join(each.get(cell, k.NEBULA) for cell in range(_SPACE.size)) for each in (first, second or {})
    )
    stage.given(sealed(e.Dealt(*layers)))


def _next_round(stage: Stage) -> None:
    stage.play(RED, m.EndTurn())
    stage.play(BLUE, m.EndTurn())


def _buy_technology(stage: Stage) -> None:
    _next_round(stage)
    _next_round(stage)
    stage.play(RED, m.BuyTechnology())


def _look_and_leave(stage: Stage, twin: bool) -> None:
    _deal(stage, {F3: k.DANGER if twin else k.PLANET})
    _buy_technology(stage)
    stage.play(RED, m.Look(1, F3), m.Leave(), m.EndTurn())


def _lay_a_second_marker(stage: Stage, twin: bool) -> None:
    _deal(stage, {F3: k.PLANET}, {F3: k.SUPERNOVA if twin else k.MINERALS})
    stage.play(RED, m.Fly(1, F3), m.EndTurn())


def _read_a_map_beside_an_own_hex(stage: Stage, twin: bool) -> None:
    _deal(stage, {F4: k.REGIONAL_MAP}, {F3: k.DANGER if twin else k.SPACE_WRECK})
    stage.play(RED, m.Fly(1, F3))
    _next_round(stage)
    stage.play(RED, m.Fly(1, F4))


def _explore(marker: str, twins_marker: str) -> Callable[[Stage, bool], None]:
    """Red's three scouts move, and the last of them finds one marker or the other."""

    def script(stage: Stage, twin: bool) -> None:
        _deal(stage, {F3: twins_marker if twin else marker})
        left, _, right = _SPACE.home_hexes[RED]
        stage.play(RED, m.Fly(1, left), m.Fly(2, right), m.Fly(3, F3))

    return script


def _be_pushed(stage: Stage, twin: bool) -> None:
    _deal(stage, {F3: k.LOST_IN_SPACE, G3 if twin else F4: k.SUPERNOVA})
    stage.play(RED, m.Fly(1, F3))


def _stand_beside_a_supernova(stage: Stage, twin: bool) -> None:
    _deal(stage, {F9: k.SUPERNOVA if twin else k.NEBULA, F3: k.SUPERNOVA if twin else k.PLANET})
    _next_round(stage)


def _find_the_far_end(stage: Stage, twin: bool) -> None:
    _deal(stage, {F3: k.WARP_POINTS[0], F9: k.WARP_POINTS[twin]})
    stage.play(RED, m.Fly(1, F3), m.EndTurn())
    stage.play(BLUE, m.Fly(1, F9), m.EndTurn())
    stage.play(RED, m.EndTurn())
    stage.play(BLUE, m.Fly(1, F10), m.EndTurn())


_ALL, _NOT_RED = (RED, BLUE, PUBLIC), (BLUE, PUBLIC)

PAIRS = (
    Twins("A marker that is looked at and left stays a secret", _look_and_leave, _NOT_RED),
    Twins("Not even its explorer knows a hex's second marker", _lay_a_second_marker, _ALL),
    Twins("A Regional Map skips its reader's own second markers", _read_a_map_beside_an_own_hex, _ALL),
    Twins(
        "A lost scout doesn't show what took it",
        _explore(k.DANGER, k.BLACK_HOLE),
        _NOT_RED,
        options=_PRIVATE,
        dice={"black hole/0": [9]},
    ),
    Twins(
        "A Black Hole that spares a scout goes unnoticed",
        _explore(k.NEBULA, k.BLACK_HOLE),
        _NOT_RED,
        options=_PRIVATE,
        dice={"black hole/0": [0]},
    ),
    Twins(
        "Cargo that isn't hooked goes unnoticed", _explore(k.NEBULA, k.MINERALS), _NOT_RED, options=_PRIVATE
    ),
    Twins("A Regional Map is read unnoticed", _explore(k.NEBULA, k.REGIONAL_MAP), _NOT_RED, options=_PRIVATE),
    Twins("A pusher may choose a Supernova that they don't know", _be_pushed, _ALL, options=_PRIVATE),
    Twins(
        "A scout may fly at a Supernova that it doesn't know",
        _stand_beside_a_supernova,
        _ALL,
        options=_PRIVATE,
    ),
    Twins(
        "A Warp Point that a rival charted leads nowhere", _find_the_far_end, (RED, PUBLIC), options=_PRIVATE
    ),
)
