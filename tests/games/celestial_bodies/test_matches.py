import asyncio

import pytest

from farside.cli.terminal.display import Display
from farside.client import AsyncClient, Client, Refusal
from farside.games.celestial_bodies.bot import SensibleBot
from farside.games.celestial_bodies.catalogue import STANDARD
from farside.games.celestial_bodies.events import Earned
from farside.games.celestial_bodies.hunting import prospects
from farside.games.celestial_bodies.moves import FinishSpending, PickUp, Probe, Scan
from farside.games.kit import EVERYTHING, PUBLIC, Dice, Turn, private, random_move, whole_moves, with_names
from farside.games.lab.simulation import rotated, simulate_match, summarise
from farside.games.lab.summary import wilson
from farside.games.referee import frame_of
from farside.games.referee.entry import bit
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook
from tests.games.celestial_bodies import strategies
from tests.games.celestial_bodies.galaxies import BLUE, GAME, RED, Galaxies, at, buying, facing, names
from tests.support.playthroughs import begin, played
from tests.support.toy_games import RecordedMatch

SMALL = {"width": 5, "height": 4}


def simulated(bots, matches, options=None):
    rules = rulebook("celestial-bodies")
    return summarise((simulate_match(rules, options, rotated(bots, i), "t", i) for i in range(matches)), bots)


def test_a_purchase_in_a_rivals_turn_tells_nobody_else_and_moves_no_counter():
    sitting = RecordedMatch(GAME, clock={"per_move_s": 30})
    for seat in (BLUE, RED):
        for move in [*buying("rocket", "B1"), FinishSpending()]:
            sitting.play(seat, move)
    (prober,) = sitting.entries[-1].waiting
    buyer = 1 - prober

    def frames():
        return [to_json(frame_of(sitting.match, viewer, [], 9000)) for viewer in (prober, PUBLIC)]

    before = frames()
    entries = [sitting.play(buyer, move, at=5000) for move in buying("satellite", "E5")]
    assert {entry.told for entry in entries} == {bit(buyer) | bit(EVERYTHING)}
    assert frames() == before
    assert sitting.play(prober, Probe(buyer, at("E5")), at=9000).events[0].event.report == "hit"


async def test_two_seats_that_spend_at_the_same_moment_both_succeed(system):
    async with AsyncClient(system.url) as blue, AsyncClient(system.url) as red:
        ids = [(await client.create_guest("Player")).player_id for client in (blue, red)]
        with pytest.raises(Refusal, match="isn't on the board"):
            await blue.create_match("celestial-bodies", ids, options={"holes": ["Z9"]})
        match_id = (await blue.create_match("celestial-bodies", ids)).match_id
        place = {"kind": "place", "turns": 0, "cell": 1}
        for number, move in enumerate(
            [{"kind": "pick_up", "body": "rocket"}, place, {"kind": "finish_spending"}]
        ):
            await asyncio.gather(*(client.play(match_id, number, move) for client in (blue, red)))
        for seat, client in enumerate((blue, red)):
            view = (await client.get_frame(match_id)).view
            assert view["phase"] == "probing"
            assert view["secrets"][seat] == {"coins": 17, "bodies": [{"name": "rocket", "cells": [0, 1, 2]}]}
            assert view["secrets"][1 - seat] is None


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_view_is_the_truth_without_the_secrets_of_others(seats):
    _, match, entries = begin(GAME, seats, seed=seats, options=SMALL)
    for _ in entries:
        for viewer in range(PUBLIC, seats):
            view = match.position.views[viewer]
            assert GAME.knows(view, viewer) == GAME.knows(match.truth, viewer)
            assert not any(own for seat, own in enumerate(view.secrets) if seat != viewer)


