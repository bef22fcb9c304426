import re

from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible


def test_a_real_time_match_waits_until_each_player_in_a_browser_is_ready(visit):
    ada, bo = visit("Ada", size="small"), visit("Bo")
    made = ada.call(
        "POST", "/v1/matches", {"game": "escape-pod", "players": [ada.player_id, "open", "bot:sensible"]}
    )
    ada.page.goto(f"/matches/{made['match_id']}")
    expect(ada.button("Withdraw the invitation")).to_be_visible()
    bo.page.goto(f"/join/{made['invitation']}")
    bo.button("Take a seat").click()
    asked, told = (each.page.locator("[data-region=prompt]") for each in (ada, bo))

    expect(asked).to_contain_text(re.compile(r"Are you ready\?\s+Also waiting for .*Bo", re.S))
    expect(asked.get_by_role("timer")).to_contain_text(re.compile(r"Begins in 0:[345]"))
    expect(ada.page).to_have_title(re.compile(r"Ready\?"))
    ada.screenshots("ready")
    assert_accessible(ada.page)
    bo.button("Ready").click()
    expect(told).to_contain_text(re.compile("Waiting for .*Ada", re.S))
    expect(bo.button("Ready")).to_have_count(0)

    ada.page.reload()
    ada.button("Ready").tap()
    for prompt in (asked, told):
        expect(prompt).not_to_contain_text("Begins in")
    expect(bo.page.get_by_role("main")).to_contain_text("counting down")
