"""Turns claims into matches, in batches. Creating one that exists changes nothing, so it can be repeated."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import Any

from farside.league.core.ranked import rated_options
from farside.league.matchmaking.journal import Journal
from farside.league.matchmaking.state import Claimed, Settled, TableKind
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.store import matches
from farside.store.connection import Store
from farside.store.league import backing_out, hints
from farside.store.league.games import GameCatalog
from farside.store.owners import Owners
from farside.v1 import match_pb2, table_pb2

CREATES_PER_BATCH_MAX = 200
BATCHES_PER_GAME_MAX = 2
SILENT_S = 3.0
"""The claims of an instance that has appended nothing for this long are anybody's."""
RETRY_S = 0.3
MATCH_SETTINGS = table_pb2.MatchSettings(bot_pace_ms=600)


def clock_of(kind: TableKind) -> table_pb2.Clock:
    fields: dict[str, Any] = dict(kind.clock)
    return table_pb2.Clock(**fields)


def create_request(
    match_id: str, kind: TableKind, players: list[str], *, dry_run: bool = False
) -> match_pb2.CreateRequest:
    return match_pb2.CreateRequest(
        match_id=match_id,
        game=kind.game,
        players=players,
        options=kind.options,
        clock=clock_of(kind),
        rated=kind.rated,
        settings=MATCH_SETTINGS,
        dry_run=dry_run,
    )


def _outline(request: match_pb2.CreateRequest) -> table_pb2.Match:
    players = [table_pb2.Player(player_id=each) for each in request.players]
    return table_pb2.Match(players=players, clock=request.clock, created_ms=now_ms())


async def set_options(games: GameCatalog, request: match_pb2.CreateRequest) -> None:
    """The standard game has the defaults, or if it is rated the ranked preset."""
    if request.rated and not request.options:
        request.options = json.dumps(rated_options(await games.get(request.game)))


class Creator:
    def __init__(
        self, store: Store, games: GameCatalog, owners: Owners, journal: Journal, done: Callable[[], None]
    ) -> None:
        self._store, self._games, self._owners = store, games, owners
        self._journal = journal
        self._done = done
        self._batches: Counter[str] = Counter()
        self._in_hand: set[str] = set()
        self._settled: dict[str, Settled] = {}

    def settled(self) -> list[Settled]:
        """What the journal has yet to be told."""
        for match_id in self._settled.keys() - self._journal.state.claims.keys():
            del self._settled[match_id]
        return list(self._settled.values())

    def start_batches(self) -> None:
        """Each game has its own, so that one whose workers are away holds up no other."""
        journal, state = self._journal, self._journal.state
        active = {name for name, at in journal.appended_at.items() if monotonic() - at < SILENT_S}
        active.discard(journal.name)
        by_game: dict[str, list[tuple[Claimed, TableKind]]] = {}
        for match_id, claim in state.claims.items():
            if claim.by not in active and match_id not in self._in_hand and match_id not in self._settled:
                kind = state.tickets[claim.ticket_ids[0]].kind
                by_game.setdefault(kind.game, []).append((claim, kind))
        for game, claims in by_game.items():
            while claims and self._batches[game] < BATCHES_PER_GAME_MAX:
                batch = [
                    create_request(claim.match_id, kind, claim.players)
                    for claim, kind in claims[:CREATES_PER_BATCH_MAX]
                ]
                del claims[:CREATES_PER_BATCH_MAX]
                self._batches[game] += 1
                self._in_hand.update(request.match_id for request in batch)
                spawn(self._create(game, batch))

    async def _create(self, game: str, batch: list[match_pb2.CreateRequest]) -> None:
        match_ids = [request.match_id for request in batch]
        try:
            for request in batch:
                await set_options(self._games, request)
            refusals = await self._owners.create_many(batch)
            self._settled.update(
                (each, Settled(each, now_ms())) for each in match_ids if each not in refusals
            )
            begun = [_outline(request) for request in batch if request.match_id not in refusals]
            spawn(backing_out.leave_other_tables(self._store, self._owners, begun))
            await hints.give(self._store, (each for request in batch for each in request.players))
            for match_id, refusal in refusals.items():
                if refusal.code not in ("unavailable", "internal"):
                    # An earlier attempt may have made it, with its answer lost.
                    exists = await matches.find(self._store, match_id)
                    self._settled[match_id] = Settled(match_id, now_ms(), "" if exists else refusal.message)
            if refusals:
                self._done()
                await asyncio.sleep(RETRY_S)
        except Refusal:
            await asyncio.sleep(RETRY_S)
        finally:
            self._batches[game] -= 1
            self._in_hand.difference_update(match_ids)
            self._done()
