"""Reads who one row is about: their name, and whether they are still coming."""

import re
from collections import Counter

from farside.league.sheets.cells import could_be_name
from farside.league.sheets.layout import Layout
from farside.league.sheets.model import Row, quoted
from farside.text import folded

_PLACEHOLDER = re.compile(
    r"[-\u2013\u2014?._ ]+|[(\[]?(#?n/a|(?-i:NA)|tb[acd]|none|null|unknown|anonymous|guest|"
    r"not (provided|given|set)|info requested)[)\]]?",
    re.I,
)
_STATUS = re.compile(r"\b(status|state|rsvp|attending|attendance|response|payment|paid|statut|estado)\b")
_GONE = re.compile(
    r"\b(refund(ed)?|cancell?ed|withdrawn|withdrew|dropped|declined|deleted|transferred|voided|no show|"
    r"not (attending|going|coming)|wait ?list(ed)?|storniert|abgesagt|annulee?|rembourse|cancelad[oa])\b"
)
_COMING = re.compile(r"\b(rsvp|attending|coming|going)\b")


class RowReader:
    def __init__(self, layout: Layout, rows: list[Row], warnings: list[str]) -> None:
        self._layout, self._warnings = layout, warnings
        self._headings = [folded(cell) for cell in layout.header.cells] if layout.header else []
        self._uses = Counter((column, row.cell(column)) for column in layout.spare_names for row in rows)

    def name(self, row: Row) -> str:
        """Where the name's own column holds nothing or a placeholder, another column may have it."""
        layout = self._layout
        name = layout.name_in(row)
        if not all(_PLACEHOLDER.fullmatch(cell) for cell in map(row.cell, layout.names) if cell):
            return name
        for column in layout.spare_names:
            spare = row.cell(column)
            # What several rows share is a team or a kind of ticket.
            if could_be_name(spare) and self._uses[column, spare] == 1 and not _PLACEHOLDER.fullmatch(spare):
                self._warnings.append(
                    f"Row {row.number} has no name in {layout.label(layout.names[0])}, "
                    f"so {quoted(spare)} was taken from {layout.label(column)}."
                )
                return spare
        if could_be_name(name):
            self._warnings.append(f"Row {row.number}: {quoted(name)} looks like a placeholder for a name.")
        return name

    def check_status(self, row: Row, name: str) -> None:
        for column, heading in enumerate(self._headings):
            if _says_gone(heading, row.cell(column)):
                self._warnings.append(
                    f"Row {row.number}: {quoted(name)} may not be coming, since {self._layout.label(column)} "
                    f"says {quoted(row.cell(column))}. Leave the row out if so."
                )
                return


def _says_gone(heading: str, cell: str) -> bool:
    if _GONE.search(heading):
        return folded(cell) in ("yes", "y", "true", "x", "1")
    if _COMING.search(heading) and folded(cell) in ("no", "n", "false"):
        return True
    return bool(_STATUS.search(heading) and _GONE.search(folded(cell)))
