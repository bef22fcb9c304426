"""The calls of chat.proto."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    Chat,
    ChatLine,
)
from farside.runtime.cache import BoundedCache

LINE_IDS_KEPT = 4_000


class ChatCalls(BaseClient):
    async def send_chat(self, text: str, *, match_id: str = "", event_id: str = "") -> ChatLine:
        return typed(await self.call("SendChat", text=text, match_id=match_id, event_id=event_id), ChatLine)

    async def get_chat(self, *, match_id: str = "", event_id: str = "") -> Chat:
        return typed(await self.call("GetChat", match_id=match_id, event_id=event_id), Chat)

    async def watch_chat(self, *, match_id: str = "", event_id: str = "") -> AsyncGenerator[ChatLine, None]:
        """The latest lines, and then each new one, for ever. None comes twice, even after a break."""
        seen: BoundedCache[str, bool] = BoundedCache(LINE_IDS_KEPT)
        async with aclosing(self._resumed("WatchChat", match_id=match_id, event_id=event_id)) as updates:
            async for update in updates:
                for line in typed(update, Chat).lines:
                    if seen.pop(line.line_id, None) is None:
                        yield line
                    seen.put(line.line_id, True)

    async def moderate_chat(
        self,
        order: str,
        *,
        match_id: str = "",
        event_id: str = "",
        player_id: str = "",
        reason: str = "",
        line_id: str = "",
        everywhere: bool = False,
    ) -> None:
        """`order` is "mute" or "unmute", with a `player_id`; "remove", with a `line_id`; or "off" or "on".

        An admin may mute or unmute `everywhere`, in place of a room.
        """
        await self.call(
            "ModerateChat",
            order=order,
            match_id=match_id,
            event_id=event_id,
            player_id=player_id,
            reason=reason,
            line_id=line_id or None,
            everywhere=everywhere or None,
        )
