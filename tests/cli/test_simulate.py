import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.cli.options import parse_options


def simulate(arguments):
    return CliRunner().invoke(farside, ["simulate", *arguments.split()])


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_the_digest_is_the_same_everywhere(hash_seed):
    arguments = ["simulate", "deep-scan", "--players", "3", "--matches", "3", "--seed", "7", "--json"]
    env = os.environ | {"PYTHONHASHSEED": hash_seed}
    output = subprocess.check_output([sys.executable, "-m", "farside", *arguments], env=env)
    assert json.loads(output) == {
        "matches": 3,
        "finished": 3,
        "hit_limit": 0,
        "moves": 592,
        "wins": [3, 0, 0],
        "wins_by_bot": {"random": 3},
        "digest": "cac21564b70d0d3b1f9e13958aa72ac55331acca0de0cf0007b4e3dd462b4b79",
    }


def test_another_seed_gives_other_matches():
    runs = [simulate(f"deep-scan --matches 1 --seed {seed} --json").stdout for seed in (1, 2)]
    assert json.loads(runs[0])["digest"] != json.loads(runs[1])["digest"]


def test_matches_at_the_round_limit_are_finished_and_ties_are_no_wins():
    summary = json.loads(simulate("deep-scan --matches 5 --option round_limit=1 --json").stdout)
    assert (summary["finished"], summary["hit_limit"], summary["wins"]) == (5, 5, [0, 0])


def test_bots_keep_their_seats_unless_rotated():
    command = "deep-scan --matches 4 --bots random,sensible"
    assert json.loads(simulate(f"{command} --json").stdout)["wins"] == [0, 4]
    assert json.loads(simulate(f"{command} --json --rotate").stdout)["wins"] == [2, 2]
    assert "Wins by sensible    4 (100.0%)" in simulate(command).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess", "no game 'chess'"),
        ("deep-scan --players 7", "2 to 6 players, not 7"),
        ("deep-scan --players 0", "2 to 6 players, not 0"),
        ("deep-scan --matches 0", "--matches"),
        ("deep-scan --bots clever", "no bot 'clever'"),
        ("deep-scan --players 4 --bots random,random", "2 bots, but there are 4 players"),
        ("deep-scan --option rounds=3", "no option 'rounds'"),
        ("deep-scan --option round_limit=many", "round_limit"),
        ("deep-scan --option round_limit", "NAME=VALUE"),
        ("deep-scan --option round_limit=[1", "can't be read"),
        ("deep-scan --option round_limit=1 --option round_limit=2", "twice"),
    ],
)
def test_bad_arguments_are_explained(arguments, cause):
    result = simulate(f"{arguments} --json")
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr


def test_an_options_value_is_json_or_a_bare_word():
    pairs = ["a=3", "b=true", "c=co-op", 'd="3"', "e=[1, 2]", "f=x=y"]
    assert parse_options(pairs) == {"a": 3, "b": True, "c": "co-op", "d": "3", "e": [1, 2], "f": "x=y"}
