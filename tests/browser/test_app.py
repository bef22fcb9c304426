"""The site as an app: installing it, pushes, and a guest who outlasts the browser's storage."""

import json
import re
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from farside.store import keys
from farside.testing import game_table
from farside.testing.browser import WAIT_MS_MAX
from tests.browser.events import new_event
from tests.support.accessibility import assert_accessible
from tests.support.plain_http import call
from tests.support.push import push_service
from tests.support.system import wait_until
from tests.support.tables import store_of

# The browser's own would ask its maker's push service. This one gives a subscription to the tests' service.
SUBSCRIBE = """(given) => {
  const held = () => localStorage.subscribed && {
    endpoint: given.endpoint, toJSON: () => given, unsubscribe: async () => delete localStorage.subscribed };
  PushManager.prototype.getSubscription = async () => held() || null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.subscribed = applicationServerKey;
    return held();
  };
}"""
NOTIFICATIONS = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, body }) => [title, body])"""
# Only a real tap lets a worker focus or open a window, so those two are noted instead.
TAP = """async (path) => {
  const done = [];
  WindowClient.prototype.focus = async () => done.push("focus");
  clients.openWindow = async (address) => done.push(address);
  const [notification] = await registration.getNotifications({ tag: path });
  const event = new NotificationEvent("notificationclick", { notification });
  await new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })));
  return done;
}"""
POST = """([address, mode]) =>
  fetch(address, { method: "POST", credentials: "include", mode }).then((got) => got.text(), () => "")"""


@pytest.fixture
def phone(browser, system, tmp_path):
    """A guest's page in the whole Chromium, with a profile: the headless shell can't install or notify."""
    context = browser.browser_type.launch_persistent_context(
        tmp_path,
        executable_path=shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome"),
        channel="chromium",
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
        base_url=system.url,
        viewport=game_table.SIZES["phone"],
        reduced_motion="reduce",
    )
    context.set_default_timeout(WAIT_MS_MAX)
    page, errors = context.pages[0], []
    context.on("weberror", lambda error: errors.append(error.error))
    page.guest = call(system.url, "POST", "/v1/guests", {"name": "Ada"}) | {"name": "Ada"}
    page.goto("/")
    page.evaluate("(guest) => localStorage.setItem('farside.me', guest)", json.dumps(page.guest))
    yield page
    context.close()
    assert not errors


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_it_installs_keeps_no_copy_and_says_when_it_is_offline(phone, system):
    devtools = phone.context.new_cdp_session(phone)

    def errors():
        return [
            each["errorId"] for each in devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        ]

    phone.goto("/healthz")
    assert "no-manifest" in errors()
    phone.goto("/account")
    phone.evaluate("navigator.serviceWorker.ready")
    assert errors() == []
    manifest = devtools.send("Page.getAppManifest")
    assert manifest["errors"] == []
    icons = [icon["src"] for icon in json.loads(manifest["data"])["icons"]]
    for icon in (*icons, phone.locator("[rel=apple-touch-icon]").get_attribute("href")):
        assert phone.request.get(icon).headers["content-type"] == "image/png"
    assert phone.request.get("/service-worker.js").headers["cache-control"] == "no-cache"

    assert phone.reload().from_service_worker
    assert phone.evaluate("caches.keys()") == []
    phone.context.set_offline(True)
    phone.goto("/matches")
    expect(phone.get_by_role("heading")).to_have_text("Farside can't be reached")
    phone.context.set_offline(False)
    expect(phone.get_by_role("heading", name="My matches")).to_be_visible()


def test_a_push_is_offered_sent_shown_and_opened(phone, system, visit):
    bo, token = visit("Bo"), phone.guest["token"]
    devtools, registrations = phone.context.new_cdp_session(phone), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda news: registrations.extend(news["registrations"])
    )
    devtools.send("ServiceWorker.enable")

    def deliver(message):
        target = {"origin": system.url, "registrationId": registrations[0]["registrationId"]}
        devtools.send("ServiceWorker.deliverPushMessage", target | {"data": json.dumps(message)})
        wait_until(lambda: [message["title"], message["body"]] in phone.evaluate(NOTIFICATIONS))

    def subscribed():
        return call(system.url, "GET", "/v1/account/push", token=token)["endpoint"]

    with push_service() as new_device:
        device = new_device()
        phone.add_init_script(
            f"({SUBSCRIBE})({json.dumps({'endpoint': device.endpoint, 'keys': device.keys})})"
        )
        phone.context.grant_permissions(["notifications"])
        event = new_event(bo, bo, in_person=True)
        call(system.url, "POST", f"/v1{event}/enter", {}, token)
        players = [phone.guest["player_id"], bo.player_id]
        match = (
            "/matches/"
            + bo.call("POST", "/v1/matches", {"game": "deep-scan", "players": players})["match_id"]
        )

        phone.goto(match)
        expect(phone.get_by_text("Hear when it is your move?")).to_be_visible()
        assert_accessible(phone)
        phone.goto(event)
        button(phone, "Notify me").click()
        expect(phone.get_by_text("Hear when your table is ready?")).to_be_hidden()
        assert subscribed() == device.endpoint

        bo.call("POST", f"/v1{event}/desk/start", {})
        key = phone.evaluate("localStorage.subscribed")
        message = next(each for each in iter(lambda: device.next(key), None) if each["path"] == event)
        assert message["body"].startswith("Play at table 1")
        deliver(message)
        (worker,) = phone.context.service_workers
        assert worker.evaluate(TAP, event) == ["focus"]

        deliver({"title": "Deep Scan", "body": "It's your move.", "path": match})
        assert worker.evaluate(TAP, match) == ["focus"]
        expect(phone.locator(".board")).to_be_visible()
        deliver(message)
        assert worker.evaluate(TAP, event) == [event], "A page that is at a table stays there."

        deliver({"title": "Deep Scan", "body": "Time is running low.", "path": match})
        phone.reload()
        wait_until(lambda: not phone.evaluate(NOTIFICATIONS), "the table to clear its notification")

        with store_of(system) as store:
            match_id = match.rpartition("/")[2]
            quiet = keys.keys_of(match_id).quiet(match_id, players[0])

            # A push sets a longer quiet than looking does.
            until_ms = wait_until(
                lambda: 15 < (ms := int(store.get(quiet) or 0)) / 1000 - time.time() <= 45 and ms
            )
            phone.evaluate("""Object.defineProperty(document, "hidden", { value: true });
                document.dispatchEvent(new Event("visibilitychange"))""")
            wait_until(lambda: int(store.get(quiet)) < until_ms)

        phone.goto("/account")
        button(phone, "Turn notifications off").click()
        expect(button(phone, "Turn notifications on")).to_be_enabled()
        assert (subscribed(), phone.evaluate("localStorage.subscribed")) == ("", None)

        # The guest's token stays good, for the way back, but their pushes must not come to someone else.
        button(phone, "Turn notifications on").click()
        expect(button(phone, "Turn notifications off")).to_be_enabled()
        phone.goto(bo.call("POST", "/v1/links", {})["url"])
        button(phone, "Sign in").click()
        expect(button(phone, "Turn notifications on")).to_be_visible()
        wait_until(lambda: not subscribed())


def test_the_switch_says_why_it_cannot_work(visit, system):
    ada = visit("Ada", size="phone")
    ada.page.goto("/account")
    expect(ada.page.get_by_text("Notifications need HTTPS")).to_be_visible()
    assert_accessible(ada.page)

    ada.page.goto(system.url)
    ada.page.evaluate("(guest) => localStorage.setItem('farside.me', guest)", json.dumps(ada.guest))
    ada.page.add_init_script("Object.defineProperty(Notification, 'permission', { value: 'denied' })")
    ada.page.goto(f"{system.url}/account")
    expect(ada.page.get_by_text("Notifications are blocked for this site")).to_be_visible()

    ada.page.add_init_script(
        "delete window.PushManager; Object.defineProperty(navigator, 'userAgent', { value: 'iPhone' })"
    )
    ada.page.reload()
    expect(ada.page.get_by_text("only once Farside is on its Home Screen")).to_be_visible()
    expect(ada.page.get_by_text("Add to Home Screen", exact=True)).to_be_visible()


def held_token(visitor):
    return "".join(cookie["value"] for cookie in visitor.context.cookies())


def after_a_purge(visitor):
    """The name in the site's header."""
    visitor.page.evaluate("localStorage.clear()")
    visitor.page.goto("/matches")
    expect(visitor.page.get_by_role("heading", name="My matches")).to_be_visible()
    return visitor.page.locator(".masthead .account").inner_text()


