"""Pairings and tie-breaks against figures that others have published, stated here so that they always run."""

import json
import re

import pytest
from click.testing import CliRunner

from farside.cli.main import farside

# FIDE Handbook C.05, Annex 1. One string is a round, in board order, with White first.
BERGER_TABLES = {
    4: ["1-4 2-3", "4-3 1-2", "2-4 3-1"],
    6: ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"],
    8: [
        "1-8 2-7 3-6 4-5",
        "8-5 6-4 7-3 1-2",
        "2-8 3-1 4-7 5-6",
        "8-6 7-5 1-4 2-3",
        "3-8 4-2 5-1 6-7",
        "8-7 1-6 2-5 3-4",
        "4-8 5-3 6-2 7-1",
    ],
    10: [
        "1-10 2-9 3-8 4-7 5-6",
        "10-6 7-5 8-4 9-3 1-2",
        "2-10 3-1 4-9 5-8 6-7",
        "10-7 8-6 9-5 1-4 2-3",
        "3-10 4-2 5-1 6-9 7-8",
        "10-8 9-7 1-6 2-5 3-4",
        "4-10 5-3 6-2 7-1 8-9",
        "10-9 1-8 2-7 3-6 4-5",
        "5-10 6-4 7-3 8-2 9-1",
    ],
}
# The first round from top to bottom, as brackets-manager 1.11.1 draws it with the "inner_outer" ordering.
KNOCKOUTS = {4: "1-4 2-3", 8: "1-8 4-5 2-7 3-6", 16: "1-16 8-9 4-13 5-12 2-15 7-10 3-14 6-11"}
# The most rounds known in which nobody meets twice, by players and table size: OEIS A107431, and for 28
# and 32 players github.com/fpvandoorn/Dagstuhl-tables.
MOST_ROUNDS = {
    (9, 3): 4,
    (12, 3): 4,
    (15, 3): 7,
    (16, 4): 5,
    (20, 4): 5,
    (24, 4): 7,
    (25, 5): 6,
    (28, 4): 9,
    (32, 4): 10,
}

# The cross tables of sections 2.1 and 2.2 of FIDE's "Exercises in Tie-Breaking" (Mario Held, 2024).
# "1>2" is a win for 1, "1=2" a draw and "1!2" a win for 1 by forfeit. A letter after a player is a bye.
BYES = {"P": ("pairing-bye", 1), "H": ("half-bye", 0.5), "Z": ("zero-bye", 0)}
SWISS = [
    "1>9 3=11 13>5 7>15 2>10 4>12 14>6 16=8",
    "2>7 3>6 8>14 10>9 16>11 13=1 15>5 4H 12P",
    "1=2 3>8 4>13 5>11 15>10 12!14 16>7 6P 9H",
    "2>16 4=3 6>10 7=5 8>13 11!9 1>15 12Z 14Z",
    "1=4 3=2 5>10 6>8 11>7 14>13 16>15 9P 12Z",
]
ROUND_ROBIN = ["1=5 2>6 3>4", "1>2 5>4 3>6", "2>5 1>3 4=6", "4>1 2=3 6!5", "3>5 2>4 1>6"]
# A made-up Swiss with withdrawals. "4#7" is a game that both forfeited.
WITHDRAWALS = [
    "5=4 10!9 11>3 8>7 2>1 6Z",
    "11=2 5>8 4#7 6>3 1H 10H 9P",
    "10>11 2>6 9>8 1>4 3>7 5Z",
    "2>10 5>9 11>6 8=3 1Z 7H 4P",
    "3>10 11=5 6>8 1Z 2H 4Z 9Z 7P",
]
# What gacrux 1.11.65 makes of them under FIDE C.07 of 1 March 2026, for player 1, 2 and so on.
SWISS_FIGURES = {
    "points": "3.5 4 3.5 3.5 2.5 3 1.5 2.5 1.5 1 2.5 2 1.5 2 2 3.5",
    "buchholz": "12.5 13 15.5 14 8.5 11.5 14.5 13.5 9 13 12.5 11.5 14 11 12 12.5",
    "buchholz-cut-1": "11 12 13 11.5 7.5 10.5 12.5 12 7.5 11.5 11 9.5 12 9 11 11",
    "sonneborn-berger": "8 9.5 10.5 9.25 4.25 6 3.25 5.25 2.25 1.5 4.75 4 4.25 4.5 3.5 7.25",
    "direct-encounter": "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0",
    "wins": "2 3 2 2 2 3 1 2 1 1 2 2 1 2 2 3",
    "games-won": "2 3 2 2 2 2 1 2 0 1 1 0 1 2 2 3",
}
WITHDRAWALS_FIGURES = {
    "points": "1.5 4 2.5 1.5 3 2 1.5 1.5 2 2.5 3",
    "buchholz": "10.5 12.5 10.5 10 11.5 13 8.5 11.5 10.5 14.5 14",
    "buchholz-cut-1": "9 10 9 8.5 9 11 7 10 8.5 12 12",
    "sonneborn-berger": "2.75 9.75 4.75 3 6.5 4 2.25 2.75 3.5 6.75 8",
    "direct-encounter": "0 0 1 0 0 0 0 0 0 2 0",
    "wins": "1 3 2 1 2 2 1 1 2 2 2",
    "games-won": "1 3 2 0 2 2 0 1 1 1 2",
}
ROUND_ROBIN_FIGURES = {
    "points": "3.5 3.5 3.5 1.5 1.5 1.5",
    "buchholz": "11.5 11.5 11.5 13.5 13.5 13.5",
    "buchholz-cut-1": "10 10 10 12 12 12",
    "sonneborn-berger": "9.25 6.25 6.25 4.25 3.25 2.25",
    "direct-encounter": "1 2 2 3 2 1",
    "wins": "3 3 3 1 1 1",
    "games-won": "3 3 3 1 1 0",
}


