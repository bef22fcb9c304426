import pytest

from farside.games import deep_scan
from farside.games.deep_scan import events as e
from farside.games.deep_scan import pieces
from farside.games.deep_scan.moves import (
    DeepScan,
    Keep,
    MoveShip,
    Navigate,
    PlaceShip,
    Research,
    SurfaceScan,
)
from farside.games.deep_scan.scoring import score
from farside.games.deep_scan.state import Options
from farside.games.kit import PUBLIC, Dice, private, public, put, sealed
from farside.games.kit.testing import Scene

GAME = deep_scan.DeepScan()
GREEN, BLUE, RED = 0, 1, 2
HERE, LEFT, RIGHT = 4, 8, 9
CUBES = ("g",) * 8 + ("wgb", "bb") + ("g",) * 8
LOWEST_CARDS = {"deck": [0] * 9}


def dealt(seat, *cards):
    return [public(e.Drew(seat, len(cards))), private(seat, e.CardsSeen(seat, cards))]


def table(numbers=(3, 5, 9), chips=(), hand=(4, 3, 2), **options):
    """Three ships at the centre, and Green to play with two actions."""
    return Scene(GAME, Options(**options), 3, LOWEST_CARDS).given(
        sealed(e.CanistersFilled(CUBES)),
        public(e.PlanetsLaid(put(pieces.PLANET_CARDS, HERE, numbers))),
        *(public(e.ShipPlaced(seat, HERE)) for seat in (GREEN, BLUE, RED)),
        *(public(e.Navigated(seat, HERE, (), numbers[stage])) for stage, seat in enumerate(chips)),
        *dealt(GREEN, *hand),
        public(e.TurnStarted(GREEN, 1)),
    )


def all_but_here_collected(scene):
    return scene.given(*(public(e.Collected(p, (RED, RED))) for p in pieces.PLANETS if p != HERE))


@pytest.mark.parametrize(
    ("numbers", "chips", "cards", "legal"),
    [
        ((3, 5, 9), [BLUE], (3, 2), True),
        ((3, 5, 9), [BLUE], (4, 1), False),
        ((3, 5, 9), [GREEN], (4, 1), True),
        ((4, 5, 9), [BLUE], (4, 3, 2), True),
        ((3, 5, 9), [BLUE], (4, 3, 2), False),
        ((3, 5, 9), [BLUE, BLUE], (4, 3, 2), True),
        ((1, 5, 9), [BLUE, GREEN], (3, 3, 3), True),
        ((3, 5, 9), [BLUE, RED], (4, 3, 2), False),
        ((1, 5, 9), [GREEN, BLUE], (3, 3, 3), False),
        ((1, 5, 9), [GREEN, BLUE], (4, 3, 2), True),
        ((3, 5, 9), [], (4,), False),
    ],
)
def test_navigation(numbers, chips, cards, legal):
    assert table(numbers, chips, hand=cards).allows(GREEN, Navigate(cards)) is legal


def test_two_rivals_chips_shut_a_third_player_out_whatever_the_hand():
    offers = table(chips=[BLUE, RED], hand=(4, 3, 2, 1) * 4).offers(GREEN)
    assert not any(isinstance(offer, Navigate) for offer in offers)


def test_set_up_seals_the_canisters_and_lays_the_planets():
    filled, laid, placing = Scene(GAME, Options(), 2).start()
    cubes = filled.event.cubes
    assert filled == sealed(e.CanistersFilled(cubes))
    assert sorted(map(len, cubes)) == [1] * 6 + [2] * 7 + [3] * 5
    assert sorted("".join(cubes)) == ["b"] * 14 + ["g"] * 14 + ["w"] * 7
    assert all(list(inside) == sorted(inside, key="wgb".index) for inside in cubes)
    assert (laid.to, sorted(laid.event.planets)) == ("public", sorted(pieces.PLANET_CARDS))
    assert placing == public(e.PlacingStarted(0))


def test_a_canisters_number_says_nothing_of_its_size():
    scene = Scene(GAME, Options(), 2)
    deals = [scene.start()[0].event.cubes for _ in range(40)]
    assert all({len(cubes[canister]) for cubes in deals} == {1, 2, 3} for canister in pieces.CANISTERS)


