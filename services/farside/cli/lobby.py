"""`farside lobby` and `farside challenge`: finding someone to play."""

from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

import click

from farside.cli.connection import Connection, online, signed_in
from farside.cli.options import clock_flags, json_flag, parse_options, preset_flag, preset_options
from farside.cli.play import sit
from farside.cli.terminal.lists import clock_in_words, local_time, show_list
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.client import Clock, Lobby, LobbyEvent, LobbyQueue, Match, OpenTable, Player
from farside.runtime.sanitize import one_line


@click.command()
@click.option("--follow", is_flag=True, help="Print it again at each change.")
@click.option(
    "--unlisted/--listed", default=None, help="From now on, keep your name out of it, or let it in."
)
@click.option(
    "--no-challenges/--challenges", default=None, help="From now on, refuse challenges, or take them."
)
@json_flag
@online
async def lobby(connection: Connection, follow: bool, as_json: bool, **choices: bool | None) -> None:
    """List the open tables, the queues, who is online and the next events.

    Take a seat with `farside play --join CODE`, and open a table with `farside play GAME --open-table`.
    """
    client, show = connection.client, say_json if as_json else _show
    if any(each is not None for each in choices.values()):
        connection.require_token()
        account = await client.set_lobby_choices(**choices)
        named, taken = (
            "doesn't name" if account.unlisted else "names",
            "no" if account.no_challenges else "any",
        )
        warn(f"The lobby {named} you when you are online, and you take {taken} challenges.")
    else:
        connection.use_saved_token()
    if not follow:
        show(await client.get_lobby())
        return
    async with aclosing(client.watch_lobby()) as updates:
        async for each in updates:
            show(each)


def _names(players: Sequence[Player]) -> str:
    return ", ".join(each.name for each in players)


def _table_row(table: OpenTable) -> tuple[object, ...]:
    seats = f"{table.open_seats} of {table.table_size}"
    terms = table.options_title or "standard", clock_in_words(table.clock)
    return table.game, *terms, seats, _names(table.players), table.invitation


def _queue_row(queue: LobbyQueue) -> tuple[object, ...]:
    terms = queue.options_title or "standard", clock_in_words(queue.clock), "yes" if queue.rated else "no"
    return queue.game, *terms, f"{queue.waiting} of {queue.table_size}", _names(queue.players)


def _event_row(event: LobbyEvent) -> tuple[object, ...]:
    starts = "now" if event.running else local_time(event.starts_ms) if event.starts_ms else "-"
    return event.event_id, event.name, event.game, starts, event.entrants


def _show(lobby: Lobby) -> None:
    headings = ("OPEN TABLE", "OPTIONS", "CLOCK", "FREE", "SEATED", "CODE")
    show_list(lobby.tables, False, headings, _table_row, "No table is open.")
    say("")
    headings = ("QUEUE", "OPTIONS", "CLOCK", "RATED", "WAITING", "WHO")
    show_list(lobby.queues, False, headings, _queue_row, "Nobody is queueing.")
    say("")
    people = (f"ONLINE ({lobby.online_count})", "ID")
    show_list(lobby.online, False, people, lambda each: (each.name, each.player_id), "Nobody is online.")
    say("")
    events = ("EVENT", "NAME", "GAME", "STARTS", "PLAYERS")
    show_list(lobby.events, False, events, _event_row, "No event is taking entries.")


@click.command()
@click.argument("player")
@click.argument("game")
@preset_flag
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="One of the game's options.")
@clock_flags
@click.option("--private", is_flag=True, help="Keep spectators out.")
@json_flag
@online
async def challenge(connection: Connection, player: str, game: str, as_json: bool, **flags: Any) -> None:
    """Challenge PLAYER, by username or id, to an unrated match of GAME, and play it if they accept.

    With --json, it prints the challenge and leaves the waiting to you.
    """
    client = connection.client
    games = {each.id: each for each in await client.list_games()}
    if game not in games:
        raise Failure(f"There is no game {game[:40]!r}. The games are: {one_line(', '.join(games))}.")
    presets = {preset.name: preset for preset in games[game].presets}
    options = preset_options(flags["preset"], presets) | parse_options(flags["option"])
    clock = Clock(*(flags[name] for name in ("per_move", "days_per_move", "bank", "increment")))
    await connection.sign_in()
    match = await client.create_challenge(
        player, game, options=options, clock=clock, settings={"private": flags["private"]}
    )
    if as_json:
        say_json(match)
        return
    connection.be_patient()
    await sit(connection, match)


@click.command()
@click.option("--wait", is_flag=True, help="Stay online until someone has challenged you.")
@json_flag
@signed_in
async def challenges(connection: Connection, wait: bool, as_json: bool) -> None:
    """List the challenges that you have made and been sent.

    `farside play --join CODE` accepts one, and `farside cancel CODE` declines or withdraws it.
    """
    offers = await connection.client.list_offers()
    if wait:
        connection.be_patient()
        async with aclosing(connection.client.watch_offers()) as updates:
            while not any(each.seat is None for each in _waiting(offers)):
                offers = await anext(updates)
    headings = ("FROM", "TO", "GAME", "CLOCK", "LAPSES", "CODE")
    show_list(_waiting(offers), as_json, headings, _challenge_row, "No challenge is waiting.")


def _waiting(offers: Sequence[Match]) -> list[Match]:
    return [each for each in offers if each.challenge and each.status == "waiting"]


def _challenge_row(match: Match) -> tuple[object, ...]:
    people = (each for each in match.invited if not each.player_id.startswith("bot:"))
    names = (each.name for each in sorted(people, key=lambda each: each.player_id != match.maker_id))
    return *names, match.game, clock_in_words(match.clock), local_time(match.lapses_ms), match.invitation
