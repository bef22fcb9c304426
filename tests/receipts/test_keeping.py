import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from farside.games import registry
from farside.games.match_file import BadMatchFile
from farside.games.referee import Setup
from farside.receipts import keeper, receipt
from farside.receipts.terms import Terms
from tests.receipts.forgeries import ended, honest, opening
from tests.support.hosted_twins import find_twins
from tests.support.receipts import Hosted, play_on, verified
from tests.support.records import kept_match
from tests.support.toy_games import Auction, Bid, Hoard, RecordedMatch

SLOW_TO_TWIN = ("celestial-bodies", "star-charts")


def coverage(hosted, *receipts):
    (found,) = verified(hosted.lines, *receipts).seats
    return found


def with_frames(notes, change):
    return [
        (kind, change(one), other) if kind == "frame" else (kind, one, other) for kind, one, other in notes
    ]


def test_the_set_up_hash_covers_every_field_of_a_set_up():
    through_others = {"seats": "players", "seed": "seed_hash", "rerolls": "seed_hash"}
    assert {through_others.get(name, name) for name in Setup.__struct_fields__} <= set(
        Terms.__struct_fields__
    )


def test_a_kept_receipt_still_verifies():
    """Never remake it. Its views and words are those that release 0.1 gave."""
    text = Path(__file__).with_name("deep-scan.v1.receipt.json").read_text()
    assert verified(kept_match("deep-scan", 1).read_text().splitlines(), text).seats[0].is_whole


def test_frames_that_came_together_after_a_break_count():
    hosted = honest()
    notes = [each for each in hosted.notes(0) if each[0] == "sent"]
    notes += [each for each in hosted.notes(0, lambda frame: frame not in (1, 3, 4)) if each[0] == "frame"]
    found = coverage(hosted, hosted.receipt(0, notes))
    assert (found.is_whole, found.words_agree, found.frames - found.frames_seen) == (True, True, 3)


def test_two_devices_add_up_whether_their_receipts_are_joined_or_not():
    hosted = honest()
    first = hosted.receipt(0, hosted.notes(0, lambda frame: frame < 4))
    second = hosted.keeper(0, hosted.notes(0, lambda frame: frame >= 4))
    alone = coverage(hosted, receipt.write(second.receipt()))
    assert (alone.is_whole, alone.unsent_lines[0]) == (False, 3)
    assert coverage(hosted, first, receipt.write(second.receipt())).is_whole
    assert coverage(hosted, receipt.write(second.receipt(receipt.read(first)))).is_whole


def test_saving_after_every_note_leaves_the_same_receipt():
    hosted, saved = honest(), None
    kept = hosted.keeper(0, [])
    for kind, *note in hosted.notes(0):
        if kind == "frame":
            kept.note_frame(*note)
        else:
            kept.note_sent(*note, answered=False)
            saved = kept.receipt(saved)
            kept.note_sent(*note, answered=True)
        saved = kept.receipt(saved)
    assert saved == hosted.keeper(0).receipt()


def test_a_move_that_got_no_answer_may_or_may_not_have_been_played():
    recorded = opening(2)
    seat, lost = min(recorded.match.position.prompts), {"kind": "keep"}
    number = recorded.match.position.numbers[seat]
    recorded.wait(recorded.match.due())
    hosted = Hosted.of(ended(recorded, "call_off"))
    kept = hosted.keeper(seat, [each for each in hosted.notes(seat) if each[0] == "frame"])
    for _, *sent in (each for each in hosted.notes(seat) if each[0] == "sent"):
        kept.note_sent(*sent, answered=False)
    kept.note_sent(number, lost, answered=False)
    found = coverage(hosted, receipt.write(kept.receipt()))
    assert (found.is_whole, found.unanswered, found.timeout_lines) == (True, [number], [5])

    kept.note_refused(number, lost)
    assert coverage(hosted, receipt.write(kept.receipt())).unanswered == []
    kept.note_sent(number, lost, answered=True)
    kept.note_refused(number, lost)
    with pytest.raises(BadMatchFile, match="which the server accepted"):
        coverage(hosted, receipt.write(kept.receipt()))


