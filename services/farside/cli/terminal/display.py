"""One match's frames as text: in the game's own words if it is installed here, else from the bare JSON."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from farside.cli.terminal import results
from farside.cli.terminal.text import duration, in_words, say, say_item
from farside.client import Frame, Match
from farside.client.offers import is_choice
from farside.client.results import Move
from farside.games.kit import EVERYTHING, PUBLIC, with_names
from farside.games.referee import Rulebook
from farside.games.registry import rulebook
from farside.outcomes import clocks
from farside.outcomes.sides import seats_by_side
from farside.runtime.sanitize import one_line
from farside.text import listed


def seat_names(match: Match) -> list[str]:
    return told_apart([one_line(player.name or player.player_id) for player in match.players])


def told_apart(names: list[str]) -> list[str]:
    """Namesakes, such as two bots, are told apart by their seats."""
    return [f"{name} #{seat + 1}" if names.count(name) > 1 else name for seat, name in enumerate(names)]


class Display:
    def __init__(self, match: Match, *, sees_everything: bool = False) -> None:
        self.match = match
        self.names = seat_names(match)
        self._onlooker = EVERYTHING if sees_everything else PUBLIC
        self._rules: Rulebook | None = None
        # Whatever is wrong with the local copy of a game, the server's match can still be played.
        with suppress(Exception):
            self._rules = rulebook(match.game, match.rules_version)

    def show_heading(self) -> None:
        match = self.match
        say(
            f"{self._rules.game.title if self._rules else match.game}, match {one_line(match.match_id)}",
            bold=True,
        )
        seats = (f"{s} {name}{' (you)' * (s == match.seat)}" for s, name in enumerate(self.names))
        say(f"Seats: {', '.join(seats)}")
        if sides := seats_by_side(match.sides):
            say(f"Sides: {' against '.join(listed([self.names[seat] for seat in side]) for side in sides)}")
        if match.status != "finished" and match.seat is not None and (limit := self.timeouts_to_resign):
            say(clocks.rule(limit))
        if match.rated or match.unrated_reason:
            say(one_line(match.unrated_reason) or "The match is rated.")
        if match.casters:
            say(f"Casters, who see every secret: {', '.join(one_line(c.name) for c in match.casters)}")
        if match.delay_s:
            say(f"Spectators see everything {match.delay_s:g} s late.")
        if match.seed_hash:
            say(f"Seed hash: {match.seed_hash}")
        if match.setup_hash:
            say(f"Set-up hash: {one_line(match.setup_hash)}")
        if match.status == "held":
            say(f"The match is held until the server's admin frees it. {one_line(match.held_reason)}")

    @property
    def timeouts_to_resign(self) -> int | None:
        """None if the match has no clock."""
        clock = self.match.clock
        if clock and (clock.per_move_s or clock.days_per_move or clock.bank_s):
            return clock.timeouts_to_resign or clocks.TIMEOUTS_TO_RESIGN
        return None

    def news(self, frame: Frame) -> list[str]:
        return [one_line(with_names(sentence, self.names)) for sentence in frame.log]

    def show_news(self, frame: Frame) -> None:
        for sentence in self.news(frame):
            say_item(sentence)

    def show_picture(self, frame: Frame) -> None:
        viewer = self._onlooker if frame.seat is None else frame.seat
        drawn = self._by_the_game(lambda rules: rules.game.picture(rules.read_view(frame.view), viewer))
        say(f"\n{(drawn or _plain_picture(frame.view)).rstrip()}\n")

    def label(self, frame: Frame, offer: Move) -> str:
        """A whole move, or an offer with dots for its open fields."""

        def write(rules: Rulebook) -> str:
            view, read = rules.read_view(frame.view), rules.read_offer(offer)
            if not any(map(is_choice, offer.values())):
                return rules.game.label(view, read)
            caption = rules.game.caption(view, read)
            return f"{caption} ..." if caption else ""

        return one_line(self._by_the_game(write) or _plain_label(offer))

    def turn(self, frame: Frame) -> str:
        if frame.ready_check:
            return (
                f"Waiting for {', '.join(self.names[seat] for seat in frame.ready_check.seats)} to be ready."
            )
        if frame.paused:
            return "The match is paused."
        others = ", ".join(self.names[seat] for seat in frame.waiting_for if seat != frame.seat)
        if frame.awaited:
            return f"Your move. Also waiting for {others}." if others else "Your move."
        return f"Waiting for {others}." if others else ""

    def times(self, frame: Frame, elapsed_ms: float = 0) -> str:
        """Clocks and timers, `elapsed_ms` after the frame came."""
        elapsed_ms = 0 if frame.paused else elapsed_ms
        faces = [
            f"{name} {duration(face.left_ms - elapsed_ms * face.running)}{' (running)' * face.running}"
            for name, face in zip(self.names, frame.clocks, strict=False)
        ]
        labelled = ((self._timer_label(timer), ms) for timer, ms in frame.timers.items())
        timers = [f"{label} {duration(ms - elapsed_ms)}" for label, ms in labelled if label]
        remarks = [
            f"{name} ({one_line(said)})"
            for name, said in zip(self.names, frame.remarks, strict=False)
            if said
        ]
        parts = (("Clocks", faces), ("Timers", timers), ("Note", remarks))
        return " ".join(f"{title}: {', '.join(each)}." for title, each in parts if each)

    def _timer_label(self, timer: str) -> str:
        label = self._by_the_game(lambda rules: rules.game.timer_label(timer) or "")
        return one_line(in_words(timer) if label is None else label)

    def show_standing(self, frame: Frame) -> None:
        """The result, or else whose move it is and the clocks."""
        if frame.result:
            seat = frame.seat if frame.seat == self.match.seat else None
            say(f"The match is over. {results.summary(frame.result, self.names, seat)}", bold=True)
            say("\n".join(results.rows(frame.result, self.names)))
        elif line := f"{self.turn(frame)} {self.times(frame)}".strip():
            say(line, bold=frame.awaited)

    def _by_the_game(self, write: Callable[[Rulebook], str]) -> str | None:
        if self._rules:
            with suppress(Exception):
                return with_names(write(self._rules), self.names)
        return None


def plain_value(value: Any) -> str:
    return one_line(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _plain_picture(view: Any) -> str:
    if not isinstance(view, dict):
        return plain_value(view)
    return "\n".join(f"{in_words(name)}: {plain_value(value)}" for name, value in view.items())


def _plain_label(offer: Move) -> str:
    kind = in_words(offer["kind"]).capitalize()
    fields = ", ".join(
        f"{in_words(name)} {'...' if is_choice(value) else plain_value(value)}"
        for name, value in offer.items()
        if name != "kind"
    )
    return f"{kind}: {fields}" if fields else kind
