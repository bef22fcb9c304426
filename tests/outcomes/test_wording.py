"""From a match's commands to the words for its ending, with no server."""

import io

import msgspec
import pytest

from farside.games import match_file
from farside.games.celestial_bodies import CelestialBodies
from farside.games.kit import PUBLIC, replace
from farside.games.lab.verification import verify
from farside.games.referee import Match, Refused, frame_of
from farside.games.referee.rulebook import to_json
from farside.outcomes import Result, Ruling, as_ruled
from farside.store.outcomes import facts_of
from tests.support.toy_games import Aim, Auction, Bid, Dig, DigAt, RecordedMatch

CLOCK = {"per_move_s": 15}
GUS_WON = Result(
    (2, 1), (3, 9), notes=("three", "nine"), outcomes=("played_out",) * 2, cause="played_out", winners=(1,)
)


def told(result):
    return result.headline, result.reason


def verified(sitting, entries):
    return verify(match_file.read(io.BytesIO(match_file.write(sitting.setup, entries))), rules=sitting.rules)


def test_each_time_out_counts_down_and_the_ending_names_the_clock():
    sitting, heard = RecordedMatch(Auction(), options={"rounds": 9}, clock=CLOCK), []
    for turn in range(3):
        sitting.play(1, Bid(1), at=15_000 * turn)
        frame = frame_of(sitting.match, 0, sitting.wait(15_000 * (turn + 1)))
        heard.append((frame.remarks[0], frame.warning.partition("for you. ")[2]))
        assert frame_of(sitting.match, 1, []).warning == frame_of(sitting.match, PUBLIC, []).warning == ""

    assert heard == [
        ("time-out 1 of 3", "2 more time-outs in a row, and you are resigned."),
        ("time-out 2 of 3", "One more time-out in a row, and you are resigned."),
        ("out of time", ""),
    ]
    assert told(frame.result) == ("{1} wins", "{0} ran out of time on the clock.")
    assert (frame.result.ending, frame.result.outcomes) == ("resignation", ("out_of_time", "played_out"))
    assert frame.result.verdicts == ("You ran out of time", "You win")


def test_a_late_move_is_told_why_and_a_move_in_time_ends_the_warning():
    sitting = RecordedMatch(Auction(), clock=CLOCK)
    sitting.play(1, Bid(1))
    sitting.wait(15_000)
    with pytest.raises(Refused, match="Your time ran out before that move arrived"):
        sitting.match.play(0, 0, Bid(1), 15_001)
    frame = frame_of(sitting.match, 0, [sitting.play(0, Bid(1), at=15_002)])
    assert (frame.warning, frame.remarks) == ("", ())


def test_a_seat_that_is_put_out_says_why_at_once_after_a_rebuild_and_in_the_file():
    sitting = RecordedMatch(Auction(), 3, options={"rounds": 1})
    sitting.entries.append(sitting.match.resign(2, 0, "withdrawn"))
    frame = frame_of(sitting.match, PUBLIC, sitting.entries[-1:])
    assert (frame.log[0], frame.remarks) == ("{2} was withdrawn from the event.", ["", "", "withdrawn"])
    assert frame_of(sitting.match, 2, []).warning == "You were withdrawn. The others play on."
    sitting.play(0, Bid(2))
    sitting.play(1, Bid(1))

    result = sitting.match.report()
    assert told(result) == ("{0} wins", "The match was played to its end. {2} was withdrawn from the event.")
    assert result.verdicts == ("You win", "You came 2nd", "You were withdrawn")
    rebuilt = Match.blank(sitting.rules, sitting.setup)
    rebuilt.fold(sitting.entries)
    assert rebuilt.report() == verified(sitting, sitting.entries).report == result


def test_resigning_while_ahead_says_why_the_lower_score_wins():
    sitting = RecordedMatch(Dig())
    sitting.play(0, Aim(0))
    sitting.play(0, DigAt(0))
    sitting.do("resign", 0)
    result = sitting.match.report()
    assert (result.scores, result.places, result.lines) == ((1, 0), ("2nd", "1st"), ("resigned", ""))
    assert result.reason.endswith("ranks below all who stay longer, whatever the score.")


