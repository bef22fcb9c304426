import re

from playwright.sync_api import expect

from tests.support.system import wait_until

GAME = "celestial-bodies"
ADA_PROBES_FIRST = 1


def expect_markers(visitor, selector, count):
    """One path draws all of a kind, with an M for each."""
    drawn = "paths => paths.map(path => path.getAttribute('d')).join().split('M').length - 1"
    wait_until(lambda: visitor.page.locator(selector).evaluate_all(drawn) == count, selector)


def buy(player, body, cell, *looks):
    player.target(re.compile(f"Pick up {body} ")).click()
    for label in looks:
        player.target(label).click()
    player.target(f"Place the {body} at {cell}").click()


def probing(targets, dice):
    return next((each for each in targets if each["label"].startswith("Probe")), None)


def test_celestial_bodies_is_played_to_its_end_by_clicking(visit):
    ada = visit("Ada")
    ada.start_match(
        GAME, "bot:sensible", deal=ADA_PROBES_FIRST, options={"width": 4, "height": 4, "currency": 12}
    )
    buy(ada, "rocket", "A2", "Turned by 90 degrees")
    ada.target(re.compile("Buy row scan")).click()
    ada.target("Finish spending").click()
    ada.target("Scan a row").click()
    ada.target(re.compile("Scan .* row through B2")).click()
    expect_markers(ada, ".map .marker:is(.occupied, .empty)", 4)
    ada.target("Open the shop").click()

    ada.play_to_end(probing)

    expect(ada.page.locator(".result tbody tr")).to_contain_text([re.compile("of bodies conquered")] * 2)


def test_a_lie_shows_only_to_its_teller_and_a_galaxy_only_to_its_owner(visit):
    ada, bo, watcher = visit("Ada"), visit("Bo"), visit()
    match_id = ada.start_match(GAME, bo, deal=ADA_PROBES_FIRST, options={"depth": 3, "holes": ["J1"]})
    for other in (bo, watcher):
        other.open_match(match_id)
    buy(ada, "moon", "C3")
    buy(ada, "alien artifact", "F17", "Layer 2 of your true galaxy", "A layer lower")
    ada.target("Layer 1 of your true galaxy").click()
    expect_markers(ada, ".truth .map .marker.image", 7)
    ada.target("Hide the next hit").click()
    ada.screenshots("celestial-bodies-shop")
    buy(bo, "star", "E5")
    for player in (ada, bo):
        player.target("Finish spending").click()
    expect(watcher.page.get_by_role("log")).to_contain_text("Ada probes first")
    ada.target("Probe Bo at A1").click()

    bo.target("Probe Ada at C3").click()

    expect(ada.page.locator(".truth .map .marker:is(.lie, .struck)")).to_have_count(2)
    expect(ada.target("Probe Bo at I1")).to_be_visible()
    expect(ada.target("Probe Bo at J1")).to_have_count(0)
    for viewer, bodies in ((bo, 1), (watcher, 0)):
        expect(viewer.page.get_by_role("log")).to_contain_text("Bo probes Ada at C3: miss.")
        expect(viewer.page.locator(".map .body")).to_have_count(bodies)
        expect(viewer.page.locator(".map .marker:is(.lie, .struck, .image)")).to_have_count(0)
    ada.screenshots("celestial-bodies")
    watcher.screenshots("celestial-bodies-watching")


def test_a_hosts_own_body_is_previewed_on_touch_and_placed_by_keyboard(visit):
    ada = visit("Ada", phone=True)
    comet = {"name": "comet", "price": 2, "shape": [[0, 0], [1, 1]]}
    ada.start_match(GAME, "bot:random", options={"catalogue": {"bodies": [comet]}})
    ada.target("Pick up comet (2 coins)").tap()
    ada.target("Place the comet at C3").tap()
    expect(ada.page.locator(".map .body.ghost")).to_be_visible()
    ada.page.get_by_role("button", name="Cancel").tap()

    ada.target("Place the comet at A1").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        ada.page.keyboard.press(key)

    expect(ada.page.get_by_role("log")).to_contain_text("Ada places the comet at B2 for 2 coins.")
