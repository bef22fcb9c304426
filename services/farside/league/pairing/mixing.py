"""Rounds in which players meet as many different opponents as they can, whatever the results."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

from farside.league.pairing.feasibility import require
from farside.league.pairing.model import History, Round, Sizes, Table, check_players
from farside.league.pairing.past import Past
from farside.league.pairing.seats import balanced_order
from farside.league.pairing.tables import bye_table, fill_tables, remarks, shuffled
from farside.league.pairing.untangle import untangle


def table_schedule(players: Sequence[str], sizes: Sizes, rounds: int, *, seed: str = "") -> list[Round]:
    """Every round at once, which finds fewer repeats than going round by round."""
    require("tables", len(players), sizes, rounds)
    schedule: list[Round] = []
    for _ in range(rounds):
        schedule.append(mixed_tables(players, [[t.seats for t in r] for r in schedule], sizes, seed=seed))
    return schedule


def mixed_tables(
    players: Sequence[str], history: History, sizes: Sizes, *, rounds_left: int = 0, seed: str = ""
) -> Round:
    """The next round, for whoever is present. `rounds_left` counts the rounds after this one.

    While `history` is the start of `table_schedule` for these players, this follows that schedule. After a
    late entry, a withdrawal or an edit it works from who has really met. So an event needs only this call.
    """
    check_players(players)
    past = Past(history, sizes.preferred)
    dice = Random(f"{seed}/{len(history)}")
    tables, byes = fill_tables(shuffled(players, dice), past, sizes)
    return (
        *(Table(balanced_order(t, past), remarks(t, past, sizes)) for t in untangle(tables, past, dice)),
        *(bye_table(player, past, "by lot to those") for player in byes),
    )


def repeat_meetings(history: History) -> int:
    """How many times two players shared a table when they had done so before."""
    pairs = Counter(pair for tables in history for table in tables for pair in combinations(sorted(table), 2))
    return pairs.total() - len(pairs)
