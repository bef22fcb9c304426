import pytest

from farside.games.hubble import events as e
from farside.games.hubble.moves import Decline, Maintain, PlayCharacter, Privatise
from farside.games.kit import PUBLIC, Dice, public
from tests.games.hubble.tables import ADA, BEN, CY, GAME, STAR, kinds, rivals, slid, stopped, table, walk


def end_turn_at(scene, health, funds, science):
    """No maintenance costs 5 health, so start from 5 more."""
    return stopped(scene, health + 5, funds, science).play(scene.truth.turn, Maintain("nothing"))


def on_the_brink(scene, vital="health"):
    """Ada's telescope has had its one more turn, and a rescue is asked for."""
    scene.given(public(e.WarningSet(ADA, (vital,))))
    end_turn_at(scene, *((0, 10, 30) if vital == "health" else (60, 0, 30)))
    return scene


def awaited(scene):
    return list(GAME.waiting_for(scene.view(PUBLIC)))


def test_a_zero_gives_one_more_turn_and_another_resource_gives_another():
    scene = table()
    first = end_turn_at(scene, 60, 0, 30)
    assert first[1:3] == [public(e.WarningSet(ADA, ("funds",))), public(e.TurnStarted(BEN, 1))]
    second = end_turn_at(scene, 0, 10, 30)
    assert second[1:3] == [public(e.WarningSet(BEN, ("health",))), public(e.TurnStarted(ADA, 2))]

    assert end_turn_at(scene, 0, 10, 30)[1:] == [public(e.RescueOpened((ADA, BEN), ("health",)))]
    assert scene.play(BEN, Decline()) == [public(e.RescueAnswered(BEN))]
    assert scene.play(ADA, Decline())[1:] == [public(e.TelescopeLost(ADA)), public(e.Ended("lost"))]
    result = GAME.standing(scene.truth)
    assert (result.won, result.ranks, result.scores) == (False, (1, 1), (30, 30))
    assert GAME.finale(scene.truth, result).detail == "The telescope was lost: its health ran out."


def test_the_end_of_rivals_play_names_its_cause_and_what_a_loser_ran_out_of():
    def detail(scene):
        return GAME.finale(scene.truth, GAME.standing(scene.truth)).detail

    scene = on_the_brink(rivals(), "funds")
    scene.play(ADA, Decline())
    assert detail(scene) == "Only one telescope was left flying. {0} lost their telescope: its funds ran out."
    assert detail(rivals().given(public(e.Ended("tiles")))).startswith("The last tile was turned")


def test_zero_is_checked_only_at_the_end_of_a_turn():
    scene = stopped(table(), 0, 50, 25)
    assert e.WarningSet not in kinds(scene.play(ADA, Maintain("repair")))


def test_a_recovery_clears_the_warning():
    scene = table()
    end_turn_at(scene, 0, 50, 25)
    assert end_turn_at(scene, 5, 50, 25)[1] == public(e.WarningSet(BEN, ()))
    assert e.RescueOpened not in kinds(end_turn_at(scene, 0, 50, 25))


def test_a_rival_gets_the_one_more_turn_themselves():
    scene = rivals()
    end_turn_at(scene, 0, 50, 25)
    assert e.RescueOpened not in kinds(end_turn_at(scene, 50, 50, 25))
    assert end_turn_at(scene, 0, 50, 25)[-1] == public(e.RescueOpened((ADA,), ("health",)))


def test_the_owner_is_asked_even_with_nothing_to_play_and_the_default_is_no_rescue():
    scene = rivals(privatise=False)
    scene.play(ADA, PlayCharacter())
    assert on_the_brink(scene).offers(ADA) == [Decline()]
    assert GAME.default(on_the_brink(rivals(), "funds").view(ADA), ADA, Dice(b"any")) == Decline()


@pytest.mark.parametrize(("vital", "move"), [("health", PlayCharacter()), ("funds", Privatise())])
def test_a_rescue_saves_the_telescope(vital, move):
    events = on_the_brink(rivals(), vital).play(ADA, move)
    assert kinds(events)[1:4] == [e.RescueAnswered, e.WarningSet, e.TurnStarted]


def test_a_character_that_doesnt_help_leaves_the_question_open():
    scene = on_the_brink(rivals(), "funds")
    assert kinds(scene.play(ADA, PlayCharacter())) == [e.CharacterPlayed]
    assert scene.offers(ADA) == [Decline(), Privatise()]


