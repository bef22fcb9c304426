import io
import json

import pytest

from farside.games import match_file
from farside.games.deep_scan import DeepScan
from farside.games.lab.verification import verify
from farside.games.match_file import BadMatchFile
from tests.support.playthroughs import played
from tests.support.toy_games import Auction, Bid, Fuse, RecordedMatch, Shout


@pytest.fixture(scope="module")
def text():
    setup, _, entries = played(DeepScan(), 2, options={"round_limit": 4})
    return match_file.write(setup, entries).decode()


@pytest.fixture
def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def check(data, **settings):
    if isinstance(data, list):
        data = "\n".join(map(json.dumps, data)).encode()
    return verify(match_file.read(io.BytesIO(data)), **settings)


def rejection(data, **settings):
    with pytest.raises(BadMatchFile) as raised:
        check(data, **settings)
    return raised.value


def exported(recorded):
    return [json.loads(line) for line in match_file.write(recorded.setup, recorded.entries).splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
def test_a_file_verifies_however_it_was_saved(lines, encoding, newline):
    lines[0]["players"][0]["name"] = "Zoë\u2028"
    lines[0]["added_later"] = True
    saved = newline + newline.join(json.dumps(line, sort_keys=True, ensure_ascii=False) for line in lines)
    assert check(saved.encode(encoding)).moves == len(lines) - 2


def test_whole_numbers_may_be_written_with_a_point(text):
    assert check([json.loads(line, parse_int=float) for line in text.splitlines()])


def test_any_event_changed_dropped_or_swapped_is_found_at_its_line(lines):
    for index, line in enumerate(lines[1:], 1):
        first, *rest = events = line["events"]
        retold = [["sealed" if first[0] == "public" else "public", first[1]], *rest]
        for forged in (retold, [[first[0], first[1] | {"extra": 1}], *rest], events[:-1], events[::-1]):
            if forged != events:
                assert (
                    rejection([*lines[:index], line | {"events": forged}, *lines[index + 1 :]]).line
                    == index + 1
                )


def test_any_line_dropped_swapped_or_doubled_is_found(lines):
    for index in range(1, len(lines) - 1):
        before, (this, following), after = lines[:index], lines[index : index + 2], lines[index + 2 :]
        assert rejection([*before, following, *after]).line == index + 1
        assert rejection([*before, following, this, *after]).line == index + 1
        assert rejection([*before, this, this, following, *after]).line == index + 2


def test_the_message_names_the_place_and_both_values(lines):
    lines[1]["events"][2][1]["seat"] = False
    assert (
        str(rejection(lines))
        == "Line 2 differs: at `events[2][1].seat` the file has false, but the rules give 0."
    )


def test_the_file_must_end_with_the_match(lines, text):
    assert "before the match ends" in str(rejection(lines[:-1]))
    assert "before the match ends" in str(rejection(lines[:1]))
    assert rejection(text.encode()[:-20]).line == len(lines)
    assert str(rejection([*lines, lines[-1]])) == f"Line {len(lines) + 1} comes after the end of the match."


def test_the_seed_must_match_both_hashes(lines):
    assert check(lines, seed_hash=lines[0]["seed_hash"].upper())
    assert "not the one you gave" in str(rejection(lines, seed_hash="0" * 64))
    lines[0]["setup"]["rerolls"] = {"cubes": "1" * 64}
    assert "its own seed_hash" in str(rejection(lines))


@pytest.mark.parametrize(
    ("header", "setup", "cause"),
    [
        ({"format": 2}, {}, "Upgrade Farside"),
        ({"format": "1"}, {}, "no format number"),
        ({"players": []}, {}, "0 players for 2 seats"),
        ({"match_id": 5}, {}, "isn't a valid header"),
        ({}, {"game": "chess"}, "no game 'chess'"),
        ({}, {"rules_version": 99}, "not 99"),
        ({}, {"options": {"round_limit": 0}}, "round_limit"),
        ({}, {"seed": "1" * 64}, "its own seed_hash"),
    ],
)
def test_a_bad_header_is_explained(lines, header, setup, cause):
    lines[0] |= header | {"setup": lines[0]["setup"] | setup}
    error = rejection(lines)
    assert (error.line, cause in str(error)) == (1, True)


@pytest.mark.parametrize("value", [None, -1, 10**30, 1.5, "\ud800", [], {"kind": "keep"}])
def test_no_value_in_any_field_gets_past_a_clear_rejection(lines, value):
    for fields in (lines[0]["setup"], lines[3]):
        for name, right in fields.items():
            fields[name] = value
            assert rejection(lines).line
            fields[name] = right


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"\x89PNG\r\n", "isn't text"),
        (b"<html>", "isn't one whole JSON value"),
        (b"[1]", "isn't a JSON object"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format": 1, "format": 1}', "same key twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_garbage_is_explained(data, cause):
    assert cause in str(rejection(data))


def test_the_size_is_bounded(text, monkeypatch):
    monkeypatch.setattr(match_file, "FILE_BYTES_MAX", len(text) - 1)
    assert "the most that a match may take" in str(rejection(text.encode()))


def test_every_kind_of_command_is_decided_again():
    recorded = RecordedMatch(Auction(), 3, clock={"per_move_s": 10})
    recorded.play(0, Bid(1), at=1_000)
    recorded.do("pause", at=2_000)
    recorded.do("unpause", at=3_000)
    recorded.do("add_time", 2, 5_000, at=4_000)
    recorded.do("resign", 0, at=12_000)
    recorded.do("call_off", at=13_000)
    lines = exported(recorded)
    assert check(lines, rules=recorded.rules).result.ending == "called_off"
    assert lines[6]["command"] == "timeout"
    assert "timeout was due first, at 11000 ms" in str(rejection(lines[:6] + lines[7:], rules=recorded.rules))


@pytest.mark.parametrize(("shift", "cause"), [(-1, "Nothing had run out"), (1, "differs: at `at`")])
def test_a_timer_fires_only_at_its_own_time(shift, cause):
    recorded = RecordedMatch(Fuse())
    recorded.play(0, Shout("Hi"))
    recorded.wait(10**6)
    lines = exported(recorded)
    assert check(lines, rules=recorded.rules).entries == 4
    lines[-1]["at"] += shift
    assert cause in str(rejection(lines, rules=recorded.rules))
