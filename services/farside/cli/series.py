"""`farside series`: events that repeat, and their season table."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from farside.cli import webhooks
from farside.cli.connection import Body, Connection, online
from farside.cli.event import printing
from farside.cli.event.settings import moment_ms, numbers, settings_flags, with_preset
from farside.cli.event.shared import event_id_in
from farside.cli.options import Duration, Flag, json_flag, together
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.lists import show_list
from farside.cli.terminal.text import say, say_file, say_json
from farside.client import SeasonRow, SeasonTeam, Series
from farside.runtime.sanitize import one_line

_LIMIT = click.option(
    "--limit", type=click.IntRange(1, 500), default=50, metavar="N", help="At most this many."
)
_KEEP = click.option("--keep-events", is_flag=True, help="Don't cancel the events that were made ahead.")
_PLAN = together(
    click.option("--first", metavar="WHEN", help="The first day and the time, such as '2027-10-20 19:30'."),
    click.option("--rule", metavar="RRULE", help="Such as 'FREQ=MONTHLY;BYDAY=1WE'. A new series is weekly."),
    click.option("--ahead", type=int, metavar="N", help="How many of the next dates have their events."),
    click.option(
        "--lasts", "duration_s", type=Duration(), help="How long a calendar shows an event as lasting."
    ),
    click.option("--season-points", metavar="10,6,3,1", help="By place. Every later place gets the last."),
    click.option("--best", type=int, metavar="N", help="Only each player's best N results count. 0 is all."),
    settings_flags,
)


@click.group()
def series() -> None:
    """Repeat an event by a calendar, and keep a season table.

    A SERIES is an id, or its page's address.
    """


def _command(name: str, *flags: Flag, signed_in: bool = True) -> Callable[[Body], click.Command]:
    def make(body: Body) -> click.Command:
        @functools.wraps(body)
        async def run(connection: Connection, series: str, **arguments: Any) -> None:
            connection.use_saved_token()
            found = re.search(r"\bs[0-9a-f]{16}\b", series)
            await body(connection, found[0] if found else series.strip(), **arguments)

        callback = online(run, needs_token=signed_in)
        return series.command(name)(together(click.argument("series"), *flags, json_flag)(callback))

    return make


def _show(connection: Connection, shown: Series, as_json: bool) -> None:
    if as_json:
        say_json(shown)
        return
    say(one_line(shown.name), bold=True)
    stopped = f" It is {shown.status}. {shown.note}" if shown.status != "running" else ""
    say(one_line(f"{shown.series_id}: {shown.game_title}. {shown.rule_text}.{stopped}"))
    if shown.webhook_trouble:
        say(one_line(f"The webhook is failing. {shown.webhook_trouble}"))
    if shown.dates:
        dates = [
            (each.date, printing.when(each.starts_ms), each.status, each.event_id) for each in shown.dates
        ]
        say_columns([("DATE", "STARTS", "STATUS", "EVENT"), *dates], left=range(4))
    coming = {each.event_id for each in shown.dates}
    if events := [each for each in shown.events if each.event_id not in coming]:
        rows = [(e.event_id, e.name, e.status, ", ".join(each.name for each in e.winners)) for e in events]
        say_columns([("EVENT", "NAME", "STATUS", "WON BY"), *rows], left=range(4))
    say(f"Its calendar: {connection.client.url}/v1/series/{shown.series_id}/calendar.ics")


def _plan(flags: dict[str, Any]) -> dict[str, Any]:
    """Takes out the flags that are the series' own, which leaves those of its events."""
    plan = {name: flags.pop(name) for name in ("first", "rule", "ahead", "duration_s", "best")}
    points = flags.pop("season_points")
    plan |= {"points": points and numbers(points), "zone": flags["zone"]}
    if plan["first"] is None:
        plan["first"] = flags["starts"]
    flags["zone"] = flags["starts"] = None
    return {name: value for name, value in plan.items() if value is not None}


@series.command()
@click.argument("title")
@click.argument("game", required=False, default="")
@_PLAN
@json_flag
@online
async def create(connection: Connection, title: str, game: str, as_json: bool, **flags: Any) -> None:
    """Create a series, and direct it.

    Give --first and --zone for its dates. It also takes the flags of `farside event create`, for each event.
    """
    plan = _plan(flags)
    if "first" in plan:
        plan.setdefault("rule", "FREQ=WEEKLY")
    settings = await with_preset(connection, game, flags, {}) | {"game": game}
    await connection.sign_in()
    _show(connection, await connection.client.create_series(title, settings, **plan), as_json)


@series.command("list")
@click.option("--mine", is_flag=True, help="Only those that you direct.")
@_LIMIT
@json_flag
@online
async def list_series(connection: Connection, mine: bool, limit: int, as_json: bool) -> None:
    """Series, newest first."""
    if mine:
        connection.require_token()
    connection.use_saved_token()
    show_list(
        await connection.client.list_series(mine=mine, limit=limit),
        as_json,
        ("SERIES", "NAME", "GAME", "STATUS", "WHEN"),
        lambda each: (each.series_id, each.name, each.game_title, each.status, each.rule_text),
        "There is no series.",
    )


@_command("show", signed_in=False)
async def show(connection: Connection, series_id: str, as_json: bool) -> None:
    """Its next dates and its events."""
    _show(connection, await connection.client.get_series(series_id), as_json)


