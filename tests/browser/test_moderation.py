"""Reports, blocks and orders, and a browser that is signed out or banned, each seen from the other side."""

import re

from playwright.sync_api import expect

from tests.browser.events import answer, new_event
from tests.browser.people import as_admin, sign_in
from tests.support.browser import MARKUP
from tests.support.league import PASSWORD, new_username
from tests.support.tables import dealt_match


def test_a_line_is_reported_and_each_order_shows_on_the_open_pages(visit, system):
    admin = as_admin(visit())
    rude = new_username()
    ada, rita, fan = visit("Ada", phone=True), visit(rude), visit()
    match_id = ada.start_match("deep-scan", rita)
    rated = dealt_match(system, 0, game="deep-scan", players=[ada.player_id, rita.player_id], rated=True)
    ada.call("POST", f"/v1/matches/{rated}/resign")
    rita.page.goto("/")
    fan.page.goto(f"/players/{rita.player_id}")
    expect(fan.page.get_by_role("heading", level=1)).to_have_text(rude)
    rita.call("POST", "/v1/chat", {"match_id": match_id, "text": MARKUP})
    ada.page.get_by_role("button", name=re.compile("^Chat")).click()
    log = ada.page.get_by_role("log", name="Chat")
    expect(ada.page.get_by_text("The players and spectators read this.")).to_be_visible()
    expect(log.get_by_role("link", name=rude)).to_have_attribute("href", f"/players/{rita.player_id}")
    ada.screenshots("chat-line")
    ada.button(f"Report, mute or block {rude}").click()
    ada.screenshots("chat-menu")
    ada.button("Report this line").click()
    answer(ada, "Send the report", {"Anything to add": "All match long"})
    ada.page.get_by_role("dialog").get_by_role("button", name="Close").click()

    admin.page.goto(f"{new_event(admin)}/desk")
    admin.page.get_by_role("link", name=re.compile("reports? to look at")).click()
    report = admin.page.locator(".report").filter(has=admin.page.locator(f'h3 a[href$="{rita.player_id}"]'))
    expect(report.locator(".reported")).to_contain_text(MARKUP)
    admin.screenshots("reports")
    report.get_by_role("button", name="Rename or manage").click()
    admin.button("Rename").click()
    answer(admin, "Rename", {"Name": "Ada"})
    expect(log).to_contain_text(f"#{rita.player_id[-4:]}")
    expect(fan.page.get_by_role("heading", level=1)).to_have_text("Ada")
    for each in (ada, rita, fan):
        expect(each.page.locator("body")).not_to_contain_text(rude)

    ada.page.get_by_role("button", name="Report, mute or block Ada").click()
    ada.button("Block").click()
    answer(ada, "Block")
    expect(log).not_to_contain_text(MARKUP)
    ada.page.goto(f"/players/{rita.player_id}")
    expect(ada.button("Unblock")).to_be_visible()
    ada.screenshots("profile-blocked")
    ada.page.goto("/account")
    expect(ada.button("Unblock")).to_be_visible()
    ada.screenshots("blocks")
    ada.button("Unblock").click()
    expect(ada.page.get_by_text("Muted and blocked")).to_have_count(0)

    ada.open_match(match_id)
    report.get_by_role("button", name="Ban").click()
    expect(admin.page.get_by_role("dialog")).to_contain_text("are withdrawn from their events")
    answer(admin, "Ban")
    expect(report).to_have_count(0)
    expect(rita.page.get_by_text("is banned from this server")).to_be_visible()
    expect(ada.page.locator(".result .reason")).to_contain_text("was banned from this server.")
    expect(ada.button("Rematch")).to_have_count(0)
    fan.page.reload()
    expect(fan.page.locator(".rating")).to_contain_text("not on the leaderboard")
    rita.screenshots("banned")
    rita.button("Sign out").click()
    expect(rita.page.get_by_role("link", name="Sign in")).to_be_visible()
    expect(rita.page.get_by_role("alert")).to_have_count(0)


def test_an_account_is_registered_signed_out_from_afar_and_gets_back_in_beside_its_guest(visit):
    username, laptop, phone = new_username(), visit(), visit("Guest Gus", phone=True)
    taken = laptop.call("POST", "/v1/register", {"username": new_username(), "password": PASSWORD})["name"]
    laptop.page.goto("/sign-in")
    laptop.page.get_by_role("link", name="Register").click()
    laptop.page.get_by_label("Username").fill(taken)
    laptop.page.get_by_label("At least 8").fill(PASSWORD)
    laptop.button("Make the account").click()
    expect(laptop.page.get_by_role("alert")).to_contain_text("is taken")
    expect(laptop.page.get_by_role("link", name="Sign in")).to_be_visible()
    laptop.page.get_by_label("Username").fill(username)
    laptop.button("Make the account").click()
    expect(laptop.page.get_by_text("its password is set")).to_be_visible()

    phone.page.goto("/sign-in")
    expect(phone.page.get_by_text("You have played here as the guest")).to_be_visible()
    phone.page.get_by_text("Forgot your password?").click()
    phone.screenshots("sign-in-guest")
    sign_in(phone, username)
    phone.page.goto("/sign-in")
    expect(phone.page.get_by_text("This browser is signed in as")).to_be_visible()
    phone.page.get_by_role("link", name="Farside").click()

    laptop.page.get_by_text("Password, devices").click()
    laptop.page.get_by_label("Present password").fill(PASSWORD)
    laptop.page.get_by_label("New password").fill("another long password")
    laptop.button("Set the password").click()
    expect(phone.page.get_by_role("alert")).to_contain_text("You were signed out.")
    phone.page.reload()
    expect(phone.page.get_by_role("main").get_by_text("Deep Scan").first).to_be_visible()
    phone.screenshots("signed-out")
    phone.start_match("deep-scan", "bot:random")
    phone.screenshots("signed-out-at-table")
    phone.button("Sign in again").click()
    sign_in(phone, username, "another long password")
    expect(phone.page.get_by_role("alert")).to_have_count(0)

    expect(phone.page).to_have_url(re.compile("/matches/"))
    phone.page.goto("/account")
    phone.button("Switch back").click()
    expect(phone.page.get_by_role("link", name="Guest Gus")).to_be_visible()
