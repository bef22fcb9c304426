"""Teams, and the match for third place, on the site."""

import re

from playwright.sync_api import expect

from tests.browser.events import LONG_NAME, answer, order, play_round, tab
from tests.support.accessibility import assert_accessible, assert_fits_a_finger


def test_a_team_knockout_from_the_form_to_the_podium(visit):
    director, ada = visit("Dee"), visit("Ada", phone=True)
    desk, phone = director.page, ada.page
    desk.goto("/events/new")
    desk.get_by_label("Event's name").fill("Schools cup")
    desk.get_by_label("Played in person").check()
    desk.get_by_label(re.compile("^Format")).select_option(label="Knockout")
    desk.get_by_label("A match for third place").check()
    desk.locator("summary", has_text="Teams").click()
    desk.get_by_label("Players play for teams").check()
    desk.get_by_label("Players who count").fill("2")
    director.screenshots("teams-form")
    director.button("Create the tournament").click()
    roster = f"Name,Club\nBo,Süd\nCy,<b>Rude</b>\nDi,SUD\nEd,{LONG_NAME}\n"
    desk.get_by_label("Or paste a list").fill(roster)
    address = "/events/" + desk.url.split("/")[-2]
    director.button("Preview the list").click()
    expect(desk.get_by_label("Team in row 3")).to_have_value("<b>Rude</b>")
    director.screenshots("teams-roster")
    director.button("Enter 4 players").click()
    expect(desk.locator(".entrants .team")).to_have_count(4)

    phone.goto(address)
    phone.get_by_label("Team").focus()
    expect(phone.locator("datalist option")).to_have_count(3)
    phone.get_by_label("Team").fill("sud")
    ada.screenshots("teams-enter")
    ada.button("Enter the event").click()
    expect(phone.locator(".own-team")).to_contain_text("Your team is Süd.")
    ada.button("Change team").click()
    answer(ada, "Save", {"Play for": "<b>rude</b>"})
    expect(phone.locator(".own-team")).to_contain_text("Your team is <b>Rude</b>.")

    director.button("Manage Di").click()
    director.button("Set their team").click()
    answer(director, "Save", {"Team": LONG_NAME})
    tab(director, "Teams")
    director.button("Manage <b>Rude</b>").click()
    director.button("Rename or merge").click()
    answer(director, "Rename or merge", {"New name": "North"})
    expect(phone.locator(".own-team")).to_contain_text("Your team is North.")
    expect(phone.locator("main")).not_to_contain_text("Rude")

    order(director, address, "start")
    play_round(director, address)
    play_round(director, address)
    expect(phone.locator('.bracket [data-code="C2"]')).to_contain_text("Third place")
    expect(ada.button("Change team")).to_have_count(0)
    ada.screenshots("teams-place")
    desk.goto(f"{address}/plain")
    expect(desk.locator('[data-code="C2"]')).to_be_visible()
    director.screenshots("teams-bracket")
    play_round(director, address)
    expect(desk.get_by_role("list", name="Teams' podium").locator(".place-1")).to_contain_text("Süd")
    expect(desk.get_by_role("list", name="Podium", exact=True).locator(".place-3 li")).to_have_count(1)
    director.screenshots("teams-projector")
    tab(ada, "Teams")
    expect(phone.locator(".teams tr.you")).to_contain_text(re.compile(r"North.*Cy\s+3.*Ada\s+0", re.S))
    assert_accessible(phone)
    assert_fits_a_finger(phone)
    ada.screenshots("teams-standings")
    for path in (f"/embed{address}/teams", f"{address}/plain?show=teams"):
        desk.goto(path)
        expect(desk.locator(".teams tbody tr")).to_have_count(3)
