"""A bracket foretells the tables that come, and a podium has the standings' first places."""

from contextlib import suppress
from random import Random

import pytest

from farside.league.tournaments.machine import desk, entry
from farside.league.tournaments.views.bracket import bracket_of
from farside.league.tournaments.views.podium import podium_of
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament


def knockout(players, kind="knockout", **settings):
    return Tournament(players, stages=[{"format": kind}], **settings)


def sides(hall):
    return bracket_of(hall.named(), hall.state.stages[-1])


def boxes(hall):
    return {box.code: box for side in sides(hall) for column in side.columns for box in column.tables}


def slots(box):
    return [slot.entrant.entrant or slot.source for slot in box.slots]


def podium(hall):
    found = podium_of(hall.named())
    return found and [[(row.rank, row.entrant.entrant) for row in group.rows] for group in found.groups]


def test_eleven_players_are_drawn_whole_with_the_byes_in_the_second_column():
    hall = knockout(11)
    assert {code: (*slots(box), box.winner_to) for code, box in boxes(hall).items()} == {
        "A1": (8, 9, "B1"),
        "A2": (7, 10, "B3"),
        "A3": (6, 11, "B4"),
        "B1": (1, "Winner of A1", "C1"),
        "B2": (4, 5, "C1"),
        "B3": (2, "Winner of A2", "C2"),
        "B4": (3, "Winner of A3", "C2"),
        "C1": ("Winner of B1", "Winner of B2", "D1"),
        "C2": ("Winner of B3", "Winner of B4", "D1"),
        "D1": ("Winner of C1", "Winner of C2", ""),
    }
    assert boxes(hall)["B1"].slots[0].source == "had a bye"


def test_a_slot_follows_a_result_its_correction_and_a_double_forfeit():
    hall = knockout(4)
    seats = hall.tables()[0]
    for ranks, due in (([1, 2], seats[0]), ([2, 1], seats[1]), ([0, 0], "Nobody")):
        hall.direct(desk.set_result, 1, 1, ranks, [])
        assert slots(boxes(hall)["B1"]) == [due, "Winner of A2"]


def test_a_result_behind_its_delay_fills_no_slot():
    hall = knockout(4, terms={"delay_s": 60})
    hall.finish(hall.live()[0])
    assert slots(boxes(hall)["B1"]) == ["Winner of A1", "Winner of A2"]
    hall.wait(60)
    assert slots(boxes(hall)["B1"]) == [1, "Winner of A2"]


def test_a_grand_finals_reset_is_drawn_until_it_is_not_needed():
    hall = knockout(4, "double_elimination")
    assert [side.name for side in sides(hall)] == ["Winners' bracket", "Losers' bracket"]
    assert (boxes(hall)["C2"].note, slots(boxes(hall)["D1"])) == ("If needed", ["Loser of A1", "Loser of A2"])
    hall.play_out()
    assert sides(hall)[0].columns[-1].name == "Grand final"


@pytest.mark.parametrize("players", [2, 3, 5, 11, 16, 23])
@pytest.mark.parametrize("kind", ["knockout", "double_elimination"])
def test_winners_and_losers_go_where_the_first_drawing_said(players, kind):
    hall, dice = knockout(players, kind), Random(players)
    first = boxes(hall)
    while live := hall.live():
        hall.finish(live[0], dice.sample([1, 2], 2))
    last = boxes(hall).values()
    assert len(first) == (players - 1 if kind == "knockout" else 2 * players - 1)
    assert first.keys() >= {box.code for box in last}
    for box in last:
        table, foretold = hall.state.round(box.round).table(box.table), first[box.code]
        assert set(slots(box)) == set(table.entrants)
        order = [entrant for _, entrant in sorted(zip(table.outcome.ranks, table.entrants, strict=True))]
        for entrant, code in zip(order, (foretold.winner_to, foretold.loser_to), strict=True):
            assert all(entrant in slots(later) for later in last if later.code == code)


@pytest.mark.parametrize(("players", "size"), [(4, 4), (7, 3), (11, 3), (11, 4), (64, 4), (30, 5)])
def test_larger_tables_come_in_the_sizes_that_were_drawn(players, size):
    hall = knockout(players, table_size=size)

    def shape():
        return [(each.name, [len(box.slots) for box in each.tables]) for each in sides(hall)[0].columns]

    foretold = shape()
    hall.play_out()
    assert shape() == foretold


@pytest.mark.parametrize("seed", range(60))
def test_every_table_that_plays_is_drawn_once_whoever_leaves_or_is_corrected(seed):
    dice = Random(seed)
    kind, size = dice.choice([("knockout", 2), ("double_elimination", 2), ("knockout", 3)])
    hall = knockout(players := dice.randint(3, 12), kind, table_size=size, in_person=True)
    while hall.state.running_round:
        played = dice.choice([*hall.state.rounds, *[hall.state.running_round] * 6])
        table = dice.choice(played.tables)
        with suppress(Refusal):
            if dice.random() < 0.1:
                hall.act(dice.randint(1, players), entry.leave)
            else:
                ranks = [dice.randint(0, len(table.entrants)) for _ in table.entrants]
                hall.direct(desk.set_result, played.number, table.number, ranks, [])
        drawn = [((box.round, box.table), set(slots(box))) for box in boxes(hall).values()]
        for played in hall.state.rounds:
            for table in (each for each in played.tables if not each.pairing.bye):
                assert drawn.count(((played.number, table.number), set(table.entrants))) == 1


def test_a_podium_shares_third_place_and_closes_up_past_the_disqualified():
    hall = knockout(8)
    hall.play_round()
    assert podium(hall) is None
    hall.play_out()
    assert podium(hall) == [[(1, 1), (2, 2), (3, 3), (3, 4)]]
    hall.direct(lambda state: entry.disqualify(state.entrant(1)))
    assert podium(hall) == [[(1, 2), (2, 3), (2, 4)]]


def test_there_is_no_podium_without_a_winner():
    undecided, cancelled = knockout(4), Tournament(4, start=False)
    undecided.play_round()
    for hall in (undecided, cancelled):
        hall.direct(desk.end)
        assert podium(hall) is None
    assert boxes(undecided)["B1"].round == 2


def test_a_shared_title_and_each_groups_winner_are_on_the_podium():
    drawn, grouped = Tournament(2), Tournament(4, stages=[{"format": "round_robin", "groups": 2}])
    drawn.finish(drawn.live()[0], [1, 1])
    grouped.play_out()
    assert (podium(drawn), podium(grouped)) == ([[(1, 1), (1, 2)]], [[(1, 1), (2, 4)], [(1, 2), (2, 3)]])


def test_a_leagues_podium_is_its_top_divisions_until_the_next_season_begins():
    hall = Tournament(4, league={"division_size": 2, "break_days": 30})
    hall.play_round()
    assert podium(hall) == [[(1, 1), (2, 2)]]
    hall.wait(31 * 86_400)
    assert podium(hall) is None
