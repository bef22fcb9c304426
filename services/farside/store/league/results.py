"""The one stream of results and rulings. Ratings and standings follow its order, so they equal a rebuild.

Its old records are in the archive. The last of those stays in Redis too, so the stream always shows its end.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from farside.outcomes import Ruling
from farside.runtime import rest
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal, unavailable
from farside.store import keys, outcomes, streams
from farside.store.archive import Damaged, Unusable
from farside.store.connection import Command, Store
from farside.store.league import old_results
from farside.store.league.keys import NO_LEASE, PREFIX
from farside.store.league.pubsub import PubSub, publish
from farside.store.streams import Append, WrongVersion
from farside.v1 import table_pb2

RESULTS = PREFIX + "results"
POSITIONS = PREFIX + "results:positions"
"""Derived: where each match's result, and each ruling, stands in the stream, until it is archived."""
WITHHELD = PREFIX + "results:withheld"
"""Derived: the matches that aren't public yet, by when their delay is out."""
CURSORS = PREFIX + "results:cursors"
CONSUMERS = ("rulings", "events")
"""Nothing is archived before these have had it."""
TOPIC = "results"
COPIED_PER_SHARD_MAX = 100
READ_RECORDS_MAX = 500
WITHHELD_PER_SWEEP_MAX = 5_000


def pool_of(game: str, variant: str) -> str:
    """Names a set of ratings. It is stored, between spaces."""
    return f"{game}/{quote(variant)}" if variant else game


def game_and_variant(pool: str) -> tuple[str, str]:
    game, _, variant = pool.partition("/")
    return game, unquote(variant)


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
    variant: str = ""
    """As it was when the match was made, so declaring a variant moves no earlier result."""
    sides: tuple[int, ...] = ()
    """Each seat's, in a game of partners."""

    @property
    def pool(self) -> str:
        return pool_of(self.game, self.variant)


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
    is_new_table: bool = False
    """It is the first word on a table played in person, so nothing earlier needs to be looked for."""


class TieBroken(Struct, frozen=True, tag="tie_broken"):
    """A tournament has settled a match's tie. Its readers are told, and ratings keep the tie."""

    ruling_id: str
    match_id: str
    shown: Ruling


Record = Finished | Published | Ruled | TieBroken
read_record = msgspec.json.Decoder(Record).decode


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
        variant=match.variant,
        sides=tuple(match.sides),
    )
    public_ms = match.finished_ms + round(match.delay_s * 1000)
    return Finished(match.match_id, outcome, public_ms if match.closed or match.delay_s else 0)


def _name(record: Record) -> str:
    if isinstance(record, Ruled | TieBroken):
        return f"ruled {record.ruling_id}"
    return record.match_id if isinstance(record, Finished) else f"published {record.match_id}"


def time_of(record: Record) -> int:
    """It is the same in every repeat of the record. 0 for those whose repeats change nothing."""
    if isinstance(record, Finished):
        return record.outcome.finished_ms
    return record.at_ms if isinstance(record, Ruled) else 0


def trimming(archived: Sequence[Record], upto: int) -> list[Command]:
    return [
        ("XTRIM", RESULTS, "MINID", f"0-{upto}"),
        *(("HDEL", POSITIONS, _name(each)) for each in archived),
    ]


def _position(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[2])


def _shown(record: Record) -> Ruling | None:
    match record:
        case Ruled(kind="in_person") | Finished() | Published():
            return None
        case Ruled(shown=None, outcome=outcome):
            return Ruling("result", outcome.ranks, outcome.scores) if outcome else Ruling("void")
    return record.shown


