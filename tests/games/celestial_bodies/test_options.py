from importlib.resources import files

import msgspec
import pytest

from farside.games import celestial_bodies
from farside.games.celestial_bodies.catalogue import SHOP_AT_DEPTH, Shop
from farside.games.celestial_bodies.moves import BuyPower, PickUp, Place, Probe
from farside.games.celestial_bodies.options import Options
from farside.games.celestial_bodies.powers import ABILITIES
from farside.games.celestial_bodies.state import shop_of
from farside.games.kit import PUBLIC, BadOptions
from farside.games.referee import Refused, set_up
from farside.games.registry import rulebook
from tests.games.celestial_bodies.galaxies import BLUE, GAME, RED, Galaxies, at, facing, names
from tests.support.toy_games import RecordedMatch

COMET = {"name": "comet", "price": 3, "shape": [[0, 0], [1, 1]], "near": "adjacent", "special": "row_scan"}


def selling(*bodies, **changes):
    return {"catalogue": {"bodies": [*bodies] or [COMET | changes]}}


@pytest.mark.parametrize(
    ("depth", "players", "cells", "coins", "barred"),
    [
        (1, 2, 100, 20, {"asteroid belt", "nebula", "star"}),
        (2, 3, 200, 32, {"nebula", "star"}),
        (3, 4, 250, 40, set()),
    ],
)
def test_each_depth_has_its_board_currency_and_shop(depth, players, cells, coins, barred):
    for table in (Galaxies(players), Galaxies(2, depth=depth)):
        assert (table.truth.depth, len(table.truth.probes[RED]), table.own(RED).coins) == (
            depth,
            cells,
            coins,
        )
        dearest = {"planet", "asteroid belt", "nebula", "star"}
        assert {name for name in dearest if not table.allows(RED, PickUp(name))} == barred


def test_a_star_at_depth_2_is_refused_with_the_reason():
    with pytest.raises(Refused, match="The star card needs depth 3, and this match has depth 2"):
        RecordedMatch(GAME, 3).play(RED, PickUp("star"))


@pytest.mark.parametrize(
    ("seats", "options", "reason"),
    [
        (3, {"depth": 1}, "3 players need a depth of at least 2, not 1"),
        (4, {"depth": 2}, "4 players need a depth of at least 3"),
        (5, {}, "takes 2 to 4 players"),
        (2, {"depth": 4}, "<= 3.*depth"),
        (2, {"width": 21}, "<= 20.*width"),
        (2, {"height": 2}, ">= 3.*height"),
        (2, {"currency": 0}, ">= 1.*currency"),
        (2, {"copies": 0}, ">= 1.*copies"),
        (2, {"holes": ["K1"]}, "'K1' isn't on the board, which runs from A1 to J10"),
        (2, {"holes": ["B1", "A2"]}, "separate pieces"),
        (2, {"width": 3, "height": 3, "holes": [x + y for x in "ABC" for y in "123"]}, "leave no board"),
        (3, selling("rocket", "star"), "star card needs depth 3, and this match has depth 2"),
        (2, selling("quasar"), "no standard body 'quasar'"),
        (2, selling("rocket", COMET | {"name": "Rocket"}), "lists the body 'rocket' twice"),
        (2, selling(*[COMET] * 25), "length <= 24"),
        (2, {"catalogue": {"bodies": []}}, "at least one body"),
        (2, selling(price=21), "Nobody can afford the body 'comet': it costs 21, of 20 coins"),
        (2, selling(price=0), ">= 1.*price"),
        (2, selling(shape=[[0, 0], [1, 0], [0, 0]]), r"overlaps itself at \[0, 0\]"),
        (2, selling(shape=[[0, 0], [2, 0]]), "separate pieces"),
        (2, selling(shape=[]), "length >= 1"),
        (2, selling(shape=[[x, 0] for x in range(11)]), "fits nowhere"),
        (2, selling(shape=[[x, 0] for x in range(20)]), "fits nowhere"),
        (2, selling(near="centre"), "and a centre"),
        (2, selling(near="centre", centre=[1, 1]), "overlaps its own centre"),
        (2, selling(near="centre", centre=[5, 5]), "doesn't touch its centre"),
        (2, selling(special="warp"), "warp"),
        (2, selling(colour="red"), "unknown field `colour`"),
        *(
            (2, selling(name=name), "name is 1 to 24")
            for name in ("", "{0}", "<b>", "a\x1b[2J", "a\n", "a" * 25)
        ),
        (2, {"catalogue": {"powers": ["double_probe"]}}, "double probe card needs depth 3"),
        (2, {"catalogue": {"powers": ["row_scan", "row_scan"]}}, "lists the power 'row scan' twice"),
        (2, {"catalogue": {"powers": [{"power": "row_scan", "price": 30}]}}, "Nobody can afford the power"),
    ],
)
def test_impossible_options_are_refused_with_the_reason(seats, options, reason):
    with pytest.raises(BadOptions, match=reason):
        set_up(rulebook("celestial-bodies"), seats, bytes(32), options)


