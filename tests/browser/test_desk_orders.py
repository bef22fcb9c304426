"""The desk's orders, from both sides: what the director is told, and what an entrant's open pages say."""

import re

from playwright.sync_api import expect

from tests.browser.events import answer, new_event, order, seated


def press(director, *buttons):
    for name in buttons:
        director.page.locator("dialog[open], main").last.get_by_role("button", name=name, exact=True).click()


def test_a_stale_form_is_refused_and_a_correction_says_what_follows(visit):
    director = visit("Marta", phone=True)
    page, settings = director.page, {"in_person": True, "release": "director"}
    address = new_event(director, "Ada", "Bo", "Cy", "Di", stages=[{"format": "knockout"}], **settings)
    for what in ("start", "release"):
        order(director, address, what)
    page.goto(f"{address}/desk")

    press(director, "Enter result: table 1")
    order(director, address, "take-back")
    order(director, address, "pairings", swap=[1, 2])
    order(director, address, "release")
    places = {"Ada's place": "1st", "Di's place": "2nd"}
    answer(director, "Save the result", places, refused="Table 1 has changed since you saw it")
    press(director, "Cancel")
    assert seated(director, address)[0] == ["Bo", "Di"]

    for table in (1, 2):
        order(director, address, f"rounds/1/tables/{table}/result", ranks=[1, 2], scores=[7, 3])
    expect(page.get_by_role("button", name=re.compile("^Release"))).to_be_visible()
    page.get_by_role("group", name="Round").get_by_role("button").first.click()
    press(director, "Correct: table 1")
    answer(director, "Save the result", {"Bo's score": "", "Di's score": ""})
    expect(page.locator(".pairing").first).not_to_contain_text("scored")

    press(director, "Correct: table 1")
    page.get_by_label("Bo's place").select_option(label="2nd")
    page.get_by_label("Di's place").select_option(label="1st")
    press(director, "Save the result")
    expect(page.locator(".consequences")).to_contain_text("Going through: Di, instead of Bo.")
    director.screenshots("consequences")
    assert "Bo" in seated(director, address, 2)[0]
    answer(director, "Save the result")
    assert set(seated(director, address, 2)[0]) == {"Ada", "Di"}


def test_a_listed_player_without_her_slip_asks_the_desk_for_her_place(visit):
    director, ada = visit("Marta"), visit(phone=True)
    address = new_event(director, "Ada Voss", "José Quiñón", *(f"Player {number}" for number in range(6)))
    director.page.goto(f"{address}/desk")
    ada.page.goto(address)

    ada.page.get_by_label("Your name").fill("ada voss")
    ada.button("Enter the event").tap()
    expect(ada.page.locator(".claim")).to_contain_text("Ada Voss is on the list already")
    ada.screenshots("listed-already")
    ada.button("Ask the desk for my place").tap()
    expect(ada.page.locator(".claim")).to_contain_text("You have asked for the place of Ada Voss.")
    expect(director.button("Refuse")).to_be_visible()
    director.screenshots("claims")
    press(director, "Give them the place")
    expect(ada.page.locator(".place")).to_contain_text("You are in.")
    expect(director.page.locator(".entrants .entrant")).to_have_count(8)

    press(director, "Add a player")
    answer(director, "Add", {"Name": "José Quiñón"}, told="José Quiñón is on the list already, as no. 2")
    director.page.get_by_label("Find a player").fill("quinon jose")
    expect(director.page.locator(".entrants .entrant")).to_have_text(
        ["José Quiñón (no. 2)", "José Quiñón (no. 9)"]
    )
