"""Which lines a report keeps, and how much of it an admin may read yet. Pure."""

from collections.abc import Sequence

from msgspec.structs import replace

from farside.league.chat.access import TABLE
from farside.league.chat.rooms import Room
from farside.store.league.reports import AbuseReport, QuotedLine
from farside.v1.chat_pb2 import ChatLine

THEIR_LINES_MAX = 10
LINES_BEFORE_MAX = 5


def gather(lines: Sequence[ChatLine], player_id: str, line_id: str) -> tuple[QuotedLine, ...]:
    """The player's latest lines, with the reported one, or else their last, and what led up to it."""
    theirs = [at for at, line in enumerate(lines) if line.player.player_id == player_id]
    if not theirs:
        return ()
    subject = next((at for at in theirs if lines[at].line_id == line_id), theirs[-1])
    kept = {*theirs[-THEIR_LINES_MAX:], *range(max(0, subject - LINES_BEFORE_MAX), subject + 1)}
    return tuple(
        QuotedLine(line.line_id, line.channel, line.player.player_id, line.text, line.sent_ms, line.role)
        for at, line in enumerate(lines)
        if at in kept
    )


def readable(report: AbuseReport, room: Room | None, admin_id: str) -> tuple[AbuseReport, str]:
    """The report less what could give a running match away to this admin, and a sentence if it is less.

    All the players have read the table's channel, so it holds no secret of the game. But it is live, so of a
    delayed or closed table an admin reads only what the reported player said.
    """
    if room is None or room.match is None or room.over:
        return report, ""
    match, people = room.match, room.people
    seated = {each.player_id for each in match.players}
    casters = {*(each.player_id for each in match.casters), *(people.casters if people else ())}
    has_stake = admin_id in seated or bool(people and admin_id in people.entrants)

    def is_safe(line: QuotedLine) -> bool:
        if line.channel != TABLE:
            return not has_stake and line.player_id not in casters
        if admin_id in seated or not (match.delay_s or match.closed):
            return True
        if has_stake:
            return False
        return line.line_id == report.line_id if report.line_id else line.player_id == report.player_id

    # A reason is free text, and would be a way to pass a hint.
    hides_reason = report.reporter_id != admin_id and (has_stake or report.reporter_id in casters)
    shown = replace(
        report, reason="" if hides_reason else report.reason, evidence=tuple(filter(is_safe, report.evidence))
    )
    later = (
        "Some of this report could give the match away. It is shown once the match and any delay are over."
    )
    return shown, later if shown != report else ""
