"""`farside watch`: follow a match as it is played."""

import sys
from collections import deque
from contextlib import aclosing

import click

from farside.cli.connection import Connection, online
from farside.cli.terminal.display import Display
from farside.cli.terminal.ratings import show_rating_changes
from farside.cli.terminal.text import Failure, say
from farside.client import Frame

RECENT_LINES_MAX = 8


@click.command()
@click.argument("match_id", metavar="[MATCH]", required=False)
@click.option("--game", help="With no MATCH, pick a match of this game.")
@click.option("--scroll", is_flag=True, help="Print each piece of news below the last, as to a pipe.")
@online
async def watch(connection: Connection, match_id: str | None, game: str | None, scroll: bool) -> None:
    """Watch MATCH to its end, or else the newest running match."""
    client = connection.client
    match = await connection.look_up(match_id or await _pick(connection, game))
    connection.be_patient()
    if match.status == "waiting":
        say("Waiting for invited players to join.")
    if match.status in ("waiting", "cancelled"):
        match = await client.wait_for_start(match.match_id)
    casters = [caster.player_id for caster in match.casters]
    is_caster = bool(casters and client.token) and (await client.get_me()).player_id in casters
    display = Display(match, sees_everything=is_caster)
    screen = _Scrolling(display) if scroll or not sys.stdout.isatty() else _Redrawn(display)
    async with aclosing(client.watch(match.match_id, refresh=True)) as frames:
        async for frame in frames:
            connection.note_contact()
            screen.show(frame)
    await show_rating_changes(client, match)


async def _pick(connection: Connection, game: str | None) -> str:
    for match in await connection.client.list_matches(game=game):
        if match.status == "running" and not match.closed:
            return match.match_id
    which = "No match" if game is None else f"No match of {game!r}"
    raise Failure(f"{which} is running at {connection.client.url}. Start one: farside play")


class _Redrawn:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._recent: deque[str] = deque(maxlen=RECENT_LINES_MAX)

    def show(self, frame: Frame) -> None:
        self._recent.extend(self._display.news(frame))
        click.clear()
        self._display.show_heading()
        self._display.show_picture(frame)
        for sentence in self._recent:
            say(f"* {sentence}")
        self._display.show_standing(frame)


class _Scrolling:
    """All the news, and the picture whenever the turn passes."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._waiting_for: list[int] | None = None
        display.show_heading()

    def show(self, frame: Frame) -> None:
        self._display.show_news(frame)
        if frame.result or frame.waiting_for != self._waiting_for:
            self._waiting_for = frame.waiting_for
            self._display.show_picture(frame)
            self._display.show_standing(frame)