def test_views_may_gain_fields_even_during_a_match_but_may_not_lie():
    def older(frame):
        view = {name: value for name, value in frame["view"].items() if name != "round"}
        view["last_action"] = view["last_action"] and {"kind": view["last_action"]["kind"]}
        return frame | {"view": view} if frame["frame"] < 8 else frame

    def lying(frame):
        return frame | {"view": frame["view"] | {"round": 9}} if frame["frame"] == 5 else frame

    hosted = honest()
    assert coverage(hosted, hosted.receipt(0, with_frames(hosted.notes(0), older))).is_whole
    with pytest.raises(BadMatchFile, match="the views differ"):
        coverage(hosted, hosted.receipt(0, with_frames(hosted.notes(0), lying)))


def test_other_words_or_fewer_offers_are_reported_and_no_failure():
    hosted = honest()
    for change in (
        lambda frame: frame | {"log": ["Hm."]},
        lambda frame: frame | {"offers": frame["offers"][1:]},
    ):
        assert not coverage(hosted, hosted.receipt(0, with_frames(hosted.notes(0), change))).words_agree


def test_a_ruling_in_the_last_frame_is_not_held_against_the_record():
    def ruled(frame):
        return frame | {"result": frame["result"] and frame["result"] | {"cause": "ruled", "scores": [99, 0]}}

    assert coverage(honest(), honest().receipt(0, with_frames(honest().notes(0), ruled))).ruled


def test_a_published_hash_must_be_that_of_the_set_up():
    hosted = honest()
    kept = hosted.keeper(0).receipt()
    assert not coverage(hosted, receipt.write(replace(kept, setup_hash=""))).published
    with pytest.raises(BadMatchFile, match="but the server published"):
        coverage(hosted, receipt.write(replace(kept, setup_hash="0" * 64)))


def test_a_receipt_that_reaches_a_bound_covers_less_and_says_so(monkeypatch):
    monkeypatch.setattr(keeper, "FIELDS_MAX", 3)
    assert not coverage(honest(), honest().receipt(0)).views_checked
    monkeypatch.setattr(keeper, "STRETCH_FRAMES_MAX", 2)
    monkeypatch.setattr(keeper, "STRETCHES_MAX", 2)
    assert coverage(honest(), honest().receipt(0)).frames_told == 4


def test_a_rivals_secret_moves_leave_no_mark_on_a_receipt():
    def receipts(hoards, bid):
        recorded = RecordedMatch(Auction())
        for _ in range(hoards):
            recorded.play(1, Hoard(), at=500)
        recorded.play(1, Bid(bid), at=1_000)
        return [Hosted.of(recorded).receipt(seat) for seat in (0, 1)]

    (mine, theirs), (my_twin, their_twin) = receipts(0, 0), receipts(3, 1)
    assert mine == my_twin
    assert theirs != their_twin


@pytest.mark.parametrize(
    "game",
    [pytest.param(each, marks=[pytest.mark.slow] * (each in SLOW_TO_TWIN)) for each in registry.game_ids()],
)
def test_twins_that_differ_only_in_secrets_give_the_same_running_hashes(game):
    rules = registry.rulebook(game)
    *twins, viewers = find_twins(rules)
    assert viewers[-1] >= 0
    one, other = (Hosted(rules, each.setup, each.entries(rules)) for each in twins)
    assert one.lines != other.lines
    mine, my_twin = (json.loads(each.receipt(viewers[-1])) for each in (one, other))
    assert mine["shown"]
    for each in (mine, my_twin):
        del each["setup"]["seed_hash"], each["setup_hash"], each["checksum"]
    assert mine == my_twin


def test_pauses_and_added_time_are_covered():
    recorded = opening(2)
    recorded.do("pause", at=3_000)
    recorded.do("add_time", 0, 5_000, at=4_000)
    recorded.do("unpause", at=5_000)
    hosted = Hosted.of(play_on(recorded, 1_000))
    assert coverage(hosted, hosted.receipt(0)).is_whole
