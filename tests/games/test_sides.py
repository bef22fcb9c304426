"""Sides in the referee, the wording and the lab, with the guide's game."""

import json
import os
import shlex
import subprocess
import sys
import tomllib

import pytest

from farside.cli.terminal import results
from farside.games.kit import EVERYTHING, BadOptions, Result, ranks_by
from farside.games.lab.check import check
from farside.games.lab.simulation import simulate_match
from farside.games.lab.summary import summarise
from farside.games.referee import Match, Rulebook, frame_of, set_up
from farside.outcomes import Ruling, as_ruled
from farside.outcomes.sides import moved_on
from tests.support import convoy
from tests.support.system import FARSIDE


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return convoy.load(tmp_path_factory.mktemp("convoy"))


@pytest.fixture
def guide(installed):
    return installed[0]


def begun(game, seats=4, clock=None):
    rules = Rulebook(game)
    setup = set_up(rules, seats, bytes(32), clock=clock)
    match = Match.blank(rules, setup)
    return match, [match.start()], Match.blank(rules, setup)


def test_the_guides_steps_make_a_package_whose_game_loads_and_passes_its_check(tmp_path):
    for name, code in zip(("convoy.py", "test_convoy.py"), convoy.listings("python"), strict=True):
        (tmp_path / name).write_text(code)
    steps = f'farside() {{ {shlex.join(map(str, FARSIDE))} "$@"; }}\n{convoy.listings("sh")[0]}'
    subprocess.run(["sh", "-ec", steps], cwd=tmp_path, check=True)

    project = tomllib.loads((tmp_path / "convoy" / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["farside.games"] == {"convoy": "farside_convoy:ConvoyGame"}
    subprocess.run([sys.executable, "-m", "pytest", "-q", "convoy"], cwd=tmp_path, check=True)


def test_the_whole_truths_log_names_whose_hand_is_dealt(guide):
    match, entries, _ = begun(guide.Convoy())
    log = frame_of(match, EVERYTHING, entries).log

    assert [line.partition(" is dealt ")[0] for line in log] == ["{0}", "{1}", "{2}", "{3}"]


def test_the_check_fails_a_result_that_parts_partners(guide):
    class Selfish(guide.Convoy):
        def standing(self, truth):
            scores = (*truth.tricks, 0, 0)
            return Result(ranks_by(scores), scores)

    assert "[0, 2] are partners" in check(Selfish(), effort=0.05, only=["results"]).failure("results").problem


@pytest.mark.parametrize("sides", [(0, 1, 0), (1, 2, 1, 2), (0, 0, 0, 0), "abab"])
def test_sides_that_make_no_sense_are_refused(guide, sides):
    class Muddled(guide.Convoy):
        def sides(self, options, seats):
            return sides

    with pytest.raises(BadOptions, match="The `sides` of Convoy must"):
        begun(Muddled())


def test_a_resignation_is_the_sides_live_and_rebuilt(guide):
    match, entries, rebuilt = begun(guide.Convoy())
    entries.append(match.resign(2, 5))
    rebuilt.fold(entries)
    result = match.report()

    assert rebuilt.position == match.position
    assert (result.ranks, result.winners, result.cause) == ((3, 1, 3, 1), (1, 3), "resigned")
    assert result.outcomes == ("partner_left", "played_out", "resigned", "played_out")
    assert (result.headline, result.places) == ("{1} and {3} win", ("2nd", "1st", "2nd", "1st"))
    assert result.verdicts[:3] == ("Your partner left the match", "You and {3} win", "You resigned")
    assert frame_of(match, 0, entries[1:]).log == ["{2} resigns.", "{0} is their partner, and is out too."]
    corrected = as_ruled(result, [Ruling("result", (1, 3, 1, 3))])
    assert (corrected.headline, corrected.verdicts[1]) == ("{0} and {2} win", "You and {3} came 2nd")


def test_the_terminal_gives_the_other_pair_second_place(guide):
    match, _, _ = begun(guide.Convoy())
    match.resign(2, 5)

    rows = [row.split()[:2] for row in results.rows(match.report(), ["Cy", "Ada", "Di", "Bo"])]

    assert rows == [["1.", "Ada"], ["1.", "Bo"], ["2.", "Cy"], ["2.", "Di"]]


def test_the_last_time_out_is_the_sides(guide):
    match, _, _ = begun(guide.Convoy(), clock={"per_move_s": 1, "timeouts_to_resign": 1})
    list(match.expire(1_000))
    assert (match.report().cause, match.report().outcomes[2]) == ("out_of_time", "partner_left")


@pytest.mark.parametrize(
    "sides", [(0, 1, 0, 1), (0, 0, 1, 1), (0, 1, 1, 0), (0, 1, 1, 1), (0, 0, 1, 1, 2, 2)]
)
def test_moving_on_changes_the_seats_and_keeps_the_partners(sides):
    def partnerships(players):
        return {frozenset(p for p, own in zip(players, sides, strict=True) if own == side) for side in sides}

    players = list(range(len(sides)))
    assert moved_on(players, sides, 1) != players != moved_on(players, sides, -1)
    assert all(partnerships(moved_on(players, sides, n)) == partnerships(players) for n in range(-1, 7))


def test_wins_are_counted_by_side(guide):
    rules, bots = Rulebook(guide.Convoy()), ["sensible", "random"] * 2
    summary = summarise([simulate_match(rules, {}, bots, "0", index) for index in range(40)], bots)

    assert sum(summary.wins_by_side) == 40
    assert summary.wins == summary.wins_by_side * 2
    assert list(summary.wins_by_bot.values()) == summary.wins_by_side


@pytest.mark.slow
def test_simulate_and_contest_on_the_command_line(installed, tmp_path):
    def run(*arguments):
        env = os.environ | installed[1]
        return subprocess.run(
            [*FARSIDE, *arguments], env=env, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    said = run(
        "simulate", "convoy", "--bots", "sensible,random", "--rotate", "--matches", "20", "--jobs", "1"
    )
    assert "Seats 0 and 2" in said
    assert "No sole winner: 0." in said
    (tmp_path / "alone.py").write_text(
        "from farside.games.kit import Bot\n"
        "class Alone(Bot):\n"
        "    def choose(self, turn):\n"
        "        assert vars(self).setdefault('seat', turn.seat) == turn.seat\n"
        "        return turn.offers[0]\n"
    )
    found = json.loads(run("contest", ".", "--game", "convoy", "--with", "random", "--deals", "2", "--json"))
    assert [(row["matches"], row["forfeits"]) for row in found["standings"]] == [(4, 0), (4, 0)]
    assert sum(row["wins"] for row in found["standings"]) == found["matches"] == 4
