import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from tests.support.records import kept_match
from tests.support.terminals import assert_refused, finished_match, user_of


@pytest.fixture
def user(system, tmp_path):
    with user_of(system.url, tmp_path) as user:
        yield user


@pytest.fixture(scope="module")
def played(system):
    return finished_match(system.url)


def test_a_seat_is_replayed_as_it_was_played(user, played):
    match_id, _, live = played

    printed = user.run("replay", match_id, "--seat", "0").stdout
    frames = json.loads(user.run("replay", match_id, "--seat", "0", "--json").stdout)["frames"]

    assert frames[-1]["frame"]["view"] == live[-1].view
    news = [line for line in printed.splitlines() if line.startswith("* ") or line[:4].strip().isdigit()]
    assert len(news) >= sum(len(frame.log) for frame in live)
    assert "\n  1. " in printed


def test_one_step_is_printed_and_one_past_the_end_is_refused(user, played):
    done = user.run("replay", played[0], "--seat", "everything", "--step", "3")

    assert done.stdout.count("\nStep ") == done.stdout.count("\nStep 3 of ") == 1
    assert_refused(user.run("replay", played[0], "--step", "99999"), "step")


def test_a_terminal_steps_on_back_and_to_a_number(user, played):
    terminal = user.start("replay", played[0], "--seat", "everything", tty=True)

    for shown, keys in ((1, ""), (2, "5"), (5, "b"), (4, "q")):
        terminal.expect(f"Step {shown} of")
        terminal.expect(r"(?s)Waiting for.*>")
        terminal.type(keys, end="\r")

    assert terminal.finish() == 0


@pytest.mark.parametrize("flags", ["--seat 1 --json", "--json --step 4", "--seat everything"])
def test_an_exported_file_is_replayed_as_the_server_replays_it(system, played, tmp_path, flags):
    def run(*arguments):
        done = CliRunner().invoke(farside, arguments, env={"XDG_CONFIG_HOME": str(tmp_path)})
        assert done.exit_code == 0, done.output
        return done.stdout

    file = tmp_path / "match.jsonl"
    file.write_text(run("export", played[0], "--server", system.url), encoding="utf-8")

    from_file = run("replay", str(file), *flags.split())

    assert from_file == run("replay", played[0], "--server", system.url, *flags.split())


def test_a_file_that_cannot_be_replayed_is_refused_with_the_cause(tmp_path):
    kept, cut = kept_match("deep-scan", 1), tmp_path / "cut.jsonl"
    cut.write_bytes(b"".join(kept.read_bytes().splitlines(keepends=True)[:4]))

    for arguments, cause in [
        ([tmp_path / "none.jsonl"], "No such file"),
        ([cut], "before the match ends"),
        ([kept, "--seat", "9"], "--seat takes a seat from 0"),
        ([kept, "--step", "9999"], "there is no step 9999"),
    ]:
        refused = CliRunner().invoke(farside, ["replay", *map(str, arguments)])
        assert (refused.exit_code, cause in refused.stderr) == (1, True)
