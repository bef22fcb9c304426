"""The director's commands about who plays."""

import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from farside.cli.connection import Connection
from farside.cli.event import past_players, printing
from farside.cli.event.asking import ASKING, agreed
from farside.cli.event.shared import NUMBER, desk_command, entrant_named
from farside.cli.roster import roster_flags
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.client import JoinLink, RosterPlayer, RosterPreview
from farside.league.sheets import FILE_BYTES_MAX, write_csv
from farside.runtime.sanitize import one_line
from farside.text import counted

_who = click.argument("who")
_player = click.option("--player", "player_id", default="", metavar="ID", help="A player's id, or bot:NAME.")
_guest = click.option("--guest", default="", metavar="NAME", help="A new guest, who gets a personal link.")


@desk_command(
    "import",
    click.option("--yes", is_flag=True, help="Import it without asking."),
    click.option("--match", is_flag=True, help="Take a row for the one past player who has its name."),
    click.option(
        "--as", "choices", multiple=True, metavar="ROW=ID", help="Who a row is. ROW=new is someone new."
    ),
    click.option(
        "--links",
        "links_path",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Also save the links as CSV.",
    ),
    roster_flags,
)
async def import_roster(
    connection: Connection,
    event_id: str,
    file: BinaryIO,
    yes: bool,
    match: bool,
    choices: tuple[str, ...],
    links_path: Path | None,
    reason: str,
    seen: str,
    as_json: bool,
    **columns: Any,
) -> None:
    """Preview a roster, then enter all of it or none.

    FILE is CSV, a list of names, .xlsx, .xls or .ods. Give - to paste a list.
    """
    data = file.read(FILE_BYTES_MAX + 1)
    if not data.strip():
        raise Failure("The file is empty.")
    preview = await connection.client.preview_roster(event_id, data, **columns)
    players = past_players.matched(preview, choices, sure=match, asks=False)
    if not as_json:
        _say_rows(preview, players)
    for warning in preview.warnings:
        warn(one_line(f"Warning: {warning}"))
    left_out = sorted({each.row for each in preview.players} - {each.row for each in players})
    for row in left_out:
        warn(f"Row {row} is left out. If it is someone else, give --as {row}={past_players.NEW}.")
    # A fault of a name goes once the row is a past player.
    settled = tuple(f"Row {row}:" for row in [*left_out, *(each.row for each in players if each.player_id)])
    if faults := [each for each in preview.faults if not each.startswith(settled)]:
        raise click.ClickException("\n".join(["Nothing was imported.", *map(one_line, faults)]))
    if asks := not (yes or as_json) and sys.stdin.isatty():
        players = past_players.matched(preview, choices, sure=match, asks=True)
    elif unsure := {each.row for each in preview.matches} & {e.row for e in players if not e.player_id}:
        warn(
            f"Warning: {counted(len(unsure), 'row')} taken as new may be past players. See --match and --as."
        )
    if not players:
        raise Failure("There is nobody to enter.")
    if not yes and not (asks and click.confirm(f"Enter these {len(players)}?")):
        warn("Nothing was imported. Give --yes to import it.")
        if as_json:
            say_json(preview)
        return
    links = await connection.client.import_roster(event_id, players, reason=reason, seen=seen)
    if as_json:
        say_json(links)
    else:
        printing.say_links(connection, links)
    if links_path:
        _save_links(connection, links, links_path)


def _say_rows(preview: RosterPreview, players: list[RosterPlayer]) -> None:
    rows: list[tuple[str, ...]] = [("Row", "Name", "Rating")]
    rows += [(str(each.row), each.name, f"{each.rating:g}" if each.rating else "-") for each in players]
    if any(each.team for each in players):
        rows = [(*row, team) for row, team in zip(rows, ["Team", *(e.team for e in players)], strict=True)]
    if any(each.pair for each in players):
        pairs = ["Pair", *(str(each.pair or "-") for each in players)]
        rows = [(*row, pair) for row, pair in zip(rows, pairs, strict=True)]
    who = ["Who", *past_players.who_each_is(preview, players)]
    is_all_new = set(who[1:]) <= {past_players.NEW}
    say_columns(
        [row if is_all_new else (*row, each) for row, each in zip(rows, who, strict=True)], left={1, 3, 4}
    )
    say(one_line(preview.layout))


