from collections import Counter

import pytest

from farside.games.drop_pods import DropPods
from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.drop_pods.state import Options, Tug
from farside.games.kit import PUBLIC, BadOptions, private, public, sealed, whole_moves
from farside.games.kit.testing import Scene
from farside.games.referee import Rulebook, set_up
from tests.games.drop_pods.tables import AT, BLUE, GAME, GREEN, RED, SPACE, Position, loaded


def set_up_with(*cargoes, **options):
    scene = Scene(GAME, Options(**options), 2)
    scene.start()
    for cargo in cargoes:
        scene.play(scene.truth.turn, m.Load(cargo))
    return scene


@pytest.mark.parametrize(("seats", "each"), [(2, 18), (6, 26)])
def test_the_supply_grows_with_the_table_and_each_player_has_a_tug_at_home(seats, each):
    scene = Scene(GAME, Options(), seats)
    assert scene.start() == [
        sealed(e.SupplyStocked((each,) * 5)),
        public(e.StepStarted(0, "load")),
        private(0, e.ShelfSeen(0, (3,) * 5)),
    ]
    assert scene.truth.tugs == tuple((Tug(home),) for home in SPACE.homes(seats))
    assert {(system.speed, system.room, system.weapons) for system in scene.truth.systems} == {(3, 1, 0)}


def test_loading_goes_three_times_round_the_table_and_cant_be_skipped():
    scene, loaders = set_up_with(), []
    while not scene.truth.round:
        loaders.append(seat := scene.truth.turn)
        assert len(list(whole_moves(scene.offers(seat)))) == 35
        assert not scene.allows(seat, m.SkipLoading())
        assert scene.play(seat, m.Load("fcr"))[:2] == loaded(seat, "fcr")
    assert loaders == [0, 1] * 3


def test_a_round_drops_a_pod_and_tells_nobody_what_it_holds():
    table = Position(dice={"bag": [1], "cargo/1": [1], "warp": [0]})
    table.given(*loaded(RED, "rrr"), *loaded(BLUE, "fff"), *loaded(BLUE, "www"))
    assert table.pass_round() == [
        public(e.TurnStarted(BLUE)),
        public(e.TurnStarted(GREEN)),
        public(e.RoundStarted(2, BLUE)),
        public(e.PodLanded(1, BLUE, AT["H2"], "H2")),
        sealed(e.CargoDrawn(1, "www")),
        public(e.TurnStarted(BLUE)),
    ]
    assert (table.view(PUBLIC).in_bag, table.truth.bag) == ((1, 1, 0), (("rrr",), ("fff",), ()))


@pytest.mark.parametrize(("pod_each", "landed"), [(False, 1), (True, 2)])
def test_with_a_pod_each_only_the_first_round_drops_one_for_every_player(pod_each, landed):
    scene = set_up_with(*["fcr"] * 6, pod_each=pod_each)
    assert (len(scene.truth.adrift), sum(scene.truth.in_bag)) == (landed, 6 - landed)
    scene.play(RED, m.EndTurn())
    scene.play(BLUE, m.EndTurn())
    assert (scene.truth.round, scene.truth.landed) == (2, landed + 1)


@pytest.mark.parametrize(("version", "homes"), [(1, "A6 F1 K1 K6 F11"), (2, "F1 K1 K6 F11 A6")])
def test_of_five_players_the_last_two_live_beside_the_empty_corner_from_version_2(version, homes):
    assert [
        SPACE.name(system.home) for system in DropPods(version).blank(Options(), 5).systems
    ] == homes.split()


def test_version_1_has_no_pod_each():
    with pytest.raises(BadOptions, match="version 2"):
        DropPods(1).blank(Options(pod_each=True), 2)


def test_the_start_marker_passes_and_an_empty_bag_drops_nothing():
    table = Position().pod("F6")
    table.pass_round()
    assert table.pass_round() == [
        public(e.TurnStarted(GREEN)),
        public(e.TurnStarted(RED)),
        public(e.RoundStarted(3, GREEN)),
        public(e.TurnStarted(GREEN)),
    ]


def test_the_warp_cards_are_reshuffled_when_all_have_been_drawn():
    table = Position((999,) * 5)
    for _ in range(54):
        assert public(e.WarpCardsShuffled()) not in table.given(*loaded(RED, "fff")).pass_round()
    assert Counter(each.cell for each in table.truth.adrift) == Counter(SPACE.warp_cards)
    assert public(e.WarpCardsShuffled()) in table.given(*loaded(RED, "fff")).pass_round()
    assert len(table.truth.warp_discards) == 1


