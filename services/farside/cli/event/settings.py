"""`farside event create` and `update`: flags as an event's settings."""

import time
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import click

from farside.cli.connection import Connection, online
from farside.cli.event import printing
from farside.cli.event.shared import desk_command, event_command
from farside.cli.options import Duration, json_flag, parse_options, preset_flag, together
from farside.cli.presets import hosted_preset, rating_notes
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.client import Event
from farside.league.tournaments.formats import FORMATS

_CLOCK = {"per_move": "per_move_s", "bank": "bank_s", "increment": "increment_s"}
_TEAMS = {"teams": "best", "team_names": "names", "mates_meet": "may_meet"}
TERMS = {"time_cap": "time_cap_s", "warning": "warning_s", "delay": "delay_s", "casters": "casters"}
_FORMATS_HELP = "\b\nThe formats, and the further keys that each takes:" + "".join(
    f"\n  {name}: {', '.join(each.takes)}" for name, each in FORMATS.items()
)


TERMS_OPTIONS = [
    click.option("--time-cap", type=Duration(), help="A round's matches are then ranked as they stand."),
    click.option("--warning", type=Duration(), help="Warn this long before the cap."),
    click.option("--delay", type=Duration(), help="How late spectators and results are."),
    click.option(
        "--caster", "casters", multiple=True, metavar="ID", help="Who sees every secret. Repeatable."
    ),
]
settings_flags = together(
    click.option("--description"),
    click.option("--venue", help="Where it is played."),
    click.option("--table-size", type=int, metavar="N"),
    click.option(
        "--stage",
        "stages",
        multiple=True,
        metavar="FORMAT[,KEY=VALUE]...",
        help="Such as swiss,rounds=4 and then knockout,cut=8. Repeatable.",
    ),
    click.option(
        "--league", metavar="KEY=VALUE,...", help="Such as division_size=6,promote=2,fixture_days=7."
    ),
    preset_flag,
    click.option(
        "--option", "options", multiple=True, metavar="NAME=VALUE", help="One of the game's options."
    ),
    click.option("--per-move", type=Duration(), help="Clock: the allowance for each decision."),
    click.option("--bank", type=Duration(), help="Clock: time for the whole match."),
    click.option("--increment", type=Duration(), help="Clock: banked after each move."),
    click.option(
        "--points", multiple=True, metavar="4,2,1,0", help="By place, for tables of that size. Repeatable."
    ),
    click.option("--tiebreaks", metavar="A,B,...", help="In order, such as buchholz,wins."),
    click.option(
        "--teams", type=click.IntRange(0), metavar="N", help="Rank teams by their best N. 0 is no teams."
    ),
    click.option(
        "--team", "team_names", multiple=True, metavar="NAME", help="List the only teams. Repeatable."
    ),
    click.option("--mates-meet/--mates-apart", default=None, help="Whether team-mates may be paired."),
    click.option("--pairs/--singles", default=None, help="Players enter in pairs, which sizes then count."),
    click.option("--rated/--unrated", default=None),
    click.option("--duplicate/--no-duplicate", default=None, help="The same deal at every table of a round."),
    click.option("--in-person/--online", default=None, help="Real pieces: a director enters each result."),
    click.option("--boxed-game", metavar="NAME", help="In place of GAME: any game, played in person."),
    click.option(
        "--min-table-size", type=int, metavar="N", help="For a boxed game. The default is one short."
    ),
    click.option("--max-table-size", type=int, metavar="N", help="For a boxed game."),
    click.option("--self-report/--no-self-report", default=None, help="In person: players report results."),
    click.option(
        "--manual-timer/--auto-timer", default=None, help="In person: you start each round's timer."
    ),
    click.option("--unlisted/--listed", default=None),
    click.option("--registration", type=click.Choice(["open", "code", "closed"])),
    click.option("--code", help="The entry code."),
    click.option("--cap", type=int, metavar="N", help="Entrants past this many wait."),
    click.option("--check-in/--no-check-in", default=None),
    click.option("--check-in-opens", "check_in_s", type=Duration(), help="How long before the start."),
    click.option("--starts", metavar="WHEN", help="Such as '2027-03-06 19:00', in your zone, or +30m."),
    click.option("--zone", metavar="NAME", help="Such as Europe/Paris: for fixtures, and for --starts."),
    click.option("--no-show", "no_show_s", type=Duration(), help="How long a table waits for its players."),
    click.option("--release", type=click.Choice(["auto", "director"]), help="Who starts each round."),
    click.option("--break", "break_s", type=Duration(), help="Between rounds."),
    *TERMS_OPTIONS,
    click.option(
        "--set", "extra", multiple=True, metavar="NAME=VALUE", help="Any other field of the settings."
    ),
)


