"""The calls of players.proto."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    Account,
    Credentials,
    Match,
    Profile,
    Push,
    SignInLink,
)

PLAYERS_PAGE_MAX = 200


class PlayerCalls(BaseClient):
    """Where a `player_id` may be left out, the caller is meant."""

    async def create_account(self, username: str, password: str) -> Account:
        """The calling guest becomes an account, and keeps their history."""
        return typed(await self.call("CreateAccount", username=username, password=password), Account)

    async def register(self, username: str, password: str, *, name: str = "", label: str = "") -> Credentials:
        """A new player with an account. The client uses their token from now on."""
        return await self._become("Register", username=username, password=password, name=name, label=label)

    async def sign_in(self, username: str, password: str, *, label: str = "") -> Credentials:
        """The client uses the new token from now on."""
        return await self._become("SignIn", username=username, password=password, label=label)

    async def redeem_sign_in_link(self, code: str, *, label: str = "") -> Credentials:
        """Takes the code or the whole link. The client uses the new token from now on."""
        return await self._become("RedeemSignInLink", code=code, label=label)

    async def _become(self, method: str, **fields: str) -> Credentials:
        # A token that has been revoked would get the call itself refused.
        old, self.token = self.token, None
        try:
            credentials = typed(await self.call(method, **fields), Credentials)
        except BaseException:
            self.token = old
            raise
        self.token = credentials.token
        return credentials

    async def sign_out(self) -> None:
        await self.call("RevokeToken")
        self.token = None

    async def get_account(self) -> Account:
        return typed(await self.call("GetAccount"), Account)

    async def change_password(self, old_password: str, new_password: str) -> Account:
        return typed(
            await self.call("ChangePassword", old_password=old_password, new_password=new_password), Account
        )

    async def create_token(self, *, label: str = "", player_id: str = "") -> Credentials:
        return typed(await self.call("CreateToken", label=label, player_id=player_id), Credentials)

    async def revoke_token(
        self, token_id: str = "", *, player_id: str = "", all_others: bool = False
    ) -> None:
        await self.call("RevokeToken", token_id=token_id, player_id=player_id, all_others=all_others)

    async def create_sign_in_link(self) -> SignInLink:
        return typed(await self.call("CreateSignInLink"), SignInLink)

    async def create_bot(self, name: str) -> Credentials:
        """The bot's own token. This client stays its owner."""
        return typed(await self.call("CreateBot", name=name), Credentials)

    async def get_profile(self, player: str) -> Profile:
        """By id or by username."""
        return typed(await self.call("GetProfile", player_id=player), Profile)

    async def rename_player(
        self,
        name: str = "",
        *,
        player_id: str = "",
        event_id: str = "",
        reason: str = "",
        username: str = "",
        unlock: bool = False,
    ) -> Profile:
        """Only an admin may give a `username`, or `unlock` a name so that its player can change it."""
        answer = await self.call(
            "RenamePlayer",
            name=name,
            player_id=player_id,
            event_id=event_id,
            reason=reason,
            username=username or None,
            unlock=unlock or None,
        )
        return typed(answer, Profile)

    async def delete_player(self, *, player_id: str = "", password: str = "") -> None:
        await self.call("DeletePlayer", player_id=player_id, password=password)

    async def list_turns(self) -> list[Match]:
        """Every match that waits for the caller."""
        return typed((await self.call("ListTurns"))["matches"], list[Match])

    async def watch_hints(self, match_id: str = "") -> AsyncGenerator[None, None]:
        """Yields now, and when the match, or else the caller's list of matches, is worth reading again."""
        async with aclosing(self._resumed("WatchHints", match_id=match_id)) as hints:
            async for _ in hints:
                yield

    async def set_notices(
        self, url: str, *, service: str = "", after_s: int | None = None, low_time_s: int = 0
    ) -> Account:
        """An empty `url` stops them."""
        answer = await self.call(
            "SetNotices", url=url, service=service, after_s=after_s, low_time_s=low_time_s
        )
        return typed(answer, Account)

    async def get_push(self) -> Push:
        return typed(await self.call("GetPush"), Push)

    async def set_push(
        self, endpoint: str, *, p256dh: str = "", auth: str = "", after_s: int | None = None, site: str = ""
    ) -> Push:
        """Web Push for the device that holds this token. An empty `endpoint` stops it."""
        answer = await self.call(
            "SetPush", endpoint=endpoint, p256dh=p256dh, auth=auth, after_s=after_s, site=site
        )
        return typed(answer, Push)

    async def set_looking(self, match_id: str, *, away: bool = False) -> None:
        """Holds back pushes about the match for 45 seconds, or until `away`."""
        await self.call("SetLooking", match_id=match_id, away=away)

    # For admins.

    async def list_players(self, *, search: str = "", limit: int = 50) -> list[Profile]:
        """The newest `limit`, from as many pages as that takes."""
        found = await self._paged("ListPlayers", "players", limit, PLAYERS_PAGE_MAX, search=search)
        return typed(found, list[Profile])

    async def reset_password(self, player_id: str) -> SignInLink:
        return typed(await self.call("ResetPassword", player_id=player_id), SignInLink)

    async def ban_player(self, player_id: str, *, reason: str = "", lift: bool = False) -> Profile:
        return typed(await self.call("BanPlayer", player_id=player_id, reason=reason, lift=lift), Profile)

    async def set_admin(self, player_id: str, *, admin: bool = True) -> Profile:
        return typed(await self.call("SetAdmin", player_id=player_id, admin=admin), Profile)

    async def list_held_matches(self) -> list[Match]:
        return typed((await self.call("ListHeldMatches"))["matches"], list[Match])

    async def release_match(self, match_id: str, *, call_off: bool = False) -> Match:
        """Lets a held match go on, or with `call_off` ends it, ranked as it stands."""
        return typed(await self.call("ReleaseMatch", match_id=match_id, call_off=call_off), Match)
