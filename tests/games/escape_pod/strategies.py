"""Bots of one idea, for `farside simulate --bots FILE.py:Class,sensible,sensible --rotate`."""

from farside.games.escape_pod import moves as m
from farside.games.escape_pod.bot import SensibleBot, tanks_needed
from farside.games.escape_pod.state import still_to_go
from farside.games.kit import Later, replace


class Hoards(SensibleBot):
    """It keeps its tanks until it has had its turn."""

    def choose(self, turn):
        view = turn.view
        is_waiting = turn.seat != view.current and view.fates[turn.seat] == "aboard"
        return None if is_waiting else super().choose(turn)


class NeverThrows(SensibleBot):
    def choose(self, turn):
        return super().choose(turn) if turn.seat == turn.view.current else None


class AlwaysThrows(SensibleBot):
    """It throws at every runner who has reached the pod and could still escape."""

    def choose(self, turn):
        view = turn.view
        if turn.seat == view.current:
            return super().choose(turn)
        can_escape = view.place != "corridor" and tanks_needed(view) <= view.tanks[view.current]
        return Later(m.ThrowObstacle("Stop"), 300 + turn.dice.below(1_200)) if can_escape else None


class SitsTight(SensibleBot):
    """It never spends a tank on the launch."""

    def choose(self, turn):
        plan = super().choose(turn)
        return None if plan and isinstance(plan.move, m.LaunchEarly) else plan


class RunsLate(SensibleBot):
    """It always sets off late, to leave its rivals little time."""

    start_ms = 26_000

    def choose(self, turn):
        plan = super().choose(turn)
        is_start = plan and isinstance(plan.move, m.MoveToPod) and turn.view.last is None
        return replace(plan, ms=self.start_ms) if is_start else plan


class RunsAtOnce(RunsLate):
    start_ms = 0


class Sabotages(SensibleBot):
    """It spends the tanks that it can spare on destroying those of whoever is still to go."""

    def choose(self, turn):
        view, plan = turn.view, super().choose(turn)
        targets = [seat for seat in still_to_go(view) if view.tanks[seat]]
        if plan and isinstance(plan.move, m.MoveToPod) and view.tanks[turn.seat] > 2 and targets:
            return replace(plan, move=m.DestroyTank(max(targets, key=view.tanks.__getitem__), "Oops"))
        return plan
