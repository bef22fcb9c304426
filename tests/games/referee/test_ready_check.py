import pytest
from msgspec.structs import replace

from farside.games import registry
from farside.games.escape_pod.moves import MoveToPod
from farside.games.escape_pod.rules import BETWEEN_TURNS_MS
from farside.games.kit import PUBLIC
from farside.games.referee import Match, Refused, frame_of
from farside.games.referee.frame import ReadyCheck
from farside.games.referee.ready_check import READY_WAIT_MS
from tests.support.toy_games import RecordedMatch


@pytest.fixture
def played():
    """Three play Escape Pod, which waits for seats 0 and 2. Afterwards, every step must rebuild."""
    played = RecordedMatch(registry.rulebook("escape-pod").game, 3)
    played.setup = replace(played.setup, unready=(0, 2))
    played.match = Match.blank(played.rules, played.setup)
    played.entries = [played.match.start()]
    yield played
    rebuilt = Match.blank(played.rules, played.setup)
    rebuilt.fold(played.entries)
    assert rebuilt.position == played.match.position


def shown(played, now=0):
    return frame_of(played.match, PUBLIC, played.entries[-1:], now)


def test_while_it_waits_the_games_timers_stand_still_and_nobody_can_move(played):
    played.do("ready", 2, at=20_000)
    frame = shown(played, 25_000)

    assert frame.ready_check == ReadyCheck((0,), READY_WAIT_MS - 25_000, True)
    assert (frame.paused, list(frame.timers.values()), frame.log) == (
        True,
        [BETWEEN_TURNS_MS],
        ["{2} is ready."],
    )
    with pytest.raises(Refused, match="once its players are ready"):
        played.play(1, MoveToPod("Run!"), at=26_000)
    with pytest.raises(Refused, match="isn't waiting"):
        played.do("ready", 2, at=27_000)


@pytest.mark.parametrize("last", ["ready", "resign"])
def test_it_begins_when_the_last_seat_is_ready_or_has_left(played, last):
    waited_for = {0, 2}
    leaver = min(waited_for - {played.match.truth.current})
    played.do("ready", *waited_for - {leaver}, at=1_000)
    played.do(last, leaver, at=8_000)

    assert (shown(played).ready_check, shown(played).paused) == (None, False)
    assert played.match.due() == 8_000 + BETWEEN_TURNS_MS


def test_it_begins_without_those_who_never_answer(played):
    assert played.wait(READY_WAIT_MS - 1) == []
    played.wait(READY_WAIT_MS)

    assert (shown(played).ready_check, shown(played).log) == (
        None,
        ["The match begins without waiting any longer."],
    )
    assert played.match.due() == READY_WAIT_MS + BETWEEN_TURNS_MS


def test_a_directors_pause_stops_the_countdown_and_outlasts_the_wait(played):
    played.do("pause", at=10_000)
    assert shown(played, 500_000).ready_check == ReadyCheck((0, 2), READY_WAIT_MS - 10_000, False)
    for seat in (0, 2):
        played.do("ready", seat, at=600_000)
    assert (shown(played).paused, played.match.due()) == (True, None)

    played.do("unpause", at=700_000)

    assert played.match.due() == 700_000 + BETWEEN_TURNS_MS


def test_a_match_that_is_called_off_waits_for_nobody(played):
    played.do("call_off", at=1_000)

    assert (shown(played).ready_check, shown(played).paused, played.match.due()) == (None, False, None)
