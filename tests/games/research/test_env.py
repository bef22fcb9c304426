"""Every game as a PettingZoo environment."""

import copy
import pickle
from functools import partial

import pytest

from farside.games.kit import Cells, Offer, whole_moves
from farside.games.offline import Refused
from farside.games.registry import rulebook
from tests.games.research.test_offline import play
from tests.support.games import OUR_GAMES

pettingzoo = pytest.importorskip("pettingzoo", reason="PettingZoo has no release for this Python.")

from pettingzoo.test import api_test, seed_test  # noqa: E402

from farside.games.env import GameEnv, env  # noqa: E402
from farside.games.env.actions import MORE, Actions, Draft  # noqa: E402

# PettingZoo says these of any environment with masks that isn't one of its own.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not", "ignore:Observation space for each", "ignore:Action mask numpy array is all"
)


@pytest.mark.parametrize("cycles", [20, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", OUR_GAMES)
def test_it_passes_pettingzoos_own_tests(game, cycles):
    # The short run is cut off, so that it too meets the end of an episode.
    make = partial(env, game, observation_size=256, steps_max=2 * cycles if cycles < 1000 else 50_000)

    api_test(make(), cycles)
    seed_test(make, cycles)


def moves_reached(make_draft, taken=()):
    draft = make_draft()
    for action in taken:
        draft.take(action)
    if draft.is_whole:
        return [draft.move]
    ways = [action for action, part in draft.legal.items() if part != MORE or taken[-1:] != (action,)]
    return [move for action in ways for move in moves_reached(make_draft, (*taken, action))]


@pytest.mark.parametrize("game", OUR_GAMES)
def test_the_masks_lead_to_each_offered_move_once_and_to_no_other(game):
    match, actions = GameEnv(game).match, Actions(rulebook(game), 512)
    for steps in (0, 9, 9):
        play(match, steps)
        for offers in filter(None, map(match.offers, range(match.seats))):
            reached = moves_reached(partial(Draft, actions, offers, may_pass=True))
            assert sorted(map(repr, reached)) == sorted(map(repr, {None, *whole_moves(offers)}))


def test_values_beyond_the_numbers_are_reached_through_the_spares():
    rules = rulebook("deep-scan")
    offers = [Offer(rules.move_kinds["place_ship"], planet=Cells("1" * 60))]

    reached = moves_reached(partial(Draft, Actions(rules, 4), offers, may_pass=False))

    assert {move.planet for move in reached} == set(range(60))


def test_an_observation_changes_with_the_seats_own_hand_and_with_no_secret():
    game, hands = GameEnv("deep-scan"), {}
    for seed in range(30):
        game.reset(seed=seed)
        seen = game.observe("seat_0")["observation"].tobytes()
        hands.setdefault(seen, set()).add(game.match.view(0))
        # With the truth and the rival's view taken away, it is the same.
        game.match._match.position.views[1] = game.match._match.position.views[-2] = None
        assert game.observe("seat_0")["observation"].tobytes() == seen

    assert [len(views) for views in hands.values()] == [1] * len(hands)
    assert len(hands) > 1


@pytest.mark.parametrize(("game", "options"), [("deep-scan", {"round_limit": 10}), ("escape-pod", {})])
def test_a_match_ends_with_its_result_as_the_rewards(game, options):
    table, rewards = env(game, 3, options=options, observation_size=8), {}
    table.reset(seed=1)
    with pytest.raises(Refused, match="masked out"):
        table.step(len(table.action_names))

    for agent in table.agent_iter():
        _, rewards[agent], is_over, is_cut_off, info = table.last(observe=False)
        assert not is_cut_off
        table.step(None if is_over else min(info["actions"]))

    ranks = table.match.result.ranks
    assert [rewards[f"seat_{seat}"] for seat in range(3)] == [(r == 1) / ranks.count(1) for r in ranks]


@pytest.mark.parametrize("game", ["deep-scan", "escape-pod"])
def test_a_copied_or_pickled_environment_goes_on_in_the_same_way(game):
    first = env(game, observation_size=8)
    first.reset(seed=1)
    start, tables = first.match.truth, [copy.deepcopy(first), pickle.loads(pickle.dumps(first)), first]

    for table in tables:
        for _ in range(12):
            table.step(max(table.last(observe=False)[-1]["actions"]))

    assert tables[0].match.truth == tables[1].match.truth == first.match.truth != start


def test_a_render_mode_that_it_lacks_is_refused():
    with pytest.raises(ValueError, match="'ansi' or None, not 'human'"):
        env("deep-scan", render_mode="human")


def test_the_picture_names_the_agents_and_an_action_is_a_whole_number():
    table = env("deep-scan", 2, render_mode="ansi")
    table.reset(seed=1)
    legal = min(table.infos["seat_0"]["actions"])

    for action in (legal + 0.5, str(legal), None, float("nan")):
        with pytest.raises(Refused, match="whole number"):
            table.step(action)

    assert table.render().startswith(f"{table.agent_selection} picks a planet")
