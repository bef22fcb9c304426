"""A whole truth that agrees with one seat's view: the markers that it doesn't know are dealt again."""

from collections.abc import Mapping, Sequence

from farside.games.kit import Deck, Dice, Seat, put, replace
from farside.games.star_charts import markers as k
from farside.games.star_charts.exploration import face_down, fate_of_first
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import NOTHING, Marker
from farside.games.star_charts.state import State, has_second_marker, is_charted, is_private, map_of

_UNDER_A_SCOUT = "".join(
    marker
    for marker in k.TITLES
    if marker not in k.PLANET + k.SUPERNOVA + k.SPACE_PIRATES + k.DOOMSDAY_MACHINE
)
"""What an unclaimed hex with a scout in it can have held. The scout would have given the others away."""

Layer = dict[Cell, Marker]


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    """A view doesn't keep where rivals have looked, so they remember only a look that is under way."""
    truth = _private_charts(view, seat, dice) if is_private(view) else _open_charts(view, seat, dice)
    cell, notes = view.looking_at, view.seen[view.turn]
    if cell is None or view.turn == seat:
        return truth
    notes = notes[:cell] + face_down(truth, cell) + notes[cell + 1 :]
    return replace(truth, seen=put(view.seen, view.turn, notes))


def _open_charts(view: State, seat: Seat, dice: Dice) -> State:
    space, first = map_of(view), _marked(view, view.found)
    second: Layer = {}
    for cell, marker in _marked(view, view.seen[seat]).items():
        (first if view.charted[cell] == "0" else second)[cell] = marker
    layers = 2 if view.options.charts == "second-marker" else 1
    pool = Deck(k.pool(layers * len(space.deep_space), view.options.replicators))
    left = _deal(first, space.deep_space, pool.without(view.earlier, second.values()), dice)
    if layers == 2:
        to_lay = [c for c in space.deep_space if view.charted[c] == "0" or has_second_marker(view, c)]
        _deal(second, [cell for cell in to_lay if cell not in second], left, dice)
    for hexes in space.home_hexes:
        _deal(first, hexes, Deck(k.HOME_MARKERS), dice)
    return replace(view, first=_written(view, first), second=_written(view, second))


def _private_charts(view: State, seat: Seat, dice: Dice) -> State:
    space = map_of(view)
    first = _marked(view, view.seen[seat]) | _marked(view, view.found)
    if view.astray:
        first[view.astray.cell] = k.LOST_IN_SPACE
    for empire in view.empires:
        first |= dict.fromkeys(empire.planets, k.PLANET)
    occupied = {scout.cell for empire in view.empires for scout in empire.scouts}
    deep = k.pool(len(space.deep_space), view.options.replicators)
    for hexes, markers in ((space.deep_space, deep), *((home, k.HOME_MARKERS) for home in space.home_hexes)):
        pool = Deck(markers)
        # In a hex that the seat charted and found nothing in, the marker was one that goes.
        emptied = [cell for cell in hexes if cell not in first and is_charted(view, seat, cell)]
        _deal_among(first, emptied, pool.without(_at(first, hexes)), k.FLEETING, dice)
        held = [cell for cell in hexes if cell not in first and cell in occupied]
        _deal_among(first, held, pool.without(_at(first, hexes)), _UNDER_A_SCOUT, dice)
        _deal(first, hexes, pool, dice)
    return replace(view, first=_written(view, first), terrain=_terrain(view, seat, first, dice))


def _terrain(view: State, seat: Seat, first: Layer, dice: Dice) -> tuple[str, ...]:
    """Where only rivals have been, the marker is in play, unless it is one of those that they have taken."""
    terrain, taken = list(view.terrain), ""
    for rival, empire in enumerate(view.empires):
        if rival != seat:
            towed = "".join([scout.cargo for scout in empire.scouts])
            taken += empire.delivered + towed + k.DOOMSDAY_MACHINE * empire.machines
    for cell in dice.shuffled(c for c in first if view.charted[c] != "0" and not is_charted(view, seat, c)):
        marker = first[cell]
        if marker in taken:
            taken = taken.replace(marker, "", 1)
        elif fate_of_first(marker, view.options) == "stays" and marker not in terrain[cell]:
            terrain[cell] = marker + terrain[cell]
    return tuple(terrain)


def _marked(view: State, layer: str) -> Layer:
    return {cell: layer[cell] for cell in map_of(view).cells if layer[cell] != NOTHING}


def _at(layer: Mapping[Cell, Marker], cells: Sequence[Cell]) -> str:
    return "".join([layer.get(cell, "") for cell in cells])


def _deal(layer: Layer, cells: Sequence[Cell], pool: Deck[Marker], dice: Dice) -> Deck[Marker]:
    """Fills the cells that have no marker, from what the others leave of the pool. Returns what is left."""
    left, empty = pool.without(_at(layer, cells)), [cell for cell in cells if cell not in layer]
    drawn = left.draw(dice, len(empty))
    layer.update(zip(empty, drawn, strict=True))
    return left.without(drawn)


def _deal_among(layer: Layer, cells: Sequence[Cell], left: Deck[Marker], kinds: str, dice: Dice) -> None:
    fitting = Deck([marker for marker in left if marker in kinds])
    layer.update(zip(cells, fitting.draw(dice, min(len(cells), len(fitting))), strict=False))


def _written(view: State, layer: Layer) -> str:
    return "".join([layer.get(cell, NOTHING) for cell in range(len(view.charted))])
