"""The one stream of results and rulings. Ratings and standings follow its order, so they equal a rebuild."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from farside.outcomes import Ruling
from farside.runtime import rest
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import keys, outcomes, streams
from farside.store.connection import Command, Store
from farside.store.league.keys import NO_LEASE, PREFIX
from farside.store.league.pubsub import PubSub, publish
from farside.store.streams import Append, WrongVersion
from farside.v1 import table_pb2

RESULTS = PREFIX + "results"
POSITIONS = PREFIX + "results:positions"
"""Derived: where each match's result, and each ruling, stands in the stream."""
WITHHELD = PREFIX + "results:withheld"
"""Derived: the matches that aren't public yet, by when their delay is out."""
CURSORS = PREFIX + "results:cursors"
TOPIC = "results"
COPIED_PER_SHARD_MAX = 100
READ_RECORDS_MAX = 500
WITHHELD_PER_SWEEP_MAX = 5_000


class TableResult(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a table came out. Lists are in seat order. Like the records, it is stored: only add to it."""

    game: str
    players: tuple[str, ...]
    ranks: tuple[int, ...]
    scores: tuple[int, ...] = ()
    ending: str = "played_out"
    won: bool | None = None
    """Set only for a cooperative match."""
    rated: bool = False
    """The match was rated, and its rules didn't make the result meaningless."""
    event_id: str = ""
    finished_ms: int = 0
    private: bool = False
    options: str = ""
    outcomes: tuple[str, ...] = ()
    """As in Result, if any seat left before the end."""
    nobody_won: bool = False


class Finished(Struct, frozen=True, tag="finished", omit_defaults=True):
    """From the match service, once for each match."""

    match_id: str
    outcome: TableResult
    withheld_until_ms: int = 0
    """If set, the match is delayed or closed, and only its players may know the outcome until `Published`."""


class Published(Struct, frozen=True, tag="published"):
    """A withheld match's delay is out, and it is open."""

    match_id: str


class Ruled(Struct, frozen=True, kw_only=True, tag="ruled", omit_defaults=True):
    """A director's word on a table. It outranks the match's own result, even a later one."""

    ruling_id: str
    """A repeat of it changes nothing."""
    match_id: str
    """For a table played in person, any id that no match has."""
    kind: Literal["corrected", "voided", "in_person"]
    outcome: TableResult | None = None
    """None for "voided"."""
    by: str = ""
    event_id: str = ""
    at_ms: int = 0
    shown: Ruling | None = None
    """What the match's readers are told. It can say more than ratings need, such as who forfeited."""


class TieBroken(Struct, frozen=True, tag="tie_broken"):
    """A tournament has settled a match's tie. Its readers are told, and ratings keep the tie."""

    ruling_id: str
    match_id: str
    shown: Ruling


Record = Finished | Published | Ruled | TieBroken
_read_record = msgspec.json.Decoder(Record).decode


def _finished(match: table_pb2.Match) -> Finished:
    result = match.result
    outcome = TableResult(
        game=match.game,
        players=tuple(player.player_id for player in match.players),
        ranks=tuple(result.ranks),
        scores=tuple(result.scores),
        ending=result.ending,
        won=result.won if result.HasField("won") else None,
        rated=match.rated and result.rated,
        event_id=match.event_id,
        finished_ms=match.finished_ms,
        private=match.private,
        options=match.options if result.HasField("won") else "",
        outcomes=tuple(result.outcomes) if set(result.outcomes) != {"played_out"} else (),
        nobody_won=bool(result.cause) and not result.winners,
    )
    public_ms = match.finished_ms + round(match.delay_s * 1000)
    return Finished(match.match_id, outcome, public_ms if match.closed or match.delay_s else 0)


def _name(record: Record) -> str:
    if isinstance(record, Ruled | TieBroken):
        return f"ruled {record.ruling_id}"
    return record.match_id if isinstance(record, Finished) else f"published {record.match_id}"


def _shown(record: Record) -> Ruling | None:
    match record:
        case Ruled(kind="in_person") | Finished() | Published():
            return None
        case Ruled(shown=None, outcome=outcome):
            return Ruling("result", outcome.ranks, outcome.scores) if outcome else Ruling("void")
    return record.shown


def _derived(records: Sequence[Record], after: int) -> list[Command]:
    commands: list[Command] = []
    for position, record in enumerate(records, after + 1):
        commands.append(("HSET", POSITIONS, _name(record), position))
        if isinstance(record, Published):
            commands.append(("ZREM", WITHHELD, record.match_id))
        elif isinstance(record, Finished) and record.withheld_until_ms:
            commands.append(("ZADD", WITHHELD, record.withheld_until_ms, record.match_id))
    return commands


class ResultStream:
    """A record's position counts from 1."""

    def __init__(self, store: Store, pubsub: PubSub) -> None:
        self._store = store
        self._pubsub = pubsub

    async def rule(self, *rulings: Ruled | TieBroken) -> None:
        """On return, the matches show them."""
        for ruling in (each for each in rulings if isinstance(each, Ruled)):
            outcome = ruling.outcome
            if (outcome is None) != (ruling.kind == "voided"):
                raise Refusal("bad_request", "A ruling needs an outcome, unless it voids the table.")
            if outcome and len(outcome.players) != len(outcome.ranks):
                raise Refusal("bad_request", "A result needs one rank for each seat.")
        await self._record(rulings)
        if rulings:
            await self.show_rulings()

    async def show_rulings(self) -> None:
        """Copies each ruling that is new to beside its match, where all who read the match find it."""
        after = int(await self._store.call("ZSCORE", CURSORS, "rulings") or 0)
        while records := await self.read(after):
            shown = [(each.match_id, at, _shown(each)) for at, each in enumerate(records, after + 1)]
            await self._store.calls([outcomes.add_ruling(i, at, ruling) for i, at, ruling in shown if ruling])
            after += len(records)
            await self._store.call("ZADD", CURSORS, "GT", after, "rulings")

    async def end(self) -> int:
        """The newest position."""
        return int(await self._store.call("XLEN", RESULTS))

    async def read(self, after: int) -> list[Record]:
        """The next few hundred records. The first has the position `after + 1`."""
        page = await self._store.call("XRANGE", RESULTS, f"0-{after + 1}", "+", "COUNT", READ_RECORDS_MAX)
        return [_read_record(fields[1]) for _, fields in page]

    async def consume(self, name: str, take: Callable[[list[Record]], Awaitable[object]]) -> None:
        """Gives `take` every record that it hasn't had, by a cursor that all instances share.

        After a crash or a race, `take` gets records again, so it must be idempotent.
        """
        while records := await self.read(after := int(await self._store.call("ZSCORE", CURSORS, name) or 0)):
            await take(records)
            await self._store.call("ZADD", CURSORS, "GT", after + len(records), name)

    async def consume_next(self, name: str, take: Callable[[list[Record]], Awaitable[object]]) -> None:
        """`consume`, and then wait for more to come."""
        with self._pubsub.listening(TOPIC) as listener:
            try:
                await self.consume(name, take)
            finally:
                await listener.notified(rest.wait_s(1))

    async def of_matches(self, match_ids: Sequence[str]) -> dict[str, Finished]:
        """The match service's own result of each of these that has one."""
        positions = await self._store.call("HMGET", POSITIONS, *match_ids) if match_ids else []
        found = await self._store.calls(
            [("XRANGE", RESULTS, b"0-" + at, b"0-" + at) for at in positions if at]
        )
        records = (_read_record(page[0][1][1]) for page in found)
        return {record.match_id: record for record in records if isinstance(record, Finished)}

    async def collect(self) -> None:
        """Moves results from the shards' outboxes. One leaves its outbox only once it is in the stream."""
        every = [shard.outbox for shard in keys.BY_SHARD]
        lengths = await self._store.calls([("XLEN", outbox) for outbox in every])
        outboxes = [outbox for outbox, length in zip(every, lengths, strict=True) if length]
        while outboxes:
            pages = await self._store.calls(
                [("XRANGE", outbox, "-", "+", "COUNT", COPIED_PER_SHARD_MAX) for outbox in outboxes]
            )
            waiting = {outbox: page for outbox, page in zip(outboxes, pages, strict=True) if page}
            matches = [table_pb2.Match.FromString(fields[1]) for page in pages for _, fields in page]
            await self._record([_finished(each) for each in sorted(matches, key=lambda m: m.finished_ms)])
            await self._store.calls(
                [("XDEL", outbox, *(entry for entry, _ in page)) for outbox, page in waiting.items()]
            )
            outboxes = [outbox for outbox, page in waiting.items() if len(page) == COPIED_PER_SHARD_MAX]

    async def publish(self) -> None:
        limit = ("LIMIT", 0, WITHHELD_PER_SWEEP_MAX)
        due = (await self._store.texts("ZREVRANGEBYSCORE", WITHHELD, now_ms(), "-inf", *limit))[::-1]
        summaries = await self._store.calls([("HGET", keys.keys_of(i).summaries, i) for i in due])
        opened = await self._store.calls([("SISMEMBER", keys.keys_of(i).opened, i) for i in due])
        published = [
            Published(match_id)
            for match_id, summary, is_opened in zip(due, summaries, opened, strict=True)
            if is_opened or (summary and not table_pb2.Match.FromString(summary).closed)
        ]
        await self._record(published)

    async def rebuild(self) -> None:
        await self._store.call("DEL", POSITIONS, WITHHELD)
        position = 0
        while records := await self.read(position):
            await streams.atomically(self._store, PREFIX, _derived(records, position))
            position += len(records)
        await self._store.call("ZREM", CURSORS, "rulings")
        await self.show_rulings()

    async def _record(self, records: Sequence[Record]) -> None:
        """Appends those that aren't in the stream yet."""
        named = {_name(record): record for record in records}
        while named:
            # The version first: whatever is recorded after it fails the append.
            version = await self.end()
            positions = await self._store.call("HMGET", POSITIONS, *named)
            new = [record for record, at in zip(named.values(), positions, strict=True) if not at]
            if not new:
                return
            encoded = [msgspec.json.encode(record) for record in new]
            for each in encoded:
                _read_record(each)
            append = Append(
                NO_LEASE, "", RESULTS, version, encoded, [*_derived(new, version), publish(TOPIC)]
            )
            (refusal,) = await streams.append(self._store, [append])
            if refusal is None:
                return
            if not isinstance(refusal, WrongVersion):
                raise refusal
