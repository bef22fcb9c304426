"""The variant's second markers, and the other two kinds of chart."""

import pytest

from farside.games.kit import PUBLIC, private, public
from farside.games.star_charts import events as e
from farside.games.star_charts import moves as m
from farside.games.star_charts.state import charters
from tests.games.star_charts.tables import AT, BLUE, GAME, GREEN, RED, Position, at


def explored(first, second="n", **settings):
    """Red has explored F6 from a distance, and Blue is beside it, to move."""
    table = (
        Position({"F6": first}, {"F6": second}, **settings)
        .chart("F5", "F7")
        .put(RED, "F5")
        .put(BLUE, "F7", 1, 2)
    )
    table.technology(RED).reveal(RED, "F6")
    return table.turn(BLUE)


def charted_for(table, name="F6"):
    return charters(table.truth, AT[name])


def test_the_first_explorer_flips_for_all_to_see_and_charts_for_themselves():
    assert Position({"F3": "m"}).fly(RED, "F3") == [
        public(e.Flew(*at(RED, "F3"), 1)),
        public(e.Flipped(*at(RED, "F3"), "m", False, "stays", "m")),
        public(e.Charted(*at(RED, "F3"), "second_marker")),
    ]


def test_after_red_finds_danger_blue_must_still_treat_the_hex_as_uncharted_and_red_need_not():
    table = (
        Position({"F6": "!"}).chart("F4", "F5", "F7", "F8").put(RED, "F5").put(RED, "F4", 2).put(BLUE, "F8")
    )
    table.fly(RED, "F6")
    assert "F6" in table.reach(RED, 2)
    assert "F6" not in table.turn(BLUE).reach(BLUE)


def test_blue_is_not_offered_a_hex_where_red_sits_and_that_only_red_has_charted():
    table = explored("m")
    assert "F6" in table.reach(BLUE)
    assert "F6" not in table.put(RED, "F6").reach(BLUE)


def test_the_next_other_player_flips_the_second_marker_and_charts_the_hex_for_all():
    table = explored("m", seats=3)
    assert charted_for(table) == [RED]
    table.fly(BLUE, "F6")
    assert charted_for(table) == [RED, BLUE, GREEN]


@pytest.mark.parametrize("first", "sbf")
def test_a_first_supernova_black_hole_or_fold_gets_no_second_marker(first):
    assert charted_for(explored(first)) == [RED, BLUE]


def test_a_home_hex_gets_no_second_marker():
    table = Position({"F1": "p"})
    table.fly(RED, "F1")
    assert charted_for(table, "F1") == [RED, BLUE]


@pytest.mark.parametrize(
    ("second", "options", "terrain", "survives"),
    [
        *((removed, {}, "m", True) for removed in "npb"),
        *((stays, {}, "m" + stays, True) for stays in "amwxd12"),
        ("d", {"doomsday": False}, "m", True),
        ("1", {"warp_points": False}, "m", True),
        ("!", {}, "m", False),
        ("s", {}, "m", False),
        ("l", {}, "m", True),
        ("r", {}, "m", True),
        ("f", {}, "f", True),
    ],
)
def test_each_second_marker_on_minerals(second, options, terrain, survives):
    table = explored("m", second, **options)
    flipped = table.fly(BLUE, "F6")[1].event
    assert (flipped.marker, flipped.second, flipped.terrain) == (second, True, terrain)
    assert (1 in table.scouts(BLUE)) == survives
    assert (table.truth.astray is not None) == (second == "l")
    assert (table.truth.seen[BLUE][AT["G6"]] == "n") == (second == "r")


@pytest.mark.parametrize("first", "pc")
def test_a_second_supernova_destroys_a_planet_or_capital_with_the_claim_and_the_scout(first):
    table = explored(first, "s")
    table.turn(RED).fly(RED, "F6")
    table.turn(RED).fly(RED, "F5")
    assert table.scores() == (3 * (first == "p"), 0)
    table.turn(BLUE).fly(BLUE, "F6")
    assert (table.terrain("F6"), table.scores(), list(table.scouts(BLUE))) == ("s", (0, 0), [2, 3])
    assert "F6" not in table.reach(BLUE, 2)


