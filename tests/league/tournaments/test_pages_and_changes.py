"""Pages of long lists, and the changes that a follower is sent."""

import json

import pytest

from farside.league.tournaments.machine import claims, desk, entry
from farside.league.tournaments.service.answers import Answers
from farside.league.tournaments.service.following import Follower, Reader
from farside.league.tournaments.views import places, summary
from farside.league.tournaments.views.bracket_sections import tables_in
from farside.league.tournaments.views.reads import READS
from farside.runtime.changes import applied
from farside.runtime.proto_json import to_plain
from farside.runtime.refusals import Refusal
from farside.v1.events_pb2 import EventRead
from tests.support.tournament_machine import Tournament

FOLLOWED = {
    "GetStandings": {"limit": 5, "around": 7},
    "GetRound": {"limit": 3, "offset": 1},
    "ListRounds": {"bracket": True, "limit": 3},
    "ListEntrants": {"search": "p1"},
    "ExplainEntrant": {"entrant": 2},
    "GetEventLog": {"limit": 4},
}


def read(event, call, *, directs=False, **body):
    answer = (directs and READS[call].for_directors) or READS[call].answer
    return answer(event.named(), READS[call].request_type(**body))


class Page:
    """Those that are given the same `answers` and `named` share what is worked out, as in the service."""

    def __init__(self, answers, player_id, reads=FOLLOWED):
        asked = [EventRead(call=call, body=json.dumps(body)) for call, body in reads.items()]
        self.follower, self.player_id, self.shown = Follower(answers, asked), player_id, None

    def take(self, named):
        change = self.follower.change(named, Reader(self.player_id, self.player_id == "dir"))
        self.shown = applied(self.shown, json.loads(json.dumps(change)))
        return change

    def afresh(self, event):
        def answer(call, body):
            try:
                return {"ok": to_plain(read(event, call, directs=directs, **body)), "error": None}
            except Refusal as refusal:
                return {"ok": None, "error": {"code": refusal.code, "message": refusal.message}}

        named, directs = event.named(), self.player_id == "dir"
        whole = summary.for_reader(named, summary.public_event(named), self.player_id, directs=directs)
        return {"event": to_plain(whole), "answers": [answer(*each) for each in FOLLOWED.items()]}


def test_each_reader_makes_of_the_changes_just_what_they_would_be_given_afresh():
    stages = [{"format": "swiss", "rounds": 2}, {"format": "knockout", "cut": 4}]
    event = Tournament(11, start=False, stages=stages, release="director")
    event.state.people.add("dir")
    answers, named = Answers(None), event.named()
    readers = [Page(answers, each) for each in ("dir", "p7", "")]

    def check():
        for reader in readers:
            reader.take(named)
            assert reader.shown == reader.afresh(event)

    check()
    event.direct(desk.start)
    check()
    desks, _, publics = (reader.shown for reader in readers)
    assert desks["answers"][1]["ok"]["status"] == desks["event"]["round"]["status"] == "draft"
    assert publics["answers"][1]["error"]["code"] == "not_found"
    assert (publics["event"]["round"], publics["event"]["stamp"]) == (None, "")
    while event.state.draft:
        event.direct(desk.release, 0)
        check()
        while event.live():
            event.finish(event.live()[0])
            check()
        event.act(9, entry.leave) if len(event.state.rounds) == 1 else None
        check()
    assert event.state.status == "finished"


def test_a_result_is_sent_only_once_its_delay_is_out():
    event = Tournament(4, terms={"delay_s": 60})
    event.state.people.add("dir")
    answers, named = Answers(None), event.named()
    readers = [Page(answers, each) for each in ("dir", "p1", "")]
    assert all(reader.take(named) for reader in readers)

    event.finish(event.live()[0])
    assert not any(reader.take(event.named()) for reader in readers)
    event.wait(60)
    assert all(reader.take(event.named()) for reader in readers)


