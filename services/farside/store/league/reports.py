"""Where reports are kept. They follow from no stream, so `rebuild` leaves them be.

`AbuseReport` and `QuotedLine` are a stored format: only add to them.
"""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import players, streams
from farside.store.connection import Script, Store
from farside.store.league.keys import PREFIX

OPEN, CLOSED = PREFIX + "reports:open", PREFIX + "reports:closed"
OPEN_MAX = CLOSED_MAX = 1_000
CLOSED_KEPT_MS = 90 * 86_400_000

_ADD = Script("report")


class QuotedLine(Struct, frozen=True, omit_defaults=True):
    line_id: str
    channel: str
    player_id: str
    text: str
    sent_ms: int
    role: str = ""


class AbuseReport(Struct, frozen=True, omit_defaults=True):
    report_id: str
    reporter_id: str
    player_id: str
    reported_name: str
    reason: str
    created_ms: int
    match_id: str = ""
    event_id: str = ""
    line_id: str = ""
    evidence: tuple[QuotedLine, ...] = ()
    action: str = ""
    note: str = ""
    closed_by: str = ""
    closed_ms: int = 0

    @property
    def people(self) -> set[str]:
        return {self.reporter_id, self.player_id, *(line.player_id for line in self.evidence)}


_read = msgspec.json.Decoder(AbuseReport).decode


def _without(report: AbuseReport, deleted: set[str]) -> AbuseReport:
    """What people wrote about a player may name them, so it goes with their own words."""
    if report.player_id in deleted:
        report = replace(report, reported_name="", reason="", note="")
    return replace(
        report,
        reason="" if report.reporter_id in deleted else report.reason,
        evidence=tuple(line for line in report.evidence if line.player_id not in deleted),
    )


def _closed_field(report: AbuseReport) -> str:
    # The same thing can be reported again once it is closed.
    return f"{report.report_id} {report.closed_ms}"


class ReportQueue:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def add(self, report: AbuseReport) -> None:
        if not await self._store.script(
            _ADD, [OPEN], report.report_id, msgspec.json.encode(report), OPEN_MAX
        ):
            raise Refusal(
                "too_many",
                f"The admins have {OPEN_MAX:,} reports waiting, and can take no more yet. "
                "You can still block the player.",
            )

    async def find_open(self, report_id: str) -> AbuseReport | None:
        stored = await self._store.call("HGET", OPEN, report_id)
        return _read(stored) if stored else None

    async def listed(self, *, closed: bool) -> list[AbuseReport]:
        """The open ones oldest first, or the closed ones latest first."""
        found = map(_read, await self._store.call("HVALS", CLOSED if closed else OPEN))
        return sorted(found, key=lambda each: (-each.closed_ms, each.created_ms, each.report_id))

    async def close(self, report: AbuseReport) -> AbuseReport:
        """An open report keeps its evidence even against a deletion, or deleting oneself would undo it."""
        known = await players.current_profiles(self._store, report.people)
        report = _without(report, report.people - known.keys())
        kept = ("HSET", CLOSED, _closed_field(report), msgspec.json.encode(report))
        await streams.atomically(self._store, PREFIX, [("HDEL", OPEN, report.report_id), kept])
        if await self._store.call("HLEN", CLOSED) > CLOSED_MAX:
            await self.trim()
        return report

    async def trim(self) -> None:
        oldest_ms = now_ms() - CLOSED_KEPT_MS
        closed = enumerate(await self.listed(closed=True))
        if old := [
            _closed_field(each) for at, each in closed if at >= CLOSED_MAX or each.closed_ms < oldest_ms
        ]:
            await self._store.call("HDEL", CLOSED, *old)

    async def erase(self, player_id: str) -> None:
        for report in await self.listed(closed=True):
            if player_id in report.people:
                erased = msgspec.json.encode(_without(report, {player_id}))
                await self._store.call("HSET", CLOSED, _closed_field(report), erased)
