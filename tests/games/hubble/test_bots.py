from statistics import mean

import pytest

from farside.games.hubble import events as e
from farside.games.hubble.bot import SensibleBot
from farside.games.hubble.lattice import ENTRIES
from farside.games.hubble.moves import Maintain, PlayCharacter, Privatise, Step
from farside.games.hubble.pieces import TILES, Card
from farside.games.hubble.routes import BLIND_CHANCES, Routes, routes_of
from farside.games.hubble.sliders import Sliders
from farside.games.kit import RandomBot, private, public
from tests.games.hubble import strategies
from tests.games.hubble.balance import wins_by_place
from tests.games.hubble.tables import ADA, BEN, GAME, STAR, choice, dot, rivals, slid, stopped, table
from tests.support.playthroughs import played

RANKED = GAME.presets["ranked"].options


def share_won(bot, matches):
    """Against `sensible`, with each deal played from both seats."""

    def wins(number):
        seat, bots = number % 2, [SensibleBot(), SensibleBot()]
        bots[seat] = bot
        return played(GAME, 2, seed=number // 2, options=RANKED, bots=bots)[1].result.ranks[1 - seat] == 2

    return mean(map(wins, range(matches)))


def test_the_sensible_bot_beats_the_random_one():
    assert share_won(RandomBot(), 30) <= 0.2


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["TakesAnyStar", "TurnsTiles", "AlwaysHolds", "AlwaysRepairs", "NeverMaintains", "IgnoresSecrets"]
)
def test_no_single_idea_beats_the_sensible_bot(name):
    assert share_won(getattr(strategies, name)(), 600) < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("seats", range(2, 7))
def test_each_place_in_ranked_play_wins_about_its_share(seats):
    wins = wins_by_place(seats, 2000)
    assert [each / sum(wins) for each in wins] == pytest.approx([1 / seats] * seats, abs=0.04)


def test_the_chances_on_a_face_down_tile_are_those_of_the_printed_tiles():
    tiles = [Routes(((2, 0),), ((0, tile),)) for tile in TILES]
    for steps, chance in enumerate(BLIND_CHANCES):
        reached = [
            any(stop in routes.stars for stop, _ in routes.stops((entry,), steps))
            for routes in tiles
            for entry in ENTRIES.values()
        ]
        assert mean(reached) == pytest.approx(chance, abs=0.005)


def test_the_chance_of_a_star_counts_each_roll_that_can_end_on_one():
    # From e, the star is one step away, or two by way of f. Tile B is entered with a 4, 5 or 6.
    assert routes_of(table().truth).chance(dot("Ae")) == pytest.approx((1 + 1 + 0 + 0 + 0.25 + 0.28) / 6)


def test_a_rival_skips_maintenance_until_its_telescope_needs_a_repair():
    assert choice(stopped(rivals(), 5, 40, 25)) == Maintain("nothing")
    warned = rivals().given(public(e.WarningSet(ADA, ("health",))))
    assert choice(stopped(warned, 0, 40, 25)) == Maintain("repair")


def test_a_rival_plays_its_character_to_pay_for_a_repair():
    patron = private(ADA, e.CharacterDealt(ADA, Card("Patron", "A character for tests.", funds=15)))
    scene = rivals().given(patron, public(e.WarningSet(ADA, ("health",))))
    assert choice(stopped(scene, 0, 4, 25)) == PlayCharacter()


@pytest.mark.parametrize(("roll", "first"), [(1, "Aj"), (2, "Af")])
def test_the_sensible_bot_counts_its_steps_to_a_yellow_dot(roll, first):
    assert choice(table(roll=roll, at="Ae", sliders=(75, 50, 80))) == Step(dot(first))


@pytest.mark.parametrize(("science", "step"), [(40, "Ch"), (10, "Bk")])
def test_the_sensible_bot_turns_the_last_tile_only_when_it_leads(science, step):
    scene = rivals(at="Bl", sliders=(75, 50, science)).given(public(e.TileTurned(1, STAR)))
    scene.given(public(e.CharacterPlayed(ADA, scene.truth.characters[ADA], Sliders(75, 50, science))))
    assert choice(scene) == Step(dot(step))


def test_the_sensible_bot_keeps_its_character_until_it_wins_or_saves():
    assert choice(table(), BEN) is None
    assert choice(table().given(slid(ADA, 75, 50, 95)), BEN) == PlayCharacter()
    for vital, sliders, rescue in (
        ("health", (0, 4, 25), PlayCharacter()),
        ("funds", (50, 0, 25), Privatise()),
    ):
        scene = stopped(table().given(public(e.WarningSet(ADA, (vital,)))), *sliders)
        scene.play(ADA, Maintain("nothing"))
        assert choice(scene, BEN) == rescue
