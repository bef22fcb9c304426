"""Spellings of the same options are one, and only a variant's own options are that variant."""

from types import MappingProxyType

import pytest

from farside.games.deep_scan.game import DeepScan
from farside.games.kit import BadOptions, Preset
from farside.games.referee import Rulebook
from farside.games.referee.variants import changes_in, check_variants, rated_sizes, title_of, variant_of
from farside.games.registry import rulebook
from tests.support.games import FIRST_SIX

RING = {"width": 8, "height": 8, "currency": 15}
HOLES = [" h8", "a1", "H1", "D4", "E4", "D5", "E5", "A8", "A1"]
GRAND_TOUR = {"hexes": 14, "round_limit": 100}


@pytest.mark.parametrize("game", FIRST_SIX)
def test_every_game_has_a_variant_that_can_be_rated(game):
    rules = rulebook(game)
    check_variants(rules)
    assert any(preset.variant for preset in rules.presets.values())


@pytest.mark.parametrize(
    ("game", "seats", "options", "variant", "title"),
    [
        ("deep-scan", 2, {"round_limit": 100}, "", ""),
        ("deep-scan", 2, {"round_limit": 10}, "quick", "Quick"),
        ("deep-scan", 2, {"round_limit": 12}, "", "Round limit: 12"),
        ("celestial-bodies", 2, {"depth": 1, "currency": 20, "catalogue": {}, "holes": []}, "", ""),
        ("celestial-bodies", 2, RING | {"holes": HOLES, "depth": 1}, "ring", "Ring"),
        ("celestial-bodies", 2, RING | {"holes": HOLES, "copies": 2}, "", "Ring, Copies: 2"),
        ("celestial-bodies", 3, {"depth": 3, "currency": 40}, "deep", "Deep"),
        ("celestial-bodies", 4, {"depth": 3}, "", ""),
        ("hubble", 2, {"mode": "competitive"}, "", "Team or rivals: Rivals"),
        ("hubble", 2, GRAND_TOUR, "long", "Grand tour"),
        ("hubble", 2, {"hexes": 5}, "", "Quick"),
    ],
)
def test_options_are_named(game, seats, options, variant, title):
    rules = rulebook(game)
    assert variant_of(rules, seats, options) == variant
    assert title_of(rules, seats, changes_in(rules, seats, options)) == title


def test_a_title_holds_nothing_that_a_player_typed():
    rules = rulebook("hubble")
    assert title_of(rules, 2, changes_in(rules, 2, {"layout": "@###"})).endswith(": custom")


def test_a_variant_is_rated_only_where_it_can_be_and_differs_from_the_standard_game():
    assert rated_sizes(rulebook("celestial-bodies"), "deep") == [2, 3]
    assert rated_sizes(rulebook("escape-pod"), "frantic")[0] == 3


@pytest.mark.parametrize(
    ("name", "limit", "words"),
    [
        ("same", 100, "as the variant 'same'"),
        ("twin", 10, "as the variant 'twin'"),
        ("A b", 5, "small letters"),
    ],
)
def test_the_check_refuses_a_variant_that_could_have_no_ratings(name, limit, words):
    class Faulty(DeepScan):
        presets = MappingProxyType(
            DeepScan.presets | {name: Preset("Odd", "Odd.", {"round_limit": limit}, variant=True)}
        )

    with pytest.raises(BadOptions, match=words):
        check_variants(Rulebook(Faulty()))


def test_the_ranked_preset_is_the_standard_game_and_goes_under_each_variant():
    rules, rivals = rulebook("hubble"), rulebook("hubble").presets["ranked"].options

    assert variant_of(rules, 2, rivals) == ""
    assert variant_of(rules, 2, rivals | GRAND_TOUR) == "long"
    assert rated_sizes(rules, "ranked")[0] == 2


def test_the_ranked_preset_is_empty_unless_it_is_filled_and_is_never_a_variant():
    class Plain(DeepScan):
        presets = MappingProxyType({})

    class Faulty(DeepScan):
        presets = MappingProxyType({"ranked": Preset("Ranked", "Short.", {"round_limit": 9}, variant=True)})

    assert Rulebook(Plain()).presets["ranked"].options == {}
    with pytest.raises(BadOptions, match="can't be a variant"):
        check_variants(Rulebook(Faulty()))
