"""A new game, from `new-game` to a hosted match. It is installed into a folder of its own."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from tests.docs.test_guides import code_in
from tests.support.system import FARSIDE

CHANGES = """
from farside.games.kit import Changes


def dug(state, event):
    return {"digs": (*state.digs, event.crater), "scores": put(state.scores, event.seat, int(event.found))}


Rules.evolve = Changes(alike={Dug: dug}, apart=dict.fromkeys((Buried, Echoed), Rules().evolve))
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new")
    run(*FARSIDE, "new-game", "Moon Race", cwd=folder)
    return folder / "moon-race"


@pytest.fixture(scope="module")
def installed(package):
    target = package.parent / "site"
    flags = ["--no-deps", "--no-build-isolation", "--check-build-dependencies", "--target", target]
    run(sys.executable, "-m", "pip", "install", *flags, package)
    return {"PYTHONPATH": str(target)}


def test_its_rules_are_the_guides_and_take_75_lines_at_most(package):
    rules = (package / "farside_moon_race" / "game.py").read_text()
    renamed = (
        rules.replace("Rules", "Prospect").replace("moon-race", "prospect").replace("Moon Race", "Prospect")
    )

    assert len(rules.splitlines()) <= 75
    assert code_in("writing-a-game.md").startswith(renamed)


def test_its_own_tests_pass_also_with_evolve_made_of_changes(package, tmp_path):
    advised = shutil.copytree(package, tmp_path / "advised")
    with (advised / "farside_moon_race" / "game.py").open("a") as rules:
        rules.write(CHANGES)

    assert "3 passed" in run(sys.executable, "-m", "pytest", "-q", "tests/test_game.py", cwd=advised)


@pytest.mark.usefixtures("make_system")  # It starts a server of its own, which a quick run must leave out.
def test_all_its_own_tests_pass_and_play_its_board_in_a_browser(package, installed):
    assert "4 passed" in run(sys.executable, "-m", "pytest", "-q", cwd=package, env=os.environ | installed)


def test_it_is_checked_and_simulated(installed):
    environment = os.environ | installed

    report = json.loads(run(*FARSIDE, "check", "moon-race", "--effort", "0.1", "--json", env=environment))
    flags = ["--bots", "sensible,random", "--matches", "50", "--jobs", "2", "--json"]
    summary = json.loads(run(*FARSIDE, "simulate", "moon-race", *flags, env=environment))

    assert all(report["counts"].values())
    assert report["reveals"]["is_declared"]
    assert summary["finished"] == sum(summary["wins"]) == 50
    assert summary["wins_by_bot"]["sensible"] > summary["wins_by_bot"]["random"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["../up"], "--out"),
        (["9lives"], "starts with a letter"),
        ([""], "starts with a letter"),
        (["x" * 33], "up to 32"),
        (["deep_scan"], "already installed"),
        (["mine"], "already there"),
        (["other", "--out", "mine/notes.txt/deeper"], "Can't write"),
    ],
)
def test_a_bad_name_or_place_is_refused_and_nothing_is_lost(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")

    result = CliRunner().invoke(farside, ["new-game", *arguments])

    assert (result.exit_code, cause in result.stderr) == (1, True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine", "notes.txt"]
