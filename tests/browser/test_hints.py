"""The levels in the form, and the hint at the table."""

from playwright.sync_api import expect

from farside.testing.game_table import assert_fits


def test_a_hint_against_the_hard_bot_is_shown_taken_back_and_played(visit):
    ada = visit("Ada", size="phone")
    ada.page.goto("/games/deep-scan")
    ada.page.locator("select[name=bot]").select_option(label="Hard")
    ada.screenshots("levels")
    ada.button("Start the match").click()
    prompt = ada.page.locator(".table-asked")

    ada.button("Hint").click()
    expect(prompt).to_contain_text("Start at")
    assert_fits(ada)
    hinted = prompt.locator("b").inner_text()
    ada.screenshots("hint")
    ada.button("Cancel").click()
    expect(ada.button("Confirm")).to_be_hidden()

    ada.button("Hint").click()
    expect(prompt).to_contain_text(hinted)
    ada.button("Confirm").click()
    expect(ada.page.locator(".table-news")).to_contain_text("Ada")


def test_there_is_no_hint_against_a_person(visit):
    ada = visit("Ada")
    ada.start_match("deep-scan", visit("Bo"))

    expect(ada.button("Back")).to_be_visible()
    expect(ada.button("Hint")).to_be_hidden()
