"""A match on a phone: what a newcomer downloads, and how soon a tap is answered on screen."""

import asyncio
import json
import random
from collections.abc import Mapping
from contextlib import aclosing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from farside.client import AsyncClient, random_move
from farside.runtime.refusals import Refusal
from loadtest.figures import Figures, percentile

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page

PHONE: dict[str, Any] = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
# The most seats, and the options of the largest map. Deep Scan's and Escape Pod's have one size.
LARGEST: dict[str, tuple[int, dict[str, Any]]] = {
    "celestial-bodies": (4, {"width": 20, "height": 20, "depth": 3}),
    "drop-pods": (6, {"radius": 6}),
    "hubble": (6, {"hexes": 19}),
    "star-charts": (4, {"radius": 5, "rounds": 20, "replicators": True}),
}
LATE_MOVES_MAX = 100
LATE_WAIT_S_MAX = 4
END_WAIT_S_MAX = 300
STEP_WAIT_MS_MAX = 2500
ASKS_EVERY = 4
FINGER_DOWN_S = 0.05

_WATCH_TAPS = Path(__file__).with_suffix(".js").read_text().partition("export default ")[2].rstrip("; \n")
_MOVE = '[data-target="play"], [data-target="step"]'


class Tap(NamedTuple):
    kind: str
    answer_ms: float
    redrawn_ms: float


def downloads(network: Any) -> list[float]:
    """A list that gains the bytes of each file, with its headers, and of each message on a WebSocket."""
    sizes: list[float] = []
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived",
        lambda event: sizes.append(len(event["response"]["payloadData"].encode())),
    )
    return sizes


async def first_match_kb(browser: "Browser", url: str, game: str) -> int:
    """From the front page to the offer of a first move."""
    page = await browser.new_page(base_url=url, **PHONE)
    network = await page.context.new_cdp_session(page)
    sizes = downloads(network)
    await network.send("Network.enable")
    await page.goto("/")
    await page.locator(f'.game[href="/games/{game}"]').tap()
    await page.get_by_role("button", name="Start the match").tap()
    await page.locator(f"{_MOVE}, [data-autofocus]").first.wait_for()
    await page.close()
    return round(sum(sizes) / 1000)


async def _skip_ahead(client: AsyncClient, match_id: str, moves: int) -> int | None:
    """Plays random moves for the caller. If the match ends first, gives how many it took."""
    dice, played = random.Random(1), set[int]()
    with suppress(TimeoutError):
        async with asyncio.timeout(LATE_WAIT_S_MAX), aclosing(client.watch(match_id)) as frames:
            async for frame in frames:
                if frame.result:
                    return len(played)
                if frame.offers and frame.move_number not in played:
                    if len(played) == moves:
                        break
                    # Another seat's move may have taken the offer away.
                    with suppress(Refusal):
                        await client.play(match_id, frame.move_number, random_move(frame, dice))
                        played.add(frame.move_number)
    return None


async def _match_after(
    client: AsyncClient, game: str, players: list[str], options: Mapping[str, Any], moves: int
) -> str:
    """A match in which the caller has played `moves`, or two thirds of what a shorter match took."""
    while True:
        match_id = (await client.create_match(game, players, options=options)).match_id
        if (length := await _skip_ahead(client, match_id, moves)) is None:
            return match_id
        moves = length * 2 // 3


async def _tap(page: "Page", count: int, slowdown: int, pause_s: float) -> tuple[list[Tap], float]:
    """Gives the taps, less those that asked what was already shown, and the page's longest task in ms."""
    await page.evaluate(_WATCH_TAPS)
    device, dice = await page.context.new_cdp_session(page), random.Random(1)
    await device.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    for number in range(1, count + 1):
        await asyncio.sleep(pause_s)
        wish = [number % ASKS_EVERY == 0, dice.random(), STEP_WAIT_MS_MAX]
        if not (spot := await page.evaluate("(wish) => nextSpot(...wish)", wish)):
            break
        finger = {"x": spot[0], "y": spot[1]}
        await device.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
        await asyncio.sleep(FINGER_DOWN_S)
        await device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    times, longest_task_ms = await page.evaluate("tapTimes()")
    await device.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return [Tap(*each) for each in times], longest_task_ms


async def _leave(page: "Page", client: AsyncClient, match_id: str) -> None:
    """The bots' remaining moves, or the result's analysis, would take the cores from the next table."""
    await page.goto("about:blank")
    with suppress(Refusal):
        await client.resign(match_id)
    async with asyncio.timeout(END_WAIT_S_MAX):
        async for _frame in client.watch(match_id):
            continue


def _summary(taps: list[Tap]) -> Figures:
    times_ms, redrawn_ms = sorted(tap.answer_ms for tap in taps), sorted(tap.redrawn_ms for tap in taps)
    return {
        "taps": len(taps),
        "p50_ms": round(percentile(times_ms, 0.5) or 0),
        "p95_ms": round(percentile(times_ms, 0.95) or 0),
        "slowest_ms": round(times_ms[-1]),
        "redrawn_p50_ms": round(percentile(redrawn_ms, 0.5) or 0),
        "redrawn_p95_ms": round(percentile(redrawn_ms, 0.95) or 0),
    }


async def tap_times(
    browser: "Browser", url: str, game: str, count: int, slowdown: int, pause_s: float
) -> Figures:
    """For the default table and the largest: all taps, and then by the time in the match and by kind."""
    tables: dict[str, tuple[int, dict[str, Any]]] = {"default": (2, {})}
    if game in LARGEST:
        tables["largest"] = LARGEST[game]
    figures: Figures = {}
    async with AsyncClient(url) as client:
        guest = await client.create_guest("Load")
        me = json.dumps({"player_id": guest.player_id, "name": "Load", "token": guest.token})
        page = await browser.new_page(base_url=url, **PHONE)
        await page.add_init_script(f"localStorage.setItem('farside.me', {json.dumps(me)})")
        for table, (seats, options) in tables.items():
            players = [guest.player_id, *["bot:random"] * (seats - 1)]
            groups: dict[str, list[Tap]] = {}
            longest_task_ms = 0.0
            for when, moves in (("early", 0), ("late", LATE_MOVES_MAX)):
                match_id = await _match_after(client, game, players, options, moves)
                await page.goto(f"/matches/{match_id}")
                await page.locator(".board").wait_for()
                groups[when], task_ms = await _tap(page, count, slowdown, pause_s)
                longest_task_ms = max(longest_task_ms, task_ms)
                await _leave(page, client, match_id)
            taps = groups["early"] + groups["late"]
            groups |= {
                kind: [tap for tap in taps if tap.kind == kind] for kind in ("choose", "confirm", "ask")
            }
            figures[table] = {name: _summary(each) for name, each in {"all": taps, **groups}.items() if each}
            figures[table]["longest_task_ms"] = round(longest_task_ms)
        await page.close()
    return figures
