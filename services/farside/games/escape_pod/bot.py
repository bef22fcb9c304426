"""A bot that runs for the pod, counts everyone's tanks, and reacts about as fast as a person."""

from farside.games.escape_pod import moves as m
from farside.games.escape_pod.offers import STOCK_LINES
from farside.games.escape_pod.state import State, still_to_go
from farside.games.kit import Bot, Later, Turn

TYPING_MS = 4_000
_STEPS_LEFT = {"corridor": 2, "at_pod": 1, "inside": 0}

Narrated = m.MoveToPod | m.GetIn | m.LaunchEarly | m.Overcome | m.ThrowObstacle


def tanks_needed(view: State) -> int:
    """What the current player must still spend to escape."""
    return _STEPS_LEFT[view.place] + len(view.obstacles)


class SensibleBot(Bot[State, m.Move]):
    def choose(self, turn: Turn[State, m.Move]) -> Later[m.Move] | None:
        view, dice = turn.view, turn.dice
        wait_ms = 300 + dice.below(1_200)
        if view.phase == "picking":
            # A rival who is short of tanks is the likeliest to die, and so not to share the win.
            return Later(m.PickNext(min(still_to_go(view), key=lambda seat: view.tanks[seat])), wait_ms)
        action = _run(view) if turn.seat == view.current else _hinder(view, turn.seat)
        if action is None:
            return None
        typing = action is m.ThrowObstacle and view.options.typed_obstacles
        return Later(action(dice.pick(STOCK_LINES[action])), wait_ms + TYPING_MS * typing)


def _run(view: State) -> type[Narrated] | None:
    if tanks_needed(view) > view.tanks[view.current]:
        return None  # It can't escape, and its tanks will make obstacles.
    if view.obstacles:
        return m.Overcome
    if view.place != "inside":
        return m.MoveToPod if view.place == "corridor" else m.GetIn
    return m.LaunchEarly


def _hinder(view: State, seat: int) -> type[Narrated] | None:
    slack = view.tanks[view.current] - tanks_needed(view)
    if slack < 0 or view.place == "corridor":
        return None
    if view.fates[seat] == "aboard":
        # Its own turn needs its tanks, unless this is the last pod.
        return m.ThrowObstacle if view.tokens == 1 else None
    spare = sum(view.tanks[other] for other, fate in enumerate(view.fates) if fate != "aboard")
    return m.ThrowObstacle if spare > slack else None
