"""The board in positions that a hosted match reaches only by luck. Views and offers are the rules' own."""

import pytest
from playwright.sync_api import expect

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.kit import EVERYTHING, private, public
from farside.testing import SIZES, assert_fits
from tests.games.drop_pods.tables import AT, BLUE, GREEN, RED, Position, loaded
from tests.support.accessibility import assert_accessible


def crowded():
    table = (
        Position().owns(RED, "new_tug", "weapons", "nebula_theater").owns(GREEN, "towing").stock(BLUE, "fw")
    )
    table.tug(RED, "C7").tug(BLUE, "D6", "fff").tug(GREEN, "H5", "rwp", "fcc", colour=RED)
    return table.pod("D6", "ccr", BLUE).pod("E7").given(*loaded(BLUE, "ppp"))


def at_step(step):
    shelf = private(RED, e.ShelfSeen(RED, (3, 0, 3, 1, 3)))
    return crowded().stock(RED, "fcr").tug(RED, "C7").given(public(e.StepStarted(RED, step)), shelf)


@pytest.fixture
def show(visit):
    table, visitor = crowded(), visit()
    visitor.page.goto("/")

    return lambda viewer, table=table, events=(): visitor.show(
        table.game, 3, table.view(viewer), viewer, events
    )


def test_every_kind_of_tug_move_is_made_by_pointing(show):
    for labels, move in [
        (["Hook pod 10 at E7"], {"kind": "hook", "tug": 1, "pod": 10}),
        (["Choose a pod at D6", "Steal pod 6 at D6"], {"kind": "steal", "tug": 1, "pod": 6}),
        (["Fly only", "Fly to E7"], {"kind": "fly", "tug": 1, "cell": AT["E7"]}),
        (["Steer tug 2", "Fly to B6"], {"kind": "fly", "tug": 2, "cell": AT["B6"]}),
        (["Next tug", "Fly to B6"], {"kind": "fly", "tug": 2, "cell": AT["B6"]}),
    ]:
        ada = show(RED)
        for label in labels:
            ada.target(label).click()
        assert ada.page.evaluate("window.sent") == move
    show(RED, Position().tug(RED, "B6", "fff")).target("Deliver: fly home and open").press("Enter")
    assert ada.page.evaluate("window.sent") == {"kind": "deliver", "tug": 1}
    show(RED).target("Theater").click()
    ada.button("Confirm").click()
    assert ada.page.evaluate("window.sent") == {"kind": "take_start_marker"}


def test_a_pod_is_packed_by_resource_or_by_card(show):
    for labels, cargo in [
        (["Add 1 food", "Add 1 part", "Take out 1 food", "Add 1 rare", "Add 1 weapon"], "rwp"),
        (["Add 1 food", "Pack for Speed", "Add 1 part"], "rpp"),
    ]:
        ada = show(RED, at_step("load"))
        for label in (*labels, "Send it"):
            ada.target(label).click()
        assert ada.page.evaluate("window.sent") == {"kind": "load", "cargo": cargo}
    show(RED, at_step("load")).target("Add 1 food").click(click_count=3)
    expect(ada.page.locator(".open-pod .cube")).to_have_count(3)


def test_every_step_fits_a_small_phone_and_is_accessible(show):
    for step in ("move", "trade", "buy", "load"):
        ada = show(RED, at_step(step))
        for size in ("small", "sideways", "desktop"):
            ada.page.set_viewport_size(SIZES[size])
            assert_fits(ada)
        assert_accessible(ada.page)


def test_the_all_seeing_board_shows_pods_stocks_the_bag_and_the_supply(show):
    caster = show(EVERYTHING)
    page = caster.page
    expect(page.locator(".truth li", has_text="Pod 6 at D6").get_by_label("3 food")).to_be_visible()
    expect(page.locator(".system.seat-1").get_by_label("1 food, 1 weapon")).to_be_visible()
    expect(page.locator(".system.seat-1").get_by_label("3 parts")).to_be_visible()
    expect(page.locator(".truth .amount")).to_have_text(["92", "92", "95", "95", "91"])


def test_a_theft_gets_a_moment_with_the_reason(show):
    table = crowded()
    events = [told.event for told in table.play(RED, m.Steal(1, 6))]
    page = show(BLUE, table, events).page

    shown = page.locator(".table-moment.bad").text_content()
    assert shown == "Pod 6 is stolen Ada takes it from Ben, with weapons 1 against 0."
