import pytest

from farside.games.hubble import events as e
from farside.games.hubble.lattice import START
from farside.games.hubble.moves import Maintain, PlayCharacter, Privatise, Step
from farside.games.hubble.pieces import DECKS
from farside.games.hubble.sliders import Sliders
from farside.games.hubble.turn import draw
from farside.games.kit import PUBLIC, Dice, public
from tests.games.hubble.tables import (
    ADA,
    BEN,
    GAME,
    HELPER,
    STAR,
    dot,
    kinds,
    number_of,
    rivals,
    slid,
    steps,
    stopped,
    table,
    walk,
)

FIFTEEN_SCIENCE = number_of("discovery", "A kilonova")


def test_a_turn_starts_with_an_event_card_and_then_a_roll():
    number = number_of("event", "Debris strike")
    scene = stopped(table(dice={"event": [number], "roll/1": [3]}))
    assert scene.play(ADA, Maintain("hold")) == [
        public(e.Maintained(ADA, "hold", Sliders(75, 45, 25))),
        public(e.TurnStarted(BEN, 1)),
        public(e.CardDrawn(BEN, "event", number, DECKS["event"][number], Sliders(60, 45, 25))),
        public(e.Rolled(BEN, 4)),
    ]


def test_a_move_is_exactly_as_long_as_the_roll_and_passing_a_yellow_dot_draws_nothing():
    scene = table(roll=3)
    assert walk(scene, "Ai", "Aj", "Ak") == [
        *(public(e.Stepped(ADA, dot(name))) for name in ("Ai", "Aj", "Ak")),
        public(e.MoveEnded(ADA, dot("Ak"), 0)),
    ]
    assert not steps(scene)


def test_no_dot_is_stood_on_twice_in_a_turn_not_even_the_first():
    scene = table(roll=6, at="Aj")
    walk(scene, "Ae", "Af")
    assert steps(scene) == {dot("Ac")}


def test_a_dot_can_be_stood_on_again_in_a_later_turn():
    scene = table()
    walk(scene, "Ai")
    scene.play(ADA, Maintain("hold"))
    assert steps(scene) == {dot("Ah"), dot("Aj")}


def test_a_move_with_no_free_dot_ahead_ends_there():
    assert walk(table(roll=6, at="Aj"), "An", "Aq")[-1] == public(e.MoveEnded(ADA, dot("Aq"), 4))


def test_the_start_dot_is_a_dot_like_any_other():
    assert steps(table()) == {START, dot("Ai")}


def test_facing_entry_dots_are_one_step_apart_and_entering_turns_the_tile():
    scene = table(roll=2, at="Al")
    assert scene.view(ADA).tiles == (STAR, None, None)
    assert walk(scene, "Bh") == [public(e.Stepped(ADA, dot("Bh"))), public(e.TileTurned(1, STAR))]
    assert scene.view(PUBLIC).tiles == (STAR, STAR, None)
    assert steps(scene) == {dot("Bi")}


def test_every_rival_takes_the_chosen_first_step_and_may_share_a_dot():
    scene = stopped(rivals())
    scene.play(ADA, Maintain("hold"))
    assert steps(scene) == {dot("Ah")}
    walk(scene, "Ah")
    assert [telescope.dot for telescope in scene.truth.telescopes] == [dot("Ah")] * 2


def test_ending_on_a_yellow_dot_draws_a_discovery_for_the_drawer_alone():
    scene = rivals(roll=2, dice={"discovery": [FIFTEEN_SCIENCE]})
    card = DECKS["discovery"][FIFTEEN_SCIENCE]
    assert walk(scene, "Ai", "Aj")[2:] == [
        public(e.MoveEnded(ADA, dot("Aj"), 0)),
        public(e.CardDrawn(ADA, "discovery", FIFTEEN_SCIENCE, card, Sliders(75, 50, 40))),
    ]
    assert scene.truth.telescopes[BEN].sliders == Sliders(75, 50, 25)


def test_a_yellow_dot_can_be_used_again():
    scene = table(roll=2, at="Ae")
    assert e.CardDrawn in kinds(walk(scene, "Af", "Aj"))
    scene.given(public(e.Stepped(ADA, dot("Ai"))), public(e.TurnStarted(BEN, 1)), public(e.Rolled(BEN, 1)))
    assert e.CardDrawn in kinds(walk(scene, "Aj"))


@pytest.mark.parametrize(
    ("work", "after"),
    [("hold", (75, 45, 25)), ("repair", (80, 40, 25)), ("overhaul", (85, 40, 15)), ("nothing", (70, 50, 25))],
)
def test_the_four_maintenance_choices(work, after):
    assert stopped(table()).play(ADA, Maintain(work))[0] == public(e.Maintained(ADA, work, Sliders(*after)))


@pytest.mark.parametrize(
    ("funds", "science", "works", "default"),
    [
        (10, 10, "hold repair overhaul nothing", "hold"),
        (10, 9, "hold repair nothing", "hold"),
        (9, 50, "hold nothing", "hold"),
        (5, 50, "hold nothing", "hold"),
        (4, 50, "nothing", "nothing"),
    ],
)
def test_maintenance_is_offered_if_it_can_be_paid_in_full(funds, science, works, default):
    scene = stopped(table(), 50, funds, science)
    assert scene.offers(ADA) == [*map(Maintain, works.split()), PlayCharacter()]
    assert GAME.default(scene.view(ADA), ADA, Dice(b"any")) == Maintain(default)


