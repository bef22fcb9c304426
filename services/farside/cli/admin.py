"""`farside admin`: the host makes an admin, and admins look after players, reports and held matches."""

import asyncio
from pathlib import Path
from typing import Any

import click

from farside.cli import people
from farside.cli.account import read_password, show_link
from farside.cli.chat import in_words
from farside.cli.connection import Connection, signed_in
from farside.cli.hosting import data_option, running_addresses
from farside.cli.options import json_flag, together
from farside.cli.terminal.lists import local_time, show_list
from farside.cli.terminal.text import Failure, failing_on, say, say_json
from farside.client import Match, Profile, Refusal, Report, SignInLink
from farside.runtime import rpc
from farside.runtime.sanitize import one_line
from farside.text import isolated
from farside.v1 import league_pb2, league_pb2_grpc

_player = click.argument("player")
_reason = click.option("--reason", default="", help="Kept in the player's record.")


@click.group()
def admin() -> None:
    """Make an admin, or act as one. A PLAYER is an id or a username."""


admin.add_command(people.merge)

# The host proves who they are by being able to read the data folder, or by the internal token.
_as_host = together(
    data_option,
    click.option(
        "--league",
        default="",
        metavar="HOST:PORT",
        help="Or a league service, with FARSIDE_INTERNAL_TOKEN set.",
    ),
    click.option("--internal-token", envvar="FARSIDE_INTERNAL_TOKEN", default="", hidden=True),
)


def _addresses(data: Path, league: str, internal_token: str) -> dict[str, str]:
    if league:
        return {"league": league, "internal_token": internal_token, "http": ""}
    if not (found := running_addresses(data)):
        raise Failure(f"No server is running on {data}. Start `farside serve`, or name its --data.")
    return {name: found[name] for name in ("league", "internal_token", "http")}


@failing_on(Refusal)
def _ask_league(addresses: dict[str, str], method: str, request: Any) -> Any:
    async def ask() -> Any:
        async with rpc.channel(addresses["league"]) as channel:
            call = getattr(league_pb2_grpc.LeagueServiceStub(channel), method)
            return await rpc.ask(call, request, rpc.credentials(addresses["internal_token"]), "league")

    return asyncio.run(ask())


@admin.command()
@click.argument("username")
@_as_host
def create(username: str, **where: Any) -> None:
    """For the host: make an admin. It asks for a password. An existing account gets both."""
    addresses = _addresses(**where)
    request = league_pb2.MakeAdminRequest(username=username, password=read_password("Password", twice=True))
    username = _ask_league(addresses, "MakeAdmin", request).profile.username
    server = f" --server {addresses['http']}" if addresses["http"] else ""
    say(f"{username} is an admin. Sign in with a browser, or with:")
    say(f"  farside account sign-in {username}{server}")


@admin.command()
@_as_host
def link(**where: Any) -> None:
    """For the host: print a one-time link whose user becomes the first admin."""
    addresses = _addresses(**where)
    made = _ask_league(addresses, "MakeAdminLink", league_pb2.MakeAdminLinkRequest())
    show_link(addresses["http"], SignInLink(made.player_id, made.code, made.url, made.expires_ms))


@admin.command()
@click.argument("search", default="")
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, metavar="N", help="At most this many.")
@json_flag
@signed_in
async def players(connection: Connection, search: str, limit: int, as_json: bool) -> None:
    """List players, newest first."""
    found = await connection.client.list_players(search=search, limit=limit)
    show_list(found, as_json, ("PLAYER", "NAME", "USERNAME", "JOINED", ""), _row, "There is no such player.")


def _row(profile: Profile) -> tuple[str, ...]:
    marks = ", ".join(mark for mark in ("admin", "bot", "banned", "muted") if getattr(profile, mark))
    return profile.player_id, profile.name, profile.username, local_time(profile.created_ms), marks


@admin.command("reset-password")
@_player
@signed_in
async def reset_password(connection: Connection, player: str) -> None:
    """Sign a player out everywhere, and print the link with which they set a new password."""
    show_link(connection.client.url, await connection.client.reset_password(player))


@admin.command()
@_player
@_reason
@click.option("--lift", is_flag=True, help="Let them back in.")
@signed_in
async def ban(connection: Connection, player: str, reason: str, lift: bool) -> None:
    """Shut a player and their bots out."""
    profile = await connection.client.ban_player(player, reason=reason, lift=lift)
    say(f"{profile.name} is {'banned' if profile.banned else 'not banned'}.")


