"""Checks settings against the game itself, so that what can't work is refused before anyone enters."""

import secrets
from collections.abc import Awaitable, Callable

import msgspec
from msgspec.structs import replace

from farside.league.core.ranked import rated_options
from farside.league.players.directory import Players
from farside.league.tournaments.machine import boxed, checks
from farside.league.tournaments.machine.settings import GameInfo, TournamentSettings
from farside.league.tournaments.views.summary import read_settings
from farside.outcomes.sides import are_pairs
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.league.games import GameCatalog
from farside.store.owners import Owners
from farside.v1.event_types_pb2 import EventSettings
from farside.v1.match_pb2 import CreateRequest
from farside.v1.table_pb2 import CheckOptionsRequest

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
        settings, game = await _in_pairs(owners, asked, settings, game)
    spare_code = (old and old.code) or "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))
    settings = checks.settled(settings, game, spare_code)
    if settings.starts_ms and not (old and old.starts_ms == settings.starts_ms):
        in_time = settings.starts_ms > now_ms() - LATE_START_MS_MAX
        checks.require(in_time, "The start is in the past. starts_ms is Unix time, in milliseconds.")
    await players.require_all(asked.terms.casters)
    if settings.boxed_game:
        return settings, game
    # What is rated already keeps its options. One of format 1 may be rated though it can't count.
    as_before = old and old.rated and _table(old) == _table(settings)
    ranked, own = rated_options(found), {} if settings.options is None else settings.options
    if settings.rated and not as_before and ranked and isinstance(own, dict):
        laid = replace(settings, options=ranked | own)
        try:
            can_count, variant = await _try_tables(owners, asked, laid)
        except Refusal as refusal:
            # The director's own options may not go with the preset's. They are then tried alone.
            if refusal.code != "bad_options":
                raise
        else:
            if can_count:
                return laid, replace(game, variant=variant)
    can_count, variant = await _try_tables(owners, asked, settings)
    if settings.rated and not can_count and not as_before:
        settings = replace(settings, rated=False)
    return settings, replace(game, variant=variant)


async def _try_tables(owners: Owners, asked: EventSettings, settings: TournamentSettings) -> tuple[bool, str]:
    """Whether any of its tables would be rated, and the variant of the largest."""
    can_count, variant = False, ""
    for size in sorted({plan.table_size for plan in settings.stages} or {settings.table_size}):
        trial = CreateRequest(
            match_id="trial-" + secrets.token_hex(8),
            game=asked.game,
            players=[f"seat-{seat}" for seat in range(size * (1 + settings.pairs))],
            options="" if settings.options is None else msgspec.json.encode(settings.options).decode(),
            clock=asked.clock,
            rated=settings.rated,
            dry_run=True,
        )
        match = await owners.call("Create", trial)
        can_count, variant = can_count or match.rated, match.variant
    return can_count, variant


async def _in_pairs(
    owners: Owners, asked: EventSettings, settings: TournamentSettings, game: GameInfo
) -> tuple[TournamentSettings, GameInfo]:
    """Where the usual table is played in pairs, both then count pairs. Otherwise they are as they were."""

    async def sides_at(pairs: int) -> tuple[int, ...]:
        if not game.min_players <= 2 * pairs <= game.max_players:
            return ()
        request = CheckOptionsRequest(game=asked.game, seats=2 * pairs, options=asked.options)
        sides = tuple((await owners.call("CheckOptions", request)).sides)
        return sides if are_pairs(sides) else ()

    seats = settings.table_size * (1 + settings.pairs) or max(game.smallest_table, 4 * settings.pairs)
    tables = [await sides_at(seats // 2) if seats >= 4 and not seats % 2 else ()]
    if not tables[0]:
        checks.require(
            not settings.pairs, f"{game.title} isn't played in pairs at a table of {seats} players."
        )
        return settings, game
    while smaller := await sides_at(len(tables[0]) // 2 - 1):
        tables.insert(0, smaller)
    while larger := await sides_at(len(tables[-1]) // 2 + 1):
        tables.append(larger)
    game = replace(
        game, min_players=len(tables[0]) // 2, max_players=len(tables[-1]) // 2, sides=tuple(tables)
    )
    if settings.pairs:
        return settings, game
    for size in (
        *(each.table_size for each in settings.stages),
        *(each.table_size for each in settings.points),
    ):
        checks.require(not size % 2, f"{game.title} is played in pairs, so no table seats {size} players.")
    stages = tuple(replace(each, table_size=each.table_size // 2) for each in settings.stages)
    points = tuple(replace(each, table_size=each.table_size // 2) for each in settings.points)
    return replace(settings, pairs=True, table_size=seats // 2, stages=stages, points=points), game


def _table(settings: TournamentSettings) -> tuple[object, ...]:
    return settings.game, settings.table_size, settings.options
