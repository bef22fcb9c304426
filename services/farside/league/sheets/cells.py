"""Reads one cell: as text, as a name or as a rating."""

import re
import unicodedata
from collections.abc import Iterable

from farside.league.sheets.model import COLUMNS_MAX, ROWS_MAX, RosterError, Row
from farside.league.sheets.writing import FORMULA

CELL_CHARS_MAX = 400
"""The rest of a longer cell is not looked at."""

# The joiners U+200C and U+200D stay: Persian and Indic spelling needs them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+?0?\d")
_UNRATED = re.compile(
    r"|[-\u2013\u2014?.]+|unr\.?|unrated|not rated|none|null|nil|nan|#?n/?a|nr|new|ohne", re.I
)
_RATING = re.compile(r"\(?'?\+?(-?\d[\d.,'\u2019 ]{0,11}?) ?(?:[*?pPeEFN]\d{0,2}|/\d{1,2})?\)?")
_GROUPED = re.compile(r"(\d{1,3})([.,'\u2019 ])(\d{3})(?:(?!\2)[.,](\d+))?")
_NOT_A_NAME = re.compile(
    r"[^\s@]+@[^\s@]+\.\w+|(https?://|www\.)\S+|[\d\W]*(am|pm)?|[\d:.+-]+T[\d:.+Z-]+", re.I
)

# A spreadsheet may change its case, or mark it as text. It may also be the address of a profile.
_ID = re.compile(r"""(?:\S*/players/|='|="|['"])?(p[0-9a-f]{16}|bot:[\w-]{1,40})['"/]?""", re.I | re.A)


def read_id(text: str) -> str:
    """The id of a player or a hosted bot, if that is what the cell holds."""
    return found[1].lower() if (found := _ID.fullmatch(text)) else ""


def split_id(name: str) -> tuple[str, str]:
    """A plain list may have an id after the name."""
    rest, _, last = name.rpartition(" ")
    return (rest, found) if rest and (found := read_id(last.strip("()[]"))) else (name, "")


def clean(text: str) -> str:
    if not text:
        return text
    text = _INVISIBLE.sub("", _COLOUR.sub("", text.strip()[:CELL_CHARS_MAX]))
    if text.startswith("'") and FORMULA.match(text, 1):
        text = text[1:]  # The guard that `write_csv` adds.
    return unicodedata.normalize("NFC", " ".join(text.split()))


def to_rows(grid: Iterable[Iterable[str]]) -> list[Row]:
    """The rows that hold anything, cleaned, with their numbers."""
    rows = []
    for number, raw in enumerate(grid, 1):
        cells = [clean(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > COLUMNS_MAX:
            raise RosterError(f"Row {number} has {len(cells)} columns, and the limit is {COLUMNS_MAX}.")
        if cells:
            rows.append(Row(number, cells))
        if len(rows) > ROWS_MAX:
            raise RosterError(f"The file has more than {ROWS_MAX} rows.")
    return rows


def could_be_name(text: str) -> bool:
    return not (_NOT_A_NAME.fullmatch(text) or _ID.fullmatch(text))


def is_unrated(text: str) -> bool:
    return bool(_UNRATED.fullmatch(text))


def read_rating(text: str) -> float | None:
    """None for an unrated player. Raises ValueError for anything that is no rating."""
    if is_unrated(text):
        return None
    if _EXPONENT.fullmatch(text):
        digits = text
    elif found := _RATING.fullmatch(text):
        digits = found[1].strip()
    else:
        raise ValueError(text)
    if grouped := _GROUPED.fullmatch(digits):
        digits = f"{grouped[1]}{grouped[3]}.{grouped[4] or 0}"
    value = float(digits.replace(",", "."))
    if abs(value) >= 1_000_000:
        raise ValueError(text)
    return (int(value) if value.is_integer() else value) or None


def looks_like_rating(text: str) -> bool:
    """For a column with no heading: only the range of Elo-like ratings is trusted."""
    try:
        return 100 <= (read_rating(text) or 0) <= 3500
    except ValueError:
        return False
