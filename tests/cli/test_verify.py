import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games import match_file
from farside.games.deep_scan import DeepScan
from tests.support.playthroughs import played


@pytest.fixture(scope="module")
def export():
    setup, _, entries = played(DeepScan(), 2, options={"round_limit": 3})
    players = [match_file.FilePlayer(name="Ada"), match_file.FilePlayer(name="\x1b[2JBo")]
    return match_file.write(setup, entries, players=players)


def verify(*arguments, stdin=None):
    return CliRunner().invoke(farside, ["verify", *map(str, arguments)], input=stdin, color=True)


def test_success_says_what_is_shown_and_what_isnt(export, tmp_path):
    (path := tmp_path / "match.jsonl").write_bytes(export)
    result = verify(path)
    assert result.exit_code == 0
    assert "Every event follows from the seed and the moves" in result.stdout
    assert "can't show that the moves were the real ones" in result.stdout
    assert "\\x1b[2JBo" in result.stdout


def test_standard_input_is_checked_against_a_saved_hash(export):
    seed_hash = json.loads(export.splitlines()[0])["seed_hash"]
    assert "matches the hash you gave" in verify("-", "--seed-hash", seed_hash, stdin=export).stdout
    assert json.loads(verify("-", "--json", stdin=export).stdout)["seed_hash"] == seed_hash
    assert verify("-", "--seed-hash", "0" * 64, stdin=export).exit_code == 1


def test_a_changed_line_is_named(export):
    result = verify("-", stdin=export.replace(b'"placing_started","seat":1', b'"placing_started","seat":0'))
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: Line 3 differs")
    assert "has been changed or damaged, or the game's rules have changed" in result.stderr


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"number": 5}, "It is number 5, but seat 0 was at 0."),
        ({"seat": 1}, "Seat 1 had no move to make."),
        (
            {"move": {"kind": "place_ship", "planet": 99}},
            """Seat 0 wasn't offered {"kind":"place_ship","planet":99}.""",
        ),
    ],
)
def test_a_refused_move_is_explained_to_the_files_reader(export, change, reason):
    lines = [json.loads(line) for line in export.splitlines()]
    lines[2] |= change
    said = verify("-", stdin="\n".join(map(json.dumps, lines))).stderr
    assert said.startswith(f"Error: Line 3 has a move that the rules refuse. {reason}\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["no-such-file"], "No such file"), (["."], "Is a directory"), (["-", "--seed-hash", "abc"], "64 hex")],
)
def test_bad_arguments_are_explained(arguments, cause):
    result = verify(*arguments)
    assert (result.exit_code, cause in result.stderr) == (1, True)