def given(flags: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Takes these flags out, and gives those that were used, under their names in the API."""
    return {field: value for flag, field in names.items() if (value := flags.pop(flag)) not in (None, ())}


def _changes(flags: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    changes, zone = parse_options(flags.pop("extra")), flags["zone"]
    clock, terms = given(flags, _CLOCK), given(flags, TERMS)
    if teams := given(flags, _TEAMS):
        changes["teams"] = None if teams.get("best") == 0 else (old.get("teams") or {}) | teams
    if clock:
        changes["clock"] = (old.get("clock") or {}) | clock
    if terms:
        changes["terms"] = (old.get("terms") or {}) | terms
    for name, value in given(flags, {name: name for name in flags}).items():
        match name:
            case "stages":
                changes[name] = [_stage(text) for text in value]
            case "league":
                changes[name] = (old.get(name) or {}) | parse_options(_parts(value))
            case "options":
                changes[name] = (old.get(name) or {}) | parse_options(value)
            case "points":
                changes[name] = [{"table_size": len(_parts(text)), "points": numbers(text)} for text in value]
            case "tiebreaks":
                changes[name] = _parts(value)
            case "starts":
                changes["starts_ms"] = moment_ms(value, zone)
            case _:
                changes[name] = value
    implied = {"check_in": True} if changes.get("check_in_s") else {}
    return implied | ({"registration": "code"} if changes.get("code") else {}) | changes


async def with_preset(
    connection: Connection, game: str, flags: dict[str, Any], old: dict[str, Any]
) -> dict[str, Any]:
    """The changes that the flags ask for. A preset replaces all of the old options."""
    if (preset := flags.pop("preset")) is None:
        return _changes(flags, old)
    chosen = {"options": await hosted_preset(connection.client, game, preset)}
    return chosen | _changes(flags, old | chosen)


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _stage(text: str) -> dict[str, Any]:
    kind, *keys = _parts(text) or [""]
    return {"format": kind.lower().replace("-", "_"), **parse_options(keys)}


def numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in _parts(text)]
    except ValueError:
        raise Failure(f"Points are numbers with commas between, not {text[:40]!r}.") from None


def moment_ms(text: str, zone: str | None) -> int:
    if text.startswith("+"):
        return round((time.time() + Duration().convert(text[1:], None, None)) * 1000)
    try:
        moment = datetime.fromisoformat(text.strip())
        return round(moment.replace(tzinfo=moment.tzinfo or _zone(zone)).timestamp() * 1000)
    except (ValueError, OverflowError, OSError):
        raise Failure(f"Write the start as 2027-03-06 19:00, or +30m, not {text[:40]!r}.") from None


def _zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Failure(
            f"There is no time zone {name!r:.42}. Give an IANA name, such as Europe/Paris or UTC."
        ) from None


@click.command("create", epilog=_FORMATS_HELP)
@click.argument("title")
@click.argument("game", default="")
@settings_flags
@json_flag
@online
async def create(connection: Connection, title: str, game: str, as_json: bool, **flags: Any) -> None:
    """Create a tournament or a league, and direct it.

    Every stage takes the keys table_size, matches, cut and name. Times are like 90s or 3d.
    """
    settings = await with_preset(connection, game, flags, {}) | {"name": title, "game": game}
    await connection.sign_in()
    event = await connection.client.create_event(**settings)
    await _say_how_rated(connection, settings, event)
    if as_json:
        say_json(event)
        return
    printing.say_event(connection, event)
    say(f"Players enter with:\n  {connection.command('event', 'enter', event.event_id)}")


@event_command(
    "copy",
    click.option("--title", default=""),
    click.option("--starts", metavar="WHEN", help="Such as '2027-03-06 19:00', in your zone, or +30m."),
    json_flag,
)
async def copy(connection: Connection, event_id: str, title: str, starts: str | None, as_json: bool) -> None:
    """Create an event with the same settings, and direct it."""
    starts_ms = moment_ms(starts, None) if starts else 0
    await connection.sign_in()
    event = await connection.client.copy_event(event_id, name=title, starts_ms=starts_ms)
    if as_json:
        say_json(event)
    else:
        printing.say_event(connection, event)


@desk_command("update", click.option("--title"), settings_flags)
async def update(
    connection: Connection, event_id: str, reason: str, seen: str, title: str | None, **flags: Any
) -> None:
    """Change settings. Those not named stay as they are."""
    client = connection.client
    old = (await client.get_event(event_id)).settings
    changes = await with_preset(connection, old["game"], flags, old) | ({"name": title} if title else {})
    event = await client.update_event(event_id, reason=reason, seen=seen, **changes)
    await _say_how_rated(connection, old | changes, event)
    printing.say_event(connection, event)


async def _say_how_rated(connection: Connection, asked: dict[str, Any], event: Event) -> None:
    if not asked.get("rated"):
        return
    if asked.get("boxed_game"):
        warn("The event isn't rated, as a boxed game has ratings only within a series.")
    for game in await connection.client.list_games():
        if game.id == event.settings["game"]:
            for note in rating_notes(game, event.settings):
                warn(note)
