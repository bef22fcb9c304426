"""Drives the site in Chromium. The fixtures are in plugin.py."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from re import Pattern
from typing import Any, Literal, Self

from playwright.sync_api import Browser, Locator, Playwright, ViewportSize, expect

from farside.games.kit import EVERYTHING, PUBLIC
from farside.games.kit.game import AnyGame
from farside.games.referee.rulebook import to_json
from farside.testing import game_table
from farside.testing.calls import call, dealt_match
from farside.testing.system import System

WAIT_MS_MAX = int(os.environ.get("BROWSER_WAIT_MS", 60_000))
WIDE, NARROW = ViewportSize(width=1280, height=800), ViewportSize(width=360, height=740)
LOOKS: tuple[Literal["light", "dark"], ...] = ("light", "dark")
# Browsers trust localhost. Under another name they withhold what they withhold on a club's Wi-Fi.
CLUB_HOST = "club.test"
# The headless shell opens a page in far less time than the whole browser.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
NAMES = ["Ada", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus", "Hana"]
# Playwright's `storage_state` would start a renderer just for this. A purge of storage must stay one.
_SIGN_IN = """([site, guest]) => {
  if (window !== top || origin !== site || localStorage.length || sessionStorage.visited) return;
  sessionStorage.visited = true;
  localStorage.setItem("farside.me", JSON.stringify(guest));
}"""
_SHOW = """async ([id, match, frame, viewer]) => {
  const from = (path) => import(new URL(path, document.querySelector("script[type=module]").src));
  const [{ Table }, { loadBoard }, { gameCalled }] = await Promise.all(
    ["table/table.js", "board/load.js", "shell/games.js"].map(from));
  const game = await gameCalled(id);
  const table = new Table(game, await loadBoard(game), { play: (move) => { window.sent = move; } });
  document.body.classList.add("at-table");
  document.body.replaceChildren(document.createElement("main"));
  document.body.firstChild.append(table.element);
  const still = { frame: 1, events: [], log: [], waiting_for: frame.offers.length ? [frame.seat] : [] };
  const blank = { clocks: [], remarks: [], resigned: [], timers: {}, result: null };
  const shown = { ...still, ...blank, ...frame };
  table.show(match, shown, [], viewer);
  // Only a frame that follows another has moments.
  if (shown.events.length) table.show(match, { ...shown, frame: 2 }, [], viewer);
}"""


def launch(playwright: Playwright) -> Browser:
    """The system's Chromium, or else Playwright's own, which is fetched if it is missing."""
    found = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not found and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    expect.set_options(timeout=WAIT_MS_MAX)
    flags = [f"--host-resolver-rules=MAP {CLUB_HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    return playwright.chromium.launch(executable_path=found, args=flags)


class Visitor:
    """One person's browser, with storage of its own. With a name, they are already a guest."""

    wait_ms = WAIT_MS_MAX

    def __init__(
        self,
        browser: Browser,
        url: str,
        name: str | None = None,
        *,
        system: System | None = None,
        phone: bool = False,
        dark: bool = False,
        zone: str = "UTC",
        size: str | None = None,
        motion: bool = False,
    ) -> None:
        self.touch = game_table.is_touched(size) if size else phone
        self.url, self.system = url, system
        self.errors: list[str] = []
        self.guest: Any = call(url, "POST", "/v1/guests", {"name": name}) | {"name": name} if name else None
        self.origin = url.replace("127.0.0.1", CLUB_HOST)
        self.context = browser.new_context(
            base_url=self.origin,
            viewport=game_table.SIZES[size] if size else NARROW if phone else WIDE,
            has_touch=self.touch,
            color_scheme="dark" if dark else "light",
            locale="en-US",
            timezone_id=zone,
            reduced_motion="no-preference" if motion else "reduce",
        )
        if self.guest:
            self.context.add_init_script(f"({_SIGN_IN})({json.dumps([self.origin, self.guest])})")
        self.context.set_default_timeout(WAIT_MS_MAX)
        self.context.on(
            "console", lambda line: self.errors.append(line.text) if line.type == "error" else None
        )
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.page = self.context.new_page()

    @property
    def player_id(self) -> str:
        return str(self.guest["player_id"])

    def call(self, method: str, path: str, body: object = None) -> Any:
        """The HTTP API, as this person."""
        return call(self.url, method, path, body, self.guest and self.guest["token"])

    def start_match(self, game: str, *others: "Visitor | str", deal: int = 0, **request: Any) -> str:
        """Takes seat 0 and opens the match. `others` are visitors, or ids such as "bot:random".

        The deal is the same on every run. A hosted bot's choices aren't, so assert nothing that they decide.
        """
        request |= {"game": game, "players": [getattr(each, "player_id", each) for each in (self, *others)]}
        if self.system:
            match_id = dealt_match(self.system, deal, **request)
        else:
            match_id = self.call("POST", "/v1/matches", request)["match_id"]
        self.open_match(match_id)
        return match_id

    def open_match(self, match_id: str) -> None:
        self.page.goto(f"/matches/{match_id}")
        expect(self.page.locator(".board")).to_be_visible()

    def show(self, game: AnyGame, seats: int, view: Any, viewer: int, events: Sequence[Any] = ()) -> Self:
        """Puts a board alone on the open page, with the rules' own offers. A move lands in `window.sent`."""
        seat = None if viewer < 0 else viewer
        offers = [] if seat is None else game.offer(view, seat)
        frame = {"view": view, "seat": seat, "move_number": 0, "offers": offers, "events": events}
        frame = json.loads(to_json(frame))
        role = {PUBLIC: "public", EVERYTHING: "everything"}.get(viewer, "seat")
        match = {"players": [{"name": name} for name in NAMES[:seats]], "rules_version": game.version}
        self.page.evaluate(_SHOW, [game.id, match, frame, role])
        return self

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def resign(self) -> None:
        self.button("Menu").click()
        self.button("Resign").click()
        self.button("Yes, resign").click()
        expect(self.page.locator(".result")).to_be_visible()

    def target(self, label: str | Pattern[str]) -> Locator:
        """The board's target with this label: a whole string, or a compiled pattern."""
        # The mouse comes from elsewhere, so that a click straight after another is no double click.
        self.page.mouse.move(1, 1)
        offered = self.page.locator('.game-table[aria-busy="false"] [data-target]')
        return offered.and_(self.page.get_by_label(label, exact=True)).first

    def screenshots(self, name: str) -> None:
        """Checks that the page fits a phone. With SCREENSHOTS=FOLDER, saves it in each size and look."""
        page, size, folder = self.page, self.page.viewport_size or WIDE, os.environ.get("SCREENSHOTS", "")
        viewports = {"wide": WIDE, "narrow": NARROW} if folder else {"narrow": NARROW}
        for width, viewport in viewports.items():
            page.set_viewport_size(viewport)
            for look in LOOKS if folder else ():
                page.emulate_media(color_scheme=look)
                page.screenshot(path=Path(folder) / f"{name}-{width}-{look}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"], f"{name} is too wide"
        page.set_viewport_size(size)
