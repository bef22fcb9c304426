import pytest

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.drop_pods.state import Tug
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import PUBLIC, private, public, whole_moves
from tests.games.drop_pods.tables import AT, BLUE, GAME, GREEN, RED, Position, loaded

SHEET = [
    ("population", "fcc", 3, 3),
    ("farming_complex", "cp", 1, 2),
    ("entertainment", "fr", 2, 3),
    ("opera_house", "ccrr", 6, 1),
    ("statue", "rwp", 4, 1),
    ("nebula_theater", "fcr", 3, 1),
    ("trading_post", "fc", 1, 1),
    ("new_tug", "cpp", 0, 2),
    ("speed", "rp", 0, 2),
    ("towing", "pp", 0, 1),
    ("weapons", "ww", 0, 2),
]


def delivered(*cargoes, table=None):
    """Red has just opened these pods. One more is adrift, so the match goes on."""
    table = (table or Position()).pod("F6", "w").tug(RED, "B6", *cargoes)
    table.play(RED, m.Deliver(1))
    return table


def test_only_the_opener_sees_inside_a_pod():
    assert Position().tug(RED, "B6", "fcc").play(RED, m.Deliver(1)) == [
        public(e.Delivered(RED, 1, (1,), 3)),
        private(RED, e.CargoSeen(RED, 1, "fcc")),
        public(e.StepStarted(RED, "buy")),
    ]


def test_the_deck_is_the_table_of_upgrades():
    assert list(DECK) == [row[0] for row in SHEET]


@pytest.mark.parametrize(("upgrade", "cost", "points", "copies"), SHEET)
def test_an_upgrade_has_its_cost_points_and_copies(upgrade, cost, points, copies):
    for missing in set(cost):
        assert not delivered(cost.replace(missing, "", 1)).allows(RED, m.Buy(upgrade))
    table = delivered(cost * (copies + 1), table=Position().owns(BLUE, *[upgrade] * copies))
    supply = table.truth.supply
    for _ in range(copies):
        assert table.play(RED, m.Buy(upgrade)) == [public(e.Bought(RED, upgrade))]
    assert not table.allows(RED, m.Buy(upgrade))
    assert (sorted(table.view(RED).stocks[RED]), table.truth.supply) == (sorted(cost), supply)
    assert table.view(PUBLIC).systems[RED].stock_size == len(cost)
    assert GAME.standing(table.truth).scores[RED] == points * copies


def test_a_farming_complex_scores_for_each_population_bought_before_or_after_it():
    table = Position().owns(RED, "population", "farming_complex", "farming_complex", "population", "speed")
    result = GAME.standing(table.truth)
    assert (result.scores, result.ranks) == ((12, 0, 0), (1, 2, 2))
    assert result.notes[:2] == ("Population 6 + Farming complex 6", "no upgrade that scores")


def test_a_new_tug_appears_at_home_and_first_moves_next_round():
    table = delivered("cpp")
    table.play(RED, m.Buy("new_tug"))
    assert table.truth.tugs[RED] == (Tug(AT["A6"]),) * 2
    assert table.play(RED, m.SkipLoading()) == [public(e.TurnStarted(BLUE))]
    assert table.turn(RED).allows(RED, m.Fly(2, AT["D6"]))


@pytest.mark.parametrize(("copies", "farthest", "too_far"), [(1, "E6", "F6"), (2, "F6", "G6")])
def test_speed_adds_a_cell_for_every_tug(copies, farthest, too_far):
    table = Position().owns(RED, "new_tug", *["speed"] * copies)
    for tug in 1, 2:
        assert table.allows(RED, m.Fly(tug, AT[farthest]))
        assert not table.allows(RED, m.Fly(tug, AT[too_far]))


@pytest.mark.parametrize("tug", [1, 2])
def test_towing_adds_a_pod_for_every_tug(tug):
    table = Position().owns(RED, "new_tug", "towing").pod("B6").pod("B6").pod("B6")
    table.play(RED, m.Hook(tug, 3))
    table.play(RED, m.Hook(tug, 4))
    assert not table.allows(RED, m.Hook(tug, 5))


def test_the_nebula_theater_takes_the_start_marker_once():
    table = Position().owns(GREEN, "nebula_theater").owns(BLUE, "nebula_theater").pod("F6")
    table.play(RED, m.EndTurn())
    table.play(BLUE, m.EndTurn())
    assert table.play(GREEN, m.TakeStartMarker()) == [public(e.StartMarkerTaken(GREEN))]
    assert table.play(GREEN, m.EndTurn())[0] == public(e.RoundStarted(2, GREEN))
    assert not table.allows(GREEN, m.TakeStartMarker())
    table.pass_round()
    assert table.truth.start == RED


