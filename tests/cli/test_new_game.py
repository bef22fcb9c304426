"""A new game, from `new-game` to a hosted match. It is installed into a folder of its own."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from tests.support.system import FARSIDE
from tests.support.tables import seated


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


def test_its_own_tests_pass(package):
    assert "4 passed" in run(sys.executable, "-m", "pytest", "-q", cwd=package)


def test_it_is_checked_and_simulated(installed):
    environment = os.environ | installed

    report = json.loads(run(*FARSIDE, "check", "moon-race", "--effort", "0.3", "--json", env=environment))
    flags = ["--bots", "sensible,random", "--matches", "50", "--jobs", "2", "--json"]
    summary = json.loads(run(*FARSIDE, "simulate", "moon-race", *flags, env=environment))

    assert all(report["counts"].values())
    assert (summary["finished"], summary["moves"]) == (50, 500)
    assert summary["wins_by_bot"]["sensible"] > summary["wins_by_bot"]["random"]


async def test_it_is_hosted(installed, make_system):
    system = make_system("--games", "moon-race", env=installed)
    async with seated(system, 1, game=None) as table:
        client = table.clients[0]
        match = await client.create_match("moon-race", [*table.ids, "bot:sensible", "bot:random"])

        last = await client.play_out(match.match_id, lambda frame: frame.offers[0])

    assert (last.result.ending, last.view["rounds_left"]) == ("played_out", 0)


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
