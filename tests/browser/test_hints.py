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

    ada.button("Zoom in").wait_for()
    for _ in range(4):
        ada.page.locator(".game-table").press("+")
    ada.page.locator(".map-pane").evaluate("pane => pane.scrollTo(0, 0)")
    ada.button("Hint").click()
    expect(prompt).to_contain_text("Start at")
    expect(ada.page.locator("[data-chosen] .globe")).to_be_in_viewport(ratio=0.5)
    ada.page.locator(".game-table").press("0")
    assert_fits(ada)
    hinted = prompt.locator("b").inner_text()
    ada.screenshots("hint")
    ada.button("Cancel").press("Enter")
    expect(ada.button("Confirm")).to_be_hidden()

    ada.button("Hint").press("Enter")
    expect(prompt).to_contain_text(hinted)
    ada.button("Confirm").click()
    expect(ada.page.locator(".table-news")).to_contain_text("Ada")


def test_a_hint_replaces_half_a_move_and_outlasts_a_double_click(visit):
    ada = visit("Ada", size="phone")
    ada.page.goto("/games/drop-pods")
    ada.button("Start the match").click()
    prompt = ada.page.locator(".table-asked")
    ada.page.locator(".table-dock [data-target=step]").first.click()
    expect(prompt).to_contain_text("pick 2 resources")
    assert_fits(ada)

    ada.button("Hint").press("Enter")
    expect(ada.button("Confirm")).to_be_focused()
    expect(ada.page.locator(".table-dock [data-chosen]")).to_contain_text("Send it")
    ada.button("Cancel").press("Enter")
    expect(prompt).to_contain_text("pick 3 resources")

    # The clicks are 200 ms apart by their stamps, however long the hint takes to come.
    click = """(button, timeStamp) => button.dispatchEvent(Object.defineProperty(
        new MouseEvent("click", {bubbles: true, detail: 1}), "timeStamp", {value: timeStamp}))"""
    ada.button("Hint").evaluate(click, 1_000)
    ada.button("Cancel").evaluate(click, 1_200)
    ada.button("Confirm").press("Enter")
    expect(prompt).to_contain_text("Load pod 2 of 3")


def test_the_level_that_was_chosen_also_sits_down_among_friends(visit):
    ada = visit("Ada", size="phone")
    ada.page.goto("/games/deep-scan")
    ada.page.locator("select[name=bot]").select_option(label="Hard")
    ada.page.get_by_text("With friends", exact=True).click()
    ada.page.locator("select[name=players]").select_option("3")
    ada.page.get_by_label("Of them, bots").select_option("1")
    expect(ada.page.get_by_label("The bots' level")).to_have_value("expert")
    expect(ada.page.locator("form")).to_contain_text("The invitation is from Ada. Change your name")
    ada.screenshots("friends-level")
    ada.button("Make an invitation").click()

    expect(ada.page.locator("main")).to_contain_text("Expert bot")


def test_there_is_no_hint_against_a_person_and_their_leaving_gets_a_moment(visit):
    ada, bo = visit("Ada", size="phone"), visit("Bo")
    match_id = ada.start_match("deep-scan", bo, "bot:random")
    expect(ada.button("Back")).to_be_visible()
    expect(ada.button("Hint")).to_be_hidden()

    bo.call("POST", f"/v1/matches/{match_id}/resign", {})
    expect(ada.page.locator(".table-moment")).to_have_text("Bo: resigned The others play on.")
    ada.screenshots("leaving")
    ada.button("About").click()
    expect(ada.page.locator(".table-drawer")).to_contain_text("only where every rival is a bot")
