"""Drives a stock Firefox over WebDriver BiDi. Playwright can drive only a patched build of its own."""

import asyncio
import itertools
import json
import os
import re
import signal
import subprocess
from contextlib import asynccontextmanager

import aiohttp

from tests.support.system import wait_until

# Firefox looks up no name, so it reaches only the address that it is given. The rest spare it from trying.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "ui.prefersReducedMotion": 1,
}


class Firefox:
    """One tab. `errors` holds its uncaught exceptions and what it gave to console.error."""

    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count(1)
        self.errors, self.tab = [], ""

    async def ask(self, method, **params):
        asked = next(self._ids)
        await self._socket.send_json({"id": asked, "method": method, "params": params})
        while (message := await self._socket.receive_json()).get("id") != asked:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert "error" not in message, message
        return message["result"]

    async def open(self, url):
        await self.ask("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    async def evaluate(self, expression):
        """The expression's value, as JSON carries it."""
        expression = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        target = {"context": self.tab}
        done = await self.ask("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    async def click(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self.ask("input.performActions", context=self.tab, actions=[mouse])


@asynccontextmanager
async def firefox(program, profile):
    """A headless Firefox, with the empty folder `profile` as its home."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    process, address = await asyncio.to_thread(_start, program, profile)
    try:
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{address}/session") as socket:
            browser = Firefox(socket)
            await browser.ask("session.new", capabilities={})
            browser.tab = (await browser.ask("browsingContext.getTree"))["contexts"][0]["context"]
            await browser.ask("session.subscribe", events=["log.entryAdded"])
            yield browser
    finally:
        _stop(process)


def _start(program, profile):
    log = profile / "output.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"],
            env={**os.environ, "HOME": str(profile)},
            stdout=output,
            stderr=output,
            process_group=0,
        )

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"BiDi listening on (\S+)\n", log.read_text())

    try:
        return process, wait_until(address, "Firefox to start")[1]
    except TimeoutError:
        _stop(process)
        raise


def _stop(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
