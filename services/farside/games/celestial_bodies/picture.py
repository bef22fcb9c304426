"""A view for a terminal: each galaxy's public record, and the true ones that the viewer knows."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from farside.games.celestial_bodies.grid import COLUMNS
from farside.games.celestial_bodies.powers import STANDARD_POWERS, Ability
from farside.games.celestial_bodies.shapes import Outline
from farside.games.celestial_bodies.state import (
    BLANK,
    HOLE,
    MISS,
    Body,
    Secrets,
    State,
    cells_left,
    grid_of,
    shop_of,
)
from farside.games.celestial_bodies.wording import POWERS, lie_in_words
from farside.games.kit import Seat, Viewer, cell_name, counted, list_lines, who

_COLUMNS_MAX = 80
_GAP = "  "
_LETTERS = "ABCDEFGHIJKLMNPQRSTUVWYZ"
_REPORTS_KEY = "Reports: x hit, n near miss, o miss. Charted: + occupied, - empty."
_TRUTH_KEY = "Truth: A body, * colonised, ! caused a near miss, ~ image, o probed."

Block = list[str]


def picture(view: State, viewer: Viewer) -> str:
    boards = [
        _board(view, f"seat {seat}, truth", _true_record(view, seat, own))
        for seat, own in enumerate(view.secrets)
        if own
    ]
    keys = [_TRUTH_KEY] if boards else []
    if view.phase != "spending" or not boards:
        boards += [
            _board(view, f"seat {seat}, reports", _public_record(view, seat))
            for seat in range(len(view.probes))
        ]
        keys.append(_REPORTS_KEY)
    lines = [_headline(view), *_side_by_side(boards), *keys]
    for seat in range(len(view.probes)):
        lines += _player(view, seat, viewer)
    for card in shop_of(view).powers:
        if card.power not in STANDARD_POWERS:
            lines += textwrap.wrap(
                f"For sale: {card.power}, {counted(card.price, 'coin')}. {card.text}",
                _COLUMNS_MAX,
                subsequent_indent="   ",
            )
    return "\n".join(lines)


def _headline(view: State) -> str:
    if view.phase == "spending":
        return "Spending round: everyone builds a galaxy in secret."
    if view.phase == "over":
        return "The game is over."
    return f"{who(view.turn)} to probe{' again' if view.second_probe else ''}."


def _public_record(view: State, seat: Seat) -> list[str]:
    chart = view.charts[seat] or view.probes[seat]
    return [chart[cell] if mark == BLANK else mark for cell, mark in enumerate(view.probes[seat])]


def _true_record(view: State, seat: Seat, own: Secrets) -> list[str]:
    probes = view.probes[seat]
    marks = [mark if mark in (BLANK, HOLE) else MISS for mark in probes]
    for body in own.bodies:
        for cell in () if body.fallen else body.image:
            marks[cell] = "~" if probes[cell] == BLANK else marks[cell]
    for index, body in enumerate(own.bodies):
        for cell in body.cells:
            marks[cell] = "*" if probes[cell] != BLANK else "!" if cell in own.grazed else _letter(index)
    return marks


def _letter(index: int) -> str:
    return _LETTERS[index % len(_LETTERS)]


def _board(view: State, title: str, marks: Sequence[str]) -> Block:
    width, lines = view.width, [f"   {title}", f"   {' '.join(COLUMNS[: view.width])}"]
    for row in range(grid_of(view).rows):
        if row and not row % view.height:
            lines.append(f"   layer {row // view.height + 1}")
        lines.append(f"{row + 1:>2} {' '.join(marks[row * width : (row + 1) * width]).replace(HOLE, ' ')}")
    return lines


def _side_by_side(blocks: Sequence[Block]) -> Iterator[str]:
    width = max(len(line) for block in blocks for line in block)
    abreast = (_COLUMNS_MAX + len(_GAP)) // (width + len(_GAP))
    for first in range(0, len(blocks), abreast):
        for parts in zip_longest(*blocks[first : first + abreast], fillvalue=""):
            yield _GAP.join(part.ljust(width) for part in parts).rstrip()


def _player(view: State, seat: Seat, viewer: Viewer) -> Iterator[str]:
    own = view.secrets[seat]
    facts = [f"score {view.scores[seat]}"]
    if view.phase == "spending":
        facts = ["spending" if seat in view.spending else "done"]
    facts += ["out"] * (seat in view.out) + ([counted(own.coins, "coin")] if own else [])
    yield f"Seat {seat}, {who(seat)}{' (you)' if seat == viewer else ''}: {', '.join(facts)}"
    yield from list_lines("   Lost:", [name for name, _ in view.fallen[seat]])
    named = [f"{cell_name(cell, view.width)} {name}" for target, cell, name in view.named if target == seat]
    yield from list_lines("   Named hits:", named)
    yield from list_lines("   Won:", _held(view.won[seat]))
    if own:
        standing = [(index, body) for index, body in enumerate(own.bodies) if not body.fallen]
        yield from list_lines("   Bodies:", [_body(view, seat, index, body) for index, body in standing])
        yield from list_lines("   In secret:", _held(own.powers))
        yield from list_lines("   Armed:", [lie_in_words(own.armed)] if own.armed else [])
        yield from list_lines("   Lied at:", [cell_name(cell, view.width) for cell in own.lied_at])
        if own.held:
            yield f"   In hand: {own.held.name}. The @ goes on the cell that you name."
            yield from _side_by_side([_outline(*each) for each in enumerate(own.held.outlines)])


def _held(abilities: Sequence[Ability]) -> list[str]:
    return [POWERS[ability] + f" (x{count})" * (count > 1) for ability, count in Counter(abilities).items()]


def _body(view: State, seat: Seat, index: int, body: Body) -> str:
    return f"{_letter(index)} {body.name} {cells_left(view, seat, body)}/{len(body.cells)}"


def _outline(turns: int, outline: Outline) -> Block:
    xs, ys = zip(*outline.cells, strict=True)
    marks = dict.fromkeys(outline.cells, "#") | {(0, 0): "@"}
    across, down = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
    return [
        f"   {counted(turns, 'turn')}",
        *("   " + " ".join(marks.get((x, y), " ") for x in across) for y in down),
    ]
