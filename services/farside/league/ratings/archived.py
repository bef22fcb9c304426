"""What an archived match counted for: the ratings that it led to, or its high score.

These records follow from the archived results, and are written again when an earlier one is corrected.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from farside.league.ratings.model import RatedMatch, SeatChange, Verdict, is_rated
from farside.store.archive import Damaged, Record, Row, archive_of
from farside.store.connection import Store
from farside.store.league import old_results
from farside.store.league.old_results import Standing
from farside.store.league.results import TableResult, read_record

KIND = "rating"
_SCORE_MAX, _MS_MAX = 2**20, 2**42


class Counted(Struct, frozen=True):
    """It is stored: only add to it."""

    turn: int
    outcome: TableResult | None
    seats: dict[str, SeatChange] = {}
    """By player."""
    positions: tuple[int, ...] = ()
    """Of the match's records, so that the loss of one shows."""


class ScoreTable(NamedTuple):
    """The high scores that no filter tells apart."""

    game: str
    size: int
    options: str

    @classmethod
    def of(cls, outcome: TableResult) -> "ScoreTable":
        return cls(outcome.game, len(outcome.players), outcome.options)

    @classmethod
    def named(cls, name: str) -> "ScoreTable":
        return msgspec.json.decode(name, type=cls)

    @property
    def name(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def list_name(self) -> str:
        """Options can be longer than a database's index allows."""
        return hashlib.sha256(self.name.encode()).hexdigest()[:32]


_read = msgspec.json.Decoder(Counted).decode


def record_of(match_id: str, counted: Counted, replaces: Record | Damaged | None) -> Record:
    outcome, rows = counted.outcome, []
    if outcome and is_rated(outcome):
        rows = [Row(f"{outcome.pool} {player}", counted.turn) for player in counted.seats]
    elif outcome:
        score = max(-_SCORE_MAX, min(_SCORE_MAX, max(outcome.scores)))
        rows = [Row(ScoreTable.of(outcome).list_name, outcome.finished_ms - score * _MS_MAX)]
    rows.append(Row("", counted.turn))
    version = replaces.version if isinstance(replaces, Record) else 0
    return Record(KIND, match_id, msgspec.json.encode(counted), tuple(rows), version)


async def of_match(store: Store, match_id: str) -> Counted | None:
    found = await archive_of(store).get(KIND, match_id)
    return _read(found.body) if found else None


async def _of_matches(store: Store, match_ids: Sequence[str]) -> dict[str, Counted]:
    """In the same order, without those that are damaged."""
    found: dict[str, Any] = await archive_of(store).get_many(KIND, match_ids)
    return {each: _read(found[each].body) for each in match_ids if isinstance(found.get(each), Record)}


async def with_turns(store: Store, after: int, upto: int) -> set[str]:
    listed = await archive_of(store).page(KIND, [""], upto - after, (after + 1, ""), newest=False)
    return {match_id for turn, match_id in listed if turn <= upto}


async def verdicts(store: Store, match_ids: Sequence[str], upto: int) -> dict[str, Verdict]:
    """What the archived records up to that position say of these matches, if anything."""
    found: dict[str, Verdict] = {}
    for position, match_id, body in await old_results.about(store, match_ids, upto):
        if body:
            found.setdefault(match_id, Verdict()).take(position, read_record(body))
    # If a record is damaged or lost, what its match counted for is a second copy of the outcome.
    for match_id, counted in (await _of_matches(store, match_ids if upto else ())).items():
        outcome, positions = counted.outcome, counted.positions
        if any(at <= upto and at not in found.get(match_id, Verdict()).positions for at in positions):
            ever = (outcome,) if outcome else ()
            found[match_id] = Verdict(
                outcome, counted.turn, is_ruled=True, is_over=True, ever_counted=ever, positions=positions
            )
    return found


async def history(
    store: Store, pool: str, player: str, upto: int, wanted: slice
) -> list[tuple[RatedMatch, float]]:
    """A slice of a player's matches from the newest, each with their mu before it."""
    listed = await archive_of(store).page(KIND, [f"{pool} {player}"], wanted.stop, (upto + 1, ""))
    found = await _of_matches(store, [match_id for _, match_id in listed[wanted]])
    return [
        (RatedMatch(match_id, each.outcome.finished_ms, seat.rank, *seat.after[1:]), seat.mu_before)
        for match_id, each in found.items()
        if each.outcome and (seat := each.seats.get(player))
    ]


async def first_turn(store: Store, pool: str, player: str) -> int:
    """Of a player's earliest match, or else of anyone's."""
    found = await archive_of(store).page(KIND, [f"{pool} {player}"], 1, newest=False)
    return found[0][0] if found else 1


async def standing_before(store: Store, pool: str, player: str, turn: int) -> Standing | None:
    for _, match_id in await archive_of(store).page(KIND, [f"{pool} {player}"], 1, (turn, "")):
        if not ((counted := await of_match(store, match_id)) and player in counted.seats):
            raise Damaged(KIND, match_id)
        return counted.seats[player].after
    return None


async def best_scores(
    store: Store, tables: Sequence[ScoreTable], upto: int, count: int
) -> dict[str, TableResult]:
    """The best of those that were counted by that position."""
    names, found, after = [table.list_name for table in tables], dict[str, TableResult](), None
    while len(found) < count and (
        listed := await archive_of(store).page(KIND, names, count, after, newest=False)
    ):
        counted = await _of_matches(store, [match_id for _, match_id in listed])
        found |= {i: each.outcome for i, each in counted.items() if each.outcome and each.turn <= upto}
        after = listed[-1]
    return found
