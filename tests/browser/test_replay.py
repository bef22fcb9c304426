import re
import subprocess

from playwright.sync_api import expect

from tests.support.system import FARSIDE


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
    ada.screenshots("verified")
    _, *arguments = findings.locator("code").inner_text().split()
    assert "--seed-hash" in arguments
    checked = subprocess.run([*FARSIDE, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert checked.stdout.startswith("Verified: Deep Scan"), checked.stderr
