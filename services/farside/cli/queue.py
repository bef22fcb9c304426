"""`farside queue`: be matched with other players."""

from collections.abc import Sequence
from typing import Any

import click

from farside.cli.connection import Connection, online
from farside.cli.options import clock_flags, json_flag, parse_options, preset_flag
from farside.cli.play import sit
from farside.cli.presets import ranked_in_words
from farside.cli.terminal import queues
from farside.cli.terminal.keyboard import is_interactive
from farside.cli.terminal.lists import show_list
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.cli.terminal.waiting import wait_in_queue
from farside.client import Clock, Ticket
from farside.runtime.sanitize import one_line

_CLOCK = ("per_move", "days_per_move", "bank", "increment", "timeouts")
_CHOICES = ("table_size", "rated", "preset", *_CLOCK)


@click.command()
@click.argument("game", required=False)
@click.option("--list", "lists", is_flag=True, help="Show GAME's suggested queues, and join none.")
@click.option(
    "--players", "table_size", type=int, default=0, metavar="N", help="The table's size. 0 is the usual."
)
@click.option("--rated", is_flag=True, help="Play for your rating, with the game's ranked preset.")
@preset_flag
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="One of the game's options.")
@clock_flags
@click.option(
    "--timeouts", type=int, metavar="N", help="Clock: this many time-outs in a row resign a player."
)
@click.option(
    "--bots-after", "bots_after_s", type=float, metavar="SECONDS", help="Then let bots fill the table."
)
@click.option("--rating", type=int, help="Your own guess, used until you have a rating in this game.")
@click.option("--with-partner", is_flag=True, help="In a game of pairs: get a link to send to your partner.")
@click.option("--accept", metavar="LINK", help="In place of GAME: be the partner of whoever sent this link.")
@click.option("--decline", metavar="LINK", help="Tell them that you won't.")
@json_flag
@online
async def queue(
    connection: Connection,
    game: str | None,
    lists: bool,
    option: Sequence[str],
    as_json: bool,
    accept: str | None,
    decline: str | None,
    **wanted: Any,
) -> None:
    """Wait for a table of GAME, and play at it. With no GAME, list who is waiting.

    In a terminal, if you give no size, clock, options or --rated, you choose from a few queues.
    With --json, it prints the ticket once that is matched, and leaves the playing to you.
    """
    client = connection.client
    if link := accept or decline:
        if game or (accept and decline):
            raise Failure("Give one of GAME, --accept and --decline. A link has its own game and terms.")
        await connection.sign_in()
        ticket_id = link.strip().rstrip("/").rpartition("/")[2]
        if accept:
            await _wait(connection, await client.accept_partner(ticket_id, rating=wanted["rating"]), as_json)
        else:
            declined = await client.cancel_ticket(ticket_id)
            say_json(declined) if as_json else say("You have declined.")
        return
    if game is None:
        show_list(
            (await client.list_queues()).queues, as_json, queues.HEADINGS, queues.row, "Nobody is waiting."
        )
        if not as_json:
            say("To choose from a few queues of a game: farside queue GAME")
        return
    if lists:
        offered = (await client.suggest_queues(game)).queues
        if as_json:
            say_json(offered)
        else:
            for each in offered:
                say(f"{queues.in_words(each)}\n  {connection.own_command(*queues.arguments(each))}")
        return

    options = parse_options(option)
    await connection.sign_in()
    if is_interactive() and not (as_json or options or any(wanted[name] for name in _CHOICES)):
        chosen = await queues.choose((await client.suggest_queues(game)).queues)
        ticket = await client.join_queue(
            chosen, **{name: wanted[name] for name in ("bots_after_s", "rating", "with_partner")}
        )
    else:
        clock = Clock(*(wanted.pop(name) for name in _CLOCK))
        ticket = await client.create_ticket(game, clock=clock, options=options, resume=True, **wanted)
    await _wait(connection, ticket, as_json)


async def _wait(connection: Connection, ticket: Ticket, as_json: bool) -> None:
    client = connection.client
    if ticket.partner:
        warn(one_line(f"Your partner is {ticket.partner.name}."))
    elif ticket.with_partner:
        link = f"{client.url}/queue/{ticket.ticket_id}"
        warn(f"Send your partner this link, to open or to give to `farside queue --accept`:\n  {link}")
    if ticket.rated and not as_json and (rules := await ranked_in_words(client, ticket.game)):
        say(f"Rated play: {one_line(rules)}")
    connection.be_patient()
    # Another queue, or bots, would leave the partner behind.
    ticket = await wait_in_queue(connection, ticket, guides=not (as_json or ticket.with_partner))
    if ticket.status != "matched":
        raise Failure(one_line(f"The ticket ended as {ticket.status}. {ticket.reason}").strip())
    if as_json:
        say_json(ticket)
    else:
        await sit(connection, await client.get_match(ticket.match_id))
