"""The expert's candidates, which come from one plan for all the scouts."""

import pytest

from farside.games.kit import Dice, Turn
from farside.games.star_charts import moves as m
from farside.games.star_charts.bot import NoviceBot, SensibleBot
from farside.games.star_charts.outlook import Outlook, losses
from farside.games.star_charts.prospects import Prospects
from tests.games.star_charts.tables import AT, BLUE, GAME, RED, Position


def candidates(table, seat=RED):
    return GAME.candidates(table.view(seat), seat, Dice(b"bot"))


def play_turn(table, seat=RED):
    while (move := candidates(table, seat)[0]) != m.EndTurn():
        table.play(seat, move)


def test_a_duel_costs_each_side_five_eighths_of_a_scout_and_numbers_tell():
    assert losses(1, 1) == pytest.approx((0.625, 0.625))
    assert losses(2, 1) == pytest.approx(losses(1, 2)[::-1])
    assert losses(2, 1)[0] < 0.625 < losses(2, 1)[1] < 1


@pytest.mark.parametrize(("between", "beyond"), [(1, 2), (2, 1)])
def test_a_scout_leaves_a_planet_to_the_one_that_can_reach_no_other(between, beyond):
    table = Position(rounds=1).chart("F4", "F6", F5="p", F7="p")
    table.put(RED, "F6", between).put(RED, "F4", beyond)
    play_turn(table)
    assert set(table.truth.empires[RED].planets) == {AT["F5"], AT["F7"]}


@pytest.mark.parametrize(("rounds", "hooked"), [(12, "w"), (2, "")])
def test_cargo_is_hooked_if_it_can_be_brought_home(rounds, hooked):
    table = Position(rounds=rounds).chart("F3", F4="w")
    table.fly(RED, "F4")
    play_turn(table)
    assert table.truth.empires[RED].scouts[0].cargo == hooked


def test_cargo_is_towed_round_a_black_hole():
    table = Position().chart("E4", "E3", F3="b", G3="s").put(RED, "F4").tows(RED, "w")
    play_turn(table)
    assert table.scouts(RED)[1] == "E4"


def test_on_its_last_turn_a_spare_scout_attacks_one_that_has_yet_to_move():
    table = Position(rounds=1).chart("F5", "F6").put(RED, "F5").put(BLUE, "F6")
    play_turn(table)
    assert table.scouts(RED)[1] == "F6"


def test_an_attack_on_a_pair_pays_only_if_other_scouts_can_follow():
    view = Position(rounds=2).chart("F5", "F6").put(RED, "F5", 1, 2, 3).put(BLUE, "F6", 1, 2).view(RED)
    known, leader = Prospects(view, RED), view.empires[RED].scouts[0]

    def attack(*numbers):
        courses = Outlook(known, dict.fromkeys(numbers, known.space.bits[AT["F6"]])).courses(leader)
        return min(course.worth for course in courses if course.cell == AT["F6"])

    assert attack(1) < 0 < attack(1, 2, 3)


def test_the_expert_reveals_a_trap_that_sensible_would_leave():
    table = Position({"F8": "!"}).chart("F7").put(RED, "F7").technology(RED)
    table.play(RED, m.Look(1, AT["F8"]))
    view = table.view(RED)
    assert SensibleBot().choose(Turn(RED, view, GAME.offer(view, RED), True, False, Dice(b""))) == m.Leave()
    assert candidates(table) == [m.Reveal()]


def test_only_the_last_rounds_are_searched():
    assert len(candidates(Position(rounds=4))) == 1
    assert len(candidates(Position(rounds=3))) > 1


def test_the_novice_now_and_then_passes_over_a_wreck():
    view = Position().chart("E3", F3="w").view(RED)
    turns = (Turn(RED, view, GAME.offer(view, RED), True, False, Dice(b"%d" % seed)) for seed in range(40))
    best = [NoviceBot().choose(turn) == m.Fly(1, AT["F3"]) for turn in turns]
    assert 20 < sum(best) < 40


def test_the_novice_buys_a_scout_and_not_the_technology():
    view = Position().turn(RED, income=4).view(RED)
    assert NoviceBot().choose(Turn(RED, view, GAME.offer(view, RED), True, False, Dice(b""))) == m.BuyScout()
