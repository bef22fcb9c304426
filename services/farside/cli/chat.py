"""`farside chat`: read, write and moderate the chat of a table or an event."""

from collections.abc import Callable

import click

from farside.cli.connection import Connection, online
from farside.cli.options import json_flag
from farside.cli.terminal import text
from farside.cli.terminal.lists import local_time
from farside.client import ChatLine
from farside.runtime.inert import one_line


def _in_a_room(command: Callable[..., None]) -> Callable[..., None]:
    match = click.option("--match", "match_id", default="", metavar="ID", help="A table's chat.")
    event = click.option("--event", "event_id", default="", metavar="ID", help="An event's chat.")
    return match(event(command))


@click.group()
def chat() -> None:
    """Chat at a table or in an event. Each command needs --match or --event."""


def _show(line: ChatLine) -> None:
    text.say(
        f"{local_time(line.sent_ms)} [{line.channel}] {one_line(line.player.name)}: {one_line(line.text)}"
    )


@chat.command()
@_in_a_room
@click.option("--follow", is_flag=True, help="Go on printing new lines. With --json, as JSON Lines.")
@json_flag
@online
async def read(connection: Connection, follow: bool, as_json: bool, **room: str) -> None:
    """Print the latest lines."""
    connection.use_saved_token()
    latest = await connection.client.get_chat(**room)
    if follow:
        connection.be_patient()
        async for line in connection.client.watch_chat(**room):
            (text.say_json if as_json else _show)(line)
    elif as_json:
        text.say_json(latest)
    else:
        for line in latest.lines:
            _show(line)


@chat.command()
@click.argument("words", nargs=-1, required=True)
@_in_a_room
@online
async def say(connection: Connection, words: tuple[str, ...], **room: str) -> None:
    """Say something."""
    await connection.sign_in()
    _show(await connection.client.send_chat(" ".join(words), **room))


@chat.command()
@click.argument("order", type=click.Choice(["mute", "unmute", "off", "on"]))
@click.argument("player", default="")
@_in_a_room
@click.option("--reason", default="", help="Kept with the order.")
@online
async def moderate(connection: Connection, order: str, player: str, **rest: str) -> None:
    """As a director or an admin: mute or unmute a PLAYER, or switch the chat off or on."""
    if bool(player) != (order in ("mute", "unmute")):
        raise click.ClickException("mute and unmute need a PLAYER, and off and on take none.")
    connection.require_token()
    await connection.client.moderate_chat(order, player_id=player, **rest)
    text.say("Done.")
