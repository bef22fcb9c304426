"""Holds a match file against players' receipts, and works out how much of the match they cover."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from farside.games.lab.difference import first_difference
from farside.games.match_file import BadMatchFile, MatchFile, Uncheckable
from farside.games.referee import Frame, Match, frame_of
from farside.games.referee.entry import AnyEntry, bit
from farside.games.referee.rulebook import to_json
from farside.outcomes.facts import RULED
from farside.receipts.receipt import Receipt, Sent, ShownResult, Stretch
from farside.receipts.shown import Hashes, with_only


class Coverage(Struct):
    """What one seat's receipts show. Lines are those of the match file."""

    seat: int
    frames: int
    frames_told: int
    """Those whose events the receipts have, though they may have come late and together."""
    frames_seen: int
    """Those whose views they have too."""
    saw_end: bool
    moves: int
    unsent_lines: list[int]
    """The seat's moves that no receipt sent."""
    unsent_resignation_line: int | None
    timeout_lines: list[int]
    unanswered: list[int | None]
    """The numbers of moves that were sent, never answered and not played. A resignation has none."""
    in_play: bool
    published: bool
    views_checked: bool
    words_agree: bool
    ruled: bool
    """Whether the result that the seat was shown was a director's."""
    names: tuple[str, ...]

    @property
    def is_whole(self) -> bool:
        sent_all = not self.unsent_lines and not self.unsent_resignation_line
        return sent_all and self.frames_told == self.frames and self.in_play and self.views_checked


def check_header(file: MatchFile, receipt: Receipt) -> None:
    terms, noted, line = file.header.terms, receipt.setup, file.header_line
    if noted.match_id != terms.match_id:
        raise Uncheckable(f"is of match {terms.match_id}, but the receipt is of {noted.match_id}.", line)
    if found := first_difference(_plain(terms), _plain(noted)):
        message = f"at `{found.field}` the file has {found.one}, but the receipt has {found.other}."
        raise BadMatchFile(f"has another set-up than the one that was played: {message}", line)
    if receipt.setup_hash not in ("", terms.hash):
        message = f"has a set-up whose hash is {terms.hash}, but the server published {receipt.setup_hash}."
        raise BadMatchFile(message, line)
    # A player may take any new name, even a rival's. Only an exchange is taken for a change to the file.
    changed = {
        old: new.name for old, new in zip(receipt.names, file.header.players, strict=True) if old != new.name
    }
    for old, new in changed.items():
        if _leads_back(old, changed):
            seat = receipt.names.index(old)
            raise BadMatchFile(f"has the names swapped: seat {seat} was {old!r}, not {new!r}.", line)


def _leads_back(start: str, changed: dict[str, str]) -> bool:
    name = start
    return any((name := changed.get(name, "")) == start for _ in changed)


