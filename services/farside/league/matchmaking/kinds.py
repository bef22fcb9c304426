"""Which queue a request is for. The rules are asked, as only they know a game's clocks and options."""

import asyncio
import json
import secrets
from typing import Any, NamedTuple

from farside.league.core.ranked import rated_options
from farside.league.matchmaking.creator import create_request
from farside.league.matchmaking.state import TableKind
from farside.runtime import proto_json
from farside.runtime.cache import BoundedCache
from farside.runtime.refusals import Refusal
from farside.store.league.games import GameCatalog
from farside.store.owners import Owners
from farside.v1.matchmaking_pb2 import CreateTicketRequest
from farside.v1.table_pb2 import CheckOptionsRequest, Game, OptionsCheck

CHECKED_KINDS_MAX = 10_000
OPTIONS_BYTES_MAX = 2_048
NOT_A_VARIANT = "The queue rates only the standard game and its variants, with the ranked preset's options."
_DEFAULT_TIMEOUTS = ("timeouts_to_resign", 3)


class Checked(NamedTuple):
    kind: TableKind
    unrated_reason: str
    """Why the queue is unrated, if the request wasn't."""
    sides: tuple[int, ...]


def usual_size(game: Game) -> int:
    return min(max(2, game.min_players), game.max_players)


def _options_asked(game: Game, request: CreateTicketRequest) -> str:
    """As JSON, or empty if there are none."""
    options = proto_json.parse_json(request.options, "options") if request.options else None
    if not isinstance(options := {} if options is None else options, dict):
        raise Refusal("bad_request", f"{game.title} takes its options as an object of names and values.")
    presets = {preset.name: preset.options for preset in game.presets}
    if request.preset and request.preset not in presets:
        known = ", ".join(presets)
        raise Refusal("bad_request", f"{game.title} has no preset {request.preset[:40]!r}. It has: {known}.")
    options = json.loads(presets.get(request.preset) or "{}") | options
    text = _as_json(options) if options else ""
    if len(text) > OPTIONS_BYTES_MAX:
        most = f"A ticket's options may take at most {OPTIONS_BYTES_MAX // 1024} KB."
        raise Refusal("bad_request", f"{most} To play with these, invite the other players.")
    return text


def _as_json(options: dict[str, Any]) -> str:
    return json.dumps(options, separators=(",", ":"))


class Kinds:
    def __init__(self, games: GameCatalog, owners: Owners) -> None:
        self._games, self._owners = games, owners
        self._checks: BoundedCache[tuple[TableKind, int], asyncio.Task[Refusal | Checked]]
        self._checks = BoundedCache(CHECKED_KINDS_MAX)

    async def of(self, request: CreateTicketRequest) -> Checked:
        game = await self._games.get(request.game)
        size = request.table_size or usual_size(game)
        if not game.min_players <= size <= game.max_players:
            raise Refusal(
                "bad_request", f"{game.title} takes {game.min_players} to {game.max_players} players."
            )
        if request.HasField("bots_after_s") and not game.bots:
            raise Refusal("bad_request", f"{game.title} has no bots to fill a table with.")
        given = ((field.name, value) for field, value in request.clock.ListFields())
        clock = tuple(each for each in given if each != _DEFAULT_TIMEOUTS)
        asked = TableKind(game.id, size, request.rated, clock, _options_asked(game, request))

        # A new edition of the game may have other defaults and variants.
        key = asked, hash(game.SerializeToString()) if asked.options else 0
        if key not in self._checks:
            self._checks.put(key, asyncio.create_task(self._check(game, asked)))
        check = self._checks[key]
        found = check.result() if check.done() else await asyncio.shield(check)
        if isinstance(found, Refusal):
            self._checks.pop(key, None)
            raise Refusal(found.code, found.message)
        return found

    async def _check(self, game: Game, asked: TableKind) -> Refusal | Checked:
        try:
            return await self._ask_rules(game, asked)
        except Refusal as refusal:
            return refusal

    async def _ask_rules(self, game: Game, asked: TableKind) -> Checked:
        standard = rated_options(game) if asked.rated and asked.size in game.rated_table_sizes else {}
        options = _as_json(standard | json.loads(asked.options or "{}"))
        players = [f"p{seat}" for seat in range(asked.size)]
        trial = create_request("m" + secrets.token_hex(10), asked, players, dry_run=True)
        trial.options = options
        tried = await self._owners.call("Create", trial)
        reason, sides = tried.unrated_reason, tuple(tried.sides)
        kind = asked._replace(rated=asked.rated and not reason, options="")
        if not asked.options:
            return Checked(kind, reason, sides)

        chosen = await self._spelled(kind, options)
        variant, title = chosen.variant if kind.rated else "", chosen.title
        usual = await self._spelled(kind, _as_json(rated_options(game, variant) if variant else standard))
        if chosen.options != usual.options:
            if kind.rated:
                kind, reason = kind._replace(rated=False), NOT_A_VARIANT
        elif variant:
            title = next((each.title for each in game.presets if each.name == variant), title)
        else:
            return Checked(kind, reason, sides)
        if kind.rated or chosen.options != "{}":
            kind = kind._replace(options=chosen.options, variant=chosen.variant, title=title)
        return Checked(kind, reason, sides)

    async def _spelled(self, kind: TableKind, options: str) -> OptionsCheck:
        request = CheckOptionsRequest(game=kind.game, seats=kind.size, options=options)
        check: OptionsCheck = await self._owners.call("CheckOptions", request)
        return check
