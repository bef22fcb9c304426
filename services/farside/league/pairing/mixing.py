"""Rounds in which players meet as many different opponents as they can, whatever the results."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from farside.league.pairing.feasibility import require
from farside.league.pairing.model import History, Round, Sizes, Table, Teams, check_players
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.planning import PLANNED_PLAYERS_MAX, Rounds, plan
from farside.league.pairing.seats import balanced_order, balanced_schedule
from farside.league.pairing.tables import bye_table, remarks
from farside.league.pairing.team_mates import remark

_ROUNDS_AHEAD_MAX = 20


def table_schedule(
    players: Sequence[str], sizes: Sizes, rounds: int, *, seed: str = "", teams: Teams | None = None
) -> list[Round]:
    """Every round at once, which finds fewer repeats than going round by round."""
    check_players(players)
    require("tables", len(players), sizes, rounds=rounds)
    past, teams = PastRounds([], sizes.preferred), teams or {}
    schedule = []
    for tables in _schedule(players, sizes, rounds, seed, teams):
        schedule.append(_explained(tables, past, sizes, teams))
        past.add(tables)
    return schedule


def mixed_tables(
    players: Sequence[str],
    history: History,
    sizes: Sizes,
    *,
    rounds_left: int = 0,
    seed: str = "",
    teams: Teams | None = None,
) -> Round:
    """The next round, for whoever is present, in seed order. `rounds_left` counts the rounds after this one.

    While `history` is the start of `table_schedule` for these players, a small field follows that schedule.
    After a late entry, a withdrawal or an edit it works from who has really met. So an event needs only this.
    """
    check_players(players)
    past, teams = PastRounds(history, sizes.preferred), teams or {}
    small = sizes.fewest <= len(players) <= PLANNED_PLAYERS_MAX
    if small and all({player for table in tables for player in table} == set(players) for tables in history):
        schedule = _schedule(players, sizes, len(history) + 1 + rounds_left, seed, teams)
        if all(_grouping(tables) == _grouping(schedule[index]) for index, tables in enumerate(history)):
            return _explained(schedule[len(history)], past, sizes, teams)
    ahead = min(rounds_left, _ROUNDS_AHEAD_MAX) if small else 0
    tables = _fairest(plan(players, history, sizes, 1 + ahead, seed, teams), past, sizes)
    return _explained([balanced_order(table, past) for table in tables], past, sizes, teams)


def repeat_meetings(history: History) -> int:
    """How many times two players shared a table when they had done so before."""
    pairs = Counter(pair for tables in history for table in tables for pair in combinations(sorted(table), 2))
    return pairs.total() - len(pairs)


def _schedule(players: Sequence[str], sizes: Sizes, rounds: int, seed: str, teams: Teams) -> Rounds:
    return balanced_schedule(plan(players, [], sizes, rounds, seed, teams))


def _fairest(planned: Rounds, past: PastRounds, sizes: Sizes) -> list[list[str]]:
    """Of the rounds with the byes that are due, the one whose odd-sized tables are most due.

    The rest of the plan is made afresh next time, so this round must be fair by itself.
    """

    def turns(tables: list[list[str]]) -> tuple[int, int]:
        odd = (player for table in tables if 1 < len(table) != sizes.preferred for player in table)
        return sum(past.byes[t[0]] for t in tables if len(t) == 1), sum(past.odd_tables[p] for p in odd)

    return min(planned, key=turns)


def _grouping(tables: Sequence[Sequence[str]]) -> set[frozenset[str]]:
    return set(map(frozenset, tables))


def _explained(tables: Sequence[Sequence[str]], past: PastRounds, sizes: Sizes, teams: Teams) -> Round:
    why = "Tables are drawn so that everyone meets as many different players as they can."
    return tuple(
        Table(tuple(table), f"{why} {remarks(table, past, sizes)}{remark(table, teams)}")
        if len(table) > 1
        else bye_table(table[0], past, "by lot to those")
        for table in sorted(tables, key=lambda table: -len(table))
    )