def test_ships_are_placed_in_seat_order_and_then_hands_are_dealt():
    scene = Scene(GAME, Options(), 2, {"deal/0": [0] * 5, "deal/1": [-1] * 5, "deck": [0]})
    scene.start()
    assert scene.offers(1) == ()
    assert scene.play(0, PlaceShip(7)) == [public(e.ShipPlaced(0, 7)), public(e.PlacingStarted(1))]
    assert scene.play(1, PlaceShip(7)) == [
        public(e.ShipPlaced(1, 7)),
        *dealt(0, 1, 1, 1, 1, 1),
        *dealt(1, 4, 4, 4, 4, 4),
        public(e.TurnStarted(0, 1)),
        *dealt(0, 1),
    ]
    assert scene.view(1).hands == ((), (4, 4, 4, 4, 4))
    assert (scene.view(PUBLIC).hands, scene.view(PUBLIC).hand_sizes) == (((), ()), (6, 5))


def test_a_turn_offers_every_action_and_only_to_the_seat_in_turn():
    scene = table(hand=(3, 2, 1))
    assert scene.offers(GREEN) == (
        *(Navigate((3,)), Navigate((2, 1))),
        *(MoveShip(1), MoveShip(3), MoveShip(5), MoveShip(7), Research()),
        *(SurfaceScan(LEFT), SurfaceScan(RIGHT), DeepScan(LEFT), DeepScan(RIGHT)),
    )
    assert scene.offers(BLUE) == ()


def test_ships_move_along_rows_and_columns_without_wrapping():
    scene = table().given(public(e.ShipPlaced(GREEN, 2)))
    assert [offer.planet for offer in scene.offers(GREEN) if isinstance(offer, MoveShip)] == [1, 5]
    assert scene.play(GREEN, MoveShip(5)) == [public(e.ShipMoved(GREEN, 5))]


def test_a_surface_scan_tells_only_the_scanner_the_count():
    scene = table()
    assert scene.play(GREEN, SurfaceScan(LEFT)) == [
        public(e.SurfaceScanned(GREEN, LEFT)),
        private(GREEN, e.CubesCounted(LEFT, 3)),
    ]
    assert (scene.view(GREEN).counts[LEFT], scene.view(GREEN).cubes[LEFT]) == (3, None)
    assert not scene.allows(GREEN, DeepScan(LEFT))


def test_a_deep_scan_shows_only_the_scanner_the_cubes_and_takes_the_whole_turn():
    assert table().play(GREEN, DeepScan(LEFT)) == [
        public(e.DeepScanned(GREEN, LEFT)),
        private(GREEN, e.ContentsSeen(LEFT, "wgb")),
        public(e.TurnStarted(BLUE, 1)),
        *dealt(BLUE, 1),
    ]


def test_research_draws_a_card():
    assert table().play(GREEN, Research()) == [public(e.Researched(GREEN)), *dealt(GREEN, 1)]


def test_an_empty_deck_is_made_again_from_the_discards():
    scene = table(hand=(1,) * 12 + (2,) * 12 + (3,) * 18 + (4,) * 18)
    scene.play(GREEN, Navigate((3,)))
    assert scene.play(GREEN, Research()) == [
        public(e.Researched(GREEN)),
        public(e.Reshuffled()),
        *dealt(GREEN, 3),
        public(e.TurnStarted(BLUE, 1)),  # With no deck and no discards, Blue's draw gives nothing.
    ]


def test_a_lone_navigator_takes_both_canisters_unseen_and_the_chips_come_back():
    scene = table(chips=[GREEN, GREEN])
    assert scene.play(GREEN, Navigate((4, 3, 2))) == [
        public(e.Navigated(GREEN, HERE, (4, 3, 2), 9)),
        public(e.Collected(HERE, (GREEN, GREEN))),
    ]
    view = scene.view(GREEN)
    assert (view.chips[HERE], view.cubes[LEFT], view.counts[LEFT]) == ((), None, None)
    assert {type(offer) for offer in scene.offers(GREEN)} == {MoveShip, Research}


