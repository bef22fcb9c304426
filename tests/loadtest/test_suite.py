import json
import sys

import pytest
from click.testing import CliRunner

from loadtest.__main__ import loadtest
from loadtest.suite import report
from loadtest.suite.command import everything
from loadtest.suite.targets import judge
from loadtest.suite.trials import median_of, trials


def peers_program(folder, body):
    program = folder / "peers"
    program.write_text(f"#!{sys.executable}\nimport json, sys\n{body}\n")
    program.chmod(0o755)
    return str(program)


def test_every_trial_is_a_command_that_parses():
    for trial in trials(peers=False, own_system=True):
        name, *arguments = trial.command.split()
        assert loadtest.commands[name].make_context(name, arguments).params["as_json"] is False


def test_medians_are_by_figure_and_hide_no_error():
    rounds = [{"p50_ms": p50, "errors": errors, "by": {"a": p50}} for p50, errors in ((9, 0), (1, 3), (2, 0))]

    assert median_of(rounds) == {"p50_ms": 2, "errors": 3, "by": {"a": 2}}


@pytest.mark.parametrize(("ours", "met"), [(150, True), (151, False)])
def test_a_target_follows_from_the_peers_figure(ours, met):
    cpu = "server_cpu_us_per_move"
    first, second, *_ = judge({"farside 500": {cpu: ours}, "bgio-memory 500": {cpu: 200}})

    assert (first.bound, first.met, second.met) == (150, met, None)


def test_the_report_plots_what_was_measured_and_keeps_text_as_text():
    results = {"farside 500": {"moves_per_s": 6123, "game": "<b>"}, "colyseus 500": {"moves_per_s": 20_000}}

    page = report.page({"Server": "<i>"}, trials(peers=True, own_system=True), results, {"idle": "No files."})

    assert all(each in page for each in ("<svg", ">6,123<", ">20,000<", "Failed. No files.", "&lt;b&gt;"))
    assert "<i>" not in page


def test_the_suite_runs_its_rounds_and_writes_the_report(tmp_path):
    program = peers_program(tmp_path, "print('hello'); print(json.dumps({'moves_per_s': int(sys.argv[3])}))")
    flags = ["--peers", program, "--only", "colyseus", "--rounds", "2", "--out", tmp_path / "a" / "r.html"]

    result = CliRunner().invoke(everything, [*flags, "--json"])

    assert [each["moves_per_s"] for each in json.loads(result.stdout)["rounds"]["colyseus 50"]] == [50, 50]
    assert ">500<" in (tmp_path / "a" / "r.html").read_text()


def test_a_run_that_fails_fails_the_suite(tmp_path):
    flags = ["--peers", peers_program(tmp_path, "sys.exit(3)"), "--only", "colyseus", "--out", tmp_path / "r"]

    result = CliRunner().invoke(everything, flags)

    assert (result.exit_code, "These runs failed: colyseus 1" in result.stderr) == (1, True)
    assert "It exited with status 3." in (tmp_path / "r").read_text()
