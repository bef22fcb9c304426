"""The expert's choices, and the expectations that they rest on."""

from statistics import fmean

import pytest

from farside.games import deep_scan
from farside.games.deep_scan import events as e
from farside.games.deep_scan import network, pieces
from farside.games.deep_scan.appraisal import cards_and_draws, draws_for_run
from farside.games.deep_scan.bot import good_moves
from farside.games.deep_scan.moves import Keep, MoveShip, Navigate
from farside.games.deep_scan.planner import ExpertBot, candidates
from farside.games.deep_scan.stakes import OPENED, SHAKEN, UNSEEN, edge, expected_worths
from farside.games.deep_scan.state import Options
from farside.games.kit import Dice, private, public, sealed
from farside.games.kit.testing import Scene
from farside.games.offline import OfflineMatch
from tests.support.playthroughs import played

GAME = deep_scan.DeepScan()
ME, RIVAL = 0, 1
HERE, LEFT, RIGHT = 4, 8, 9
"""Its numbers are 2/7/11."""


def table(hand, chips=(), cubes=("g", "g"), seats=2, **options):
    """All ships at the centre, and two actions to spend. `chips` are (seat, planet)."""
    return Scene(GAME, Options(survey=True, **options), seats).given(
        sealed(e.CanistersFilled(("g",) * LEFT + cubes + ("g",) * 8)),
        public(e.PlanetsLaid(pieces.PLANET_CARDS)),
        *(public(e.ShipPlaced(seat, HERE)) for seat in range(seats)),
        *(public(e.Navigated(seat, planet, (), 1)) for seat, planet in chips),
        public(e.Drew(ME, len(hand))),
        private(ME, e.CardsSeen(ME, hand)),
        public(e.TurnStarted(ME, 1)),
    )


def opened(scene):
    seen = (private(ME, e.ContentsSeen(each, scene.truth.cubes[each])) for each in (LEFT, RIGHT))
    return scene.given(public(e.PairScanned(ME, LEFT)), *seen)


def expert_and_sensible(scene):
    return candidates(scene.view(ME), ME, Dice(b""))[0], next(good_moves(scene.view(ME), ME))


def test_it_keeps_a_black_cube_over_a_white_one_when_the_most_black_decides_the_match():
    scene = opened(table((), cubes=("w", "b"))).given(public(e.PairShared(ME, RIVAL, HERE)))

    assert expert_and_sensible(scene) == (Keep(RIGHT), Keep(LEFT))


def test_in_the_last_round_it_flies_to_where_it_can_still_land():
    scene = table((3, 3, 3, 2), chips=[(ME, 1), (ME, 1)], round_limit=1)

    assert expert_and_sensible(scene) == (MoveShip(1), Navigate((2,)))


def test_it_lands_beside_a_resigners_chips_for_both_canisters():
    scene = table((4, 4, 3), chips=[(2, HERE), (2, HERE)], seats=3, round_limit=1)
    scene.resign(2)

    scene.play(ME, expert_and_sensible(scene)[0])

    assert scene.truth.owners[LEFT : RIGHT + 1] == (ME, ME)


def test_with_a_hoard_of_cards_it_plays_as_sensible_does():
    scene = table((1, 2, 3, 4) * 4 + (4,))

    assert expert_and_sensible(scene) == (Navigate((2,)), Navigate((2,)))


def test_what_it_has_seen_is_taken_out_of_what_the_rest_may_hold():
    worths = expected_worths(opened(table((), cubes=("bbb", "wbb"))).view(ME), ME)

    assert fmean(worths) == pytest.approx(1)
    assert worths[0] < 1 < worths[RIGHT] < worths[LEFT]


def test_a_picker_gains_by_what_it_has_seen_even_where_that_misleads_it():
    blind, counted, seen = (edge(None, None, (look, look), 2) for look in (UNSEEN, SHAKEN, OPENED))

    assert 0 == blind < counted < seen
    assert edge("gg", "b", (SHAKEN, SHAKEN), 2) == -edge("gg", "b", (OPENED, OPENED), 2) < 0


def test_a_card_serves_only_one_chip_of_a_run():
    assert draws_for_run((0, 1, 1, 1), (2,), (7,)) == 0
    assert draws_for_run((0, 1, 1, 0), (2,), (5,)) == cards_and_draws((0, 0, 1, 0), (5,))[1] > 0


@pytest.mark.parametrize("seats", [2, pytest.param(6, marks=pytest.mark.slow)])
def test_experts_collect_something_in_a_short_survey(seats):
    options = {"survey": True, "round_limit": 5}

    _, match, _ = played(GAME, seats, bots=[ExpertBot()] * seats, options=options)

    assert max(match.result.scores) > 0


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (None, "is missing or damaged"),
        (lambda text: text[:500], "is missing or damaged"),
        (
            lambda text: text.replace('version":2', 'version":1'),
            "is out of date: it is for rules version 1, not 2",
        ),
    ],
)
def test_a_bad_network_is_named_once_and_the_expert_plays_as_sensible_does(
    spoil, words, tmp_path, monkeypatch, caplog, request
):
    if spoil:
        (tmp_path / "network_two.json").write_text(spoil((network.FOLDER / "network_two.json").read_text()))
    monkeypatch.setattr(network, "FOLDER", tmp_path)
    network.network_for.cache_clear()
    request.addfinalizer(network.network_for.cache_clear)

    match = OfflineMatch("deep-scan")
    for _ in range(8):
        seat = match.waiting_for[0]
        assert match.bot_move(seat, "expert") == match.bot_move(seat)
        match.play(seat, match.bot_move(seat))

    (warning,) = caplog.messages
    assert f"network_two.json {words}" in warning