def test_a_planet_with_second_asteroids_scores_as_one_and_stops_movement_as_the_other():
    table = explored("p", "a")
    table.fly(BLUE, "F6")
    assert table.scores() == (0, 3)
    assert {"F5", "F6"} & table.reach(BLUE, 2) == {"F6"}


@pytest.mark.parametrize("second", "!sl")
def test_harm_to_the_explorer_lapses_when_the_marker_is_revealed_from_a_distance(second):
    table = explored("m", second).technology(BLUE)
    assert table.reveal(BLUE, "F6") == [
        public(e.Flipped(*at(BLUE, "F6"), second, True, "lapses", "m")),
        public(e.Charted(*at(BLUE, "F6"), "for_all")),
    ]


def test_nobody_looks_at_the_second_marker_of_a_hex_charted_for_them():
    assert "F6" not in explored("m").turn(RED).reach(RED, kind=m.Look)


@pytest.mark.parametrize(("votes", "terrain"), [((True, True, True), "mc"), ((False, True, True), "m")])
@pytest.mark.parametrize("order", [(RED, BLUE, GREEN), (GREEN, BLUE, RED)])
def test_a_second_capital_stays_only_if_all_vote_for_it_in_any_order(votes, terrain, order):
    table = explored("m", "c", seats=3)
    table.fly(BLUE, "F6")
    assert sorted(GAME.waiting_for(table.truth)) == [RED, BLUE, GREEN]
    assert GAME.default(table.view(RED), RED, None) == m.Vote(keep=False)
    for seat in order:
        table.play(seat, m.Vote(votes[seat]))
    assert (table.terrain("F6"), list(GAME.waiting_for(table.truth))) == (terrain, [BLUE])


@pytest.mark.parametrize("first", "pnc")
def test_a_second_capital_with_a_planet_or_nebula_is_removed_with_no_vote(first):
    table = explored(first, "c")
    table.fly(BLUE, "F6")
    assert (table.truth.ballot, table.terrain("F6")) == (None, first)


def test_shared_charts_have_no_second_markers():
    table = explored("m", "!", charts="shared")
    assert table.fly(BLUE, "F6") == [public(e.Flew(*at(BLUE, "F6"), 1))]


def test_private_charts_show_a_marker_only_to_its_explorer():
    table = Position({"F3": "m"}, charts="private")
    assert table.fly(RED, "F3") == [
        public(e.Flew(*at(RED, "F3"), 1)),
        private(RED, e.Flipped(*at(RED, "F3"), "m", False, "stays", "m")),
        public(e.Charted(*at(RED, "F3"), "privately")),
    ]
    assert [table.terrain("F3", viewer) for viewer in (RED, BLUE, PUBLIC)] == ["m", "", ""]


def test_private_danger_strikes_each_players_first_visit():
    table = Position({"F6": "!"}, charts="private").put(RED, "F5", 1, 2).put(BLUE, "F7", 1, 2)
    for seat in (BLUE, RED):
        table.turn(seat).fly(seat, "F6")
        assert list(table.scouts(seat)) == [2, 3]
    table.fly(RED, "F6", 2)
    assert table.scouts(RED)[2] == "F6"


def test_a_supernova_on_a_rivals_private_chart_is_offered_and_bounces():
    table = Position({"F6": "s"}, charts="private").put(RED, "F5").put(BLUE, "F7", 1, 2)
    table.fly(RED, "F6")
    assert table.turn(BLUE).fly(BLUE, "F6")[-1] == public(e.Bounced(*at(BLUE, "F7"), 1))
    assert "F6" not in table.reach(BLUE, 2)


def test_claimed_planets_and_towed_cargo_are_public_under_private_charts():
    table = Position({"F3": "p", "F1": "w"}, charts="private")
    table.fly(RED, "F3")
    table.fly(RED, "F1", 2)
    table.play(RED, m.Hook(2, "w"))
    seen = table.view(PUBLIC).empires[RED]
    assert (seen.planets, seen.scouts[1].cargo) == ((AT["F3"],), "w")
