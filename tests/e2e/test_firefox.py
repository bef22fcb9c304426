"""A match in Firefox: the system's own, and 115.0, the oldest that the site supports."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from tests.support.firefox import firefox
from tests.support.plain_http import call
from tests.support.programs import fetched, missing
from tests.support.tables import dealt_match, eventually

CLICKS_MAX = 300
# A point where the mouse would land on the target that `chance` picks, or "over".
NEXT_CLICK = """((chance) => {
  if (document.querySelector(".result")) return "over";
  const targets = [...document.querySelectorAll('[data-target="play"], [data-target="step"]')];
  const target = targets[Math.floor(chance * targets.length)];
  if (!target || target.closest('[aria-busy="true"]')) return null;
  target.scrollIntoView({ block: "nearest" });
  const box = target.getBoundingClientRect();
  const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  return target.contains(document.elementFromPoint(...point)) ? point : null;
})(%f)"""


def installed():
    return shutil.which("firefox-esr") or shutil.which("firefox") or missing("Install Firefox.")


def oldest():
    if sys.platform != "linux":
        pytest.skip("Firefox 115 is fetched only on Linux.")
    program = fetched("firefox")
    if b"Firefox 115.0" not in subprocess.run([program, "--version"], capture_output=True).stdout:
        missing("Firefox 115 needs the libraries of Debian's firefox-esr, and libdbus-glib-1-2.")
    return program


@pytest.fixture(params=[installed, oldest])
def program(request):
    return request.param()


async def test_a_match_is_played_to_its_end_with_the_mouse(program, system, tmp_path):
    ada = call(system.url, "POST", "/v1/guests", {"name": "Ada"}) | {"name": "Ada"}
    players = [ada["player_id"], "bot:random"]
    match_id = dealt_match(system, 0, {"round_limit": 2}, game="deep-scan", players=players)
    dice = random.Random(1)

    async with firefox(program, tmp_path) as browser:
        await browser.open(system.url)
        # Leaving a page while its scripts load is an error in Firefox.
        await eventually(lambda: browser.evaluate("Boolean(document.querySelector('a.game'))"))
        await browser.evaluate(f"localStorage.setItem('farside.me', {json.dumps(json.dumps(ada))})")
        await browser.open(f"{system.url}/matches/{match_id}")

        async def next_click():
            point = await browser.evaluate(NEXT_CLICK % dice.random())
            assert not browser.errors
            return point

        point = await eventually(next_click)
        # A colour that Firefox can't read leaves the page transparent.
        assert await browser.evaluate("getComputedStyle(document.body).backgroundColor") != "rgba(0, 0, 0, 0)"
        for _ in range(CLICKS_MAX):
            await browser.click(*point)
            if (point := await eventually(next_click)) == "over":
                break

    assert point == "over"
    frame = call(system.url, "GET", f"/v1/matches/{match_id}", token=ada["token"])
    assert frame["result"]["ending"] == "round_limit"
    assert frame["move_number"] > 2
