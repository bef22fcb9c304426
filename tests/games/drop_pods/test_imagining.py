import pytest

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.resources import RESOURCES, shelf_of
from farside.games.drop_pods.state import first_supply, towed
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import Dice, RandomBot, Turn, is_offered
from tests.games.drop_pods.tables import BLUE, GAME, RED, Position
from tests.support.playthroughs import begin

SHORT = {"radius": 4, "speed": 6, "supply": 0}


def positions(seats, seed, options, bot=SensibleBot):
    _, match, entries = begin(GAME, seats, seed=seed, options=options, bots=[bot()] * seats)
    return (match for _ in entries)


def assert_could_be_true(world):
    pods = [each.pod for each in world.adrift] + [pod for _, _, pod in towed(world)]
    spent = [DECK[upgrade].cost for system in world.systems for upgrade in system.upgrades]
    goods = "".join([*world.stocks, *sum(world.bag, ()), *(pod.cargo for pod in pods), *spent])
    for resource, left in zip(RESOURCES, world.supply, strict=True):
        assert goods.count(resource) + left == first_supply(world)
        assert left == 0 if resource in world.run_out else left > 0
    assert [len(stock) for stock in world.stocks] == [system.stock_size for system in world.systems]
    assert tuple(map(len, world.bag)) == world.in_bag
    assert all(pod.cargo in world.loads[pod.colour] for pod in pods)
    if world.step == "load":
        assert world.shelves[world.turn] == shelf_of(world.supply)
    if world.step == "answer":
        assert world.trade.give in world.stocks[world.trade.seat]


@pytest.mark.parametrize("count", [3, pytest.param(40, marks=pytest.mark.slow)])
def test_an_imagined_world_accounts_for_every_resource(count):
    dice = Dice(b"worlds")
    for seed in range(count):
        seats, options = 2 + seed % 5, SHORT | {"supply": seed % 4 * 3, "round_limit": 20}
        for match in positions(seats, seed, options, RandomBot if seed % 3 == 1 else SensibleBot):
            seat = dice.below(seats)
            world = GAME.imagine(match.position.views[seat], seat, dice)
            assert GAME.knows(world, seat) == GAME.knows(match.truth, seat)
            assert_could_be_true(world)


def test_the_bot_makes_no_use_of_rivals_secrets_and_its_choice_is_the_first_candidate():
    for match in positions(3, 1, SHORT | {"supply": 6}):
        for seat in match.position.prompts:
            view, offers = match.position.views[seat], match.offers(seat)
            moves = GAME.candidates(view, seat, Dice(b"bot"))
            assert moves == GAME.candidates(match.truth, seat, Dice(b"bot"))
            assert moves[0] == SensibleBot().choose(Turn(seat, view, offers, True, False, Dice(b"bot")))
            assert all(is_offered(move, offers) for move in moves)


def expected_after(*moves):
    table = Position(stocked=(20,) * 5).pod("C6", "rwp", BLUE)
    for move in moves:
        table.play(RED, move)
    return GAME.features(table.truth, RED)["expected_score"]


def test_a_good_move_raises_the_expected_score_and_a_wasted_one_lowers_it():
    assert expected_after(m.Hook(1, 1)) > expected_after() > expected_after(m.EndTurn())