def output(line, given=None):
    return CliRunner().invoke(farside, line.split(), input=given, catch_exceptions=False).stdout


def tables(text):
    return [[int(seed) for seed in table.split("-")] for table in text.split()]


def game(text):
    first, sign, second = re.split(r"(\D)", text)
    if sign in BYES:
        kind, points = BYES[sign]
        return {"seats": [int(first)], "points": [points], "played": False, "kind": kind}
    played = {"played": False, "kind": "forfeit"} if sign in "!#" else {"played": True}
    return {
        "seats": [int(first), int(second)],
        "points": {"=": [0.5, 0.5], "#": [0, 0]}.get(sign, [1, 0]),
        **played,
    }


@pytest.mark.parametrize("players", BERGER_TABLES)
def test_a_round_robin_is_fides_berger_table(players):
    paired = json.loads(output(f"pair round-robin --players {players} --json"))
    assert paired == {"rounds": list(map(tables, BERGER_TABLES[players]))}


@pytest.mark.parametrize("players", KNOCKOUTS)
def test_a_knockout_is_seeded_in_the_usual_order(players):
    paired = json.loads(output(f"pair knockout --players {players} --json"))
    assert paired == {"rounds": [tables(KNOCKOUTS[players])]}


@pytest.mark.parametrize(("players", "size"), MOST_ROUNDS)
def test_tables_reach_the_most_rounds_known(players, size):
    line = f"pair tables --players {players} --table-size {size} --rounds {MOST_ROUNDS[players, size]}"
    assert output(line).endswith("Repeat meetings: 0\n")


@pytest.mark.parametrize(
    ("format_name", "rounds", "figures"),
    [
        ("swiss", SWISS, SWISS_FIGURES),
        ("swiss", WITHDRAWALS, WITHDRAWALS_FIGURES),
        ("round-robin", ROUND_ROBIN, ROUND_ROBIN_FIGURES),
    ],
)
def test_tie_breaks_are_those_of_fide_c07(format_name, rounds, figures):
    event = {
        "format": format_name,
        "players": list(range(1, len(figures["points"].split()) + 1)),
        "rounds": [[game(text) for text in games.split()] for games in rounds],
    }
    rows = json.loads(output("standings - --tie-breaks direct-encounter --json", json.dumps(event)))
    rows.sort(key=lambda row: row["player"])
    assert {name: " ".join(f"{row[name]:g}" for row in rows) for name in figures} == figures
