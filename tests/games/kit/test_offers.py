import json

import pytest

from farside.games.kit import Cells, Dice, Offer, OneOf, Text, is_offered, random_move, whole_moves
from farside.games.referee import Rulebook
from farside.games.referee.rulebook import to_json
from tests.support.toy_games import Auction, Bid, Dig, DigAt, Fuse, Hoard, Shout

OFFERS = [Hoard(), Offer(Bid, amount=OneOf((1, 2))), Offer(Bid, amount=7), Offer(DigAt, cell=Cells("0101"))]
MOVES = [Hoard(), Bid(1), Bid(2), Bid(7), DigAt(1), DigAt(3)]


def test_listing_admitting_and_drawing_agree():
    dice = Dice(b"dice")
    assert list(whole_moves(OFFERS)) == MOVES
    assert all(is_offered(move, OFFERS) for move in MOVES)
    assert {random_move(OFFERS, dice) for _ in range(100)} == set(MOVES)


@pytest.mark.parametrize(
    "move", [Bid(3), DigAt(0), DigAt(-1), DigAt(4), Shout("hi"), None, {"kind": "hoard"}]
)
def test_nothing_else_is_offered(move):
    assert not is_offered(move, OFFERS)


@pytest.mark.parametrize("words", ["", "  ", "123456", "a\nb", "\x1b[2J", "a\u202eb", "a\u2028b", 5])
def test_text_must_be_one_short_printable_line(words):
    assert not Text(5).admits(words)


def test_any_script_is_text():
    assert Text(5).admits("é日本 🚀")


@pytest.mark.parametrize(
    ("game", "offer", "plain"),
    [
        (Auction, Hoard(), {"kind": "hoard"}),
        (Auction, OFFERS[1], {"kind": "bid", "amount": {"choose": "one", "of": [1, 2]}}),
        (Dig, OFFERS[3], {"kind": "dig_at", "cell": {"choose": "cell", "mask": "0101", "width": 0}}),
        (
            Fuse,
            Offer(Shout, words=Text(9, ("Hi",))),
            {"kind": "shout", "words": {"choose": "text", "longest": 9, "stock": ["Hi"]}},
        ),
    ],
)
def test_offers_go_to_json_and_back(game, offer, plain):
    assert json.loads(to_json(offer)) == plain
    assert Rulebook(game()).read_offer(plain) == offer
