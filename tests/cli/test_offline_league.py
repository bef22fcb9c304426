import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside

EVENT = json.dumps(
    {
        "players": ["Ada", "=Bo", "Cy\x1b[2J"],
        "rounds": [
            [{"seats": ["Ada", "=Bo"], "points": [0.5, 0.5]}, {"seats": ["Cy\x1b[2J"], "points": [1]}]
        ],
    }
)


def run(line, given=None):
    return CliRunner().invoke(farside, line.split(), input=given, catch_exceptions=False)


def answer(line, given=None):
    return json.loads(run(f"{line} --json", given).stdout)


def test_a_bye_is_a_table_of_one():
    assert answer("pair knockout --players 3") == {"rounds": [[[1], [2, 3]]]}
    assert run("pair knockout --players 3").stdout == "Round 1\n  Bye      1\n  Table 1  2  3\n"
    assert run("pair knockout --players 3 --csv").stdout.splitlines()[1:] == [
        "1,1,1,2",
        "1,1,2,3",
        "1,bye,,1",
    ]


def test_a_roster_preview_gives_rows_and_warnings():
    done = run("roster -", "Name;Elo\nAda;1500\nada;\n")
    assert done.stdout.startswith("Row  Name  Rating\n  2  Ada     1500\n  3  ada        -\n\n2 players.")
    assert done.stderr == 'Warning: Row 3: "ada" looks like a duplicate of row 2.\n'


def test_names_stay_text_in_the_terminal_and_in_csv():
    assert "Cy\\u001b[2J" in run("standings -", EVENT).stdout
    assert "2,'=Bo,0.5" in run("standings - --csv", EVENT).stdout
    assert "a draw against =Bo" in run("standings - --explain Ada", EVENT).stdout


@pytest.mark.parametrize(
    ("line", "given", "reason"),
    [
        ("pair round-robin --players 8 --table-size 4", None, "tables of two"),
        ("pair round-robin --players 8 --rounds 9", None, "has 7"),
        ("pair tables --players 2", None, "at least 3 players"),
        ("pair tables --players 9 --table-size 1", None, "2 to 16"),
        ("pair tables --players 9 --rounds 0", None, "1 to 200 rounds"),
        ("roster -", "", "empty"),
        ("roster no-such-file.csv", None, "No such file"),
        ("standings -", "{", "not JSON"),
        ("standings -", '{"players": [1]}', "rounds"),
        ("standings -", '{"players": [1], "rounds": [[{"seats": [1, 2], "points": [1, 0]}]]}', "not among"),
        (
            "standings -",
            '{"players": [1], "rounds": [[{"seats": [1], "points": [1, 0]}]]}',
            "Round 1, game 1",
        ),
        ("standings - --tie-breaks luck", EVENT, "no tie-break 'luck'"),
    ],
)
def test_bad_input_gets_a_reason(line, given, reason):
    done = run(f"{line} --json", given)
    assert (done.exit_code > 0, done.stdout) == (True, "")
    assert reason in done.stderr
