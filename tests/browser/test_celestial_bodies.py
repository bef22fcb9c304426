import re

import pytest
from playwright.sync_api import expect

from farside.games.celestial_bodies.moves import SampleGalaxy
from farside.games.celestial_bodies.powers import STANDARD_POWERS
from farside.games.kit import EVERYTHING, PUBLIC
from farside.testing import SIZES, assert_fits, play_at_every_size, play_by_keyboard
from tests.games.celestial_bodies import galaxies
from tests.support.accessibility import assert_accessible
from tests.support.system import wait_until

GAME = "celestial-bodies"
ADA_PROBES_FIRST = 1
SHORT = {"width": 4, "height": 3, "currency": 8}


def expect_markers(visitor, selector, count):
    """One path draws all of a kind, with an M for each."""
    drawn = "paths => paths.map(path => path.getAttribute('d')).join().split('M').length - 1"
    wait_until(lambda: visitor.page.locator(selector).evaluate_all(drawn) == count, selector)


def choose(player, *labels):
    for label in labels:
        player.target(label).click()


def buy(player, body, cell, *looks):
    choose(player, "Open the shop", re.compile(f"Pick up {body} "), *looks, f"Place the {body} at {cell}")


def briskly(targets, dice):
    """Buys a thing or two, takes a sample galaxy for the rest, and uses what it wins."""
    for start in ("Scan .* through", "Use a scan", "Place", "Pick up", "Take a sample", "Finish", "Probe"):
        found = [each for each in targets if re.match(start, each["label"])]
        if found and dice.random() < 0.8:
            return dice.choice(found)
    return None


def test_celestial_bodies_is_played_to_its_end_at_every_size(visit):
    for ada in play_at_every_size(visit, GAME, "bot:sensible", choose=briskly, options=SHORT):
        expect(ada.page.locator(".result .scores tbody tr")).to_contain_text(
            [re.compile("of bodies conquered")] * 2
        )


def test_celestial_bodies_is_played_by_keyboard(visit):
    ada = play_by_keyboard(visit, GAME, "bot:sensible", choose=briskly, options=SHORT)

    expect(ada.page.locator(".result")).to_contain_text("of bodies conquered")


def test_a_lie_shows_only_to_its_teller_and_a_galaxy_only_to_its_owner(visit):
    ada, bo, watcher = visit("Ada"), visit("Bo"), visit()
    match_id = ada.start_match(GAME, bo, deal=ADA_PROBES_FIRST, options={"depth": 3, "holes": ["J1"]})
    for other in (bo, watcher):
        other.open_match(match_id)
    buy(ada, "alien artifact", "F7", "Move its image")
    expect_markers(ada, ".truth .map .marker.image", 7)
    buy(ada, "moon", "C13", "Layer 2")
    choose(ada, "Layer 1", "Arm a lie", "Hide the next hit", "Open the shop")
    assert_accessible(ada.page)
    choose(ada, "Powers", re.compile("Buy row scan"))
    expect(ada.page.get_by_role("log")).to_contain_text("buys a row scan")
    buy(bo, "star", "E5")
    for player in (ada, bo):
        choose(player, re.compile("^Finish with"))
    choose(ada, "Use a scan", "Scan Bo's row through B2")
    for viewer in (ada, watcher):
        expect_markers(viewer, ".main .map .marker.empty", 10)
    choose(ada, "Probe Bo at A1")

    choose(bo, "Layer 2", "Probe Ada at C13")

    # Her galaxy has turned to the layer that was hit.
    expect(ada.page.locator(".truth .map .marker:is(.lie, .struck)")).to_have_count(2)
    expect(ada.page.locator(".table-moment")).to_contain_text("A lie at C13")
    expect(ada.target("Probe Bo at I1")).to_be_visible()
    expect(ada.target("Probe Bo at J1")).to_have_count(0)
    expect_markers(ada, ".main .map .marker.hole", 1)
    for viewer, bodies in ((bo, 1), (watcher, 0)):
        expect(viewer.page.get_by_role("log")).to_contain_text("Bo probes Ada at C13: miss.")
        expect(viewer.page.locator(".map .body")).to_have_count(bodies)
        expect(viewer.page.locator(".map .marker:is(.lie, .struck, .image)")).to_have_count(0)
    assert_accessible(ada.page)


def test_on_a_phone_a_hosts_own_body_is_previewed_and_a_refusal_is_explained(visit):
    ada = visit("Ada", size="phone")
    comet = {"name": "big comet", "price": 2, "shape": [[0, 0], [1, 1]]}
    ada.start_match(GAME, "bot:random", options={"catalogue": {"bodies": [comet]}})
    ada.page.get_by_role("button", name="Finish").tap(force=True)
    expect(ada.page.locator(".table-help")).to_contain_text("You need at least one body.")
    for label in ("Open the shop", "Pick up big comet (2 coins)", "Place the big comet at C3"):
        ada.target(label).tap()

    expect(ada.page.locator(".map .body.ghost")).to_be_in_viewport(ratio=1)
    ada.page.get_by_role("button", name="Confirm").tap()
    expect(ada.page.get_by_role("log")).to_contain_text("Ada places the big comet at C3 for 2 coins.")
    expect(ada.page.locator(".main .map .emblem")).to_have_text("BC")
    ada.target("Finish with 18 coins left").tap()
    expect(ada.button("Confirm")).to_be_visible()


