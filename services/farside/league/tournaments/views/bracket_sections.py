"""A bracket that is too large for one page, in sections that can each be drawn alone."""

from collections.abc import Iterator, Sequence

from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.views.bracket import bracket_of
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.paging import Page
from farside.v1.event_types_pb2 import BracketColumn, BracketSide, BracketTable, Paging

EARLY_COLUMNS_MAX = 4
"""How many of the rounds before the closing ones go in a section."""

_ANYONE = 0

Section = list[BracketSide]


def sides_of(named: NamedState, stage: Stage) -> Section:
    return named.once(("bracket", stage.number), lambda: bracket_of(named, stage))


def section_of(named: NamedState, stage: Stage, page: Page) -> tuple[Section, Paging]:
    """By default the one with the latest table of whoever is sought, or else of anyone."""
    sections, latest = named.once(
        ("sections", stage.number, page.limit), lambda: _sections(sides_of(named, stage), page.limit)
    )
    if page.offset is None:
        sought = named.found(page.search) if page.search else {page.around}
        _, at = max((latest[each] for each in sought if each in latest), default=latest.get(_ANYONE, (0, 0)))
    else:
        at = min(page.offset, len(sections) - 1)
    return sections[at], Paging(offset=at, total=len(sections))


def tables_in(section: Section) -> list[BracketTable]:
    return [table for side in section for column in side.columns for table in column.tables]


def _sections(sides: Section, limit: int) -> tuple[list[Section], dict[int, tuple[int, int]]]:
    """With each entrant's latest round, and the first section that has them in it."""
    sections, latest = [sides], dict[int, tuple[int, int]]()
    if len(tables_in(sides)) > limit:
        sections = [[each] for side in sides for each in _divided(side, limit)]
    for at, section in enumerate(sections):
        for table in tables_in(section):
            for who in (_ANYONE, *(slot.entrant.entrant for slot in table.slots if slot.seed)):
                if who not in latest or table.round > latest[who][0]:
                    latest[who] = table.round, at
    return sections, latest


def _divided(side: BracketSide, limit: int) -> Iterator[BracketSide]:
    """The early rounds, a few branches at a time, and then the closing ones together."""
    columns, closing = list(side.columns), list[BracketColumn]()
    while columns and sum(len(each.tables) for each in (columns[-1], *closing)) <= limit:
        closing.insert(0, columns.pop())
    depth = 1 if side.reseated else min(EARLY_COLUMNS_MAX, (limit + 1).bit_length() - 1)
    for first in range(0, len(columns), depth):
        run = columns[first : first + depth]
        for codes in _branches(run, limit):
            kept = (BracketColumn(name=c.name, tables=[t for t in c.tables if t.code in codes]) for c in run)
            yield BracketSide(name=side.name, reseated=side.reseated, columns=[c for c in kept if c.tables])
    if closing:
        yield BracketSide(name=side.name, reseated=side.reseated, columns=closing)


def _branches(run: Sequence[BracketColumn], limit: int) -> Iterator[set[str]]:
    """The codes of some tables of the last column, with those of all that lead to them."""
    leading: dict[str, set[str]] = {}
    for table in (table for column in run[:-1] for table in column.tables):
        leading.setdefault(table.winner_to, set()).update({table.code}, leading.get(table.code, ()))
    codes: set[str] = set()
    for table in run[-1].tables:
        branch = {table.code, *leading.get(table.code, ())}
        if codes and len(codes) + len(branch) > limit:
            yield codes
            codes = set()
        codes |= branch
    yield codes
