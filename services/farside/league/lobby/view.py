"""The lobby as each reader may see it. Pure."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from farside.runtime import changes
from farside.store.players import Blocks
from farside.v1 import lobby_pb2 as pb
from farside.v1.table_pb2 import Player

ROWS_MAX = 50
NAME_CHARACTERS_MAX = 30
NAMED_PER_QUEUE_MAX = 3
_ROW_KEYS = ("invitation", "player_id", "event_id")


def clipped(name: str) -> str:
    return name if len(name) <= NAME_CHARACTERS_MAX else name[: NAME_CHARACTERS_MAX - 1] + "…"


class QueueRow(NamedTuple):
    queue: pb.LobbyQueue
    """Its `players` are all who may be named."""
    first: Sequence[str]
    """The ids of the first who wait, named or not."""


@dataclass(eq=False)
class Snapshot:
    """The whole lobby at one moment. Readers who are shown the same share one answer, and one difference."""

    tables: Sequence[pb.OpenTable]
    queues: Sequence[QueueRow]
    online: Sequence[Player]
    online_count: int
    events: Sequence[pb.LobbyEvent]
    people: frozenset[str]
    """Everyone at those tables, in those queues and online."""
    blocks: Mapping[str, Blocks]
    """Of those people."""
    _blockers: dict[str, set[str]] = field(default_factory=dict)
    _views: dict[tuple[int, frozenset[str]], pb.Lobby] = field(default_factory=dict)
    _updates: dict[tuple[int, int], tuple[pb.Lobby, pb.LobbyUpdate | None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for player_id, blocks in self.blocks.items():
            for other in blocks.blocked:
                self._blockers.setdefault(other, set()).add(player_id)

    def seen_by(self, reader: str, blocked: Iterable[str], limit: int) -> pb.Lobby:
        """The answer is shared, so don't change it."""
        hidden = self.people.intersection(blocked).union(self._blockers.get(reader, ()))
        if (limit, hidden) not in self._views:
            self._views[limit, hidden] = self._without(hidden, limit)
        return self._views[limit, hidden]

    def update(self, before: pb.Lobby, now: pb.Lobby) -> pb.LobbyUpdate | None:
        """`now` is an answer of this snapshot's. None if it is the same as `before`."""
        if (key := (id(before), id(now))) not in self._updates:
            change = changes.between(before, now, _ROW_KEYS)
            text = json.dumps(change, ensure_ascii=False, separators=(",", ":"))
            # Holding `before` keeps its id from being given to another.
            self._updates[key] = before, pb.LobbyUpdate(change=text) if change else None
        return self._updates[key][1]

    def _without(self, hidden: frozenset[str], limit: int) -> pb.Lobby:
        def shown(players: Iterable[Player]) -> list[Player]:
            return [each for each in players if each.player_id not in hidden]

        tables = [each for each in self.tables if len(shown(each.players)) == len(each.players)]
        counted = [
            (row.queue, row.queue.waiting - len(hidden.intersection(row.first))) for row in self.queues
        ]
        queues = [(queue, waiting) for queue, waiting in counted if waiting]
        online = shown(self.online)
        lobby = pb.Lobby(
            tables=tables[:limit],
            online=online[: 2 * limit],
            events=self.events[:limit],
            table_count=len(tables),
            queue_count=len(queues),
            online_count=self.online_count - len(self.online) + len(online),
        )
        for queue, waiting in queues[:limit]:
            lobby.queues.append(queue)
            row = lobby.queues[-1]
            row.waiting = waiting
            del row.players[:]
            row.players.extend(shown(queue.players)[:NAMED_PER_QUEUE_MAX])
        return lobby
