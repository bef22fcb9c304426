"""Who will escape, if everyone counts tanks and nobody is too slow. It is how the bot decides whom to stop.

A player wants to escape, and then to have few others escape. Those who have had their turn have nothing
to save their tanks for, so theirs are counted together, as `spare`.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from farside.games.kit import Seat

STEPS_TO_ESCAPE = 2

Queue = tuple[tuple[Seat, int], ...]
"""Those who have had no turn, round to the left, each with their tanks."""


class Ahead(NamedTuple):
    """What will be left when the present turn ends."""

    queue: Queue
    spare: int
    pods: int
    pods_leave_empty: bool
    wary: bool
    """Whether those who can count on escaping keep their tanks."""


class Forecast(NamedTuple):
    escapers: frozenset[Seat]
    hinderers: Collection[Seat] | None = None
    """If the runner is stopped, those in the queue who add their tanks to the spare ones."""


def poorest(queue: Queue) -> int:
    """The place of the likeliest to die, whom an escaper picks."""
    return min(range(len(queue)), key=lambda place: queue[place][1])


@lru_cache(16_384)
def forecast(runner: Seat, slack: int, ahead: Ahead) -> Forecast:
    """`slack` is how many more obstacles the runner has the tanks for."""
    queue, spare, pods, leave_empty, wary = ahead
    owed, pods_if_stopped = slack + 1 - spare, pods - leave_empty
    if owed <= 0:
        return Forecast(_escapers(Ahead(queue, -owed, pods_if_stopped, leave_empty, wary)), ())
    # An escaper who can afford it spends one tank on the launch.
    picked = poorest(queue) if queue else 0
    after = Ahead(queue[picked:] + queue[:picked], spare + max(0, slack - 1), pods - 1, leave_empty, wary)
    if_free = _escapers(after) | {runner}
    willing = {seat: tanks for seat, tanks in queue if not (wary and seat in if_free)}
    while sum(willing.values()) >= owed:
        left = _after_paying(willing, owed)
        poorer = tuple((seat, left.get(seat, tanks)) for seat, tanks in queue)
        if_stopped = _escapers(Ahead(poorer, 0, pods_if_stopped, leave_empty, wary))
        payers = [seat for seat in willing if left[seat] < willing[seat]]
        refusing = [seat for seat in payers if _merit(seat, if_stopped) < _merit(seat, if_free)]
        if not refusing:
            return Forecast(if_stopped, payers)
        del willing[refusing[0]]
    return Forecast(if_free)


def _escapers(ahead: Ahead) -> frozenset[Seat]:
    if not ahead.queue or not ahead.pods:
        return frozenset()
    (runner, tanks), rest = ahead.queue[0], ahead._replace(queue=ahead.queue[1:])
    return forecast(runner, tanks - STEPS_TO_ESCAPE, rest).escapers


def _after_paying(tanks: dict[Seat, int], owed: int) -> dict[Seat, int]:
    """Each obstacle comes from whoever has the most tanks."""
    left = dict(tanks)
    for _ in range(owed):
        left[max(left, key=left.__getitem__)] -= 1
    return left


def _merit(seat: Seat, escapers: frozenset[Seat]) -> tuple[bool, int]:
    return seat in escapers, -len(escapers)
