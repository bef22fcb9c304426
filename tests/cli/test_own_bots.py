"""A bot from a file or a module, offline."""

import codecs
import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from tests.support.bot_sources import CRASHING, RANDOM, bot_source

TWO_BOTS = RANDOM + "\n\nclass Other(Bot):\n    pass\n"


def simulate(bot, *more):
    arguments = ["deep-scan", "--matches", "2", "--option", "round_limit=4", "--json", "--bots", str(bot)]
    return CliRunner().invoke(farside, ["simulate", *arguments, *more])


def saved(folder, source, name="mine.py"):
    (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    return folder / name


@pytest.mark.parametrize(
    "source",
    [
        RANDOM,
        codecs.BOM_UTF8 + RANDOM.replace("\n", "\r\n").encode(),
        RANDOM.encode("utf-16"),
        f"{RANDOM}# Zoë’s bot\n".encode("cp1252"),  # noqa: RUF001
        RANDOM + "\n\nclass Better(Mine):\n    pass\n",
    ],
    ids=["plain", "bom and crlf", "utf-16", "cp1252", "with a base class"],
)
def test_a_file_plays_as_the_same_bot_does_by_name_and_its_printing_stays_out_of_the_json(tmp_path, source):
    result = simulate(saved(tmp_path, source, "random.py"))

    assert json.loads(result.stdout)["digest"] == json.loads(simulate("random").stdout)["digest"]
    assert "thinking" in result.stderr


def test_a_class_can_be_named_in_a_module_or_a_file_and_other_processes_find_it(tmp_path):
    bots = f"farside.games.deep_scan.bot:SensibleBot,{saved(tmp_path, TWO_BOTS)}:Mine"

    digests = {
        json.loads(simulate(each, "--jobs", "2").stdout)["digest"] for each in (bots, "sensible,random")
    }

    assert len(digests) == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def (", "mine.py, line 1"),
        ("import sys; sys.exit()", "SystemExit"),
        ("", "defines no subclass"),
        (TWO_BOTS, "defines Mine and Other"),
        (bot_source("pass", plays="chess"), "plays 'chess', not 'deep-scan'"),
        (bot_source("pass"), "passed while the match waited"),
        (bot_source("sys.exit(3)"), "raised SystemExit(3)"),
        (bot_source("return '\\x1b[2J'"), "wasn't on offer"),
        (bot_source("return Later(turn.offers[0], -1)"), "asked to wait -1"),
        (RANDOM + "\n    def __init__(self, depth): ...\n", "can't be made with no arguments"),
        (CRASHING, "ZeroDivisionError('division by zero'). See mine.py, line 9, in choose."),
    ],
    ids=range(11),
)
def test_a_bad_bot_is_explained(tmp_path, source, cause):
    result = simulate(saved(tmp_path, source))

    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("source", "cause"),
    [(CRASHING, "Match 1 failed"), (bot_source("os._exit(1)"), "A process died")],
    ids=["raises", "exits"],
)
def test_a_failure_in_another_process_is_explained(tmp_path, source, cause):
    assert cause in simulate(saved(tmp_path, source), "--jobs", "2").stderr
