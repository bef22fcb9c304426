import json

from click.testing import CliRunner

from loadtest.runs.rules import rules_speed


def test_the_benchmark_gives_moves_for_each_cpu_second():
    result = CliRunner().invoke(rules_speed, ["--game", "deep-scan", "--seconds", "0.05", "--json"])

    rows = json.loads(result.stdout)
    assert [row["players"] for row in rows] == [2, 6]
    assert all(abs(row["moves_per_s"] * row["cpu_s"] / row["moves"] - 1) < 0.05 for row in rows)
