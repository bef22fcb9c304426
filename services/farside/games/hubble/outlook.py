"""How many discoveries a telescope can expect in its next few turns, and how many it needs."""

from functools import cache, lru_cache
from statistics import fmean

from farside.games.hubble.lattice import Dot, Site, site_of
from farside.games.hubble.pieces import DECKS, TILES, Tile
from farside.games.hubble.routes import ROLLS, Routes, Stop
from farside.games.hubble.sliders import FULL

USUAL_RATE = 0.55
"""Discoveries in a turn, for a rival who flies well."""
TURNS_MAX = 4
_RETURN_SHARE = 0.55
"""How much of a face-down tile's promise is that of the dot before it, to which one can fly back."""


@cache
def discoveries_needed(science: int, privatised: bool) -> float:
    """On average, to reach the full science."""
    if science >= FULL:
        return 0
    gains = (card.science // 2 if privatised else card.science for card in DECKS["discovery"])
    return 1 + fmean([discoveries_needed(science + gain, privatised) for gain in gains])


def turns_to_plan(needed: float) -> int:
    return max(1, min(TURNS_MAX, round(1.5 * needed) - 1))


@lru_cache(256)
def stop_worths(routes: Routes, turns: int) -> dict[Stop, float]:
    """The discovery that a flight makes by each stop, and those in so many turns after it."""
    later = outlook(routes, turns)
    worths = {(dot, 0): (dot in routes.stars) + later[dot] for dot in routes.paths}
    for entry in routes.entries:
        chances = blind_chances(routes, site_of(entry))
        worths.update({(entry, left): chance + later[entry] for left, chance in enumerate(chances)})
    return worths


@lru_cache(256)
def outlook(routes: Routes, turns: int) -> dict[Dot, float]:
    """The discoveries in so many turns from each dot, and from each way into a face-down tile."""
    expected = dict.fromkeys(routes.paths, 0.0)
    if turns:
        worth = stop_worths(routes, turns - 1).__getitem__
        for dot, by_roll in _flights(routes).items():
            expected[dot] = sum([max(map(worth, stops)) for stops in by_roll]) / len(ROLLS)
    for entry, before in routes.entries.items():
        expected[entry] = (1 - _RETURN_SHARE) * USUAL_RATE * turns + _RETURN_SHARE * expected[before]
    return expected


@lru_cache(256)
def blind_chances(routes: Routes, entry: Site) -> list[float]:
    """By the steps left on entering: the share of the unseen tiles on which they reach a star."""
    unseen = [_reaches_a_star(tile, entry) for tile in TILES if tile not in routes.tiles]
    return [sum(by_tile) / len(unseen) for by_tile in zip(*unseen, strict=True)]


@cache
def _reaches_a_star(tile: Tile, entry: Site) -> list[bool]:
    alone = Routes(((2, 0),), ((0, tile),))
    return [any(dot in alone.stars for dot, _ in alone.stops((entry,), roll - 1)) for roll in ROLLS]


@lru_cache(32)
def _flights(routes: Routes) -> dict[Dot, list[list[Stop]]]:
    return {dot: routes.stops_by_roll(dot) for dot in routes.paths}