def _derived(records: Sequence[Record], after: int, archived: int = 0) -> list[Command]:
    commands: list[Command] = []
    for position, record in enumerate(records, after + 1):
        if position > archived:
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
        if left := await self._record(rulings):
            raise unavailable(f"The archive can't say whether the ruling on {left.pop()} is stored already.")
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
        newest = await self._store.call("XREVRANGE", RESULTS, "+", "-", "COUNT", 1)
        return _position(newest[0][0]) if newest else 0

    async def consumed(self) -> int:
        """The position that every consumer has reached."""
        return min(int(each or 0) for each in await self._store.call("ZMSCORE", CURSORS, *CONSUMERS))

    async def read(self, after: int) -> list[Record]:
        """The next few hundred records. The first has the position `after + 1`."""
        if (recent := await self.read_recent(after)) is not None:
            return recent
        upto = min(after + READ_RECORDS_MAX, (await old_results.checkpoint(self._store)).position)
        bodies = {each.position: each.body for each in await old_results.between(self._store, after, upto)}
        # In place of a damaged record comes one that says nothing.
        found = map(bodies.get, range(after + 1, upto + 1))
        return [read_record(body) if body else Published("") for body in found]

    async def read_recent(self, after: int) -> list[Record] | None:
        """As `read`, but None if they are archived."""
        page = await self._store.call("XRANGE", RESULTS, f"0-{after + 1}", "+", "COUNT", READ_RECORDS_MAX)
        if page and _position(page[0][0]) > after + 1:
            return None
        return [read_record(fields[1]) for _, fields in page]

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

    async def of_matches(self, match_ids: Sequence[str], *, archived_too: bool = True) -> dict[str, Finished]:
        """The match service's own result of each of these that has one."""
        positions = await self._store.call("HMGET", POSITIONS, *match_ids) if match_ids else []
        pages = await self._store.calls(
            [("XRANGE", RESULTS, b"0-" + at, b"0-" + at) for at in positions if at]
        )
        records = [read_record(page[0][1][1]) for page in pages if page]
        if archived_too and (missing := list(set(match_ids) - {each.match_id for each in records})):
            upto = (await old_results.checkpoint(self._store)).position
            records += (
                read_record(each.body)
                for each in await old_results.about(self._store, missing, upto)
                if each.body
            )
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
            left = await self._record([_finished(m) for m in sorted(matches, key=lambda m: m.finished_ms)])
            entries = [(outbox, entry) for outbox, page in waiting.items() for entry, _ in page]
            copied = defaultdict[str, list[bytes]](list)
            for (outbox, entry), match in zip(entries, matches, strict=True):
                if match.match_id not in left:
                    copied[outbox].append(entry)
            await self._store.calls([("XDEL", outbox, *ids) for outbox, ids in copied.items()])
            outboxes = [outbox for outbox, ids in copied.items() if len(ids) == COPIED_PER_SHARD_MAX]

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
        position, archived = 0, (await old_results.checkpoint(self._store)).position
        while records := await self.read(position):
            await streams.atomically(self._store, PREFIX, _derived(records, position, archived))
            position += len(records)
        await old_results.mark_stale(self._store)
        await self._store.call("ZREM", CURSORS, "rulings")
        await self.show_rulings()

    async def _record(self, records: Sequence[Record]) -> set[str]:
        """Appends those that aren't in the stream yet. Gives the matches that must wait for the archive."""
        named = {_name(record): record for record in records}
        while named:
            # The length first: whatever is recorded after it fails the append, as does an id that is used.
            length = await self._store.call("XLEN", RESULTS)
            end = await self.end()
            positions = await self._store.call("HMGET", POSITIONS, *named)
            new = [record for record, at in zip(named.values(), positions, strict=True) if not at]
            new, left = await self._unarchived(new) if new else (new, set[str]())
            if not new:
                return left
            encoded = [msgspec.json.encode(record) for record in new]
            for each in encoded:
                read_record(each)
            added = [("XADD", RESULTS, f"0-{at}", "r", each) for at, each in enumerate(encoded, end + 1)]
            append = Append(NO_LEASE, "", RESULTS, length, (), [*added, *_derived(new, end), publish(TOPIC)])
            (refusal,) = await streams.append(self._store, [append])
            if refusal is None:
                return left
            if not isinstance(refusal, WrongVersion):
                raise refusal
        return set()

    async def _unarchived(self, records: list[Record]) -> tuple[list[Record], set[str]]:
        """Those that the archive doesn't have, and the matches of any that it couldn't be asked about."""
        reached = await old_results.checkpoint(self._store)
        old = {each.match_id for each in records if 0 < time_of(each) <= reached.newest_ms}
        try:
            found = await old_results.about(self._store, list(old), reached.position)
        except (Unusable, Damaged):
            return [each for each in records if each.match_id not in old], old
        known = {_name(read_record(each.body)) if each.body else each.match_id for each in found}
        return [each for each in records if _name(each) not in known], set()
