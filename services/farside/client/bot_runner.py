"""Plays a kit bot's seats on a server. The bot gets the same `Turn` as it does offline."""

import asyncio
import secrets
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from farside.client.asynchronous import AsyncClient
from farside.client.types import (
    Frame,
    Match,
)
from farside.games.kit import Bot, Dice, Later, Turn
from farside.games.kit.bot import flaw_in
from farside.games.lab.bot_files import BadBot, bot_for
from farside.games.referee import Rulebook
from farside.games.registry import UnknownGame, UnknownVersion, rulebook
from farside.outcomes.names import with_names
from farside.runtime.refusals import Refusal

MATCHES_AT_ONCE_MAX = 100
MATCHES_LISTED_MAX = 1_000
POLL_S = 1.0

_FINAL = frozenset({"forbidden", "not_found", "unauthenticated", "bad_request"})
T = TypeVar("T")


class CannotPlay(Exception):
    """This bot can't play that match here. The message says why."""


class BotRunner:
    """`spec` names the bot as `--bots` does. `tell` gets a sentence for each start, end and fault."""

    def __init__(self, client: AsyncClient, spec: str, tell: Callable[[str], object]) -> None:
        self._client, self._spec, self._tell = client, spec, tell

    async def play_all(self, game: str | None = None) -> None:
        """Play every running match of the client's token, and each new one, until cancelled."""
        playing: dict[str, asyncio.Task[Frame]] = {}
        passed_over: set[str] = set()
        try:
            while True:
                for match_id in [match_id for match_id, task in playing.items() if task.done()]:
                    if error := playing.pop(match_id).exception():
                        passed_over.add(match_id)
                        self._tell(f"Leaving {match_id} alone. {error}")
                listed = await self._running(game)
                passed_over &= {match.match_id for match in listed} or passed_over
                for match in sorted(listed, key=lambda match: (not match.your_move, match.created_ms)):
                    is_new = match.match_id not in playing and match.match_id not in passed_over
                    can_play = match.seat is not None and match.status != "waiting"
                    if is_new and can_play and len(playing) < MATCHES_AT_ONCE_MAX:
                        playing[match.match_id] = asyncio.create_task(self.play(match.match_id))
                await asyncio.sleep(POLL_S)
        finally:
            for task in playing.values():
                task.cancel()
            await asyncio.gather(*playing.values(), return_exceptions=True)

    async def play(self, match_id: str) -> Frame:
        """Play one match to its end, and give the last frame. Raises CannotPlay or Refusal."""
        match = await self._client.wait_for_start(match_id)
        seat = self._seat_at(match)
        self._tell(f"Playing {match.game} in {match_id}, from seat {match.seat}.")
        complaint = None
        while True:
            try:
                last = await self._client.play_out(match_id, seat.choose, on_frame=seat.hear)
                break
            except Refusal as refusal:
                if refusal.code in _FINAL:
                    raise
                if refusal.code != complaint:
                    complaint = refusal.code
                    self._tell(f"Trying {match_id} again. {refusal.message}")
                await asyncio.sleep(POLL_S)
        assert last.result
        assert last.seat is not None
        result, seats = last.result, [f"Seat {seat}" for seat in range(len(match.players))]
        figures = f"rank {result.ranks[last.seat]} of {len(seats)}, score {result.scores[last.seat]}"
        words = with_names(f"{result.verdicts[last.seat]}. {result.reason}", seats)
        self._tell(f"Finished {match_id}: {figures}. {words}")
        return last

    async def _running(self, game: str | None) -> list[Match]:
        try:
            return await self._client.list_matches(mine=True, game=game, limit=MATCHES_LISTED_MAX)
        except Refusal as refusal:
            if refusal.code in _FINAL or refusal.code == "unknown_game":
                raise
            return []

    def _seat_at(self, match: Match) -> "_Seat":
        if match.seat is None:
            raise CannotPlay(f"This player has no seat in {match.match_id}.")
        try:
            rules = rulebook(match.game, match.rules_version)
            bot = bot_for(rules, self._spec)
        except (UnknownGame, UnknownVersion, BadBot) as error:
            raise CannotPlay(str(error)) from None
        try:
            return _Seat(rules, bot(), lambda fault: self._tell(f"In {match.match_id} the bot {fault}"))
        except Exception as error:
            raise CannotPlay(f"The bot can't be made with no arguments: {error!r}.") from error


class _Seat:
    def __init__(self, rules: Rulebook, bot: Bot[Any, Any], complain: Callable[[str], object]) -> None:
        self._rules, self._bot, self._complain = rules, bot, complain
        self._dice = Dice(secrets.token_bytes(32))
        self._news = asyncio.Event()

    def hear(self, frame: Frame) -> None:
        self._news.set()

    async def choose(self, frame: Frame) -> Any:
        """A bot that fails plays the game's default, as a hosted one does."""
        assert frame.seat is not None
        rules = self._rules
        view, offers = rules.read_view(frame.view), tuple(map(rules.read_offer, frame.offers))
        turn = Turn(frame.seat, view, offers, frame.awaited, rules.game.real_time, self._dice)
        self._news.clear()
        choice, fault = await _in_a_thread(lambda: self._think(turn))
        if fault:
            self._complain(fault)
            return rules.game.default(view, frame.seat, self._dice) if frame.awaited else None
        if not isinstance(choice, Later):
            return choice
        with suppress(TimeoutError):
            await asyncio.wait_for(self._news.wait(), choice.ms / 1000)
        return None if self._news.is_set() else choice.move

    def _think(self, turn: Turn[Any, Any]) -> tuple[Any, str | None]:
        try:
            choice = self._bot.choose(turn)
            return choice, flaw_in(choice, turn)
        except BaseException:
            return None, f"raised this:\n{traceback.format_exc().rstrip()}"


async def _in_a_thread(work: Callable[[], T]) -> T:
    """Thinking must stall neither the connection nor Ctrl-C, and Python waits for a pool's threads."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()
    threading.Thread(target=lambda: outcome.set_result(work()), daemon=True).start()
    return await asyncio.wrap_future(outcome)
