"""Spending, turns, scans and lies."""

import pytest

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies import moves as m
from farside.games.kit import PUBLIC, Dice, private, public, whole_moves
from farside.games.referee.rulebook import to_json
from tests.games.celestial_bodies.galaxies import BLUE, GAME, GOLD, GREEN, RED, Galaxies, at, facing, names


def test_each_seat_needs_a_body_and_keeps_what_it_doesnt_spend():
    table = Galaxies()
    assert table.refusal(RED, m.FinishSpending()) == "You need at least one body."
    table.buy(RED, "satellite", "A1")
    assert table.play(RED, m.FinishSpending()) == [public(e.SpendingFinished(RED))]
    assert GAME.waiting_for(table.view(PUBLIC)) == {BLUE: "spend"}
    assert table.refusal(RED, m.Probe(BLUE, 0)) == "The spending round isn't over."
    table.buy(BLUE, "rocket", "B1")
    assert table.play(BLUE, m.FinishSpending())[1:] == [public(e.ProbingStarted(BLUE))]
    assert (table.own(BLUE).coins, table.own(RED).coins) == (17, 18)


def test_one_coin_is_held_back_until_a_first_body_is_placed():
    table = Galaxies(currency=4)
    assert table.refusal(RED, m.BuyPower("row_scan")) == "You must keep 1 coin for your first body."
    assert table.allows(RED, m.BuyPower("false_report"))
    table.buy(RED, "space junk", "A1")
    table.buy_powers(RED, "false_report")
    assert table.refusal(RED, m.PickUp("satellite")) == "That costs 2 coins, and you have 0."


def test_a_body_in_hand_is_free_until_it_is_placed():
    table = Galaxies()
    before = table.view(RED)
    table.play(RED, m.PickUp("planet"))
    table.play(RED, m.PickUp("moon"))
    assert "put it back" in table.refusal(RED, m.BuyPower("row_scan"))
    table.play(RED, m.PutBack())
    assert table.view(RED) == before


@pytest.mark.parametrize(("options", "copies"), [({}, 3), ({"copies": 1}, 1)])
def test_the_copies_of_a_card_last_for_the_whole_match(options, copies):
    table = Galaxies(**options)
    junk = [table.buy(RED, "space junk", f"A{row + 1}") for row in range(copies)]
    table.begin().conquer(junk[0])
    assert table.refusal(RED, m.PickUp("space junk")) == "Your deck has no space junk left."
    assert table.allows(BLUE, m.PickUp("space junk"))


def test_a_body_goes_exactly_where_all_its_cells_are_free_and_unreported():
    table, _ = facing("satellite", "A1", holes=["E5"])
    table.probe("G2")
    table.buy_powers(BLUE, "half_scan")
    table.probe("A1", seat=RED, target=BLUE)
    table.play(BLUE, m.Scan(RED, "half_row", at("A8")))
    table.play(RED, m.PickUp("rocket"))
    barred = {at("A1"), at("B1"), at("E5"), at("G2"), *range(at("A8"), at("F8")), *range(at("H10"), 100)}
    expected = {
        m.Place(turns, cell)
        for turns, step in enumerate((1, 10))
        for cell in range(100)
        if 0 < cell // step % 10 < 9 and barred.isdisjoint((cell - step, cell, cell + step))
    }
    assert {move for move in whole_moves(table.offers(RED)) if isinstance(move, m.Place)} == expected


@pytest.mark.parametrize("cell", ["E10", "E11", "E20", "E21", "E25"])
def test_a_body_lies_within_one_layer(cell):
    table = Galaxies(depth=3)
    table.play(RED, m.PickUp("rocket"))
    assert table.allows(RED, m.Place(0, at(cell)))
    assert "doesn't fit" in table.refusal(RED, m.Place(1, at(cell)))


@pytest.mark.parametrize(
    ("power", "price", "depth"),
    [
        ("half_scan", 2, 1),
        ("false_report", 3, 1),
        ("row_scan", 4, 1),
        ("column_scan", 4, 1),
        ("kind_reports", 6, 3),
        ("double_probe", 10, 3),
    ],
)
def test_powers_have_their_price_and_least_depth(power, price, depth):
    table = Galaxies(depth=depth)
    assert table.play(RED, m.BuyPower(power)) == [private(RED, e.PowerGained(RED, power, price))]
    assert table.allows(RED, m.BuyPower(power)) == (depth == 1), "the lasting powers are sold once"
    if depth == 3:
        assert "needs depth 3" in Galaxies(depth=2).refusal(RED, m.BuyPower(power))


