"""`farside replay`: a finished match, from any seat, at any step."""

import os
from contextlib import suppress

import click

from farside.cli.connection import Connection, online
from farside.cli.replay_file import read_replay
from farside.cli.terminal.display import Display
from farside.cli.terminal.keyboard import UserQuit, as_number, is_interactive, open_keyboard
from farside.cli.terminal.text import Failure, say, say_json
from farside.client import Match, ReplayFrame

HELP = "Enter goes on, b goes back, a number goes to that step, and q quits."


@click.command()
@click.argument("match_id", metavar="MATCH")
@click.option(
    "--seat", default="public", metavar="N|public|everything", help="Whose eyes. Seats count from 0."
)
@click.option("--step", type=click.IntRange(1), metavar="N", help="Print only the table at this step.")
@click.option("--print", "whole", is_flag=True, help="Print the whole match, as to a pipe.")
@click.option("--json", "as_json", is_flag=True, help="Print the frames as JSON.")
@online
async def replay(
    connection: Connection, match_id: str, seat: str, step: int | None, whole: bool, as_json: bool
) -> None:
    """Step through a finished MATCH, as one seat, a spectator or an all-seeing eye saw it.

    MATCH is its id on a server, or a match file, which needs no server.
    """
    if _is_file(match_id):
        match, frames, steps = read_replay(match_id, seat)
    else:
        match, frames, steps = await _fetch(connection, match_id, seat, step)
    if step and step > steps:
        raise Failure(f"The match has {steps} steps, so there is no step {step}.")
    if step:
        frames = [each for each in frames if each.step <= step][-1:]
    if as_json:
        say_json({"steps": steps, "frames": frames})
        return
    display = Display(match, sees_everything=seat == "everything")
    display.show_heading()
    if step:
        _show(display, ReplayFrame(step, frames[0].frame), steps)
    elif whole or not is_interactive():
        for each in frames[:-1]:
            for sentence in display.news(each.frame):
                say(f"{each.step:>4}  {sentence}")
        _show(display, frames[-1], steps)
    else:
        with suppress(UserQuit):
            await _step_through(display, frames, steps)


def _is_file(name: str) -> bool:
    """An id has no dot or slash, so a name with one is meant as a file even if there is none."""
    return os.path.isfile(name) or any(mark in name for mark in "./\\")


async def _fetch(
    connection: Connection, match_id: str, seat: str, step: int | None
) -> tuple[Match, list[ReplayFrame], int]:
    client = connection.client
    match = await connection.look_up(match_id)
    connection.be_patient()
    page = await client.replay_page(match_id, seat, step=step or 1, limit=1)
    return match, page.frames if step else [each async for each in client.replay(match_id, seat)], page.steps


def _show(display: Display, shown: ReplayFrame, steps: int) -> None:
    say(f"\nStep {shown.step} of {steps}", bold=True)
    display.show_news(shown.frame)
    display.show_picture(shown.frame)
    display.show_standing(shown.frame)


async def _step_through(display: Display, frames: list[ReplayFrame], steps: int) -> None:
    with open_keyboard(lambda: HELP) as keyboard:
        say(HELP)
        index = 0
        while index < len(frames):
            _show(display, frames[index], steps)
            answer = (await keyboard.read("> ")).lower()
            if answer in ("q", "quit"):
                return
            if (step := as_number(answer)) is not None:
                index = max(0, sum(each.step <= step for each in frames) - 1)
            elif answer in ("b", "back"):
                index = max(0, index - 1)
            elif answer:
                say(HELP)
            else:
                index += 1
