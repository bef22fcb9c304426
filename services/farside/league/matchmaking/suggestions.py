"""The few queues that a player is offered. Pure.

A game has many possible queues and few people, so each is led to where someone waits, or else to the same
usual ones as everybody else.
"""

import json
from collections.abc import Mapping

from farside.league.core.ranked import rated_options
from farside.league.matchmaking.kinds import usual_size
from farside.league.matchmaking.state import TableKind
from farside.v1.table_pb2 import Game

BUSY_MAX = NEARBY_MAX = 3
OFFERED_MAX = 6
USUAL_CLOCK = (("per_move_s", 60.0), ("bank_s", 300.0))

Waiting = Mapping[TableKind, int]
"""How many wait in each queue that has anyone."""


def usual_queues(game: Game) -> list[TableKind]:
    """The standard game unrated and rated, and then each variant rated. All have the smallest table."""
    clock = () if game.real_time else USUAL_CLOCK
    kinds = [TableKind(game.id, usual_size(game), False, clock)]
    kinds += [TableKind(game.id, size, True, clock) for size in game.rated_table_sizes[:1]]
    for preset in game.presets:
        for size in preset.rated_table_sizes[:1]:
            options = json.dumps(rated_options(game, preset.name))
            kinds.append(TableKind(game.id, size, True, clock, options, preset.name, preset.title))
    return kinds


def _seats_left(kind: TableKind, waiting: Waiting) -> int:
    """Once the reader has joined."""
    return max(0, kind.size - waiting[kind] - 1)


def for_game(game: Game, waiting: Waiting) -> list[TableKind]:
    """A usual queue where someone waits is never left out for an odd one."""
    usual = usual_queues(game)
    # A rated queue's variant settles its options, however they are spelled.
    spelled = {kind._replace(options=""): kind for kind in waiting if kind.rated}
    usual = [spelled.get(kind._replace(options=""), kind) for kind in usual]
    busy = sorted(
        (kind for kind in waiting if kind.game == game.id),
        key=lambda kind: (_seats_left(kind, waiting), kind not in usual, -waiting[kind]),
    )
    odd = [kind for kind in busy if kind not in usual][:BUSY_MAX]
    first = [kind for kind in busy if kind in usual or kind in odd]
    return [*first, *(kind for kind in usual if kind not in first)][:OFFERED_MAX]


def near(own: TableKind, waiting: Waiting) -> list[TableKind]:
    """The same game comes first, then the tables that would start soonest, and then the most alike."""

    def distance(kind: TableKind) -> tuple[bool, int, int]:
        other_options = kind.options != own.options
        differences = (kind.size != own.size) + (kind.rated != own.rated) + (kind.clock != own.clock)
        return kind.game != own.game, _seats_left(kind, waiting), 2 * other_options + differences

    return sorted((kind for kind in waiting if kind != own), key=distance)[:NEARBY_MAX]
