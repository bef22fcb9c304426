"""The calls about reports."""

import hashlib
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from farside.league.chat.service import ChatCalls
from farside.league.chat.view import channels, may_read
from farside.league.players.directory import Players, public
from farside.league.players.moderation import Moderation
from farside.league.reports import evidence
from farside.runtime.callers import Caller
from farside.runtime.inputs import clean_reason, page_slice
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league.rates import RateLimit
from farside.store.league.reports import AbuseReport, ReportQueue
from farside.v1 import chat_pb2, players_pb2
from farside.v1 import moderation_pb2 as pb
from farside.v1.table_pb2 import Player

REPORTS_AN_HOUR_MAX = 10
REPORTS_AN_HOUR_PER_ADDRESS_MAX = 100
ACTIONS = ("dismiss", "remove_line", "mute_in_room", "mute_everywhere", "ban", "handled")


def _fields(record: Struct, but: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in asdict(record).items() if name not in but}


class Reports:
    def __init__(self, store: Store, players: Players, chat: ChatCalls, moderation: Moderation) -> None:
        self._players, self._chat, self._moderation = players, chat, moderation
        self.queue = ReportQueue(store)
        self._by_player = RateLimit(store, "reports", REPORTS_AN_HOUR_MAX, 3_600)
        self._by_address = RateLimit(
            store, "reports from your address", REPORTS_AN_HOUR_PER_ADDRESS_MAX, 3_600
        )

    async def create_report(self, caller: Caller, request: pb.CreateReportRequest) -> pb.CreateReportResponse:
        me, reason, who = caller.signed_in(), clean_reason(request.reason), request.player_id
        lines = []
        if request.match_id or request.event_id or request.line_id:
            membership = await self._chat.rooms.membership(me, request.match_id, request.event_id)
            kept = await self._chat.lines.read(membership.room.name, dict.fromkeys(channels(membership), ""))
            lines = [line for line in kept if may_read(membership, line)]
        if request.line_id:
            who = next((line.player.player_id for line in lines if line.line_id == request.line_id), "")
            if not who:
                raise Refusal(
                    "not_found", "That line isn't in this chat any more. Report its writer instead."
                )
        elif not who or not reason:
            raise Refusal("bad_request", "Name a line, or else a player and what they did.")
        _, profile = await self._players.find_survivor(who)
        if profile.player_id == me:
            raise Refusal("bad_request", "You can't report yourself.")

        about = (me, profile.player_id, request.match_id, request.event_id, request.line_id, reason)
        report_id = "r" + hashlib.sha256("\n".join(about).encode()).hexdigest()[:16]
        if await self.queue.find_open(report_id) is None:
            await self._by_player.take(me)
            if caller.address:
                await self._by_address.take(caller.address)
            report = AbuseReport(
                report_id,
                me,
                profile.player_id,
                profile.name,
                reason,
                now_ms(),
                request.match_id,
                request.event_id,
                request.line_id,
                evidence.gather(lines, profile.player_id, request.line_id),
            )
            await self.queue.add(report)
        return pb.CreateReportResponse(report_id=report_id)

    async def list_reports(self, caller: Caller, request: pb.ListReportsRequest) -> pb.ListReportsResponse:
        me = await self._players.require_admin(caller)
        page = page_slice(request.offset, request.limit)
        found = await self.queue.listed(closed=request.closed)
        reports = [await self._shown(each, me) for each in found[page]]
        return pb.ListReportsResponse(reports=reports, total=len(found))

    async def close_report(self, caller: Caller, request: pb.CloseReportRequest) -> pb.Report:
        me, note = await self._players.require_admin(caller), clean_reason(request.note)
        if request.action not in ACTIONS:
            raise Refusal("bad_request", f"action must be one of: {', '.join(ACTIONS)}.")
        if (report := await self.queue.find_open(request.report_id)) is None:
            raise Refusal(
                "not_found", f"No report {request.report_id[:40]!r} is open. It may be closed already."
            )
        if report.player_id == me and await self._players.admin_count() > 1:
            raise Refusal("forbidden", "This report is about you, so another admin must close it.")
        await self._act(caller, report, request.action, note)
        closed = replace(report, action=request.action, note=note, closed_by=me, closed_ms=now_ms())
        return await self._shown(await self.queue.close(closed), me)

    async def _act(self, caller: Caller, report: AbuseReport, action: str, note: str) -> None:
        if action == "ban":
            await self._moderation.ban_player(
                caller, players_pb2.BanPlayerRequest(player_id=report.player_id, reason=note)
            )
        elif action == "mute_everywhere":
            await self._moderation.mute(caller, report.player_id, note)
        elif action == "remove_line" and not report.line_id:
            raise Refusal("bad_request", "This report is about a player, and names no line.")
        elif action == "mute_in_room" and not (report.match_id or report.event_id):
            raise Refusal("bad_request", "This report names no room.")
        elif action in ("remove_line", "mute_in_room"):
            order = chat_pb2.ModerateChatRequest(
                order="remove" if action == "remove_line" else "mute",
                match_id=report.match_id,
                event_id=report.event_id,
                player_id=report.player_id,
                line_id=report.line_id,
                reason=note,
            )
            await self._chat.moderate_chat(caller, order)

    async def _shown(self, report: AbuseReport, admin_id: str) -> pb.Report:
        room = await self._chat.rooms.find(report.match_id, report.event_id) if report.match_id else None
        report, withheld = evidence.readable(report, room, admin_id)
        profile = (await self._players.current_profiles([report.player_id])).get(report.player_id)
        deleted = players_pb2.Profile(player_id=report.player_id, name="Deleted player")
        shown = pb.Report(
            reporter=Player(player_id=report.reporter_id),
            player=public(profile) if profile else deleted,
            closed_by=Player(player_id=report.closed_by) if report.closed_by else None,
            withheld=withheld,
            **_fields(report, but=("reporter_id", "player_id", "closed_by", "evidence")),
        )
        for line in report.evidence:
            shown.evidence.add(player=Player(player_id=line.player_id), **_fields(line, but=("player_id",)))
        closer = [shown.closed_by] if report.closed_by else []
        await self._players.fill_in([shown.reporter, *closer, *(line.player for line in shown.evidence)])
        return shown
