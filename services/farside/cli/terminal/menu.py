"""A seat's offers as a numbered menu."""

import itertools
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from farside.cli.terminal.text import in_words
from farside.client import Frame
from farside.client.offers import is_choice
from farside.client.results import Move

UNGROUPED_LINES_MAX = 12
SPELLED_OUT_MOVES_MAX = 6

Labeller = Callable[[Frame, Move], str]


@dataclass(frozen=True)
class Line:
    """One offer, or several of one kind."""

    label: str
    offers: Sequence[Move]


class Menu:
    """News can change the menu while the user types. So no number gets a new meaning until they have
    answered: a line that stays keeps its number, and a new line, or one in a new turn, takes a fresh one.
    """

    def __init__(self, label: Labeller) -> None:
        self._label = label
        self._numbers: dict[tuple[int, str, str], int] = {}
        self._fresh = itertools.count(1)
        self.lines: dict[int, Line] = {}

    def restart(self) -> None:
        """Number from 1 again. Only in answer to the user, who then knows to read the menu anew."""
        self._numbers, self._fresh, self.lines = {}, itertools.count(1), {}

    def update(self, frame: Frame) -> bool:
        """Whether the menu has changed."""
        lines = {}
        for line in _lines(frame, self._label):
            meaning = line.offers[0] if len(line.offers) == 1 else line.offers[0]["kind"]
            key = (frame.move_number, line.label, json.dumps(meaning))
            if key not in self._numbers:
                self._numbers[key] = next(self._fresh)
            lines[self._numbers[key]] = line
        changed = lines.keys() != self.lines.keys()
        self.lines = dict(sorted(lines.items()))
        return changed

    def has_lapsed(self, number: int) -> bool:
        return number not in self.lines and number in self._numbers.values()


def _lines(frame: Frame, label: Labeller) -> list[Line]:
    offers = [each for offer in frame.offers for each in _spelled_out(offer)]
    if len(offers) <= UNGROUPED_LINES_MAX:
        return [Line(label(frame, offer), [offer]) for offer in offers]
    kinds: dict[str, list[Move]] = {}
    for offer in offers:
        kinds.setdefault(offer["kind"], []).append(offer)
    return [
        Line(label(frame, group[0]) if len(group) == 1 else f"{in_words(kind).capitalize()} ...", group)
        for kind, group in kinds.items()
    ]


def _spelled_out(offer: Move) -> list[Move]:
    """An offer of only a few moves as those moves, since the game can label only whole ones."""
    choices = {name: value for name, value in offer.items() if is_choice(value)}
    if any(choice["choose"] != "one" for choice in choices.values()):
        return [offer]
    values = [choice["of"] for choice in choices.values()]
    if math.prod(map(len, values)) > SPELLED_OUT_MOVES_MAX:
        return [offer]
    return [offer | dict(zip(choices, chosen, strict=True)) for chosen in itertools.product(*values)]
