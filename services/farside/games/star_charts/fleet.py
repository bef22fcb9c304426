"""The expert's candidates. They come from one plan for all the scouts, where `sensible` takes each alone."""

from collections.abc import Iterator, Sequence
from operator import attrgetter, itemgetter

from farside.games.kit import Dice, Offer, Seat, Turn
from farside.games.star_charts import moves as m
from farside.games.star_charts.bot import Navigator, region_of
from farside.games.star_charts.hexes import Cell, Region
from farside.games.star_charts.markers import CARGO_POINTS
from farside.games.star_charts.offers import offer
from farside.games.star_charts.outlook import Course, Outlook
from farside.games.star_charts.prospects import Prospects
from farside.games.star_charts.state import Scout, State

CANDIDATES_MAX = 4
ROUNDS_SEARCHED = 3
"""Earlier, the luck in a playout is far larger than the gaps between good moves."""
COURSES_KEPT = 10
PLANS_KEPT = 12
POINTS_BEHIND_MAX = 1.5
"""A course that looks worse than the plan's by more than this is not worth a search."""

Plan = tuple[float, Region, tuple[Course, ...]]


def best_plan(choices: Sequence[Sequence[Course]]) -> Plan:
    """A course for each scout, with no prize counted twice. A beam search finds it."""
    plans: list[Plan] = [(0, 0, ())]
    for courses in choices:
        idle = next(course for course in courses if not course.takes)
        longer: dict[Region, Plan] = {}
        for total, taken, chosen in plans:
            for course in (*courses[:COURSES_KEPT], idle):
                if not taken & course.takes:
                    worth, takes = total + course.worth, taken | course.takes
                    if takes not in longer or longer[takes][0] < worth:
                        longer[takes] = worth, takes, (*chosen, course)
        plans = sorted(longer.values(), key=itemgetter(0), reverse=True)[:PLANS_KEPT]
    return plans[0]


class FleetNavigator(Navigator):
    def hooks(self) -> list[m.Move]:
        """None come first, since the plan says which are worth making."""
        return []

    def hides(self, cell: Cell) -> bool:
        """It leaves no traps: a rival looks before it flies, and a revealed hex can be flown through."""
        return self.view.seen[self.seat][cell] in CARGO_POINTS and super().hides(cell)

    def flights(self, known: Prospects, flights: list[Offer[m.Move]]) -> Iterator[m.Move]:
        outlook = Outlook(known, {flight.fields["scout"]: region_of(flight) for flight in flights})
        fleet = self.empire.scouts
        choices = [sorted(outlook.courses(scout), key=attrgetter("worth"), reverse=True) for scout in fleet]
        _, taken, plan = best_plan(choices)
        busy = [index for index, course in enumerate(plan) if self._first_move(fleet[index], course)]
        if not busy:
            yield m.EndTurn()
            return
        # Whoever explores goes first, so that the others know what it found.
        first = min(busy, key=lambda index: known.chart.has(plan[index].cell))
        chosen = plan[first]
        for course in (chosen, *choices[first]):
            if course.worth < chosen.worth - POINTS_BEHIND_MAX:
                return
            if not course.takes & taken & ~chosen.takes and (move := self._first_move(fleet[first], course)):
                yield move

    def _first_move(self, scout: Scout, course: Course) -> m.Move | None:
        if course.cell != scout.cell:
            return m.Fly(scout.number, course.cell)
        return self.hook(scout) if course.hooks else None


def candidates(view: State, seat: Seat, dice: Dice) -> list[m.Move]:
    if not (offers := offer(view, seat)):
        return []
    turn = Turn(seat, view, offers, True, False, dice)
    planned = FleetNavigator(turn).orders()
    first = next(planned)
    if view.round <= view.options.rounds - ROUNDS_SEARCHED or isinstance(first, m.Look | m.Reveal | m.Leave):
        return [first]
    moves = (first, next(Navigator(turn).orders()), *planned)
    return list(dict.fromkeys(moves))[:CANDIDATES_MAX]
