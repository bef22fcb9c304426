"""Turns a text file's bytes into text."""

from farside.league.sheets.model import FILE_BYTES_MAX, RosterError, quoted

SAVE_AS = "Save the list as CSV, .xlsx, .xls or .ods."

# What spreadsheets and editors save. A list of names is too short to tell rarer encodings from these.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1257), 850, 874, 932, 949)),
    *("mac-roman", "gb18030", "big5"),
)
_EXCEL = "Windows-1252"
_KINDS = {"application/pdf": "a PDF", "application/gzip": "compressed"}


def decode(data: bytes, encoding: str | None, warnings: list[str]) -> str:
    import chardet  # Late, since a server seldom needs it.

    # Text can hold a terminal's colours and DOS's end mark, which chardet takes for signs of a binary file.
    plain = data.replace(b"\x1b", b" ").removesuffix(b"\x1a")
    guesses = chardet.detect_all(plain, True, max_bytes=FILE_BYTES_MAX, include_encodings=_ENCODINGS)
    # Names aren't prose, so guesses are close: unweighted, a fifth of Western lists turn Muñoz into Muńoz.
    found = max(guesses, key=lambda guess: guess["confidence"] * (1.25 if guess["encoding"] == _EXCEL else 1))
    kind, chosen = found["mime_type"] or "", encoding or found["encoding"]
    if kind in _KINDS or kind.startswith("image/") or not chosen:
        other = "a picture" if kind.startswith("image/") else "neither text nor a spreadsheet"
        raise RosterError(f"The file is {_KINDS.get(kind, other)}. {SAVE_AS}")
    if not encoding and not chosen.lower().startswith(("utf", "ascii")) and guesses[0]["encoding"] != _EXCEL:
        warnings.append(
            f"The file is not UTF-8, and was read as {chosen}. If names look wrong, name the encoding."
        )
    try:
        return data.decode(chosen)
    except LookupError:
        raise RosterError(f"There is no encoding {quoted(chosen)}.") from None
    except ValueError:
        raise RosterError(
            f"The file is not valid {chosen}: it is cut short or in another encoding."
        ) from None
