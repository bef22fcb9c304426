"""Powers that a host composes from effects."""

import pytest

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.powers import ABILITIES, STANDARD_POWERS
from farside.games.kit import PUBLIC, private, public
from farside.games.referee.setup import fault_in
from farside.games.registry import rulebook
from tests.games.celestial_bodies.galaxies import BLUE, GAME, RED, Galaxies, at, facing, names


def card(power="Survey", price=1, **amounts):
    effects = [{"does": does, "amount": amount} for does, amount in amounts.items()]
    return {"power": power, "price": price, "effects": effects}


def holding(seat, *body, **amounts):
    table, placed = facing(*body, catalogue={"powers": [card(**amounts)]})
    table.buy_powers(seat, "Survey")
    return table, placed


def test_a_card_is_bought_in_secret_and_gives_all_its_effects():
    table = Galaxies(catalogue={"powers": [card(price=7, row_scan=2, false_report=1)]}).begin()
    assert table.play(BLUE, m.BuyPower("Survey")) == [private(BLUE, e.PowerGained(BLUE, "Survey", 7))]
    assert (table.own(BLUE).coins, table.own(BLUE).powers) == (10, ("row_scan", "row_scan", "false_report"))
    for row in ("A1", "A2"):
        table.play(BLUE, m.Scan(RED, "row", at(row)))
    assert table.refusal(BLUE, m.Scan(RED, "row", at("A3"))) == "You don't have a row scan."
    assert table.allows(BLUE, m.HideNextHit())
    assert table.view(PUBLIC).shown == ((BLUE, "row_scan"),) * 2


@pytest.mark.parametrize("power", STANDARD_POWERS)
def test_a_standard_power_is_a_card_of_one_effect_priced_at_its_worth(power):
    table = Galaxies(depth=3, catalogue={"powers": [power, card(**{power: 1})]})
    table.buy_powers(BLUE, power)
    table.buy_powers(RED, "Survey")
    assert table.own(BLUE).powers == table.own(RED).powers == (power,)
    assert STANDARD_POWERS[power].price == ABILITIES[power].worth


@pytest.mark.parametrize(
    ("middle", "cells"),
    [("E5", "D4 E4 F4 D5 E5 F5 D6 E6 F6"), ("A1", "A1 B1 A2 B2"), ("J5", "I4 J4 I5 J5 I6 J6")],
)
def test_a_square_scan_charts_the_cells_around_one(middle, cells):
    table, _ = holding(BLUE, "space junk", middle, square_scan=1)
    scanned, spent, charted = table.play(BLUE, m.Scan(RED, "square", at(middle)))
    assert GAME.sentence(scanned.event) == f"{{0}} scans {{1}}'s square around {middle}."
    assert spent == private(BLUE, e.PowerSpent(BLUE, "square_scan"))
    assert names(charted.event.occupied) == {middle}
    assert names(charted.event.empty) == set(cells.split()) - {middle}


def test_named_hits_are_spent_on_reported_hits_alone():
    table, _ = holding(BLUE, "heavy rocket", "B1", named_hit=2)
    named = [table.probe(cell)[0].event.body for cell in ("E5", "A1", "B1", "C1")]
    assert named == [None, "heavy rocket", "heavy rocket", None]


def test_second_probes_come_one_a_turn_until_they_run_out():
    table, _ = holding(BLUE, "rocket", "B1", second_probe=2)
    assert table.probe("A5")[1:] == [
        public(e.ProbesAgain(BLUE)),
        private(BLUE, e.PowerSpent(BLUE, "second_probe")),
    ]
    turns = []
    for cell in ("B5", "C5", "D5", "E5"):
        table.probe(cell)
        turns.append(table.truth.turn)
    assert turns == [RED, BLUE, RED, RED]


def test_a_lasting_effect_spares_the_single_uses():
    table, _ = holding(BLUE, "rocket", "B1", second_probe=1, double_probe=1)
    assert table.probe("A5")[1:] == [public(e.ProbesAgain(BLUE))]


@pytest.mark.parametrize(
    ("seat", "effect", "coins"),
    [(BLUE, "bounty", 3), (RED, "salvage", 3), (RED, "bounty", 0), (BLUE, "salvage", 0)],
)
def test_a_fall_pays_a_bounty_to_the_conqueror_and_salvage_to_the_owner_in_secret(seat, effect, coins):
    table, _ = holding(seat, "space junk", "A1", **{effect: 3})
    before = table.own(seat).coins
    assert table.probe("A1")[2:] == [private(seat, e.Earned(seat, coins))] * bool(coins)
    assert table.own(seat).coins == before + coins


def test_a_deck_has_only_so_many_copies_and_a_card_must_add_something():
    table = Galaxies(
        copies=2, catalogue={"powers": [card(bounty=5), card("Fleet", double_probe=1, kind_reports=1)]}
    )
    table.buy_powers(BLUE, "Survey", "Survey", "Fleet")
    assert table.refusal(BLUE, m.BuyPower("Survey")) == "Your deck has no Survey left."
    assert table.refusal(BLUE, m.BuyPower("Fleet")) == "You already have the double probe and kind reports."
    assert table.refusal(BLUE, m.BuyPower("bounty")) == "No such power is for sale in this match."


def test_a_terminal_shows_the_cards_text_and_what_is_held():
    table, _ = holding(BLUE, "rocket", "B1", row_scan=2, bounty=1, named_hit=3)
    picture = " ".join(GAME.picture(table.view(BLUE), BLUE).split())
    assert GAME.label(table.view(BLUE), m.BuyPower("Survey")) == "Buy the card Survey (1 coin)"
    assert "In secret: a row scan (x2), a bounty, a named hit (x3)" in picture
    assert picture.endswith(
        "For sale: Survey, 1 coin. Chart a row, twice. Gain 1 coin for each body you conquer. "
        "Your hit names the body, 3 times."
    )


@pytest.mark.parametrize(
    ("powers", "field", "reason"),
    [
        *(
            ([card(name, bounty=1)], ".0.power", "name is 1 to 24")
            for name in ("", "{0}", "<b>", "a\n", "a" * 25)
        ),
        ([card("Row Scan", bounty=1)], ".0.power", "A standard power is called"),
        ([card("row_scan", bounty=1)], ".0.power", "A standard power is called"),
        ([card(bounty=1), card("SURVEY", salvage=1)], ".0.power", "twice"),
        ([card()], ".0.effects", "needs an effect"),
        ([card(price=21, bounty=1)], ".0.price", "Nobody can afford"),
        ([card(bounty=6)], ".0.effects.0.amount", "can't take this value"),
        ([card(warp=1)], ".0.effects.0.does", "can't take this value"),
        ([card(bounty=1, double_probe=2)], ".0.effects.1.amount", "lasts all match"),
        ([card() | {"effects": [{"does": "bounty"}] * 2}], ".0.effects.1.does", "'Bounty' twice"),
        ([card(bounty=1, salvage=1, row_scan=1, half_scan=1)], ".0.effects", "can't take this value"),
        ([card(f"card {number}", bounty=1) for number in range(7)], "", "at most 6 powers of your own"),
    ],
)
def test_a_faulty_card_is_refused_beside_its_field(powers, field, reason):
    fault = fault_in(rulebook(GAME.id), 2, {"catalogue": {"powers": powers}})
    assert fault.option == f"catalogue.powers{field}"
    assert reason in str(fault)
