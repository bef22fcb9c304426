"""Which tests `--quick` runs, and the order of files that lets all workers finish together."""

import os
import re
import sys
from pathlib import Path

import pytest

# A rough cost in seconds of a test that uses each fixture. All of these need a server or a browser.
FIXTURE_COSTS_S = {
    "postgres": 2,
    "make_system": 10,
    "browser": 8,
    "system": 1.5,
    "redis_server": 0.5,
    "_shared_redis": 0.5,
}
# The cost of a file that starts a system of its own.
OWN_SYSTEM_COST_S = 20
OWN_SYSTEM = re.compile(r"\bSystem\(|from loadtest\.chaos")
# What a command line holds if it starts a server or a browser.
SERVER_WORDS = {
    "serve",
    "service",
    "dev",
    "loadtest",
    "redis-server",
    "valkey-server",
    "run-driver",
    "--headless",
}

_quick = False


def needs_server(item):
    return not FIXTURE_COSTS_S.keys().isdisjoint(item.fixturenames)


def example_count(count):
    """How many examples a property test draws: all `count`, or a quarter of them in a quick run."""
    return -(-count // 4) if _quick else count


def begin_quick_run():
    """From here on, a test is skipped if it starts a server itself, which its fixtures don't tell."""
    global _quick
    _quick = True

    def on_event(event, details):
        if event == "subprocess.Popen" and any(Path(os.fsdecode(w)).name in SERVER_WORDS for w in details[1]):
            pytest.skip("It starts a server or a browser.")

    sys.addaudithook(on_event)


def longest_files_first(items):
    """Files that need no server come last. They are short and many, so they even out the workers' loads."""
    paths = {item.path for item in items}
    costs = {path: OWN_SYSTEM_COST_S if OWN_SYSTEM.search(path.read_text("utf-8")) else 0 for path in paths}
    for item in items:
        costs[item.path] += max((FIXTURE_COSTS_S.get(name, 0) for name in item.fixturenames), default=0)
    # The browser's files stay together, as Chromium stops whenever a worker leaves their folder.
    in_browser = {item.path for item in items if "browser" in item.fixturenames}
    return sorted(items, key=lambda item: (item.path not in in_browser, -costs[item.path]))
