"""`farside ratings`: leaderboards, one player's ratings, and cooperative high scores."""

from collections.abc import Sequence
from typing import Any

import click

from farside.cli.connection import Connection, online
from farside.cli.options import json_flag, parse_options, preset_flag
from farside.cli.presets import hosted_preset
from farside.cli.terminal.lists import local_time, show_list
from farside.cli.terminal.ratings import change_of, rating_of
from farside.client import Player, Rating

_limit = click.option(
    "--limit", type=click.IntRange(1, 200), default=20, metavar="N", help="At most this many."
)
_offset = click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Skip this many.")
_variant = click.option(
    "--variant", metavar="NAME", help="One of the game's variants, not the standard game."
)
_HEADINGS = ("PLACE", "GAME", "PLAYER", "RATING", "MATCHES")


@click.group()
def ratings() -> None:
    """Ratings and high scores. A "?" marks a provisional rating, and a PLAYER is an id or a username."""


def _named(player: Player) -> str:
    return f"{player.name} [bot]" if player.bot else player.name


def _row(each: Rating) -> tuple[object, ...]:
    return (
        each.place or "",
        f"{each.game} ({each.variant})" if each.variant else each.game,
        _named(each.player),
        f"{each.rating}{'?' * each.provisional}",
        each.matches,
    )


async def _or_me(connection: Connection, player: str | None) -> str:
    if player:
        return player
    connection.require_token()
    return (await connection.client.get_me()).player_id


@ratings.command()
@click.argument("game")
@_variant
@_limit
@_offset
@json_flag
@online
async def top(connection: Connection, game: str, as_json: bool, **which: Any) -> None:
    """A game's leaderboard."""
    found = await connection.client.get_leaderboard(game, **which)
    show_list(found, as_json, _HEADINGS, _row, "There is nobody to list.")


@ratings.command()
@click.argument("player", required=False)
@click.option("--variants", is_flag=True, help="With --json, add the ratings in variants.")
@json_flag
@online
async def of(connection: Connection, player: str | None, variants: bool, as_json: bool) -> None:
    """A player's ratings, or your own."""
    found = await connection.client.list_ratings(
        await _or_me(connection, player), variants=variants or not as_json
    )
    show_list(found, as_json, _HEADINGS, _row, "No rated match has been played.")


@ratings.command()
@click.argument("game")
@click.argument("player", required=False)
@_variant
@_limit
@_offset
@json_flag
@online
async def history(connection: Connection, game: str, player: str | None, as_json: bool, **which: Any) -> None:
    """What each match did to a rating, newest first."""
    show_list(
        await connection.client.get_rating_history(await _or_me(connection, player), game, **which),
        as_json,
        ("FINISHED", "MATCH", "PLACE", "RATING", "CHANGE"),
        lambda each: (
            local_time(each.finished_ms),
            each.match_id,
            each.place or "-",
            each.rating,
            f"{each.change:+}",
        ),
        "No rated match has been played.",
    )


@ratings.command("match")
@click.argument("match_id", metavar="MATCH")
@json_flag
@online
async def of_match(connection: Connection, match_id: str, as_json: bool) -> None:
    """The ratings at a match, and what it did to them."""
    await connection.look_up(match_id)
    show_list(
        (await connection.client.get_match_ratings(match_id)).seats,
        as_json,
        ("SEAT", "PLAYER", "RATING", "CHANGE"),
        lambda each: (each.seat, _named(each.player), rating_of(each), change_of(each) or "not yet"),
        "That match isn't rated.",
    )


@ratings.command("high-scores")
@click.argument("game")
@click.option("--players", "table_size", type=int, default=0, metavar="N", help="Only teams of this size.")
@preset_flag
@click.option("--option", multiple=True, metavar="NAME=VALUE", help="Only matches with this option.")
@_limit
@_offset
@json_flag
@online
async def high_scores(
    connection: Connection, game: str, preset: str | None, option: Sequence[str], as_json: bool, **rest: int
) -> None:
    """A game's cooperative matches, by score."""
    options = await hosted_preset(connection.client, game, preset) | parse_options(option)
    show_list(
        await connection.client.list_high_scores(game, options=options, **rest),
        as_json,
        ("PLACE", "SCORE", "WON", "MATCH", "TEAM"),
        lambda each: (
            each.place,
            each.score,
            "yes" if each.won else "no",
            each.match_id,
            ", ".join(map(_named, each.players)),
        ),
        "There is no score to list.",
    )
