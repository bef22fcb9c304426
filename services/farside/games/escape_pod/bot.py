"""A bot that runs for the pod, stops a runner when that pays, and reacts about as fast as a person."""

from collections.abc import Collection

from farside.games.escape_pod import moves as m
from farside.games.escape_pod.forecast import Ahead, forecast, poorest
from farside.games.escape_pod.offers import STOCK_LINES
from farside.games.escape_pod.state import State, still_to_go
from farside.games.kit import Bot, Later, Seat, Turn

REACTIONS_MS = range(300, 1_500)
TYPING_MS = 4_000
LATE_LEAD_MS = 1_300
WARY = (1, 2)
"""If it never were, a rival could live off its throws. If it always were, one could bully it."""
_STEPS_LEFT = {"corridor": 2, "at_pod": 1, "inside": 0}

Narrated = m.MoveToPod | m.GetIn | m.LaunchEarly | m.Overcome | m.ThrowObstacle


def tanks_needed(view: State) -> int:
    """What the current player must still spend to escape."""
    return _STEPS_LEFT[view.place] + len(view.obstacles)


class SensibleBot(Bot[State, m.Move]):
    def choose(self, turn: Turn[State, m.Move]) -> Later[m.Move] | None:
        view, dice = turn.view, turn.dice
        wait_ms = dice.pick(REACTIONS_MS)
        ahead = _ahead(view, dice.chance(*WARY))
        if view.phase == "picking":
            return Later(m.PickNext(ahead.queue[poorest(ahead.queue)][0]), wait_ms)
        action = _run(view) if turn.seat == view.current else _hinder(view, turn.seat, ahead)
        if action is None:
            return None
        if action is m.ThrowObstacle and view.options.typed_obstacles:
            wait_ms += TYPING_MS
        elif action is m.MoveToPod and view.last is None and _hinderers(view, ahead) is not None:
            # An even race is lost, so it sets off late, and hopes for a launch between two obstacles.
            options = view.options
            wait_ms += max(0, 1000 * options.seconds - options.jitter_ms - options.rearm_ms - LATE_LEAD_MS)
        return Later(action(dice.pick(STOCK_LINES[action])), wait_ms)


def _run(view: State) -> type[Narrated] | None:
    if tanks_needed(view) > view.tanks[view.current]:
        return None  # It can't escape, and its tanks will make obstacles.
    if view.obstacles:
        return m.Overcome
    if view.place != "inside":
        return m.MoveToPod if view.place == "corridor" else m.GetIn
    return m.LaunchEarly


def _hinder(view: State, seat: Seat, ahead: Ahead) -> type[Narrated] | None:
    if tanks_needed(view) > view.tanks[view.current] or not _is_time_to_throw(view):
        return None
    hinderers = _hinderers(view, ahead)
    if hinderers is None or (view.fates[seat] == "aboard" and seat not in hinderers):
        return None
    return m.ThrowObstacle


def _is_time_to_throw(view: State) -> bool:
    """As late as is safe: a runner who is stopped early keeps their tanks, and throws them at others."""
    if view.options.typed_obstacles or view.options.rearm_ms < REACTIONS_MS.stop:
        return view.place != "corridor"
    return view.place == "inside" and not view.obstacles


def _hinderers(view: State, ahead: Ahead) -> Collection[Seat] | None:
    """None if the runner will be let go."""
    return forecast(view.current, view.tanks[view.current] - tanks_needed(view), ahead).hinderers


def _ahead(view: State, wary: bool) -> Ahead:
    queue = tuple((seat, view.tanks[seat]) for seat in still_to_go(view))
    spare = sum(tanks for tanks, fate in zip(view.tanks, view.fates, strict=True) if fate != "aboard")
    return Ahead(queue, spare, view.tokens, view.options.pods_leave_empty, wary)
