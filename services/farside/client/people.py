"""The calls of people.proto."""

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import Entries, Merge


class PeopleCalls(BaseClient):
    """A `player` is an id or a username."""

    async def list_entries(self) -> Entries:
        """The events that a director has entered the caller in, and whom the caller has refused."""
        return typed(await self.call("ListEntries"), Entries)

    async def refuse_entries(self, who: str = "", *, event_id: str = "", lift: bool = False) -> Entries:
        """Stops a director, a series or "everyone" from entering the caller, or else those of an event."""
        return typed(await self.call("RefuseEntries", who=who, event_id=event_id, lift=lift), Entries)

    async def claim_guest(self, link: str = "", *, token: str = "", preview: bool = False) -> Merge:
        """Merges a roster's guest into the caller's account, given their personal link or their token."""
        return typed(await self.call("ClaimGuest", code=link, token=token, preview=preview), Merge)

    # For admins.

    async def preview_merge(self, player: str, into: str) -> Merge:
        return typed(await self.call("PreviewMerge", player_id=player, into=into), Merge)

    async def merge_players(self, player: str, into: str, *, reason: str = "") -> Merge:
        """`player` goes, and `into` gets their history. It can't be undone."""
        return typed(await self.call("MergePlayers", player_id=player, into=into, reason=reason), Merge)
