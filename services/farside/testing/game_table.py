"""Plays a game at the table as a person would, and checks the screen at every step. See docs/boards.md."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playwright.sync_api import Locator, ViewportSize

    from farside.testing.browser import Visitor

Target = dict[str, Any]
Choose = Callable[[list[Target], random.Random], Target | None]

SIZES: dict[str, ViewportSize] = {
    "phone": {"width": 360, "height": 640},
    "tablet": {"width": 768, "height": 1024},
    "desktop": {"width": 1280, "height": 800},
    "small": {"width": 375, "height": 553},
    "sideways": {"width": 667, "height": 331},
}
TESTED_SIZES = ("phone", "tablet", "desktop")
_INSPECT = (
    (Path(__file__).parent / "game_table.js")
    .read_text("utf-8")
    .partition("export default ")[2]
    .rstrip("; \n")
)
_FOCUSED = "() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.innerText"


def is_touched(size: str) -> bool:
    return size != "desktop"


def inspect(visitor: Visitor, until: str | None = None) -> Any:
    """Waits for a step or the end. Gives `{"done", "targets", "confirm", "faults"}`."""
    return visitor.page.evaluate(_INSPECT, [until, visitor.wait_ms])


def assert_fits(visitor: Visitor) -> None:
    """The checks of one step, on the screen as it is now."""
    faults = inspect(visitor, "*")["faults"]
    assert not faults, f"At {visitor.page.viewport_size}: {faults}"


def play_to_end(
    visitor: Visitor,
    choose: Choose | None = None,
    *,
    seed: int = 1,
    steps_max: int = 600,
    keyboard: bool = False,
    each_step: Callable[[int], object] | None = None,
    until: str = ".result",
    checked: bool = True,
) -> list[str]:
    """Plays offered targets until `until` shows, and gives the labels that were chosen.

    `choose(targets, dice)` picks one of the `{"kind", "label", "pressed"}`, or None to leave it to chance,
    which favours those that play a move. `each_step(number)` is called before each choice, and at the end.
    """
    dice = random.Random(seed)
    chosen: list[str] = []
    while len(chosen) < steps_max:
        seen = inspect(visitor, until)
        if each_step and not seen["confirm"]:
            each_step(len(chosen))
        assert not visitor.errors, visitor.errors
        assert not (checked and seen["faults"]), (
            f"At {visitor.page.viewport_size}, after {chosen[-3:]}: {seen['faults']}"
        )
        if seen["done"]:
            return chosen
        target = seen["confirm"]
        if not target:
            weights = [3 if each["kind"] == "play" else 1 for each in seen["targets"]]
            target = (choose and choose(seen["targets"], dice)) or dice.choices(seen["targets"], weights)[0]
            chosen.append(target["label"])
        (press if keyboard else _touch)(visitor, target)
    raise AssertionError(f"No end after {steps_max} steps. The last were: {chosen[-10:]}")


def _touch(visitor: Visitor, target: Target) -> None:
    page = visitor.page
    # A target on a zoomed map may need panning to.
    point = target["point"] or page.evaluate("index => window.panToTarget(index)", target["index"])
    assert point, f"{target['label']} can't be touched"
    (page.touchscreen.tap if visitor.touch else page.mouse.click)(*point)


def touch(visitor: Visitor, locator: Locator) -> None:
    """Touches an element where nothing covers it, once `inspect` has run."""
    point = locator.evaluate("element => window.panTo(element)")
    assert point, f"{locator.get_attribute('aria-label')} can't be touched"
    _touch(visitor, {"point": point})


def press(visitor: Visitor, target: Target, tries_max: int = 40) -> None:
    """Reaches the target with Tab, and presses Enter. It uses no pointer, and sets no focus."""
    keyboard = visitor.page.keyboard
    for _ in range(tries_max):
        ahead = visitor.page.evaluate("index => window.tabsToTarget(index)", target["index"])
        if ahead is None:
            return  # Another seat's move has taken it away.
        if not ahead:
            keyboard.press("Enter")
            return
        for _ in range(abs(ahead)):
            keyboard.press("Tab" if ahead > 0 else "Shift+Tab")
    raise AssertionError(
        f"Tab doesn't reach {target['label']}. It stops at {visitor.page.evaluate(_FOCUSED)}."
    )


def play_at_every_size(
    visit: Callable[..., Visitor],
    game: str,
    *others: Visitor | str,
    choose: Choose | None = None,
    sizes: Sequence[str] = TESTED_SIZES,
    **request: Any,
) -> list[Visitor]:
    """A whole match at each size, each with its own deal. Gives the visitors, at their results."""
    visitors = []
    for deal, size in enumerate(sizes):
        visitors.append(visitor := visit("Ada", size=size))
        visitor.start_match(game, *others, deal=deal, **request)
        play_to_end(visitor, choose, seed=deal + 1)
    return visitors


def play_by_keyboard(
    visit: Callable[..., Visitor],
    game: str,
    *others: Visitor | str,
    choose: Choose | None = None,
    **request: Any,
) -> Visitor:
    visitor = visit("Ada")
    visitor.start_match(game, *others, **request)
    play_to_end(visitor, choose, keyboard=True)
    return visitor
