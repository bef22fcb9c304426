"""`farside decisions`, read back by DuckDB."""

import asyncio
import json

import duckdb
import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from tests.support.tables import seated


def run(*arguments):
    return CliRunner().invoke(farside, list(map(str, arguments)))


def ask(table, query):
    return duckdb.execute(query.replace("TABLE", "read_json(?)"), [str(table)]).fetchall()


@pytest.fixture
def records(tmp_path):
    flags = ["--matches", 2, "--jobs", 1, "--option", "round_limit=10", "--records", tmp_path / "records"]
    assert run("simulate", "deep-scan", "--bots", "sensible,random", *flags).exit_code == 0
    return tmp_path / "records"


@pytest.mark.parametrize("name", ["table.jsonl", "table.jsonl.gz"])
def test_each_move_is_a_row_with_what_its_seat_saw_before_it(records, tmp_path, name):
    result = run("decisions", records, "--out", table := tmp_path / name)

    entries = [
        json.loads(line) for file in sorted(records.iterdir()) for line in file.read_text().splitlines()
    ]
    moves = [(entry["seat"], entry["move"]) for entry in entries if entry.get("command") == "move"]
    assert result.stdout == f"Wrote {len(moves)} decisions from 2 matches to {table}.\n"
    rows = [
        (seat, *map(json.loads, texts))
        for seat, *texts in ask(table, "select seat, move, view, offers from TABLE")
    ]
    assert [row[:2] for row in rows] == moves
    for seat, move, view, offers in rows:
        assert (move in offers, view["turn"] == seat or bool(view["choice"])) == (True, True)
        assert view["hands"][1 - seat] == []
    ends = [entry["result"] for entry in entries if entry.get("result")]
    outcomes = ask(table, "select distinct match_id, seat, player, rank, score from TABLE")
    assert sorted(row[1:] for row in outcomes) == sorted(
        (seat, bot, end["ranks"][seat], end["scores"][seat])
        for end in ends
        for seat, bot in enumerate(["sensible", "random"])
    )


def test_a_bad_file_is_named_and_the_rest_are_written_and_no_input_is_overwritten(records, tmp_path):
    good, bad = sorted(records.iterdir())
    bad.write_text(bad.read_text()[:-200])
    kept, table = good.read_bytes(), tmp_path / "table.jsonl"

    partly = run("decisions", records, "--out", table)
    assert (partly.exit_code, "from 1 match to" in partly.stdout) == (1, True)
    assert f"{bad} is left out. Line" in partly.stderr

    written = table.read_bytes()
    for arguments, words in [
        (["--out", good], "is among the files to read"),
        (["--out", table, "--game", "hubble"], "No match with a move in it"),
        (["--out", table, "--game", "deepscan"], "no game 'deepscan'"),
        (["--out", tmp_path / "table.csv"], "is JSON Lines"),
        (["--out", tmp_path / "no" / "table.jsonl"], "Can't write"),
    ]:
        assert words in run("decisions", records, *arguments).stderr
    assert (good.read_bytes(), table.read_bytes()) == (kept, written)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["records", "table.jsonl"]


def test_folders_are_read_at_any_depth_and_a_match_is_written_once(records, tmp_path):
    header, *entries = (records / "000001.jsonl").read_text().splitlines(keepends=True)
    resaved = json.dumps(json.loads(header), sort_keys=True) + "\n"
    (tmp_path / "again.jsonl").write_text("".join([resaved, *entries]))
    (tmp_path / ".trash").mkdir()
    (tmp_path / ".trash" / "old.jsonl").write_text("no match")

    result = run("decisions", tmp_path, "--out", table := tmp_path / "table.jsonl.gz")

    assert (result.exit_code, "Skipped 1 file whose" in result.stderr) == (0, True)
    assert ask(table, "select count(distinct options), count(*) filter (step = 2) from TABLE") == [(1, 2)]


async def test_a_server_gives_only_what_anyone_may_replay(system, tmp_path):
    ids = []
    for settings in ({}, {"private": True}, {"delay_s": 3600}):
        async with seated(system, **settings) as table:
            await table.move(3)
            await table.clients[0].resign(table.match_id)
            ids.append(table.match_id)
            token = table.clients[0].token
    flags = ["--server", system.url, "--token", token, "--game", "deep-scan", "--limit", 20]

    await asyncio.to_thread(run, "decisions", "--out", out := tmp_path / "table.jsonl", *flags)

    counts = dict(ask(out, "select match_id, count(*) from TABLE group by 1"))
    assert [counts.get(match_id) for match_id in ids] == [3, None, None]
