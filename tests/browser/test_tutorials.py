"""The guided first matches: each is played on a phone by touching what glows."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from farside.games.registry import rulebook
from farside.testing import game_table
from tests.support.accessibility import assert_accessible
from tests.support.games import OUR_GAMES

TAUGHT = [game for game in OUR_GAMES if rulebook(game).game.tutorial]
TAPS_IN_A_STEP_MAX = 20
# What is watched between steps passes at once.
_HURRY = "{ const wait = setTimeout; window.setTimeout = (act, ms) => wait(act, ms <= 1100 ? 0 : ms); }"
_LOOK = """async () => {
  const table = document.querySelector(".game-table");
  while (!table.dataset.step) await new Promise(requestAnimationFrame);
  const coach = table.querySelector('[data-region="coach"]');
  const [box, faults] = [coach?.getBoundingClientRect(), []];
  if (coach && coach.scrollHeight > coach.clientHeight) faults.push("the coach is cut short");
  if (coach && !coach.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 8))) {
    faults.push("the coach is covered");
  }
  if (table.querySelector('button[data-pointed=""][data-target=play]')) faults.push("a refused button glows");
  if (table.querySelector("[data-typing]:enabled")) faults.push("typed words would be lost");
  const asked = table.querySelector(".table-asked").textContent;
  if (coach && !/Step [0-9]|Choose what glows/.test(asked)) faults.push(`the prompt differs: ${asked}`);
  return { step: Number(table.dataset.step), faults };
}"""
_ABSENT = """async (names) => {
  const { named } = await import(new URL("table/pointer.js", document.querySelector("[type=module]").src));
  const table = document.querySelector(".game-table");
  return names.filter((name) => !named(table, name).some((each) => each.getClientRects().length));
}"""


def learner(visit, address, size="phone"):
    visitor = visit(size=size)
    visitor.page.add_init_script(_HURRY)
    visitor.page.goto(address)
    return visitor


def coach(visitor):
    return visitor.page.locator('[data-region="coach"]')


def follow_the_glow(visitor, number):
    """Touches what glows until the step is done."""
    for _ in range(TAPS_IN_A_STEP_MAX):
        if visitor.page.evaluate(_LOOK)["step"] != number:
            return
        seen = game_table.inspect(visitor, "*")
        assert not seen["faults"], f"Step {number}: {seen['faults']}"
        target = visitor.page.locator("[data-confirm], .coach-next")
        if not target.count():
            target = visitor.page.locator('[data-pointed="next"][data-target]')
            assert target.count(), f"Step {number}: nothing glows among {seen['targets']}"
        game_table.touch(visitor, target.first)
    raise AssertionError(f"Step {number} isn't done after {TAPS_IN_A_STEP_MAX} taps.")


@pytest.mark.parametrize("game", TAUGHT)
def test_a_newcomer_plays_it_on_a_phone(visit, game):
    cadet = learner(visit, f"/games/{game}/learn", os.environ.get("SIZE", "phone"))
    expect(coach(cadet)).to_be_visible()

    for number, step in enumerate(rulebook(game).game.tutorial.steps, 1):
        seen = cadet.page.evaluate(_LOOK)
        if folder := os.environ.get("SCREENSHOTS"):
            cadet.page.screenshot(path=Path(folder) / f"learn-{game}-{number:02}.png")
        assert seen == {"step": number, "faults": []}
        assert not cadet.page.evaluate(_ABSENT, list(step.point)), f"Step {number} points at nothing"
        follow_the_glow(cadet, number)

    expect(cadet.page.locator(".result .primary")).to_be_in_viewport()
    assert cadet.page.evaluate("localStorage['farside.me']") is None


def test_another_move_is_answered_kindly_and_steps_can_be_skipped_and_undone(visit):
    cadet = learner(visit, "/games/deep-scan/learn")
    page, said = cadet.page, cadet.page.locator('[data-region="help"]')

    expect(cadet.button("Next")).to_be_focused()
    cadet.target("Start at planet E").tap()
    expect(said).to_contain_text("press Next")
    cadet.button("Next").tap()
    cadet.target("Start at planet A").tap()
    expect(said).to_have_text("Any planet would do in a real match. Today, start at E.")
    assert_accessible(page)
    cadet.button("Skip this step").tap()
    expect(coach(cadet)).to_contain_text("Deep scan E1.")

    page.locator('[data-piece="planet-0"]').tap()
    expect(said).to_contain_text("up, down, left or right")
    cadet.target("Scan E2 (unknown)").tap()
    expect(cadet.button("Back")).to_have_attribute("data-pointed", "next")
    expect(page.locator('[data-pointed="next"]')).to_have_count(1)

    page.reload()
    expect(coach(cadet)).to_contain_text("Deep scan E1.")
    cadet.button("Previous step").tap()
    expect(coach(cadet)).to_contain_text("Put your ship")
    expect(page.locator('[data-piece="ship-0"]')).to_have_count(0)


def test_it_is_offered_until_it_is_known_and_ends_in_a_real_match(visit):
    cadet = learner(visit, "/")
    page, offer = cadet.page, cadet.page.get_by_role("link", name="Learn by playing")

    offer.tap()
    expect(page).to_have_url(re.compile("/games/deep-scan/learn$"))
    page.goto("/games/deep-scan")
    expect(offer).to_be_visible()
    assert_accessible(page)
    page.goto("/games/deep-scan/learn?step=99")
    cadet.button("Play a bot").tap()
    expect(cadet.target("Start at planet A")).to_be_visible()
    expect(page).to_have_url(re.compile("/matches/"))
    expect(page.locator(".seats")).to_contain_text("Novice bot")

    page.goto("/games/deep-scan")
    expect(page.get_by_role("link", name="Guided match")).to_be_visible()
    expect(offer).to_have_count(0)


def test_an_invitation_offers_it_and_is_come_back_to(visit):
    ada = visit("Ada")
    match = ada.call("POST", "/v1/matches", {"game": "deep-scan", "players": [ada.player_id, "open"]})
    cadet = learner(visit, f"/join/{match['invitation']}")

    cadet.page.get_by_label("Your name").fill("Ivy")
    cadet.page.get_by_role("link", name="Learn by playing").tap()
    cadet.page.get_by_role("link", name="Leave").tap()
    cadet.button("I know it").tap()

    expect(cadet.page.get_by_label("Your name")).to_have_value("Ivy")
    expect(cadet.button("Take a seat")).to_be_visible()
    expect(cadet.page.locator(".tutorial-offer")).to_have_count(0)
