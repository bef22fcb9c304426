"""What an open page says when a clock runs out, and when a director rules."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from farside.v1.match_pb2 import DirectRequest
from tests.browser.events import new_event, order
from tests.support.system import wait_until
from tests.support.tables import call_match_service, dealt_match


def direct(system, match_id, name, **fields):
    request = DirectRequest(match_id=match_id, order=name, **fields)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, call_match_service(system, "Direct", request)).result()


class Tunnel:
    """A page's sockets. From the first message that holds `last_heard`, all wait until `leave()`."""

    def __init__(self, page):
        self.last_heard, self._waiting = None, None
        page.route_web_socket("**/v1/socket", self._connect)

    def _connect(self, near):
        far = near.connect_to_server()
        near.on_message(lambda message: self._carry(far, message))
        far.on_message(lambda message: self._carry(near, message))

    def _carry(self, to, message):
        if self._waiting is not None:
            self._waiting.append((to, message))
            return
        to.send(message)
        if self.last_heard and self.last_heard in message:
            self.last_heard, self._waiting = None, []

    def leave(self):
        waiting, self._waiting = self._waiting, None
        for to, message in waiting:
            to.send(message)


def test_a_clock_is_explained_runs_on_offline_warns_and_is_named_in_the_ending(visit, system):
    ada, bo = visit("Ada", phone=True), visit("Bo")
    page, tunnel = ada.page, Tunnel(ada.page)
    clock = {"per_move_s": 2.5, "timeouts_to_resign": 2}
    match_id = dealt_match(system, 0, game="deep-scan", players=[ada.player_id, bo.player_id], clock=clock)
    direct(system, match_id, "ORDER_PAUSE")
    direct(system, match_id, "ORDER_ADD_TIME", seat=1, added_ms=600_000)
    ada.open_match(match_id)
    expect(page.locator(".clock-rule")).to_contain_text("After 2 time-outs in a row, you are resigned.")

    tunnel.last_heard = "The match goes on."
    direct(system, match_id, "ORDER_UNPAUSE")
    ada.target("Start at planet B").dispatch_event("click")
    expect(page.locator(".away")).to_contain_text(["You are offline"])
    expect(page.locator(".away, .clock-notice")).to_have_count(1)
    expect(page.locator(".clock.running")).to_have_text("0:00")
    ada.screenshots("clock-offline")
    bos_turn = wait_until(lambda: (f := bo.call("GET", f"/v1/matches/{match_id}"))["offers"] and f)
    tunnel.leave()

    expect(page.locator(".clock-notice")).to_contain_text("One more time-out in a row, and you are resigned.")
    expect(page.get_by_text("Your time ran out before that move arrived")).to_be_visible()
    expect(page.locator(".seats")).to_contain_text("time-out 1 of 2")
    ada.screenshots("clock-warning")

    move = {"move_number": bos_turn["move_number"], "move": bos_turn["offers"][0]}
    bo.call("POST", f"/v1/matches/{match_id}/moves", move)
    expect(page.locator(".result h2")).to_have_text("You ran out of time")
    expect(page.locator(".result .reason")).to_have_text("Ada ran out of time on the clock.")
    ada.screenshots("clock-ending")


def test_rulings_reach_the_pages_that_are_already_open(visit):
    director, ann, gus = visit("Director"), visit("Ann", phone=True), visit("Gus")
    address = new_event(director, ann, gus, rated=True, stages=[{"format": "swiss", "rounds": 1}])
    order(director, address, "start")
    (match,) = wait_until(lambda: ann.call("GET", "/v1/matches?mine=true")["matches"])
    ann.open_match(match["match_id"])
    ann.resign()
    expect(ann.page.locator(".result h2")).to_have_text("You resigned")
    gus.page.goto(f"/matches/{match['match_id']}/replay?step=2")
    expect(gus.page.locator(".theatre .turn")).to_contain_text("Gus wins")

    ranks = [1 if player["name"] == "Ann" else 2 for player in match["players"]]
    order(director, address, "rounds/1/tables/1/result", ranks=ranks)

    expect(ann.page.locator(".result h2")).to_have_text("You win")
    expect(ann.page.locator(".result .reason")).to_have_text(
        "A director corrected the result. As played: Gus wins."
    )
    expect(gus.page.locator(".theatre header")).to_contain_text("Ann wins")
    expect(gus.page.locator(".theatre .turn")).to_contain_text("Ann wins")
    ann.screenshots("ruling")
    gus.screenshots("ruling-replay")
    gus.page.goto("/matches")
    expect(gus.page.locator(".matches")).to_contain_text("You came 2nd")
    gus.screenshots("ruling-list")
    gus.page.goto(f"/players/{ann.player_id}")
    expect(gus.page.locator(".matches")).to_contain_text("A director corrected the result.")

    ann.button("About").click()
    expect(ann.page.locator(".facts")).to_contain_text("RatedYes")
    order(director, address, "rounds/1/tables/1/void")
    expect(ann.page.locator(".facts")).to_contain_text("RatedNo")


def test_a_withdrawn_player_is_told_so_while_the_others_play_on(visit, system):
    dan = visit("Dan", phone=True)
    match_id = dan.start_match("escape-pod", "bot:random", "bot:random", bot_pace_ms=10_000)

    direct(system, match_id, "ORDER_RESIGN", seat=0, cause="withdrawn")

    expect(dan.page.locator(".table-asked")).to_have_text("You were withdrawn. The others play on")
    expect(dan.page.locator(".seats .remark")).to_have_text("withdrawn")
    dan.screenshots("withdrawn")
    direct(system, match_id, "ORDER_CALL_OFF")
