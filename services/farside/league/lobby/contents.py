"""Gathers what the lobby shows."""

import asyncio
import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from farside.league.lobby.events import NextEvents
from farside.league.lobby.view import ROWS_MAX, QueueRow, Snapshot, clipped
from farside.league.matchmaking.creator import clock_of
from farside.league.matchmaking.state import QueueState, TableKind
from farside.league.players.directory import Players
from farside.runtime.viewers import OPEN_SEAT
from farside.store import lists, offers
from farside.store.connection import Store
from farside.store.league import lobby
from farside.store.players import blocks
from farside.v1 import lobby_pb2 as pb
from farside.v1.table_pb2 import Match, Player

TABLES_READ_MAX = 300
ONLINE_READ_MAX = 200
READ_PER_QUEUE_MAX = 6
OPTIONS_CHARACTERS_MAX = 300
"""A queue is joined by its options, which every reader would have to download."""


class Waiting(NamedTuple):
    kind: TableKind
    total: int
    first: tuple[str, ...]


def _open_seats(table: Match) -> int:
    return sum(player.player_id == OPEN_SEAT for player in table.players)


def _worth_showing(tables: Iterable[Match], present: set[str]) -> list[Match]:
    """In the lobby's order. One that is played at a sitting would waste a joiner's time without its maker."""
    shown, made = [], Counter[str]()
    for table in sorted(
        tables, key=lambda each: (offers.takes_days(each), _open_seats(each), each.created_ms)
    ):
        if offers.takes_days(table) or table.maker_id in present:
            made[table.maker_id] += 1
            shown += [table] if made[table.maker_id] <= offers.OPEN_TABLES_PER_PLAYER_MAX else []
    return shown


def _table_row(table: Match, named: Mapping[str, Player]) -> pb.OpenTable:
    players = [
        named[each] for each in sorted(lists.people_at(table), key=lambda each: each != table.maker_id)
    ]
    return pb.OpenTable(
        invitation=table.invitation,
        game=table.game,
        players=players,
        table_size=len(table.players),
        open_seats=_open_seats(table),
        clock=table.clock if table.clock.ByteSize() else None,
        options_title=clipped(table.options_title),
    )


def _queue_row(waiting: Waiting, players: list[Player]) -> QueueRow:
    kind = waiting.kind
    queue = pb.LobbyQueue(
        game=kind.game,
        table_size=kind.size,
        clock=clock_of(kind) if kind.clock else None,
        rated=kind.rated,
        options=kind.options,
        options_title=clipped(kind.title),
        waiting=waiting.total,
        players=players,
    )
    return QueueRow(queue, waiting.first)


class Contents:
    def __init__(self, store: Store, players: Players, queues: QueueState, events: NextEvents) -> None:
        self._store, self._players = store, players
        self._queues, self._events = queues, events
        self._tables: list[Match] = []

    def waiting(self) -> list[Waiting]:
        """The queues that are nearest to a full table. It asks nothing of the store."""
        found = []
        for kind, queue in self._queues.queues.items():
            ids = [player_id for player_id, ticket in queue.items() if ticket.is_ready]
            if ids and (kind.variant or len(kind.options) <= OPTIONS_CHARACTERS_MAX):
                found.append(Waiting(kind, len(ids), tuple(ids[:READ_PER_QUEUE_MAX])))
        return heapq.nsmallest(ROWS_MAX, found, key=lambda each: each.kind.size - each.total)

    async def read(self, *, tables_changed: bool = True) -> Snapshot:
        if tables_changed:
            self._tables = await lobby.open_tables(self._store, TABLES_READ_MAX)
        waiting, tables = self.waiting(), self._tables
        online = await lobby.online(self._store, ONLINE_READ_MAX, list({each.maker_id for each in tables}))
        tables = _worth_showing(tables, online.present)
        queuing = {player_id for each in waiting for player_id in each.first}
        people = frozenset({*online.latest, *queuing, *(p for each in tables for p in lists.people_at(each))})
        named = {
            player_id: Player(player_id=player_id, name=clipped(profile.name), bot=profile.bot)
            for player_id, profile in (await self._players.profiles(people)).items()
            if not profile.banned
        }
        unknown = await asyncio.gather(*map(self._players.streams.get, queuing.difference(online.latest)))
        listed = named.keys() - {each.player_id for each in unknown if each.unlisted}
        shown = [named[each] for each in online.latest if each in named]
        table_rows = [
            _table_row(each, named) for each in tables if named.keys() >= set(lists.people_at(each))
        ]
        queue_rows = [_queue_row(each, [named[p] for p in each.first if p in listed]) for each in waiting]
        return Snapshot(
            table_rows,
            queue_rows,
            shown,
            online.total - len(online.latest) + len(shown),
            await self._events.read(),
            people,
            await blocks(self._store, people),
        )