def test_a_power_is_composed_by_keyboard_on_a_phone_and_then_played(visit):
    ada = visit("Ada", size="phone")
    page, keys = ada.page, ada.page.keyboard
    page.goto(f"/games/{GAME}?way=friends")
    page.get_by_text("Game options").click()
    ada.button("Edit Catalogue").click()
    ada.button("Compose a power").press("Enter")
    name, price = page.get_by_label("Name", exact=True), page.get_by_label("Price", exact=True)
    expect(name).to_be_focused()
    name.fill("<b>Survey</b>")
    expect(name).to_have_accessible_description(re.compile("A power's name is 1 to 24.*<b>Survey</b>"))
    name.fill("Ada's survey")
    for key in ("Tab", "s", "q", "Tab", "ArrowUp", "Tab", "Enter", "s", "q"):
        keys.press(key)
    second = page.get_by_role("group", name="Effect 2").get_by_role("combobox")
    expect(second).to_be_focused()
    expect(second).to_have_accessible_description(re.compile("has the effect 'Square scan' twice"))
    ada.screenshots("form-power")
    assert_accessible(page)
    second.select_option(label="Bounty")
    expect(page.get_by_label("Coins each time")).to_have_value("1")
    expect(price).to_have_value("11")
    price.fill("30")
    expect(price).to_have_accessible_description(re.compile("it costs 30, of 20 coins"))
    ada.button("Keep this power").press("Enter")
    expect(price).to_be_focused()
    ada.button("Use the suggested price").press("Enter")
    expect(page.locator(".fault")).to_have_count(0)
    ada.button("Keep this power").press("Enter")
    expect(ada.button("Compose a power")).to_be_focused()
    ada.button("Make an invitation").click()
    text = "Chart a 3 by 3 square, twice. Gain 1 coin for each body you conquer."
    expect(page.locator(".facts")).to_contain_text(f"Ada's survey 11 coins. {text}")
    bo = visit("Bo", size="phone")
    bo.page.set_viewport_size({"width": 360, "height": 640})
    bo.page.goto(page.get_by_label("Invitation link", exact=True).input_value())
    card = bo.page.get_by_text(text).bounding_box()
    assert card["y"] + card["height"] < bo.button("Take a seat").bounding_box()["y"]

    effects = [{"does": "square_scan", "amount": 2}, {"does": "bounty"}]
    catalogue = {"powers": [{"power": "Ada's survey", "price": 11, "effects": effects}]}
    ada.start_match(GAME, "bot:sensible", options={"catalogue": catalogue})
    for label in ("Open the shop", "Powers", "Buy Ada's survey (11 coins)"):
        ada.target(label).tap()
    expect(page.locator(".ware")).to_contain_text(text)
    ada.button("Confirm").tap()
    ada.target("Take a sample galaxy").tap()
    ada.button("Confirm").tap()
    for label in ("Finish spending", "Use a scan", re.compile("square around E5")):
        ada.target(label).tap()
    ada.button("Confirm").tap()
    expect_markers(ada, ".main .map .marker:is(.empty, .occupied)", 9)
    ada.button("About").tap()
    expect(page.locator(".facts")).to_contain_text(text)


@pytest.mark.parametrize("own_bodies", [0, 24])
def test_a_table_of_four_fits_every_screen_with_its_shop_and_its_lies(visit, own_bodies):
    bodies = [{"name": f"body {number}", "price": 9, "shape": [[0, 0]]} for number in range(own_bodies)]
    effects = [{"does": does, "amount": 2} for does in ("half_scan", "bounty", "salvage")]
    own = [
        {"power": f"A power with long name {number}", "price": 9, "effects": effects} for number in range(6)
    ]
    catalogue = {"bodies": bodies, "powers": [*STANDARD_POWERS, *own]} if own_bodies else None
    table = galaxies.Galaxies(4, catalogue=catalogue)
    table.buy_powers(galaxies.BLUE, "false_report")
    table.play(galaxies.RED, SampleGalaxy())
    ada = visit("Ada")
    ada.page.goto("/")

    def assert_fits_all():
        for size in SIZES.values():
            ada.page.set_viewport_size(size)
            assert_fits(ada)

    for viewer in (PUBLIC, EVERYTHING, galaxies.BLUE):
        ada.show(galaxies.GAME, 4, table.view(viewer), viewer)
        assert_fits_all()
    for label in ("Open the shop", "Powers", "Arm a lie", "Fake the next miss"):
        choose(ada, label)
        assert_fits_all()
    choose(ada, re.compile("Fake a hit on"))
    assert ada.page.evaluate("window.sent.kind") == "fake_next_miss"
