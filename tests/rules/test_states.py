import pytest

from farside.games import registry
from farside.games.referee import Match, set_up
from farside.games.referee.errors import StaleSnapshot
from farside.rules import states
from farside.rules.states import States

RULES = registry.rulebook("deep-scan")


def started():
    match = Match.blank(RULES, set_up(RULES, 2, bytes(32)))
    match.start()
    return match


def test_a_match_is_reused_once_and_only_for_the_bytes_that_it_was_packed_into():
    worker, match = States(), started()
    before = worker.pack("m", match)
    assert worker.take(RULES, "m", before) is match
    seat = min(match.position.prompts)
    match.play(seat, 0, match.offers(seat)[0], 0)

    # The job is sent again: first while the match is still out, then after its verdict was lost.
    assert worker.take(RULES, "m", before).position == started().position
    worker.pack("m", match)
    assert worker.take(RULES, "m", before).position == started().position


def test_the_oldest_matches_are_forgotten(monkeypatch):
    monkeypatch.setattr(states, "REMEMBERED_BYTES_MAX", 4 * len(started().snapshot()))
    worker, matches = States(), {str(number): started() for number in range(10)}
    packed = {name: worker.pack(name, match) for name, match in matches.items()}

    kept = [name for name, match in matches.items() if worker.take(RULES, name, packed[name]) is match]

    assert kept == ["6", "7", "8", "9"]


@pytest.mark.parametrize("state", [b"", b"\x10\x00\x00\x00nonsense", b"\xff" * 9, started().snapshot()])
def test_damaged_bytes_are_a_stale_snapshot(state):
    with pytest.raises(StaleSnapshot):
        States().take(RULES, "m", state)