def test_holes_take_no_body_and_no_probe():
    table = Galaxies(holes=["e5", " A1"]).begin()
    table.play(BLUE, PickUp("space junk"))
    for cell, allowed in [("E5", False), ("A1", False), ("B1", True)]:
        assert table.allows(BLUE, Probe(RED, at(cell))) == table.allows(BLUE, Place(0, at(cell))) == allowed


def test_a_small_board_sells_only_what_fits_and_rounds_its_half_layer_up():
    view = Galaxies(depth=3, width=3, height=3).view(PUBLIC)
    assert len(view.probes[RED]) == 9 + 9 + 6
    sold = ["space junk", "satellite", "rocket", "moon", "space station", "alien artifact"]
    assert [card.name for card in shop_of(view).bodies] == sold


def test_a_hosts_own_body_and_power_play_like_the_standard_ones():
    catalogue = {"bodies": ["rocket", COMET], "powers": [{"power": "double_probe", "price": 1}]}
    table, comet = facing("comet", "E5", catalogue=catalogue)
    assert (names(comet.cells), table.own(RED).coins) == ({"E5", "F6"}, 14)
    assert "for sale" in table.refusal(RED, PickUp("moon"))
    assert "for sale" in table.refusal(RED, BuyPower("row_scan"))
    assert table.allows(RED, BuyPower("double_probe"))
    assert table.report("G7") == "near_miss"
    table.conquer(comet)
    assert table.truth.won[BLUE] == ("row_scan",)
    assert RecordedMatch(GAME, options={"catalogue": catalogue}).setup.options["catalogue"] == catalogue


def test_the_cheapest_body_of_a_catalogue_is_what_is_held_back():
    assert "keep 3 coins" in Galaxies(currency=4, **selling()).refusal(RED, BuyPower("half_scan"))


def test_the_standard_shop_is_in_no_view():
    assert b"rocket" not in msgspec.json.encode(Galaxies(4).view(RED))


def test_every_option_is_described_for_a_form():
    options = msgspec.json.schema(Options)["$defs"]["Options"]["properties"]
    assert all(option["title"] and option["description"] for option in options.values())


def test_the_browser_draws_the_standard_cards_as_they_are():
    script = (files(celestial_bodies) / "web" / "standard.js").read_text(encoding="utf-8")
    drawn = msgspec.json.decode(script.partition("export default")[2].rstrip(";\n"))
    assert drawn.pop("abilities") == {ability: terms._asdict() for ability, terms in ABILITIES.items()}
    for depth, shop in SHOP_AT_DEPTH.items():
        sold = {part: [dict(card) for card in cards] for part, cards in drawn.items()}
        sold = {part: [card for card in cards if card.pop("depth") <= depth] for part, cards in sold.items()}
        assert msgspec.convert(sold, Shop) == shop


@pytest.mark.parametrize(
    ("seats", "options", "cells", "coins"),
    [
        (2, {}, 100, 20),
        (3, {}, 72, 16),
        (4, {}, 90, 20),
        (4, {"currency": 30}, 90, 30),
        (3, {"width": 8}, 160, 32),
    ],
)
def test_compact_galaxies_shrink_only_the_usual_size_at_larger_tables(seats, options, cells, coins):
    table = Galaxies(seats, compact=True, **options)
    assert (len(table.truth.probes[RED]), table.own(RED).coins) == (cells, coins)
