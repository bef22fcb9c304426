"""A view for a terminal. Names have no fixed width, so the map shows seats by number, from 1."""

from collections.abc import Iterator

from farside.games.kit import EVERYTHING, Seat, Viewer, counted, list_lines, who
from farside.games.star_charts.exploration import face_down
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import NOTHING, TITLES
from farside.games.star_charts.scoring import points
from farside.games.star_charts.state import State, charters, has_second_marker, is_private, map_of, scouts_at

_COLUMNS = 80
_HEX_WIDTH_MAX = 10


def picture(view: State, viewer: Viewer) -> str:
    lines = [_headline(view, viewer), *_map(view, viewer), *_key(view, viewer), *_face_down(view, viewer)]
    for seat in range(len(view.empires)):
        lines += _empire(view, seat, viewer)
    return "\n".join(lines)


def _headline(view: State, viewer: Viewer) -> str:
    if view.over:
        return "The game is over."
    name, mover = map_of(view).name, who(view.turn)
    if view.ballot:
        doing = f"all vote on the Galactic Capital at {name(view.ballot.cell)}"
    elif view.astray:
        doing = f"{who(view.astray.pusher)} pushes {mover}'s scout, lost at {name(view.astray.cell)}"
    elif view.looking_at is None:
        doing = f"{mover} moves"
    elif viewer in (view.turn, EVERYTHING):
        doing = f"{mover} sees {TITLES[view.seen[view.turn][view.looking_at]]} at {name(view.looking_at)}"
    else:
        doing = f"{mover} looks at {name(view.looking_at)}"
    return f"Round {view.round} of {view.options.rounds}: {doing}."


def _is_uncharted(view: State, viewer: Viewer, cell: Cell) -> bool:
    seats = charters(view, cell)
    if viewer >= 0:
        return viewer not in seats
    return not seats or (is_private(view) and viewer != EVERYTHING and cell not in view.home_worlds)


def _map(view: State, viewer: Viewer) -> Iterator[str]:
    """Two lines for each row of hexes: names and terrain, and below them scouts."""
    space = map_of(view)
    halves = {cell: 2 * (cell % space.width) + cell // space.width for cell in space.cells}
    left = min(halves.values())
    half = min(_HEX_WIDTH_MAX // 2, _COLUMNS // (max(halves.values()) - left + 2))
    for row in sorted({cell // space.width for cell in space.cells}):
        for text_of in (_heading, _scouts):
            line = ""
            for cell in (each for each in space.cells if each // space.width == row):
                text = text_of(view, viewer, cell)
                text = text if len(text) < 2 * half else text[: 2 * half - 1] + "+"
                line = line.ljust((halves[cell] - left) * half) + text.center(2 * half)
            yield line.rstrip()


def _heading(view: State, viewer: Viewer, cell: Cell) -> str:
    name = map_of(view).name(cell).lower()
    if cell in view.home_worlds:
        return f"{name}[{view.home_worlds.index(cell) + 1}]"
    terrain = view.terrain[cell].upper()
    return name + "?" * _is_uncharted(view, viewer, cell) + (f":{terrain}" if terrain else "")


def _scouts(view: State, viewer: Viewer, cell: Cell) -> str:
    fleets = ((seat, scouts_at(view, seat, cell)) for seat in range(len(view.empires)))
    return "".join(
        f"<{''.join(str(scout.number) for scout in scouts)}>"
        if seat == viewer
        else f"#{seat + 1}" + f"x{len(scouts)}" * (len(scouts) > 1)
        for seat, scouts in fleets
        if scouts
    )


def _key(view: State, viewer: Viewer) -> Iterator[str]:
    signs = ["? uncharted", "[1] home world of #1", *["<12> your scouts 1 and 2"] * (viewer >= 0)]
    shown = "".join(view.terrain)
    terrain = [f"{m.upper()} {title.removeprefix('a ')}" for m, title in TITLES.items() if m in shown]
    yield from list_lines("Key:", [*signs, "#2x3 three scouts of #2", *terrain])


def _face_down(view: State, viewer: Viewer) -> Iterator[str]:
    space = map_of(view)
    if viewer == EVERYTHING and view.first:
        hidden = (cell for cell in space.cells if len(charters(view, cell)) < len(view.empires))
        known = {cell: face_down(view, cell) for cell in hidden}
    else:
        known = dict(enumerate(view.seen[viewer])) if viewer >= 0 else {}
    named = (f"{space.name(c)} {TITLES[m].removeprefix('a ')}" for c, m in known.items() if m != NOTHING)
    yield from list_lines("Face down:" if viewer == EVERYTHING else "Seen face down:", named)


def _empire(view: State, seat: Seat, viewer: Viewer) -> Iterator[str]:
    empire, space = view.empires[seat], map_of(view)
    note = " (you)" * (seat == viewer) + " (left the match)" * (seat in view.resigned)
    means = counted(empire.credits, "credit") + ", Exploration Technology" * empire.technology
    means += ", planets scored" * (empire.scored_planets is not None and not view.over)
    yield f"#{seat + 1} {who(seat)}{note}: {counted(points(empire), 'point')}, {means}"
    done = view.moved if seat == view.turn and not view.over else ()
    scouts = (
        f"{scout.number} at {space.name(scout.cell)}"
        + (f" towing {TITLES[scout.cargo]}" if scout.cargo else "")
        + " (moved)" * (scout.number in done)
        for scout in empire.scouts
    )
    yield from list_lines("   scouts:", scouts)
    yield from list_lines("   planets:", map(space.name, empire.planets))
    alone = (cell for cell in space.cells if has_second_marker(view, cell) and seat in charters(view, cell))
    yield from list_lines("   second markers:", map(space.name, alone))
