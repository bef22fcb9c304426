"""The expert's candidates. It hides and searches better than `sensible`, and shops as that does."""

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.bot import SensibleBot, sampled_places
from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.endurance import Cover
from farside.games.celestial_bodies.hunting import narrowed, prospects
from farside.games.celestial_bodies.masks import any_of, cells_in, reports_of
from farside.games.celestial_bodies.state import State
from farside.games.celestial_bodies.sweeping import close_in, sweep
from farside.games.kit import Dice, Seat

_LEADS_MAX = 4
_HIDING_PLACES = 12
"""It takes the best of so many. A rival could learn where the best of all is."""


class Planner(SensibleBot):
    """Gives the moves that the expert weighs."""

    def placings(self, view: State, seat: Seat, card: BodyCard, dice: Dice) -> list[m.Place]:
        """Where a search comes last, which is mostly beside an old miss."""
        if view.phase == "spending":
            return super().placings(view, seat, card, dice)
        cover, images = Cover(view, seat), sampled_places(view, seat, card, dice, _HIDING_PLACES)
        return sorted(images, key=lambda move: -cover.of_body(images[move], card.near is not None))

    def aim(self, view: State, rival: Seat, cells: int, dice: Dice) -> int:
        leads, usual = prospects(view, rival), narrowed(view, rival, cells)
        if cells == leads.by_a_near_miss and view.fallen[rival]:
            return close_in(view, rival) or usual
        return sweep(view, rival, usual) if cells == leads.blank else usual


def candidates(view: State, seat: Seat, dice: Dice) -> list[m.Move]:
    """Only probes are searched: imagined worlds tell which way a body runs, and if one is under a chart."""
    first = next(Planner().moves(view, seat, dice), None)
    if not isinstance(first, m.Probe):
        return [first] if first else []
    leads = prospects(view, first.target)
    reports = reports_of(view.probes[first.target], view.charts[first.target])
    ways_on = leads.charted or leads.in_line_with_hits or leads.beside_a_hit
    cells = list(dice.shuffled(list(cells_in(ways_on)))[:_LEADS_MAX])
    if under_a_chart := reports.empty & reports.unprobed:
        cells.append(any_of(under_a_chart & leads.behind_an_image or under_a_chart, dice))
    return list(dict.fromkeys([first, *(m.Probe(first.target, cell) for cell in cells)]))
