"""Who sits with whom. Pure, and a sort plus a walk: O(n log n) for a queue of n."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

from farside.league.matchmaking.state import Ticket

WINDOW_AT_FIRST = 100
WINDOW_PER_S = 25
WINDOW_PER_TICKET = 10
OPEN_TO_ALL_AFTER_S = 60
NEIGHBOURS_TRIED_MAX = 64
"""On each side, for a ticket whose closest table holds a block."""

Apart = Callable[[str, str], bool]
"""Whether one of two players has blocked the other."""


def has_block(table: Sequence[Ticket], apart: Apart) -> bool:
    return any(apart(one.player_id, other.player_id) for one, other in combinations(table, 2))


def window(waited_ms: int, arrivals_per_s: float = 0) -> float:
    """The widest gap in rating that a table may have, by how long its oldest ticket has waited.

    Waiting is for the sake of meeting more players, so less of it is needed in a busy queue.
    """
    waited_s = max(0, waited_ms) / 1000
    per_s = WINDOW_PER_S + WINDOW_PER_TICKET * arrivals_per_s
    return math.inf if waited_s >= OPEN_TO_ALL_AFTER_S else WINDOW_AT_FIRST + per_s * waited_s


def seat(
    queue: Sequence[Ticket], size: int, now_ms: int, arrivals_per_s: float = 0, apart: Apart | None = None
) -> list[list[Ticket]]:
    """Tables from a queue that is in order of age. One that is short is to be filled with bots.

    The oldest ticket chooses first, and takes the closest-knit table that holds it. Bots join only players
    who asked for them, and only once one of those has waited as long as they said.
    """
    tables = _tables(queue, size, now_ms, arrivals_per_s, apart, with_bots=False)
    seated = {ticket.ticket_id for table in tables for ticket in table}
    willing = [each for each in queue if each.bots_after_ms is not None and each.ticket_id not in seated]
    return tables + _tables(willing, size, now_ms, arrivals_per_s, apart, with_bots=True)


def _tables(
    queue: Sequence[Ticket],
    size: int,
    now_ms: int,
    arrivals_per_s: float,
    apart: Apart | None,
    *,
    with_bots: bool,
) -> list[list[Ticket]]:
    by_rating = _ByRating(queue)
    tables = []
    for anchor, ticket in enumerate(queue):
        waited_ms = now_ms - ticket.created_ms
        if anchor in by_rating.gone or (with_bots and waited_ms < (ticket.bots_after_ms or 0)):
            continue
        for people in range(size, 0 if with_bots else size - 1, -1):
            widest = window(waited_ms, arrivals_per_s)
            table = by_rating.tightest(anchor, people, widest)
            if table and apart and has_block([queue[index] for index in table], apart):
                table = _around_blocks(queue, by_rating.nearest(anchor), people, widest, apart)
            if table:
                by_rating.remove(table)
                tables.append([queue[index] for index in table])
                break
    return tables


def _around_blocks(
    queue: Sequence[Ticket], nearest: Sequence[int], people: int, widest: float, apart: Apart
) -> list[int] | None:
    """Takes each ticket in turn that can sit with those taken so far."""
    table: list[int] = []
    for index in nearest:
        ratings = [queue[each].rating for each in (*table, index)]
        player_id = queue[index].player_id
        if max(ratings) - min(ratings) <= widest and not any(
            apart(player_id, queue[each].player_id) for each in table
        ):
            table.append(index)
            if len(table) == people:
                return table
    return None


class _ByRating:
    """A queue's ratings in order, as a linked list. Each holds its tickets' indexes, oldest first."""

    def __init__(self, queue: Sequence[Ticket]) -> None:
        self._ratings = [ticket.rating for ticket in queue]
        self._peers: dict[int, list[int]] = {}
        # Newest first, so that the oldest comes off the cheap end.
        for index in reversed(range(len(queue))):
            self._peers.setdefault(self._ratings[index], []).append(index)
        order = sorted(self._peers)
        self._below: dict[int, int | None] = dict(zip(order, [None, *order], strict=False))
        self._above: dict[int, int | None] = dict(zip(order, [*order[1:], None], strict=False))
        self.gone: set[int] = set()

    def tightest(self, anchor: int, people: int, widest: float) -> list[int] | None:
        rating = self._ratings[anchor]
        core = [anchor, *[each for each in self._oldest(rating, people) if each != anchor][: people - 1]]
        wanted = people - len(core)
        below, above = self._walk(self._below, rating, wanted), self._walk(self._above, rating, wanted)
        best = None
        for lower in range(max(0, wanted - len(above)), len(below) + 1):
            table = [*reversed(below[:lower]), *core, *above[: wanted - lower]]
            gap = self._ratings[table[-1]] - self._ratings[table[0]]
            # Between equal gaps, those who have waited longer go first.
            if gap <= widest and (best is None or (gap, sum(table)) < best[:2]):
                best = (gap, sum(table), table)
        return best[2] if best else None

    def nearest(self, anchor: int) -> list[int]:
        """The anchor, and then its neighbours, the closest in rating first."""
        rating, most = self._ratings[anchor], NEIGHBOURS_TRIED_MAX
        near = {
            *self._oldest(rating, most),
            *self._walk(self._below, rating, most),
            *self._walk(self._above, rating, most),
        }
        return [anchor, *sorted(near - {anchor}, key=lambda each: (abs(self._ratings[each] - rating), each))]

    def remove(self, table: Sequence[int]) -> None:
        self.gone.update(table)
        for index in table:
            rating = self._ratings[index]
            peers = self._peers[rating]
            del peers[next(at for at in reversed(range(len(peers))) if peers[at] == index)]
            if not peers:
                below, above = self._below[rating], self._above[rating]
                if below is not None:
                    self._above[below] = above
                if above is not None:
                    self._below[above] = below

    def _oldest(self, rating: int, count: int) -> list[int]:
        return self._peers[rating][: -count - 1 : -1]

    def _walk(self, links: dict[int, int | None], start: int, count: int) -> list[int]:
        found: list[int] = []
        rating = links[start]
        while rating is not None and len(found) < count:
            found += self._oldest(rating, count - len(found))
            rating = links[rating]
        return found
