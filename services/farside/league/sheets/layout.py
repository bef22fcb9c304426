"""Works out which columns hold the names and the ratings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from farside.league.sheets.cells import could_be_name, is_unrated, looks_like_rating, read_id
from farside.league.sheets.headings import HEADER_ROWS_MAX, POSSIBLE, SURE, Role, find_header, role_of
from farside.league.sheets.model import RosterError, Row, quoted
from farside.league.sheets.teams import heading_order
from farside.text import folded

NO_COLUMN = "none"
_SAMPLE_ROWS = 300
_UNSURE_RATINGS = "The ratings were taken from {}, which may be something else."
_NEVER_NAMES = ("club", "fed", "country", "city", "gender", "sex", "paid", "status", "notes")


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


@dataclass
class Layout:
    header: Row | None
    names: Sequence[int] = ()
    rating: int | None = None
    spare_names: Sequence[int] = ()
    """Other columns that are headed as names, the likeliest first."""
    team: int | None = None
    ids: int | None = None

    def name_in(self, row: Row) -> str:
        return " ".join(filter(None, map(row.cell, self.names)))

    def id_in(self, row: Row) -> str:
        return "" if self.ids is None else read_id(row.cell(self.ids))

    def label(self, column: int) -> str:
        heading = self.header.cell(column) if self.header else ""
        return f"column {letter(column)}" + (f" ({quoted(heading)})" if heading else "")

    def __str__(self) -> str:
        names = " and ".join(map(self.label, self.names))
        rating = "no ratings" if self.rating is None else f"ratings from {self.label(self.rating)}"
        header = f"The header is row {self.header.number}" if self.header else "There is no header"
        teams = "" if self.team is None else f"teams from {self.label(self.team)}, "
        names += "" if self.ids is None else f", players' ids from {self.label(self.ids)}"
        return f"Read names from {names}, {teams}and {rating}. {header}."


def find_layout(
    rows: list[Row],
    name_columns: Sequence[str],
    rating_column: str | None,
    warnings: list[str],
    team_column: str | None = NO_COLUMN,
) -> Layout:
    header = (
        _row_naming(rows, [*name_columns, rating_column or "", team_column or ""])
        or find_header(rows)
        or _unknown_header(rows)
    )
    layout = Layout(header)
    body = [row for row in rows if not header or row.number > header.number][:_SAMPLE_ROWS]
    width = max(len(row.cells) for row in rows)
    columns = [[cell for row in body if (cell := row.cell(column))] for column in range(width)]
    if team_column and team_column.casefold() != NO_COLUMN:
        layout.team = _chosen(layout, team_column, width)
    elif team_column is None and sum(map(bool, columns)) > 1:
        layout.team = _team(
            layout, columns, [_chosen(layout, each, width) for each in name_columns], warnings
        )
    if layout.team is not None:
        # With its column of names empty or missing, a list would otherwise enter its teams as players.
        columns[layout.team] = []
    layout.ids = _ids(layout, rows, warnings)
    if name_columns:
        layout.names = [_chosen(layout, wanted, width) for wanted in name_columns]
    elif layout.ids is not None and not any(could_be_name(cell) for cells in columns for cell in cells):
        layout.names = [layout.ids]
    else:
        layout.names = _headed_names(layout, columns, warnings) or _guessed_names(layout, columns, warnings)
        if layout.ids is not None and not any(
            could_be_name(c) for each in layout.names for c in columns[each]
        ):
            # An export without its names still has a column headed "entrant".
            layout.names = [layout.ids]
        headed = _with_role(layout, "name", columns)
        layout.spare_names = [column for _, column in headed if column not in layout.names]
    if team_column is None and layout.team is None and sum(map(bool, columns)) > len(layout.names):
        warnings.append("No teams were read. If a column holds them, choose it as the team column.")
    if rating_column is None:
        layout.rating = _rating(layout, columns, warnings)
    elif rating_column.casefold() != NO_COLUMN:
        layout.rating = _chosen(layout, rating_column, width)
    return layout


def _ids(layout: Layout, rows: list[Row], warnings: list[str]) -> int | None:
    """Ids are told by their form, so the column may have any heading, or none."""
    counts = Counter(column for row in rows for column, cell in enumerate(row.cells) if read_id(cell))
    headings = layout.header or Row(0, [])
    found = sorted(counts, key=lambda each: (folded(headings.cell(each)) != "player id", -counts[each], each))
    if found:
        _doubt(layout, "players' ids", found[0], found[1:], warnings)
    return found[0] if found else None


def _row_naming(rows: list[Row], wanted: list[str]) -> Row | None:
    """The row that has a heading which the organiser typed. Short ones are letters or numbers of columns."""
    headings = {folded(text) for text in wanted if len(text) > 2} - {NO_COLUMN, ""}
    return next((row for row in rows[:HEADER_ROWS_MAX] if headings & set(map(folded, row.cells))), None)


def _unknown_header(rows: list[Row]) -> Row | None:
    """Headings that are in no list still give themselves away: words on top of a column of numbers."""
    if "player id" in map(folded, rows[0].cells):
        return rows[0]
    wide = [row for row in rows[:_SAMPLE_ROWS] if row.filled > 1]
    if len(wide) < 2 or not all(could_be_name(cell) or cell in ("", "#") for cell in wide[0].cells):
        return None
    for column, heading in enumerate(wide[0].cells):
        below = [cell for row in wide[1:] if (cell := row.cell(column))]
        numbers = len(below) > 1 and not any(map(could_be_name, below))
        if not is_unrated(heading) and (numbers or role_of(heading) == ("rating", SURE)):
            return wide[0]
    return None


def _chosen(layout: Layout, wanted: str, width: int) -> int:
    headings = [folded(cell) for cell in layout.header.cells] if layout.header else []
    if folded(wanted) and folded(wanted) in headings:
        return headings.index(folded(wanted))
    for column in range(width):
        if wanted.strip().upper() in (letter(column), str(column + 1)):
            return column
    known = ", ".join(layout.label(column).removeprefix("column ") for column in range(min(width, 26)))
    raise RosterError(f"There is no column {quoted(wanted)}. The columns are: {known}.")


def _with_role(layout: Layout, role: Role, columns: list[list[str]]) -> list[tuple[int, int]]:
    """(certainty, column), the most certain first. Empty columns are passed over."""
    meanings = enumerate(map(role_of, layout.header.cells if layout.header else ()))
    found = [(m[1], column) for column, m in meanings if m and m[0] == role and columns[column]]
    return sorted(found, key=lambda each: -each[0])


def _headed_names(layout: Layout, columns: list[list[str]], warnings: list[str]) -> list[int]:
    whole, given, family = (_with_role(layout, role, columns) for role in ("name", "given", "family"))
    whole = [each for each in whole if any(map(could_be_name, columns[each[1]]))] or whole
    if given and family:
        return [given[0][1], family[0][1]]
    if whole and whole[0][0] == SURE and (given or family):
        # Beside "Vorname", "Name" is the family name. Beside "Apellidos", "Nombre" is the given name.
        part, rest = (given or family)[0][1], whole[0][1]
        if not all(any(cell in name.split() for name in columns[rest]) for cell in columns[part]):
            return [part, rest] if given else [rest, part]
    if not (candidates := whole or given or family):
        return []
    certainty, column = candidates[0]
    _doubt(
        layout, "names", column, [other for level, other in candidates[1:] if level == certainty], warnings
    )
    return [column]


def _guessed_names(layout: Layout, columns: list[list[str]], warnings: list[str]) -> list[int]:
    # With its column of names empty or missing, a list would otherwise enter its clubs as players.
    columns = [
        [] if layout.header and folded(layout.header.cell(column)) in _NEVER_NAMES else cells
        for column, cells in enumerate(columns)
    ]
    merits = [len({cell for cell in cells if could_be_name(cell) and len(cell) > 1}) for cells in columns]
    if not any(merits):
        merits = [len(set(filter(could_be_name, cells))) for cells in columns]
    if not any(merits):
        raise RosterError(
            "No column holds names." if any(columns) else "The file has a header, but no players."
        )
    column, *others = (index for index, merit in enumerate(merits) if merit >= 0.7 * max(merits))
    if layout.header and not others:
        warnings.append(
            f"Row {layout.header.number} was taken for a header, and {layout.label(column)} for the names."
        )
    _doubt(layout, "names", column, others, warnings)
    return [column]


def _rating(layout: Layout, columns: list[list[str]], warnings: list[str]) -> int | None:
    if headed := _with_role(layout, "rating", columns):
        certainty, column = headed[0]
        _doubt(layout, "ratings", column, [other for _, other in headed[1:]], warnings)
        if certainty == POSSIBLE and len(headed) == 1:
            warnings.append(_UNSURE_RATINGS.format(layout.label(column)))
        return column
    likely = [
        column for column, cells in enumerate(columns) if column not in layout.names and _holds_ratings(cells)
    ]
    if not likely:
        return None
    headed_by = layout.header.cell(likely[0]) if layout.header else ""
    if headed_by and layout.header and not any(map(role_of, layout.header.cells)):
        warnings.append(_UNSURE_RATINGS.format(layout.label(likely[0])))
    elif headed_by:
        warnings.append(
            f"No ratings were read. If {layout.label(likely[0])} holds them, choose it as the rating column."
        )
        return None
    _doubt(layout, "ratings", likely[0], likely[1:], warnings)
    return likely[0]


def _team(layout: Layout, columns: list[list[str]], names: list[int], warnings: list[str]) -> int | None:
    headings = enumerate(map(heading_order, layout.header.cells if layout.header else ()))
    found = sorted(
        (order, column)
        for column, order in headings
        if order is not None and columns[column] and column not in names
    )
    if not found:
        return None
    _doubt(layout, "teams", found[0][1], [column for _, column in found[1:]], warnings)
    return found[0][1]


def _holds_ratings(cells: list[str]) -> bool:
    cells = [cell for cell in cells if cell != "0"]
    rated = [cell for cell in cells if looks_like_rating(cell)]
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    counting = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    same = len(rated) > 2 and len(set(rated)) == 1 and len(rated[0]) < 4  # A fee, and not a starting rating.
    return bool(rated) and len(rated) >= 0.6 * len(cells) and not counting and not same


def _doubt(layout: Layout, what: str, column: int, others: list[int], warnings: list[str]) -> None:
    if others:
        where = f"Row {layout.header.number}: the" if layout.header else "The"
        rivals = " or ".join(map(layout.label, others[:5]))
        warnings.append(f"{where} {what} were taken from {layout.label(column)}, but could be in {rivals}.")
