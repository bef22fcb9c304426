"""An arena on the site."""

import re

from playwright.sync_api import expect

from tests.browser.events import LONG_NAME, new_event, order, tab
from tests.support.accessibility import assert_accessible, assert_fits_a_finger


def test_a_player_joins_goes_from_match_to_match_and_pauses(visit):
    director, ada, bob = visit("Dee"), visit("Ada", phone=True), visit(LONG_NAME)
    address = new_event(director, bob, stages=[{"format": "arena", "duration_s": 900}])
    order(director, address, "start")
    page, wall = ada.page, director.page
    wall.goto(f"{address}/plain")

    def bob_resigns(number):
        match_id = f"{address.rpartition('/')[2]}-{number}"
        expect(page).to_have_url(re.compile(f"/matches/{match_id}$"))
        expect(page.get_by_role("timer").filter(has_text=re.compile("^1[45]:"))).to_be_visible()
        if number == 2:
            ada.screenshots("arena-match")
            ada.button("Pause after this").click()
            expect(ada.button("Resume")).to_be_visible()
        bob.call("POST", f"/v1/matches/{match_id}/resign", {})

    page.goto(address)
    expect(page.get_by_role("main")).to_contain_text("arena, drop in")
    ada.button("Join the arena").click()
    bob_resigns(1)
    bob_resigns(2)
    expect(page.locator(".result")).to_contain_text("You are paused")
    ada.screenshots("arena-result")
    expect(wall.get_by_role("img", name="Latest results: won 2, won 2")).to_be_visible()
    expect(wall.locator(".wall > header")).to_contain_text("to the bell")
    director.screenshots("arena-projector")

    page.get_by_role("link", name="Back to the event").click()
    expect(page.locator(".place")).to_contain_text("your next table scores double")
    assert_accessible(page)
    assert_fits_a_finger(page)
    ada.screenshots("arena-place")
    tab(ada, "Standings")
    expect(page.locator("tr.you")).to_contain_text("paused")
    ada.screenshots("arena-standings")
    tab(ada, "My place")
    ada.button("Resume").click()
    expect(page).to_have_url(re.compile("-3$"))
    wall.goto(f"{address}/desk")
    expect(director.button("Correct: table 2")).to_be_visible()
    director.screenshots("arena-desk")
    order(director, address, "end")


def test_the_form_sets_up_an_arena(visit):
    director = visit("Dee")
    page = director.page
    page.goto("/events/new")
    page.get_by_label("Event's name").fill("Drop-in")
    page.get_by_label(re.compile("^Format")).select_option(label="Arena")
    page.get_by_label("Length, in minutes").fill("45")
    page.get_by_label("Seconds until bots fill a table").fill("20")
    director.screenshots("arena-form")
    director.button("Create the tournament").click()
    expect(page).to_have_url(re.compile("/desk$"))
    (plan,) = director.call("GET", "/v1/events/" + page.url.split("/")[-2])["settings"]["stages"]
    assert (plan["format"], plan["duration_s"], plan["bots_after_s"]) == ("arena", 2_700, 20)