def test_a_turn_is_one_probe_of_a_rivals_unprobed_cell():
    table = Galaxies(3).begin()
    assert table.refusal(RED, m.Probe(BLUE, 0)) == "It isn't your turn."
    assert "rival" in table.refusal(BLUE, m.Probe(BLUE, 0))
    assert table.probe("A1", target=GREEN) == [public(e.Probed(BLUE, GREEN, 0, "A1", "miss"))]
    assert "hasn't been probed" in table.refusal(RED, m.Probe(GREEN, 0))
    assert table.allows(RED, m.Probe(BLUE, 0))


def test_the_conqueror_is_whoever_takes_the_last_cell():
    table, _ = facing("satellite", "A1", seats=3)
    table.probe("A1")
    assert table.probe("B1", seat=GREEN)[1:] == [
        public(e.Fell(GREEN, RED, "satellite", at("B1"), 2)),
        public(e.PowerWon(GREEN, "row_scan")),
    ]


def test_ranks_follow_the_order_of_elimination_and_the_out_do_nothing():
    table = Galaxies(4).begin()
    rocket = table.own(RED).bodies[0]
    assert table.conquer(rocket, target=RED)[-1] == e.Eliminated(RED)
    assert (table.truth.turn, table.offers(RED)) == (GREEN, [])
    assert not table.allows(GREEN, m.Probe(RED, 0))
    table.conquer(rocket, seat=GREEN, target=BLUE)
    assert not GAME.is_over(table.truth)
    assert GAME.standing(table.truth).ranks == (3, 4, 1, 2), "as it stands, conquests part those still in"
    table.conquer(rocket, seat=GOLD, target=GREEN)
    assert GAME.is_over(table.truth)
    assert GAME.standing(table.truth).ranks == (3, 4, 2, 1)


def test_a_resignation_ends_the_wait_for_a_spender_and_passes_a_turn():
    table = Galaxies(4)
    for seat in (RED, GREEN, GOLD):
        table.buy(seat, "rocket", "B1")
        table.play(seat, m.FinishSpending())
    assert table.resign(BLUE) == [public(e.Withdrew(BLUE)), public(e.ProbingStarted(RED))]
    table.resign(RED)
    assert GAME.waiting_for(table.view(PUBLIC)) == {GREEN: "probe 1"}


def test_a_default_probes_and_spends_nothing():
    table = Galaxies().begin()
    table.buy_powers(BLUE, "row_scan")
    table.play(BLUE, m.PickUp("moon"))
    assert {type(GAME.default(table.view(BLUE), BLUE, Dice(bytes([n])))) for n in range(20)} == {m.Probe}


@pytest.mark.parametrize(
    ("power", "line", "through", "cells"),
    [
        ("row_scan", "row", "C12", range(110, 120)),
        ("column_scan", "column", "C12", range(102, 200, 10)),
        ("column_scan", "column", "C22", range(202, 250, 10)),
        ("half_scan", "half_row", "E12", range(110, 115)),
        ("half_scan", "half_row", "F12", range(115, 120)),
        ("half_scan", "half_column", "C15", range(102, 150, 10)),
        ("half_scan", "half_column", "C16", range(152, 200, 10)),
    ],
)
def test_a_scan_charts_its_line_once_and_leaves_the_turn(power, line, through, cells):
    table, _ = facing("space junk", through, depth=3)
    table.buy_powers(BLUE, power)
    assert table.play(BLUE, m.Scan(RED, line, at(through))) == [
        public(e.Scanned(BLUE, RED, line, at(through), through, won=False)),
        private(BLUE, e.PowerSpent(BLUE, power)),
        public(e.Charted(RED, (at(through),), tuple(cell for cell in cells if cell != at(through)))),
    ]
    assert "don't have" in table.refusal(BLUE, m.Scan(RED, line, 0))
    assert table.allows(BLUE, m.Probe(RED, at(through)))


def test_a_scan_leaves_earlier_reports_alone():
    table, _ = facing("satellite", "A1")
    table.buy_powers(BLUE, "half_scan", "row_scan")
    table.probe("A1")
    table.probe("A1", seat=RED, target=BLUE)
    table.play(BLUE, m.Scan(RED, "half_row", at("B1")))
    assert names(table.play(BLUE, m.Scan(RED, "row", at("J1")))[-1].event.empty) == {f"{x}1" for x in "FGHIJ"}
    table.probe("B1")
    assert (table.truth.probes[RED][:10], table.truth.charts[RED][:10]) == ("xx........", ".+--------")


