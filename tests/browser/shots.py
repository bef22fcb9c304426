"""Screenshots of a game at chosen steps and sizes: `python -m tests.browser.shots GAME FOLDER`."""

import argparse
import importlib
import json
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from playwright.sync_api import sync_playwright

from farside.testing import game_table
from farside.testing.browser import Visitor, launch
from tests.support.system import System


class Enough(Exception):
    """The last step that was asked for has been saved."""


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", default="0,6", help="such as 0,6,end. A step is one target chosen")
    parser.add_argument("--sizes", default="phone,desktop", help=", ".join(game_table.SIZES))
    parser.add_argument("--looks", default="light", help="light, dark or both")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--bot", default="sensible")
    parser.add_argument("--name", default="Ada")
    parser.add_argument("--options", type=json.loads, default={}, help="as JSON")
    parser.add_argument("--clock", type=json.loads, help="as JSON")
    parser.add_argument("--deal", type=int, default=0)
    parser.add_argument("--choose", help="MODULE:FUNCTION, as play_to_end takes it")
    return parser.parse_args()


def save(visitor, asked, step):
    """Saves each size in each look, and prints what the checks find."""
    page, first = visitor.page, visitor.page.viewport_size
    for look in asked.looks.replace("both", "light,dark").split(","):
        page.emulate_media(color_scheme=look)
        for size in asked.sizes.split(","):
            page.set_viewport_size(game_table.SIZES[size])
            path = asked.folder / f"{asked.game}-{step}-{size}-{look}.png"
            page.screenshot(path=path)
            print(path, *game_table.inspect(visitor, "*")["faults"], sep="\n  ")
    page.set_viewport_size(first)


def play(visitor, asked):
    steps = asked.steps.split(",")
    module, _, name = (asked.choose or "").partition(":")
    choose = getattr(importlib.import_module(module), name) if name else None

    def each_step(number):
        if str(number) in steps:
            save(visitor, asked, number)
            if str(number) == steps[-1]:
                raise Enough

    bots = [f"bot:{asked.bot}"] * (asked.players - 1)
    visitor.start_match(asked.game, *bots, deal=asked.deal, options=asked.options, clock=asked.clock)
    with suppress(Enough):
        game_table.play_to_end(visitor, choose, each_step=each_step, checked=False)
        save(visitor, asked, "end")


def main():
    asked = read_arguments()
    asked.folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        ExitStack() as running,
        sync_playwright() as playwright,
    ):
        system = System(Path(data), ("--games", asked.game))
        running.callback(system.stop)
        system.start()
        visitor = Visitor(
            launch(playwright), system.url, asked.name, system=system, size=asked.sizes.split(",")[0]
        )
        try:
            play(visitor, asked)
        finally:
            print(*visitor.errors, sep="\n")


if __name__ == "__main__":
    main()
