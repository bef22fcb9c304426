"""Reads .xlsx, .xls and .ods.

A few hundred bytes can describe billions of cells, and the reader aborts its process when it can't get the
memory for them. So it runs in a process of its own, with limits.
"""

import io
import subprocess
import sys
import zipfile

import msgspec

from farside.league.sheets.cells import clean, to_rows
from farside.league.sheets.decoding import SAVE_AS
from farside.league.sheets.model import UNPACKED_BYTES_MAX, RosterError, Row

READ_SECONDS_MAX = 60
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = f"The file is damaged, has a password or too many cells, or is not a spreadsheet. {SAVE_AS}"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND))


def read_workbook(data: bytes) -> dict[str, list[Row]]:
    """The visible sheets by name."""
    if data.startswith(_ZIP):
        _check_unpacked_size(data)
    command = [sys.executable, "-P", "-m", "farside.league.sheets.workbook_process"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=READ_SECONDS_MAX, check=False)
    except subprocess.TimeoutExpired:
        raise RosterError(f"The spreadsheet took more than {READ_SECONDS_MAX} s to read.") from None
    if done.stdout == b"null":
        raise RosterError("The spreadsheet has too many cells. Copy the list to a new file.")
    if done.returncode:
        raise RosterError(_DAMAGED)
    sheets = msgspec.json.decode(done.stdout, type=dict[str, list[list[str]]])
    return {clean(name): to_rows(grid) for name, grid in sheets.items()}


def _check_unpacked_size(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise RosterError(_DAMAGED) from None
    if size > UNPACKED_BYTES_MAX:
        raise RosterError(f"The spreadsheet unpacks to more than {UNPACKED_BYTES_MAX // 2**20} MiB.")
