import pytest

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.resources import RESOURCES
from farside.games.drop_pods.state import towed
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import EVERYTHING, PUBLIC, Dice, RandomBot, Turn, random_move, whole_moves, with_names
from farside.games.referee import frame_of
from tests.games.drop_pods.balance import TARGET_ROUNDS, bought, final_positions
from tests.games.drop_pods.tables import BLUE, GAME, RED, Position
from tests.support.playthroughs import begin, played
from tests.support.toy_games import RecordedMatch

CROWDED = {"radius": 4, "speed": 6, "supply": 4}


def sensible(seats):
    return [SensibleBot()] * seats


@pytest.mark.parametrize("seats", range(2, 7))
def test_no_resource_appears_or_vanishes_and_every_move_answers_its_prompt(seats):
    _, match, entries = begin(GAME, seats, seed=seats, options=CROWDED)
    before = None
    for _ in entries:
        truth = match.truth
        pods = [each.pod for each in truth.adrift] + [pod for _, _, pod in towed(truth)]
        spent = [DECK[upgrade].cost for system in truth.systems for upgrade in system.upgrades]
        goods = "".join([*truth.stocks, *sum(truth.bag, ()), *(pod.cargo for pod in pods), *spent])
        totals = [goods.count(each) + left for each, left in zip(RESOURCES, truth.supply, strict=True)]
        assert totals == [2 * seats + 4] * 5
        assert min(truth.supply) >= 0
        assert [system.stock_size for system in truth.systems] == [len(stock) for stock in truth.stocks]
        assert match.position.prompts != before
        before = match.position.prompts


@pytest.mark.parametrize("count", [10, pytest.param(1000, marks=pytest.mark.slow)])
def test_random_matches_finish(count):
    for seed in range(count):
        assert played(GAME, 2 + seed % 5, seed=seed)[1].result.ending in ("played_out", "round_limit")


@pytest.mark.parametrize("seed", range(10))
def test_the_others_finish_whenever_seats_resign(seed):
    sitting, dice = RecordedMatch(GAME, 4, options=CROWDED), Dice(bytes([seed]))
    match, leaving = sitting.match, {dice.below(16): seed % 4, 16 + dice.below(20): (seed + 1) % 4}
    while not match.result:
        if (leaver := leaving.get(len(sitting.entries) - 1)) is not None:
            sitting.do("resign", leaver)
        else:
            (seat,) = sitting.entries[-1].waiting
            sitting.play(seat, random_move(match.offers(seat), dice))
    assert [match.result.ranks[seat] for seat in leaving.values()] == [4, 3]
    assert not any(entry.defaults for entry in sitting.entries)


def test_a_match_ends_on_defaults_alone():
    sitting = RecordedMatch(GAME, clock={"per_move_s": 1, "timeouts_to_resign": 1000})
    assert len(sitting.wait(10**9)) == 2 * 3 + 2 * 60
    assert (sitting.match.result.ending, sitting.match.result.ranks) == ("round_limit", (1, 1))


def test_a_match_that_is_called_off_is_ranked_on_the_upgrades_so_far():
    _, match, entries = begin(GAME, 2, bots=sensible(2))
    next(entry for entry in entries if any(system.points for system in match.truth.systems))
    scores = tuple(system.points for system in match.truth.systems)
    result = match.call_off(0).result
    assert (result.scores, result.ending, match.truth.step) == (scores, "called_off", "over")


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (6, {"radius": 6, "pod_each": True, "round_limit": 8}),
        (3, CROWDED),
        pytest.param(6, {"radius": 6}, marks=pytest.mark.slow),
    ],
)
def test_every_moment_can_be_put_into_words_that_fit_a_terminal(seats, options):
    _, match, entries = begin(GAME, seats, options=options, bots=sensible(seats))
    for entry in entries:
        lines = frame_of(match, EVERYTHING, [entry]).log
        for seat in entry.waiting:
            labels = [
                GAME.label(match.position.views[seat], move) for move in whole_moves(match.offers(seat))
            ]
            assert len(set(labels)) == len(labels)
            lines += labels
        for viewer in (*entry.waiting, PUBLIC, EVERYTHING):
            lines += GAME.picture(match.position.views[viewer], viewer).splitlines()
        assert all("{" not in (named := with_names(line, "ABCDEF")) and len(named) <= 80 for line in lines)
    assert GAME.picture(match.truth, EVERYTHING).startswith("The game is over")


def test_the_sensible_bot_beats_the_random_one():
    firsts = 0
    for seed in range(6):
        bots = [SensibleBot(), RandomBot()][:: 1 if seed % 2 else -1]
        firsts += played(GAME, 2, seed=seed, bots=bots)[1].result.ranks == ((1, 2) if seed % 2 else (2, 1))
    assert firsts == 6


@pytest.mark.parametrize("matches", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_sensible_matches_last_15_to_30_rounds_and_every_upgrade_gets_bought(matches):
    ends = [end for seats in range(2, 7) for end in final_positions(seats, matches)]
    assert all(end.run_out for end in ends)
    assert sum(end.round in TARGET_ROUNDS for end in ends) >= 0.95 * len(ends)
    assert bought(ends).keys() == DECK.keys()


def choice(table, seat=RED):
    return SensibleBot().choose(Turn(seat, table.view(seat), table.offers(seat), True, False, Dice(b"bot")))


@pytest.mark.parametrize(("own_cargo", "pod"), [("rwp", 1), ("fff", 2)])
def test_the_sensible_bot_picks_between_colours_by_what_it_has_loaded(own_cargo, pod):
    assert choice(Position(round_number=18).pod("C6", own_cargo, RED).pod("B7", colour=BLUE)) == m.Hook(
        1, pod
    )


def test_the_sensible_bot_steals_when_it_can():
    assert choice(Position().owns(RED, "weapons").tug(BLUE, "C6", "fff")) == m.Steal(1, 2)


@pytest.mark.parametrize(("blues", "answer"), [("fcr", m.Decline()), ("rrrp", m.Accept())])
def test_the_sensible_bot_accepts_only_a_trade_that_pays(blues, answer):
    table = Position(round_number=18).owns(RED, "trading_post").stock(BLUE, blues).tug(RED, "B6", "www")
    table.play(RED, m.Deliver(1))
    table.play(RED, m.OfferTrade(BLUE, "w", "r"))
    assert choice(table, BLUE) == answer
