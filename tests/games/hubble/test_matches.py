from statistics import mean

import pytest

from farside.games.hubble import events as e
from farside.games.hubble.bot import SensibleBot
from farside.games.hubble.moves import Decline, Maintain, PlayCharacter, Step, Vote
from farside.games.kit import EVERYTHING, PUBLIC, RandomBot, public, with_names
from tests.games.hubble.tables import ADA, BEN, GAME, dot, stopped, table
from tests.support.playthroughs import begin, played
from tests.support.toy_games import RecordedMatch

RIVALS = {"mode": "competitive"}


def both_at_once(sitting, moves, order):
    """Each move carries the number that its seat had before either was made."""
    match = sitting.match
    numbers = match.position.numbers
    for seat in order:
        match.play(seat, numbers[seat], moves[seat], 0)
    return match.truth


@pytest.mark.parametrize("order", [(ADA, BEN), (BEN, ADA)])
class TestTwoSeatsThatMayBothActBothSucceed:
    def test_votes(self, order):
        sitting = RecordedMatch(GAME, 2)
        ways = sitting.match.truth.ways
        assert both_at_once(sitting, [Vote(ways[1]), Vote(ways[0])], order).first_step == ways[1]

    def test_a_step_and_a_character(self, order):
        sitting = RecordedMatch(GAME, 2, options={"layout": "@###"})
        truth = both_at_once(sitting, [Step(dot("Ah")), PlayCharacter()], order)
        assert (truth.turned, truth.played) == ((0,), (False, True))

    def test_the_end_of_a_turn_and_the_next_players_character(self, order):
        sitting = RecordedMatch(GAME, 2, options={"layout": "@###"})
        while sitting.match.truth.phase == "moving":
            sitting.play(ADA, sitting.match.offers(ADA)[0])
        truth = both_at_once(sitting, [Maintain("hold"), PlayCharacter()], order)
        assert (truth.turn, truth.played) == (BEN, (False, True))

    def test_a_rescue_and_a_refusal_of_one(self, order):
        scene = stopped(table().given(public(e.WarningSet(ADA, ("health",)))), 0, 50, 25)
        scene.play(ADA, Maintain("hold"))
        for seat in order:
            scene.play(seat, [Decline(), PlayCharacter()][seat])
        assert (scene.truth.turn, scene.truth.telescopes[0].lost) == (BEN, False)


def test_a_card_or_a_tile_has_no_id_until_it_is_seen():
    _, match, entries = begin(GAME, 2, options=RIVALS)
    for _ in entries:
        view = match.position.views[PUBLIC]
        assert {place for place, tile in enumerate(view.tiles) if tile} == set(view.turned)
        assert tuple(card is not None for card in view.characters) == view.played


def test_a_time_out_plays_the_whole_move_and_no_more():
    sitting = RecordedMatch(GAME, 2, clock={"per_move_s": 1}, options={"layout": "@###"})
    (entry,) = sitting.wait(1_000)
    assert {type(move) for _, move in entry.defaults} == {Step}
    assert sitting.match.truth.phase == "maintaining"


@pytest.mark.parametrize("options", [{}, {"layout": "@" + "#" * 19}, {**RIVALS, "hexes": 19}])
def test_every_moment_has_distinct_labels_and_a_picture_that_fits_a_terminal(options):
    _, match, entries = begin(GAME, 6, options=options | {"round_limit": 3}, bots=[SensibleBot()] * 6)
    names = [f"Player {seat}" for seat in range(6)]
    for entry in entries:
        lines = GAME.picture(match.truth, EVERYTHING).splitlines()
        for seat in entry.waiting[:1]:
            view = match.position.views[seat]
            labels = [GAME.label(view, move) for move in match.offers(seat)]
            assert len(set(labels)) == len(labels)
            lines += labels + GAME.picture(view, seat).splitlines()
        assert max(len(with_names(line, names)) for line in lines) <= 80


def test_the_picture_draws_the_tile_as_it_is_printed():
    picture = GAME.picture(table().view(ADA), ADA)
    assert "@-----------T---o---*---o---o---b?" in picture
    assert "@  [A]  b?  c?" in picture


@pytest.mark.parametrize("count", [24, pytest.param(1000, marks=pytest.mark.slow)])
def test_random_matches_finish(count):
    for seed in range(count):
        seats = 1 + seed % 6
        options = RIVALS if seats > 1 and seed // 6 % 2 else {}
        assert played(GAME, seats, seed=seed, options=options)[1].result


@pytest.mark.parametrize(
    ("seats", "count"), [(2, 60), *(pytest.param(n, 1000, marks=pytest.mark.slow) for n in range(1, 7))]
)
def test_the_cooperative_game_is_balanced(seats, count):
    def matches(bot):
        return [played(GAME, seats, seed=seed, bots=[bot] * seats)[1] for seed in range(count)]

    sensible = matches(SensibleBot())
    assert 0.60 <= mean(match.result.won for match in sensible) <= 0.85
    assert 12 <= mean(match.truth.turns for match in sensible if match.truth.cause == "tiles") <= 25
    assert mean(match.result.ending == "round_limit" for match in sensible) < 0.02
    assert mean(match.result.won for match in matches(RandomBot())) < 0.40
