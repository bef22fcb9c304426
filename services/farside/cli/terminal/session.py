"""A person's time in their seat: news comes in on one task, while another takes their answers."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing
from functools import partial

from farside.cli.terminal.display import Display
from farside.cli.terminal.keyboard import Keyboard, UserQuit, as_number, is_interactive
from farside.cli.terminal.menu import Menu
from farside.cli.terminal.questions import BackedOut, Questions, is_on_offer, show_numbered
from farside.cli.terminal.text import say
from farside.client import AsyncClient, Frame, Refusal
from farside.client.playing import OVERTAKEN
from farside.client.results import Move
from farside.runtime.sanitize import one_line

HELP = "Type a move's number, or: look (show the table), hint, resign, quit (leave, and come back later)."
LAPSED = "The match has moved on, and that is no longer on offer. Nothing was played."


class PlaySession:
    def __init__(self, client: AsyncClient, display: Display, on_contact: Callable[[], None]) -> None:
        self._client = client
        self._display = display
        self._on_contact = on_contact
        self._match_id = display.match.match_id
        self._menu = Menu(display.label)
        self._frame: Frame | None = None
        self._frame_came = 0.0
        self._news = asyncio.Event()
        self._turn_shown = ""
        self._busy = True
        """The user is past the menu, or hasn't seen it yet, so news mustn't bring up another."""
        self._choosing_for: int | None = None
        """The move number that open questions are about."""

    def status(self) -> str:
        if self._frame is None:
            return ""
        times = self._display.times(self._frame, 1000 * (time.monotonic() - self._frame_came))
        return f"{self._display.turn(self._frame)} {times}".strip()

    async def run(self, keyboard: Keyboard) -> None:
        """Returns at the end of the match. Raises Left if the user goes before that."""
        following, answering = asyncio.create_task(self._follow()), asyncio.create_task(self._ask(keyboard))
        try:
            await asyncio.wait((following, answering), return_when=asyncio.FIRST_COMPLETED)
            (following if following.done() or self._is_over else answering).result()
        finally:
            following.cancel()
            answering.cancel()
            await asyncio.gather(following, answering, return_exceptions=True)

    @property
    def has_resigned(self) -> bool:
        return bool(self._frame and self._frame.seat in self._frame.resigned)

    @property
    def _is_over(self) -> bool:
        return bool(self._frame and self._frame.result)

    async def _follow(self) -> None:
        async with aclosing(self._client.watch(self._match_id, refresh=True)) as frames:
            async for frame in frames:
                self._on_contact()
                before, self._frame, self._frame_came = self._frame, frame, time.monotonic()
                self._display.show_news(frame)
                if frame.warning not in ("", before and before.warning):
                    say(one_line(frame.warning), bold=True)
                if frame.result:
                    self._display.show_picture(frame)
                    self._display.show_standing(frame)
                elif self._choosing_for not in (None, frame.move_number):
                    self._choosing_for = None
                    say("The chance for this move has passed. An empty line goes back.", bold=True)
                elif not self._busy:
                    self._show_changes(frame)
                self._news.set()

    async def _frame_that(self, holds: Callable[[Frame], object]) -> Frame:
        """Never returns once the match is over: `run` then ends."""
        while self._frame is None or self._frame.result or not holds(self._frame):
            self._news.clear()
            await self._news.wait()
        return self._frame

    async def _latest(self) -> Frame:
        return await self._frame_that(lambda frame: True)

    def _show_changes(self, frame: Frame) -> None:
        if self._menu.update(frame) and frame.offers:
            self._show_table(frame, picture=True)
        elif self._display.turn(frame) != self._turn_shown:
            self._show_table(frame, picture=frame.awaited)

    def _show_table(self, frame: Frame, *, picture: bool) -> None:
        if picture:
            self._display.show_picture(frame)
        self._display.show_standing(frame)
        self._turn_shown = self._display.turn(frame)
        if frame.offers:
            if not frame.awaited:
                say("You may:")
            show_numbered({number: line.label for number, line in self._menu.lines.items()})

    async def _ask(self, keyboard: Keyboard) -> None:
        say(HELP)
        picture = True
        while True:
            frame = await self._latest()
            self._menu.restart()
            self._menu.update(frame)
            self._show_table(frame, picture=picture)
            self._busy = False
            try:
                picture = await self._act(keyboard, await self._next_answer(keyboard))
            except BackedOut:
                picture = False
            except Refusal as refusal:
                if refusal.code in ("unavailable", "unauthenticated"):
                    raise
                outcome = "" if refusal.code == "conflict" else " Nothing was played."
                say(one_line(refusal.message) + outcome, bold=True)
                picture = refusal.code in OVERTAKEN

    async def _next_answer(self, keyboard: Keyboard) -> str:
        while not (answer := (await keyboard.read("> ")).lower()):
            pass
        if as_number(answer) is not None and not is_interactive():
            # A script's lines are all there at once, so each waits for its menu.
            await self._frame_that(lambda frame: frame.offers)
        self._busy = True
        return answer

    async def _act(self, keyboard: Keyboard, answer: str) -> bool:
        """Whether the picture should be shown afterwards."""
        if answer in ("q", "quit", "exit"):
            raise UserQuit
        if answer in ("l", "look"):
            return True
        if answer in ("r", "resign"):
            await self._resign(keyboard)
        elif answer == "hint":
            return await self._hint(keyboard)
        elif (number := as_number(answer)) is None:
            say(HELP)
        elif number in self._menu.lines:
            return await self._move(keyboard, number)
        elif self._menu.has_lapsed(number):
            say(LAPSED, bold=True)
        else:
            say(f"There is no move {number} in the menu." if self._menu.lines else "You have no move now.")
        return False

    async def _move(self, keyboard: Keyboard, number: int) -> bool:
        seen = await self._latest()
        questions = Questions(keyboard, partial(self._display.label, seen))
        self._choosing_for = seen.move_number
        try:
            move = await questions.whole_move(self._menu.lines[number].offers)
        finally:
            self._choosing_for = None
        return await self._play(seen, move)

    async def _hint(self, keyboard: Keyboard) -> bool:
        seen, hint = await self._latest(), await self._client.hint(self._match_id)
        say(f"The expert would choose: {self._display.label(seen, hint.move)}\nType yes to play that.")
        answer = (await keyboard.read("play it?> ")).lower()
        return answer in ("y", "yes") and await self._play(seen, hint.move)

    async def _play(self, seen: Frame, move: Move) -> bool:
        now = await self._latest()
        label = self._display.label(seen, move)
        if now.move_number != seen.move_number or not is_on_offer(move, now.offers):
            say(LAPSED, bold=True)
            return True
        say(f"You choose: {label}")
        await self._client.play(self._match_id, seen.move_number, move)
        self._on_contact()
        return bool((await self._frame_that(lambda frame: frame.move_number > seen.move_number)).offers)

    async def _resign(self, keyboard: Keyboard) -> None:
        say("If you resign, you are out for good, and behind any rival who stays. Type yes to resign.")
        if (await keyboard.read("resign?> ")).lower() in ("y", "yes"):
            await self._client.resign(self._match_id)
            await self._frame_that(lambda frame: frame.seat in frame.resigned)
            say("Stay to watch them, or type quit.")
