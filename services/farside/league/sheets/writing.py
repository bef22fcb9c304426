"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# Spreadsheets skip leading blanks, and some take the full-width signs too.
FORMULA = re.compile("[\t\r\n]|[\\s\ufeff\u200b]*[-=+@\uff1d\uff0b\uff0d\uff20]")


def write_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs. Text that could run as a formula gets a leading '.

    Pass numbers as numbers: the text "-1" is guarded too.
    """
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue().encode("utf-8-sig", "replace")


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet that is set to split at semicolons or tabs would start a new cell there.
    parts = re.split("(?<=[;\t\r\n])", value)
    guarded = (f"'{part}" if FORMULA.match(part.lstrip('"')) else part for part in parts[1:])
    return ("'" if FORMULA.match(value) else "") + parts[0] + "".join(guarded)
