"""Merging two records of one person, for an admin or for a guest's claim.

One append ends the record that goes, and names its survivor. Matches and results aren't rewritten: their
readers follow `store.merges`. Each tournament is told, by the sweep of departures if a crash came between.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from farside.league.people import history
from farside.league.players import model
from farside.league.players.directory import Players, for_strangers, public, read_link, working_link
from farside.league.players.model import Event, Player
from farside.league.tournaments.machine import persons
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime.callers import Caller
from farside.runtime.inputs import clean_reason
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import lists, matches, merges, players
from farside.store.connection import Store
from farside.store.league import event_lists
from farside.store.players import Profile
from farside.text import counted, isolated
from farside.v1 import people_pb2 as pb

MATCHES_MAX = 20_000
RECORDS_MAX = 100
"""How many may have gone into one."""
LOCK_MS = 15_000
LOCK_RETRY_S = 0.05
OTHER_WAY = "Merge them the other way round."
IS_PLAYING = "is at a match that isn't over. Try again when it is."


@dataclass(eq=False)
class Merging:
    _store: Store
    _players: Players
    _tournaments: Tournaments
    _on_merge: Callable[[], Awaitable[object]]

    async def preview_merge(self, caller: Caller, request: pb.MergePlayersRequest) -> pb.Merge:
        await self._players.require_admin(caller)
        return await self._plan(*await self._named_in(request))

    async def merge_players(self, caller: Caller, request: pb.MergePlayersRequest) -> pb.Merge:
        me, reason = await self._players.require_admin(caller), clean_reason(request.reason)
        going, staying = await self._named_in(request)
        if going.player_id == staying.player_id and request.player_id in await self._former(staying):
            assert staying.profile
            return pb.Merge(into=public(staying.profile), changes=["They have been merged already."])
        return await self._merge(going, staying.player_id, me, reason)

    async def _named_in(self, request: pb.MergePlayersRequest) -> tuple[Player, Player]:
        if not request.into:
            raise Refusal("bad_request", "Name the record that stays, in `into`.")
        find = self._players.find_survivor
        going, staying = (await find(request.player_id))[0], (await find(request.into))[0]
        # Whoever names a record that has gone doesn't mean to end its survivor.
        if going.player_id != staying.player_id and request.player_id in await self._former(going):
            raise Refusal("conflict", f"That record has been merged already, into {going.player_id}.")
        return going, staying

    async def _former(self, player: Player) -> list[str]:
        return await merges.former_ids(self._store, player.player_id)

    # Claims.

    async def claim_guest(self, caller: Caller, request: pb.ClaimGuestRequest) -> pb.Merge:
        me, profile = await self._players.find(caller.signed_in())
        if not profile.username:
            raise Refusal("forbidden", "Sign in to an account first, or make an account for the guest.")
        await self._players.change_rate.take(me.player_id)
        guest = await self._proven(request)
        if not guest.is_listed_guest:
            raise Refusal(
                "forbidden", "Only a guest that a director made can be claimed. An admin can merge any other."
            )
        assert guest.profile
        if guest.profile.banned:
            raise Refusal("forbidden", "An admin has banned that guest.")
        if request.preview:
            merge = await self._plan(guest, me)
        else:
            merge = await self._merge(guest, me.player_id, me.player_id)
        merge.player.CopyFrom(for_strangers(guest.profile))
        return merge

    async def _proven(self, request: pb.ClaimGuestRequest) -> Player:
        if bool(request.code) == bool(request.token):
            raise Refusal("bad_request", "Give either the guest's personal link or one of its tokens.")
        if request.code:
            guest_id, code = read_link(request.code)
            working_link(guest := await self._players.streams.get(guest_id), code)
            return guest
        (owner,) = await players.owners_of(self._store, [request.token])
        if owner is None or owner == players.BANNED:
            raise Refusal("not_found", "That guest has been signed out, banned or deleted.")
        return await self._players.streams.get(owner)

    async def give_guest(self, guest_id: str, into: str, *, by: str) -> str:
        """For a claim that a desk has granted. Says what became of the guest's history."""
        guest, profile = await self._players.find(guest_id)
        plan = await self._plan(guest, (await self._players.find(into))[0], waits=True)
        if plan.obstacles or profile.banned:
            return " ".join(["The listed guest's history stays apart.", *plan.obstacles])
        await self._players.change(guest_id, lambda *_: [model.Claimed(into, by)])
        with suppress(Refusal):
            await self.finish_claim(guest_id)
        if (await self._players.streams.get(guest_id)).merged_into:
            return "The listed guest's history is now theirs."
        return "The listed guest's history will be theirs once the guest's match is over."

    async def finish_claim(self, guest_id: str) -> None:
        guest = await self._players.streams.get(guest_id)
        if not (claim := guest.claim) or await history.is_playing(self._store, guest_id):
            return
        try:
            if guest.is_listed_guest and guest.profile and not guest.profile.banned:
                await self._merge(guest, await merges.survivor(self._store, claim.into), claim.by)
        except Refusal as refusal:
            if refusal.code not in ("conflict", "not_found") or IS_PLAYING in refusal.message:
                return
        await self._players.streams.change(guest_id, lambda now: [model.Claimed("")] if now.claim else [])

    # The merge itself.

    async def _plan(self, going: Player, staying: Player, *, waits: bool = False) -> pb.Merge:
        """With `waits`, a match in play is no obstacle."""
        assert going.profile
        assert staying.profile
        plan = pb.Merge(player=public(going.profile), into=public(staying.profile))
        if going.player_id == staying.player_id:
            plan.obstacles.append("That is one record, named twice.")
            return plan
        name = isolated(going.profile.name)
        plan.obstacles.extend(_obstacles(going.profile, staying.profile))
        if await self._players.bots_of(going):
            plan.obstacles.append(f"{name} owns bots. Delete those, or merge them the other way round.")
        if len(await self._former(going)) + len(await self._former(staying)) >= RECORDS_MAX:
            plan.obstacles.append(f"At most {RECORDS_MAX} records can go into one.")
        if not waits and await history.is_playing(self._store, going.player_id):
            plan.obstacles.append(f"{name} {IS_PLAYING}")

        events = await self._tournaments.of_player(going.player_id, history.EVENTS_MAX)
        match_ids = await history.finished_ids(self._store, going.player_id, MATCHES_MAX)
        plan.events, plan.matches = len(events), len(match_ids)
        if plan.events >= history.EVENTS_MAX or plan.matches >= MATCHES_MAX:
            plan.obstacles.append(f"{name} has too long a history to move. {OTHER_WAY}")
        else:
            plan.obstacles.extend(await self._clashes(going, staying, events, match_ids))
        plan.changes.extend(_changes(going, staying, plan))
        return plan

    async def _clashes(
        self, going: Player, staying: Player, events: list[State], match_ids: list[str]
    ) -> list[str]:
        clashes = {
            event.event_id: f"In {isolated(event.settings.name)}, {clash}."
            for event in events
            if (clash := persons.clash(event, going.player_id, staying.player_id))
        }
        both = [{each.player_id, *await self._former(each)} for each in (going, staying)]
        for start in range(0, len(match_ids), history.MATCHES_PER_READ):
            page = await matches.read_summaries(self._store, match_ids[start:][: history.MATCHES_PER_READ])
            for match in filter(None, page):
                if all(ids.intersection(lists.people_at(match)) for ids in both):
                    clash = f"They sat at one table, in the match {match.match_id}, so they are two people."
                    clashes.setdefault(match.event_id, clash)
        return list(clashes.values())

    async def _merge(self, going: Player, into: str, by: str, reason: str = "") -> pb.Merge:
        """`going` is as the caller found it, and the merge fails if it has changed since."""

        def end(now: Player) -> list[Event]:
            if now != going:
                raise Refusal("unavailable", "That record has just changed. Try again.")
            return [model.Merged(into, by, now_ms(), reason)]

        async with self._alone() as guard:
            plan = await self._plan(going, (await self._players.find(into))[0])
            if plan.obstacles:
                raise Refusal("conflict", " ".join(plan.obstacles))
            # First, so that a crash can't lose a ban or a block.
            staying = await self._players.change(into, partial(_inherited, going, by))
            await self._players.streams.change(going.player_id, end, guard=guard, erase=True)
        # Whatever this misses, the sweep of departures finds.
        with suppress(Refusal):
            await self.follow(going.player_id)
        assert staying.profile
        plan.into.CopyFrom(public(staying.profile))
        return plan

    @asynccontextmanager
    async def _alone(self) -> AsyncIterator[tuple[str, str]]:
        holder = secrets.token_hex(8)
        while not await merges.lock(self._store, holder, LOCK_MS):  # noqa: ASYNC110
            await asyncio.sleep(LOCK_RETRY_S)
        try:
            yield merges.LOCK, holder
        finally:
            await merges.unlock(self._store, holder)

    async def follow(self, player_id: str) -> None:
        """Gives a merged record's places to its survivor. Anyone else who has gone is withdrawn."""
        if (survivor := await merges.survivor(self._store, player_id)) == player_id:
            await self._tournaments.withdraw_everywhere(player_id)
            return
        merge = partial(persons.merge, old=player_id, new=survivor)
        await self._on_merge()
        # Those that are going come first, as they need no archive.
        for tournament_id in await event_lists.going_of(self._store, player_id):
            await self._tournaments.change(tournament_id, merge)
        profile = (await self._players.profiles([survivor])).get(survivor)
        if profile is None or profile.banned:
            await self._tournaments.withdraw_everywhere(survivor)
        for event in await self._tournaments.of_player(player_id, history.EVENTS_MAX):
            if merge(event):
                await self._tournaments.change(event.event_id, merge)


