from itertools import islice

import pytest

from farside.games.analysis.value import Estimator
from farside.games.hubble import events as e
from farside.games.hubble.bot import SensibleBot
from farside.games.hubble.lattice import ENTRIES
from farside.games.hubble.layout import read_layout
from farside.games.hubble.moves import Maintain, PlayCharacter, Privatise, Step
from farside.games.hubble.outlook import blind_chances, discoveries_needed, outlook
from farside.games.hubble.pieces import DECKS, TILES, Card
from farside.games.hubble.routes import ROLLS, Routes, routes_of
from farside.games.hubble.state import Options
from farside.games.kit import Dice, private, public
from farside.games.kit.testing import Scene
from farside.games.offline import OfflineMatch
from tests.games.hubble.clairvoyant import Clairvoyant
from tests.games.hubble.tables import ADA, BEN, CY, GAME, STAR, choice, dot, rivals, slid, stopped, table
from tests.support.playthroughs import begin


def chances(scene):
    return Estimator(GAME, scene.truth).chances(scene.truth)


def test_an_imagined_world_keeps_what_is_known_and_deals_no_piece_twice():
    scene = Scene(GAME, Options(mode="competitive", hexes=19), 6)
    scene.start()
    scene.given(public(e.TileTurned(3, scene.truth.tiles[3])))
    dice = Dice(b"worlds")
    worlds = [GAME.imagine(scene.view(BEN), BEN, dice) for _ in range(10)]
    for world in worlds:
        assert (world.tiles[3], world.characters[BEN]) == (scene.truth.tiles[3], scene.truth.characters[BEN])
        assert (len(set(world.tiles)), len(set(world.characters))) == (19, 6)
    assert len({world.tiles[0] for world in worlds}) > 1 < len({world.characters[ADA] for world in worlds})


def test_one_pass_finds_the_stops_of_every_roll():
    routes = routes_of(table().truth)
    for start in routes.paths:
        one_by_one = [sorted(routes.stops((start,), roll)) for roll in ROLLS]
        assert [sorted(stops) for stops in routes.stops_by_roll(start)] == one_by_one


def test_the_outlook_for_one_turn_is_the_chance_of_a_star():
    # From e, a 1 or a 2 reaches the star. A 5 or a 6 reaches one on 4 or 5 of the 19 tiles that B may be.
    assert outlook(routes_of(table().truth), 1)[dot("Ae")] == pytest.approx((2 + 4 / 19 + 5 / 19) / 6)


def test_the_chances_on_a_face_down_tile_count_the_side_and_the_tiles_that_are_left():
    def two_steps_from_the_east(tile):
        return blind_chances(Routes(read_layout("@##"), ((0, tile),)), ENTRIES[2, 0])[2]

    assert two_steps_from_the_east(STAR) == pytest.approx(4 / 19)
    assert {round(18 * two_steps_from_the_east(tile), 6) for tile in TILES} == {3, 4}


@pytest.mark.parametrize(
    ("character", "sliders", "warned", "usual", "planned"),
    [
        # The repair would take the last funds, and the character can make the rescue for nothing.
        ({"health": 15}, (0, 10, 40), ("health",), Maintain("repair"), Maintain("nothing")),
        # At 0 health it couldn't pay for the repair that the next turn would need.
        ({"science": 10}, (5, 9, 40), (), Maintain("nothing"), Maintain("hold")),
        ({"science": 10}, (0, 0, 40), ("health",), Privatise(), Privatise()),
        ({"science": 10}, (5, 9, 90), (), PlayCharacter(), PlayCharacter()),
    ],
)
def test_the_first_candidate_keeps_a_rival_flying(character, sliders, warned, usual, planned):
    dealt = private(ADA, e.CharacterDealt(ADA, Card("Friend", "A character for tests.", **character)))
    scene = stopped(rivals().given(dealt, public(e.WarningSet(ADA, warned))), *sliders)
    assert (choice(scene), GAME.candidates(scene.view(ADA), ADA, Dice(b"bot"))[0]) == (usual, planned)


