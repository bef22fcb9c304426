"""The board in positions that a hosted match reaches only by luck. Views and offers are the rules' own."""

import pytest
from playwright.sync_api import expect

from farside.games.kit import EVERYTHING
from tests.games.drop_pods.tables import AT, BLUE, GREEN, RED, Position, loaded


@pytest.fixture
def show(visit):
    table = (
        Position().owns(RED, "new_tug", "weapons", "nebula_theater").owns(GREEN, "towing").stock(BLUE, "fw")
    )
    table.tug(RED, "C7").tug(BLUE, "D6", "fff").tug(GREEN, "H5", "rwp", "fcc", colour=RED)
    table.pod("D6", "ccr", BLUE).pod("E7").given(*loaded(BLUE, "ppp"))
    visitor = visit()
    visitor.page.goto("/")

    return lambda viewer, table=table: visitor.show(table.game, 3, table.view(viewer), viewer)


def test_every_kind_of_tug_move_is_made_by_pointing(show):
    for labels, move in [
        (["Hook pod 10 at E7, loaded by Cleo"], {"kind": "hook", "tug": 1, "pod": 10}),
        (["Choose a pod at D6", "Steal pod 6 at D6, loaded by Cleo"], {"kind": "steal", "tug": 1, "pod": 6}),
        (["Fly only, and take no pod", "Fly to E7"], {"kind": "fly", "tug": 1, "cell": AT["E7"]}),
        (["Steer tug 2", "Fly to B6"], {"kind": "fly", "tug": 2, "cell": AT["B6"]}),
        (["Theater: start next round"], {"kind": "take_start_marker"}),
    ]:
        ada = show(RED)
        for label in labels:
            ada.target(label).click()
        assert ada.page.evaluate("window.sent") == move
    show(RED, Position().tug(RED, "B6", "fff")).target("Deliver: fly home and open").press("Enter")
    assert ada.page.evaluate("window.sent") == {"kind": "deliver", "tug": 1}
    show(RED).screenshots("drop-pods-crowded")


def test_the_all_seeing_board_shows_pods_stocks_the_bag_and_the_supply(show):
    caster = show(EVERYTHING)
    caster.screenshots("drop-pods-everything")
    page = caster.page
    expect(page.locator(".truth li", has_text="Pod 6 at D6").get_by_label("3 food")).to_be_visible()
    expect(page.locator(".system.seat-1").get_by_label("1 food, 1 weapon")).to_be_visible()
    expect(page.locator(".system.seat-1").get_by_label("3 parts")).to_be_visible()
    expect(page.locator(".truth .tile b")).to_have_text(["92", "92", "95", "95", "91"])
