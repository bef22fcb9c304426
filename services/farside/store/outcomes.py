"""A finished match's result as it is shown: what was stored, any rulings on it, and the words for them."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from farside.outcomes import Outcome, Result, Ruling, as_ruled, outcome_of
from farside.outcomes.facts import departure
from farside.runtime import proto_json
from farside.store import keys
from farside.store.connection import Command
from farside.v1 import table_pb2


class _Entry(Struct):
    command: str
    resigned: tuple[int, ...] = ()
    result: Result | None = None
    outcome: Outcome | None = None


_read_entry = msgspec.json.Decoder(_Entry).decode
_read_ruling = msgspec.json.Decoder(Ruling).decode


def facts_of(entries: Sequence[bytes], *, in_event: bool) -> table_pb2.Result:
    """A finished match's result, with no words. Only a last entry with no `outcome` needs those before it."""
    last = _read_entry(entries[-1])
    result, outcome = last.result, last.outcome
    assert result
    if outcome is None:
        # These entries don't tell a withdrawal from a resignation.
        unsure = "left" if in_event else None
        departures = {
            seat: departure(entry.command, unsure)
            for entry in map(_read_entry, entries)
            for seat in entry.resigned
        }
        outcome = outcome_of(result.ranks, result.ending, result.won, departures)
    return _message(msgspec.structs.replace(result, **msgspec.structs.asdict(outcome)))


def shown(stored: table_pb2.Result, rulings: Sequence[bytes]) -> table_pb2.Result:
    played = msgspec.convert(proto_json.to_plain(stored), Result)
    return _message(as_ruled(played, [_read_ruling(each.partition(b" ")[2]) for each in rulings]))


def add_ruling(match_id: str, position: int, ruling: Ruling) -> Command:
    """`position` is its place in the league's results, so a repeat or a latecomer changes nothing."""
    member = b"%d " % position + msgspec.json.encode(ruling)
    return ("ZADD", keys.keys_of(match_id).rulings(match_id), position, member)


def read_rulings(match_id: str) -> Command:
    return ("ZRANGE", keys.keys_of(match_id).rulings(match_id), 0, -1)


def _message(result: Result) -> table_pb2.Result:
    return table_pb2.Result(**msgspec.structs.asdict(result))
