"""An imagined galaxy must be one that could have given every report."""

from collections import Counter

import pytest

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.bot import NoviceBot, SensibleBot
from farside.games.celestial_bodies.grid import neighbours
from farside.games.celestial_bodies.reports import near_miss_cause
from farside.games.celestial_bodies.state import cells_left, shop_of
from farside.games.kit import Dice, RandomBot, is_offered, private, replace
from tests.games.celestial_bodies.galaxies import BLUE, GAME, RED, Galaxies, at, facing, names
from tests.support.playthroughs import begin


def contradictions(truth, seat):
    """Written from the rules, cell by cell. The order of reports isn't in a view, so it is left open."""
    own, shop = truth.secrets[seat], shop_of(truth)
    record, chart = truth.probes[seat], truth.charts[seat] or "." * len(truth.probes[seat])
    cells = [cell for body in own.bodies for cell in body.cells]
    if len(set(cells)) < len(cells) or any(record[cell] == "#" for cell in cells):
        yield "overlap"
    if any(len(body.cells) != len(shop.body(body.name).shape) for body in own.bodies):
        yield "shape"
    if any(count > truth.copies for count in Counter(body.name for body in own.bodies).values()):
        yield "copies"
    fallen = [body for body in own.bodies if body.fallen]
    if len(fallen) != len(truth.fallen[seat]) or not all(
        any(body.name == name and cell in body.cells for body in fallen) for name, cell in truth.fallen[seat]
    ):
        yield "falls"
    if any(body.fallen != all(record[cell] != "." for cell in body.cells) for body in own.bodies):
        yield "standing"
    if seat not in truth.out + truth.spending and not any(cells_left(truth, seat, b) for b in own.bodies):
        yield "no body"
    earns = any(card.special == "income" for card in shop.bodies) or truth.shop
    if not earns and sum(shop.body(body.name).price for body in own.bodies) + own.coins > truth.currency:
        yield "too dear"
    # Junk may have been loose when it was nearly missed.
    once = [
        replace(
            body, fallen=False, near="adjacent" if shop.body(body.name).near == "attachable" else body.near
        )
        for body in own.bodies
    ]
    named = {cell: name for target, cell, name in truth.named if target == seat}
    for cell, (mark, charted) in enumerate(zip(record, chart, strict=True)):
        seen = [body for body in own.bodies if cell in (body.image or body.cells)]
        always = [body for body in seen if not (body.image and body.fallen)]
        if (charted == "+" and not seen) or (charted == "-" and always):
            yield "chart"
        if mark == "n" and near_miss_cause(truth, once, cell) is None:
            yield "near miss"
        if cell not in own.lied_at:
            if (mark == "x" and not seen) or (mark in "no" and always):
                yield "report"
            if cell in named and all(body.name != named[cell] for body in seen):
                yield "name"


def imagined_flaws(seats, options, bot, seed, every):
    _, match, entries = begin(GAME, seats, seed=seed, options=options, bots=[bot()] * seats)
    for step, _ in enumerate(entries):
        if step % every == 0:
            seat = step // every % seats
            imagined = GAME.imagine(match.position.views[seat], seat, Dice(b"%d" % step))
            assert GAME.knows(imagined, seat) == GAME.knows(match.truth, seat)
            assert not [flaw for each in range(seats) for flaw in contradictions(match.truth, each)]
            yield [flaw for each in range(seats) for flaw in contradictions(imagined, each)]