@_command("table", _LIMIT, click.option("--search", default="", metavar="NAME"), signed_in=False)
async def table(connection: Connection, series_id: str, limit: int, search: str, as_json: bool) -> None:
    """The season table. Results in brackets aren't among a player's best."""
    shown = await connection.client.get_season_table(series_id, limit=limit, search=search)
    if as_json:
        say_json(shown)
        return
    if shown.unavailable:
        say(f"This leaves out {shown.unavailable} of its events, which the archive can't give just now.")
    rows = [(row.rank, row.player.name, *_scores(row)) for row in shown.rows]
    show_list(rows, False, ("PLACE", "PLAYER", "POINTS", "RESULTS"), tuple, "There is nobody to list.")
    if shown.teams and not search:
        teams = [(row.rank, row.name, *_scores(row)) for row in shown.teams[:limit]]
        say("")
        show_list(teams, False, ("PLACE", "TEAM", "POINTS", "RESULTS"), tuple, "")


def _scores(row: SeasonRow | SeasonTeam) -> tuple[str, str]:
    results = (f"{each.points:g}" if each.counts else f"({each.points:g})" for each in row.results)
    return f"{row.points:g}", " ".join(results)


@_command("ratings", _LIMIT, signed_in=False)
async def ratings(connection: Connection, series_id: str, limit: int, as_json: bool) -> None:
    """The ratings of its boxed games. A "?" marks a provisional one."""
    games = await connection.client.get_series_ratings(series_id, limit=limit)
    if as_json:
        say_json(games)
        return
    rows = [
        (game.boxed_game, row.player.name, f"{row.rating}{'?' * row.provisional}", row.played)
        for game in games
        for row in game.rows
    ]
    show_list(rows, False, ("GAME", "PLAYER", "RATING", "PLAYED"), tuple, "No boxed game has been played.")


@_command(
    "export",
    click.argument("what", type=click.Choice(["table", "teams", "ratings", "calendar"]), default="table"),
    signed_in=False,
)
async def export(connection: Connection, series_id: str, what: str, as_json: bool) -> None:
    """Write the table, the teams or the ratings as CSV or JSON, or the calendar."""
    say_file(await connection.client.export_series(series_id, what, "json" if as_json else ""))


@_command(
    "update",
    click.option("--title"),
    click.option(
        "--director", "directors", multiple=True, metavar="ID", help="Replaces them all. Repeatable."
    ),
    _PLAN,
)
async def update(
    connection: Connection, series_id: str, as_json: bool, title: str | None, **flags: Any
) -> None:
    """Change it, and its upcoming events. What isn't named stays as it is."""
    client = connection.client
    old = await client.get_series(series_id)
    changes: dict[str, Any] = {
        "name": title,
        "directors": list(flags.pop("directors")),
    }
    changes |= _plan(flags)
    if settings := await with_preset(connection, old.settings["game"], flags, old.settings):
        changes |= {"settings": old.settings | settings, "seen": old.stamp}
    _show(connection, await client.update_series(series_id, **changes), as_json)


@_command("webhook", click.argument("url", default=""), *webhooks.FLAGS)
async def webhook(
    connection: Connection, series_id: str, url: str, service: str, test: bool, as_json: bool
) -> None:
    """Have its events post to the Discord, Slack or other webhook at URL. With none, stop."""
    client = connection.client
    if url or not test:
        saved = await client.update_series(series_id, webhook_url=url, webhook_service=service)
        if not as_json:
            webhooks.say_saved(saved.webhook_service, saved.webhook_secret)
    if test:
        webhooks.check_arrived(await client.try_series_webhook(series_id), quietly=as_json)
    if as_json:
        _show(connection, await client.get_series(series_id), as_json)


@_command("skip", click.argument("date"), click.option("--undo", is_flag=True, help="Put the date back."))
async def skip(connection: Connection, series_id: str, date: str, undo: bool, as_json: bool) -> None:
    """Leave out a DATE, such as 2027-12-29, and cancel its event."""
    _show(connection, await connection.client.skip_date(series_id, date, restore=undo), as_json)


@_command("pause", _KEEP)
async def pause(connection: Connection, series_id: str, keep_events: bool, as_json: bool) -> None:
    """Make no events until it is resumed."""
    _show(connection, await connection.client.pause_series(series_id, keep_events=keep_events), as_json)


@_command("resume")
async def resume(connection: Connection, series_id: str, as_json: bool) -> None:
    """Go on from the next date, after a pause or an end."""
    _show(connection, await connection.client.resume_series(series_id), as_json)


@_command("end", _KEEP)
async def end(connection: Connection, series_id: str, keep_events: bool, as_json: bool) -> None:
    """Make no more events. The table stays."""
    _show(connection, await connection.client.end_series(series_id, keep_events=keep_events), as_json)


@_command("add", click.argument("event"))
async def add(connection: Connection, series_id: str, event: str, as_json: bool) -> None:
    """Count an EVENT that you direct in the table."""
    _show(connection, await connection.client.add_to_series(series_id, event_id_in(event)), as_json)


@_command("remove", click.argument("event"))
async def remove(connection: Connection, series_id: str, event: str, as_json: bool) -> None:
    """Take an EVENT out. It goes on by itself."""
    _show(connection, await connection.client.remove_from_series(series_id, event_id_in(event)), as_json)


@_command(
    "final",
    click.option("--players", type=int, default=8, metavar="N", help="How many qualify."),
    click.option(
        "--starts", metavar="WHEN", help="Such as '2027-12-18 14:00', in the series' zone, or +30m."
    ),
)
async def final(
    connection: Connection, series_id: str, players: int, starts: str | None, as_json: bool
) -> None:
    """Create a knockout for the top of the table. `farside event update` changes its format."""
    client = connection.client
    starts_ms = moment_ms(starts, (await client.get_series(series_id)).zone) if starts else 0
    event = await client.create_final(series_id, players, starts_ms=starts_ms)
    if as_json:
        say_json(event)
    else:
        printing.say_event(connection, event)
