"""The planner's move, which the expert plays, and a few others for the analysis to weigh."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import itemgetter

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import Appraisal
from farside.games.drop_pods.bot import best_first
from farside.games.drop_pods.offers import awaited
from farside.games.drop_pods.pilot import Pilot
from farside.games.drop_pods.planner import delivery
from farside.games.drop_pods.planner.routes import Router
from farside.games.drop_pods.planner.situation import Situation
from farside.games.drop_pods.planner.valuing import Valuer
from farside.games.drop_pods.state import State, towed
from farside.games.kit import Dice, Seat

CANDIDATES_MAX = 4

_PLANNERS: dict[str, Callable[[Valuer], m.Move]] = {
    "move": lambda valuer: Router(valuer).move(),
    "trade": delivery.offer_trade,
    "answer": delivery.answer_trade,
    "buy": delivery.buy,
    "load": delivery.load,
}


def candidates(view: State, seat: Seat, dice: Dice) -> list[m.Move]:
    if view.step == "over" or seat != awaited(view):
        return []
    planned = _PLANNERS[view.step](Valuer(Situation(view, seat)))
    worth = Appraisal(view, seat)
    others = _flights(Pilot(worth)) if view.step == "move" else best_first(worth, dice)
    return list(islice(dict.fromkeys(chain([planned], others)), CANDIDATES_MAX))


def _flights(pilot: Pilot) -> Iterator[m.Move]:
    """What else the tug that `sensible` would move could do. The others get their turn afterwards."""
    view, system, distances = pilot.view, pilot.system, pilot.space.distances
    usual = next(pilot.moves())
    yield usual
    if isinstance(usual, m.EndTurn | m.TakeStartMarker) and system.theater_ready and view.next_start is None:
        yield from (m.EndTurn(), m.TakeStartMarker())
    for number, tug in enumerate(view.tugs[pilot.seat], 1):
        if getattr(usual, "tug", number) != number:
            continue
        errands = sorted(pilot.errands(number, tug, set()), key=itemgetter(0), reverse=True)
        if len(tug.pods) < system.room:
            # It may also race a rival to a pod, close in on a weaker tug, or wait for a second pod.
            prey = [each.cell for seat, each, _ in towed(view) if view.systems[seat].weapons < system.weapons]
            goals = sorted([*prey, *(each.cell for each in view.adrift)], key=distances[tug.cell].__getitem__)
            errands += [(0, cell, None) for cell in (*goals[:2], pilot.space.centre)]
        for errand in errands:
            yield from pilot.next_step(number, errand)
        if tug.pods and any(each.weapons > system.weapons for each in view.systems):
            yield m.EndTurn()