@pytest.mark.parametrize("start", [rivals, table])
def test_privatising_is_offered_in_a_rescue_only_once_health_is_safe(start):
    scene = start().given(public(e.WarningSet(ADA, ("health", "funds"))))
    end_turn_at(scene, 0, 0, 30)

    assert scene.offers(ADA) == [Decline(), PlayCharacter()]
    assert "only health can save" in GAME.why_not(scene.view(ADA), ADA, Privatise())
    assert Privatise() in type(GAME)(1).offer(scene.view(ADA), ADA)

    scene.play(ADA, PlayCharacter())
    assert scene.offers(ADA) == [Decline(), Privatise()]


def test_a_rival_may_privatise_while_another_telescope_is_rescued():
    scene = on_the_brink(rivals().given(slid(BEN, 0, 0, 20), public(e.WarningSet(BEN, ("health",)))))
    assert scene.allows(BEN, Privatise())


def test_a_lost_telescope_ranks_below_those_flying_and_takes_no_turns():
    scene = on_the_brink(rivals(3).given(slid(CY, 75, 50, 10)))
    scene.play(ADA, Decline())
    assert scene.offers(ADA) == []
    scene.given(slid(BEN, 75, 50, 20))
    assert GAME.standing(scene.truth).ranks == (3, 1, 2)
    end_turn_at(scene, 50, 50, 20)
    assert public(e.TurnStarted(BEN, 2)) in end_turn_at(scene, 50, 50, 20)


def test_the_last_one_flying_wins_with_less_science():
    scene = on_the_brink(rivals())
    assert scene.play(ADA, Decline())[-1] == public(e.Ended("last_flying"))
    result = GAME.standing(scene.truth)
    assert (result.ranks, result.scores, result.won) == ((2, 1), (30, 25), None)


@pytest.mark.parametrize(
    ("mode", "ranks", "won"), [("cooperative", (1, 1), True), ("competitive", (1, 2), None)]
)
def test_100_science_wins_at_once(mode, ranks, won):
    scene = table(mode=mode, sliders=(75, 50, 95), at="Ai")
    assert walk(scene, "Aj")[-1] == public(e.Ended("science"))
    result = GAME.standing(scene.truth)
    assert (result.ranks, result.won, result.scores[ADA]) == (ranks, won, 100)


def test_a_character_can_win_on_anothers_turn():
    scene = rivals().given(slid(BEN, 75, 50, 95))
    assert scene.play(BEN, PlayCharacter())[-1] == public(e.Ended("science"))
    assert GAME.standing(scene.truth).ranks == (2, 1)


@pytest.mark.parametrize(
    ("mode", "ranks", "won"), [("cooperative", (1, 1), True), ("competitive", (2, 1), None)]
)
def test_the_last_tile_ends_the_game_in_the_middle_of_a_move(mode, ranks, won):
    scene = table(mode=mode, roll=5, at="Bl").given(public(e.TileTurned(1, STAR)), slid(BEN, 75, 50, 26))
    assert kinds(walk(scene, "Ch")) == [e.Stepped, e.TileTurned, e.Ended]
    result = GAME.standing(scene.truth)
    assert (result.ranks, result.won, result.ending) == (ranks, won, "played_out")


@pytest.mark.parametrize(
    ("mode", "ranks", "won"), [("cooperative", (1, 1), False), ("competitive", (2, 1), None)]
)
def test_at_the_round_limit_a_team_loses_and_rivals_rank_by_science(mode, ranks, won):
    scene = table(mode=mode, round_limit=1)
    end_turn_at(scene, 50, 50, 30)
    assert end_turn_at(scene, 50, 50, 31)[-1] == public(e.Ended("round_limit"))
    result = GAME.standing(scene.truth)
    assert (result.ranks, result.won, result.ending) == (ranks, won, "round_limit")


def test_a_match_that_is_called_off_is_ranked_as_it_stands():
    scene = rivals(3, sliders=(75, 50, 40))
    scene.run(GAME.end_early(scene))
    assert GAME.standing(scene.truth).ranks == (1, 2, 2)
    team = table()
    team.run(GAME.end_early(team))
    assert GAME.standing(team.truth).won is False


def test_a_rival_who_resigns_ends_their_turn_where_it_is():
    assert rivals(3).resign(ADA)[:2] == [public(e.Withdrew(ADA)), public(e.TurnStarted(BEN, 1))]


def test_a_teammate_who_resigns_leaves_the_turn_to_be_finished_and_is_then_skipped():
    scene = table()
    assert scene.resign(ADA) == [public(e.Withdrew(ADA))]
    assert awaited(scene) == [ADA]
    end_turn_at(scene, 50, 50, 25)
    assert public(e.TurnStarted(BEN, 2)) in end_turn_at(scene, 50, 50, 25)


def test_a_rescue_doesnt_wait_for_a_resigner():
    scene = on_the_brink(table())
    scene.play(ADA, PlayCharacter())
    assert awaited(scene) == [BEN]
    assert public(e.TurnStarted(ADA, 2)) in scene.resign(BEN)
