"""Accounts, the queue, chat, ratings, and the first admin of a club's laptop."""

import re

from playwright.sync_api import expect

from tests.browser.events import answer
from tests.support.browser import MARKUP
from tests.support.league import PASSWORD, new_username
from tests.support.system import wait_until


def make_account(visitor, username):
    visitor.page.get_by_label("Username").fill(username)
    visitor.page.get_by_label("Password").first.fill(PASSWORD)
    visitor.button("Make the account").click()
    expect(visitor.button("Sign out")).to_be_visible()


def say(visitor, words):
    visitor.page.get_by_label("Chat line").fill(words)
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_role("log")).to_contain_text(words)


def test_two_strangers_queue_for_a_rated_match_and_it_shows_in_a_profile_and_the_leaderboard(visit):
    name = new_username()
    ada, bo = visit(name), visit("Bo")
    for each in (ada, bo):
        each.page.goto("/games/star-charts?way=queue")
        each.page.get_by_role("button", name="Standard · rated").click()
        if each is ada:
            expect(ada.page.get_by_text("Looking for players")).to_be_visible()
            ada.screenshots("queue")
    expect(bo.page.locator(".seats")).to_contain_text(name)
    bo.resign()
    [rating] = wait_until(lambda: ada.call("GET", f"/v1/players/{ada.player_id}/ratings")["ratings"])

    ada.page.goto("/leaderboards?game=star-charts")
    expect(ada.page.locator("tr.you")).to_contain_text(str(rating["rating"]))
    ada.screenshots("leaderboard")
    ada.page.get_by_role("main").get_by_role("link", name=name).click()
    expect(ada.page.get_by_role("img", name=f"Rating from 1500 to {rating['rating']}")).to_be_visible()
    expect(ada.page.locator(".matches")).to_contain_text("You win")
    ada.screenshots("profile")


def test_spectators_chat_never_reaches_the_players_of_a_running_match(visit):
    ada, spectator, heard = visit("Ada"), visit(), []
    ada.page.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
    spectator.open_match(ada.start_match("deep-scan", "bot:random"))
    for each in (ada, spectator):
        each.button("Chat").click()

    say(spectator, "psst, try E1")
    say(ada, MARKUP)

    expect(spectator.page.get_by_role("log")).to_contain_text(MARKUP)
    spectator.screenshots("chat")
    assert any("onerror" in text for text in heard)
    assert not any("psst" in text for text in heard)
    expect(spectator.page.locator("main img")).to_have_count(0)
    ada.resign()
    ada.page.get_by_role("button", name="Chat").click()
    expect(ada.page.get_by_role("log")).to_contain_text("psst, try E1")


def test_a_match_is_started_and_a_move_made_by_keyboard_alone(visit):
    page = visit("Ada").page
    page.goto("/games/deep-scan")

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(40):
            page.keyboard.press("Tab")
            if control.evaluate("each => each === document.activeElement"):
                return page.keyboard.press("Enter")
        raise AssertionError("The Tab key never reaches it.")

    tab_to(page.get_by_role("button", name="Start the match"))
    tab_to(page.get_by_label("Start at planet A"))
    expect(page.get_by_role("log")).to_contain_text("Ada starts at planet A.")


def test_on_a_club_laptop_the_printed_link_makes_the_first_admin(visit, make_system):
    system = make_system("--games", "deep-scan", "--lan", "--host", "127.0.0.1")
    printed = wait_until(lambda: re.search(r"It works once: (\S+)(/sign-in#\S+)\n", system.output()))
    assert printed[1] == system.url
    assert "█▀▀▀" in system.output() or "█ ▄▄▄" in system.output()
    host, bo = visit(url=system.url), visit("Bo", url=system.url)
    host.page.goto(printed[2])
    host.button("Sign in").click()
    expect(host.page.get_by_text("You are this server's admin")).to_be_visible()
    host.screenshots("account")
    make_account(host, "marta")

    bo.page.goto(printed[2])
    bo.button("Sign in").click()
    expect(bo.page.get_by_role("alert")).to_contain_text("link")
    bo.page.goto("/admin")
    expect(bo.page.get_by_role("alert")).to_have_text("Only an admin may do this.")
    bo.page.goto("/account")
    make_account(bo, "bobo")

    host.page.get_by_role("link", name="Admin").click()
    for button, fields in (
        ("Rename", {"Name": "Bob"}),
        ("Ban", {}),
        ("Lift the ban", {}),
        ("Reset the password", {}),
    ):
        host.page.get_by_role("button", name=re.compile("^Manage Bo")).click()
        host.button(button).click()
        answer(host, button, fields)
        expect(host.page.get_by_text("banned", exact=True)).to_have_count(int(button == "Ban"))
    host.screenshots("admin")

    bo.page.goto(host.page.get_by_role("textbox", name="Link to set a password").input_value())
    bo.button("Sign in").click()
    bo.page.get_by_label("New password").fill("another long password")
    bo.button("Set the password").click()
    expect(bo.page.get_by_text("The password is set")).to_be_visible()
    expect(bo.page.get_by_label("Present password")).to_be_attached()
    bo.button("Sign out").click()
    bo.page.get_by_role("link", name="Sign in").first.click()
    bo.page.get_by_label("Username").fill("bobo")
    bo.page.get_by_label("Password").fill("another long password")
    bo.screenshots("sign-in")
    bo.button("Sign in").click()
    expect(bo.page.get_by_role("link", name="Bob", exact=True)).to_be_visible()
