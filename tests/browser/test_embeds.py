"""A club's own site, on a second origin, that frames Farside's pages and fetches its answers."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from farside.testing.browser import CLUB_HOST
from tests.browser.events import new_event, order, play_round
from tests.support.accessibility import assert_accessible
from tests.support.browser import MARKUP


class ClubPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(f'<!doctype html><link rel="icon" href="data:,">{self.server.markup}'.encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(400)

    def log_message(self, *_):
        pass


@pytest.fixture
def club():
    """Another port of Farside's own host, so a browser gives a frame its usual storage and cookies."""
    with ThreadingHTTPServer(("127.0.0.1", 0), ClubPage) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def show(visitor, markup):
            server.markup = markup
            visitor.page.goto(f"http://{CLUB_HOST}:{server.server_port}/")
            return visitor.page.frame_locator("iframe")

        yield show
        server.shutdown()


def code_of(visitor):
    visitor.button("Embed").click()
    return visitor.page.get_by_label("Code to embed").input_value()


def test_an_events_pages_are_embedded_live_and_as_nobody(visit, club):
    ada = visit("Ada")
    event = new_event(
        ada, ada, MARKUP, "Cy", "Di", name='"Cup" <b>', in_person=True, stages=[{"format": "knockout"}]
    )
    order(ada, event, "start")
    codes = {}
    for page in ("bracket", "standings"):
        ada.page.goto(f"{event}/{page}?code=orbit")
        codes[page] = code_of(ada)
    assert "orbit" not in codes["standings"]
    assert_accessible(ada.page)
    ada.screenshots("embed-code")
    sent = []
    ada.page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    ada.page.on("request", lambda request: sent.append(request.url + str(request.headers)))

    frame = club(ada, codes["bracket"])
    expect(frame.locator(".bracket .tie.open")).to_have_count(2)
    play_round(ada, event)
    expect(frame.locator(".bracket .tie.open")).to_have_count(1)
    ada.screenshots("embed-bracket")
    frame = club(ada, codes["standings"])
    expect(frame.locator("tbody tr")).to_have_count(4)
    expect(frame.get_by_role("link", name=MARKUP)).to_be_visible()
    expect(frame.locator(".you, a:text('Desk')")).to_have_count(0)
    ada.screenshots("embed-standings")
    assert any("FollowEvent" in each for each in sent)
    assert not any(ada.guest["token"] in each or "/v1/session" in each for each in sent)

    with ada.context.expect_page() as opened:
        frame.get_by_role("link", name="Open in Farside").click()
    expect(opened.value.locator("tr.you")).to_be_visible()


def test_a_series_webhook_is_tried_and_its_table_is_embedded_live(visit, club):
    ada = visit("Ada")
    plan = {"name": "Season", "settings": {"game": "deep-scan"}}
    series = "/series/" + ada.call("POST", "/v1/series", plan)["series_id"]
    event = new_event(ada, "Bo", MARKUP, in_person=True)
    ada.call("POST", f"/v1{series}/events", {"event_id": event.split("/")[-1]})
    club(ada, "")
    # The club's site takes no POST.
    hook = ada.page.url.replace(CLUB_HOST, "127.0.0.1")
    ada.page.goto(series)
    ada.button("Webhook").click()
    ada.page.get_by_label("It belongs to").select_option("slack")
    ada.page.get_by_role("dialog").get_by_label("Address").fill(hook)
    ada.screenshots("webhook-form")
    ada.button("Save").click()
    ada.button("Close").click()
    ada.button("Send a test").click()
    expect(ada.page.get_by_text("The webhook is failing")).to_contain_text("Slack answered 400")
    ada.screenshots("webhook-series")

    frame = club(ada, code_of(ada))
    expect(frame.get_by_text("The season table begins")).to_be_visible()
    order(ada, event, "start")
    play_round(ada, event)
    expect(frame.locator("tbody .points")).to_have_text(["25", "18"])
    ada.screenshots("embed-series")


def test_a_players_own_match_is_embedded_as_the_public_sees_it(visit, club):
    ada, bo = visit("Ada"), visit("Bo")
    match_id = ada.start_match("deep-scan", bo)
    ada.button("About").click()
    frame = club(ada, code_of(ada))
    expect(frame.locator(".board")).to_be_visible()
    expect(frame.locator("[data-target], .seats .you")).to_have_count(0)
    ada.screenshots("embed-table")
    bo.call("POST", f"/v1/matches/{match_id}/resign", {})
    expect(frame.locator(".scores")).to_be_visible()

    ada.page.goto(f"/matches/{match_id}/replay")
    ada.button("Share").click()
    frame = club(ada, code_of(ada))
    expect(frame.locator(".position")).to_contain_text("Step 1 of 2")
    ada.screenshots("embed-replay")
    frame.get_by_role("button", name="Step on").click()
    frame.get_by_role("button", name="Show result").click()
    expect(frame.locator(".scores")).to_be_visible()

    request = {"game": "deep-scan", "players": [ada.player_id, bo.player_id], "private": True}
    private = ada.call("POST", "/v1/matches", request)["match_id"]
    frame = club(ada, f'<iframe src="{ada.origin}/embed/matches/{private}"></iframe>')
    expect(frame.get_by_role("alert")).to_have_text("This match is private.")


READ = """async ([event, token]) => {
  const tried = (url, options) => fetch(url, options).then((answer) => answer.json(), () => "blocked");
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
  const { body } = await fetch(`${event}/changes`, post);
  const stream = body.pipeThrough(new TextDecoderStream()).getReader();
  return {
    read: await tried(event),
    streamed: (await stream.read()).value,
    others: [
      await tried(event, { credentials: "include" }),
      await tried(event, { headers: { Authorization: `Bearer ${token}` } }),
      await tried(`${event}/enter`, post),
      await tried(new URL("/v1/session/restore", event), { method: "POST", credentials: "include" }),
    ],
  };
}"""


def test_a_clubs_script_reads_what_is_public_and_nothing_acts_for_its_visitor(visit, club):
    ada = visit("Ada")
    event = new_event(ada, ada)
    with ada.page.expect_response("**/v1/session/keep"):
        ada.page.goto(event)
    with ada.page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        club(ada, f'<iframe src="{ada.origin}{event}/desk"></iframe>')

    got = ada.page.evaluate(READ, [f"{ada.origin}/v1{event}", ada.guest["token"]])

    assert ada.context.cookies()
    assert (got["read"]["entrants"], got["read"]["you"], got["read"]["you_direct"]) == (1, None, False)
    assert "Club night" in got["streamed"]
    assert got["others"] == ["blocked"] * 4
    ada.errors[:] = [each for each in ada.errors if not any(w in each for w in ("CORS", "ERR_", "frame-anc"))]
