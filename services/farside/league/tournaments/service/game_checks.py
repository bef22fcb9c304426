"""Checks settings against the game itself, so that what can't work is refused before anyone enters."""

import secrets
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from farside.league.players.directory import Players
from farside.league.tournaments.machine import boxed, checks
from farside.league.tournaments.machine.settings import GameInfo, TournamentSettings
from farside.league.tournaments.views.summary import read_settings
from farside.runtime.process import now_ms
from farside.store.league.games import GameCatalog
from farside.store.owners import Owners
from farside.v1.event_types_pb2 import EventSettings
from farside.v1.match_pb2 import CreateRequest

LATE_START_MS_MAX = 60_000
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"

Settle = Callable[[EventSettings, TournamentSettings | None], Awaitable[tuple[TournamentSettings, GameInfo]]]
"""`settle`, with its first three arguments given."""


async def settle(
    games: GameCatalog, owners: Owners, players: Players, asked: EventSettings, old: TournamentSettings | None
) -> tuple[TournamentSettings, GameInfo]:
    settings = read_settings(asked)
    if asked.boxed_game:
        settings, game = boxed.described(settings)
    else:
        checks.require(asked.game, "An event needs a game, or the name of a boxed game.")
        found = await games.get(asked.game)
        game = GameInfo(found.title, found.min_players, found.max_players, found.real_time, tuple(found.bots))
    spare_code = (old and old.code) or "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))
    settings = checks.settled(settings, game, spare_code)
    if settings.starts_ms and not (old and old.starts_ms == settings.starts_ms):
        in_time = settings.starts_ms > now_ms() - LATE_START_MS_MAX
        checks.require(in_time, "The start is in the past. starts_ms is Unix time, in milliseconds.")
    await players.require_all(asked.terms.casters)
    if settings.boxed_game:
        return settings, game
    can_count = False
    for size in sorted({plan.table_size for plan in settings.stages} or {settings.table_size}):
        trial = CreateRequest(
            match_id="trial-" + secrets.token_hex(8),
            game=asked.game,
            players=[f"seat-{seat}" for seat in range(size)],
            options=asked.options,
            clock=asked.clock,
            rated=settings.rated,
            dry_run=True,
        )
        match = await owners.call("Create", trial)
        can_count |= match.rated
        game = replace(game, variant=match.variant)
    # A tournament of format 1 may be rated though it can't count, and its start has fixed that setting.
    as_before = old and old.rated and _table(old) == _table(settings)
    if settings.rated and not can_count and not as_before:
        settings = replace(settings, rated=False)
    return settings, game


def _table(settings: TournamentSettings) -> tuple[object, ...]:
    return settings.game, settings.table_size, settings.options