def test_the_last_food_is_loaded_in_round_12_and_the_match_ends_when_round_17_does():
    table = Position((2, 9, 9, 9, 9), round_number=12).tug(RED, "B6", "w")
    table.play(RED, m.Deliver(1))
    assert table.play(RED, m.Load("ffc"))[2] == public(e.RanOut("f", 17))
    while not GAME.is_over(table.truth):
        last_turn = table.truth.round, table.truth.turn
        table.play(table.truth.turn, m.EndTurn())
    assert last_turn == (17, (table.truth.start - 1) % 3)
    assert (table.truth.ending, GAME.standing(table.truth).ending) == ("supply", "played_out")


def test_running_out_during_set_up_counts_as_round_0():
    assert set_up_with(*["fff"] * 6).view(PUBLIC).last_round == 5


def test_a_second_resource_running_out_doesnt_put_the_end_off():
    table = Position((0, 1, 9, 9, 9), round_number=14).given(public(e.RanOut("f", 17))).tug(RED, "B6", "w")
    table.play(RED, m.Deliver(1))
    assert table.play(RED, m.Load("crr"))[2] == public(e.RanOut("c", 17))


@pytest.mark.parametrize(("last_round", "ending"), [(60, "played_out"), (61, "round_limit")])
def test_the_round_limit_ends_a_match_that_would_go_on(last_round, ending):
    table = Position(round_number=60).pod("F6").given(public(e.RanOut("f", last_round)))
    table.pass_round()
    assert GAME.is_over(table.truth)
    assert GAME.standing(table.truth).ending == ending


def test_the_match_ends_when_no_pod_is_left():
    table = Position().tug(RED, "B6", "w")
    table.play(RED, m.Deliver(1))
    assert table.play(RED, m.SkipLoading()) == [public(e.Ended("no_pods"))]


@pytest.mark.parametrize(
    "one_more",
    [lambda t: t.pod("F6"), lambda t: t.tug(BLUE, "F6", "f"), lambda t: t.given(*loaded(BLUE, "fff"))],
)
def test_a_pod_on_the_map_in_tow_or_in_the_bag_keeps_the_match_going(one_more):
    table = one_more(Position().tug(RED, "B6", "w"))
    table.play(RED, m.Deliver(1))
    assert table.play(RED, m.SkipLoading()) == [public(e.TurnStarted(BLUE))]


def test_a_resigners_pod_drifts_and_play_passes_them_by():
    table = Position().tug(RED, "F6", "fff")
    assert table.resign(RED) == [public(e.Withdrew(RED)), public(e.TurnStarted(BLUE))]
    assert [(each.pod.cargo, each.cell) for each in table.truth.adrift] == [("fff", AT["F6"])]
    starts = []
    for _ in range(6):
        table.play(table.truth.turn, m.EndTurn())
        starts.append((table.truth.start, table.truth.turn))
    assert starts == [(0, 2), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]


def test_a_seat_that_resigns_during_set_up_loads_no_more():
    scene = Scene(GAME, Options(), 3)
    scene.start()
    scene.play(RED, m.Load("fff"))
    scene.resign(BLUE)
    while not scene.truth.round:
        scene.play(scene.truth.turn, m.Load("fcr"))
    assert [len(loads) for loads in scene.truth.loads] == [3, 0, 3]


@pytest.mark.parametrize(
    ("seats", "options", "reason"),
    [
        (1, {}, "2 to 6 players, not 1"),
        (7, {}, "2 to 6 players, not 7"),
        (2, {"radius": 7}, "<= 6.*radius"),
        (2, {"radius": 3}, ">= 4.*radius"),
        (2, {"speed": 0}, ">= 1.*speed"),
        (2, {"supply": -1}, ">= 0.*supply"),
        (2, {"round_limit": 0}, ">= 1.*round_limit"),
        (2, {"tugs": 2}, "no option 'tugs'"),
    ],
)
def test_impossible_options_are_refused_with_the_reason(seats, options, reason):
    with pytest.raises(BadOptions, match=reason):
        set_up(Rulebook(GAME), seats, bytes(32), options)


def test_options_set_the_map_the_speed_and_the_supply():
    truth = set_up_with(radius=4, speed=5, supply=1).truth
    assert ([s.home for s in truth.systems], truth.systems[0].speed, truth.supply) == ([36, 44], 5, (5,) * 5)
