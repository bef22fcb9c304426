"""The questions that take a menu's line to a whole move: which offer of a group, then each open field."""

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from farside.cli.terminal.display import plain_value
from farside.cli.terminal.keyboard import Keyboard, as_number
from farside.cli.terminal.text import in_words, say
from farside.client.offers import is_choice
from farside.client.results import Move
from farside.games.kit import Cells, OneOf, Text
from farside.runtime.sanitize import one_line

_COORDINATE = re.compile(r"([A-Z]{1,3}) ?([0-9]{1,6})")


class BackedOut(Exception):
    pass


def show_numbered(labels: dict[int, str]) -> None:
    say("\n".join(f"{number:>4}. {label}" for number, label in labels.items()))


def is_on_offer(move: Move, offers: Sequence[Move]) -> bool:
    def admits(allowed: Any, value: Any) -> bool:
        return _choice(allowed).admits(value) if is_choice(allowed) else bool(allowed == value)

    return any(o.keys() == move.keys() and all(admits(o[name], move[name]) for name in o) for o in offers)


class Questions:
    def __init__(self, keyboard: Keyboard, label: Callable[[Move], str]) -> None:
        self._keyboard = keyboard
        self._label = label

    async def whole_move(self, offers: Sequence[Move]) -> Move:
        """Raises BackedOut."""
        move = offers[0]
        if len(offers) > 1:
            move = offers[await self._pick("Which one?", [self._label(offer) for offer in offers])]
        for name in [name for name, value in move.items() if is_choice(value)]:
            move = move | {name: await self._field(move, name)}
        return move

    async def _field(self, offer: Move, name: str) -> Any:
        choice, title = _choice(offer[name]), one_line(in_words(name))
        if isinstance(choice, Cells):
            return await self._cell(title, choice)
        if isinstance(choice, Text):
            return await self._text(title, choice)
        if sum(map(is_choice, offer.values())) == 1:
            labels = [self._label(offer | {name: value}) for value in choice.of]
        else:
            labels = [plain_value(value) for value in choice.of]
        return choice.of[await self._pick(f"Which {title}?", labels)]

    async def _pick(self, question: str, labels: Sequence[str]) -> int:
        say(f"{question} An empty line goes back.")
        show_numbered(dict(enumerate(labels, 1)))
        while not 1 <= (number := as_number(await self._answer("number")) or 0) <= len(labels):
            say(f"Type a number from 1 to {len(labels)}.")
        return number - 1

    async def _cell(self, title: str, cells: Cells) -> int:
        first = cells.values()[0]
        example = f"{_column(first % cells.width)}{first // cells.width + 1}" if cells.width else str(first)
        say(f"Which {title}? Type one such as {example}. An empty line goes back.")
        say(_grid(cells) if cells.width else f"  {_runs(cells.values())}")
        while (cell := read_cell(await self._answer(title), cells)) is None:
            say(f"That isn't one of the choices. Type one such as {example}.")
        return cell

    async def _text(self, title: str, text: Text) -> str:
        stock = ", or the number of a line below" if text.stock else ""
        say(f"Type the {title}, in up to {text.longest} characters{stock}. An empty line goes back.")
        if text.stock:
            show_numbered(dict(enumerate(map(one_line, text.stock), 1)))
        while answer := await self._keyboard.read(f"{title}> "):
            if 1 <= (number := as_number(answer) or 0) <= len(text.stock):
                return text.stock[number - 1]
            if text.admits(answer):
                return answer
            say(f"It must be plain text of up to {text.longest} characters.")
        raise BackedOut

    async def _answer(self, prompt: str) -> str:
        answer = await self._keyboard.read(f"{prompt}> ")
        if answer.lower() in ("", "b", "back"):
            raise BackedOut
        return answer


def read_cell(answer: str, cells: Cells) -> int | None:
    """An allowed cell, from its index or, on a grid, from its column's letter and its row's number."""
    cell = as_number(answer)
    if found := _COORDINATE.fullmatch(answer.upper()):
        columns = [_column(index) for index in range(cells.width)]
        if found[1] in columns:
            cell = (int(found[2]) - 1) * cells.width + columns.index(found[1])
    return cell if cells.admits(cell) else None


def _choice(plain: Any) -> OneOf | Cells | Text:
    choice: OneOf | Cells | Text = msgspec.convert(plain, OneOf | Cells | Text)
    return choice


def _column(index: int) -> str:
    return (_column(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _grid(cells: Cells) -> str:
    columns = [_column(index) for index in range(cells.width)]
    marks = cells.mask.replace("1", "+").replace("0", ".")
    rows = [("", columns)] + [
        (str(start // cells.width + 1), list(marks[start : start + cells.width]))
        for start in range(0, len(marks), cells.width)
    ]
    size = len(columns[-1])
    lines = [f"{name:>4} {' '.join(mark.rjust(size) for mark in row)}" for name, row in rows]
    return "\n".join([*lines, "     (+ can be chosen)"])


def _runs(cells: Sequence[int]) -> str:
    """1, 2, 3, 7 as "1-3, 7"."""
    groups = itertools.groupby(enumerate(cells), lambda pair: pair[1] - pair[0])
    runs = [[cell for _, cell in group] for _, group in groups]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