class SeatRecord:
    """One seat's frames and commands, as the file and the rules give them."""

    def __init__(self, seat: int, match: Match) -> None:
        self._seat, self._match = seat, match
        self._frames: list[Frame] = []
        self._lines: list[int] = []
        """Of each frame."""
        self._commands: list[tuple[int, AnyEntry]] = []

    def add(self, line: int, entry: AnyEntry) -> None:
        """The match must stand just after the entry."""
        if entry.told & bit(self._seat):
            self._frames.append(frame_of(self._match, self._seat, [entry]))
            self._lines.append(line)
        if entry.seat == self._seat:
            self._commands.append((line, entry))

    def hold_against(self, receipts: Sequence[Receipt]) -> Coverage:
        """Raises BadMatchFile. Receipts from several devices add up."""
        own = [receipt for receipt in receipts if receipt.seat == self._seat]
        moves = {entry.number: (line, entry) for line, entry in self._commands if entry.command == "move"}
        sent = [each for receipt in own for each in receipt.sent]
        played = {each.number for each in sent if self._was_played(each, moves)}
        shown = sorted(
            ((each, receipt) for receipt in own for each in receipt.shown), key=lambda at: at[0].last
        )
        agreements = [self._check_stretch(stretch, receipt.fields_of(stretch)) for stretch, receipt in shown]
        results = [receipt.result for receipt in own if receipt.result]
        for result in results:
            self._check_result(result)
        resigned = (line for line, entry in self._commands if entry.command == "resign" and not entry.cause)
        return Coverage(
            self._seat,
            len(self._frames),
            len({number for each, _ in shown for number in range(each.after, each.last)}),
            len({number for each, _ in shown for number in range(each.first, each.last + 1)}),
            bool(results),
            len(moves),
            [line for number, (line, _) in moves.items() if number not in played],
            None if None in played else next(resigned, None),
            [line for line, entry in self._commands if entry.command == "timeout"],
            list(dict.fromkeys(each.number for each in sent if each.number not in played)),
            any(receipt.in_play for receipt in own),
            any(receipt.setup_hash for receipt in own),
            all(each.views for each, _ in shown),
            all(agreements),
            any(result.cause in RULED for result in results),
            own[0].names,
        )

    def _was_played(self, sent: Sent, moves: dict[int | None, tuple[int, AnyEntry]]) -> bool:
        """One that the server answered must have been."""
        seat = self._seat
        if sent.number is None:
            # Resigning is also answered for a seat that has left in some other way.
            if sent.answered and seat not in self._match.position.resigned:
                raise BadMatchFile(f"The file lacks seat {seat}'s resignation, which the server accepted.")
            return seat in self._match.position.resigned
        line, entry = moves.get(sent.number, (None, None))
        try:
            same = entry is not None and self._match.rules.moves.decode(sent.move) == entry.move
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            same = False
        if same or not sent.answered:
            return same
        if entry is None:
            raise BadMatchFile(
                f"The file lacks seat {seat}'s move number {sent.number}, "
                f"which the server accepted: {sent.move}"
            )
        message = f"has seat {seat} play {to_json(entry.move).decode()}, but the move sent was {sent.move}."
        raise BadMatchFile(message, line)

    def _check_stretch(self, stretch: Stretch, fields: set[str]) -> bool:
        """Gives whether the words agree too, which they needn't."""
        frames, seat = self._frames, self._seat
        if stretch.last > len(frames):
            raise BadMatchFile(
                f"The file ends too soon: it has {len(frames)} frames for seat {seat}, "
                f"who was shown frame {stretch.last}."
            )
        hashes, after = Hashes(), stretch.after
        for number in range(stretch.first, stretch.last + 1):
            news, frame = frames[after:number], _plain(frames[number - 1])
            frame["events"] = [event for each in news for event in each.events]
            frame["log"] = [sentence for each in news for sentence in each.log]
            frame["view"] = with_only(fields, frame["view"])
            hashes, after = hashes.after(frame), number
        for what, noted, actual in (
            ("events", stretch.news, hashes.news),
            ("times", stretch.times, hashes.times),
            ("views", stretch.views or hashes.views, hashes.views),
        ):
            if noted != actual:
                first, last = (
                    self._lines[min(stretch.after, stretch.first - 1)],
                    self._lines[stretch.last - 1],
                )
                where = f"line {last}" if first == last else f"lines {first} to {last}"
                raise BadMatchFile(
                    f"The file isn't what seat {seat} was shown: the {what} differ in {where}."
                )
        return stretch.words == hashes.words

    def _check_result(self, shown: ShownResult) -> None:
        # A ruling is laid over the last frame, and is no part of the record. So is an event's tie-break.
        names = ["ending"]
        if shown.cause not in RULED:
            names += [
                "scores",
                *["ranks"] * (not shown.tie_break),
                *["cause", "outcomes"] * bool(shown.cause),
            ]
        one, other = (
            {name: _plain(getattr(each, name)) for name in names} for each in (self._match.report(), shown)
        )
        if found := first_difference(one, other):
            message = f"at `{found.field}` it has {found.one}, but seat {self._seat} was shown {found.other}."
            raise BadMatchFile(f"has another ending than the one that was played: {message}", self._lines[-1])


def _plain(value: Any) -> Any:
    return msgspec.json.decode(to_json(value))
