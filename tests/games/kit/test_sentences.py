from farside.games.kit import quote, who, with_names
from tests.support.toy_games import Auction, Bid, Sold


def test_names_are_filled_in_once():
    assert with_names(f"{who(0)} thanks {who(1)} and {who(2)}", ["{1}", "Bo"]) == "{1} thanks Bo and {2}"


def test_quoted_text_cant_name_a_seat():
    assert with_names(f"{who(0)}{quote('{0} {{1}} }{')}", ["Al", "Bo"]) == "Al{0} {{1}} }{"


def test_a_game_with_no_wording_is_still_readable():
    assert Auction().sentence(Sold(1, 4)) == "Sold: seat 1, worth 4"
    assert Auction().label(None, Bid(2)) == "Bid: amount 2"
