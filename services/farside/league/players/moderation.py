"""What only admins may do to a player."""

import re

from farside.league.core.lookups import PlayerHooks
from farside.league.players import model
from farside.league.players.directory import PLAYER_ID, Players, public, shut_out
from farside.league.players.model import Event, Player
from farside.runtime.callers import Caller
from farside.runtime.inputs import clean_reason, page_limit
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import player_index
from farside.store.players import Profile, handle_of_guest
from farside.text import is_found
from farside.v1 import players_pb2 as pb

RESET_LINK_LIFE_S = 86_400
SEARCHED_PER_PAGE_MAX = 5_000


class Moderation:
    def __init__(self, store: Store, players: Players, on_ban: PlayerHooks) -> None:
        self._store, self._players, self._on_ban = store, players, on_ban

    async def list_players(self, caller: Caller, request: pb.ListPlayersRequest) -> pb.ListPlayersResponse:
        await self._players.require_admin(caller)
        if not re.fullmatch("[0-9]{0,11}", request.page):
            raise Refusal("bad_request", "page must be the next_page of an earlier answer.")
        limit, search = page_limit(request.limit), request.search.strip().casefold()
        if PLAYER_ID.fullmatch(search):
            found = await self._players.current_profiles([search])
            return pb.ListPlayersResponse(players=map(public, found.values()))
        # Pages count from the oldest player, so that a newcomer shifts none of them.
        end = int(request.page or await player_index.count(self._store))
        start = max(0, end - (SEARCHED_PER_PAGE_MAX if search else limit))
        ids = await player_index.by_age(self._store, start, end)
        profiles, page = await self._players.profiles(ids), pb.ListPlayersResponse()
        while ids and len(page.players) < limit:
            profile = profiles.get(ids.pop())
            if profile and (
                is_found(search, f"{profile.name} {profile.username}")
                or search == handle_of_guest(profile.player_id)
            ):
                page.players.append(public(profile))
        page.next_page = str(start + len(ids) or "")
        return page

    async def reset_password(self, caller: Caller, request: pb.ResetPasswordRequest) -> pb.SignInLink:
        me = await self._players.require_admin(caller)
        _, profile = await self._players.find(request.player_id)
        link, issued = self._players.new_link(profile.player_id, RESET_LINK_LIFE_S, me)

        cleared = model.PasswordSet("", me)
        await self._players.change(profile.player_id, lambda now, _: [cleared, *shut_out(now), issued])
        return link

    async def ban_player(self, caller: Caller, request: pb.BanPlayerRequest) -> pb.Profile:
        me = await self._players.require_admin(caller)
        player, profile = await self._players.find_survivor(request.player_id)
        if profile.admin and not request.lift:
            raise Refusal("forbidden", "An admin can't be banned. Take the role away first.")
        ban = model.BanSet(not request.lift, me, clean_reason(request.reason))
        banned = await self._apply(profile.player_id, ban, banned=ban.banned)
        bots = await self._players.bots_of(player)
        for bot in bots:
            await self._apply(bot.player_id, ban, banned=ban.banned)
        # They can no longer play, so no table must wait for them.
        for each in (profile, *bots) if ban.banned else ():
            for on_ban in self._on_ban:
                await on_ban(each.player_id)
        return banned

    async def mute(self, caller: Caller, who: str, reason: str, *, lift: bool = False) -> None:
        """In every chat, with their bots."""
        me = await self._players.require_admin(caller)
        player, profile = await self._players.find_survivor(who)
        if profile.admin and not lift:
            raise Refusal("forbidden", "An admin can't be muted. Take the role away first.")
        mute = model.MuteSet(not lift, me, clean_reason(reason))
        for each in (profile, *await self._players.bots_of(player)):
            await self._apply(each.player_id, mute, muted=mute.muted)

    async def set_admin(self, caller: Caller, request: pb.SetAdminRequest) -> pb.Profile:
        me = await self._players.require_admin(caller)
        _, profile = await self._players.find(request.player_id)
        if profile.player_id == me and not request.admin:
            raise Refusal("forbidden", "Another admin must take your role away, so that one always remains.")
        if request.admin and not profile.admin and (not profile.username or profile.banned):
            raise Refusal("bad_request", "An admin needs an account, and must not be banned.")
        return await self._apply(profile.player_id, model.AdminSet(request.admin, me), admin=request.admin)

    async def _apply(self, player_id: str, event: Event, **wanted: object) -> pb.Profile:
        """Appends the event, unless the profile is as wanted already."""

        def decide(_: Player, profile: Profile) -> list[Event]:
            return [] if all(getattr(profile, field) == value for field, value in wanted.items()) else [event]

        player = await self._players.change(player_id, decide)
        assert player.profile
        return public(player.profile)
