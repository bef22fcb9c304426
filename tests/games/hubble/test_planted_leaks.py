"""Each of these games has one leak, which the check must find."""

import pytest

from farside.games.hubble import Hubble
from farside.games.hubble import events as e
from farside.games.hubble.moves import Decline
from farside.games.hubble.state import failing, telescope_of
from farside.games.kit import PUBLIC, public, replace
from farside.games.lab.check import check


class TeamCharactersMadePublic(Hubble):
    def start(self, table):
        for told in super().start(table):
            is_teams = isinstance(told.event, e.CharacterDealt) and table.truth.mode == "cooperative"
            yield public(told.event) if is_teams else told


class HopelessRescueSkipped(Hubble):
    """A kindness that tells the table what the hidden character can't do."""

    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        truth = table.truth
        if truth.phase == "rescuing" and truth.asked == (seat,):
            vitals = failing(telescope_of(truth, seat))
            if not any(getattr(truth.characters[seat], vital) for vital in vitals):
                yield from super().decide(table, seat, Decline())


class RollFollowsAFaceDownTile(Hubble):
    """The die is loaded by the number of yellow dots on the last tile."""

    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            if isinstance(told.event, e.Rolled):
                yield public(replace(told.event, roll=table.truth.tiles[-1].dots.count("*")))
            else:
                yield told


@pytest.mark.parametrize(
    ("game", "caught_by", "viewer", "field"),
    [
        (TeamCharactersMadePublic, "leaks", PUBLIC, "card"),
        (HopelessRescueSkipped, "twins", 1, "events"),
        (RollFollowsAFaceDownTile, "twins", 0, "roll"),
    ],
)
def test_a_planted_leak_is_caught(game, caught_by, viewer, field):
    failure = check(game(), effort=0.2, only=[caught_by]).failure(caught_by)
    assert failure.viewer == viewer
    assert field in failure.field
