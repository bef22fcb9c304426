"""The calls of moderation.proto."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    Blocks,
    Player,
    Report,
)


class ModerationCalls(BaseClient):
    """A `player` is an id or a username."""

    async def mute_player(self, player: str, *, lift: bool = False) -> Blocks:
        """Hides their lines from the caller."""
        return typed(await self.call("MutePlayer", player_id=player, lift=lift), Blocks)

    async def block_player(self, player: str, *, lift: bool = False) -> Blocks:
        """Neither reads the other's lines, and only an event can seat them together."""
        return typed(await self.call("BlockPlayer", player_id=player, lift=lift), Blocks)

    async def list_blocks(self) -> Blocks:
        return typed(await self.call("ListBlocks"), Blocks)

    async def create_report(
        self, player: str = "", *, reason: str = "", match_id: str = "", event_id: str = "", line_id: str = ""
    ) -> str:
        """Reports a line of a room, or else a player with a reason. Gives the report's id."""
        answer = await self.call(
            "CreateReport",
            player_id=player,
            reason=reason,
            match_id=match_id,
            event_id=event_id,
            line_id=line_id,
        )
        return str(answer["report_id"])

    async def watch_names(self) -> AsyncGenerator[Player, None]:
        """Each player whom a moderator renames, or who is deleted, while the stream is connected."""
        async with aclosing(self._resumed("WatchNames")) as updates:
            async for update in updates:
                for player in typed(update["players"], list[Player]):
                    yield player

    # For admins.

    async def list_reports(self, *, closed: bool = False, limit: int = 50, offset: int = 0) -> list[Report]:
        answer = await self.call("ListReports", closed=closed, limit=limit, offset=offset)
        return typed(answer["reports"], list[Report])

    async def close_report(self, report_id: str, action: str, *, note: str = "") -> Report:
        """`action` is "dismiss", "remove_line", "mute_in_room", "mute_everywhere", "ban" or "handled"."""
        return typed(await self.call("CloseReport", report_id=report_id, action=action, note=note), Report)