@pytest.mark.parametrize("seed", range(12))
def test_the_others_finish_whenever_a_seat_resigns(seed):
    sitting, dice = RecordedMatch(GAME, 3, options=SMALL), Dice(bytes([seed]))
    match, leaver = sitting.match, seed % 3
    while not match.result:
        if len(sitting.entries) == 1 + 4 * seed:
            sitting.do("resign", leaver)
        else:
            seat = dice.pick(sitting.entries[-1].waiting)
            sitting.play(seat, random_move(match.offers(seat), dice))
    assert (sorted(match.result.ranks), match.result.ranks[leaver]) == ([1, 2, 3], 3)


@pytest.mark.parametrize("options", [{}, {"width": 3, "height": 3, "currency": 1000}, {"currency": 1}])
def test_a_match_is_played_out_on_defaults_alone(options):
    sitting = RecordedMatch(GAME, clock={"per_move_s": 1, "timeouts_to_resign": 1000}, options=options)
    sitting.wait(10**9)
    assert (sorted(sitting.match.result.ranks), sitting.match.result.ending) == ([1, 2], "played_out")


def test_a_match_called_off_before_any_conquest_is_a_tie():
    assert RecordedMatch(GAME, 3).do("call_off").result.ranks == (1, 1, 1)


@pytest.mark.parametrize(
    ("seats", "options"), [(4, SMALL), (2, {"width": 20, "height": 3}), (2, GAME.trials[2])]
)
def test_every_moment_can_be_put_into_words_that_fit_a_terminal(seats, options):
    _, match, entries = begin(GAME, seats, options=options)
    for entry in entries:
        lines = frame_of(match, EVERYTHING, [entry]).log + GAME.picture(match.truth, EVERYTHING).splitlines()
        for seat in entry.waiting[:1]:
            view = match.position.views[seat]
            labels = [GAME.label(view, move) for move in whole_moves(match.offers(seat))]
            assert len(set(labels)) == len(labels)
            lines += labels + GAME.picture(view, seat).splitlines()
        text = with_names("\n".join(lines), "ABCD")
        assert "{" not in text
        assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("matches", [2, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_random_matches_finish(seats, matches):
    assert sum(simulated(["random"] * seats, matches).wins) == matches


def test_the_sensible_bot_beats_the_random_one():
    assert simulated(["sensible", "random"], 6).wins_by_bot["sensible"] == 6


@pytest.mark.parametrize("idea", ["Blind", "Careless"])
def test_finding_out_and_hiding_pay(idea):
    assert simulated(["sensible", f"{strategies.__name__}:{idea}"], 6).wins_by_bot["sensible"] >= 5


@pytest.mark.slow
@pytest.mark.parametrize("idea", ["Scanner", "Giant", "Swarm", "Hoarder", "Liar", "Hermit", "Ferret"])
def test_no_one_idea_is_clearly_better_than_the_sensible_bot(idea):
    wins = simulated(["sensible", f"{strategies.__name__}:{idea}"], 200).wins_by_bot["sensible"]
    assert wilson(wins, 200).high > 0.5


def test_the_sensible_bot_seldom_hides_in_a_corner_where_a_rival_would_look_first():
    table = Galaxies(width=5, height=5)
    view, junk = table.view(BLUE), STANDARD.body("space junk")
    cells = [SensibleBot().placings(view, BLUE, junk, Dice(bytes([n])))[0].cell for n in range(40)]
    assert sum(cell in (0, 4, 20, 24) for cell in cells) < 20


@pytest.mark.parametrize(
    ("seats", "options"), [(2, {}), (4, SMALL), (3, GAME.trials[2]), (2, {"currency": 1})]
)
def test_sensible_bots_play_to_a_winner(seats, options):
    _, match, _ = played(GAME, seats, options=options, bots=[SensibleBot()] * seats)
    assert (match.result.ending, match.result.ranks.count(1)) == ("played_out", 1)


def choices(table):
    """Blue's next moves, with no coins to distract it."""
    table.buy(BLUE, "planet", "E5")
    table.given(private(BLUE, Earned(BLUE, -table.own(BLUE).coins)))
    table.probe("A1", seat=RED, target=BLUE)
    turns = (
        Turn(BLUE, table.view(BLUE), table.offers(BLUE), True, False, Dice(bytes([n]))) for n in range(20)
    )
    return [SensibleBot().choose(turn) for turn in turns]


@pytest.mark.parametrize("clue", ["E5", "F6"])
def test_the_sensible_bot_follows_up_a_hit_or_a_near_miss(clue):
    table, _ = facing("satellite", "E5")
    table.probe(clue)
    assert all(
        max(abs(m.cell % 10 - at(clue) % 10), abs(m.cell // 10 - at(clue) // 10)) == 1 for m in choices(table)
    )


def test_the_sensible_bot_scans_and_then_probes_what_it_charted():
    table, _ = facing("space junk", "E5")
    table.buy_powers(BLUE, "row_scan", "row_scan")
    table.play(BLUE, Scan(RED, "row", at("A5")))
    assert {type(move) for move in choices(table)} == {Scan}

    table, _ = facing("space junk", "E5")
    table.buy_powers(BLUE, "row_scan")
    table.play(BLUE, Scan(RED, "row", at("A5")))
    assert names(move.cell for move in choices(table)) == {"E5"}


def test_the_sensible_bot_leaves_a_fallen_body_behind():
    table, junk = facing("space junk", "E5")
    table.probe("F6")
    assert prospects(table.view(BLUE), RED).by_a_near_miss
    table.conquer(junk)
    leads = prospects(table.view(BLUE), RED)
    assert leads.beside_a_hit == leads.by_a_near_miss == 0


def test_the_sensible_bot_looks_beside_a_whole_shape_that_wont_fall():
    table, artifact = facing("alien artifact", "E13", 0, "-z", depth=2)
    for cell in range(70):
        table.probe(cell)
    assert {move.cell for move in choices(table)} <= set(artifact.cells)


def test_a_terminal_names_the_rival_in_an_open_offer(system):
    with Client(system.url) as ada:
        me = ada.create_guest("Ada").player_id
        match = ada.get_match(ada.create_match("celestial-bodies", [me, "bot:random"]).match_id)
        frame = ada.get_frame(match.match_id)
    label = Display(match).label
    probe = {"kind": "probe", "target": 1, "cell": {"choose": "cell", "mask": "1"}}
    assert label(frame, frame.offers[0]) == "Pick up a body ..."
    assert label(frame, probe) == "Probe Random bot ..."


@pytest.mark.parametrize(
    ("version", "clock", "seconds"),
    [(2, {"per_move_s": 15}, 180), (2, {"days_per_move": 1}, 86_700), (1, {"per_move_s": 15}, 15)],
)
def test_shopping_gets_the_time_of_many_moves_and_a_probe_that_of_one(version, clock, seconds):
    sitting = RecordedMatch(type(GAME)(version), clock=clock)
    for move in buying("rocket", "B1"):
        sitting.play(BLUE, move, at=5_000)

    assert sitting.wait(seconds * 1000 - 1) == []
    assert [entry.command for entry in sitting.wait(seconds * 1000)] == ["timeout"] * 2
    assert sitting.match.due() == seconds * 1000 + sitting.setup.clock.allowance_ms


def test_out_of_time_a_begun_galaxy_keeps_its_coins_and_an_empty_one_is_filled():
    sitting = RecordedMatch(GAME, clock={"per_move_s": 15})
    for move in [*buying("rocket", "B1"), PickUp("moon")]:
        sitting.play(BLUE, move)
    sitting.wait(180_000)

    blue, red = sitting.match.truth.secrets
    assert ([body.name for body in blue.bodies], blue.coins, blue.held) == (["rocket"], 17, None)
    assert red.coins + sum(len(body.cells) for body in red.bodies) == 20
    assert red.coins < 2
