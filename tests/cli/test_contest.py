import csv
import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games.lab.verification import verify
from tests.support.bot_sources import CRASHING, FIRST, RANDOM, bot_source
from tests.support.records import read_match
from tests.support.system import is_running

LAYS_ITS_PID = "open(__file__ + '.pid', 'a').write(f'{os.getpid()} ')"
FAULTY = {
    "crash.py": (CRASHING, "ZeroDivisionError", "1 / 0"),
    "loop.py": (
        bot_source(f"{LAYS_ITS_PID}\n        while True: pass"),
        "more than 0.25 s",
        "line 10 in choose",
    ),
    "sleep.py": (bot_source("time.sleep(600)"), "more than 0.25 s", "line 9 in choose"),
    "exit.py": (bot_source("os._exit(0)"), "ended its process", "Offers: "),
    "cheat.py": (bot_source("return type(turn.offers[0])(99)"), "wasn't on offer", "PlaceShip(planet=99)"),
}
UNLOADABLE = {"=typo\x1b[2J.py": "def (", "chess.py": bot_source("pass", plays="chess")}


def contest(folder, bots, *arguments, rounds=12):
    (folder / "bots").mkdir(exist_ok=True)
    for name, source in bots.items():
        (folder / "bots" / name).write_text(source)
    flags = ["--out", str(folder / "out"), "--deals", "1", "--option", f"round_limit={rounds}", *arguments]
    return CliRunner().invoke(farside, ["contest", str(folder / "bots"), *flags])


def standings_of(result):
    assert result.exit_code == 0, result.output
    return {row["bot"]: row for row in json.loads(result.stdout)["standings"]}


def test_bots_are_ranked_over_shared_deals_and_rotated_seats_however_many_play_at_once(tmp_path):
    bots = {"random.py": RANDOM, "first.py": FIRST, "twin.py": FIRST, "_helper.py": "", "._first.py": "\0"}
    flags = ["--with", "sensible", "--deals", "2", "--json"]

    result = contest(tmp_path, bots, *flags, "--jobs", "3", rounds=20)

    rows = standings_of(result)
    assert "no sandbox" in result.stderr
    assert (rows["bot:sensible"]["rank"], [row["matches"] for row in rows.values()]) == (1, [12] * 4)
    # Two copies of one bot meet the same deals from the same seats, so luck can't part them.
    assert rows["first.py"] | {"bot": "twin.py"} == rows["twin.py"]
    assert "thinking" in (tmp_path / "out" / "logs" / "random.py.log").read_text()
    again = contest(tmp_path, {}, *flags, "--jobs", "1", "--out", tmp_path / "again", rounds=20)
    assert standings_of(again) == rows


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_forfeits_and_leaves_its_traceback_and_replay(tmp_path, name):
    source, problem, evidence = FAULTY[name]

    rows = standings_of(contest(tmp_path, {name: source, "first.py": FIRST}, "--move-ms", "250", "--json"))

    assert (rows[name]["rank"], rows[name]["forfeits"], rows[name]["points"]["rate"]) == (2, 2, 0)
    assert (rows["first.py"]["wins"], rows["first.py"]["forfeits"]) == (2, 0)
    assert problem in rows[name]["problem"]
    kept = tmp_path / "out" / "forfeits" / name
    assert evidence in (kept / "2.txt").read_text()
    assert verify(read_match(kept / "2.jsonl")).result.ending == "resignation"
    pids = [int(pid) for file in (tmp_path / "bots").glob("*.pid") for pid in file.read_text().split()]
    assert len(set(pids)) == 2 * (name == "loop.py")
    assert not any(map(is_running, pids))


def test_the_others_play_on_after_a_forfeit_and_files_that_dont_load_rank_last(tmp_path):
    bots = {"crash.py": CRASHING, "first.py": FIRST, "random.py": RANDOM, **UNLOADABLE}

    result = contest(tmp_path, bots, "--players", "3")

    assert "\x1b" not in result.stdout
    assert "chess.py plays 'chess', not 'deep-scan'." in result.stdout
    with (tmp_path / "out" / "standings.csv").open(encoding="utf-8-sig") as file:
        first, _, *others = csv.DictReader(file)
    with (tmp_path / "out" / "meetings.csv").open(encoding="utf-8-sig") as file:
        met = {(row["bot"], row["rival"]): row for row in csv.DictReader(file)}
    assert float(first["points_low"]) < float(first["points"]) <= float(first["points_high"])
    assert (len(met), met[first["bot"], "crash.py"]["losses"]) == (6, "0")
    assert "Who beat whom" in result.stdout
    last = [(row["rank"], row["bot"]) for row in others]
    assert last == [("3", "crash.py"), ("4", "'=typo\\u001b[2J.py"), ("4", "chess.py")]
    forfeits = tmp_path / "out" / "forfeits"
    assert verify(read_match(forfeits / "crash.py" / "1.jsonl")).result.ending != "resignation"
    assert "SyntaxError" in (forfeits / "=typo\x1b[2J.py" / "loading.txt").read_text()


@pytest.mark.parametrize(
    ("bots", "flags", "cause"),
    [
        ({}, [], "holds 0 .py files"),
        ({"a.py": FIRST}, [], "needs 2 bots, but 1 loaded"),
        ({"a.py": bot_source("pass", plays=None)}, [], "Give --game"),
        ({"a.py": FIRST}, ["--game", "chess"], "no game 'chess'"),
        ({"a.py": FIRST}, ["--game", "deep-scan", "--players", "9"], "not 9"),
        ({"a.py": FIRST}, ["--game", "deep-scan", "--with", "clever"], "no bot 'clever'"),
        ({"a.py": FIRST}, ["--with", "random,clever"], "no bot 'clever'"),
        ({"a.py": "def ("}, [], "a.py won't load"),
        ({"a.py": FIRST}, ["--out", "."], "already in use"),
    ],
)
def test_a_contest_that_cant_be_held_is_explained(tmp_path, bots, flags, cause):
    result = contest(tmp_path, bots, *flags)

    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_games_own_bots_need_no_file(tmp_path):
    result = contest(tmp_path, {}, "--game", "deep-scan", "--with", "random,sensible", "--json", rounds=2)

    assert standings_of(result).keys() == {"bot:random", "bot:sensible"}
