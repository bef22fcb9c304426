import pytest

from farside.games.drop_pods import events as e
from farside.games.drop_pods.state import Options, Pod
from farside.games.drop_pods.tracing import (
    DECOYS,
    draw_own_cargoes,
    likely_cargoes,
    own_cargoes,
    rivals_cargoes,
)
from farside.games.kit import Dice, private, public, sealed
from farside.games.kit.testing import Scene
from tests.games.drop_pods.tables import AT, BLUE, GAME, RED, Position, loaded


def landed(number, cargo, colour=RED):
    return [public(e.PodLanded(number, colour, AT["F6"], "F6")), sealed(e.CargoDrawn(number, cargo))]


def opened(number, cargo):
    hooked, delivered = public(e.Hooked(RED, 1, number)), public(e.Delivered(RED, 1, (number,), 3))
    return [hooked, delivered, private(RED, e.CargoSeen(RED, number, cargo))]


def two_pods_of_three_loads():
    table = Position().given(*loaded(RED, "fff"), *loaded(RED, "www"), *landed(1, "www"))
    return table.given(*loaded(RED, "ppp"), *landed(2, "fff"))


def test_a_pod_holds_none_of_the_loads_that_were_made_after_it_landed():
    assert own_cargoes(two_pods_of_three_loads().view(RED), RED) == {
        1: (("fff", 0.5), ("www", 0.5)),
        2: (("fff", 0.25), ("www", 0.25), ("ppp", 0.5)),
    }


def test_opening_a_later_pod_tells_what_an_earlier_one_holds():
    view = two_pods_of_three_loads().given(*opened(2, "fff")).view(RED)
    assert own_cargoes(view, RED) == {1: (("www", 1),)}


def test_a_draw_is_any_order_of_landing_that_fits():
    view, dice = two_pods_of_three_loads().view(RED), Dice(b"draws")

    def drawn(fits):
        draws = [draw_own_cargoes(view, RED, {2}, fits, dice) for _ in range(40)]
        return {(held[2], *in_bag) for held, in_bag in draws}

    assert drawn(lambda goods: "w" in goods) == {("www", "ppp"), ("ppp", "www")}
    assert len(drawn(lambda goods: True)) == 4


def test_what_a_rival_was_found_to_load_is_expected_again():
    table = Position().given(*loaded(BLUE, "www"), *loaded(BLUE, "rrr"), *landed(1, "www", BLUE))
    table.given(*landed(2, "rrr", BLUE))
    pod = table.view(RED).adrift[-1].pod
    assert "www" not in dict(rivals_cargoes(table.view(RED), RED, pod))
    assert "www" in dict(rivals_cargoes(table.given(*opened(1, "www")).view(RED), RED, pod))


def test_with_two_players_a_pod_is_a_decoy_as_often_as_the_first_loads_were_in_the_bag():
    table = Scene(GAME, Options(), 2).given(sealed(e.SupplyStocked((99,) * 5)))
    table.given(*loaded(BLUE, "fff") * 3, *landed(1, "fff", BLUE), *loaded(BLUE, "cpp"))

    def chance_of_decoy(number):
        odds = likely_cargoes(table.view(RED), RED, Pod(number, BLUE))
        return sum(chance for cargo, chance in odds if cargo in DECOYS)

    assert (chance_of_decoy(1), chance_of_decoy(0)) == pytest.approx((1, 2 / 3))
