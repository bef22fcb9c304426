"""The site's JavaScript and the Python must agree. Node.js runs the site's own files here."""

import json
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace

from farside.games import registry
from farside.games.kit import RandomBot
from farside.games.lab.playout import play_out
from farside.games.referee import Match, set_up
from farside.receipts.canonical import canonical
from tests.receipts.forgeries import ended, forgeries, honest, opening
from tests.support.receipts import Hosted, verified

VALUES = [
    [0, -0.0, 1.0, 1.5, -0.1, 1e-7, 1e21, 5e-324, 2**53 - 1, 2**53, 2**53 + 1, -(10**30), True, None],
    {
        "b": 1,
        "a": {"": [], "10": {}, "9": 0},
        "ab": 0,
        "B": 0,
        "é": 0,
        "\uffff": 0,
        "😀": 0,
        "😁": 0,
        "__proto__": 1,
    },
    ["".join(map(chr, range(160))), "\u2028\u2029\ufeff😀", "1.5 2e 1234567890123456"],
    1e300,
]


def as_the_site(**cases):
    cases = {"values": [], "checks": [], "keepers": []} | cases
    script = Path(__file__).with_name("as_the_site.js")
    done = subprocess.run(["node", script], input=json.dumps(cases), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_both_hash_the_same_bytes_and_catch_the_same_forgeries():
    cases = [(lines, *each) for lines, *rest in forgeries().values() for each in zip(*rest, strict=True)]
    cases.append((honest().lines[:-1], honest().receipt(0), "cut short"))
    answers = as_the_site(values=VALUES, checks=[{"lines": case[0], "receipt": case[1]} for case in cases])
    assert answers["values"] == [canonical(value).decode() for value in VALUES]
    assert [isinstance(each, str) for each in answers["checks"]] == [case[2] is not None for case in cases]


def test_two_tabs_make_one_receipt_and_the_browser_keeps_a_hundred():
    recorded = opening(4)
    recorded.do("pause", at=5_000)
    hosted = Hosted.of(ended(recorded, "resign", 0))
    notes, match = list(hosted.notes(0)), hosted.description(0)
    first = notes.index(next(each for each in notes if each[0] == "sent"))
    tabs = [notes[:first] + notes[first + 1 :], notes[: first + 2]]
    others = [{"match": match | {"match_id": f"m{number}"}, "tabs": [notes[:1]]} for number in range(100)]

    answers = as_the_site(
        keepers=[{"match": match, "tabs": tabs}, *others],
        checks=[{"lines": hosted.lines, "receipt": hosted.receipt(0, each)} for each in (notes, *tabs)],
    )

    assert verified(hosted.lines, answers["receipts"][0]).seats[0].is_whole
    assert [each["whole"] for each in answers["checks"]] == [True, False, False]
    assert (answers["checks"][1]["unsent"], answers["checks"][2]["unsentResignation"]) == (1, True)
    assert set(answers["stored"]) == {"farside.receipts", *(f"farside.receipt.m{n}.0" for n in range(100))}


@pytest.mark.parametrize(
    "game",
    [
        each if each == "escape-pod" else pytest.param(each, marks=pytest.mark.slow)
        for each in registry.game_ids()
    ],
)
def test_each_reads_the_others_receipt_of_a_whole_match(game):
    rules = registry.rulebook(game)
    seats = max(2, rules.game.min_players)
    setup = set_up(rules, seats, bytes(32))
    match = Match.blank(rules, setup := replace(setup, unready=(0,) * rules.game.real_time))
    hosted = Hosted(rules, setup, list(play_out(match, [RandomBot()] * seats, b"")))
    notes = list(hosted.notes(0))
    own = hosted.receipt(0, notes)

    answers = as_the_site(
        keepers=[{"match": hosted.description(0), "tabs": [notes]}],
        checks=[{"lines": hosted.lines, "receipt": own}],
    )

    assert answers["checks"][0]["whole"]
    for text in (own, *answers["receipts"]):
        (found,) = verified(hosted.lines, text).seats
        assert (found.is_whole, found.words_agree, found.frames_seen) == (True, True, found.frames)
