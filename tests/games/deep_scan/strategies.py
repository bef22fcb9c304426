"""Bots of one idea, for `farside simulate --bots FILE.py:Class,sensible --rotate`."""

from farside.games.deep_scan.bot import SensibleBot, good_moves, moves_toward
from farside.games.deep_scan.goals import goals_of
from farside.games.deep_scan.moves import DeepScan, Keep, Research, SurfaceScan
from farside.games.deep_scan.pieces import canisters_at, distance
from farside.games.kit import replace


def unless_scanning(moves):
    return next((move for move in moves if not isinstance(move, SurfaceScan | DeepScan)), Research())


class NeverScans(SensibleBot):
    """It finds nothing out, and is sensible otherwise."""

    def choose(self, turn):
        return unless_scanning(good_moves(turn.view, turn.seat))


class NeverScansDeep(SensibleBot):
    def choose(self, turn):
        view, seat = turn.view, turn.seat
        # With one action left, a deep scan isn't considered.
        return next(good_moves(replace(view, actions_left=1), seat))


class ByPreference(SensibleBot):
    """It never scans, and goes to the nearest planet of the sort that it likes best."""

    def liking(self, chips, seat):
        raise NotImplementedError

    def choose(self, turn):
        view, seat = turn.view, turn.seat
        if view.choice or view.phase == "placing":
            return super().choose(turn)

        def order(goal):
            cost = distance(view.ships[seat], goal.planet) + goal.draws
            return -self.liking(view.chips[goal.planet], seat), cost

        return unless_scanning(moves_toward(view, seat, sorted(goals_of(view, seat), key=order)))


class CheapChips(ByPreference):
    """A cheap chip on every planet, before anything else."""

    def liking(self, chips, seat):
        return not chips


class LandsAlone(ByPreference):
    """It finishes each planet that it starts."""

    def liking(self, chips, seat):
        return 2 if seat in chips else not chips


class CutsIn(ByPreference):
    """It joins its rivals' planets."""

    def liking(self, chips, seat):
        return bool(chips) and seat not in chips


class ScansEverything(SensibleBot):
    """It looks inside every canister that it comes to."""

    def choose(self, turn):
        view, seat = turn.view, turn.seat
        if not isinstance(turn.offers[0], Keep) and view.phase == "playing":
            for canister in canisters_at(view.ships[seat]):
                if view.cubes[canister] is None and DeepScan(canister) in turn.offers:
                    return DeepScan(canister)
        return super().choose(turn)
