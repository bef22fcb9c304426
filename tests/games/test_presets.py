"""Every game's options are worded for a form, its presets can be played, and its faults are placed."""

import json
import re
from types import MappingProxyType

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games.deep_scan.game import DeepScan
from farside.games.kit import BadOptions, Preset
from farside.games.lab.check.playthroughs import variants
from farside.games.referee import Rulebook
from farside.games.referee.setup import fault_in
from farside.games.registry import rulebook
from farside.rules.manifest import Manifest
from tests.support.games import OUR_GAMES

COMET = {"name": "comet", "price": 2, "shape": [[0, 0]]}


def selling(**changes):
    return {"catalogue": {"bodies": ["moon", COMET | changes]}}


@pytest.mark.parametrize("game", OUR_GAMES)
def test_options_are_worded_and_every_preset_suits_every_table(game):
    rules = rulebook(game)
    card = Manifest(rules)
    card.reread()
    for option in rules.options_schema["$defs"]["Options"]["properties"].values():
        assert option["title"]
        assert option["description"]
        if editor := option.get("x-control", {}).get("editor"):
            assert editor in card.game.board_files
    assert [preset.name for preset in card.game.presets] == [
        *dict.fromkeys(["standard", "ranked", *rules.game.presets])
    ]
    assert card.game.rated_table_sizes
    for name, preset in rules.presets.items():
        for seats in range(rules.game.min_players, rules.game.max_players + 1):
            assert name == "ranked" or fault_in(rules, seats, preset.options) is None
            if seats > 1:
                assert fault_in(rules, seats, rules.presets["ranked"].options | preset.options) is None


@pytest.mark.parametrize(
    ("game", "seats", "options", "option"),
    [
        ("celestial-bodies", 3, {"depth": 1}, "depth"),
        ("celestial-bodies", 2, {"holes": ["K1"]}, "holes"),
        ("celestial-bodies", 2, selling(name=""), "catalogue.bodies.1.name"),
        ("celestial-bodies", 2, selling(price=21), "catalogue.bodies.1.price"),
        ("celestial-bodies", 2, selling(price="two"), "catalogue.bodies.1.price"),
        ("celestial-bodies", 2, selling(shape=[[0, 0], [2, 0]]), "catalogue.bodies.1.shape"),
        ("celestial-bodies", 2, selling(near="centre"), "catalogue.bodies.1.centre"),
        ("celestial-bodies", 2, {"catalogue": {"powers": ["double_probe"]}}, "catalogue.powers.0"),
        ("escape-pod", 2, {"seconds": 2}, "jitter_ms"),
        ("hubble", 1, {"mode": "competitive"}, "mode"),
        ("hubble", 2, {"layout": "@#.#"}, "layout"),
        ("hubble", 2, {"layout": "@###", "hexes": 5}, "hexes"),
        ("star-charts", 4, {"radius": 2}, "radius"),
    ],
)
def test_a_fault_is_placed_and_has_no_parsers_words(game, seats, options, option):
    fault = fault_in(rulebook(game), seats, options)
    assert fault.option == option
    assert not re.search(r"[_`$]|hexes", str(fault))


def test_the_check_refuses_a_preset_that_nobody_can_play():
    class Endless(DeepScan):
        presets = MappingProxyType({"endless": Preset("Endless", "It goes on.", {"round_limit": 0})})

    with pytest.raises(BadOptions, match="the preset 'endless'"):
        variants(Rulebook(Endless()))


def test_an_option_changes_a_preset_on_the_command_line():
    def simulate(*flags):
        return CliRunner().invoke(farside, ["simulate", "drop-pods", "--matches", "1", "--json", *flags])

    short = ("--option", "round_limit=1")
    spelt_out = [f"--option={pair}" for pair in ("radius=6", "supply=24")]
    digests = [
        json.loads(simulate(*flags, *short).stdout)["digest"] for flags in (["--preset=long"], spelt_out, [])
    ]
    assert digests[0] == digests[1] != digests[2]
    assert "no preset 'slow'. It has: standard, ranked, quick, long" in simulate("--preset", "slow").stderr
