"""Who sees what, in separate browsers: players, spectators and casters."""

import json
import re

from playwright.sync_api import expect

DEALT = re.compile(r"New in (\w+)'s hand")


def record_frames(visitor):
    """Every frame that reaches this browser, whether or not the page shows it."""
    frames = []

    def heard(text):
        if "view" in (item := json.loads(text).get("item", {})):
            frames.append(item)

    visitor.page.on("websocket", lambda socket: socket.on("framereceived", heard))
    return frames


def hands_in(frames):
    return {seat for frame in frames for seat, hand in enumerate(frame["view"]["hands"]) if hand}


def deal(ada, bo):
    """Both start at planet E, and Ada looks inside E1."""
    ada.target("Start at planet E").click()
    bo.target("Start at planet E").click()
    ada.target("Scan E1 (unknown)").click()
    ada.target(re.compile("Deep scan E1")).click()


def test_two_players_and_a_spectator_see_only_their_own_secrets(visit):
    ada, bo, spectator = everyone = visit("Ada"), visit("Bo"), visit()
    frames = [record_frames(each) for each in everyone]
    match_id = ada.start_match("deep-scan", bo)
    bo.open_match(match_id)
    bots = ada.call(
        "POST", "/v1/matches", {"game": "deep-scan", "players": ["bot:random"] * 2, "bot_pace_ms": 5000}
    )
    spectator.page.goto("/watch")
    listed = spectator.page.locator(f'a[href="/matches/{match_id}"]')
    expect(listed).to_be_visible()
    newer = spectator.page.locator(f'a[href="/matches/{bots["match_id"]}"]')
    assert listed.evaluate(
        "(a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING", newer.element_handle()
    )
    spectator.screenshots("watch")
    listed.click()

    deal(ada, bo)

    for visitor, heard, name, seats in zip(
        everyone, frames, ({"Ada"}, {"Bo"}, set()), ({0}, {1}, set()), strict=True
    ):
        log = visitor.page.get_by_role("log")
        expect(log).to_contain_text("Ada looks inside canister E1.")
        assert set(DEALT.findall(log.inner_text())) == name
        assert hands_in(heard) == seats
        knows = visitor is ada
        assert any(heard[-1]["view"]["cubes"]) == bool(visitor.page.locator(".cube").count()) == knows
    expect(spectator.page.locator("[data-target=play]")).to_have_count(0)
    spectator.page.set_viewport_size({"width": 360, "height": 640})
    is_whole = "line => line.scrollWidth <= line.clientWidth && line.scrollHeight <= line.clientHeight + 2"
    assert spectator.page.locator(".table-head p").evaluate(is_whole)
    spectator.screenshots("spectator")


def test_no_second_role_shows_a_player_more_of_a_running_match(visit):
    ada, bo = visit("Ada"), visit("Bo")
    frames = record_frames(ada)
    match_id = ada.start_match("deep-scan", bo)
    bo.open_match(match_id)
    deal(ada, bo)

    for query in ("", "?viewer=1", "?viewer=everything"):
        ada.page.goto(f"/matches/{match_id}/replay{query}")
        expect(ada.page.get_by_role("alert")).to_contain_text("its secrets are still secret")
    ada.page.goto(f"/matches/{match_id}/cast?viewer=1")
    expect(ada.page).to_have_url(f"/matches/{match_id}")
    expect(ada.page.locator(".board")).to_be_visible()
    assert hands_in(frames) == {0}

    frames.clear()
    ada.page.goto(f"/matches/{match_id}/plain")
    expect(ada.page.locator(".board")).to_be_visible()
    assert frames
    assert not hands_in(frames)
    ada.screenshots("plain")


def test_a_caster_pauses_rewinds_and_switches_seats(visit):
    ada, bo, caster = visit("Ada"), visit("Bo"), visit("Cy")
    match_id = ada.start_match("deep-scan", bo, casters=[caster.player_id], delay_s=0.3)
    expect(ada.page.locator(".notice")).to_contain_text("Cast by Cy, who can see every secret")
    bo.open_match(match_id)
    caster.open_match(match_id)
    page, position = caster.page, caster.page.locator(".position")

    deal(ada, bo)
    expect(position).to_have_text("Step 4 of 4")
    expect(page.locator(".cube")).to_have_count(35)
    caster.screenshots("cast")

    caster.button("Pause").click()
    bo.target("Research: draw a card").click()
    expect(position).to_have_text("Step 4 of 5")
    caster.button("Step back").click()
    caster.button("Bo").click()
    expect(page.locator(".cube")).to_have_count(0)
    expect(page.locator(".nav-card")).to_have_count(5)

    caster.button("Back to live").click()
    bo.target("Research: draw a card").click()
    expect(position).to_have_text("Step 6 of 6")
    expect(page.locator(".nav-card")).to_have_count(8)


def test_a_spectator_is_told_of_the_delay_and_sees_nothing_before_it(visit):
    ada, spectator = visit("Ada"), visit()
    match_id = ada.start_match("deep-scan", "bot:random", delay_s=600)

    spectator.page.goto(f"/matches/{match_id}")

    expect(spectator.page.get_by_text("Watching 10 min behind")).to_be_visible()
    expect(spectator.page.get_by_text("Its start will appear here")).to_be_visible()