def test_the_clairvoyant_knows_the_cards_that_will_be_drawn():
    _, match, entries = begin(GAME, 2, options=GAME.presets["ranked"].options, bots=[SensibleBot()] * 2)
    next(entries)
    drawn, seer = match.truth.discards, Clairvoyant(match)
    foreseen = {deck: seer.to_come(match.truth, deck) for deck in DECKS}
    list(islice(entries, 60))
    for deck, cards in DECKS.items():
        since = [cards[number] for number in match.truth.discards[deck][len(drawn[deck]) :]]
        assert since
        assert foreseen[deck][: len(since)] == since


def test_the_clairvoyant_plans_over_face_down_tiles_but_never_over_the_last():
    scene = rivals()
    assert Clairvoyant(scene).routes(scene.view(ADA)).stars == {dot("Aj"), dot("Bj"), dot("Cj")}
    scene.given(public(e.TileTurned(1, STAR)))
    assert Clairvoyant(scene).routes(scene.view(ADA)).stars == {dot("Aj"), dot("Bj")}


def test_the_discoveries_that_are_needed_follow_the_printed_cards():
    # 11 of the 24 discoveries give 10 science, and the others give more.
    assert [discoveries_needed(science, False) for science in (100, 90, 85)] == [0, 1, pytest.approx(35 / 24)]
    assert discoveries_needed(95, True) == 1 < discoveries_needed(90, True)


def test_the_first_candidate_takes_the_star_that_wins():
    scene = rivals(at="Ae", sliders=(75, 50, 85))
    first, *others = GAME.candidates(scene.view(ADA), ADA, Dice(b"bot"))
    assert (first, set(others)) == (Step(dot("Aj")), {Step(dot("Aa")), Step(dot("Af"))})


def test_a_teams_flight_is_left_to_the_plan():
    assert GAME.candidates(table(at="Al").view(ADA), ADA, Dice(b"bot")) == [Step(dot("Bh"))]


def test_the_first_candidate_saves_a_teams_funds():
    scene = stopped(table(), 60, 40, 25)
    assert GAME.candidates(scene.view(ADA), ADA, Dice(b"bot")) == [Maintain("nothing"), Maintain("hold")]


def test_a_teams_expert_weighs_no_work_that_needs_a_rescue_if_it_can_repair():
    scene = stopped(table().given(public(e.WarningSet(ADA, ("health",)))), 0, 40, 5)
    assert GAME.candidates(scene.view(ADA), ADA, Dice(b"bot")) == [Maintain("repair")]


def test_a_teams_expert_plays_its_character_to_pay_for_a_repair():
    patron = private(ADA, e.CharacterDealt(ADA, Card("Patron", "A character for tests.", funds=15)))
    scene = stopped(table().given(patron, public(e.WarningSet(ADA, ("health",)))), 0, 4, 25)
    assert choice(scene) == Maintain("nothing")
    assert GAME.candidates(scene.view(ADA), ADA, Dice(b"bot")) == [PlayCharacter()]


def test_teammates_get_the_same_hint_for_the_first_vote():
    match = OfflineMatch("hubble", seats=6)
    assert len({match.bot_move(seat, "expert") for seat in match.waiting_for}) == 1 < len(match.waiting_for)


def test_the_model_favours_the_leader_and_writes_off_a_lost_telescope():
    scene = rivals(3).given(slid(BEN, 75, 50, 85), slid(CY, 0, 0, 90), public(e.TelescopeLost(CY)))
    _, leader, lost = chances(scene)
    assert leader > 0.7
    assert lost < 0.05


def test_the_model_doubts_a_team_that_is_running_out():
    assert chances(table(sliders=(0, 0, 25), privatise=False))[ADA] < 0.5 < 0.8 < chances(table())[ADA]


@pytest.mark.parametrize("mode", ["cooperative", "competitive"])
def test_experts_play_a_match_out(mode):
    match = OfflineMatch("hubble", seed=1, seats=2, options={"mode": mode, "hexes": 3, "round_limit": 3})
    while not match.result:
        seat = min(match.waiting_for)
        match.play(seat, match.bot_move(seat, "expert"))
    assert (match.result.won is None) == (mode == "competitive")
