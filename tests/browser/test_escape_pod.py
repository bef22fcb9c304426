"""Escape Pod runs in real time, so one match has a player at each size of screen."""

import re

from playwright.sync_api import expect

from farside.games.escape_pod import EscapePod
from farside.games.escape_pod.events import Acted
from farside.games.escape_pod.moves import ThrowObstacle
from farside.games.escape_pod.state import Options, blank
from farside.games.kit import EVERYTHING, PUBLIC, replace
from farside.testing import game_table
from tests.support.accessibility import assert_accessible
from tests.support.system import wait_until

MARKUP = '<img src=x> {0} & "air"'
LONGEST = ("The ship's cat has gone to sleep on the controls, and nobody dares to wake her. " * 2)[:140]
# A moment is soon gone, so each is noted as it shows.
NOTE_MOMENTS = """element => {
  window.moments = [];
  const note = () => window.moments.push(element.textContent.trim());
  new MutationObserver(note).observe(element, { subtree: true, childList: true, characterData: true });
}"""
# How far a moment reaches out of the room between the result and the news, when it first shows with them.
NOTE_OVERLAP = """() => void (window.overlap = new Promise((resolve) => {
  const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
  const note = (moment, result) =>
    moment && result && resolve(Math.max(result.bottom - moment.top, moment.bottom - box(".table-news").top));
  const observer = new MutationObserver(() => note(box(".table-moment"), box(".table-ending")));
  observer.observe(document.body, { subtree: true, childList: true });
}))"""


def expect_moment(visitor, words):
    wait_until(lambda: words in " ".join(visitor.page.evaluate("window.moments")))


def region(visitor, name):
    return visitor.page.locator(f'[data-region="{name}"]')


def act(visitor, label):
    """One tap, or on a desktop the keyboard alone."""
    expect(visitor.target(label)).to_be_visible()
    seen = game_table.inspect(visitor)
    assert seen["faults"] == []
    target = next(each for each in seen["targets"] if each["label"] == label)
    if visitor.touch:
        visitor.page.touchscreen.tap(*target["point"])
    else:
        game_table.press(visitor, target)


def test_it_is_played_to_its_end_at_every_size_and_each_death_has_its_reason(visit):
    sizes = {"Ada": "phone", "Bo": "small", "Cleo": "tablet", "Dev": "desktop"}
    crew = [visit(name, size=size) for name, size in sizes.items()]
    match_id = crew[0].start_match("escape-pod", *crew[1:], options={"seconds": 300, "rearm_ms": 100})
    for visitor in crew[1:]:
        visitor.open_match(match_id)
    seat = crew[0].call("GET", f"/v1/matches/{match_id}")["view"]["current"]
    first, second, third, fourth = crew[seat:] + crew[:seat]
    for visitor in (second, third):
        region(visitor, "moment").evaluate(NOTE_MOMENTS)

    def play(visitor, *labels):
        for label in labels:
            before = visitor.page.locator(".own .full").count()
            act(visitor, label)
            expect(visitor.page.locator(".own .full")).to_have_count(before - 1)
            for each in crew:
                game_table.assert_fits(each)

    play(first, "Move to the pod")
    expect(region(first, "prompt")).to_contain_text("Your move")
    expect(first.page).to_have_title(re.compile("^● Your move"))
    second.page.get_by_label("Narration").fill(MARKUP)
    play(second, "Throw an obstacle")
    expect(first.page.locator(".narration q")).to_have_text(MARKUP)
    expect(first.target("Overcome an obstacle")).to_be_visible()
    first.page.get_by_role("button", name="Get in").dispatch_event("click")
    expect(region(first, "help")).to_have_text("An obstacle is in your way.")
    assert_accessible(first.page)
    play(first, "Overcome an obstacle", "Get in", "Launch now")
    act(first, f"Let {third.guest['name']} go next")

    expect(third.page.locator(".sabotage")).to_contain_text("spend a tank to take one of theirs")
    play(third, f"Destroy a tank of {second.guest['name']}")
    expect_moment(second, "You lose a tank")
    act(third, "Launch now, and die")
    third.button("Confirm").press("Enter")
    expect_moment(third, "You died The pod left before you reached it.")
    expect(region(third, "prompt")).to_contain_text("You are dead.")
    expect(third.page.locator(".table-head")).to_contain_text("2 more can escape")

    play(fourth, "Move to the pod", "Get in", "Launch now")
    play(second, "Move to the pod")
    act(second, "Launch now, and die")
    second.page.set_viewport_size(game_table.SIZES["small"])
    second.page.evaluate(NOTE_OVERLAP)
    second.button("Confirm").press("Enter")
    assert second.page.evaluate("window.overlap") < 1

    for visitor in crew:
        expect(visitor.page.locator(".result .scores tbody tr")).to_contain_text(
            ["escaped"] * 2 + ["died aboard"] * 2
        )
        expect(visitor.page.locator(".table-head")).to_contain_text("Blown up")
        game_table.assert_fits(visitor)


def crowded():
    thrown = Acted(3, ThrowObstacle(LONGEST))
    return replace(
        blank(Options(), 8),
        phase="turn",
        pod=3,
        tokens=6,
        place="at_pod",
        obstacles=(thrown,) * 3,
        last=thrown,
        tanks=(3, 1, 2, 1, 4, 4, 4, 3),
        fates=("aboard", "escaped", "dead", *["aboard"] * 5),
        deaths=(None, None, "blocked", *[None] * 5),
    )


def test_a_full_table_and_the_longest_narration_fit_every_screen(visit):
    ada = visit("Ada", size="phone")
    ada.page.goto("/")

    for viewer in (0, 2, PUBLIC, EVERYTHING):
        ada.show(EscapePod(), 8, crowded(), viewer)
        for size in game_table.SIZES.values():
            ada.page.set_viewport_size(size)
            game_table.assert_fits(ada)
            for part in (".narration q", ".crew"):
                expect(ada.page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_between_ships_the_board_counts_ships_and_escapes(visit):
    ada = visit("Ada", size="small")
    ada.page.goto("/")
    view = replace(
        crowded(),
        options=Options(everyone_starts=True),
        phase="wrecked",
        obstacles=(),
        ship=3,
        to_start=(1, 2, 3, 4, 5),
        escapes=(2, 1, 0, 3, 0, 0, 1, 1),
    )
    ada.show(EscapePod(), 8, view, 0)

    expect(ada.page.locator(".table-head")).to_contain_text("Ship 3 of 8")
    expect(ada.page.locator(".narration")).to_contain_text("goes first on the next")
    expect(ada.page.locator(".air").first).to_have_attribute("aria-label", re.compile("2 escapes so far"))
    game_table.assert_fits(ada)
    assert_accessible(ada.page)
