"""A workbook's bytes on stdin become its cells as JSON on stdout, or null if there are too many."""

import io
import sys
from contextlib import suppress

import msgspec
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from farside.league.sheets.cells import CELL_CHARS_MAX
from farside.league.sheets.model import UNPACKED_BYTES_MAX

MEMORY_BYTES_MAX = 512 * 1024 * 1024
CPU_SECONDS_MAX = 10
CELLS_MAX = 1_000_000


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Never three decimals, which would read as thousands.
        return str(int(cell)) if cell.is_integer() else f"{cell:.4f}"
    return str(cell)[:CELL_CHARS_MAX]


def _sheets(data: bytes) -> dict[str, list[list[str]]] | None:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, cells = {}, 0
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > CELLS_MAX:
                return None
            sheets[about.name] = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    return sheets


def _limit_this_process() -> None:
    try:
        import resource
    except ImportError:
        # Windows has none. It runs no server, so the file is the user's own.
        return
    limits = {
        resource.RLIMIT_AS: MEMORY_BYTES_MAX,
        resource.RLIMIT_CPU: CPU_SECONDS_MAX,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # Already lower, or not offered by this system.
            resource.setrlimit(kind, (limit, limit))


def main() -> None:
    _limit_this_process()
    answer = msgspec.json.encode(_sheets(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(answer if len(answer) <= UNPACKED_BYTES_MAX else b"null")


if __name__ == "__main__":
    main()
