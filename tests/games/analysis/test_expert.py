"""The game that `farside new-game` makes gets a model and an expert, even with no bot of its own."""

import json
import re
import subprocess
import sys
from importlib.metadata import EntryPoint

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games import registry
from farside.games.analysis import bots, model
from farside.games.analysis.search import can_imagine
from farside.games.analysis.value import Estimator
from farside.games.offline import OfflineMatch
from tests.support.games import OUR_GAMES

NO_BOT = """
class Botless(MoonDigGame):
    id = "botless"
    bots = {}
"""
TRAIN = ("--matches", 150, "--jobs", 1, "--json")


def run(*arguments):
    result = CliRunner().invoke(farside, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def simulate(game, names, matches):
    return run("simulate", game, "--bots", names, "--rotate", "--matches", matches, "--jobs", 1, "--json")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "moon-dig"
    run("new-game", "Moon Dig", "--out", folder)
    (folder / "botless").mkdir()
    (folder / "botless" / "__init__.py").write_text(f"from farside_moon_dig import MoonDigGame\n{NO_BOT}")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        for name, target in {
            "moon-dig": "farside_moon_dig:MoonDigGame",
            "botless": "botless:Botless",
        }.items():
            patch.setitem(registry._entry_points(), name, EntryPoint(name, target, "farside.games"))
        yield


@pytest.fixture(scope="module")
def trained(installed):
    run("train", "moon-dig", *TRAIN)
    return model.model_path(registry.rulebook("moon-dig").game).read_text()


@pytest.fixture
def model_file(trained):
    """The trained model's file, which the test may spoil before it is first read."""
    path = model.model_path(registry.rulebook("moon-dig").game)
    path.write_text(trained)
    model._read_once.cache_clear()
    bots._warn_once.cache_clear()
    return path


def test_a_game_with_no_bot_gets_an_expert_that_uses_what_it_knows(installed):
    assert list(registry.rulebook("botless").bots) == ["random", "expert"]
    grades = run("train", "botless", "--matches", 300, "--jobs", 1, "--json")["grades"]["2 players"]
    assert 0 < grades["calibration_margin"] < 0.1 > grades["calibration"]
    sure_digs = []
    for seed in range(30):
        match = OfflineMatch("botless", seed=seed, options={"craters": 8})
        for turn, crater in enumerate((0, 1, 7, 6)):
            if not match.result:
                match.play(turn % 2, {"kind": "dig", "crater": crater})
        # Of craters 2 to 5, an echo from 0 can only be of 2, and one from 7 only of 5.
        if not match.result and match.truth.ore in (2, 5):
            sure_digs.append((match.truth.ore, match.bot_move(0, "expert").crater))

    assert set(sure_digs) == {(2, 2), (5, 5)}
    assert simulate("botless", "expert,random", 2) == simulate("botless", "expert,random", 2)


def test_the_same_arguments_give_the_same_model_which_names_them(trained, model_file):
    model_file.unlink()

    run(*json.loads(trained)["command"].split()[1:], "--jobs", 1)

    assert model_file.read_text() == trained


def changed(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (None, "is missing"),
        (lambda text: text[:500], "is damaged"),
        (lambda text: "[" * 100_000, "is damaged"),
        (lambda text: text.replace('"stage_weights": [', '"stage_weights": [1,'), "don't match the features"),
        (lambda text: text.replace('"sharpness"', '"other"'), "missing required field `sharpness`"),
        (lambda text: re.sub(r'("sharpness": {\s*"2": \[\s*)', r"\1-", text), "> 0.0 - at `$.rivals.sharp"),
        (changed(rules_version=9), "is out of date: it is for rules version 9, not 1"),
        (changed(shape=["craters"]), "is out of date"),
    ],
)
def test_a_bad_model_is_named_once_and_the_expert_plays_as_sensible_does(model_file, caplog, spoil, words):
    model_file.write_text(spoil(model_file.read_text())) if spoil else model_file.unlink()

    match = OfflineMatch("moon-dig")
    while not match.result:
        seat = match.waiting_for[0]
        assert match.bot_move(seat, "expert") == match.bot_move(seat)
        match.play(seat, match.bot_move(seat))

    (warning,) = caplog.messages
    for part in ("farside_moon_dig/model.json", words, "`farside train moon-dig`"):
        assert part in warning
    checked = run("check", "moon-dig", "--only", "imagine", "--effort", 0.1)
    assert checked.count(words) == bool(spoil)


@pytest.mark.parametrize("game", ["celestial-bodies", "drop-pods", "hubble", "star-charts"])
def test_with_a_bad_model_a_games_own_candidates_are_set_aside_too(game, monkeypatch, caplog):
    monkeypatch.setattr(model, "_read_once", lambda _: "The model is damaged.")
    bots._warn_once.cache_clear()

    match = OfflineMatch(game, preset="ranked")
    for _ in range(30):
        seat = match.waiting_for[0]
        usual = match.bot_move(seat)
        assert match.bot_move(seat, "expert") == usual
        match.play(seat, usual)

    assert caplog.messages == ["The model is damaged. Until then, `expert` plays as `sensible` does."]


def test_a_model_that_windows_saved_again_still_reads(trained, model_file):
    model_file.write_text(trained, encoding="utf-8-sig", newline="\r\n")

    assert model.model_of(registry.rulebook("moon-dig").game).game == "moon-dig"


def test_a_game_that_cannot_imagine_has_no_expert_and_no_training():
    result = CliRunner().invoke(farside, ["train", "escape-pod"])

    assert "expert" not in registry.rulebook("escape-pod").bots
    assert (result.exit_code, "defines `imagine`" in result.stderr) == (1, True)


@pytest.mark.parametrize("game", [each for each in OUR_GAMES if not registry.rulebook(each).game.real_time])
def test_each_turn_based_game_ships_a_current_model_with_its_strengths(game):
    rules, truth = registry.rulebook(game), OfflineMatch(game, preset="ranked").truth

    assert can_imagine(rules.game)
    assert sum(Estimator(rules.game, truth).chances(truth)) == pytest.approx(1)
    assert model.model_of(rules.game).strengths.keys() == {"novice", "expert"}


def test_playing_with_a_model_imports_nothing_heavy():
    script = """
import sys
from farside.games.offline import OfflineMatch
OfflineMatch("deep-scan").bot_move(0, "expert")
print(*sys.modules)"""

    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert (done.stderr, {"numpy", "scipy", "sklearn"} & set(done.stdout.split())) == ("", set())
