"""An arena's own words and lists. None of them goes through all the tables that have been played."""

from collections.abc import Sequence
from itertools import chain, islice

from farside.league.standings.explanation import TITLES
from farside.league.tournaments.machine import ranking
from farside.league.tournaments.machine.arena_state import WINS_FOR_A_STREAK, Arena, Tally
from farside.league.tournaments.machine.round_state import Round, Stage
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.paging import Page
from farside.text import counted
from farside.v1 import event_types_pb2 as pb

RUN_RESULTS_MAX = 16
UNPAGED_TABLES_MAX = 4_096
EXPLAINED_TABLES_MAX = 50

_PAUSES = {
    "asked": "You are paused.",
    "away": "You were paused, as your page was closed.",
    "no_show": "You were paused, as you weren't at your table in time.",
    "out_of_time": "You were paused, as you ran out of time.",
    "desk": "A director paused you.",
}


def headline(running: Round, arena: Arena) -> str:
    if arena.bell_ms:
        return f"{running.name}: the bell has rung."
    playing = len(arena.open_tables)
    return f"{running.name}: {counted(playing, 'table')} in play, {len(running.tables) - playing} finished."


def pause_advice(entrant: Entrant) -> str:
    return f"{_PAUSES[entrant.paused]} Resume when you want a table."


def waiting_advice(state: State, arena: Arena, entrant: Entrant) -> str:
    if arena.bell_ms:
        return "The bell has rung."
    if entrant.paused:
        return pause_advice(entrant)
    return "Play is paused." if state.paused_ms else "You get a table as soon as enough players are free."


def add_run(row: pb.Standing, tally: Tally) -> None:
    latest = list(islice(reversed(tally.results.values()), RUN_RESULTS_MAX))[::-1]
    row.run = "".join(each.mark.upper() if each.doubled else each.mark for each in latest)
    row.run_points.extend(each.points for each in latest)
    row.streak = tally.streak


def table_numbers(
    named: NamedState, played: Round, arena: Arena, page: Page | None
) -> tuple[Sequence[int], pb.Paging | None]:
    """A page has the tables in play first, and otherwise the newest first."""
    total = len(played.tables)
    if page is None:
        skipped = max(0, total - UNPAGED_TABLES_MAX)
        return range(skipped + 1, total + 1), pb.Paging(offset=skipped, total=total) if skipped else None
    if page.search:
        cards = filter(None, map(arena.cards.get, named.found(page.search)))
        found = {number for card in cards for number in card.tables}
        if page.search.isdecimal() and 1 <= int(page.search) <= total:
            found.add(int(page.search))
        numbers = sorted(found, key=lambda number: (str(number) != page.search, -number))
        return page.of(numbers, lambda number: played.table(number).entrants)
    offset = page.offset or 0
    if page.offset is None and (own := played.table_of.get(page.around)):
        ahead = sum(
            (number > own.number) == own.is_open for number in arena.open_tables if number != own.number
        )
        ahead += 0 if own.is_open else total - own.number
        offset = ahead - ahead % page.limit
    if offset >= total:
        offset = max(0, total - 1) // page.limit * page.limit
    finished = (number for number in range(total, 0, -1) if number not in arena.open_tables)
    shown = islice(chain(reversed(arena.open_tables), finished), offset, offset + page.limit)
    return list(shown), pb.Paging(offset=offset, total=total)


def explained(named: NamedState, stage: Stage, arena: Arena, number: int) -> list[str]:
    """How an entrant's points add up, and what parts them from those who are level."""
    state, card = named.state, arena.cards[number]
    ranked, tally = ranking.ranking(state, stage), card.tally
    row, rows = ranked.by_entrant[number], ranked.groups[0]
    placed = len(rows) - len(stage.disqualified)
    where = f"is in place {row.rank} of {placed}," if row.placed else "was disqualified, and has no place,"
    said = [f"{named.name_in(stage, number)} {where} with {_points(tally.points)}."]
    latest = list(islice(reversed(tally.results.items()), EXPLAINED_TABLES_MAX))[::-1]
    if earlier := len(tally.results) - len(latest):
        points = tally.points - sum(result.points for _, result in latest)
        said.append(f"{counted(earlier, 'earlier table')}: {_points(points)}.")
    for table, result in latest:
        how = {"w": " for a win", "d": " for a draw"}.get(result.mark, "")
        doubled = f", doubled after {WINS_FOR_A_STREAK} wins in a row" * bool(
            result.doubled and result.points
        )
        said.append(f"Table {table}: {_points(result.points)}{how}{doubled}.")
    if tally.streak >= WINS_FOR_A_STREAK and not arena.bell_ms:
        said.append(f"After {tally.streak} wins in a row, the next table scores double.")
    at = rows.index(row)
    for other in (*rows[max(0, at - 1) : at], *rows[at + 1 : at + 2]) if row.placed else ():
        if other.placed and (name := ranking.arena_tiebreak(state, stage, row, other)):
            own, theirs = (each.standing.tie_breaks[name] for each in (row, other))
            side = "Ahead of" if row.rank < other.rank else "Behind"
            rival = named.name_in(stage, other.entrant)
            said.append(f"{side} {rival} on {TITLES[name].lower()}, {own:g} to {theirs:g}.")
    return said


def _points(points: float) -> str:
    return f"{round(points, 2):.10g} point{'s' * (points != 1)}"