@pytest.mark.parametrize(
    ("version", "funds", "work"), [(2, 10, "repair"), (2, 9, "nothing"), (1, 10, "hold")]
)
def test_an_absent_player_repairs_a_telescope_that_has_no_health(version, funds, work):
    view = stopped(table(), 0, funds, 25).view(ADA)
    assert type(GAME)(version).default(view, ADA, Dice(b"any")) == Maintain(work)


def test_with_no_science_five_funds_are_lost_after_maintenance():
    assert stopped(table(), 60, 20, 0).play(ADA, Maintain("hold"))[:3] == [
        public(e.Maintained(ADA, "hold", Sliders(60, 15, 0))),
        public(e.Fined(ADA, Sliders(60, 10, 0))),
        public(e.TurnStarted(BEN, 1)),
    ]


@pytest.mark.parametrize(("before", "work", "after"), [(98, "repair", 100), (3, "nothing", 0)])
def test_resources_stay_within_0_and_100(before, work, after):
    assert stopped(table(), before, 50, 25).play(ADA, Maintain(work))[0].event.sliders.health == after


def test_privatising_halves_science_and_later_gains():
    scene = table(sliders=(60, 0, 41), at="Ai", dice={"discovery": [FIFTEEN_SCIENCE]})
    assert scene.play(ADA, Privatise()) == [public(e.Privatised(ADA, Sliders(60, 50, 20)))]
    assert walk(scene, "Aj")[-1].event.sliders == Sliders(60, 50, 27)
    assert scene.play(ADA, PlayCharacter())[0].event.sliders == Sliders(70, 50, 29)


def test_privatising_doesnt_halve_a_loss():
    scene = table(sliders=(60, 0, 40), dice={"event": [number_of("event", "Spectrograph goes dark")]})
    scene.play(ADA, Privatise())
    assert scene.run(draw(scene, ADA, "event"))[0].event.sliders == Sliders(45, 50, 15)


def test_privatising_needs_no_funds_and_the_option_and_is_once_only():
    assert not table(sliders=(60, 1, 41)).allows(ADA, Privatise())
    assert not table(sliders=(60, 0, 41), privatise=False).allows(ADA, Privatise())
    assert not rivals(sliders=(60, 0, 41)).allows(BEN, Privatise())
    scene = table(sliders=(60, 0, 41))
    scene.play(BEN, Privatise())
    assert not scene.given(slid(ADA, 60, 0, 20)).allows(ADA, Privatise())


def test_a_character_is_played_once_at_any_time_and_leaves_the_turn_alone():
    scene = rivals()
    waiting = GAME.waiting_for(scene.view(PUBLIC))
    assert scene.play(BEN, PlayCharacter()) == [public(e.CharacterPlayed(BEN, HELPER, Sliders(85, 50, 30)))]
    assert GAME.waiting_for(scene.view(PUBLIC)) == waiting
    assert scene.offers(BEN) == []


@pytest.mark.parametrize(("mode", "funds"), [("cooperative", 29), ("competitive", 43)])
def test_some_cards_count_once_for_each_player_aboard(mode, funds):
    scene = table(3, mode=mode, dice={"event": [number_of("event", "Flight controllers")]})
    assert scene.run(draw(scene, ADA, "event"))[0].event.sliders.funds == funds


@pytest.mark.parametrize("deck", DECKS)
def test_every_card_comes_once_and_then_the_deck_is_reshuffled(deck):
    scene, numbers = table(), []
    for _ in DECKS[deck]:
        (drawn,) = scene.given(slid(ADA, 50, 50, 50)).run(draw(scene, ADA, deck))
        numbers.append(drawn.event.number)
    assert sorted(numbers) == list(range(len(DECKS[deck]))) != numbers
    assert kinds(scene.run(draw(scene, ADA, deck))) == [e.Reshuffled, e.CardDrawn]


@pytest.mark.parametrize(
    ("seat", "move", "reason"),
    [
        (ADA, Step(dot("Ah")), "You have stood on that dot this turn."),
        (ADA, Step(10**6), "No path leads to that dot from here."),
        (ADA, Privatise(), "Privatising needs funds at 0."),
        (BEN, Step(dot("Ai")), "It isn't your move."),
    ],
)
def test_a_refusal_gives_its_reason(seat, move, reason):
    scene = table()
    assert not scene.allows(seat, move)
    assert GAME.why_not(scene.view(seat), seat, move) == reason


@pytest.mark.parametrize(("roll", "moves"), [(1, 1), (2, 1), (3, 2), (6, 3)])
def test_every_two_steps_get_the_time_of_a_move(roll, moves):
    scene = table(roll=roll)
    assert GAME.moves_in_prompt(scene.truth) == moves
    assert type(GAME)(1).moves_in_prompt(scene.truth) == GAME.moves_in_prompt(stopped(scene).truth) == 1
