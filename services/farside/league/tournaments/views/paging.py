"""One page of a long list. event_types.proto says how a request asks for one."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.views.names import NamedState
from farside.runtime.inputs import page_limit
from farside.text import NAME_CHARACTERS_MAX
from farside.v1.event_types_pb2 import Paging

ROWS_DEFAULT, ROWS_MAX = 100, 500

R = TypeVar("R")


class Page(NamedTuple):
    limit: int
    offset: int | None = None
    search: str = ""
    around: int = 0

    def of(self, rows: Sequence[R], entrants_in: Callable[[R], Iterable[int]]) -> tuple[Sequence[R], Paging]:
        """`rows` are those that any search has left."""
        offset = self.offset or 0
        if self.offset is None and self.around:
            at = next((at for at, row in enumerate(rows) if self.around in entrants_in(row)), 0)
            offset = at - at % self.limit
        if offset >= len(rows):
            offset = max(0, len(rows) - 1) // self.limit * self.limit
        return rows[offset : offset + self.limit], Paging(offset=offset, total=len(rows))

    def of_entrants(
        self, named: NamedState, rows: Sequence[R], entrant_of: Callable[[R], int]
    ) -> tuple[Sequence[R], Paging]:
        """For a list with one entrant in each row."""
        if self.search:
            found = named.found(self.search)
            rows = [row for row in rows if entrant_of(row) in found]
        return self.of(rows, lambda row: (entrant_of(row),))


def page_asked(request: Any, *, anyway: bool = False) -> Page | None:
    """None for the whole list."""
    offset = request.offset if request.HasField("offset") else None
    if not (anyway or request.limit or request.search or request.around) and offset is None:
        return None
    require(request.offset >= 0, "offset can't be negative.")
    require(
        len(request.search) <= NAME_CHARACTERS_MAX, f"A search has at most {NAME_CHARACTERS_MAX} characters."
    )
    limit = page_limit(request.limit, ROWS_DEFAULT, ROWS_MAX)
    return Page(limit, offset, request.search.strip(), request.around)
