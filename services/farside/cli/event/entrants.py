"""The event commands that anyone may use."""

from contextlib import aclosing

import click

from farside.cli.connection import Connection, online
from farside.cli.event import pairs, printing
from farside.cli.event.shared import (
    NUMBER,
    entrant_named,
    event_command,
    event_id_in,
    stage_option,
)
from farside.cli.options import json_flag
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import in_words, say, say_file, say_json
from farside.cli.tokens import save_token
from farside.runtime.sanitize import one_line


@click.command("list")
@click.option("--status", type=click.Choice(["registration", "running", "finished", "cancelled"]))
@click.option("--mine", is_flag=True, help="Only those that you have entered or direct.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, metavar="N", help="At most this many.")
@json_flag
@online
async def list_events(
    connection: Connection, status: str | None, mine: bool, limit: int, as_json: bool
) -> None:
    """List a server's events, newest first."""
    if mine:
        connection.require_token()
    found = await connection.client.list_events(status=status or "", mine=mine, limit=limit)
    rows = [(e.event_id, e.settings["name"], printing.game_of(e), e.entrants, e.headline) for e in found]
    if as_json:
        say_json(found)
    elif rows:
        say_columns([("Event", "Name", "Game", "Players", "Now"), *rows], left={0, 1, 2, 4})
    else:
        say("There are no events to list.")


@event_command("show", json_flag)
async def show(connection: Connection, event_id: str, as_json: bool) -> None:
    """Say how an event stands, and what you should do."""
    event = await connection.client.get_event(event_id)
    if as_json:
        say_json(event)
    else:
        printing.say_event(connection, event)


@event_command("watch")
async def watch(connection: Connection, event_id: str) -> None:
    """Follow an event, and your place in it, until it is over."""
    headline = advice = ""
    async with aclosing(connection.client.follow_event(event_id)) as changes:
        async for event, _ in changes:
            connection.be_patient()
            if event.headline != headline:
                say(one_line(headline := event.headline))
            if event.you and (now := f"{event.you.advice}{event.you.match_id}{event.you.warned}") != advice:
                advice = now
                printing.say_place(connection, event_id, event.you)
            if event.status in ("finished", "cancelled"):
                return


@event_command(
    "enter",
    click.option("--code", default="", help="The entry code, if it has one."),
    click.option("--namesake", is_flag=True, help="Someone else of your name is on the list."),
    click.option("--team", default="", help="The team to play for, if it has teams."),
    click.option("--partner", default="", metavar="WHO", help="In an event of pairs: whom to ask or accept."),
)
async def enter(
    connection: Connection, event_id: str, code: str, namesake: bool, team: str, partner: str
) -> None:
    """Enter an event, or join its waiting list."""
    await connection.sign_in()
    partner = await pairs.player_named(connection, event_id, partner)
    printing.say_place(
        connection,
        event_id,
        await connection.client.enter_event(event_id, code, namesake=namesake, team=team, partner=partner),
    )


@click.command("join")
@click.argument("link")
@online
async def join(connection: Connection, link: str) -> None:
    """Become the entrant whose personal link this is."""
    client = connection.client
    found = await client.call("RedeemSignInLink", code=link)
    # Under the entrant's own name, so that it replaces nobody else's saved token.
    client.token, connection.name = found["token"], found["name"]
    save_token(client.url, connection.name, found["token"])
    say(one_line(f"You are signed in. Give --name {connection.name!r} from now on."))
    if "?event=" in link:
        printing.say_event(connection, await client.get_event(event_id_in(link)))


@event_command("claim", click.argument("who"))
async def claim(connection: Connection, event_id: str, who: str) -> None:
    """Ask the desk for the place that it listed as WHO, or for yours back."""
    await connection.sign_in()
    entrant = await entrant_named(connection, event_id, who)
    printing.say_event(connection, await connection.client.claim_place(event_id, entrant))


@event_command("check-in", signed_in=True)
async def check_in(connection: Connection, event_id: str) -> None:
    """Say that you are here, before the start."""
    printing.say_place(connection, event_id, await connection.client.check_in(event_id))


@event_command("seat", signed_in=True)
async def seat(connection: Connection, event_id: str) -> None:
    """Say that you are at your table."""
    printing.say_place(connection, event_id, await connection.client.take_seat(event_id))


@event_command("sit-out", signed_in=True)
async def sit_out(connection: Connection, event_id: str) -> None:
    """In an arena: pause, and get no new table."""
    printing.say_place(connection, event_id, await connection.client.pause_place(event_id))


@event_command("play-on", signed_in=True)
async def play_on(connection: Connection, event_id: str) -> None:
    """In an arena: resume, and get tables again."""
    printing.say_place(connection, event_id, await connection.client.resume_place(event_id))


@event_command(
    "leave", click.option("--after-season", is_flag=True, help="Play this season out."), signed_in=True
)
async def leave(connection: Connection, event_id: str, after_season: bool) -> None:
    """Withdraw. A match in play is resigned."""
    place = await connection.client.leave_event(event_id, after_season=after_season)
    say(place.advice if place.action == "done" else "You will leave after this season.")


@event_command("entrants", json_flag)
async def entrants(connection: Connection, event_id: str, as_json: bool) -> None:
    """List who has entered."""
    found = await connection.client.list_entrants(event_id)
    if as_json:
        say_json(found)
        return
    rows = [
        (
            str(e.entrant),
            e.player.name,
            "" if e.rating is None else f"{e.rating:g}",
            "disqualified" if e.disqualified else in_words(e.status),
            "yes" * e.checked_in,
            e.team,
        )
        for e in found
    ]
    heading = ("#", "Name", "Rating", "Status", "Checked in", "Team" * any(e.team for e in found))
    say_columns([heading, *rows], left={1, 3, 4, 5})


@event_command("round", click.argument("number", type=NUMBER, default=0), json_flag)
async def one_round(connection: Connection, event_id: str, number: int, as_json: bool) -> None:
    """Show a round's tables. A director sees the draft."""
    shown = await connection.client.get_round(event_id, number)
    if as_json:
        say_json(shown)
    else:
        printing.say_round(shown)


@event_command("rounds", stage_option, json_flag)
async def rounds(connection: Connection, event_id: str, stage: int, as_json: bool) -> None:
    """Show a stage's rounds: a bracket, or a season's fixtures."""
    found = await connection.client.list_rounds(event_id, stage)
    if as_json:
        say_json(found)
    elif not found:
        say("No round has been released yet.")
    for shown in () if as_json else found:
        printing.say_round(shown)


@event_command("standings", stage_option, json_flag)
async def standings(connection: Connection, event_id: str, stage: int, as_json: bool) -> None:
    """Show the standings, or a season's divisions."""
    shown = await connection.client.get_standings(event_id, stage)
    if as_json:
        say_json(shown)
    else:
        printing.say_standings(shown)


@event_command("explain", click.argument("who", default="0"), stage_option, json_flag)
async def explain(connection: Connection, event_id: str, who: str, stage: int, as_json: bool) -> None:
    """Say why you, or WHO, have that place and had those tables."""
    entrant = await entrant_named(connection, event_id, who)
    found = await connection.client.explain_entrant(event_id, entrant, stage=stage)
    if as_json:
        say_json(found)
        return
    for sentence in found.standing or ["There is nothing to explain before their first round."]:
        say(one_line(sentence))
    for each in found.tables:
        say(
            one_line(f"{each.table.round_name}, table {each.table.table}: {printing.table_line(each.table)}"),
            bold=True,
        )
        say(one_line(f"  {each.why}"))


@event_command(
    "log",
    click.option("--desk", is_flag=True, help="Only what directors did."),
    click.option("--limit", type=click.IntRange(1), default=100, metavar="N", help="The latest N entries."),
    json_flag,
)
async def log(connection: Connection, event_id: str, desk: bool, limit: int, as_json: bool) -> None:
    """Read what has happened, with who did it and why."""
    entries = (await connection.client.get_event_log(event_id, desk=desk, limit=limit))[::-1]
    if as_json:
        say_json(entries)
    for entry in () if as_json else entries:
        by = f" ({entry.by.name}{': ' if entry.reason else ''}{entry.reason})" if entry.by else ""
        say(one_line(f"{printing.when(entry.at_ms)}  {entry.text}{by}"))


@event_command(
    "export",
    click.argument("what", type=click.Choice(["standings", "pairings", "teams"]), default="standings"),
    click.option("--stage", "--season", type=NUMBER, default=0, metavar="N", help="0 is every stage."),
    json_flag,
)
async def export(connection: Connection, event_id: str, what: str, stage: int, as_json: bool) -> None:
    """Write the standings, pairings or teams, as CSV or JSON."""
    content = await connection.client.export_event(event_id, what, "json" if as_json else "csv", stage=stage)
    say_file(content)
