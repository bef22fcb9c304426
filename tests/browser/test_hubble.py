import re

from playwright.sync_api import expect

from farside.games.hubble import events as e
from farside.games.hubble.moves import Maintain
from farside.games.kit import EVERYTHING, PUBLIC, public
from farside.testing import SIZES, assert_fits, play_at_every_size, play_by_keyboard
from tests.browser.test_table import NOTE_MOTION
from tests.games.hubble import tables
from tests.support.accessibility import assert_accessible

RING = "###/#@#/.##"


def explorer(targets, dice):
    good = [each for each in targets if re.search("onto tile|yellow|Hold", each["label"])]
    return dice.choice(good) if good else None


def test_a_team_plays_hubble_to_its_end_at_every_size(visit):
    for ada in play_at_every_size(
        visit, "hubble", "bot:sensible", choose=explorer, options={"round_limit": 3}
    ):
        expect(ada.page.locator(".result")).to_contain_text(re.compile(r"\d+ science, \d of 8 tiles turned"))
        expect(ada.page.locator(".result")).to_contain_text("with the same clock and options.")


def test_rivals_play_hubble_by_keyboard(visit):
    options = {"mode": "competitive", "round_limit": 2}
    ada = play_by_keyboard(visit, "hubble", "bot:sensible", choose=explorer, options=options)

    expect(ada.page.locator(".result")).to_contain_text("science")
    assert_accessible(ada.page)


def test_a_rivals_character_stays_off_the_page_and_the_sliders_show_the_score_cards(visit):
    ada, ben, onlooker = visit("Ada"), visit("Ben", dark=True), visit()
    match_id = ada.start_match("hubble", ben, options={"mode": "competitive", "layout": RING})
    for other in (ben, onlooker):
        other.open_match(match_id)
    views = [player.call("GET", f"/v1/matches/{match_id}")["view"] for player in (ada, ben)]
    titles = [view["characters"][seat]["title"] for seat, view in enumerate(views)]

    for visitor, seen in ((ada, [True, False]), (ben, [False, True]), (onlooker, [False, False])):
        assert [title in visitor.page.content() for title in titles] == seen
        expect(visitor.page.locator(".region-bar").get_by_role("meter")).to_have_text(
            [re.compile(n) for n in ("75", "50", "25")]
        )
    expect(onlooker.page.locator('[data-target="play"]')).to_have_count(0)


def test_the_rival_who_plays_second_sees_a_head_start(visit):
    ada, ben = visit("Ada"), visit("Ben")
    match_id = ada.start_match("hubble", ben, options={"mode": "competitive", "head_start": 5})
    ben.open_match(match_id)
    second = (ben, ada)[ada.call("GET", f"/v1/matches/{match_id}")["view"]["starter"]]

    expect(second.page.locator(".region-bar").get_by_role("meter", name="Science")).to_contain_text("30")
    expect(second.page.get_by_text("gets 5 science as a head start").first).to_be_attached()
    second.screenshots("hubble-head-start")


def test_on_a_phone_a_forced_step_is_one_tap_and_the_turns_card_is_in_view(visit):
    ada = visit("Ada", size="phone", motion=True)
    ada.page.add_init_script(NOTE_MOTION)
    match_id = ada.start_match("hubble", options={"layout": RING})
    page = ada.page
    ada.target("Vote to start east, onto tile E").press("Enter")
    step = ada.target("Step east, onto tile E")
    step.wait_for()

    card = ada.call("GET", f"/v1/matches/{match_id}")["view"]["event"]["card"]
    expect(page.locator(".printed.event")).to_contain_text(card["title"])
    expect(page.locator(".printed.event")).to_be_in_viewport(ratio=1)
    assert page.locator(".telescope:not(.ghost)").bounding_box()["width"] >= 26
    assert_accessible(page)
    step.tap()

    expect(page.locator(".face")).to_have_count(1)
    expect(page.locator(".table-moment")).to_contain_text(page.locator(".target strong").text_content())
    # The map has zoomed, which must move no tile.
    moved = set(page.evaluate("moved"))
    assert {each for each in moved if each.startswith("tile")} == {"tile-4 turns"}
    assert "telescope-0 glides" in moved

    page.reload()
    expect(ada.button("Zoom out")).to_be_enabled()
    assert page.locator(".telescope:not(.ghost)").bounding_box()["width"] >= 26


def test_six_rivals_fit_every_screen_and_a_hopeless_rescue_offers_no_false_hope(visit):
    scene = tables.rivals(6).given(public(e.WarningSet(tables.ADA, ("health",))))
    ada = visit("Ada")
    ada.page.goto("/")

    def assert_fits_all(*viewers):
        for viewer in viewers:
            ada.show(tables.GAME, 6, scene.view(viewer), viewer)
            for size in SIZES.values():
                ada.page.set_viewport_size(size)
                assert_fits(ada)

    assert_fits_all(PUBLIC, EVERYTHING, tables.ADA)
    tables.stopped(scene, 0, 0, 30)
    assert_fits_all(tables.ADA)
    scene.play(tables.ADA, Maintain("nothing"))
    assert_fits_all(tables.ADA)

    expect(ada.page.locator(".table-asked")).to_contain_text("Still no health: play your character")
    expect(ada.target(re.compile("Privatise"))).to_have_count(0)
