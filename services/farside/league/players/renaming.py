"""Changing a name or a username. A name that a moderator gave holds against its player."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from farside.league.core.lookups import FindPeople
from farside.league.players import model
from farside.league.players.directory import Players, for_strangers, public
from farside.league.players.model import Event, Player
from farside.runtime.callers import Caller
from farside.runtime.inputs import clean_name, clean_reason
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import player_index
from farside.store.league.aggregates import UNGUARDED
from farside.store.league.pubsub import PubSub
from farside.store.players import Profile
from farside.text import isolated
from farside.v1 import players_pb2 as pb
from farside.v1 import table_pb2
from farside.v1.moderation_pb2 import Names, WatchNamesRequest


class Renaming:
    def __init__(self, store: Store, pubsub: PubSub, players: Players, people_of: FindPeople) -> None:
        self._store, self._pubsub, self._players, self._people_of = store, pubsub, players, people_of

    async def watch_names(self, _caller: Caller, _: WatchNamesRequest) -> AsyncIterator[Names]:
        """Tells open pages of names that must not stay on them: those changed by a moderator, or deleted."""
        async with aclosing(player_index.follow_renames(self._store, self._pubsub)) as batches:
            async for player_ids in batches:
                names = Names(players=[table_pb2.Player(player_id=each) for each in player_ids])
                await self._players.fill_in(names.players)
                yield names

    async def rename_player(self, caller: Caller, request: pb.RenamePlayerRequest) -> pb.Profile:
        me, reason = caller.signed_in(), clean_reason(request.reason)
        by_admin = await self._players.is_admin(me)
        if (request.username or request.unlock) and not by_admin:
            raise Refusal("forbidden", "Only an admin may change a username, or unlock a name.")
        name = clean_name(request.name) if request.name or not (request.username or request.unlock) else ""
        player, profile = await self._players.find(request.player_id or me)
        own = me in (profile.player_id, profile.owner_id)
        if by_admin:
            changed = await self._rename_as_admin(me, profile, name, reason, request, own=own)
        elif own:
            changed = await self._rename_own(player, model.Renamed(name, me, reason))
        else:
            renamed = model.Renamed(name, me, reason, event_id=request.event_id)
            changed = await self._rename_entrant(profile, renamed)
        assert changed.profile
        if not own and changed.profile != profile:
            await player_index.announce_rename(self._store, profile.player_id)
        return public(changed.profile) if own or by_admin else for_strangers(changed.profile)

    async def _rename_as_admin(
        self, me: str, profile: Profile, name: str, reason: str, request: pb.RenamePlayerRequest, *, own: bool
    ) -> Player:
        username, guard = request.username.strip(), UNGUARDED
        if username and not profile.username:
            raise Refusal(
                "bad_request", f"{isolated(profile.name)} has no account, and so no username to change."
            )
        if username:
            guard = await self._players.claim_username(username, profile.player_id)

        def decide(player: Player, now: Profile) -> list[Event]:
            events: list[Event] = []
            renamed = model.Renamed(name or now.name, me, reason, locked=not own and not request.unlock)
            if (name or request.unlock) and model.evolve(player, renamed) != player:
                events.append(renamed)
            if username not in ("", now.username):
                events.append(model.UsernameChanged(username, me, reason))
            return events

        return await self._players.change(profile.player_id, decide, guard)

    async def _rename_own(self, before: Player, renamed: model.Renamed) -> Player:
        people = await self._people_of(before.named_in_tournament) if before.named_in_tournament else None

        def decide(player: Player, profile: Profile) -> list[Event]:
            events = _unless_locked(profile, renamed)
            is_entered = people and people.may_rename(player.player_id)
            if events and (is_entered or player.named_in_tournament != before.named_in_tournament):
                raise Refusal(
                    "forbidden",
                    "An event's director gave this name. It stays until the event ends or you leave it.",
                )
            return events

        await self._players.change_rate.take(before.player_id)
        return await self._players.change(before.player_id, decide)

    async def _rename_entrant(self, entrant: Profile, renamed: model.Renamed) -> Player:
        people = await self._people_of(renamed.event_id) if renamed.event_id else None
        is_theirs = people and renamed.by in people.directors and people.may_rename(entrant.player_id)
        if entrant.admin or not is_theirs:
            raise Refusal(
                "forbidden", "Only an admin, or the director of their event, may rename another player."
            )

        await self._players.change_rate.take(renamed.by)
        return await self._players.change(entrant.player_id, lambda _, now: _unless_locked(now, renamed))


def _unless_locked(profile: Profile, renamed: model.Renamed) -> list[Event]:
    if profile.name == renamed.name:
        return []
    if profile.name_locked:
        raise Refusal("forbidden", "An admin gave this name, and only an admin can change it.")
    return [renamed]
