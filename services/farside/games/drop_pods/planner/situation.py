"""How a match stands for one seat: how long it has to run, and who is ahead."""

from math import tanh

from farside.games.drop_pods.planner.weights import CROWD, DUEL
from farside.games.drop_pods.resources import POD_SIZE, RESOURCES
from farside.games.drop_pods.state import CLOSING_ROUNDS, State, first_supply, seats_in_play
from farside.games.kit import Seat

EVEN_LOADS = 6
"""Rivals' loads are guessed from those opened, as if this many of each resource had been seen as well."""
EARLY_ROUNDS_MAX = 20
CLEAR_LEAD, CLEAR_EDGE = 6, 2
"""In points, and in abilities."""
POINTS_PER_RESOURCE, POINTS_PER_POD, POINTS_PER_ABILITY = 0.9, 2.5, 0.75


class Situation:
    def __init__(self, view: State, seat: Seat) -> None:
        self.view, self.seat, self.system = view, seat, view.systems[seat]
        self.rivals = [each for each in seats_in_play(view) if each != seat]
        self.weights = DUEL if len(self.rivals) == 1 else CROWD
        self.best_rival = max(self.rivals, key=self._in_hand)
        self.supply = self._likely_supply()
        # The scarcest resource goes at about one a round.
        end = view.last_round or view.round + CLOSING_ROUNDS + int(min(self.supply))
        self.rounds_left = min(end, view.options.round_limit) - view.round
        self.early = min(EARLY_ROUNDS_MAX, max(0, self.rounds_left - 2)) / 10
        """The tens of rounds in which an ability can still earn."""
        self.ongoing = min(1, max(0, self.rounds_left - 1) / (CLOSING_ROUNDS - 1))
        """Falls from 1 to 0 in the closing rounds, with the chance of another trip."""

    def lead(self) -> float:
        """From -1 to 1: in what is in hand, over the best rival."""
        return tanh((self._in_hand(self.seat) - self._in_hand(self.best_rival)) / CLEAR_LEAD)

    def edge(self) -> float:
        """From -1 to 1: in abilities, over the best rival."""
        return tanh((self._abilities(self.seat) - max(map(self._abilities, self.rivals))) / CLEAR_EDGE)

    def _in_hand(self, seat: Seat) -> float:
        system = self.view.systems[seat]
        return (
            system.points
            + POINTS_PER_RESOURCE * system.stock_size
            + POINTS_PER_POD * sum([len(tug.pods) for tug in self.view.tugs[seat]])
            + POINTS_PER_ABILITY * self._abilities(seat)
        )

    def _abilities(self, seat: Seat) -> int:
        system = self.view.systems[seat]
        return system.speed + system.room + system.weapons + len(self.view.tugs[seat])

    def _likely_supply(self) -> list[float]:
        view, seat = self.view, self.seat
        sent = "".join(view.sent[seat])
        seen = "".join([pod.cargo or "" for pod in view.found[seat] if pod.colour != seat])
        seen += RESOURCES * EVEN_LOADS
        by_rivals = POD_SIZE * (view.landed + sum(view.in_bag) - len(view.sent[seat]))
        supply: list[float] = []
        for each, shelf in zip(RESOURCES, view.shelves[seat] or (POD_SIZE,) * len(RESOURCES), strict=True):
            guess = first_supply(view) - sent.count(each) - by_rivals * seen.count(each) / len(seen)
            supply.append(shelf if shelf < POD_SIZE else max(POD_SIZE, guess))
        return supply
