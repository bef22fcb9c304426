"""What a pod may hold, going by its lid, when it landed, and what a seat has loaded and opened."""

from bisect import bisect_left
from collections.abc import Callable, Container
from functools import lru_cache

from farside.games.drop_pods.resources import Goods, plus
from farside.games.drop_pods.state import SET_UP_PODS, Landing, Pod, State
from farside.games.kit import Dice, Seat

MIXED_CARGOES = ("fcp", "rww", "ffr", "ccw", "crr", "fwp")
"""A guess at what rivals load when they can't count on getting the pod."""
EARLY_CARGOES = ("cpp", "frp", "rww", "fcc")
LATE_CARGOES = ("fcc", "ccr", "rwp", "ffr")
"""The same for when they can: abilities at first, and then points."""
DECOYS = ("fff", "ffc", "ffr", "ffw")
ABILITY_CARGOES = ("cpp", "crp", "rww", "fwp")
"""The expert's guesses for a table of two: at the first loads, and at the early ones that follow them."""
EARLY_ROUNDS = 10
FINDS_RECALLED = 2
TRACES_CACHED_MAX = 256

Odds = tuple[tuple[Goods, float], ...]
"""Cargoes, each with its chance."""


def rivals_cargoes(view: State, seat: Seat, pod: Pod) -> Odds:
    """The usual loads of its time, and what the seat last found under such a lid."""
    first = pod.number in [each.number for each in view.landings[pod.colour][:SET_UP_PODS]]
    usual: tuple[Goods, ...] = EARLY_CARGOES if view.round <= EARLY_ROUNDS else LATE_CARGOES
    if first or len(view.systems) > 2:
        usual = MIXED_CARGOES
    found = [each.cargo or "" for each in view.found[seat] if each.colour == pod.colour][-FINDS_RECALLED:]
    return tuple([(cargo, 1 / (len(usual) + len(found))) for cargo in (*usual, *found)])


def likely_cargoes(view: State, seat: Seat, pod: Pod) -> Odds:
    """The expert's closer guess. Pod 0 is the next of its colour to land."""
    landings = view.landings[pod.colour]
    if not pod.number:
        landings = (*landings, Landing(0, len(landings) + view.in_bag[pod.colour]))
    if pod.colour == seat:
        return _traced(view.sent[seat], landings, view.found[seat])[pod.number]
    if len(view.systems) > 2:
        return _any_of(MIXED_CARGOES, 1)
    decoys_in_bag, decoy = float(SET_UP_PODS), 0.0
    for earlier, landing in enumerate(landings):
        decoy = min(1, decoys_in_bag / (landing.loaded - earlier))
        decoys_in_bag -= decoy
        if landing.number == pod.number:
            break
    later = ABILITY_CARGOES if view.round <= EARLY_ROUNDS else LATE_CARGOES
    return _any_of(DECOYS, decoy) + _any_of(later, 1 - decoy)


def _any_of(cargoes: tuple[Goods, ...], chance: float) -> Odds:
    return tuple([(cargo, chance / len(cargoes)) for cargo in cargoes if chance])


def own_cargoes(view: State, seat: Seat) -> dict[int, Odds]:
    """By the number of each pod of the seat's colour that has landed, and that the seat hasn't opened."""
    return _traced(view.sent[seat], view.landings[seat], view.found[seat])


@lru_cache(TRACES_CACHED_MAX)
def _traced(
    sent: tuple[Goods, ...], landings: tuple[Landing, ...], found: tuple[Pod, ...]
) -> dict[int, Odds]:
    loads, pods = _unmatched(sent, landings, found)
    in_bag, odds = dict.fromkeys(loads, 1.0), {}
    for pod in pods:
        could_be = [(load, chance) for load, chance in in_bag.items() if chance and load < pod.loaded]
        count = round(sum([chance for _, chance in could_be]))
        odds[pod.number] = tuple([(sent[load], chance / count) for load, chance in could_be])
        in_bag.update([(load, chance - chance / count if count > 1 else 0) for load, chance in could_be])
    return odds


def draw_own_cargoes(
    view: State, seat: Seat, on_map: Container[int], fits: Callable[[Goods], bool], dice: Dice
) -> tuple[dict[int, Goods], list[Goods]]:
    """What the seat's pods on the map may hold, by number, and those in the bag. `fits` vets their sum."""
    sent = view.sent[seat]
    loads, pods = _unmatched(sent, view.landings[seat], view.found[seat])
    dead_ends: set[tuple[object, ...]] = set()

    def draw(at: int, left: list[int], held: dict[int, Goods]) -> tuple[dict[int, Goods], list[Goods]] | None:
        in_bag = [sent[load] for load in left]
        if at == len(pods):
            return (held, in_bag) if fits("".join([*held.values(), *in_bag])) else None
        number, choices = pods[at].number, bisect_left(left, pods[at].loaded)
        if (case := (at, plus("", "".join(held.values())), *sorted(in_bag[:choices]))) in dead_ends:
            return None
        first = dice.below(choices)
        for index in (*range(first, choices), *range(first)):
            more = {number: in_bag[index]} if number in on_map else {}
            if drawn := draw(at + 1, left[:index] + left[index + 1 :], held | more):
                return drawn
        dead_ends.add(case)
        return None

    drawn = draw(0, loads, {})
    assert drawn, "the true pods are one answer"
    return drawn


def _unmatched(
    sent: tuple[Goods, ...], landings: tuple[Landing, ...], found: tuple[Pod, ...]
) -> tuple[list[int], list[Landing]]:
    """The loads, by their place in `sent`, and the pods that are left when the opened ones are paired off."""
    opened = {pod.number: pod.cargo for pod in found}
    loads, pods = list(range(len(sent))), []
    for pod in landings:
        if pod.number in opened:
            # Of equal loads it is taken to be the latest, which always leaves one for each earlier pod.
            loads.remove(
                max([load for load in loads if load < pod.loaded and sent[load] == opened[pod.number]])
            )
        else:
            pods.append(pod)
    return loads, pods
