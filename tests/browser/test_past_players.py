"""Last week's players at this week's desk, what they are told, and a claim and a merge."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.events import LONG_NAME, answer, new_event, order
from tests.browser.people import as_admin
from tests.support.league import PASSWORD, new_username


def test_a_director_matches_a_roster_to_past_players_and_one_refuses(visit):
    director, ada = visit("Marta"), visit("Ada Voss", phone=True)
    new_event(director, ada, "José Quiñón", "Li Wei", "Li Wei", LONG_NAME, name="Week one")
    address, page = new_event(director, name="Week two", rated=True, teams={"best": 2}), director.page
    ada.page.goto("/events")
    page.goto(f"{address}/desk")

    page.get_by_label("Or paste a list of names").fill(
        f"Voss Ada,{ada.player_id}\nquinon jose,\nLi Wei,\nCy Park,"
    )
    director.button("Preview the list").click()
    expect(page.locator(".preview")).to_contain_text("2 past players will keep their history")
    expect(page.locator(".preview")).to_contain_text(re.compile("Say who .?Li Wei.? is."))
    expect(page.locator(".preview .number")).to_have_text(["3", "1", "2", "4"])
    director.screenshots("roster-matches")
    page.get_by_label("Who is in row 3").select_option(index=2)
    director.button("Enter 4 players").click()
    expect(page.locator(".entrants .entrant")).to_have_text(["Ada Voss", "José Quiñón", "Li Wei", "Cy Park"])
    director.button("Past players").click()
    director.button("Choose all 2").click()
    director.screenshots("past-players")
    answer(director, "Enter them")
    expect(page.locator(".entrants .entrant")).to_have_count(6)

    expect(ada.page.locator("#entered")).to_contain_text("Marta entered you in Week two.")
    ada.screenshots("entered")
    ada.page.locator("#entered").get_by_role("link", name="Week two").tap()
    expect(ada.button("Refuse for good")).to_be_visible()
    ada.screenshots("entered-place")
    ada.button("Refuse for good").tap()
    answer(ada, "Refuse")
    expect(ada.button("Leave the event")).to_have_count(0)
    ada.page.goto("/account")
    expect(ada.page.locator(".entries")).to_contain_text("Marta can't enter you.")
    expect(ada.page.locator("#entered .notice")).to_have_count(0)
    ada.button("Let no director enter me").tap()
    expect(ada.page.locator(".entries")).to_contain_text("No director can enter you.")
    ada.screenshots("refused")

    page.get_by_label("Or paste a list of names").fill("Di Ray\nADA VOSS")
    director.button("Preview the list").click()
    expect(page.get_by_label("Who is in row 2")).to_have_value("out")
    director.screenshots("roster-refused")
    director.button("Enter 1 player").click()
    director.button("Manage Di Ray").click()
    expect(page.locator(".slips")).not_to_contain_text("ADA")
    director.button("Same person as another").click()
    expect(page.get_by_role("dialog")).to_contain_text("An admin of this server can merge them")
    director.screenshots("double")


@pytest.mark.slow
def test_a_slip_is_taken_with_an_account_and_an_admin_merges_another_record(visit):
    admin, ada, username = as_admin(visit()), visit(phone=True), new_username()
    ada.call("POST", "/v1/register", {"username": username, "password": PASSWORD, "name": "Ada Voss"})
    first, second = (order(admin, new_event(admin), "entrants", name="A. Voss")["links"][0] for _ in range(2))

    ada.page.goto(first["url"])
    ada.page.get_by_role("link", name="Sign in to it first").tap()
    ada.page.get_by_label("Username").fill(username)
    ada.page.get_by_label("Password").fill(PASSWORD)
    ada.button("Sign in").tap()
    expect(ada.button("Sign in as the guest")).to_be_visible()
    ada.screenshots("slip-with-account")
    ada.button("Take this place with my account").tap()
    expect(ada.page.get_by_role("dialog")).to_contain_text(
        "gets the history of A. Voss: 0 finished matches and 1 event"
    )
    ada.screenshots("claim-guest")
    answer(ada, "Add to my account")
    expect(ada.page.locator(".place")).to_contain_text("You are Ada Voss")

    admin.page.goto(f"/players/{second['entrant']['player']['player_id']}")
    admin.button("Manage").click()
    admin.button("Merge into another record").click()
    admin.page.get_by_label("The record that stays").fill(username)
    admin.button("Preview").click()
    expect(admin.page.get_by_role("dialog")).to_contain_text("It can't be undone.")
    admin.screenshots("merge")
    answer(admin, "Merge")
    expect(admin.page.get_by_role("heading", level=1)).to_contain_text("Ada Voss")
