"""How the sensible bot plans a move, over the paths that the turned tiles show."""

from farside.games.hubble.lattice import START, Dot, crossings, place_of
from farside.games.hubble.state import State, is_face_down, is_yellow, next_to, steps_left


class Planner:
    """Tries every way to finish the move. Worths are in steps saved on the way to the next tile."""

    def __init__(self, view: State, *, discovery: float, tile: float, haste: float) -> None:
        self._view = view
        self._discovery, self._tile, self._haste = discovery, tile, haste
        self._next: dict[Dot, list[Dot]] = {}
        unseen = [START]
        while unseen:
            if (dot := unseen.pop()) not in self._next:
                self._next[dot] = [] if is_face_down(view, dot) else next_to(view, dot)
                unseen += self._next[dot]
        self._to_face_down = self._distances([dot for dot in self._next if is_face_down(view, dot)])

    def worth(self, dot: Dot) -> float:
        """Of the best move that goes on with this step."""
        return self._best((*self._view.trail, dot), steps_left(self._view) - 1)

    def _best(self, trail: tuple[Dot, ...], steps: int) -> float:
        here = trail[-1]
        if is_face_down(self._view, here):
            return self._tile + self._haste * (steps + self._remoteness(here))
        free = [dot for dot in self._next[here] if dot not in trail] if steps else []
        if free:
            return max(self._best((*trail, dot), steps - 1) for dot in free)
        return self._discovery * is_yellow(self._view, here) - self._haste * self._to_face_down[here]

    def _remoteness(self, entry: Dot) -> float:
        """A tile with few face-down neighbours is best turned now, or it will cost a trip back."""
        view, place = self._view, place_of(entry)
        beside = (dots[0] for dot, dots in crossings(view.cells).items() if place_of(dot) == place)
        return -0.5 * sum(is_face_down(view, dot) for dot in beside)

    def _distances(self, goals: list[Dot]) -> dict[Dot, int]:
        distances = dict.fromkeys(goals, 0)
        for dot in (queue := list(goals)):
            for other in self._next[dot] or crossings(self._view.cells)[dot]:
                if other not in distances:
                    distances[other] = distances[dot] + 1
                    queue.append(other)
        return distances
