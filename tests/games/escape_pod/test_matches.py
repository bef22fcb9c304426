from statistics import mean

import pytest

from farside.games.escape_pod import EscapePod
from farside.games.escape_pod import events as e
from farside.games.escape_pod import moves as m
from farside.games.escape_pod.bot import SensibleBot
from farside.games.escape_pod.state import Options
from farside.games.kit import Dice, RandomBot, Turn, public
from farside.games.kit.testing import Scene
from tests.games.escape_pod import strategies
from tests.support.playthroughs import played

GAME = EscapePod()
RANKED = GAME.presets["ranked"].options
MOVE, GET_IN, OBSTACLE = m.MoveToPod("Go"), m.GetIn("In"), m.ThrowObstacle("Stop")


@pytest.mark.parametrize("count", [70, pytest.param(1000, marks=pytest.mark.slow)])
def test_random_matches_finish_with_every_fate_settled_and_a_pod_for_each_escaper(count):
    for seed in range(count):
        seats = 2 + seed % 7
        truth = played(GAME, seats, seed=seed)[1].truth
        assert "aboard" not in truth.fates
        assert truth.fates.count("escaped") + truth.tokens == seats - 1
        assert min(truth.tanks) >= 0


def test_the_first_player_is_drawn_by_lot():
    starts = [Scene(GAME, Options(), 3, {"first player": [seat]}).start() for seat in range(3)]
    assert starts == [[public(e.TurnAnnounced(seat))] for seat in range(3)]


def test_the_sensible_bot_escapes_far_more_often_than_random_ones():
    bots = [SensibleBot(), RandomBot(), RandomBot(), RandomBot()]
    scores = [played(GAME, 4, seed=seed, bots=bots)[1].result.scores for seed in range(60)]
    assert mean(each[0] for each in scores) > 0.4 > 4 * mean(each[1] for each in scores)


def planned(seat, *actions, seats=3, earlier=(), seed=b"bot"):
    """The bot's plan, after these actions in seat 0's turn."""
    scene = Scene(GAME, Options(rearm_ms=0), seats).given(*map(public, earlier), public(e.TurnStarted(0, 1)))
    for actor, action in actions:
        scene.play(actor, action)
    return SensibleBot().choose(Turn(seat, scene.view(seat), scene.offers(seat), False, True, Dice(seed)))


def plan(*arguments, **table):
    later = planned(*arguments, **table)
    return later and type(later.move)


def test_the_sensible_bot_runs_only_while_it_has_the_tanks_to_escape():
    assert plan(0) is m.MoveToPod
    assert plan(0, (0, MOVE), (1, OBSTACLE)) is m.Overcome
    assert plan(0, (0, MOVE), (0, GET_IN)) is m.LaunchEarly
    assert plan(0, (1, OBSTACLE), (1, OBSTACLE), (2, OBSTACLE)) is None


# Seat 2 has spent everything and died, so there is a pod for each of the others.
ONE_DEAD = (*[e.Acted(2, OBSTACLE)] * 4, e.Launched(2, 1, False))


def test_the_sensible_bot_stops_a_runner_whose_escape_would_doom_it():
    assert plan(1, (0, MOVE), seats=2) is m.ThrowObstacle
    assert {plan(1, (0, MOVE), seed=bytes([seed])) for seed in range(20)} == {m.ThrowObstacle}


def test_the_sensible_bot_only_sometimes_pays_for_an_obstacle_when_it_would_escape_anyway():
    assert {plan(2, (0, MOVE), seed=bytes([seed])) for seed in range(20)} == {m.ThrowObstacle, None}


def test_the_sensible_bot_keeps_the_tanks_that_its_own_escape_needs():
    assert plan(1, (0, MOVE), earlier=ONE_DEAD) is None


def test_the_sensible_bot_sets_off_late_only_if_it_would_be_stopped():
    assert planned(0, earlier=ONE_DEAD).ms < 1_500
    assert 25_000 < planned(0).ms < 28_500


@pytest.mark.parametrize("rival", ["Hoards", "AlwaysThrows", "RunsAtOnce"])
def test_the_sensible_bot_escapes_more_often_than_one_of_a_single_idea(rival):
    bots = [getattr(strategies, rival)(), SensibleBot(), SensibleBot()]
    scores = [played(GAME, 3, seed=seed, bots=bots, options=RANKED)[1].result.scores for seed in range(20)]
    own, *others = map(sum, zip(*scores, strict=True))
    assert own < mean(others)