@pytest.mark.parametrize(
    ("cause", "headline", "winners"),
    [(None, "It's a tie", (0, 1)), ("time_cap", "It's a tie", (0, 1)), ("taken_back", "Taken back", ())],
)
def test_a_call_off_keeps_its_released_ending_and_gains_a_cause(cause, headline, winners):
    match = RecordedMatch(Auction()).match
    match.call_off(0, cause)
    result = match.report()
    assert (result.ending, result.cause) == ("called_off", cause or "called_off")
    assert (result.headline, result.winners) == (headline, winners)


def test_an_unknown_cause_is_refused():
    with pytest.raises(Refused, match="must be one of: withdrawn"):
        RecordedMatch(Auction()).match.resign(0, 0, "void")


def test_a_games_own_tie_break_is_named_only_where_it_decides():
    game = CelestialBodies()
    level = RecordedMatch(game).match.truth
    ahead = replace(level, scores=(0, 2))
    assert game.finale(level, game.standing(level)).tie_break == ""
    assert "ranked by the cells" in game.finale(ahead, game.standing(ahead)).tie_break


def test_a_file_that_names_another_winner_fails_and_an_old_one_says_what_is_known():
    sitting = RecordedMatch(Auction())
    last = sitting.do("resign", 0)
    forged = replace(last, outcome=replace(last.outcome, winners=(0,)))
    with pytest.raises(match_file.BadMatchFile, match=r"outcome\.winners"):
        verified(sitting, [sitting.entries[0], forged])

    old = [sitting.entries[0], replace(last, outcome=None)]
    assert verified(sitting, old).report.winners == (1,)
    stored = list(map(to_json, old))
    assert facts_of(stored, in_event=False).outcomes == ["resigned", "played_out"]
    assert facts_of(stored, in_event=True).outcomes == ["left", "played_out"]


@pytest.mark.parametrize(
    ("rulings", "verdicts", "places", "reason"),
    [
        ([], ("You came 2nd", "You win"), ("2nd", "1st"), "played to its end"),
        ([Ruling("result", (1, 2))], ("You win", "You came 2nd"), ("1st", "2nd"), "As played: {1} wins."),
        ([Ruling("result", (1, 0))], ("You win", "You forfeited"), ("1st", ""), "{1} forfeited."),
        ([Ruling("result", (0, 0))], ("You forfeited",) * 2, ("", ""), "{0} forfeited. {1} forfeited."),
        ([Ruling("result", (1, 2)), Ruling("void")], ("Void",) * 2, ("", ""), "doesn't count"),
        ([Ruling("void"), Ruling("result", (1, 1))], ("It's a tie",) * 2, ("1st", "1st"), "corrected"),
        ([Ruling("taken_back")], ("Taken back",) * 2, ("", ""), "took the round back"),
        ([Ruling("replayed")], ("Void",) * 2, ("", ""), "played again"),
        (
            [Ruling("result", (1, 1)), Ruling("tie_break", (1, 2), tie_break="It went to the better seed.")],
            ("You win", "You came 2nd"),
            ("1st", "2nd"),
            "It went to the better seed.",
        ),
    ],
)
def test_the_latest_ruling_is_what_is_told(rulings, verdicts, places, reason):
    result = as_ruled(GUS_WON, msgspec.json.decode(msgspec.json.encode(rulings), type=list[Ruling]))
    assert (result.verdicts, result.places, result.ending) == (verdicts, places, "played_out")
    assert reason in result.reason


def test_a_team_that_loses_has_no_first_place_and_is_told_why():
    lost = replace(GUS_WON, ranks=(1, 1), won=False, winners=(), detail="Its health ran out.")
    result = as_ruled(lost, [])
    assert (result.places, result.verdicts) == (("Lost", "Lost"), ("The mission is lost",) * 2)
    assert result.reason == "Its health ran out."


def test_a_note_goes_with_the_score_that_it_explained():
    assert as_ruled(GUS_WON, [Ruling("result", (1, 2), (3, 9))]).lines == ("three", "nine")
    assert as_ruled(GUS_WON, [Ruling("result", (1, 2), (9, 3))]).lines == ("", "")
