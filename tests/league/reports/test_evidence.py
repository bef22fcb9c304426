import pytest

from farside.league.chat.rooms import Room
from farside.league.core.lookups import TournamentPeople
from farside.league.reports import evidence
from farside.store.league.reports import AbuseReport, QuotedLine
from farside.v1 import chat_pb2, table_pb2

SAID = [("table", "ada"), ("table", "rita"), ("spectators", "fan"), ("casters", "caster")]
LINES = tuple(QuotedLine(who, channel, who, "...", 0) for channel, who in SAID)
EVENT = TournamentPeople(set(), {"ada", "rita", "entrant"}, set(), lambda _: False)


@pytest.mark.parametrize(
    ("admin", "reporter", "match", "lines", "reason"),
    [
        ("admin", "fan", {}, "ada rita fan", True),
        ("admin", "ada", {"private": True}, "ada rita fan", True),
        ("admin", "caster", {}, "ada rita fan", False),
        ("admin", "ada", {"delay_s": 60}, "rita fan", True),
        ("admin", "ada", {"closed": True}, "rita fan", True),
        ("ada", "fan", {"delay_s": 60}, "ada rita", False),
        ("entrant", "ada", {"closed": True}, "", False),
    ],
)
def test_a_report_gives_no_running_match_away(admin, reporter, match, lines, reason):
    table = table_pb2.Match(
        players=[{"player_id": "ada"}, {"player_id": "rita"}], casters=[{"player_id": "caster"}], **match
    )
    report = AbuseReport("r", reporter, "rita", "Rita", "Rude", 0, line_id="rita", evidence=LINES)
    shown, withheld = evidence.readable(report, Room("", table, EVENT, ()), admin)
    assert (" ".join(line.line_id for line in shown.evidence), bool(shown.reason)) == (lines, reason)
    assert withheld
    assert evidence.readable(report, Room("", table, EVENT, (), over=True), admin) == (report, "")


def test_an_old_line_is_kept_with_what_led_to_it_and_its_writers_latest():
    lines = [
        chat_pb2.ChatLine(line_id=str(at), player={"player_id": "rita" if at % 2 else "ada"})
        for at in range(100)
    ]
    kept = [int(line.line_id) for line in evidence.gather(lines, "rita", "21")]
    assert kept == [*range(16, 22), *range(81, 100, 2)]