def _obstacles(going: Profile, staying: Profile) -> Iterator[str]:
    name = isolated(going.name)
    if going.bot or staying.bot:
        yield "A bot is no record of a person."
    elif going.admin:
        yield f"{name} is an admin. Take the role away first, or merge them the other way round."
    elif going.username and not staying.username:
        yield f"{name} has an account, which would be lost in a guest. {OTHER_WAY}"
    if staying.admin and (going.banned or going.muted):
        yield f"{name} is {'banned' if going.banned else 'muted'}, and an admin can't be. Lift that first."


def _inherited(going: Player, by: str, staying: Player, profile: Profile) -> list[Event]:
    assert going.profile
    events: list[Event] = []
    reason = f"From the merged record {going.player_id}."
    if going.profile.banned and not profile.banned:
        events.append(model.BanSet(banned=True, by=by, reason=reason))
    if going.profile.muted and not profile.muted:
        events.append(model.MuteSet(muted=True, by=by, reason=reason))
    for kind, theirs, own in (
        (model.OtherMuted, going.blocks.muted, staying.blocks.muted),
        (model.OtherBlocked, going.blocks.blocked, staying.blocks.blocked),
        (model.OtherRefused, going.blocks.refused, staying.blocks.refused),
    ):
        events += (kind(each) for each in theirs if each not in (*own, staying.player_id))
    return events


def _changes(going: Player, staying: Player, plan: pb.Merge) -> Iterator[str]:
    old, new = plan.player, plan.into
    name, stays = isolated(old.name), isolated(new.name) + (f" ({new.username})" if new.username else "")
    played = f"{plan.matches} finished match{'' if plan.matches == 1 else 'es'}"
    yield f"{stays} gets the history of {name}: {played} and {counted(plan.events, 'event')}."
    yield "Ratings are worked out again from the results of both, in the order of play. Opponents' may shift."
    yield f"The links and devices of {name} stop working."
    if old.username:
        yield f"The username {old.username} and its password go."
    if going.blocks.ids:
        yield f"Whoever {name} has muted, blocked or refused stays so."
    yield f"Any mute or block against {name} will hold against {isolated(new.name)}."
    if old.banned and not new.banned:
        yield f"{name} is banned, so {stays} will be."
    elif new.banned:
        yield f"{stays} stays banned, and loses any place that {name} has in an event."
    if old.muted and not new.muted:
        yield f"{name} is muted in every chat, so {stays} will be."
