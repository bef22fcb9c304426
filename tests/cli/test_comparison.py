"""`simulate --vary`, several player counts, and `--records`."""

import json
import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.cli.options import parse_variations
from farside.games.lab.verification import verify
from tests.support.records import read_match


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(arguments):
    return CliRunner().invoke(farside, ["simulate", "deep-scan", "--matches", "3", *arguments.split()])


def test_each_variant_plays_what_a_run_of_its_own_would_on_the_same_deals(tmp_path):
    runs = json.loads(simulate("--players 2,3 --vary round_limit=1,2 --records kept --json").stdout)["runs"]

    assert [run["name"] for run in runs[1:3]] == ["2 players, round_limit=2", "3 players, round_limit=1"]
    assert runs[3]["summary"] == json.loads(simulate("--players 3 --option round_limit=2 --json").stdout)
    moves = [run["summary"]["moves"] / 3 for run in runs]
    assert runs[0]["differences"] == {}
    assert runs[3]["differences"]["moves"]["value"] == pytest.approx(moves[3] - moves[0], abs=0.001)
    setups = [read_match(tmp_path / "kept" / str(run) / "000002.jsonl").header.setup for run in (1, 2, 3, 4)]
    assert ([each.seats for each in setups], len({each.seed for each in setups})) == ([2, 2, 3, 3], 1)


def test_the_differences_are_plotted_in_the_terminal_and_in_a_file():
    printed = simulate("--players 2,3 --option round_limit=2 --bots sensible,random --plot a.svg").stdout

    bars = re.findall(r"[-.|o]{21}$", printed, re.MULTILINE)
    assert bars[0].index("|") < bars[0].index("o"), "three players make more moves"
    assert len(ElementTree.parse("a.svg").findall("{*}circle")) == len(bars)
    assert "Wins of sensible" in printed


def test_a_seat_that_the_first_variant_lacks_has_an_interval_and_a_plot():
    flags = "--players 2,3 --option round_limit=10 --bots sensible"
    own = json.loads(simulate(f"{flags} --json").stdout)["runs"][1]["measures"]["seat/2"]

    *figures, bar = simulate(flags).stdout.partition("Seat 2:")[2].splitlines()[2].split()

    assert " ".join(figures) == "3 players {value:+.1%} {low:+.1%} to {high:+.1%}".format(**own)
    assert "o" in bar


def test_each_kept_match_verifies_and_is_replayed_with_no_server(tmp_path):
    summary = json.loads(simulate("--option round_limit=2 --records kept --json").stdout)

    files = sorted((tmp_path / "kept").iterdir())
    assert [each.name for each in files] == ["000001.jsonl", "000002.jsonl", "000003.jsonl"]
    assert sum(verify(read_match(each)).moves for each in files) == summary["moves"]
    replayed = CliRunner().invoke(farside, ["replay", "kept/000002.jsonl", "--seat", "0"])
    assert "The match is over." in replayed.stdout
    assert "already in use" in simulate("--records kept").stderr


def test_presets_are_compared_with_the_options_laid_over_each():
    runs = json.loads(simulate("--preset standard,ranked --option round_limit=2 --json").stdout)["runs"]

    assert [run["name"] for run in runs] == ["preset standard", "preset ranked"]
    assert runs[0]["options"] == {"round_limit": 2} != runs[1]["options"]
    assert runs[1]["options"]["round_limit"] == 2


def test_values_are_json_or_bare_words():
    varied = parse_variations(["a=3, 5", "b=shared,private", 'c=["A1","B2"],[]', "d=null,far"])

    assert varied == {"a": [3, 5], "b": ["shared", "private"], "c": [["A1", "B2"], []], "d": [None, "far"]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--vary round_limit=3", "two or more different values"),
        ("--vary round_limit=3,3", "two or more different values"),
        ("--vary round_limit", "NAME=A,B"),
        ("--vary dice=3,5", "no option 'dice'"),
        ("--vary round_limit=3,0", "round_limit"),
        ("--vary round_limit=1,2 --vary round_limit=3,4", "varied twice"),
        ("--vary round_limit=1,2 --option round_limit=3", "both --option and --vary"),
        ("--vary round_limit=" + ",".join(map(str, range(1, 66))), "at most 64"),
        ("--players 2,9", "not 9"),
        ("--players 2,x", "several as in 2,3,4"),
        ("--players 2,3 --bots random,random,random", "names 3 bots"),
        ("--plot a.svg", "Give --vary"),
        ("--players 2,3 --plot a.png", "name its file *.svg, not a.png"),
        ("--preset standard,blitz", "no preset 'blitz'"),
        ("--players 2,3 --plot none/a.svg", "no folder none"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(tmp_path, arguments, cause):
    refused = simulate(f"{arguments} --records kept")

    assert (refused.exit_code > 0, cause in refused.stderr) == (True, True), refused.output
    assert list(tmp_path.iterdir()) == []