def test_a_won_scan_is_used_before_a_bought_one():
    table, satellite = facing("satellite", "A1")
    table.buy_powers(BLUE, "row_scan")
    table.conquer(satellite)
    table.probe("A1", seat=RED, target=BLUE)
    table.play(BLUE, m.Scan(RED, "row", at("A5")))
    assert (table.view(PUBLIC).won[BLUE], table.own(BLUE).powers) == ((), ("row_scan",))


def armed(lie, *body, **options):
    table, _ = facing(*body, **options)
    table.buy_powers(RED, "false_report")
    table.play(RED, lie)
    return table


def seen_by_blue(table, cell):
    told = [each.event for each in table.probe(cell) if each.reaches(BLUE)]
    return to_json([told, [GAME.sentence(event) for event in told], table.view(BLUE), table.offers(BLUE)])


def test_a_hidden_hit_is_a_real_miss_byte_for_byte_and_colonises_all_the_same():
    lying, honest = armed(m.HideNextHit(), "rocket", "B1"), facing("rocket", "B5")[0]
    assert seen_by_blue(lying, "B1") == seen_by_blue(honest, "B1")
    assert (lying.own(RED).armed, lying.own(RED).powers, lying.own(RED).lied_at) == (None, (), (at("B1"),))
    assert lying.report("A1") == "hit"
    assert lying.probe("C1")[1] == public(e.Fell(BLUE, RED, "rocket", at("C1"), 3))


def test_a_hidden_hit_reads_as_the_empty_cell_would():
    table = armed(m.HideNextHit(), "satellite", "A1")
    assert table.report("E5") == "miss"
    assert table.probe("A1") == [
        public(e.Probed(BLUE, RED, 0, "A1", "near_miss")),
        private(RED, e.Lied(RED, 0, "hit")),
    ]


@pytest.mark.parametrize("cell", ["E5", "B2"])
@pytest.mark.parametrize("powers", [(), ("kind_reports",)])
def test_a_faked_hit_replaces_a_miss_or_near_miss_byte_for_byte(cell, powers):
    lying, honest = (
        armed(m.FakeNextMiss("moon"), "satellite", "B1", depth=3),
        facing("moon", cell, depth=3)[0],
    )
    for table in (lying, honest):
        table.buy_powers(BLUE, *powers)
        assert table.report("H10") == "hit"
    assert seen_by_blue(lying, cell) == seen_by_blue(honest, cell)
    assert lying.report("J5") == "miss"


def test_a_lie_is_kept_when_the_probe_fells_a_body():
    table = armed(m.HideNextHit(), "space junk", "A1")
    assert table.report("A1") == "hit"
    assert table.own(RED).armed == m.HideNextHit()


@pytest.mark.parametrize(
    ("lie", "cell", "report", "told"),
    [
        (m.HideNextHit(), "D3", "miss", True),
        (m.HideNextHit(), "A2", "miss", False),
        (m.FakeNextMiss("moon"), "A2", "hit", True),
        (m.FakeNextMiss("moon"), "D3", "hit", False),
    ],
)
def test_a_lie_acts_on_what_an_artifact_would_have_reported(lie, cell, report, told):
    table = armed(lie, "alien artifact", "B3", 0, "+x")
    assert (table.report(cell), table.own(RED).armed) == (report, None if told else lie)


def test_one_lie_is_armed_at_a_time_and_can_be_disarmed():
    table = armed(m.HideNextHit(), "moon", "B2")
    assert "One lie" in table.refusal(RED, m.FakeNextMiss("moon"))
    table.play(RED, m.Disarm())
    assert table.report("H10") == "hit"
    assert table.own(RED).powers == ("false_report", "false_report")


def test_a_sample_galaxy_spends_what_is_left_around_what_was_placed_and_tells_nobody():
    table = Galaxies()
    moon = table.buy(RED, "moon", "C3")
    table.buy_powers(RED, "row_scan")

    told = table.play(RED, m.SampleGalaxy())

    cells = [cell for body in table.own(RED).bodies for cell in body.cells]
    assert {each.to for each in told} == {(RED,)}
    assert (table.own(RED).bodies[0], table.own(RED).coins) == (moon, 0)
    assert len(set(cells)) == len(cells) == 16
    assert "within your means" in table.refusal(RED, m.SampleGalaxy())
    assert table.allows(RED, m.FinishSpending())


def test_a_sample_galaxy_is_only_for_the_spending_round_of_rules_version_2():
    assert "finished the spending" in Galaxies().begin().refusal(RED, m.SampleGalaxy())
    assert "older rules" in Galaxies(version=1).refusal(RED, m.SampleGalaxy())
