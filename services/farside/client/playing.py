"""Plays one seat to the end of its match."""

import asyncio
import inspect
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

from farside.client.matches import MatchCalls
from farside.client.types import (
    Frame,
)
from farside.runtime.refusals import Refusal

Chooser = Callable[[Frame], Any]

# What a good move can meet when the match has gone on since its frame.
OVERTAKEN = frozenset({"conflict", "not_your_turn", "illegal_move", "match_over", "paused"})


class PlayingCalls(MatchCalls):
    async def play_out(
        self, match_id: str, choose: Chooser, *, on_frame: Callable[[Frame], object] | None = None
    ) -> Frame:
        """Play the caller's seat to the end, and return the last frame.

        `choose` gets the latest frame whenever there is news and something on offer. It gives a move, or
        None to pass, and may be async. `on_frame` gets every frame.
        """
        # Holds only the newest frame: a slow chooser shouldn't answer old news.
        latest: asyncio.Queue[Frame] = asyncio.Queue(maxsize=1)

        async def follow() -> Frame:
            async with aclosing(self.watch(match_id)) as frames:
                async for frame in frames:
                    if frame.seat is None:
                        raise Refusal("forbidden", "You have no seat in this match.")
                    if on_frame:
                        await _outcome(on_frame(frame))
                    if latest.full():
                        latest.get_nowait()
                    latest.put_nowait(frame)
            return frame

        async def answer() -> None:
            used = -1
            while True:
                frame = await latest.get()
                if not frame.offers or frame.move_number <= used:
                    continue
                move = await _outcome(choose(frame))
                if move is not None and await self._played(match_id, frame, move):
                    used = frame.move_number

        following, answering = asyncio.create_task(follow()), asyncio.create_task(answer())
        try:
            await asyncio.wait((following, answering), return_when=asyncio.FIRST_COMPLETED)
            if answering.done():
                answering.result()
            return following.result()
        finally:
            following.cancel()
            answering.cancel()
            await asyncio.gather(following, answering, return_exceptions=True)

    async def _played(self, match_id: str, frame: Frame, move: Any) -> bool:
        try:
            await self.play(match_id, frame.move_number, move)
        except Refusal as refusal:
            if refusal.code not in OVERTAKEN or (await self.get_frame(match_id)).frame == frame.frame:
                raise
            return False
        return True


async def _outcome(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
