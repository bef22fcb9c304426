"""The code in the guides to writing a game and a bot runs as printed."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from farside.cli.main import farside

DOCS = Path(__file__).parents[2] / "docs"


def code_in(page, language="python"):
    return "\n\n".join(re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.DOTALL | re.M))


def test_the_game_guides_game_passes_its_own_tests(tmp_path, monkeypatch):
    # A real module, so that the check's other processes can import the game.
    (tmp_path / "prospect.py").write_text(code_in("writing-a-game.md"))
    monkeypatch.syspath_prepend(tmp_path)
    guide = __import__("prospect")
    tests = [each for name, each in vars(guide).items() if name.startswith("test_")]

    for test in tests:
        test()

    assert len(tests) == 9


def test_the_research_guides_examples_pass():
    pytest.importorskip("pettingzoo", reason="PettingZoo has no release for this Python.")
    exec(code_in("research.md"), guide := {})
    tests = [each for name, each in guide.items() if name.startswith("test_")]

    for test in tests:
        test()

    assert len(tests) == 2


def test_the_bot_guides_bot_plays_in_its_commands_and_beats_random(tmp_path, monkeypatch):
    (tmp_path / "lander.py").write_text(code_in("writing-a-bot.md"))
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line)[1:] for line in code_in("writing-a-bot.md", "sh").splitlines()]

    simulated, contested = (" ".join(CliRunner().invoke(farside, each).stdout.split()) for each in commands)

    assert int(re.search(r"lander\.py (\d+) ", simulated)[1]) > 20
    assert " 1 lander.py " in contested
