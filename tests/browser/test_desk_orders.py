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

    order(director, address, "release")
    order(director, address, "entrants/1/withdraw", disqualify=True)
    expect(page.locator(".headline")).to_contain_text("Won by Di")
    press(director, "Manage Ada", "Let in")
    expect(page.locator(".consequences")).to_contain_text("their loss at Final, table 1 stands")
    page.get_by_label("Then play table 1 again").check()
    director.screenshots("let-in")
    answer(director, "Let in")
    expect(page.locator(".headline")).to_contain_text("Final: 0 of 1 table finished.")


def test_a_listed_player_without_her_slip_asks_the_desk_for_her_place(visit):
    director, ada = visit("Marta"), visit(phone=True)
    address = new_event(director, "Ada Voss", "José Quiñón", *(f"Player {number}" for number in range(6)))
    director.page.goto(f"{address}/desk")
    ada.page.goto(address)

    ada.page.get_by_label("Your name").fill("ada")
    ada.button("Enter the event").tap()
    expect(ada.page.locator(".claim")).to_contain_text("Ada Voss is on the list already")
    ada.screenshots("listed-already")
    ada.button("Ask the desk for my place").tap()
    expect(ada.page.locator(".claim")).to_contain_text("You have asked for the place of Ada Voss.")
    expect(director.button("Refuse")).to_be_visible()
    director.screenshots("claims")
    press(director, "Give them the place")
    director.screenshots("give-the-place")
    answer(director, "Give it")
    expect(director.page.locator(".claim-note")).to_contain_text("The listed guest's history is now theirs.")
    expect(ada.page.locator(".place")).to_contain_text("You are in.")
    expect(director.page.locator(".entrants .entrant")).to_have_count(8)
    expect(director.page.locator(".entrants .entrant").first).to_have_text("Ada Voss")

    press(director, "Add a player")
    answer(director, "Add", {"Name": "José Quiñón"}, told="José Quiñón is on the list already, as no. 2")
    director.page.get_by_label("Find a player").fill("quinon jose")
    expect(director.page.locator(".entrants .entrant")).to_have_text(
        ["José Quiñón (no. 2)", "José Quiñón (no. 9)"]
    )


def test_an_entrants_open_pages_tell_of_each_order(visit):
    director, ada = visit("Marta"), visit("Ada", phone=True)
    terms = {"clock": {"bank_s": 900}, "terms": {"time_cap_s": 3600}, "release": "director"}
    address = new_event(director, ada, "Bo", "Cy", "Di", stages=[{"format": "swiss", "rounds": 3}], **terms)
    table, home = ada.page, ada.context.new_page()
    place, news, result = home.locator(".place"), home.locator(".desk-news"), table.locator(".result")

    def give(what, **request):
        order(director, address, what, **request)

    def sit_down_after(what):
        """The event's page takes her to the new match, so the two tabs change roles."""
        nonlocal table, home, place, news, result
        give(what)
        expect(home.locator(".board")).to_be_visible()
        table, home = home, table
        home.goto(address)
        place, news, result = home.locator(".place"), home.locator(".desk-news"), table.locator(".result")

    home.goto(address)
    give("start")
    expect(place).to_contain_text("You are in.")
    sit_down_after("release")
    give("take-back", reason="Wrong seeds")
    expect(result).to_contain_text("Taken back")
    expect(news).to_contain_text(re.compile("was taken back. +Wrong seeds"))
    sit_down_after("release")

    for scope in ({"table": 1}, {}):
        give("pause", **scope)
        expect(place).to_contain_text("Play is paused")
        expect(table.locator('[data-region="prompt"]')).to_contain_text(re.compile("paused", re.I))
        give("resume", **scope)
        expect(place).to_contain_text("Play at table 1")
        expect(table.locator('[data-region="prompt"]')).not_to_contain_text(re.compile("paused", re.I))
    give("time", seconds=600)
    expect(news).to_contain_text("the time cap got 10 minutes more")
    give("time", seconds=1800, entrant=1)
    expect(news).to_contain_text("the clock of Ada got 30 minutes more")
    expect(table.locator("main")).to_contain_text(re.compile(r"4[345]:\d\d"))

    give("rounds/1/tables/1/result", ranks=[2, 1], reason="Phone use")
    expect(result).to_contain_text("A director stopped the match and entered its result.")
    expect(news).to_contain_text("Phone use")
    give("rounds/1/tables/1/result", ranks=[1, 2])
    expect(result).to_contain_text("You win")
    expect(place).to_contain_text("You are 1st, with 1 point.")
    give("rounds/1/tables/1/result", ranks=[0, 1])
    expect(result).to_contain_text("You forfeited")
    expect(place).to_contain_text("forfeit")
    give("rounds/1/tables/1/void")
    expect(result).to_contain_text("Void")
    expect(place).to_contain_text("Voided by a director.")
    give("entrants/1/bye")
    expect(news).to_contain_text("Ada has a bye, worth half a win")

    sit_down_after("rounds/1/tables/1/replay")
    expect(news).to_contain_text("is played again")
    give("entrants/1/withdraw", reason="Went home")
    expect(result).to_contain_text("You were withdrawn")
    expect(news).to_contain_text(re.compile("Ada was withdrawn. +Went home"))
    give("entrants", player_id=ada.player_id)
    expect(place).to_contain_text("Wait for the other tables")
    give("entrants/1/withdraw", disqualify=True)
    expect(place).to_contain_text("A director disqualified you.")
    give("entrants", player_id=ada.player_id)
    give("entrants/1/substitute", name="Zed")
    expect(news).to_contain_text("Zed took the place of Ada.")
    give("end")
    expect(home.locator(".headline")).to_contain_text(re.compile("Finished|Cancelled|Won by"))
