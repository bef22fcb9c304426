import re

from playwright.sync_api import expect

from farside.testing import play_at_every_size, play_by_keyboard


def eagerly(targets, dice):
    """Navigates when it can, so that a short match has landings."""
    return next((each for each in targets if each["label"].startswith(("Navigate", "Pick"))), None)


def test_deep_scan_is_played_to_its_end_at_every_size(visit):
    for ada in play_at_every_size(
        visit, "deep-scan", "bot:sensible", choose=eagerly, options={"round_limit": 3}
    ):
        expect(ada.page.locator(".result")).to_contain_text("round limit")
        expect(ada.page.locator(".result .scores tbody tr")).to_contain_text(
            [re.compile(r"\d white, \d green")] * 2
        )


def test_deep_scan_is_played_by_keyboard(visit):
    ada = play_by_keyboard(visit, "deep-scan", "bot:sensible", choose=eagerly, options={"round_limit": 2})

    expect(ada.page.locator(".result")).to_contain_text("round limit")


def test_on_touch_a_move_is_previewed_and_then_confirmed(visit):
    ada = visit("Ada", phone=True)
    match_id = ada.start_match("deep-scan", "bot:random")

    ada.target("Start at planet A").tap()
    expect(ada.page.locator(".ship.ghost")).to_be_visible()
    ada.page.get_by_role("button", name="Cancel").tap()
    ada.target("Start at planet C").tap()
    assert ada.call("GET", f"/v1/matches/{match_id}")["move_number"] == 0
    ada.page.get_by_role("button", name="Confirm").tap()

    expect(ada.page.get_by_role("log")).to_contain_text("Ada starts at planet C.")


def test_a_half_made_move_is_backed_out_of_and_the_keyboard_plays(visit):
    ada = visit("Ada")
    ada.start_match("deep-scan", "bot:random")
    ada.target("Start at planet A").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        ada.page.keyboard.press(key)
    expect(ada.page.get_by_role("log")).to_contain_text("Ada starts at planet E.")

    ada.target("Scan E2 (unknown)").press("Space")
    expect(ada.target(re.compile("Surface scan E2"))).to_be_visible()
    ada.page.keyboard.press("Escape")

    expect(ada.target("Research: draw a card")).to_be_visible()
