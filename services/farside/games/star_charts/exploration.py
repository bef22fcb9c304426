"""Flipping markers, and what befalls a scout that enters a hex."""

from collections.abc import Generator

from farside.games.kit import Seat, Table, Told, private, public, shared
from farside.games.star_charts import events as e
from farside.games.star_charts import markers as k
from farside.games.star_charts.events import Event, Events, Fate
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import Marker
from farside.games.star_charts.movement import Chart
from farside.games.star_charts.state import (
    Options,
    Scout,
    State,
    charters,
    free_number,
    has_second_marker,
    is_charted,
    is_private,
    map_of,
    scout_of,
    scouts_at,
    seats_in_play,
)

DIE = 10
BLACK_HOLE_TAKES_FROM = 7


def place(state: State, seat: Seat, cell: Cell) -> tuple[Seat, Cell, str]:
    """The first fields of an event in a hex."""
    return seat, cell, map_of(state).names[cell]


def witnessed(truth: State, cell: Cell, event: Event) -> Told[Event]:
    """Dice give terrain away, so under private charts they go only to those who know the terrain."""
    return shared(charters(truth, cell), event) if is_private(truth) else public(event)


def face_down(truth: State, cell: Cell) -> Marker:
    """What a player who hasn't charted the hex would find."""
    marker = truth.first[cell]
    if not charters(truth, cell):
        return marker
    if not is_private(truth):
        return truth.second[cell]
    return k.NOTHING if marker in k.FLEETING and marker not in truth.terrain[cell] else marker


def is_in_play(marker: Marker, options: Options) -> bool:
    if marker in k.WARP_POINTS:
        return options.warp_points
    return options.doomsday if marker == k.DOOMSDAY_MACHINE else marker != k.NOTHING


def fate_of_first(marker: Marker, options: Options) -> Fate:
    if marker in (k.DANGER, k.LOST_IN_SPACE):
        return "strikes"
    if marker == k.REGIONAL_MAP:
        return "read"
    return "stays" if is_in_play(marker, options) else "removed"


def fate_of_second(marker: Marker, options: Options, terrain: str) -> Fate:
    # No second planet ever stays, so a planet or a capital that is here was the first marker.
    on_planet = k.PLANET in terrain or k.GALACTIC_CAPITAL in terrain
    if marker in (k.NEBULA, k.PLANET, k.BLACK_HOLE):
        return "removed"
    if marker == k.SUPERNOVA:
        return "explodes" if on_planet else "strikes"
    if marker == k.GALACTIC_CAPITAL:
        return "removed" if on_planet or k.NEBULA in terrain else "put_to_vote"
    return "replaces" if marker == k.FOLD_IN_SPACE else fate_of_first(marker, options)


def gets_second_marker(truth: State, cell: Cell, first: Marker) -> bool:
    variant = truth.options.charts == "second-marker"
    return variant and cell in map_of(truth).deep_space and first not in k.SEEN_FROM_AFAR


def flip(
    table: Table[State], seat: Seat, cell: Cell, *, from_afar: bool
) -> Generator[Told[Event], None, Fate]:
    """Flip the face-down marker and chart the hex. What "strikes" the explorer is left to the caller."""
    truth = table.truth
    here, marker, terrain = place(truth, seat, cell), face_down(truth, cell), truth.terrain[cell]
    second = has_second_marker(truth, cell)
    fate = fate_of_second(marker, truth.options, terrain) if second else fate_of_first(marker, truth.options)
    if fate == "strikes" and from_afar:
        fate = "lapses"
    elif fate in ("explodes", "replaces"):
        terrain = marker
    elif fate == "stays" and (second or not charters(truth, cell)):
        # Under private charts a later explorer finds the marker that the first one put in play.
        terrain += marker

    flipped = e.Flipped(*here, marker, second, fate, terrain)
    if is_private(truth):
        yield private(seat, flipped)
        yield public(e.Charted(*here, "privately"))
    else:
        yield public(flipped)
        alone = not second and gets_second_marker(truth, cell, marker)
        yield public(e.Charted(*here, "second_marker" if alone else "for_all"))

    if fate == "read":
        for other in Chart(table.truth, seat).face_down_beside(cell):
            yield show(table.truth, seat, other)
    elif fate == "put_to_vote":
        yield public(e.VoteCalled(*here))
    elif fate == "explodes":
        for owner in range(len(truth.empires)):
            for scout in scouts_at(truth, owner, cell):
                yield public(e.ScoutLost(*place(truth, owner, cell), scout.number, dropped=""))
    return fate


def show(truth: State, seat: Seat, cell: Cell) -> Told[Event]:
    return private(seat, e.Seen(*place(truth, seat, cell), face_down(truth, cell)))


def lose(truth: State, seat: Seat, scout: Scout) -> Told[Event]:
    """It names no cause: under private charts that would name the marker."""
    return public(e.ScoutLost(*place(truth, seat, scout.cell), scout.number, scout.cargo))


def player_to_the_right(truth: State, seat: Seat) -> Seat:
    """Play passes to the left, so this is whoever played before."""
    seats = seats_in_play(truth)
    return seats[seats.index(seat) - 1]


def enter(table: Table[State], seat: Seat, number: int, came_from: Cell) -> Events:
    """The scout has just arrived, by its own move or by a push."""
    scout = scout_of(table.truth, seat, number)
    cell = scout.cell
    if not is_charted(table.truth, seat, cell):
        fate = yield from flip(table, seat, cell, from_afar=False)
        truth = table.truth
        if fate == "strikes" and truth.found[cell] == k.LOST_IN_SPACE:
            pusher = player_to_the_right(truth, seat)
            yield public(e.WentAstray(*place(truth, seat, cell), number, came_from, pusher))
        elif fate == "strikes":
            yield lose(truth, seat, scout)
        if fate in ("strikes", "explodes"):
            return
    truth = table.truth
    if k.SUPERNOVA in truth.terrain[cell]:
        yield public(e.Bounced(*place(truth, seat, came_from), number))
    elif k.BLACK_HOLE in truth.terrain[cell]:
        roll = table.dice(f"black hole/{seat}").roll(DIE)
        yield witnessed(truth, cell, e.BlackHoleRolled(*place(truth, seat, cell), roll))
        if roll >= BLACK_HOLE_TAKES_FROM:
            yield lose(truth, seat, scout)
            return
    yield from end_move(table, seat, scout_of(table.truth, seat, number))


def end_move(table: Table[State], seat: Seat, scout: Scout) -> Events:
    truth, cell = table.truth, scout.cell
    if scout.cargo and cell == truth.home_worlds[seat]:
        yield public(e.Delivered(seat, scout.number, scout.cargo))
    if not truth.terrain[cell]:
        return
    if k.PLANET in truth.terrain[cell] and cell not in truth.empires[seat].planets:
        yield public(e.Claimed(*place(truth, seat, cell)))
    for _ in range(truth.terrain[cell].count(k.SPACE_PIRATES)):
        yield public(e.PiratesJoined(*place(truth, seat, cell), free_number(table.truth, seat)))
