"""The sensible bot, and what the game gives to the expert: imagined truths, features and candidates."""

from collections import Counter

import pytest

from farside.games.kit import Dice, RandomBot, Turn
from farside.games.kit.offers import is_offered
from farside.games.star_charts import moves as m
from farside.games.star_charts.bot import SensibleBot
from farside.games.star_charts.state import map_of
from tests.games.star_charts import strategies
from tests.games.star_charts.tables import AT, BLUE, GAME, RED, Position
from tests.support.playthroughs import begin


def choice(view, seat):
    return SensibleBot().choose(Turn(seat, view, GAME.offer(view, seat), True, False, Dice(b"bot")))


@pytest.mark.parametrize(("marker", "answer"), [("p", m.Reveal()), ("!", m.Reveal()), ("b", m.Leave())])
def test_it_reveals_what_it_can_use_and_leaves_a_trap(marker, answer):
    table = Position({"F3": marker}).technology(RED)
    table.play(RED, m.Look(1, AT["F3"]))
    assert choice(table.view(RED), RED) == answer


@pytest.mark.parametrize(("marker", "answer"), [("p", m.Reveal()), ("!", m.Leave()), ("w", m.Leave())])
def test_on_a_rivals_side_it_leaves_danger_and_cargo_face_down(marker, answer):
    table = Position({"F8": marker}).chart("F7").put(RED, "F7").technology(RED)
    table.play(RED, m.Look(1, AT["F8"]))
    assert choice(table.view(RED), RED) == answer


def test_it_tows_round_a_black_hole():
    table = Position().chart("E4", "E3", F3="b").put(RED, "F4").tows(RED, "w")
    table.chart(G3="s")
    assert choice(table.view(RED), RED) == m.Fly(1, AT["E4"])


def test_it_hooks_only_what_it_can_bring_home_in_time():
    for rounds, hooks in ((3, True), (2, False)):
        table = Position(rounds=rounds).chart("F3", F4="m")
        table.fly(RED, "F4")
        assert (choice(table.view(RED), RED) == m.Hook(1, "m")) == hooks


@pytest.mark.parametrize("name", ["Blind", "Open", "Settler", "Hauler", "Raider", "Homebody", "Latecomer"])
def test_each_strategy_plays_unlike_the_sensible_bot(name):
    def moves(bot, seed):
        return (entry.move for entry in begin(GAME, 2, seed=seed, bots=[bot(), SensibleBot()])[2])

    assert any(
        ours != theirs
        for seed in range(5)
        for ours, theirs in zip(moves(getattr(strategies, name), seed), moves(SensibleBot, seed), strict=True)
    )


@pytest.mark.parametrize("count", [3, pytest.param(90, marks=pytest.mark.slow)])
def test_imagined_truths_agree_with_the_seat_and_candidates_are_offered(count):
    for seed in range(count):
        seats, dice = 2 + seed // 3 % 3, Dice(b"%d" % seed)
        options = {"charts": ("second-marker", "shared", "private")[seed % 3], "replicators": True}
        bots = [SensibleBot(), RandomBot(), SensibleBot(), SensibleBot()][:seats]
        _, match, entries = begin(GAME, seats, seed=seed, options=options, bots=bots)
        for number, _ in enumerate(entries):
            seat = number % seats
            view = match.position.views[seat]
            imagined = GAME.imagine(view, seat, dice)
            assert GAME.knows(imagined, seat) == GAME.knows(match.truth, seat)
            if offers := GAME.offer(view, seat):
                moves = GAME.candidates(view, seat, Dice(b"bot"))
                assert moves
                assert all(is_offered(move, offers) for move in moves)
        scores = [GAME.features(match.truth, seat)["expected_score"] for seat in range(seats)]
        assert scores == list(match.result.scores)


def test_markers_that_have_been_flipped_are_not_imagined_again():
    """The two sets of a standard map have two Supernovae and two Doomsday Machines."""
    table = Position({"F3": "d", "F9": "s"}, {"F3": "s"}).put(BLUE, "F4", 2).technology(RED)
    table.reveal(RED, "F3")
    table.technology(BLUE).reveal(BLUE, "F3", 2)
    table.reveal(BLUE, "F9")
    unknown = [cell for cell in map_of(table.truth).deep_space if cell not in (AT["F3"], AT["F9"])]
    for seed in range(10):
        truth = GAME.imagine(table.view(RED), RED, Dice(b"%d" % seed))
        dealt = Counter(layer[cell] for layer in (truth.first, truth.second) for cell in unknown)
        assert (dealt["s"], dealt["d"] <= 1, dealt.total()) == (0, True, 70)


def test_a_good_move_raises_the_expected_score_and_a_wasted_one_lowers_it():
    def after(*moves):
        table = Position().chart("E3", "F1", "G2", "F3", F4="p", G3="w").turn(RED, income=2)
        for move in moves:
            table.play(RED, move)
        return GAME.features(table.truth, RED)["expected_score"]

    assert after(m.Fly(1, AT["F1"])) < after() < after(m.Fly(1, AT["F4"]))
    assert after() < after(m.Fly(1, AT["G3"]), m.Hook(1, "w"))
    assert after() < min(after(m.BuyScout()), after(m.BuyTechnology()))


def test_the_forced_end_of_a_turn_changes_no_feature():
    table = Position().chart("F3")
    for number in (1, 2, 3):
        table.fly(RED, "F3", number)
    before = [GAME.features(table.truth, seat) for seat in (RED, BLUE)]
    table.play(RED, m.EndTurn())
    assert [GAME.features(table.truth, seat) for seat in (RED, BLUE)] == before
