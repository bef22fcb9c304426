"""Written pairs for the leak check: secrets that random twins seldom single out."""

from farside.games.deep_scan import events as e
from farside.games.deep_scan.moves import DeepScan, Keep, PlaceShip, Research, SurfaceScan
from farside.games.deep_scan.pieces import Cubes
from farside.games.deep_scan.rules import collect, look_inside
from farside.games.kit import PUBLIC, Stage, Twins, private, public, sealed

RED, BLUE = 0, 1


def _both_at_the_first_planet(stage: Stage, left: Cubes, right: Cubes) -> None:
    stage.given(sealed(e.CanistersFilled((left, right, *stage.truth.cubes[2:]))))
    stage.play(RED, PlaceShip(0))
    stage.play(BLUE, PlaceShip(0))


def _shake(stage: Stage, twin: bool) -> None:
    _both_at_the_first_planet(stage, "gb" if twin else "ww", "b")
    stage.play(RED, SurfaceScan(0))


def _open_one(stage: Stage, twin: bool) -> None:
    _both_at_the_first_planet(stage, "wg", "ggb" if twin else "w")
    stage.play(RED, DeepScan(0))


def _be_given_one(stage: Stage, twin: bool) -> None:
    _both_at_the_first_planet(stage, "wg", "ggb" if twin else "w")
    stage.given(public(e.PairOpened(RED, BLUE, 0)), *(look_inside(stage.truth, RED, c) for c in (0, 1)))
    stage.play(RED, Keep(0))
    stage.play(RED, Research())


def _pick_in_a_survey(stage: Stage, twin: bool) -> None:
    _both_at_the_first_planet(stage, "wg", "ggb" if twin else "w")
    stage.given(*(public(e.Navigated(seat, 0, (), 1)) for seat in (RED, BLUE, RED)))
    stage.given(*collect(stage.truth, 0))
    stage.play(RED, Keep(0))


def _resign_a_hand(stage: Stage, twin: bool) -> None:
    for seat in range(3):
        stage.play(seat, PlaceShip(0))
    stage.given(public(e.Drew(BLUE, 2)), private(BLUE, e.CardsSeen(BLUE, (1, 4) if twin else (4, 1))))
    stage.resign(BLUE)


PAIRS = (
    Twins("A shake gives the count, and no colour", _shake, [RED, BLUE, PUBLIC]),
    Twins("A deep scan says nothing of the planet's other canister", _open_one, [RED, BLUE, PUBLIC]),
    Twins("Whoever is given a canister doesn't see inside", _be_given_one, [BLUE, PUBLIC]),
    Twins("A survey's pick shows nothing", _pick_in_a_survey, [RED, BLUE, PUBLIC], options={"survey": True}),
    Twins("A discarded hand doesn't show the order it was drawn in", _resign_a_hand, [RED, PUBLIC], seats=3),
)
