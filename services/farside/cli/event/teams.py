"""The event commands about teams."""

from typing import Any

import click

from farside.cli.connection import Connection
from farside.cli.event import printing
from farside.cli.event.shared import NUMBER, desk_command, entrant_named, event_command
from farside.cli.options import json_flag
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import say, say_json
from farside.client import TeamStanding
from farside.runtime.sanitize import one_line
from farside.text import isolated


@event_command(
    "teams",
    click.option("--stage", "--season", type=NUMBER, default=0, metavar="N", help="0 decides the title."),
    json_flag,
)
async def teams(connection: Connection, event_id: str, stage: int, as_json: bool) -> None:
    """Show the teams' standings, and who counts."""
    shown = await connection.client.get_team_standings(event_id, stage)
    if as_json:
        say_json(shown)
        return
    if not shown.rows:
        say("Nobody has named a team yet.")
        return
    say(one_line(f"{shown.stage_name}: teams" if shown.stage else "Teams"), bold=True)
    rows = [(str(row.rank or "-"), row.name, f"{round(row.points, 2):g}", _who(row)) for row in shown.rows]
    say_columns([("Place", "Team", "Points", "Players"), *rows], left={1, 3})
    for row in shown.rows:
        if row.tiebreak:
            say(one_line(f"{isolated(row.name)} is ahead of the next team {row.tiebreak}."))
    say(shown.rule)


def _who(row: TeamStanding) -> str:
    named = [(isolated(each.entrant.player.name), each) for each in row.members]
    counting = ", ".join(f"{name} ({round(each.points, 2):g})" for name, each in named if each.counts)
    others = ", ".join(name for name, each in named if not each.counts)
    return f"{counting}. Not counted: {others}" if counting and others else counting or others


@event_command("team", click.argument("team"), signed_in=True)
async def team(connection: Connection, event_id: str, team: str) -> None:
    """Play for TEAM, or with '' for none."""
    printing.say_place(connection, event_id, await connection.client.choose_team(event_id, team))


@desk_command("set-team", click.argument("who"), click.argument("team"))
async def set_team(connection: Connection, event_id: str, who: str, team: str, **order: Any) -> None:
    """Put WHO in TEAM, or with '' in none."""
    entrant = await entrant_named(connection, event_id, who)
    printing.say_done(await connection.client.set_team(event_id, entrant, team, **order))


@desk_command("rename-team", click.argument("team"), click.argument("new_name"))
async def rename_team(connection: Connection, event_id: str, team: str, new_name: str, **order: Any) -> None:
    """Rename TEAM, or merge it into another."""
    printing.say_done(await connection.client.rename_team(event_id, team, new_name, **order))


@desk_command("remove-team", click.argument("team"))
async def remove_team(connection: Connection, event_id: str, team: str, **order: Any) -> None:
    """Leave TEAM's players with no team, and bar its name."""
    printing.say_done(await connection.client.rename_team(event_id, team, remove=True, **order))
