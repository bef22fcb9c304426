import json

import pytest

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
