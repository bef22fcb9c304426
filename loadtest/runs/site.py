"""The site in Chromium: what it downloads, and how soon it answers a tap or shows a step of a replay."""

import random
import shutil
from typing import TYPE_CHECKING, Any

import click

from farside.client import AsyncClient
from loadtest.figures import Figures, common_flags, measured, percentile, progress, show
from loadtest.taps import first_match_kb, tap_times
from loadtest.target import Target

if TYPE_CHECKING:
    from playwright.async_api import Browser

GAMES = ("celestial-bodies", "deep-scan", "drop-pods", "escape-pod", "hubble", "star-charts")
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
MOVES_MIN = 500
TRIES_MAX = 25
# Tables at which random bots make long matches. Escape Pod and Hubble have none.
LONG_MATCHES: dict[str, tuple[int, dict[str, Any]]] = {
    "celestial-bodies": (4, {}),
    "deep-scan": (6, {}),
    "drop-pods": (6, {}),
    "star-charts": (4, {"rounds": 40}),
}

_BYTES = "() => performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
# A timer set in an animation frame runs once that frame has been painted.
_SEEK = """async (step) => {
  const [slider, began] = [document.querySelector("input[type=range]"), performance.now()];
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (document.querySelector(".pane[aria-busy=true]"));
  if (!document.querySelector(".position").textContent.includes(`Step ${step} of`)) throw "no step";
  return performance.now() - began;
}"""


async def _long_match(client: AsyncClient, game: str) -> tuple[str, int]:
    seats, options = LONG_MATCHES[game]
    for _ in range(TRIES_MAX):
        match_id = (await client.create_match(game, ["bot:random"] * seats, options=options)).match_id
        async for _frame in client.watch(match_id):
            continue
        if (steps := (await client.replay_page(match_id, limit=1)).steps) > MOVES_MIN:
            return match_id, steps
    raise ConnectionError(f"No match of {game} lasted {MOVES_MIN} moves.")


async def _replay(browser: "Browser", url: str, game: str, jumps: int) -> Figures:
    async with AsyncClient(url) as client:
        await client.create_guest("Load")
        match_id, steps = await _long_match(client, game)
    page = await browser.new_page(base_url=url)
    await page.goto(f"/matches/{match_id}/replay?step={steps - 1}", wait_until="commit")
    await page.locator(".board").wait_for()
    opened_ms = await page.evaluate("performance.now()")
    chosen = random.Random(1).sample(range(1, steps + 1), jumps)
    times_ms = sorted([await page.evaluate(_SEEK, step) for step in chosen])
    loaded = await page.evaluate(_BYTES)
    await page.close()
    return {
        "steps": steps,
        "first_load_kb": round(loaded / 1000),
        "opened_ms": round(opened_ms),
        "p50_step_ms": round(percentile(times_ms, 0.5) or 0),
        "p95_step_ms": round(percentile(times_ms, 0.95) or 0),
        "slowest_step_ms": round(times_ms[-1]),
    }


async def run(
    target: Target, games: tuple[str, ...], jumps: int, taps: int, slowdown: int, pause: float
) -> Figures:
    from playwright.async_api import async_playwright

    figures: Figures = {"first_match_kb": {}, "taps": {}, "replays": {}}
    async with async_playwright() as playwright:
        chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])
        page = await browser.new_page(base_url=target.url)
        await page.goto("/", wait_until="networkidle")
        figures["first_load_kb"] = round(await page.evaluate(_BYTES) / 1000)
        await page.close()
        for game in games:
            progress(f"Playing {game}.")
            figures["first_match_kb"][game] = await first_match_kb(browser, target.url, game)
            if taps:
                figures["taps"][game] = await tap_times(browser, target.url, game, taps, slowdown, pause)
            if jumps and game in LONG_MATCHES:
                figures["replays"][game] = await _replay(browser, target.url, game, jumps)
        await browser.close()
    return figures


@click.command()
@click.option("--game", "games", multiple=True, type=click.Choice(GAMES), default=GAMES)
@click.option("--jumps", type=click.IntRange(0, MOVES_MIN), default=100, help="Steps to jump to, at random.")
@click.option(
    "--taps", type=click.IntRange(0, 500), default=16, help="Taps early in a match, and again late."
)
@click.option(
    "--slowdown", type=click.IntRange(1, 20), default=4, help="How much slower the CPU is for taps."
)
@click.option("--pause", type=click.FloatRange(0, 10), default=0.0, help="Seconds to wait before each tap.")
@common_flags
def site(
    games: tuple[str, ...],
    jumps: int,
    taps: int,
    slowdown: int,
    pause: float,
    server: str | None,
    as_json: bool,
) -> None:
    """A first match's bytes, and the time to the paint after a phone's tap or a jump in a long replay."""
    show(measured(lambda target: run(target, games, jumps, taps, slowdown, pause), server), as_json)
