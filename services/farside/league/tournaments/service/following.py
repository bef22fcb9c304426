"""One reader of FollowEvent: what they have been sent, and so what to send next."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.service.answers import Answer, Answers
from farside.league.tournaments.views import summary
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.reads import READS
from farside.runtime import changes, proto_json
from farside.runtime.refusals import Refusal
from farside.v1.event_types_pb2 import Event
from farside.v1.events_pb2 import EventRead, ExplainEntrantRequest

READS_MAX = 6

_Reply = Answer | dict[str, str]
"""An answer, or a refusal as JSON."""


class Reader(NamedTuple):
    player_id: str
    directs: bool = False
    name: str = ""
    """Needed only if the desk may have listed them."""
    webhook_trouble: str = ""

    def own_part(self, named: NamedState) -> Event:
        own = summary.own_part(named, self.player_id, directs=self.directs, name=self.name)
        own.webhook_trouble = self.webhook_trouble
        return own


class Follower:
    def __init__(self, answers: Answers, reads: Sequence[EventRead]) -> None:
        require(len(reads) <= READS_MAX, f"At most {READS_MAX} reads can be followed at once.")
        self._answers = answers
        self._reads = [(read.call, _request_of(read)) for read in reads]
        self._event: Answer | None = None
        self._own = Event()
        self._replies: list[_Reply] = []

    def change(self, named: NamedState, reader: Reader) -> Any:
        """Since the last call, and at the first the whole. Empty if there is nothing to send."""
        event = self._answers.event(named, directs=reader.directs)
        own = reader.own_part(named)
        replies = [self._reply(named, call, request, reader) for call, request in self._reads]
        of_own = {} if own == self._own else changes.between(self._own, own)
        earlier, earlier_replies = self._event, self._replies
        self._event, self._own, self._replies = event, own, replies
        if earlier is None:
            return [{"event": changes.applied(event.plain, of_own), "answers": list(map(_whole, replies))}]
        pairs = enumerate(zip(earlier_replies, replies, strict=True))
        parts = {
            "event": event.since(earlier) | of_own,
            "answers": {str(at): change for at, (old, new) in pairs if (change := _between(old, new))},
        }
        return {part: change for part, change in parts.items() if change}

    def _reply(self, named: NamedState, call: str, request: Any, reader: Reader) -> _Reply:
        try:
            if call == "ExplainEntrant":
                request = about_someone(named, request, reader.player_id)
            return self._answers.read(named, call, request, directs=reader.directs)
        except Refusal as refusal:
            return {"code": refusal.code, "message": refusal.message}


def about_someone(named: NamedState, request: ExplainEntrantRequest, player_id: str) -> ExplainEntrantRequest:
    """Entrant 0 is the reader, and a shared answer can't depend on who that is."""
    number = request.entrant or entry.own_place(named.state, player_id).number
    if named.state.settings.pairs and 0 < number <= len(named.state.entrants):
        number = named.state.place(named.state.entrant(number)).number
    return ExplainEntrantRequest(entrant=number, stage=request.stage)


def _request_of(read: EventRead) -> Any:
    require(read.call in READS, f"{read.call[:40]!r} can't be followed. These can: {', '.join(READS)}.")
    body = proto_json.parse_json(read.body or "{}", "A read's body")
    request = proto_json.from_plain(READS[read.call].request_type, body, f"{read.call}.")
    request.ClearField("event_id")
    return request


def _whole(reply: _Reply) -> dict[str, Any]:
    return {"ok": reply.plain, "error": None} if isinstance(reply, Answer) else {"ok": None, "error": reply}


def _between(old: _Reply, new: _Reply) -> Any:
    if isinstance(old, Answer) and isinstance(new, Answer):
        return (change := new.since(old)) and {"ok": change}
    return None if old == new else [_whole(new)]
