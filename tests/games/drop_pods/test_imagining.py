import pytest

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.resources import RESOURCES, shelf_of
from farside.games.drop_pods.state import first_supply, towed
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import Dice, RandomBot, Turn, is_offered
from tests.games.drop_pods.tables import BLUE, GAME, RED, Position
from tests.support.playthroughs import begin
from tests.support.toy_games import RecordedMatch

SHORT = {"radius": 4, "speed": 6, "supply": 0}


def positions(seats, seed, options, bot=SensibleBot):
    _, match, entries = begin(GAME, seats, seed=seed, options=options, bots=[bot()] * seats)
    return (match for _ in entries)


def loaded_before(world, pod):
    (landing,) = [each for each in world.landings[pod.colour] if each.number == pod.number]
    return world.sent[pod.colour][: landing.loaded]


def assert_could_be_true(world):
    pods = [each.pod for each in world.adrift] + [pod for _, _, pod in towed(world)]
    spent = [DECK[upgrade].cost for system in world.systems for upgrade in system.upgrades]
    goods = "".join([*world.stocks, *sum(world.bag, ()), *(pod.cargo for pod in pods), *spent])
    for resource, left in zip(RESOURCES, world.supply, strict=True):
        assert goods.count(resource) + left == first_supply(world)
        assert left == 0 if resource in world.run_out else left > 0
    assert [len(stock) for stock in world.stocks] == [system.stock_size for system in world.systems]
    assert tuple(map(len, world.bag)) == world.in_bag
    assert all(pod.cargo in loaded_before(world, pod) for pod in pods)
    if world.step == "load":
        assert world.shelves[world.turn] == shelf_of(world.supply)
    if world.step == "answer":
        assert world.trade.give in world.stocks[world.trade.seat]


@pytest.mark.parametrize("count", [3, pytest.param(40, marks=pytest.mark.slow)])
def test_an_imagined_world_accounts_for_every_resource(count):
    dice = Dice(b"worlds")
    for seed in range(count):
        seats, options = (
            2 + seed % 5,
            SHORT | {"supply": seed % 4 * 3, "round_limit": 20, "pod_each": seed % 2 == 0},
        )
        for match in positions(seats, seed, options, RandomBot if seed % 3 == 1 else SensibleBot):
            seat = dice.below(seats)
            world = GAME.imagine(match.position.views[seat], seat, dice)
            assert GAME.knows(world, seat) == GAME.knows(match.truth, seat)
            assert_could_be_true(world)


def choice(view, seat, offers):
    return SensibleBot().choose(Turn(seat, view, offers, True, False, Dice(b"bot")))


def test_the_bots_make_no_use_of_rivals_secrets_and_every_candidate_is_on_offer():
    for match in positions(3, 1, SHORT | {"supply": 6}):
        for seat in match.position.prompts:
            view, offers = match.position.views[seat], match.offers(seat)
            moves = GAME.candidates(view, seat, Dice(b"bot"))
            assert moves == GAME.candidates(match.truth, seat, Dice(b"bot"))
            assert choice(view, seat, offers) == choice(match.truth, seat, offers)
            assert all(is_offered(move, offers) for move in moves)


@pytest.mark.parametrize("moves", [1, 5, 25])
def test_every_seat_can_imagine_and_be_judged_after_a_resignation(moves):
    sitting, dice = RecordedMatch(GAME, 3, options=SHORT | {"pod_each": True, "round_limit": 4}), Dice(b"")
    match = sitting.match
    while not match.result:
        (mover,) = match.position.prompts
        if len(sitting.entries) == moves:
            sitting.do("resign", mover)
        else:
            sitting.play(mover, choice(match.position.views[mover], mover, match.offers(mover)))
        for seat, view in enumerate(match.position.views[:3]):
            assert_could_be_true(world := GAME.imagine(view, seat, dice))
            assert GAME.features(world, seat)["points"] == view.systems[seat].points
            assert bool(GAME.candidates(view, seat, dice)) == (seat in match.position.prompts)
    assert match.truth.resigned


def expected_after(*moves):
    table = Position(stocked=(20,) * 5).pod("C6", "rwp", BLUE)
    for move in moves:
        table.play(RED, move)
    return GAME.features(table.truth, RED)["expected_score"]


def test_a_good_move_raises_the_expected_score_and_a_wasted_one_lowers_it():
    assert expected_after(m.Hook(1, 1)) > expected_after() > expected_after(m.EndTurn())
