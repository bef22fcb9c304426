"""The few moves that the expert weighs. Where there is nothing to choose between, it gets just one."""

from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import Appraisal
from farside.games.drop_pods.bot import best_first, load_worth
from farside.games.drop_pods.offers import awaited
from farside.games.drop_pods.pilot import Pilot
from farside.games.drop_pods.resources import cargoes
from farside.games.drop_pods.state import State, towed
from farside.games.kit import Dice, Seat

CANDIDATES_MAX = 4


def candidates(view: State, seat: Seat, dice: Dice) -> list[m.Move]:
    if view.step == "over" or seat != awaited(view):
        return []
    worth = Appraisal(view, seat)
    if view.step == "move":
        moves = _flights(Pilot(worth))
    else:
        moves = _loads(worth, dice) if view.step == "load" else best_first(worth, dice)
    return list(islice(dict.fromkeys(moves), CANDIDATES_MAX))


def _loads(worth: Appraisal, dice: Dice) -> Iterator[m.Move]:
    """Unlike `sensible`, it weighs every cargo."""
    view = worth.view
    usual = next(best_first(worth, dice))
    if usual == m.SkipLoading():
        yield usual
    choices = dice.shuffled(cargoes(view.shelves[worth.seat]))
    best, second, *_ = *sorted(choices, key=lambda cargo: -load_worth(worth, cargo)), choices[0]
    yield m.Load(best)
    if view.round:
        yield m.Load(max(choices, key=worth.gain))
        yield m.SkipLoading() if view.last_round else m.Load(second)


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