@pytest.mark.parametrize("seeds", [1, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.parametrize("bot", [SensibleBot, RandomBot])
@pytest.mark.parametrize(
    ("seats", "options"), [(2, {}), (3, GAME.trials[0]), (2, GAME.trials[2]), (3, GAME.trials[3])]
)
def test_imagined_galaxies_agree_with_every_report(seats, options, bot, seeds):
    flaws = [found for seed in range(seeds) for found in imagined_flaws(seats, options, bot, seed, every=15)]
    # The search is bounded, so a crowded galaxy may now and then defeat it.
    assert sum(map(bool, flaws)) <= len(flaws) // 100, flaws


def imagined(table, count=30):
    return [GAME.imagine(table.view(BLUE), BLUE, Dice(bytes([n]))).secrets[RED] for n in range(count)]


def test_a_hit_on_a_cell_charted_as_empty_is_a_lie():
    table, _ = facing("moon", "E5")
    table.play(RED, m.FakeNextMiss("moon"))
    table.buy_powers(BLUE, "row_scan")
    table.play(BLUE, m.Scan(RED, "row", at("A1")))
    assert table.report("A1") == "hit"
    assert {own.lied_at for own in imagined(table)} == {(at("A1"),)}


def test_a_body_that_fell_with_a_miss_in_its_middle_was_lied_about():
    table, rocket = facing("rocket", "B1")
    table.buy_powers(RED, "false_report")
    table.play(RED, m.HideNextHit())
    assert [table.report(cell) for cell in ("B1", "A1", "C1")] == ["miss", "hit", "hit"]
    for own in imagined(table):
        assert (own.bodies[0].cells, own.lied_at) == (rocket.cells, (at("B1"),))


def test_a_power_that_was_seen_in_use_is_held_and_paid_for():
    table = Galaxies(depth=3).begin()
    table.buy_powers(RED, "double_probe")
    table.probe("A1", seat=RED, target=BLUE)
    assert all("double_probe" in own.powers and own.coins < 30 for own in imagined(table))


def test_unseen_bodies_vary():
    galaxies = imagined(Galaxies().begin())
    assert len({body.name for own in galaxies for body in own.bodies}) > 4
    assert len(names(cell for own in galaxies for body in own.bodies for cell in body.cells)) > 70


def test_candidates_are_offered_and_of_the_kind_that_the_bot_would_play():
    _, match, entries = begin(GAME, 3, options=GAME.trials[3], bots=[SensibleBot()] * 3)
    for entry in entries:
        for seat in entry.waiting:
            moves = GAME.candidates(match.position.views[seat], seat, Dice(b""))
            usual = next(SensibleBot().moves(match.truth, seat, Dice(b"")))
            assert {type(move) for move in moves} == {type(usual)}
            assert all(is_offered(move, match.offers(seat)) for move in moves)


def experts_probes(body, where, cells):
    """Red has this body, and has lost another at J1. Blue has no coins, and has probed these cells."""
    table, _ = facing(body, where)
    table.conquer(table.buy(RED, "space junk", "J1"))
    table.given(private(BLUE, e.Earned(BLUE, -table.own(BLUE).coins)))
    for cell in cells:
        table.probe(cell)
    table.probe("A1", seat=RED, target=BLUE)
    return {GAME.candidates(table.view(BLUE), BLUE, Dice(bytes([n])))[0].cell for n in range(12)}


@pytest.mark.parametrize(("fresh", "old"), [(range(10, 50), range(50, 90)), (range(50, 90), range(10, 50))])
def test_the_expert_sweeps_again_among_misses_from_before_a_fall(fresh, old):
    def diagonals(cells, stage):
        return [cell for cell in cells if sum(divmod(cell, 10)) % 3 == stage]

    chosen = experts_probes("rocket", "B10", diagonals(fresh, 1) + diagonals(old, 0))
    assert chosen <= set(diagonals(old, 1))


def test_the_expert_closes_in_between_two_near_misses():
    assert names(experts_probes("space junk", "E5", ["D4", "F6"])) == {"E5"}


def test_the_expert_weighs_each_way_on_from_a_hit():
    table, _ = facing("rocket", "E5")
    table.given(private(BLUE, e.Earned(BLUE, -table.own(BLUE).coins)))
    table.probe("E5")
    table.probe("A1", seat=RED, target=BLUE)
    moves = GAME.candidates(table.view(BLUE), BLUE, Dice(b""))
    assert names(move.cell for move in moves) == {"D5", "F5", "E4", "E6"}


def test_a_hit_or_a_scan_lowers_the_targets_expected_score():
    table, _ = facing("moon", "E5")
    table.buy_powers(BLUE, "row_scan")
    scores = [GAME.features(table.truth, RED)["expected_score"]]
    for move in (m.Scan(RED, "row", at("A1")), m.Probe(RED, at("E5"))):
        table.play(BLUE, move)
        scores.append(GAME.features(table.truth, RED)["expected_score"])
    assert scores[0] > scores[1] > scores[2]


def swept():
    """Blue has missed at every third cell of Red's top half."""
    table, _ = facing("rocket", "B10")
    for cell in range(50):
        if sum(divmod(cell, 10)) % 3 == 0:
            table.probe(cell)
    return table


def test_the_expert_hides_beside_an_old_miss():
    table = swept()
    table.play(RED, m.PickUp("space junk"))
    cells = [GAME.candidates(table.view(RED), RED, Dice(bytes([n])))[0].cell for n in range(12)]
    record = table.truth.probes[RED]
    assert all(
        "o" in [record[each] for each in neighbours((10, 10, 1), "orthogonal", cell)] for cell in cells
    )


def test_a_body_is_expected_to_last_longest_beside_a_miss_and_least_by_a_near_miss():
    def probes_to_find(where, *probed):
        table = swept()
        for cell in ("A7", "J7", where):
            table.buy(RED, "space junk", cell)
        for cell in ("A7", "J7", "A10", "B10", "C10", "H10", "I10", "J10", *probed):
            table.probe(cell)
        return GAME.features(table.truth, RED)["probes_to_find"]

    assert (
        probes_to_find("E1") > probes_to_find("F3") > probes_to_find("E8") > probes_to_find("E8", "E7") == 0
    )


def test_the_novice_builds_its_whole_galaxy_before_the_first_probe():
    _, match, entries = begin(GAME, 2, bots=[NoviceBot(), SensibleBot()])
    next(entry for entry in entries if match.truth.phase == "probing")
    assert [len(own.bodies) for own in match.truth.secrets] == [4, 1]