@pytest.mark.parametrize(("kept", "owners"), [(LEFT, (BLUE, GREEN)), (RIGHT, (GREEN, BLUE))])
def test_the_player_with_more_chips_chooses_even_out_of_turn(kept, owners):
    scene = table(chips=[BLUE, BLUE])
    assert scene.play(GREEN, Navigate((4, 3, 2))) == [
        public(e.Navigated(GREEN, HERE, (4, 3, 2), 9)),
        public(e.PairOpened(BLUE, GREEN, HERE)),
        private(BLUE, e.ContentsSeen(LEFT, "wgb")),
        private(BLUE, e.ContentsSeen(RIGHT, "bb")),
    ]
    assert (scene.offers(GREEN), list(GAME.waiting_for(scene.view(PUBLIC)))) == ((), [BLUE])
    assert scene.play(BLUE, Keep(kept)) == [public(e.Collected(HERE, owners))]
    assert (scene.truth.turn, scene.truth.actions_left) == (GREEN, 1)


def test_a_landing_with_the_last_action_ends_the_turn_only_after_the_choice():
    scene = table(chips=[BLUE, GREEN]).given(public(e.Researched(GREEN)))
    assert scene.play(GREEN, Navigate((4, 3, 2)))[-1] == private(GREEN, e.ContentsSeen(RIGHT, "bb"))
    assert scene.play(GREEN, Keep(LEFT)) == [
        public(e.Collected(HERE, (GREEN, BLUE))),
        public(e.TurnStarted(BLUE, 1)),
        *dealt(BLUE, 1),
    ]


def test_the_last_collection_opens_every_canister():
    scene = all_but_here_collected(table(chips=[GREEN, GREEN], round_limit=1))
    assert scene.play(GREEN, Navigate((4, 3, 2)))[-1] == public(e.CanistersRevealed(CUBES))
    result = GAME.standing(scene.truth)
    assert (result.scores, result.ranks, result.ending) == ((6, 0, 16), (2, 3, 1), "played_out")


def test_at_the_round_limit_uncollected_canisters_score_for_nobody():
    scene = all_but_here_collected(table(chips=[GREEN, GREEN], round_limit=1))
    scene.given(public(e.TurnStarted(RED, 1)))
    assert scene.play(RED, DeepScan(LEFT))[-1] == public(e.CanistersRevealed(CUBES))
    result = GAME.standing(scene.truth)
    assert (result.scores, result.ending) == ((0, 0, 16), "round_limit")


def test_black_scores_only_for_those_tied_for_the_most():
    result = score(["wwgbbb", "gggggbbb", "wggggbb"])
    assert (result.scores, result.ranks) == ((8, 8, 6), (1, 1, 3))
    assert result.notes == (
        "2 white, 1 green, 3 black (the most)",
        "0 white, 5 green, 3 black (the most)",
        "1 white, 4 green, 2 black (not the most, so no points)",
    )


def test_defaults_are_the_centre_a_move_and_the_first_canister():
    dice, scene = Dice(b"dice"), table(chips=[BLUE, BLUE])
    assert GAME.default(GAME.blank(Options(), 2), 0, dice) == PlaceShip(4)
    assert {GAME.default(scene.view(GREEN), GREEN, dice) for _ in range(30)} == set(
        map(MoveShip, (1, 3, 5, 7))
    )
    scene.play(GREEN, Navigate((4, 3, 2)))
    assert GAME.default(scene.view(BLUE), BLUE, dice) == Keep(LEFT)


def test_a_resigner_discards_in_an_order_that_tells_nothing_and_play_passes_on():
    scene = table(hand=(2, 4, 3))
    assert scene.resign(GREEN) == [
        public(e.Withdrew(GREEN, (4, 3, 2))),
        public(e.TurnStarted(BLUE, 1)),
        *dealt(BLUE, 1),
    ]
    scene.play(BLUE, DeepScan(LEFT))
    assert public(e.TurnStarted(BLUE, 2)) in scene.play(RED, DeepScan(LEFT))


