"""Turns a text file's bytes into text."""

import codecs
import re
import unicodedata
from itertools import pairwise

from farside.league.sheets.model import RosterError, quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# On a tie the earlier one wins.
_LEGACY = ("cp1252", "cp1250", "mac_roman", "cp850", "cp1251", "cp1253", "cp932", "cp949", "gbk")
_SAMPLE_BYTES = 20_000
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_OTHER_FILES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}
SAVE_AS = "Save the list as CSV, .xlsx, .xls or .ods."


def decode(data: bytes, encoding: str | None, warnings: list[str]) -> str:
    for start, what in _OTHER_FILES.items():
        if data.startswith(start):
            raise RosterError(f"The file is {what}. {SAVE_AS}")
    encoding = encoding or _unicode_form(data)
    try:
        text = data.decode(encoding) if encoding else _unmarked(data.removeprefix(codecs.BOM_UTF8), warnings)
    except LookupError:
        raise RosterError(f"There is no encoding {quoted(encoding or '')}.") from None
    except ValueError:
        raise RosterError(
            f"The file is not valid {encoding}: it is cut short or in another encoding."
        ) from None
    text = text.rstrip("\x00\x1a")
    if len(_BINARY.findall(text)) > max(1, len(text) // 100):
        raise RosterError(f"The file is neither text nor a spreadsheet. {SAVE_AS}")
    return text


def _unicode_form(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:_SAMPLE_BYTES].rstrip(b"\0")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 20 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _unmarked(data: bytes, warnings: list[str]) -> str:
    lines = data.splitlines(keepends=True)
    foreign = [line for line in lines if not line.isascii()]
    legacy = [line for line in foreign if not _is_utf8(line)]
    if not legacy:
        return data.decode()
    sample = b"".join(legacy)[:_SAMPLE_BYTES]
    oddness = {encoding: _oddness(sample.decode(encoding, "replace")) for encoding in _LEGACY}
    encoding = min(oddness, key=oddness.__getitem__)
    if encoding != _LEGACY[0] or oddness[encoding]:
        warnings.append(
            f"The file is not UTF-8, and was read as {encoding}. If names look wrong, name the encoding."
        )
    # Lists that were pasted together can mix encodings. In a legacy file, a line is seldom UTF-8 by chance.
    mixed = len(legacy) <= 0.8 * len(foreign)
    return "".join(
        line.decode("utf-8" if mixed and _is_utf8(line) else encoding, "replace") for line in lines
    )


def _is_utf8(line: bytes) -> bool:
    try:
        line.decode()
    except UnicodeDecodeError:
        return False
    return True


def _script(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0]
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA")) else script


def _oddness(text: str) -> int:
    """Counts what real names seldom have: signs inside words, mixed scripts, capitals after small letters."""
    odd = 3 * text.count("\ufffd") + len(
        re.findall("[\xc0-\u024f](?=[\xc0-\u024f]{2})|[\uff61-\uff9f]", text)
    )
    for a, b in pairwise(text):
        if a.isascii() and b.isascii():
            continue
        if a.isalpha() and b.isalpha():
            odd += _script(a) != _script(b) or (a.islower() and b.isupper())
        else:
            odd += any(
                not (c.isascii() or c.isalpha() or c.isspace() or c in "\u2019\u2013“”«»€") for c in (a, b)
            )
    return odd
