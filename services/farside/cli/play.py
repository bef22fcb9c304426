"""`farside play`: start, join or come back to a match, and play it from a menu."""

import asyncio
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import click
from click.core import ParameterSource

from farside.cli.connection import Connection, online
from farside.cli.options import clock_flags, parse_options, preset_flag, preset_options
from farside.cli.receipts import ReceiptFile, saved_receipt
from farside.cli.terminal.display import Display
from farside.cli.terminal.keyboard import UserQuit, open_keyboard
from farside.cli.terminal.ratings import show_rating_changes
from farside.cli.terminal.session import PlaySession
from farside.cli.terminal.text import Failure, say
from farside.client import Clock, Game, Match, Refusal
from farside.outcomes.sides import partners_of
from farside.runtime.sanitize import one_line

SEATS_MAX = 100

_COUNT = click.IntRange(0, SEATS_MAX)


@dataclass(frozen=True)
class MatchFlags:
    """The flags that set up a new match."""

    friends: int = 0
    open_table: bool = False
    bots: int | None = None
    bot: str | None = None
    seat: int = 0
    preset: str | None = None
    option: Sequence[str] = ()
    per_move: float = 0
    days_per_move: float = 0
    bank: float = 0
    increment: float = 0
    pace_ms: int = 0
    private: bool = False
    setting: Sequence[str] = ()

    def players(self, game: Game, me: str) -> list[str]:
        """Unless --bots says otherwise, bots fill the table to the game's least size, and to at least two."""
        least = min(game.max_players, max(game.min_players, 2))
        friends = self.friends or (max(1, least - 1 - (self.bots or 0)) if self.open_table else 0)
        bots = max(0, least - 1 - friends) if self.bots is None else self.bots
        bot = self.bot or ("sensible" if "sensible" in game.bots else "random")
        others = ["open"] * friends + [f"bot:{bot}"] * bots
        if self.seat > len(others):
            raise Failure(f"The seats are 0 to {len(others)}, so there is no seat {self.seat}.")
        return [*others[: self.seat], me, *others[self.seat :]]

    def clock(self) -> Clock | None:
        clock = Clock(self.per_move, self.days_per_move, self.bank, self.increment)
        return None if clock == Clock() else clock


@click.command()
@click.argument("target", metavar="[GAME | MATCH]", required=False)
@click.option("--join", "invitation", metavar="CODE", help="Take a seat that a friend has invited you to.")
@click.option("--friends", type=_COUNT, default=0, metavar="N", help="Seats to keep for invited friends.")
@click.option("--open-table", is_flag=True, help="List the free seats in the lobby, for anyone to take.")
@click.option("--bots", type=_COUNT, metavar="N", help="Seats for bots.  [default: as few as are needed]")
@click.option("--bot", metavar="NAME", help="Which bot.  [default: sensible, if the game has it]")
@click.option("--seat", type=_COUNT, default=0, metavar="N", help="Your own seat.")
@preset_flag
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="One of the game's options.")
@clock_flags
@click.option("--pace-ms", type=int, default=0, metavar="MS", help="The least time that a bot takes to move.")
@click.option("--private", is_flag=True, help="Keep spectators out.")
@click.option("--setting", multiple=True, metavar="NAME=VALUE", help="A match setting, such as delay_s=30.")
@online
async def play(connection: Connection, target: str | None, invitation: str | None, **flags: Any) -> None:
    """Play a match. With no flags, you play GAME (or the server's first game) against a bot.

    Give a MATCH to come back to it.
    """
    table, client = MatchFlags(**flags), connection.client
    if invitation is not None:
        source = click.get_current_context().get_parameter_source("seat")
        seat = table.seat if source == ParameterSource.COMMANDLINE else None
        if target or table != MatchFlags(seat=table.seat):
            raise Failure("--join takes no game and no set-up flags: the host has chosen those.")
        await connection.sign_in()
        match = await client.join_match(invitation.strip(), seat=seat)
    else:
        games = {game.id: game for game in await client.list_games()}
        if target is None and not games:
            raise Failure(f"{client.url} hosts no game.")
        if target is None or target in games:
            match = await _create(connection, games[target or next(iter(games))], table)
        else:
            match = await _come_back(connection, target, table, list(games))
    connection.be_patient()
    await sit(connection, match)