def test_a_seat_that_resigns_before_placing_is_passed_over():
    scene = Scene(GAME, Options(), 3)
    scene.start()
    assert scene.resign(0) == [public(e.Withdrew(0, ())), public(e.PlacingStarted(1))]
    scene.play(1, PlaceShip(0))
    scene.play(2, PlaceShip(0))
    assert (scene.truth.turn, scene.truth.hand_sizes) == (1, (0, 6, 5))


def test_a_resigners_chips_neither_block_nor_share():
    scene = table(chips=[BLUE, BLUE], hand=(4, 4, 1))
    assert not scene.allows(GREEN, Navigate((4, 4, 1)))
    scene.resign(BLUE)
    assert scene.play(GREEN, Navigate((4, 4, 1)))[-1] == public(e.Collected(HERE, (GREEN, GREEN)))


def test_with_one_chip_each_beside_a_resigners_the_one_who_landed_chooses():
    scene = table(chips=[BLUE, RED])
    scene.resign(RED)
    assert scene.play(GREEN, Navigate((4, 3, 2)))[1] == public(e.PairOpened(GREEN, BLUE, HERE))


@pytest.mark.parametrize(("resigner", "taker"), [(BLUE, GREEN), (GREEN, BLUE)])
def test_if_either_sharer_resigns_during_the_choice_the_other_takes_both(resigner, taker):
    scene = table(chips=[BLUE, BLUE])
    scene.play(GREEN, Navigate((4, 3, 2)))
    assert scene.resign(resigner)[1] == public(e.Collected(HERE, (taker, taker)))


def test_a_third_seats_resignation_leaves_a_choice_open():
    scene = table(chips=[BLUE, BLUE])
    scene.play(GREEN, Navigate((4, 3, 2)))
    assert scene.resign(RED) == [public(e.Withdrew(RED, ()))]
    assert scene.offers(BLUE) == (Keep(LEFT), Keep(RIGHT))


def test_ending_early_opens_every_canister():
    scene = table()
    assert scene.run(GAME.end_early(scene)) == [public(e.CanistersRevealed(CUBES))]


def test_in_a_survey_a_shake_also_draws_a_card():
    assert table(survey=True).play(GREEN, SurfaceScan(LEFT)) == [
        public(e.SurfaceScanned(GREEN, LEFT)),
        private(GREEN, e.CubesCounted(LEFT, 3)),
        *dealt(GREEN, 1),
    ]


def test_in_a_survey_a_deep_scan_opens_both_canisters_and_draws_two_cards():
    scene = table(survey=True)
    scene.play(GREEN, DeepScan(RIGHT))
    assert scene.view(GREEN).cubes[LEFT : RIGHT + 1] == ("wgb", "bb")
    assert scene.view(GREEN).hands[GREEN] == (4, 3, 2, 1, 1)
    assert not any(scene.view(BLUE).cubes)
    assert scene.view(PUBLIC).opened_by[LEFT : RIGHT + 1] == ((GREEN,), (GREEN,))
    assert scene.truth.turn == BLUE


def test_in_a_survey_a_shared_pair_is_picked_from_without_a_look():
    scene = table(chips=[BLUE, BLUE], survey=True)
    assert scene.play(GREEN, Navigate((4, 3, 2)))[1:] == [public(e.PairShared(BLUE, GREEN, HERE))]
    scene.play(BLUE, Keep(RIGHT))
    assert scene.truth.owners[LEFT : RIGHT + 1] == (GREEN, BLUE)
    assert not any(scene.view(BLUE).cubes)
    assert not any(scene.truth.opened_by)


@pytest.mark.parametrize("hands", [(3, 5), (3, 4, 5), (3, 4, 5, 6, 7, 8)])
def test_staggered_hands_grow_with_the_seat(hands):
    scene = Scene(GAME, Options(staggered_hands=True), len(hands))
    scene.start()
    for seat in range(len(hands)):
        scene.play(seat, PlaceShip(HERE))
    assert scene.truth.hand_sizes == (hands[0] + 1, *hands[1:])
    assert GAME.standing(scene.truth).notes[-1].endswith(f"; dealt {hands[-1]} cards")
