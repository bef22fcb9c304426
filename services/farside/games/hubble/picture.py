"""A view for a terminal: a close-up of the dots around the telescope in play, the layout, the score cards."""

from itertools import zip_longest
from textwrap import wrap

from farside.games.hubble.lattice import (
    SITES,
    START,
    START_CELL,
    Dot,
    Point,
    dot_at,
    heading,
    place_of,
    point_of,
)
from farside.games.hubble.layout import START_MARK
from farside.games.hubble.pieces import NO_DOT, PLAIN, STROKES, YELLOW, Tile
from farside.games.hubble.state import (
    State,
    Telescope,
    failing,
    is_face_down,
    is_team,
    is_yellow,
    next_to,
    steps_left,
    telescope_of,
)
from farside.games.hubble.wording import ENDINGS, headline, tile_letter, where
from farside.games.kit import Seat, Viewer, counted, who

COLUMNS = 80
_REACH_COLUMNS, _REACH_LINES = 24, 8
_KEY = "T telescope  o dot  * yellow dot  x stood on  @ start  a? tile A, face down"

Canvas = dict[Point, str]
"""Characters by (column, line)."""


def picture(view: State, viewer: Viewer) -> str:
    telescope = telescope_of(view, view.turn)
    close_up, layout = _close_up(view, telescope.dot), _layout(view)
    beside = [
        f"{left:{2 * _REACH_COLUMNS + 5}}{right}"
        for left, right in zip_longest(close_up, layout, fillvalue="")
    ]
    sky = beside if max(map(len, beside)) <= COLUMNS else [*layout, "", *close_up]
    lines = [_status(view), "", *sky, "", _KEY, *_tile_notes(view, telescope.dot), ""]
    for seat, each in enumerate(view.telescopes):
        lines += _score_card(view, seat, each)
    lines += [_character(view, seat, viewer) for seat in range(len(view.played))]
    lines += [f"Last {d.deck}: {headline(d.card)}" for d in (view.event, view.discovery) if d]
    return "\n".join(line.rstrip() for line in lines)


def _status(view: State) -> str:
    if view.cause:
        return ENDINGS[view.cause]
    if not view.round:
        return "The first step is being chosen."
    doing = {"maintaining": "maintenance", "rescuing": "last chance for a rescue"}.get(
        view.phase, f"rolled {view.roll}, {counted(steps_left(view), 'step')} to go"
    )
    progress = f"Round {view.round} of {view.round_limit}, {len(view.turned)} of {view.hexes} tiles turned"
    return f"{progress}. {who(view.turn)}: {doing}."


def _lines(canvas: Canvas) -> list[str]:
    columns, lines = ([point[axis] for point in canvas] for axis in (0, 1))
    return [
        "".join(canvas.get((column, line), " ") for column in range(min(columns), max(columns) + 1)).rstrip()
        for line in range(min(lines), max(lines) + 1)
    ]


def _write(canvas: Canvas, column: int, line: int, text: str) -> None:
    canvas.update({(column + offset, line): character for offset, character in enumerate(text)})


def _tile_mark(view: State, place: int) -> str:
    return tile_letter(place) if place in view.turned else f"{tile_letter(place).lower()}?"


def _layout(view: State) -> list[str]:
    canvas: Canvas = {START_CELL: START_MARK}
    here = place_of(telescope_of(view, view.turn).dot)
    for place, (x, y) in enumerate(view.cells):
        mark = _tile_mark(view, place)
        _write(canvas, 2 * x - (place == here), y, f"[{mark}]" if place == here else mark)
    return _lines(canvas)


def _close_up(view: State, here: Dot) -> list[str]:
    canvas: Canvas = {}
    dots = [START]
    for place in view.turned:
        tile = view.tiles[place]
        dots += [dot_at(place, site) for site in range(len(SITES)) if tile and tile.dots[site] != NO_DOT]
    paths = [(dot, other) for dot in dots for other in next_to(view, dot)]
    for dot, other in paths:
        _draw_path(canvas, view, dot, other)
    # A face-down tile shows only at the ends of the paths that lead into it.
    for dot in {START, *(other for _, other in paths)}:
        x, y = point_of(view.cells, dot)
        _write(canvas, 2 * x, 2 * y, _dot_mark(view, dot, here))
    middle_x, middle_y = (2 * axis for axis in point_of(view.cells, here))
    return _lines(
        {
            (column, line): character
            for (column, line), character in canvas.items()
            if -_REACH_COLUMNS <= column - middle_x <= _REACH_COLUMNS + 1
            and abs(line - middle_y) <= _REACH_LINES
        }
    )


def _draw_path(canvas: Canvas, view: State, one: Dot, other: Dot) -> None:
    east, south = heading(view.cells, one, other)
    stroke = STROKES.get((east, south)) or STROKES[-east, -south]
    (x, y), (end_x, _) = point_of(view.cells, one), point_of(view.cells, other)
    for along in range(1, 2 * abs(end_x - x)):
        canvas[2 * x + along * (1 if east > 0 else -1), 2 * y + along * south] = stroke


def _dot_mark(view: State, dot: Dot, here: Dot) -> str:
    if dot == here:
        return "T"
    if is_face_down(view, dot):
        return _tile_mark(view, place_of(dot))
    if view.phase == "moving" and dot in view.trail:
        return "x"
    return START_MARK if dot == START else YELLOW if is_yellow(view, dot) else PLAIN


def _tile_notes(view: State, here: Dot) -> list[str]:
    known: dict[int, Tile] = {place: tile for place, tile in enumerate(view.tiles) if tile}
    notes = [f"{_tile_mark(view, place)} {tile.name}".replace(" ", "\xa0") for place, tile in known.items()]
    lines = [line.replace("\xa0", " ") for line in wrap(", ".join(notes), COLUMNS)]
    if tile := known.get(place_of(here)):
        lines += wrap(f"Here, {tile.name}: {tile.text}", COLUMNS)
    return lines


def _score_card(view: State, seat: Seat, telescope: Telescope) -> list[str]:
    sliders, owner = telescope.sliders, "The team" if is_team(view) else who(seat)
    card = f"health {sliders.health:3}  funds {sliders.funds:3}  science {sliders.science:3}"
    remarks = ["privatised"] * telescope.privatised
    if telescope.lost:
        remarks.append("lost")
    elif vitals := failing(telescope):
        remarks.append(f"last turn to raise {' and '.join(vitals)} above 0")
    return [
        f"{card}  {owner}, on {where(telescope.dot)}",
        *([f"  ({', '.join(remarks)})"] if remarks else []),
    ]


def _character(view: State, seat: Seat, viewer: Viewer) -> str:
    card, name = view.characters[seat], "You" if seat == viewer else who(seat)
    if seat in view.resigned:
        return f"{name}: left the match"
    if card is None:
        return f"{name}: a hidden character"
    return f"{name}: {card.title}, played" if view.played[seat] else f"{name}: {headline(card)}"
