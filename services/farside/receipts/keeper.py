"""Builds one seat's receipt from what a client sends and is shown. It asks nobody anything."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from farside.receipts.canonical import canonical
from farside.receipts.receipt import FORMAT, SENT_MAX, STRETCHES_MAX, Receipt, Sent, ShownResult, Stretch
from farside.receipts.shown import Hashes, add_fields, paths_in
from farside.receipts.terms import terms_of

STRETCH_FRAMES_MAX = 50
"""So that a difference can be placed within a few lines of the file."""
FIELDS_MAX = 1_000
OPEN_STRETCHES_MAX = 8
"""One client may follow a match on several streams, and each adds to a stretch of its own."""


class Keeper:
    def __init__(self) -> None:
        self.heading: Receipt | None = None
        """The receipt as it is before any play."""
        self._sent: dict[tuple[int | None, bytes], Sent] = {}
        self._tree: dict[str, Any] = {}
        self._fields: list[str] = []
        self._shown: list[Stretch] = []
        self._result: ShownResult | None = None
        self._given: set[object] = set()

    def note_match(self, match: Mapping[str, Any]) -> None:
        """The API's `Match`, as plain JSON. Only the first counts."""
        if self.heading is None:
            names = tuple(player["name"] for player in match["players"])
            published, in_play = match.get("setup_hash", ""), match["status"] != "finished"
            self.heading = Receipt(FORMAT, published, terms_of(match), in_play, match["seat"], names)

    def note_sent(self, number: int | None, move: Any, *, answered: bool) -> None:
        key = (number, canonical(move))
        earlier = self._sent.get(key)
        if not earlier.answered if earlier else len(self._sent) < SENT_MAX:
            self._sent[key] = Sent(number, msgspec.json.encode(move).decode(), answered)

    def note_refused(self, number: int | None, move: Any) -> None:
        key = (number, canonical(move))
        if key in self._sent and not self._sent[key].answered:
            del self._sent[key]

    def has_seen(self, number: int) -> bool:
        return any(each.first <= number <= each.last for each in self._shown[-OPEN_STRETCHES_MAX:])

    def note_frame(self, frame: Mapping[str, Any], after: int) -> None:
        """A frame as plain JSON, which holds the events since frame `after`."""
        if (result := frame["result"]) and not self._result:
            self._result = ShownResult(
                tuple(result["ranks"]),
                tuple(result["scores"]),
                result["ending"],
                result.get("cause", ""),
                tuple(result.get("outcomes", ())),
                result.get("tie_break", ""),
            )
        if len(self._fields) <= FIELDS_MAX and add_fields(frame["view"], self._tree):
            self._fields = list(dict.fromkeys([*self._fields, *paths_in(self._tree)]))
        number, shown = frame["frame"], self._shown
        fields = "1" * len(self._fields) if len(self._fields) <= FIELDS_MAX else ""
        start, hashes = (min(after, number), number), Hashes()
        for index in reversed(range(len(shown))[-OPEN_STRETCHES_MAX:]):
            each = shown[index]
            follows = each.last == after == number - 1 and each.fields == fields
            if follows and number - each.first < STRETCH_FRAMES_MAX:
                start, hashes = (
                    (each.after, each.first),
                    Hashes(each.news, each.times, each.views, each.words),
                )
                del shown[index]
                break
        if len(shown) < STRETCHES_MAX:
            news, times, views, words = hashes.after(frame)
            views = views if len(self._fields) <= FIELDS_MAX else ""
            shown.append(Stretch(*start, number, fields, news, times, views, words))

    def receipt(self, earlier: Receipt | None = None) -> Receipt:
        """With an `earlier` one of this seat, it is both. That one's set-up stands, as it was seen first."""
        base = earlier or self.heading
        assert base
        noted = max((len(each.fields) for each in self._shown), default=0)
        fields = tuple(dict.fromkeys([*base.fields, *self._fields[:noted]]))
        order = {path: index for index, path in enumerate(self._fields)}

        def marked(stretch: Stretch) -> Stretch:
            marks = ("01"[order.get(path, FIELDS_MAX) < len(stretch.fields)] for path in fields)
            return replace(stretch, fields="".join(marks).rstrip("0"))

        own_sent, own_shown = list(self._sent.values()), [marked(each) for each in self._shown]
        # What this keeper put in the earlier one may have grown, or been refused, since.
        sent = dict.fromkeys([*(each for each in base.sent if each not in self._given), *own_sent])
        shown = dict.fromkeys([*(each for each in base.shown if each not in self._given), *own_shown])
        others: set[object] = {*base.sent, *base.shown}
        self._given = {each for each in (*own_sent, *own_shown) if each in self._given or each not in others}
        return replace(
            base,
            sent=tuple(sent)[:SENT_MAX],
            fields=fields,
            shown=tuple(shown)[:STRETCHES_MAX],
            result=base.result or self._result,
        )
