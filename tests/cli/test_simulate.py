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
    fixed = {
        "matches": 3,
        "finished": 3,
        "hit_limit": 0,
        "moves": 592,
        "wins": [3, 0, 0],
        "wins_by_bot": {"random": 3},
        "digest": "cac21564b70d0d3b1f9e13958aa72ac55331acca0de0cf0007b4e3dd462b4b79",
    }
    assert {name: json.loads(output)[name] for name in fixed} == fixed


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
    assert "sensible 4 100.0% 51.0% to 100.0%" in " ".join(simulate(command).stdout.split())


def test_the_number_of_processes_changes_nothing():
    command = "deep-scan --matches 37 --bots random,sensible,random --rotate --option round_limit=9 --json"

    alone, shared = (simulate(f"{command} --jobs {jobs}").stdout for jobs in (1, 3))

    assert alone == shared
    summary = json.loads(alone)
    assert sum(kind["moves"] for kind in summary["move_kinds"].values()) == summary["moves"]
    assert summary["move_kinds"]["place_ship"]["moves"] == 3 * 37


def test_progress_is_shown_in_a_terminal():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "farside", "simulate", "deep-scan", "--matches", "3", "--json"]

    output = subprocess.check_output(command, stderr=terminal, env=os.environ | {"TERM": "xterm"})

    assert json.loads(output)["matches"] == 3
    assert b"3/3" in os.read(screen, 2**16)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess", "no game 'chess'"),
        ("deep-scan --players 7", "2 to 6 players, not 7"),
        ("deep-scan --players 0", "2 to 6 players, not 0"),
        ("deep-scan --matches 0", "--matches"),
        ("deep-scan --bots clever", "no bot 'clever'"),
        ("deep-scan --bots missing.py", "Can't read missing.py"),
        ("deep-scan --bots no_such.module", "No module named 'no_such'"),
        ("deep-scan --bots farside.games.kit:Dice", "no subclass of Bot named Dice"),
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