def _save_links(connection: Connection, links: list[JoinLink], path: Path) -> None:
    rows = [(link.entrant.player.name, printing.link_address(connection, link)) for link in links]
    try:
        # Each link signs its holder in, so the file is private.
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(write_csv([("name", "link"), *rows]))
    except OSError as error:
        raise Failure(f"They are imported, but {path} can't be written: {error.strerror}.") from None


@desk_command(
    "add",
    _player,
    _guest,
    click.option("--rating", type=float, help="To seed them by."),
    click.option("--team", default="", help="The team that they play for."),
    click.option("--count", type=NUMBER, default=1, metavar="N", help="How many of a hosted bot."),
)
async def add(connection: Connection, event_id: str, player_id: str, guest: str, **order: Any) -> None:
    """Enter someone: past the cap, late, or back after leaving."""
    printing.say_links(
        connection, await connection.client.add_entrant(event_id, player_id, name=guest, **order)
    )


@desk_command("substitute", _who, _player, _guest)
async def substitute(
    connection: Connection, event_id: str, who: str, player_id: str, guest: str, **order: Any
) -> None:
    """Give WHO's place and results to someone else."""
    entrant = await entrant_named(connection, event_id, who)
    link = await connection.client.substitute_entrant(event_id, entrant, player_id, name=guest, **order)
    printing.say_links(connection, [link])


@desk_command("link", _who)
async def link(connection: Connection, event_id: str, who: str, **order: Any) -> None:
    """Give a guest a new personal link, and end their old one."""
    entrant = await entrant_named(connection, event_id, who)
    printing.say_links(connection, [await connection.client.reissue_link(event_id, entrant, **order)])


@desk_command(
    "answer",
    click.argument("player_id", metavar="ID"),
    click.argument("verdict", type=click.Choice(["grant", "refuse"])),
    click.option("--place-only", is_flag=True, help="Don't give them the listed guest's history."),
)
async def answer(connection: Connection, event_id: str, player_id: str, verdict: str, **order: Any) -> None:
    """Answer a player who asks for their place. `show` lists them."""
    client = connection.client
    claims = [
        each for each in (await client.get_event(event_id)).claims if each.player.player_id == player_id
    ]
    if not claims:
        raise Failure(f"{player_id[:40]!r} isn't asking for a place.")
    entrant = claims[0].entrant.entrant
    printing.say_done(
        await client.answer_claim(event_id, entrant, player_id, grant=verdict == "grant", **order)
    )


@desk_command("present", _who)
async def present(connection: Connection, event_id: str, who: str, **order: Any) -> None:
    """Check WHO in, or take their seat for them."""
    entrant = await entrant_named(connection, event_id, who)
    printing.say_done(await connection.client.mark_present(event_id, entrant, **order))


@desk_command(
    "withdraw", _who, click.option("--disqualify", is_flag=True, help="Take away their place too."), *ASKING
)
async def withdraw(
    connection: Connection, event_id: str, who: str, disqualify: bool, asking: str | None, **order: Any
) -> None:
    """Take WHO out. Their results stand."""
    entrant = await entrant_named(connection, event_id, who)
    if await agreed(
        connection, event_id, asking, "withdraw_entrant", entrant=entrant, disqualify=disqualify, **order
    ):
        printing.say_done(
            await connection.client.withdraw_entrant(event_id, entrant, disqualify=disqualify, **order)
        )


@desk_command(
    "bye",
    _who,
    click.option("--round", "number", type=NUMBER, default=0, metavar="N", help="0 is the next."),
    click.option(
        "--worth", type=click.Choice(["half", "zero", "none"]), default="half", help="none takes it back."
    ),
)
async def bye(connection: Connection, event_id: str, who: str, number: int, worth: str, **order: Any) -> None:
    """Let WHO sit out a round."""
    entrant = await entrant_named(connection, event_id, who)
    printing.say_done(await connection.client.grant_bye(event_id, entrant, number, worth=worth, **order))


@desk_command("directors", click.argument("player_ids", nargs=-1, required=True, metavar="ID..."))
async def directors(connection: Connection, event_id: str, player_ids: tuple[str, ...], **order: Any) -> None:
    """Name the directors by player id. 'me' is you."""
    me = await connection.sign_in()
    named = [me if each == "me" else each for each in player_ids]
    printing.say_event(connection, await connection.client.set_directors(event_id, named, **order))