@pytest.mark.parametrize("resigns", [False, True])
def test_the_first_claim_to_the_start_marker_stands_while_its_player_does(resigns):
    table = Position().owns(RED, "nebula_theater").owns(BLUE, "nebula_theater").pod("F6")
    table.play(RED, m.TakeStartMarker())
    table.resign(RED) if resigns else table.play(RED, m.EndTurn())
    assert table.allows(BLUE, m.TakeStartMarker()) == resigns


def at_the_trading_post(*cargoes, blues="rr"):
    return delivered(*cargoes, table=Position().owns(RED, "trading_post").stock(BLUE, blues))


def test_a_trading_post_offers_a_resource_in_hand_for_any_other_before_buying():
    table = at_the_trading_post("ffw")
    trades = {m.OfferTrade(to, g, w) for to in (BLUE, GREEN) for g in "fw" for w in "fcrwp" if w != g}
    assert set(whole_moves(table.offers(RED))) == {*trades, m.SkipTrading()}
    assert table.play(RED, m.OfferTrade(BLUE, "w", "r")) == [public(e.TradeOffered(RED, BLUE, "w", "r"))]
    assert (table.offers(RED), table.default()) == ([], m.Decline())
    assert table.play(BLUE, m.Accept()) == [
        public(e.TradeAnswered(BLUE, True)),
        public(e.StepStarted(RED, "buy")),
    ]
    assert table.truth.stocks == ("ffr", "rw", "")
    assert [table.view(v).stocks for v in (RED, BLUE, GREEN)] == [("ffr", "", ""), ("", "rw", ""), ("",) * 3]


@pytest.mark.parametrize(("blues", "answers"), [("rr", [m.Accept(), m.Decline()]), ("cc", [m.Decline()])])
def test_the_other_player_is_always_asked_and_only_a_holder_may_accept(blues, answers):
    table = at_the_trading_post("ffw", blues=blues)
    table.play(RED, m.OfferTrade(BLUE, "w", "r"))
    assert (list(GAME.waiting_for(table.view(PUBLIC))), table.offers(BLUE)) == ([BLUE], answers)
    table.play(BLUE, m.Decline())
    assert table.truth.stocks == ("ffw", blues, "")


def test_two_pods_bring_two_trades_and_two_loads():
    table, steps = at_the_trading_post("fff", "www"), []
    while table.truth.turn == RED:
        steps.append(table.truth.step)
        move = m.OfferTrade(BLUE, "f", "c") if table.truth.step == "trade" else table.default()
        table.play(*GAME.waiting_for(table.truth), move)
    assert steps == ["trade", "answer", "trade", "answer", "buy", "load", "load"]
    assert (table.truth.in_bag, table.truth.stocks[RED]) == ((2, 0, 0), "fffwww")


def test_a_trading_post_doesnt_serve_the_delivery_that_bought_it():
    table = delivered("fcw")
    assert table.play(RED, m.Buy("trading_post"))[1] == public(e.StepStarted(RED, "load"))


@pytest.mark.parametrize(("leaver", "goes_on"), [(RED, (BLUE, "move")), (BLUE, (RED, "buy"))])
def test_a_trade_lapses_when_either_side_resigns(leaver, goes_on):
    table = at_the_trading_post("ffw")
    table.play(RED, m.OfferTrade(BLUE, "w", "r"))
    table.resign(leaver)
    assert (table.truth.turn, table.truth.step) == goes_on
    assert table.truth.stocks == ("ffw", "rr", "")


def test_the_new_pod_has_the_openers_colour_whoever_ordered_the_old_one():
    table = delivered("fff")
    table.play(RED, m.StopBuying())
    assert table.play(RED, m.Load("rwp")) == [*loaded(RED, "rwp"), public(e.TurnStarted(BLUE))]
    assert table.truth.bag == (("rwp",), (), ())


@pytest.mark.parametrize(
    ("supply", "loads"),
    [((2, 0, 0, 0, 2), {"ffp", "fpp"}), ((1, 0, 0, 0, 1), {"fp"}), ((0, 0, 0, 0, 1), {"p"})],
)
def test_a_load_takes_three_of_what_is_left_or_all_of_it(supply, loads):
    table = delivered("w").given(private(RED, e.ShelfSeen(RED, supply)))
    assert set(whole_moves(table.offers(RED))) == {*map(m.Load, loads), m.SkipLoading()}


def test_nobody_is_asked_to_load_from_an_empty_supply():
    table = Position((0, 0, 0, 2, 0)).given(*(public(e.RanOut(resource, 6)) for resource in "fcrwp"))
    assert delivered("w", table=table).truth.turn == BLUE
