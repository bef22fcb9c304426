"""Keeps a receipt of each match that the client plays, from the calls and frames that pass through it."""

from collections import OrderedDict
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import cached_property
from typing import Any

from farside.client.base import BaseClient, method_named, plain_request
from farside.client.transports import Plain
from farside.receipts import receipt as receipt_file
from farside.receipts.keeper import Keeper
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal

RECEIPTS_MAX = 256

# After any other refusal, an earlier attempt may still have been played.
_NOT_PLAYED = frozenset(
    {"illegal_move", "not_your_turn", "conflict", "match_over", "paused", "bad_request", "too_large"}
    | {"too_many", "forbidden", "not_found", "not_started"}
)


class ReceiptCalls(BaseClient):
    @cached_property
    def _keepers(self) -> OrderedDict[str, dict[str | None, Keeper]]:
        """By match, and then by token, as one client may play several seats."""
        return OrderedDict()

    async def receipt(self, match_id: str, *, earlier: str = "") -> str:
        """The text of this client's receipt, for `farside verify --receipt`. It can be taken at any time.

        To carry one on after a restart, give the `earlier` text.
        """
        keepers = self._keepers.get(match_id, {})
        if self.token in keepers and not keepers[self.token].heading:
            await self.call("GetMatch", match_id=match_id)
        seats = {token: keeper.heading.seat for token, keeper in keepers.items() if keeper.heading}
        if not seats:
            raise Refusal(
                "not_found", f"This client hasn't played in {match_id[:70]!r}, so it has no receipt."
            )
        seat = seats.get(self.token, [*seats.values()][-1])
        try:
            whole = receipt_file.read(earlier) if earlier else None
        except receipt_file.BadReceipt as error:
            raise Refusal("bad_request", f"The earlier receipt can't be read. {error}") from None
        if whole and (whole.setup.match_id, whole.seat) != (match_id, seat):
            raise Refusal("bad_request", "The earlier receipt is of another match or another seat.")
        for token in (token for token in seats if seats[token] == seat):
            whole = keepers[token].receipt(whole)
        assert whole
        return receipt_file.write(whole)

    async def call(self, name: str, /, **fields: Any) -> Plain:
        """Call a method by its name in the protos, with the API's JSON in and out."""
        if name in ("Play", "Resign"):
            return await self._send(name, plain_request(method_named(name, streams=False), fields))
        token = self.token
        answer = await super().call(name, **fields)
        if name in ("GetMatch", "JoinMatch") and token == self.token:
            self._note_match(token, answer)
        elif name == "GetFrame" and token == self.token:
            await self._note_frame(token, fields["match_id"], answer, None)
        return answer

    async def _send(self, name: str, request: Plain) -> Plain:
        token, match_id, number = self.token, request.get("match_id"), request.get("move_number")
        if type(match_id) is not str or (name == "Play" and type(number) is not int):
            return await super().call(name, **request)
        keeper, sent = self._keeper(token, match_id), (number, request.get("move"))
        keeper.note_sent(*sent, answered=False)
        try:
            answer = await super().call(name, **request)
        except Refusal as refusal:
            if refusal.code in _NOT_PLAYED:
                keeper.note_refused(*sent)
            raise
        keeper.note_sent(*sent, answered=True)
        await self._ask_for_heading(token, match_id, keeper)
        return answer

    def _open_stream(self, method: Method, request: Plain) -> AsyncGenerator[Plain, None]:
        items = super()._open_stream(method, request)
        return self._noted(self.token, request, items) if method.name == "Watch" else items

    async def _noted(
        self, token: str | None, request: Plain, frames: AsyncGenerator[Plain, None]
    ) -> AsyncGenerator[Plain, None]:
        after = request.get("after_frame", 0)
        async with aclosing(frames):
            async for frame in frames:
                await self._note_frame(token, request["match_id"], frame, after)
                after = frame["frame"]
                yield frame

    async def _note_frame(self, token: str | None, match_id: str, frame: Plain, after: int | None) -> None:
        """With no `after`, it is a look at the latest frame, which holds only its own events."""
        # Looking at a match that is over isn't playing it.
        if frame["seat"] is None or (frame["result"] and match_id not in self._keepers):
            return
        keeper = self._keeper(token, match_id)
        if after is not None:
            keeper.note_frame(frame, after)
        elif not keeper.has_seen(frame["frame"]):
            keeper.note_frame(frame, frame["frame"] - 1)
        await self._ask_for_heading(token, match_id, keeper)

    async def _ask_for_heading(self, token: str | None, match_id: str, keeper: Keeper) -> None:
        """One attempt, as play mustn't wait for it. The next frame brings another."""
        if keeper.heading is None and token == self.token:
            with suppress(Refusal):
                method = method_named("GetMatch", streams=False)
                self._note_match(token, await self._attempt(method, {"match_id": match_id}))

    def _note_match(self, token: str | None, match: Plain) -> None:
        has_played = token in self._keepers.get(match["match_id"], ())
        if match["seat"] is not None and (
            match["status"] in ("running", "held") or (has_played and match["result"])
        ):
            self._keeper(token, match["match_id"]).note_match(match)

    def _keeper(self, token: str | None, match_id: str) -> Keeper:
        keepers = self._keepers.setdefault(match_id, {})
        self._keepers.move_to_end(match_id)
        if len(self._keepers) > RECEIPTS_MAX:
            self._keepers.popitem(last=False)
        return keepers.get(token) or keepers.setdefault(token, Keeper())
