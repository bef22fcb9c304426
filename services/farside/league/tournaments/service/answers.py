"""Answers that are worked out once for each revision of a tournament, however many read them."""

import itertools
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from google.protobuf.message import Message

from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.views import summary
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.reads import READS
from farside.runtime import changes, proto_json
from farside.runtime.cache import BoundedCache

TOURNAMENTS_MAX = 64
KEPT_BYTES_MAX = 8 * 2**20
"""Counted as they are sent between services. They take some ten times as much memory."""
ANSWER_BYTES_MIN = 1_024
EARLIER_MAX = 8

_serials = itertools.count()


class Answer:
    """Its message is shared, and must not be changed."""

    def __init__(self, message: Message) -> None:
        self.message = message
        self._serial = next(_serials)
        self._changes: BoundedCache[int, changes.Change] = BoundedCache(EARLIER_MAX)

    @cached_property
    def plain(self) -> dict[str, Any]:
        return proto_json.to_plain(self.message)

    def since(self, earlier: "Answer") -> changes.Change:
        if earlier is self:
            return {}
        if (change := self._changes.get(earlier._serial)) is None:
            self._changes.put(earlier._serial, change := changes.between(earlier.message, self.message))
        return change


class Answers:
    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments = tournaments
        self._named: BoundedCache[str, NamedState] = BoundedCache(TOURNAMENTS_MAX)
        self._kept: dict[Hashable, tuple[object, Answer]] = {}
        self._kept_bytes = 0

    async def named(self, tournament_id: str) -> NamedState:
        return self.shared(await self._tournaments.named(await self._tournaments.get(tournament_id)))

    def shared(self, named: NamedState) -> NamedState:
        """The same as its other readers have, with all that they have worked out."""
        known = self._named.get(named.state.event_id)
        if known and known.state is named.state and known.is_like(named) and known.is_complete:
            return known
        self._named.put(named.state.event_id, named)
        return named

    def event(self, named: NamedState, *, directs: bool) -> Answer:
        """Without the reader's own part."""
        if not directs:
            return self._answer(named, "event", lambda: summary.public_event(named))
        public: Any = self.event(named, directs=False).message
        return self._answer(named, "desk", lambda: summary.for_directors(named, public))

    def read(self, named: NamedState, call: str, request: Message, *, directs: bool = False) -> Answer:
        read = READS[call]
        answer, request = (directs and read.for_directors) or read.answer, read.in_common(named, request)
        return self._answer(named, (answer, request.SerializeToString()), lambda: answer(named, request))

    def _answer(self, named: NamedState, asked: Hashable, work_out: Callable[[], Message]) -> Answer:
        key, moment = (named.state.event_id, asked), named.once("moment", object)
        kept_at, answer = self._kept.get(key, (None, None))
        if answer and kept_at is moment:
            return answer
        message = work_out()
        if not (answer and answer.message == message):
            self._kept_bytes += _weight(message) - (_weight(answer.message) if answer else 0)
            if self._kept_bytes > KEPT_BYTES_MAX:
                self._kept, self._kept_bytes = {}, _weight(message)
            answer = Answer(message)
        self._kept[key] = moment, answer
        return answer


def _weight(message: Message) -> int:
    return max(ANSWER_BYTES_MIN, message.ByteSize())
