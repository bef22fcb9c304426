import asyncio
import json
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from farside.testing import SIZES
from loadtest.replay_page import ReplayPage, Visit
from tests.support.system import FARSIDE
from tests.support.tables import seated


def apart(coroutine):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.fixture(scope="module")
def long_match(system):
    """Its id. It has 162 steps, in four parts."""

    async def play():
        async with seated(system, game="celestial-bodies", options={"width": 16, "height": 16}) as table:
            await table.move_at_random(160)
            await table.clients[0].resign(table.match_id)
            return table.match_id

    return apart(play())


def replay_of_a_short_match(ada):
    """Its steps: the deal, two placings, Ada's deep scan of E1, the bot's turn, and Ada's resignation."""
    ada.start_match("deep-scan", "bot:random")
    ada.target("Start at planet E").click()
    ada.target("Scan E1 (unknown)").click()
    ada.target(re.compile("Deep scan E1")).click()
    expect(ada.page.locator(".table-head")).to_contain_text("Round 2")
    ada.resign()
    ada.page.get_by_role("link", name="Replay, with every secret").click()
    expect(ada.page.locator(".position")).to_contain_text("Step 1 of")


def test_a_replay_is_scrubbed_switched_between_seats_and_linked_to(visit):
    ada, stranger = visit("Ada"), visit()
    replay_of_a_short_match(ada)
    page, cubes = ada.page, ada.page.locator(".cube")
    expect(cubes).to_have_count(35)

    page.get_by_label("Step", exact=True).fill("4")
    ada.button("Ada").click()
    expect(ada.button("Ada")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("[data-region=news]")).to_contain_text("Canister E1 holds")
    assert 1 <= cubes.count() <= 3
    page.keyboard.press("ArrowLeft")
    expect(cubes).to_have_count(0)
    ada.button("Step on").click()
    for viewer in ("Public", "Random bot"):
        ada.button(viewer).click()
        expect(page.locator("[data-region=news]")).not_to_contain_text("holds")
        expect(page.locator("[data-region=news]")).to_contain_text("Ada looks inside canister E1.")
        expect(cubes).to_have_count(0)
    ada.screenshots("replay")

    ada.button("Side by side").click()
    expect(page).to_have_url(re.compile(r"\?step=4&viewer=1&beside=everything$"))
    stranger.page.goto(page.url)
    believed, truth = (stranger.page.locator(".pane").nth(pane) for pane in (0, 1))
    expect(truth.locator("h1")).to_have_text("Whole truth")
    expect(truth.locator(".cube")).to_have_count(35)
    expect(believed.locator(".cube")).to_have_count(0)
    expect(stranger.page.locator(".position")).to_contain_text("Step 4 of")
    stranger.screenshots("side-by-side")

    stranger.page.get_by_label("Speed").select_option("10")
    stranger.button("Play").click()
    expect(stranger.button("Show result")).to_have_count(2)
    stranger.button("Show result").last.click()
    expect(truth.locator(".result")).to_be_visible()
    expect(stranger.button("Play")).to_be_visible()


def test_the_download_verifies_in_the_page_and_offline(visit, tmp_path):
    ada = visit("Ada")
    replay_of_a_short_match(ada)

    ada.button("Share").click()
    with ada.page.expect_download() as download:
        ada.button("Download").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)

    findings = ada.page.locator(".notice.good")
    expect(findings).to_contain_text("the deal was fixed from then on")
    expect(ada.page.locator(".receipt.good")).to_be_visible()
    ada.screenshots("verified")
    _, *arguments = findings.locator("code").inner_text().split()
    assert "--seed-hash" in arguments
    checked = subprocess.run([*FARSIDE, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert checked.stdout.startswith("Verified: Deep Scan"), checked.stderr


def test_the_load_run_makes_the_requests_that_the_page_makes(visit, system, long_match):
    async def as_the_run_does():
        async with Visit(await ReplayPage.of(system.url, long_match)) as run:
            await run.open()
            return run.requests

    newcomer, made = visit(), []
    page = newcomer.page

    def note(request):
        # The service worker passes on the request for a page.
        if request.resource_type != "fetch" or not request.service_worker:
            made.append(f"{request.method} {request.url.removeprefix(system.url)}")

    newcomer.context.on("request", note)
    page.on(
        "websocket", lambda socket: socket.on("framesent", lambda text: made.append(json.loads(text)["call"]))
    )
    page.goto(f"{system.url}/matches/{long_match}/replay")
    expect(page.locator(".position")).to_have_text("Step 1 of 162")
    page.wait_for_load_state("networkidle")

    counts = Counter(each for each in made if each != "Ping")
    # The page asks again for as long as the first analysis of a match takes.
    if counts["GetAnalysis"]:
        counts["GetAnalysis"] = 1
    assert counts == Counter(apart(as_the_run_does()))


def test_a_long_replay_fetches_what_is_looked_at_and_keeps_its_whole_log(visit, long_match):
    ada, parts = visit(), []
    page, path = ada.page, f"/v1/matches/{long_match}/replay"
    page.on("request", lambda request: path in request.url and parts.append(request.url.split("/replay/")[1]))

    def shows(step):
        expect(page.locator(".position")).to_have_text(f"Step {step} of 162")
        expect(page.locator(".board")).to_have_attribute("data-frame", str(step))

    page.goto(f"/matches/{long_match}/replay?step=120")
    shows(120)
    ada.button("Log").click()
    frames = ada.call("GET", f"{path}?viewer=everything&limit=120")["frames"]
    expect(page.locator(".log li")).to_have_count(sum(len(each["frame"]["log"]) for each in frames))
    page.keyboard.press("Escape")
    assert parts == ["everything/2"]

    page.get_by_label("Step", exact=True).fill("45")
    shows(45)
    with page.expect_response(re.compile("everything/1$")):
        ada.button("Step on").click()
    ada.button("Public").click()
    expect(page.locator(".pane")).to_have_attribute("aria-busy", "false")
    assert parts == ["everything/2", "everything/0", "everything/1", "public/0"]
    ada.screenshots("long-replay")

    page.set_viewport_size(SIZES["phone"])
    page.goto(f"/matches/{long_match}/replay?step=99999999999&beside=0")
    shows(162)
    result, viewer = page.locator(".result"), page.get_by_role("combobox", name="Viewer")
    expect(result).to_be_hidden()
    expect(page.locator(".pane")).to_have_count(1)
    assert page.locator('[data-region="stage"]').bounding_box()["height"] >= 280
    assert page.locator("h1").evaluate("title => title.scrollWidth <= title.clientWidth")
    viewer.select_option("1")
    expect(viewer).to_have_value("1")
    expect(page.locator(".tab-row bdi")).to_have_count(2)
    expect(page.locator(".tab-row")).not_to_contain_text("You")
    expect(result).to_be_hidden()
    ada.button("Show result").click()
    expect(result).to_be_visible()
    ada.button("Step back").click()
    ada.button("Step on").click()
    expect(ada.button("Show result")).to_be_visible()
    expect(result).to_be_hidden()

    page.set_viewport_size({"width": 700, "height": 800})
    expect(page.locator(".switcher button")).to_have_count(8)
    for tab in page.locator(".switcher button").all():
        expect(tab).to_be_in_viewport(ratio=0.99)
