"""What rules version 2 changed, so that no place in the turn order is better."""

import pytest

from farside.games.kit import public
from farside.games.star_charts import events as e
from farside.games.star_charts import moves as m
from tests.games.star_charts.tables import BLUE, RED, Position


@pytest.mark.parametrize(("version", "scores"), [(1, (0, 3)), (2, (3, 3))])
def test_a_planet_taken_after_its_holders_last_turn_scores_for_both(version, scores):
    table = Position(rounds=1, version=version).chart(F6="p").put(RED, "F5").put(BLUE, "F7")
    table.fly(RED, "F6")
    table.put(RED, "F2").play(RED, m.EndTurn())
    table.fly(BLUE, "F6")
    table.play(BLUE, m.EndTurn())
    assert (table.truth.over, table.scores()) == (True, scores)


def test_a_planet_taken_before_its_holders_last_turn_is_lost():
    table = Position(rounds=2).chart(F6="p").put(RED, "F5").put(BLUE, "F7")
    table.fly(RED, "F6")
    table.put(RED, "F2").play(RED, m.EndTurn())
    table.fly(BLUE, "F6")
    table.play(BLUE, m.EndTurn())
    assert table.play(RED, m.EndTurn())[0] == public(e.PlanetsScored(RED, 0))
    assert table.scores() == (0, 3)


def test_a_planet_claimed_by_staying_put_on_the_last_turn_is_scored():
    table = Position(rounds=1).chart(F6="p").put(RED, "F6")
    assert table.play(RED, m.EndTurn())[1] == public(e.PlanetsScored(RED, 1))
