import pytest

from farside.games.deep_scan import events as e
from farside.games.deep_scan.moves import DeepScan, Keep, MoveShip, Navigate, PlaceShip, SurfaceScan
from farside.games.kit import public
from tests.games.deep_scan.test_rules import BLUE, GAME, GREEN, HERE, LEFT, RED, table


@pytest.mark.parametrize(
    ("scene", "move", "reason"),
    [
        (
            table((2, 8, 12), [BLUE], hand=(1, 3, 4)),
            Navigate((4, 3, 1)),
            "Atmosphere at E takes exactly 8, and a rival is ahead, so you must also make their 2. "
            "Your hand can't make 2.",
        ),
        (table(), Navigate((4,)), "Orbit at E takes exactly 3. Playing 4 doesn't do that."),
        (table(), Navigate((2, 1)), "You don't hold those cards."),
        (table(hand=(2, 1)), Navigate((1, 2)), "List the cards highest first."),
        (table(chips=[BLUE, RED]), Navigate((4, 3, 2)), "Two rivals have chips on planet E"),
        (table().given(public(e.Collected(HERE, (RED, RED)))), Navigate((3,)), "has been collected"),
        (table().given(public(e.Researched(GREEN))), DeepScan(LEFT), "you have one left"),
        (table(), SurfaceScan(0), "Fly to planet A first"),
        (table(), MoveShip(0), "From E, that is B, D, F or H."),
        (table(), MoveShip(HERE), "at planet E already"),
        (table(), PlaceShip(0), "started already"),
        (table(), Keep(LEFT), "only after a landing"),
        (table().given(public(e.PairOpened(GREEN, BLUE, HERE))), MoveShip(1), "First choose which canister"),
    ],
)
def test_a_move_that_is_not_offered_has_its_reason(scene, move, reason):
    assert not scene.allows(GREEN, move)
    assert reason in GAME.why_not(scene.view(GREEN), GREEN, move)


@pytest.mark.parametrize(
    ("seat", "move"), [(BLUE, MoveShip(1)), (GREEN, MoveShip(99)), (GREEN, DeepScan(-1))]
)
def test_the_stock_line_serves_out_of_turn_and_for_no_such_piece(seat, move):
    assert GAME.why_not(table().view(seat), seat, move) is None