@pytest.mark.parametrize("call", ["GetStandings", "GetRound", "GetEventLog"])
def test_a_result_changes_a_page_of_live_standings_or_of_anything_else_by_little(call):
    event = Tournament(100, stages=[{"format": "swiss", "rounds": 3}])
    event.play_round()
    event.finish(event.live()[0])
    reader = Page(Answers(None), "p1", {call: {"limit": 50}})
    reader.take(event.named())
    event.finish(event.live()[3])

    assert 0 < len(json.dumps(reader.take(event.named()), separators=",:")) < 3_000


def test_pages_make_up_the_whole_list_and_can_be_searched():
    event = Tournament(23, stages=[{"format": "round_robin", "groups": 2}])
    event.play_round()

    def rows(**body):
        return [row for group in read(event, "GetStandings", **body).groups for row in group.rows]

    assert [row for offset in (0, 10, 20) for row in rows(limit=10, offset=offset)] == rows()
    assert rows(limit=10, offset=999) == rows()[20:]
    assert rows(limit=10, around=rows()[14].entrant.entrant) == rows()[10:20]
    assert rows(group=2, limit=2) == list(read(event, "GetStandings").groups[1].rows)[:2]
    assert {row.entrant.entrant for row in rows(search="p2")} == {2, 20, 21, 22, 23}
    assert read(event, "ListEntrants", search="p2", limit=2).paging.total == 5
    assert not read(event, "ListEntrants").HasField("paging")
    assert read(event, "GetRound", search="7").tables[0].table == 7

    whole, paged = (
        read(event, "ListRounds").rounds,
        read(event, "ListRounds", round=5, limit=4, offset=4).rounds,
    )
    assert [each.name for each in paged] == [each.name for each in whole]
    assert [table for each in paged for table in each.tables] == whole[4].tables[4:8]
    for bad in ({"limit": 501}, {"offset": -1}, {"search": "x" * 81}, {"group": 3}):
        with pytest.raises(Refusal):
            rows(**bad)


@pytest.mark.parametrize(
    "plan",
    [{"format": "knockout"}, {"format": "double_elimination"}, {"format": "knockout", "table_size": 4}],
)
def test_a_brackets_sections_have_each_table_once(plan):
    event = Tournament(45, stages=[plan])
    count = read(event, "ListRounds", bracket=True, limit=7).paging.total
    sections = [read(event, "ListRounds", bracket=True, limit=7, offset=at) for at in range(count)]
    codes = [[table.code for table in tables_in(each.bracket)] for each in sections]

    assert max(map(len, codes)) <= 7
    whole = tables_in(read(event, "ListRounds").bracket)
    assert sorted(code for each in codes for code in each) == sorted(table.code for table in whole)
    own = read(event, "ListRounds", bracket=True, limit=7, around=45).rounds[0].tables
    assert 45 in [seat.entrant.entrant for table in own for seat in table.seats]


def test_someone_who_left_asks_to_come_back():
    event = Tournament(6, stages=[{"format": "swiss", "rounds": 3}])

    def may_ask(number):
        return places.place_of(event.named(), event.state.entrant(number)).may_ask_back

    def ask(number, of=None):
        event.store(claims.claim(event.state, f"p{number}", event.state.entrant(of or number)))

    for number in (1, 2):
        assert not may_ask(number)
        event.act(number, entry.leave)
        assert may_ask(number)
        ask(number)
    with pytest.raises(Refusal, match="a place in this event already"):
        ask(3, of=1)
    event.direct(claims.answer, "p1", 1, grant=True)
    event.direct(claims.answer, "p2", 2, grant=False)

    assert [event.state.entrant(each).status for each in (1, 2)] == ["entered", "withdrawn"]
    assert "P2 asked to come back, and was refused." in event.log()
    assert not may_ask(2)
    with pytest.raises(Refusal, match="has refused"):
        ask(2)
    event.act(1, entry.leave)
    assert not claims.waiting(event.state)
    assert may_ask(1)
