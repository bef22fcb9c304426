"""Reads the players out of a file's rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from farside.league.sheets import model
from farside.league.sheets.cells import could_be_name, is_unrated, read_id, read_rating, split_id
from farside.league.sheets.decoding import decode
from farside.league.sheets.delimited import split_text
from farside.league.sheets.headings import find_header
from farside.league.sheets.layout import NO_COLUMN, Layout, find_layout
from farside.league.sheets.model import WARNINGS_MAX, Entry, Roster, RosterError, Row, quoted
from farside.league.sheets.pairs import numbered, one_to_a_row, with_plain_headings
from farside.league.sheets.rows import RowReader
from farside.league.sheets.teams import doubts, read_team
from farside.league.sheets.workbook import is_workbook, read_workbook
from farside.text import NAME_CHARACTERS_MAX, counted, name_key

_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|average)( (players|entries|entrants))?"
    r"\b[\W\d]*(players|rows|entries)?",
    re.I,
)
_REMARK = re.compile(
    r"https?://|www\.|: |:$|^# |^[-=_*]{3,}$|^\d+ (players|entries|entrants|rows)\b|"
    r"^page \d|^end of |\d[-/.]\d\d?[-/.]\d|"
    r"^(generated|exported|printed|created|updated|last update)\b",
    re.I,
)
_TITLE = re.compile(
    r"\b(tournament|tourney|championship|league|roster|entrants|players|sign-?ups?|list|club night)\b", re.I
)
_RULE = re.compile(r"# .*|[-:=]{3,}")
_MARGIN_ROWS_MAX = 5


def read_roster(
    data: bytes | str,
    *,
    name_columns: Sequence[str] = (),
    rating_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    teams: bool = False,
    team_column: str | None = None,
    pairs: bool = False,
) -> Roster:
    """Reads CSV, a pasted list, .xlsx, .xls or .ods. The kind of file is told from its content.

    A column is chosen by its heading, its letter or its number from 1. Several name columns are joined in the
    order given. The rating column "none" reads no ratings. Teams are read with `teams`, or a `team_column`.
    With `pairs`, a row may name two players.
    """
    if len(data) > model.FILE_BYTES_MAX:
        raise RosterError(f"The file is larger than {model.FILE_BYTES_MAX // 2**20} MiB.")
    warnings: list[str] = []
    if isinstance(data, bytes) and is_workbook(data):
        rows = _pick_sheet(read_workbook(data), sheet, warnings)
    else:
        rows = split_text(data if isinstance(data, str) else decode(data, encoding, warnings))
    if not rows:
        raise RosterError("The file is empty.")
    team_column = team_column or (None if teams else NO_COLUMN)
    rows = with_plain_headings(rows) if pairs and not name_columns else rows
    layout = find_layout(rows, name_columns, rating_column or None, warnings, team_column)
    body = _body(rows, layout, warnings)
    body, keys = one_to_a_row(body, layout, warnings) if pairs else (body, {})
    players = _entries(body, layout, warnings)
    if not players:
        raise RosterError(f"The file lists no players. {layout}")
    players = numbered(players, keys, warnings) if pairs else players
    warnings += doubts(players)
    if len(warnings) > WARNINGS_MAX:
        warnings[WARNINGS_MAX:] = [f"There are {len(warnings) - WARNINGS_MAX} more warnings."]
    return Roster(tuple(players), tuple(warnings), str(layout))


def _pick_sheet(sheets: dict[str, list[Row]], wanted: str | None, warnings: list[str]) -> list[Row]:
    listed = ", ".join(map(quoted, sheets))
    if wanted:
        for name, rows in sheets.items():
            if name.casefold() == wanted.casefold():
                return rows
        raise RosterError(f"There is no sheet {quoted(wanted)}. The sheets are: {listed}.")
    filled = [name for name, rows in sheets.items() if rows]
    if not filled:
        return []
    name = next((name for name in filled if find_header(sheets[name])), filled[0])
    if len(filled) > 1:
        warnings.append(f"Only the sheet {quoted(name)} was read. The sheets are: {listed}.")
    return sheets[name]


def _body(rows: list[Row], layout: Layout, warnings: list[str]) -> list[Row]:
    """The rows without titles, footers and repeats of the header. Any that could be a player is reported."""
    if header := layout.header:
        if header.filled == 1 and (above := [row for row in rows if row.number < header.number]):
            warnings.append(
                f"Row {above[0].number} and any others above the header in row {header.number} were left out."
            )
        rows = [row for row in rows if row.number > header.number and row.cells != header.cells]
    wide = sum(row.filled > 1 for row in rows) >= len(rows) / 3
    start = 0 if header else _margin(rows, wide, top=True)
    end = len(rows) - _margin(rows[start:][::-1], wide, top=False)
    body = []
    for index, row in enumerate(rows):
        first = next(filter(None, row.cells), "")
        if start <= index < end and not (wide and _TOTAL.fullmatch(first)) and not _RULE.fullmatch(first):
            body.append(row)
        elif could_be_name(name := layout.name_in(row)):
            warnings.append(f"Row {row.number} ({quoted(name)}) was left out as a title, a note or a footer.")
    apart = len(body) > 1 and body[-1].number > body[-2].number + 1
    if wide and apart and body[-1].filled == 1 and (name := layout.name_in(body[-1])):
        warnings.append(f"Row {body[-1].number} ({quoted(name)}) was read as a player, but may be a footer.")
    return body


def _margin(rows: list[Row], wide: bool, *, top: bool) -> int:
    """How many rows at this end of the list are no players. In doubt a row stays: a lost player is worse."""
    gaps = [abs(a.number - b.number) > 1 for a, b in pairwise(rows)]
    margin = 0
    for index, row in enumerate(rows[: min(_MARGIN_ROWS_MAX, len(rows) - 1)]):
        text = next(filter(None, row.cells), "")
        if any(map(read_id, row.cells)):
            break
        if row.filled > 1 and not _TOTAL.fullmatch(text) and not (wide and _is_remark(row)):
            break
        words = len(text.split())
        signs = (
            gaps[index] and sum(gaps) <= 3,
            wide and (words > 3 or bool(re.search(r"\d|[.!]$", text))),
            wide and top,
            words > 5,
            _TITLE.search(text),
            _TITLE.search(text) and (words > 2 or wide),
        )
        certain = _REMARK.search(text) or (not top and _TOTAL.fullmatch(text))
        if certain or (sum(map(bool, signs)) >= 2 and (index == margin or gaps[index])):
            margin = index + 1
    return margin


def _is_remark(row: Row) -> bool:
    """Such as "Printed:" with a date beside it."""
    return row.filled == 2 and bool(_REMARK.search(row.cells[0])) and could_be_name(row.cells[0])


def _entries(rows: list[Row], layout: Layout, warnings: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    seen: dict[str, int] = {}
    reader = RowReader(layout, rows, warnings)
    by_id: dict[str, Entry] = {}
    repeats, rows_with_ids = 0, set[int]()
    for row in rows:
        name, player_id = split_id(reader.name(row))
        player_id = _id(row, layout, warnings) or player_id
        name = player_id if player_id and (not name or read_id(name)) else name
        if first := by_id.get(player_id):
            # The pairings, and the standings of several stages, list each player more than once.
            if name == player_id or name_key(name) == name_key(first.name):
                repeats += 1
                continue
            warnings.append(
                f"Row {row.number}: {quoted(name)} has the id of {quoted(first.name)} in row {first.row}, "
                "so it was read without one."
            )
            player_id = ""
        if not name:
            if row.filled > 1 or any(map(row.cell, layout.spare_names)):
                warnings.append(f"Row {row.number} has no name, and was left out.")
            continue
        if len(name) > NAME_CHARACTERS_MAX:
            raise RosterError(
                f"Row {row.number}: the name {quoted(name)} has more than {NAME_CHARACTERS_MAX} characters."
            )
        if len(entries) == model.PLAYERS_MAX:
            raise RosterError(f"The file lists more than {model.PLAYERS_MAX} players.")
        if "\ufffd" in name or not (could_be_name(name) or name == player_id):
            warnings.append(f"Row {row.number}: {quoted(name)} doesn't look like a name.")
        if layout.header and len(row.cells) > len(layout.header.cells) and _shifted(row, layout):
            warnings.append(f"Row {row.number} has more cells than the header: a name may have been split.")
        reader.check_status(row, name)
        key = name_key(name)
        earlier = seen.get(key)
        if earlier is not None and not (player_id and earlier in rows_with_ids):
            warnings.append(f"Row {row.number}: {quoted(name)} looks like a duplicate of row {earlier}.")
        seen.setdefault(key, row.number)
        team = "" if layout.team is None else read_team(row.cell(layout.team))
        entries.append(Entry(name, _rating(row, layout, warnings), row.number, earlier, team, player_id))
        # Hosted bots of one kind share an id.
        if player_id.startswith("p"):
            by_id[player_id] = entries[-1]
            rows_with_ids.add(row.number)
    if repeats:
        warnings.append(f"Each player was read once, though their ids fill {counted(repeats, 'more row')}.")
    return entries


def _id(row: Row, layout: Layout, warnings: list[str]) -> str:
    player_id, cell = layout.id_in(row), "" if layout.ids is None else row.cell(layout.ids)
    if not (player_id or is_unrated(cell) or layout.ids in layout.names):
        warnings.append(f"Row {row.number}: {quoted(cell)} is not a player's id, so only the name counts.")
    return player_id


def _shifted(row: Row, layout: Layout) -> bool:
    return layout.rating is not None and could_be_name(row.cell(layout.rating))


def _rating(row: Row, layout: Layout, warnings: list[str]) -> float | None:
    text = "" if layout.rating is None else row.cell(layout.rating)
    try:
        rating = read_rating(text)
    except ValueError:
        warnings.append(f"Row {row.number}: {quoted(text)} is not a rating, so the player is unrated.")
        return None
    if re.fullmatch(r"\d{1,3}\.\d{3}", text):
        warnings.append(f"Row {row.number}: the rating {text} was read as {rating}.")
    return rating
