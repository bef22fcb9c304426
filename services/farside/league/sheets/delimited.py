"""Splits text into rows and cells, whatever separates them."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from farside.league.sheets.cells import could_be_name, looks_like_rating, to_rows
from farside.league.sheets.decoding import SAVE_AS
from farside.league.sheets.headings import find_header
from farside.league.sheets.model import RosterError, Row

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 200
_LINES_MAX = 100_000
_LINE_CHARS_MAX = 100_000
_BULLET = re.compile(r"(?:#?\d{1,4} ?[.):-]\s+|\d{1,4}[.)](?=[^\W\d])|\d{1,3} +|[-*•\u2013] +)")
_TRAILING_RATING = re.compile(r"(.*[^\s,;:-])[\s,;:-]+[(\[]?(\d{3,4})[)\]]?")


def split_text(text: str) -> list[Row]:
    text = re.sub("\r\r?\n|[\r\u2028\u2029]", "\n", text.lstrip("\ufeff").replace("\0", ""))
    if re.match(r"\s*(<(!doctype|html|\?xml|table)|[\[{]\s*[\[{\"])", text, re.I):
        raise RosterError(f"The file is a web page, XML or JSON. {SAVE_AS}")
    if text.startswith("{\\rtf"):
        raise RosterError(f"The file is rich text. {SAVE_AS}")
    text = re.sub(r"(?m)^```\w*$", "", text)  # A list copied from a chat keeps its code fence.
    text = text.rstrip("\n")
    lines = text.split("\n")
    if len(lines) > _LINES_MAX:
        raise RosterError(f"The file has more than {_LINES_MAX} lines.")
    if max(map(len, lines)) > _LINE_CHARS_MAX:
        raise RosterError(f"A line is longer than {_LINE_CHARS_MAX} characters.")
    if hint := re.match(r'"?sep=([^"\n ])"?[,;\t]*\n', text, re.I):
        return _parse(text[hint.end() :], hint[1])
    sample = "\n".join(islice(filter(str.strip, lines), _SAMPLE_LINES))
    separator = max(_SEPARATORS, key=lambda separator: _fit(sample, separator))
    if _fit(sample, separator) > 0:
        rows = _parse(text, separator)
        if len(rows) == 1 and not find_header(rows) and all(map(could_be_name, rows[0].cells)):
            return _one_line(rows[0], lines, separator)
        return rows
    aligned = to_rows(re.split(" {2,}", line.strip()) for line in lines)
    if (header := find_header(aligned)) and header.filled > 1:
        return aligned
    return _plain_list(lines)


def _one_line(row: Row, lines: list[str], separator: str) -> list[Row]:
    """ "Ada, Bo, Cy" is three players, but "Lovelace, Ada" is one."""
    if row.filled == 2 and separator == "," and not any(" " in cell for cell in row.cells):
        return _plain_list(lines)
    return [Row(row.number, [cell]) for cell in row.cells]


def _reader(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise RosterError('A cell is too long: a quotation mark (") is probably never closed.') from None


def _parse(text: str, separator: str) -> list[Row]:
    grid = _reader(text, separator)
    width = max((len(cells) for cells in grid), default=0)
    for number, cells in enumerate([] if _well_quoted(text, separator) else grid, 1):
        # An open quote swallows the rows after it, and they would be lost without a word.
        swallowed = [line for cell in cells for line in cell.split("\n")[1:]]
        if any(line.count(separator) >= width - 1 for line in swallowed):
            raise RosterError(f'Row {number} opens a quotation mark (") that is never closed.')
    return to_rows(grid)


def _well_quoted(text: str, separator: str) -> bool:
    try:
        list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _fit(sample: str, separator: str) -> float:
    """How well the separator explains the sample. Zero if it doesn't."""
    grid = _reader(sample, separator)
    widths = Counter(len(cells) for cells in grid if len(cells) > 1)
    if not widths:
        return 0
    steady = max(widths.values()) / len(grid)
    rows = to_rows(cells[:50] for cells in grid)
    if header := find_header(rows):
        raw = grid[header.number - 1]
        if len(raw) > 1:
            return 2 + steady
        if widths.total() < len(grid) / 2 or separator == ",":
            return 0
    split = [row for row in rows if len(row.cells) > 1]
    # A list of "Family, Given" has one column.
    spaced = separator == "," and len(rows) > 1 and sample.count(", ") >= len(split) > 0
    if spaced and max(widths) == 2 and all(could_be_name(cell) for row in split for cell in row.cells):
        return 0
    rated = any(looks_like_rating(cell) for row in split for cell in row.cells[1:])
    return steady if widths.total() >= len(grid) / 2 or rated else 0


def _plain_list(lines: list[str]) -> list[Row]:
    """One player a line, perhaps numbered, perhaps with a rating. A habit counts if most lines have it."""
    rows = to_rows([_unquoted(line.strip())] for line in lines)
    texts = [row.cells[0] for row in rows]
    bullets = [_BULLET.match(text) for text in texts]
    if sum(map(bool, bullets)) > max(1, len(texts) / 2):
        texts = [text[found.end() :] if found else text for text, found in zip(texts, bullets, strict=True)]
    rated = [_TRAILING_RATING.fullmatch(text) for text in texts]
    # Counting different names keeps "Bot 101" and "Bot 102" whole.
    if len({found[1] for found in rated if found and looks_like_rating(found[2])}) <= max(1, len(texts) / 2):
        rated = [found if found and found[0].endswith(")") else None for found in rated]
    return [
        Row(row.number, list(found.groups()) if found else [text])
        for row, text, found in zip(rows, texts, rated, strict=True)
    ]


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', line) else line