@admin.command()
@_player
@click.argument("new_name", default="")
@click.option("--username", default="", help="A new username. The old one still signs them in.")
@click.option("--unlock", is_flag=True, help="Let them change their name again.")
@_reason
@click.option("--event", "event_id", default="", metavar="ID", help="Act as this event's director.")
@signed_in
async def rename(connection: Connection, player: str, new_name: str, **fields: Any) -> None:
    """Change a player's name or username. They can't change it back."""
    profile = await connection.client.rename_player(new_name, player_id=player, **fields)
    say(f"The name is now {profile.name}.")
    if fields["username"]:
        say(f"The username is now {profile.username}.")
    if fields["unlock"]:
        say("They can change their name.")


@admin.command()
@click.option("--closed", is_flag=True, help="The closed ones, latest first.")
@click.option("--limit", type=click.IntRange(1, 200), default=50, metavar="N", help="At most this many.")
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Skip this many.")
@json_flag
@signed_in
async def reports(connection: Connection, closed: bool, limit: int, offset: int, as_json: bool) -> None:
    """List the open reports with their evidence, oldest first."""
    found = await connection.client.list_reports(closed=closed, limit=limit, offset=offset)
    if as_json:
        say_json(found)
    else:
        say("\n\n".join(map(_report_in_words, found)) or f"No report is {'closed' if closed else 'open'}.")


def _report_in_words(report: Report) -> str:
    player, room = report.player, report.match_id or report.event_id
    renamed = report.reported_name not in ("", player.name)
    lines = [
        f"{report.report_id} {local_time(report.created_ms)}: {isolated(report.reporter.name)} reports "
        f"{isolated(player.name)} ({player.player_id}){f' in {room}' if room else ''}",
        f"Then called: {report.reported_name}" if renamed else "",
        report.reason and f"Reason: {report.reason}",
        *(f"{'>' if line.line_id == report.line_id else '|'} {in_words(line)}" for line in report.evidence),
        report.withheld,
        f"Closed by {isolated(report.closed_by.name)}: {report.action}. {report.note}"
        if report.closed_by
        else "",
    ]
    return "\n".join(one_line(line) for line in lines if line)


@admin.command("close-report")
@click.argument("report")
@click.argument(
    "action",
    type=click.Choice(["dismiss", "remove-line", "mute-in-room", "mute-everywhere", "ban", "handled"]),
)
@click.option("--note", default="", help="Kept with the report.")
@signed_in
async def close_report(connection: Connection, report: str, action: str, note: str) -> None:
    """Act on a report, and close it."""
    await connection.client.close_report(report, action.replace("-", "_"), note=note)
    say("The report is closed.")


@admin.command()
@_player
@click.option("--take-away", is_flag=True, help="End their role.")
@signed_in
async def grant(connection: Connection, player: str, take_away: bool) -> None:
    """Make another account an admin."""
    profile = await connection.client.set_admin(player, admin=not take_away)
    say(f"{profile.name} is {'an admin' if profile.admin else 'not an admin'}.")


@admin.command()
@_player
@click.confirmation_option(prompt="This can't be undone. Delete the player?")
@signed_in
async def delete(connection: Connection, player: str) -> None:
    """Delete a player, with their bots and chat."""
    await connection.client.delete_player(player_id=player)
    say("Deleted.")


@admin.command()
@json_flag
@signed_in
async def held(connection: Connection, as_json: bool) -> None:
    """List the matches that are held because their rules failed."""
    found = await connection.client.list_held_matches()
    show_list(found, as_json, ("MATCH", "GAME", "PLAYERS", "WHY"), _held_row, "No match is held.")


def _held_row(match: Match) -> tuple[str, ...]:
    return match.match_id, match.game, ", ".join(player.name for player in match.players), match.held_reason


@admin.command()
@click.argument("match")
@click.option("--call-off", is_flag=True, help="End it instead, ranked as it stands.")
@signed_in
async def release(connection: Connection, match: str, call_off: bool) -> None:
    """Let a held match go on. The time that it was held costs nobody."""
    if match not in {each.match_id for each in await connection.client.list_held_matches()}:
        raise Failure(f"No match {one_line(match)!r} is held. See `farside admin held`.")
    await connection.client.release_match(match, call_off=call_off)
    say("The match is over." if call_off else "The match goes on.")
