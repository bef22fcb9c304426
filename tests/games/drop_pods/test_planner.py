import pytest

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.planner.forecast import Forecast
from farside.games.drop_pods.planner.situation import Situation
from farside.games.drop_pods.planner.valuing import STOCK_WEIGHED_MAX, Valuer
from farside.games.drop_pods.state import SET_UP_PODS
from farside.games.kit import Dice, Turn, is_offered, private, public
from farside.games.offline import OfflineMatch
from farside.games.registry import rulebook
from tests.games.drop_pods.tables import AT, BLUE, GAME, RED, SPACE, Position


def planned(table):
    return GAME.candidates(table.view(RED), RED, Dice(b"bot"))[0]


def usual(table):
    view = table.view(RED)
    return SensibleBot().choose(Turn(RED, view, GAME.offer(view, RED), True, False, Dice(b"bot")))


def at_home(table, step, shelf=(3,) * 5):
    return table.given(public(e.StepStarted(RED, step)), private(RED, e.ShelfSeen(RED, shelf)))


def forecast(table):
    return Forecast(Situation(table.view(RED), RED), (), None)


def test_the_forecast_leaves_the_seat_only_what_no_rival_reaches_first():
    table = Position().tug(BLUE, "G5").pod("F6").pod("C9").pod("B7")

    ahead = forecast(table)

    assert [pod.number for pod in ahead.hooked] == [1, 2]
    assert [(target.cell, target.pod.number) for target in ahead.targets] == [(AT["B7"], 3)]


def test_a_stronger_tug_is_a_threat_only_while_it_has_room():
    def unsafe(*cargoes):
        return forecast(Position().owns(BLUE, "weapons").tug(BLUE, "F6", *cargoes)).unsafe

    assert AT["C6"] in unsafe()
    assert AT["B6"] not in unsafe()
    assert not unsafe("fff")


def test_it_waits_where_a_weaker_tug_will_pass():
    table = Position().owns(RED, "weapons").tug(BLUE, "G8", "rwp").tug(RED, "H4")
    (prey,) = forecast(table).targets

    assert SPACE.distance(planned(table).cell, prey.cell) <= 3 < SPACE.distance(usual(table).cell, prey.cell)


def test_it_takes_the_pod_that_it_can_tow_out_of_a_stronger_tugs_reach():
    table = Position().owns(BLUE, "weapons").tug(BLUE, "H4").tug(RED, "E7").pod("E4").pod("F9")

    assert (planned(table), usual(table)) == (m.Hook(1, 3), m.Hook(1, 2))


def test_abilities_come_first_and_points_at_the_end():
    def bought(round_limit):
        return planned(at_home(Position(round_limit=round_limit).stock(RED, "rwp"), "buy"))

    assert (bought(20), bought(2)) == (m.Buy("speed"), m.Buy("statue"))


def test_it_drains_the_supply_when_it_has_the_points_and_a_rival_has_the_abilities():
    def takes_the_last_food(scorer, builder):
        table = Position().owns(scorer, "opera_house").owns(builder, "speed", "speed", "new_tug")
        return "f" in planned(at_home(table, "load", shelf=(1, 3, 3, 3, 3))).cargo

    assert takes_the_last_food(scorer=RED, builder=BLUE)
    assert not takes_the_last_food(scorer=BLUE, builder=RED)


@pytest.mark.parametrize("preset", ["quick", "ranked"])
def test_two_experts_leave_a_supply_to_play_with(preset):
    match = OfflineMatch("drop-pods", 2, seed=1, options=rulebook("drop-pods").presets[preset].options)
    while not match.truth.round:
        match.play(seat := match.waiting_for[0], match.bot_move(seat, "expert"))

    assert min(match.truth.supply) >= 4


def test_two_experts_dont_wait_for_each_other_once_every_pod_has_landed():
    match = OfflineMatch("drop-pods", 2, seed=51)
    while match.truth.round < 12:
        match.play(seat := match.waiting_for[0], match.bot_move(seat, "expert"))

    # A new pod is loaded only after a delivery.
    assert match.truth.landed > 2 * SET_UP_PODS


def test_a_hoard_is_weighed_in_part_and_still_spent():
    table = at_home(Position().stock(RED, "f" * 9 + "c" * 12 + "r" * 9 + "w" * 5 + "p" * 9), "buy")

    assert len(Valuer(Situation(table.view(RED), RED)).stock) == STOCK_WEIGHED_MAX
    assert isinstance(planned(table), m.Buy)
    assert is_offered(planned(table), GAME.offer(table.view(RED), RED))
