"""The front page's lobby, and challenges."""

import json
import re
import urllib.request
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from loadtest.taps import downloads
from tests.support.accessibility import assert_accessible, assert_fits_a_finger
from tests.support.browser import MARKUP
from tests.support.plain_http import call
from tests.support.system import System, wait_until

FIRST_MATCH_BYTES_MAX = 150_000
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 2


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """The shared system's lobby has what other tests have left. This one is empty until its crowd comes."""
    with System(tmp_path_factory.mktemp("lobby")) as system:
        yield system.url


def row(visitor, text):
    return visitor.page.locator(".lobby li").filter(has_text=text)


def crowd(url, streams):
    """Twelve people online, each with an open table, a place in a queue, an event and a match."""
    for number in range(12):
        guest = call(url, "POST", "/v1/guests", {"name": f"{number} {LONG_NAME}"})
        me, token, game = guest["player_id"], guest["token"], "deep-scan"
        table = {"game": game, "players": [me, "open", "open"], "clock": {"per_move_s": 60, "bank_s": 300}}
        call(url, "POST", "/v1/matches", table | {"open_table": True}, token)
        call(url, "POST", "/v1/matches", {"game": game, "players": [me, "bot:random"]}, token)
        call(url, "POST", "/v1/events", {"settings": {"name": LONG_NAME, "game": game}}, token)
        ticket = {"game": game, "table_size": 4, "clock": {"per_move_s": 30 + number // 3}}
        ticket_id = call(url, "POST", "/v1/tickets", ticket, token)["ticket_id"]
        for path in ("/v1/offers/updates", f"/v1/tickets/{ticket_id}/updates"):
            request = urllib.request.Request(url + path, headers={"Authorization": f"Bearer {token}"})
            json.loads(streams.enter_context(DIRECT.open(request)).readline())


def test_a_table_is_opened_and_joined_with_a_click_and_its_maker_is_told_on_another_page(visit, url):
    ada, newcomer = visit(MARKUP, size="phone", url=url), visit(size="phone", url=url)
    newcomer.page.goto("/")
    expect(newcomer.page.locator(".lobby")).to_contain_text("Be the first at a table")
    newcomer.screenshots("lobby-empty")

    ada.page.goto("/")
    ada.button("Open a table").tap()
    expect(ada.button("Open the table")).to_be_in_viewport(ratio=1)
    assert_accessible(ada.page)
    ada.screenshots("lobby-open")
    ada.button("Open the table").tap()
    expect(ada.button("Close the table")).to_be_visible()
    ada.screenshots("lobby-waiting")
    ada.page.get_by_role("link", name="Play a bot while you wait").tap()

    expect(row(newcomer, "1 seat of 2 free")).to_contain_text(MARKUP[:20])
    expect(newcomer.page.locator(".lobby")).to_contain_text("1 online")
    assert_accessible(newcomer.page)
    assert_fits_a_finger(newcomer.page)
    game_page = row(newcomer, "1 seat of 2 free").locator("b").inner_text().lower().replace(" ", "-")
    newcomer.page.goto(f"/games/{game_page}?way=queue")
    expect(newcomer.page.locator(".open-tables")).to_contain_text("1 seat of 2 free")
    expect(newcomer.page.get_by_role("main")).not_to_contain_text("Nobody is waiting")
    newcomer.screenshots("lobby-find-players")
    newcomer.page.goto("/")
    row(newcomer, "1 seat of 2 free").get_by_role("button").tap()
    expect(newcomer.page.locator(".board")).to_be_visible()
    ada.page.locator("#offers").get_by_role("link", name="Go to the match").tap()
    expect(ada.page.locator(".board")).to_be_visible()
    expect(ada.page.locator("#offers .card")).to_have_count(0)

    # A queue is joined with a click too.
    ticket = {"game": "deep-scan", "clock": {"per_move_s": 45}}
    ada.call("POST", "/v1/tickets", ticket)
    newcomer.page.goto("/")
    row(newcomer, "1 of 2 in the queue").get_by_role("button").tap()
    expect(newcomer.page.locator(".board")).to_be_visible()

    ada.page.goto("/")
    ada.button("Who sees that I'm online?").tap()
    newcomer.page.goto("/")
    expect(newcomer.page.locator(".lobby")).to_contain_text("2 online")
    ada.page.get_by_label("Show my name in the lobby").uncheck()
    ada.button("Save these choices").tap()
    expect(newcomer.page.locator(".lobby")).not_to_contain_text("2 online")
    expect(ada.page.locator(".lobby")).to_contain_text("You are hidden")
    for each in (ada, newcomer):
        each.page.goto("about:blank")


def test_a_first_match_is_a_small_download_however_busy_the_lobby(visit, url):
    with ExitStack() as streams:
        crowd(url, streams)
        wait_until(lambda: call(url, "GET", "/v1/lobby")["online_count"] >= 12)
        for game in ("celestial-bodies", "drop-pods", "star-charts"):
            newcomer = visit(size="phone", url=url)
            network = newcomer.context.new_cdp_session(newcomer.page)
            sizes = downloads(network)
            network.send("Network.enable")
            newcomer.page.goto("/")
            expect(newcomer.page.locator(".lobby")).to_contain_text(re.compile(r"1\d online"))
            newcomer.page.locator(f'.game[href="/games/{game}"]').tap()
            newcomer.button("Start the match").tap()
            expect(newcomer.page.locator("[data-target=play], [data-target=step]").first).to_be_visible()

            assert 0 < sum(sizes) < FIRST_MATCH_BYTES_MAX, game
            newcomer.page.goto("about:blank")
        newcomer.page.goto("/")
        expect(newcomer.page.locator(".lobby")).to_contain_text("online")
        newcomer.screenshots("lobby-busy")
        newcomer.button("Show the whole lobby").tap()
        expect(newcomer.page.locator(".lobby li")).to_have_count(12 + 4 + 12)
        newcomer.page.goto("about:blank")


def test_a_challenge_reaches_a_player_at_a_table_who_declines_one_and_accepts_another(visit):
    ada, bo = visit("Ada", size="phone"), visit("Bo", size="phone")
    bo.start_match("deep-scan", "bot:random")
    news = bo.page.locator("#offers")

    def challenge():
        ada.page.goto(f"/players/{bo.player_id}")
        ada.button("Challenge").tap()
        ada.page.get_by_label("Game").select_option("deep-scan")
        ada.screenshots("challenge-form")
        ada.button("Send the challenge").tap()
        expect(news).to_contain_text("Ada challenges you to Deep Scan.")

    challenge()
    seats = bo.page.locator(".table-grid > .seats").bounding_box()
    assert news.bounding_box()["y"] >= seats["y"] + seats["height"]
    bo.screenshots("challenge-told")
    ada.button("Withdraw the challenge").tap()
    expect(news.locator(".card")).to_have_count(0)

    challenge()
    bo.button("Accept").tap()
    expect(ada.page.locator(".board")).to_be_visible()
    expect(bo.page).to_have_url(ada.page.url)

    bo.page.goto("/leaderboards")
    bo.call("POST", "/v1/challenges", {"player_id": ada.player_id, "game": "deep-scan"})
    ada.button("Decline").tap()
    expect(news).to_contain_text(re.compile("Ada.? declined the challenge"))
    assert_accessible(bo.page)
    bo.button("Dismiss").tap()
    expect(news.locator(".card")).to_have_count(0)
    bo.screenshots("ratings")
    bo.page.goto(f"/players/{ada.player_id}")
    bo.button("Challenge").tap()
    expect(bo.page.get_by_role("dialog")).to_contain_text("You can ask again in 10 minutes")
    bo.button("Send the challenge").tap()
    expect(bo.page.locator("dialog .refusal")).to_be_in_viewport(ratio=1)
    expect(bo.button("Cancel")).to_be_in_viewport(ratio=1)
    bo.screenshots("challenge-refused")