def test_a_guest_outlasts_a_purge_and_the_cookie_follows_who_is_signed_in(visit):
    ada, bo = visit("Ada"), visit("Bo")
    ada.page.goto("/")
    wait_until(lambda: held_token(ada) == ada.guest["token"])
    assert ada.page.evaluate("document.cookie") == ""
    assert after_a_purge(ada) == "Ada"

    bo.call("POST", "/v1/accounts", {"username": bo.player_id[1:], "password": "correct horse"})
    ada.page.goto(bo.call("POST", "/v1/links", {})["url"])
    ada.button("Sign in").click()
    wait_until(lambda: held_token(ada) != ada.guest["token"])
    assert after_a_purge(ada) == "Bo"

    ada.page.goto("/account")
    ada.button("Sign out").click()
    wait_until(lambda: not ada.context.cookies())
    assert after_a_purge(ada) == "Sign in"


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<title>Next door</title><body>")

    def log_message(self, *_):
        pass


def test_a_page_on_another_port_can_neither_read_nor_erase_the_cookie(visit):
    ada = visit("Ada")
    ada.page.goto("/")
    wait_until(lambda: held_token(ada))
    with ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        ada.page.goto(re.sub(r"\d+$", str(server.server_port), ada.origin))
        server.shutdown()

    for what in ("restore", "keep"):
        address = f"{ada.origin}/v1/session/{what}"
        assert ada.page.evaluate(POST, [address, "cors"]) == ""
        with ada.page.expect_response(address) as answer:
            assert ada.page.evaluate(POST, [address, "no-cors"]) == ""
        assert answer.value.status == 403

    assert (ada.page.evaluate("document.cookie"), held_token(ada)) == ("", ada.guest["token"])
    ada.errors[:] = [each for each in ada.errors if not re.search("CORS|Failed to load", each)]
