"""Rosters that list pairs: both names in one cell or one row, or a column that says who is with whom."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from farside.league.sheets.cells import could_be_name, read_id
from farside.league.sheets.headings import HEADER_ROWS_MAX, role_of
from farside.league.sheets.layout import Layout
from farside.league.sheets.model import Entry, Row, quoted
from farside.league.sheets.teams import read_team
from farside.text import folded, name_key

_PERSON = "(player|name|partner|spieler|joueur|jugador|speler)"
_FIRST = re.compile(rf"{_PERSON} ?(1|a|one)( name)?|first player|north|east")
_SECOND = re.compile(
    rf"{_PERSON} ?(2|b|two)( name)?|second player|south|west|"
    r"(name of )?(your )?(partner(in)?|partenaire|companer[oa]|team ?mate)( s)?( name)?"
)
_LABEL = re.compile(r"(pair|paar|paire|pareja|partnership)s?( (no|nr|number|name|names))?")
_BETWEEN = re.compile(r"\s*[&+]\s*|\s*/\s*(?=\w\w)|\s+(?:and|und|et|with)\s+")
_PARTNER = "Partner"


def with_plain_headings(rows: list[Row]) -> list[Row]:
    """Such as "Name" and "Partner" in place of "Player 1" and "Player 2", so that the header is found."""
    for at, row in enumerate(rows[:HEADER_ROWS_MAX]):
        words = list(map(folded, row.cells))
        if any(map(_SECOND.fullmatch, words)):
            plain = [
                "Name" if _FIRST.fullmatch(w) else _PARTNER if _SECOND.fullmatch(w) else "" for w in words
            ]
        elif any(map(_LABEL.fullmatch, words)) and not any(_names_people(cell) for cell in row.cells):
            plain = [
                "Name" if _LABEL.fullmatch(each) and _has_names(rows[at + 1 :], c) else ""
                for c, each in enumerate(words)
            ]
        else:
            continue
        cells = [new or old for new, old in zip(plain, row.cells, strict=True)]
        if any(map(_names_people, cells)):
            return [*rows[:at], Row(row.number, cells), *rows[at + 1 :]]
    return rows


def _names_people(heading: str) -> bool:
    return bool((role := role_of(heading)) and role[0] in ("name", "given", "family"))


def _has_names(rows: Sequence[Row], column: int) -> bool:
    return any(_BETWEEN.search(row.cell(column)) for row in rows)


def one_to_a_row(rows: list[Row], layout: Layout, warnings: list[str]) -> tuple[list[Row], dict[int, object]]:
    """A row for each player, and for each row's number what it has in common with its partner's."""
    headings = [folded(cell) for cell in layout.header.cells] if layout.header else []
    second = next((at for at, each in enumerate(headings) if each == folded(_PARTNER)), None)
    ids = headings.index("partner id") if "partner id" in headings else None
    label = next((at for at, each in enumerate(headings) if _LABEL.fullmatch(each)), None)
    if not headings and (second := _other_names(rows, layout)) is not None:
        warnings.append(f"With no header, {layout.label(second)} was read as the partners' names.")
    listed: dict[str, list[int]] = {}
    for row in rows:
        listed.setdefault(name_key(layout.name_in(row)), []).append(row.number)
    found, keys = list[Row](), dict[int, object]()
    for row in rows:
        name, partner = layout.name_in(row), "" if second is None else read_team(row.cell(second))
        own_row = [each for each in listed.get(name_key(partner), ()) if partner and each != row.number]
        names = [name, partner] if partner and name else list(filter(None, _BETWEEN.split(name)))
        if len(own_row) == 1:
            keys[row.number] = frozenset((row.number, *own_row))
            keys.setdefault(own_row[0], keys[row.number])
        elif len(names) == 2 and all(map(could_be_name, names)):
            keys[row.number], partner_id = row.number, "" if ids is None else read_id(row.cell(ids))
            found += [_as(row, layout, names[0], layout.id_in(row)), _as(row, layout, names[1], partner_id)]
            continue
        elif label is not None and read_team(row.cell(label)):
            keys[row.number] = name_key(row.cell(label)) or row.cell(label)
        found.append(row)
    return found, keys


def _other_names(rows: Sequence[Row], layout: Layout) -> int | None:
    filled = Counter(at for row in rows for at, cell in enumerate(row.cells) if could_be_name(cell))
    others = [
        at
        for at, count in filled.items()
        if 2 * count > len(rows) and at not in (*layout.names, layout.team, layout.ids)
    ]
    return others[0] if len(others) == 1 and len(layout.names) == 1 else None


def _as(row: Row, layout: Layout, name: str, player_id: str) -> Row:
    changed: dict[int | None, str] = {
        **dict.fromkeys(layout.names, ""),
        layout.ids: player_id,
        layout.names[0]: name,
    }
    return Row(row.number, [changed.get(at, cell) for at, cell in enumerate(row.cells)])


def numbered(players: Sequence[Entry], keys: dict[int, object], warnings: list[str]) -> list[Entry]:
    sizes = Counter(keys.get(each.row) for each in players)
    numbers: dict[object, int] = {
        key: at for at, key in enumerate((key for key, size in sizes.items() if key and size == 2), 1)
    }
    if not numbers:
        warnings.append('No pairs were read. List them as "Ada & Bo", or in a column headed Partner or Pair.')
    for each in players if numbers else ():
        if keys.get(each.row) not in numbers:
            warnings.append(
                f"Row {each.row}: {quoted(each.name)} has no single partner, and is entered unpaired."
            )
    return [replace(each, pair=numbers.get(keys.get(each.row), 0)) for each in players]
