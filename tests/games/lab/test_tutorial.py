"""A tutorial is recorded through the referee, and holds only what the learner may know."""

import json

import pytest

from farside.games.deep_scan import DeepScan
from farside.games.deep_scan import moves as scans
from farside.games.escape_pod import EscapePod
from farside.games.escape_pod.moves import MoveToPod
from farside.games.kit import Plays, Step, Tutorial, Wait
from farside.games.lab.check import check
from farside.games.lab.tutorial import record, tutorial_of
from farside.games.referee import Rulebook
from farside.rules.manifest import Manifest

PLACED = [Plays(0, scans.PlaceShip(4)), Plays(1, scans.PlaceShip(5))]


def taught(tutorial, **members):
    return type("Taught", (DeepScan,), {"tutorial": tutorial, **members})()


def test_what_comes_before_a_step_is_one_frame_and_what_follows_is_one_each():
    steps = [
        Step("Scan.", scans.DeepScan(8), before=PLACED, then=[Plays(1, scans.DeepScan(10))]),
        Step("Look."),
    ]

    recording = record(Rulebook(DeepScan()), Tutorial(steps))

    assert [(step.first, step.last) for step in recording.steps] == [(0, 2), (2, 2)]
    assert recording.steps[0].move == {"kind": "deep_scan", "canister": 8}
    view = recording.frames[-1].view
    assert (bool(view.cubes[8]), view.cubes[10], view.hands[1]) == (True, None, ())


def test_time_passes_only_in_a_wait_and_any_words_will_do():
    steps = [Step("Run.", MoveToPod("Off I go."), before=[Wait(3_000)], then=[Wait(1_500)])]

    recording = record(Rulebook(EscapePod()), Tutorial(steps, seat=1, dice={"first player": [1]}))

    assert recording.names == ["Vega", "Cadet"]
    assert [frame.at_ms for frame in recording.frames] == [3_000, 3_000, 4_500]
    assert recording.steps[0].move == {"kind": "move_to_pod"}


@pytest.mark.parametrize(
    ("tutorial", "problem"),
    [
        (Tutorial([]), "at least one step"),
        (Tutorial([Step("Hi.")], seat=2), "one of its seats"),
        (Tutorial([Step("Hi.")], options={"rounds": 3}), "no option 'rounds'"),
        (Tutorial([Step("Hi."), Step("a" * 141)]), "1 to 140 characters, not 141"),
        (Tutorial([Step("Hi.", hint="a" * 81)]), "80 characters, not 81"),
        (Tutorial([Step("Hi.", point="ship-0")]), "lists of strings"),
        (Tutorial([Step("Hi.", then=[Plays(5, scans.Research())])]), "There is no seat 5"),
        (Tutorial([Step("Hi."), Step("Fly.", scans.MoveShip(0), before=PLACED)]), "Step 2, "),
        (Tutorial([Step("Hi.", then=[scans.Research()])]), "raised AttributeError"),
    ],
)
def test_a_fault_is_named_and_the_tutorial_is_not_offered(tutorial, problem):
    game = taught(tutorial)

    assert problem in check(game, only=["tutorial"]).failure("tutorial").problem
    assert problem in Manifest(Rulebook(game)).board.files["tutorial-fault.txt"].decode()
    assert "tutorial.json" not in Manifest(Rulebook(game)).game.board_files


def test_a_game_with_no_board_announces_its_tutorial():
    manifest = Manifest(Rulebook(taught(Tutorial([Step("Hi.")]), web="")))

    assert list(manifest.game.board_files) == ["tutorial.json"]
    assert json.loads(manifest.board.files["tutorial.json"])["steps"][0]["say"] == "Hi."


def test_a_variant_does_not_inherit_it():
    assert tutorial_of(type("Variant", (DeepScan,), {"id": "deeper-scan"})()) is None
