"""Getting into a match, and all that stands around the board."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

from farside.games.registry import game_ids
from farside.testing import game_table
from tests.support.browser import MARKUP


def test_a_newcomer_is_playing_a_bot_in_two_clicks(visit):
    newcomer = visit()
    page, asked = newcomer.page, []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/")
    expect(page.locator(".game")).to_have_count(len(game_ids()))
    assert page.evaluate("isSecureContext") is False
    newcomer.screenshots("front")

    page.get_by_role("link", name=re.compile("^Deep Scan Scan")).click()
    expect(page.get_by_role("heading", name="Scoring")).to_be_visible()
    newcomer.screenshots("game")
    newcomer.button("Start the match").click()

    expect(newcomer.target("Start at planet A")).to_be_visible()
    expect(page).to_have_title("● Your move · Deep Scan · Farside")
    assert all(url.startswith(newcomer.origin) for url in asked)
    newcomer.button("Menu").click()
    page.get_by_role("link", name="My matches").click()
    expect(page.locator(".matches")).to_contain_text("Your move")
    newcomer.screenshots("my-matches")


def test_every_games_form_starts_a_match_as_it_stands(visit):
    ada = visit("Ada")
    ada.page.goto("/")
    for game in game_ids():
        ada.page.locator(f'.game[href="/games/{game}"]').click()
        ada.button("Start the match").click()
        expect(ada.page.locator(f'.board[data-game="{game}"]')).to_be_visible()
        ada.button("Menu").click()
        ada.page.get_by_role("link", name="Play", exact=True).click()


def test_friends_join_by_link_with_a_clock_and_agree_on_a_rematch(visit):
    ada, bo = visit("Ada"), visit(phone=True)
    ada.page.goto("/games/deep-scan?way=friends")
    ada.page.get_by_label("Clock").select_option(label="15 min in all, plus 10 s a move")
    expect(ada.page.get_by_text("This match is unrated. For a rated one")).to_be_visible()
    ada.page.get_by_text("Game options").click()
    ada.page.get_by_label("Round limit").fill("7")
    ada.button("Make an invitation").click()
    link = ada.page.get_by_role("textbox", name="Invitation link").input_value()
    ada.button("Copy").click()
    expect(ada.button("Copied")).to_be_visible()
    ada.screenshots("waiting-room")

    bo.page.goto(link)
    expect(bo.page.locator(".invitation")).to_contain_text("Round limit7")
    bo.screenshots("invitation")
    bo.page.get_by_label("Your name").fill("Bo")
    bo.button("Take a seat").tap()

    expect(ada.page.locator(".turn")).to_have_text("Your move")
    expect(bo.page.locator(".turn")).to_have_text("Waiting for Ada")
    expect(bo.page.get_by_role("timer")).to_have_text([re.compile(r"1[34]:\d\d"), "15:00"])

    table, reminder = ada.page.url, ada.page.locator("#reminders a")
    ada.page.goto("/sign-in")
    expect(reminder).to_have_text("Your clock is running. Go to the match", use_inner_text=True)
    reminder.click()
    expect(ada.page).to_have_url(table)
    expect(reminder).to_have_count(0)

    ada.resign()
    expect(bo.page.locator(".result h2")).to_have_text("You win")
    assert [each.page.locator(".result .reason").all_inner_texts() for each in (ada, bo)] == [
        [],
        ["Ada resigned."],
    ]
    ada.button("Rematch").click()
    expect(bo.page.locator(".result")).to_contain_text("Ada would like a rematch.")
    bo.screenshots("result")
    bo.page.locator(".result .notice").get_by_label("Accept the rematch").tap()

    expect(bo.page.locator(".turn")).to_have_text("Your move")
    expect(ada.page.locator(".turn")).to_have_text("Waiting for Bo")


def test_markup_in_a_name_is_shown_as_typed(visit):
    ada = visit(MARKUP)
    ada.start_match("deep-scan", "bot:random")
    ada.target("Start at planet A").click()

    expect(ada.page.get_by_role("log")).to_contain_text(f"{MARKUP} starts at planet A.")
    expect(ada.page.locator(".seats")).to_contain_text(MARKUP)
    expect(ada.page.locator("main img")).to_have_count(0)
    ada.screenshots("long-name")


def test_a_match_goes_on_over_a_gateway_restart_and_a_reload(visit, make_system):
    system = make_system("--games", "deep-scan")
    ada = visit("Ada", url=system.url)
    ada.start_match("deep-scan", "bot:random", options={"round_limit": 1})
    notice, log = ada.page.get_by_text("Reconnecting to the server"), ada.page.get_by_role("log")

    system.send_signal("gateway", signal.SIGSTOP)
    ada.target("Start at planet B").click()
    # With the supervisor frozen too, the gateway stays away until the notice has been seen.
    os.kill(system.pid, signal.SIGSTOP)
    system.send_signal("gateway", signal.SIGKILL)
    expect(notice).to_be_visible()
    expect(ada.page.locator(".table-asked")).to_contain_text("planet B: it will be sent when you are back.")
    os.kill(system.pid, signal.SIGCONT)

    expect(ada.page.locator(".table-asked")).to_contain_text("2 actions left")
    expect(notice).to_be_hidden()
    lines = log.inner_text()
    assert lines.count("Nine planets") == lines.count("Ada starts at planet B.") == 1
    ada.errors[:] = [error for error in ada.errors if "WebSocket connection" not in error]
    ada.page.reload()
    expect(log).to_have_text(lines, use_inner_text=True)
    game_table.play_to_end(ada)


def test_a_token_that_the_server_has_forgotten_is_dropped(visit):
    ada = visit("Ada")
    ada.page.goto("/watch")
    # A page that is still opening would store the token that it has just had confirmed.
    expect(ada.page.get_by_role("heading", level=1)).to_be_visible()
    ada.page.evaluate("""localStorage.setItem("farside.me", '{"name": "Ada", "token": "gone"}')""")

    ada.page.goto("/")

    expect(ada.page.locator(".game").first).to_be_visible()
    expect(ada.page.get_by_role("link", name="Sign in")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "sentence"),
    [
        ("/nowhere", "There is no page at this address."),
        ("/games/chess", "doesn't host a game called “chess”"),
        ("/matches/nothing-here", "There is no match"),
        ("/join/nothing-here.1234", "There is no such invitation."),
    ],
)
def test_a_bad_address_is_explained(visit, path, sentence):
    page = visit().page
    page.goto(path)
    expect(page.get_by_role("alert")).to_contain_text(sentence)
