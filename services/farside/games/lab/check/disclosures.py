"""The table of what each kind of move was measured to reveal, beside what the game declares."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from math import log2
from textwrap import fill, wrap

from msgspec import Struct

COLUMNS = 118
ROLES = ("the mover", "other seats", "seats", "spectators")
_LEGEND = (
    "1 bit is a choice of 2 outcomes, and 3 bits of 8. Pieces are the cards, cells or draws that each "
    "changed what the viewer got. Both are the most met at one position."
)
_UNDECLARED = (
    "The game declares no `secrecy`, so nothing here can fail it, and a rule that tells too much passes if "
    "`knows` agrees. Give it `secrecy = Secrecy(Secret(...), reveals=...)`, with the secrets above and "
    "what the rule book lets each move reveal. Write `[seat]` for `[*]` where each seat knows its own item. "
    'See "Declaring secrets" in the guide to writing a game.'
)
_UNNAMED = (
    "A part that no secret names is kept secret all the same, so one that only records what `reveals` "
    "allows needs no name. Dice that no secret names count as rolled in the open."
)
_UNROLLED = (
    "Dice that a secret names, but that no match rolled: {}. Unless they are rare, the name is misspelt, "
    "and what those dice deal went unchecked."
)
_GROUPS = {
    ("the mover", "other seats", "spectators"): "everyone",
    ("seats", "spectators"): "everyone",
    ("other seats", "spectators"): "all others",
    ("the mover", "other seats"): "seats",
}


class Disclosure(Struct):
    """What one kind of move tells one kind of viewer of one secret. Figures are the most at one position."""

    move: str
    secret: str
    viewer: str
    pieces: int = 0
    """How many of the secret's pieces each made a difference alone."""
    bits: float = 0
    """The base 2 logarithm of how many different things the viewer got, as the secret was changed."""
    declared: tuple[str, ...] = ()
    """The game's own words for the facts that changed with the secret."""
    declared_bits: float = 0
    exceeds: bool = False

    def include(self, other: "Disclosure") -> None:
        self.pieces, self.bits = max(self.pieces, other.pieces), max(self.bits, other.bits)
        self.declared = tuple(dict.fromkeys(self.declared + other.declared))
        self.declared_bits = max(self.declared_bits, other.declared_bits)
        self.exceeds |= other.exceeds


class Disclosures(Struct):
    is_declared: bool
    rows: list[Disclosure]
    silent: list[str]
    """The kinds of move in which no secret made a difference to anyone."""
    open_dice: list[str]
    """The purposes that no declared secret names, which are taken to be rolled in the open."""
    undeclared: list[str]
    """The parts of the truth that spectators aren't shown, and that no declared secret names."""
    unrolled: list[str]
    """The purposes that a secret names, and that no match rolled."""

    def __str__(self) -> str:
        table = [("Move", "Secret", "Viewer", "Measured", "Declared")]
        for row in self.rows:
            pieces = f", {row.pieces} pieces" if row.pieces > 1 else ""
            measured = f"{row.bits:.1f} bits{pieces}" if row.bits else "nothing"
            declared = (
                f"{row.declared_bits:.1f} bits: {'; '.join(row.declared)}" if row.declared else "nothing"
            )
            declared = f"{'LEAK, beyond ' * row.exceeds}{declared}" if self.is_declared else "-"
            table.append((row.move, row.secret, row.viewer, measured, declared))
        lines = ["What each move reveals", *(_aligned(table) if self.rows else ())]
        notes = [
            self.rows and _LEGEND,
            self.silent and f"No secret made a difference to: {', '.join(self.silent)}.",
            self.undeclared
            and f"Hidden parts of the state that no secret names: {', '.join(self.undeclared)}.",
            self.open_dice and f"Dice that no secret names: {', '.join(self.open_dice)}.",
            self.is_declared and (self.undeclared or self.open_dice) and _UNNAMED,
            self.unrolled and _UNROLLED.format(", ".join(self.unrolled)),
            not self.is_declared and _UNDECLARED,
        ]
        lines += [
            fill(note, COLUMNS, initial_indent="  ", subsequent_indent="    ") for note in notes if note
        ]
        return "\n".join(lines) if len(lines) > 1 else ""


def bits(outcomes: int) -> float:
    return round(log2(outcomes), 2)


def merged(rows: Iterable[Disclosure]) -> list[Disclosure]:
    """In order, with one row for viewers who are told the same."""

    def likeness(row: Disclosure) -> object:
        return (sorted(row.declared) or (row.pieces, row.bits)), row.exceeds

    result = []
    ordered = sorted(rows, key=lambda row: (row.move, row.secret, ROLES.index(row.viewer)))
    for _, run in groupby(ordered, key=lambda row: (row.move, row.secret, likeness(row))):
        alike = list(run)
        if group := _GROUPS.get(tuple(row.viewer for row in alike)):
            whole = Disclosure(alike[0].move, alike[0].secret, group)
            for row in alike:
                whole.include(row)
            alike = [whole]
        result += alike
    return result


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(len(row[column]) for row in table) for column in range(4)]
    indent, lines = 2 + sum(widths) + 2 * len(widths), []
    for above, row in zip([("", ""), *table], table, strict=False):
        move = "" if row[0] == above[0] else row[0]
        secret = "" if row[:2] == above[:2] else row[1]
        cells = "".join(f"{c:{width}}  " for c, width in zip((move, secret, *row[2:4]), widths, strict=True))
        first, *rest = wrap(row[4], max(30, COLUMNS - indent))
        lines += [f"  {cells}{first}", *(" " * (indent + 2) + line for line in rest)]
    return lines