async def _create(connection: Connection, game: Game, table: MatchFlags) -> Match:
    presets = {preset.name: preset for preset in game.presets}
    options = preset_options(table.preset, presets) | parse_options(table.option)
    players = table.players(game, await connection.sign_in())
    created = await connection.client.create_match(
        game.id,
        players,
        options=options,
        clock=table.clock(),
        private=table.private,
        bot_pace_ms=table.pace_ms,
        settings=parse_options(table.setting, "setting") or None,
        open_table=table.open_table,
    )
    return await connection.client.get_match(created.match_id)


async def _come_back(connection: Connection, match_id: str, table: MatchFlags, games: list[str]) -> Match:
    connection.use_saved_token()
    try:
        match = await connection.client.get_match(match_id)
    except Refusal as refusal:
        if refusal.code not in ("not_found", "bad_request"):
            raise
        known = one_line(", ".join(games))
        raise Failure(f"There is no game or match {match_id!r}. The games are: {known}.") from None
    if table != MatchFlags():
        raise Failure("That match is already set up, so it takes no set-up flags.")
    if match.seat is None and match.status == "waiting" and match.rematch_of:
        accept = connection.own_command("rematch", match.rematch_of)
        raise Failure(f"That rematch hasn't been accepted under this name. To accept it: {accept}")
    if match.seat is None and match.status == "waiting" and match.invitation:
        accept = connection.own_command("play", "--join", match.invitation)
        raise Failure(f"You haven't taken a seat in that match. To take one: {accept}")
    if match.seat is None:
        raise Failure(
            "You have no seat in that match. Give the --name that you played under, "
            f"or watch it: {connection.command('watch', match_id)}"
        )
    return match


async def sit(connection: Connection, match: Match) -> None:
    client, match_id = connection.client, match.match_id
    session = checking = None
    finished = cancelled = False
    try:
        if match.status == "waiting":
            _invite(connection, match)
        if match.status in ("waiting", "cancelled"):
            try:
                match = await client.wait_for_start(match_id)
            except Refusal as refusal:
                cancelled = refusal.code == "not_found"
                raise
        display = Display(match)
        display.show_heading()
        if display.timeouts_to_resign:
            connection.while_away = "Your clock runs on while you are offline."
            checking = asyncio.create_task(connection.keep_checking(match_id))
        session = PlaySession(client, display, connection.note_contact)
        async with ReceiptFile(client, match_id, save_every_s=1).kept():
            with open_keyboard(session.status) as keyboard:
                await session.run(keyboard)
        finished = True
    except UserQuit:
        pass
    finally:
        if checking:
            checking.cancel()
        if not finished and not cancelled and not (session and session.has_resigned):
            clock = " Your clock keeps running." if match.clock not in (None, Clock()) else ""
            say(f"\nYour seat is kept.{clock} To come back:\n  {connection.own_command('play', match_id)}")
            if match.status == "waiting":
                say(f"To back out:\n  {connection.own_command('cancel', match_id)}")
        if not finished and (receipt := saved_receipt(match)):
            say(f"Your receipt so far is in {receipt}")
    if finished:
        await show_rating_changes(client, match)
        command = connection.own_command if match.private else connection.command
        if receipt := saved_receipt(match):
            verify = shlex.join(["farside", "verify", "-", "--receipt", str(receipt)])
            say(f"\nYour receipt is in {receipt}")
            say(f"To check the server's record against it:\n  {command('export', match_id)} | {verify}")
        say(f"\nTo see it again, with every secret:\n  {command('replay', match_id, '--seat', 'everything')}")


def _invite(connection: Connection, match: Match) -> None:
    if match.rematch_of:
        say("Waiting for the others to agree. Each of them runs:")
        say(f"  {connection.command('rematch', match.rematch_of)}")
        return
    if match.challenge or match.open_table:
        say(
            "Waiting for their answer."
            if match.challenge
            else "The table is in the lobby. Waiting for players."
        )
        return
    open_seats = [seat for seat, player in enumerate(match.players) if player.player_id == "open"]
    say(f"Match {match.match_id} starts when every seat is taken. Each friend runs a line, under any name:")
    for seat in open_seats:
        # A name per seat, or two people on one machine would be taken for one player.
        side = f" --seat {seat}" * bool(match.sides)
        say(f"  {connection.command('play', '--join', match.invitation)} --name Friend{seat}{side}")
    if match.seat is not None and (partners := partners_of(match.sides, match.seat)):
        say(f"To be your partner, a friend gives --seat {partners[0]}.")
    say("Waiting for them to join.")
