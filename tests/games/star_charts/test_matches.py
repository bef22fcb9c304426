import pytest

from farside.games.kit import RandomBot, public
from farside.games.lab.check import check
from farside.games.star_charts import StarCharts
from farside.games.star_charts import events as e
from farside.games.star_charts.bot import SensibleBot
from tests.support.playthroughs import played

GAME = StarCharts()


@pytest.mark.parametrize("count", [18, pytest.param(1000, marks=pytest.mark.slow)])
def test_random_matches_finish_with_no_scout_in_a_supernova_or_an_opponents_home(count):
    for seed in range(count):
        options = {
            "charts": ("second-marker", "shared", "private")[seed // 3 % 3],
            "replicators": seed % 2 == 0,
        }
        truth = played(GAME, 2 + seed % 3, seed=seed, options=options)[1].truth
        assert (truth.over, truth.round) == (True, 12)
        for world, empire in zip(truth.home_worlds, truth.empires, strict=True):
            assert empire.credits >= 0
            for scout in empire.scouts:
                assert "s" not in truth.terrain[scout.cell]
                assert scout.cell == world or scout.cell not in truth.home_worlds


@pytest.mark.parametrize("count", [8, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("charts", ["second-marker", "private"])
def test_the_sensible_bot_beats_a_random_one_from_either_seat(charts, count):
    wins = 0
    for seed in range(count):
        bots = [SensibleBot(), RandomBot()][:: 1 - 2 * (seed % 2)]
        ranks = played(GAME, 2, seed=seed, bots=bots, options={"charts": charts})[1].result.ranks
        wins += ranks[seed % 2] < ranks[1 - seed % 2]
    assert wins >= 0.95 * count


class LookMadePublic(StarCharts):
    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            yield public(told.event) if isinstance(told.event, e.Seen) else told


class PrivateDiceMadePublic(StarCharts):
    """A roll for a Black Hole tells everyone that there is one."""

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            yield public(told.event) if isinstance(told.event, e.BlackHoleRolled) else told


@pytest.mark.parametrize("game", [LookMadePublic, PrivateDiceMadePublic])
def test_a_planted_leak_is_caught(game):
    assert check(game(), effort=0.1, only=["twins"]).failure("twins").viewer != 0
