"""The calls of gateway.proto: creating, playing, watching and replaying matches."""

import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from farside.client.base import Backoff, method_named
from farside.client.receipts import ReceiptCalls
from farside.client.results import typed
from farside.client.types import (
    Analysis,
    Clock,
    Frame,
    Game,
    Guest,
    Match,
    MatchSettings,
    MoveHint,
    NewMatch,
    OptionsCheck,
    Player,
    ReplayFrame,
    ReplayPage,
    ReplayPart,
    Verification,
)
from farside.runtime.refusals import Refusal

LIST_PAGE_MAX = 200
START_POLL_S = 0.25
ANALYSIS_POLL_S = 0.5


class MatchCalls(ReceiptCalls):
    async def create_guest(self, name: str) -> Guest:
        """Become a new player. The client uses the new token from now on."""
        guest = typed(await self.call("CreateGuest", name=name), Guest)
        self.token = guest.token
        return guest

    async def get_me(self) -> Player:
        return typed(await self.call("GetMe"), Player)

    async def list_games(self) -> list[Game]:
        return typed((await self.call("ListGames"))["games"], list[Game])

    async def check_options(self, game: str, seats: int, options: Mapping[str, Any]) -> OptionsCheck:
        return typed(await self.call("CheckOptions", game=game, seats=seats, options=options), OptionsCheck)

    async def create_match(
        self,
        game: str,
        players: Sequence[str],
        *,
        options: Mapping[str, Any] | None = None,
        clock: Clock | Mapping[str, float] | None = None,
        private: bool = False,
        delay_s: float = 0,
        casters: Sequence[str] = (),
        bot_pace_ms: int = 0,
        settings: MatchSettings | Mapping[str, Any] | None = None,
        request_id: str | None = None,
        open_table: bool = False,
    ) -> NewMatch:
        """`players` are in seat order: ids, "bot:NAME", or "open" for an invited player.

        With `open_table`, the lobby lists it for anyone to join. `wait_for_start` keeps it listed.
        """
        answer = await self.call(
            "CreateMatch",
            game=game,
            players=players,
            options=options,
            clock=clock,
            private=private,
            delay_s=delay_s,
            casters=casters,
            bot_pace_ms=bot_pace_ms,
            settings=settings,
            request_id=request_id,
            open_table=open_table or None,
        )
        return typed(answer, NewMatch)

    async def join_match(self, invitation: str, *, seat: int | None = None) -> Match:
        """In a game of partners, the `seat` chooses the side: see the match's `sides`."""
        return typed(await self.call("JoinMatch", invitation=invitation, seat=seat), Match)

    async def list_matches(
        self,
        *,
        status: str = "running",
        mine: bool = False,
        game: str | None = None,
        player_id: str | None = None,
        limit: int = 50,
    ) -> list[Match]:
        """The newest `limit` matches, from as many pages as that takes."""
        filters: dict[str, Any] = {"status": status, "mine": mine, "game": game, "player_id": player_id}
        return typed(
            await self._paged("ListMatches", "matches", limit, LIST_PAGE_MAX, **filters), list[Match]
        )

    async def get_match(self, match_id: str) -> Match:
        return typed(await self.call("GetMatch", match_id=match_id), Match)

    async def wait_for_start(self, match_id: str) -> Match:
        """The match, once every invited player has joined. If it is cancelled, the Refusal says why."""
        while (match := await self.get_match(match_id)).status == "waiting":  # noqa: ASYNC110
            await asyncio.sleep(START_POLL_S)
        if match.cancellation:
            raise Refusal("not_found", match.cancellation.message)
        return match

    async def get_frame(self, match_id: str) -> Frame:
        return typed(await self.call("GetFrame", match_id=match_id), Frame)

    async def watch(
        self, match_id: str, after_frame: int = 0, *, refresh: bool = False, says_ready: bool = False
    ) -> AsyncGenerator[Frame, None]:
        """The caller's frames, through to the one with the result. It waits for invited players.

        Every event after `after_frame` comes once. The first frame, and the first after a break, is current
        and holds all that was missed. With `refresh`, a break in which nothing happened repeats the last
        frame, with no events and fresh clocks. Without `says_ready`, watching counts as `ready`.
        """
        method, backoff = method_named("Watch", streams=True), Backoff(self)
        # A delayed spectator's first frame can be number 0.
        seen = after_frame or -1
        while True:
            request = {"match_id": match_id, "after_frame": max(seen, 0)} | (
                {"says_ready": True} if says_ready else {}
            )
            try:
                async with aclosing(self._open_stream(method, request)) as items:
                    async for item in items:
                        frame = typed(item, Frame)
                        backoff.reset()
                        if frame.frame > seen or (refresh and frame.frame == seen):
                            seen = frame.frame
                            yield frame
                        if frame.result:
                            return
                raise Refusal("unavailable", "The stream ended before the match did.")
            except Refusal as refusal:
                if refusal.code == "not_started":
                    backoff.reset()
                    await asyncio.sleep(START_POLL_S)
                else:
                    await backoff.wait_or_raise(refusal)

    async def play(self, match_id: str, move_number: int, move: Any) -> None:
        """Returns once the move is on disk. `move` is plain JSON, or one of the game's own structs."""
        await self.call("Play", match_id=match_id, move_number=move_number, move=move)

    async def ask_for_ready_checks(self) -> None:
        """For the next hour, each real-time match that seats the caller waits up to a minute for `ready`."""
        await self.call("AskForReadyChecks")

    async def ready(self, match_id: str) -> None:
        await self.call("Ready", match_id=match_id)

    async def hint(self, match_id: str) -> MoveHint:
        """What the expert would play now. It is given only against hosted bots, in unrated play."""
        return typed(await self.call("GetHint", match_id=match_id), MoveHint)

    async def why_not(self, match_id: str, move: Any) -> str:
        """Why the move would be refused now, or "" if it is offered. It plays nothing."""
        return str((await self.call("WhyNot", match_id=match_id, move=move))["reason"])

    async def history(self, match_id: str, after_frame: int = 0, *, limit: int = 100) -> list[Frame]:
        """A page of the caller's own earlier frames, also while the match runs."""
        answer = await self.call("ListFrames", match_id=match_id, after_frame=after_frame, limit=limit)
        return [typed(frame, Frame) for frame in answer["frames"]]

    async def resign(self, match_id: str) -> None:
        await self.call("Resign", match_id=match_id)

    async def replay_page(
        self, match_id: str, viewer: int | str = "public", *, step: int = 1, limit: int = 100
    ) -> ReplayPage:
        """Frames of a finished match, from the one that `viewer` had at `step`."""
        answer = await self.call("Replay", match_id=match_id, viewer=str(viewer), step=step, limit=limit)
        return typed(answer, ReplayPage)

    async def replay_part(self, match_id: str, viewer: int | str = "public", part: int = 0) -> ReplayPart:
        """Fifty steps of a finished match, with its result as it was played. Part 0 begins at step 1."""
        answer = await self.call("GetReplayPart", match_id=match_id, viewer=str(viewer), part=part)
        return typed(answer, ReplayPart)

    async def replay(self, match_id: str, viewer: int | str = "public") -> AsyncGenerator[ReplayFrame, None]:
        """Every frame of a finished match, as a seat, the "public" or "everything" saw it."""
        step = 1
        while step:
            page = await self.replay_page(match_id, viewer, step=step)
            for frame in page.frames:
                yield frame
            step = page.next_step

    async def analysis(self, match_id: str, *, wait: bool = True) -> Analysis:
        """A bot's estimates of each seat's chances. Without `wait`, it may be unfinished."""
        while True:
            analysis = typed(await self.call("GetAnalysis", match_id=match_id), Analysis)
            if not wait or analysis.status in ("done", "none"):
                return analysis
            await asyncio.sleep(ANALYSIS_POLL_S)

    async def export(self, match_id: str) -> list[str]:
        """The lines of a finished match's file, without their line ends."""
        lines: list[str] = []
        offset = 0
        while True:
            page = await self.call("Export", match_id=match_id, offset=offset)
            lines += page["lines"]
            if not (offset := page["next_offset"]):
                return lines

    async def cancel_match(self, match_id: str, *, invitation: str = "") -> Match:
        """Withdraw, decline or leave a match that waits for its players."""
        return typed(await self.call("CancelMatch", match_id=match_id, invitation=invitation), Match)

    async def verify(self, match_id: str, *, seed_hash: str = "") -> Verification:
        """Has the server decide every move again. `seed_hash` is the match's, if you saved it during play."""
        return typed(await self.call("Verify", match_id=match_id, seed_hash=seed_hash), Verification)

    async def rematch(self, match_id: str, *, bot_pace_ms: int = 0, rematch_id: str = "") -> Match:
        """Offer a finished match's rematch, or agree to it. With `rematch_id`, agree only to that offer."""
        fields = {"match_id": match_id, "bot_pace_ms": bot_pace_ms, "rematch_id": rematch_id or None}
        return typed(await self.call("Rematch", **fields), Match)

    async def get_rematch(self, match_id: str) -> Match | None:
        """The latest that was offered, if any. Its status may be "cancelled"."""
        answer = await self.call("GetRematch", match_id=match_id)
        found = answer["rematch"] or answer["cancelled"]
        return typed(found, Match) if found else None
