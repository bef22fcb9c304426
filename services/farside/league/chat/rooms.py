"""Finds a chat room, what a reader may do in it, and the moderators' orders that apply there."""

from typing import NamedTuple

from farside.league.chat import access, partners, restrictions
from farside.league.chat.access import Access, Reader
from farside.league.chat.restrictions import ChatOrder, Restrictions
from farside.league.core.lookups import FindPeople, TournamentPeople
from farside.league.players.directory import Players
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal, no_such_match
from farside.store import keys, matches, merges, players
from farside.store.connection import Store
from farside.store.league.aggregates import Aggregates
from farside.store.owners import Owners
from farside.v1 import match_pb2, table_pb2


class Room(NamedTuple):
    name: str
    match: table_pb2.Match | None
    people: TournamentPeople | None
    governed_by: tuple[str, ...]
    """The rooms whose orders hold here: itself, and its tournament's."""
    over: bool = False
    """Whether its match is over for spectators too."""
    delay_left_ms: int = 0
    """For a match that has ended, how long that stays a secret."""


class Membership(NamedTuple):
    """What one reader may read and write in a room."""

    room: Room
    reader: Reader
    access: Access
    restrictions: Restrictions


def order_streams(store: Store) -> Aggregates[Restrictions, ChatOrder]:
    return Aggregates(store, "chat", ChatOrder, lambda _: Restrictions(), restrictions.evolve)


class Rooms:
    def __init__(self, store: Store, players: Players, owners: Owners, people_of: FindPeople) -> None:
        self._store, self._players, self._owners, self._people_of = store, players, owners, people_of
        self.orders = order_streams(store)

    async def find(self, match_id: str, event_id: str) -> Room:
        if bool(match_id) == bool(event_id):
            raise Refusal("bad_request", "Name a room by either match_id or event_id.")
        if event_id:
            if (people := await self._people_of(event_id)) is None:
                raise Refusal("not_found", f"There is no event {event_id[:70]!r}.")
            return Room(name := f"event.{event_id}", None, people, (name,))
        if not keys.MATCH_ID.fullmatch(match_id):
            raise no_such_match(match_id)
        if (match := await matches.find(self._store, match_id)) is None:
            match = await self._owners.call("Describe", match_pb2.DescribeRequest(match_id=match_id))
            # Someone who reads along could still take an open seat.
            if match.status == "waiting":
                raise Refusal("not_started", "The match is waiting for its players.")
            if match.status == "cancelled":
                raise Refusal("not_found", "That match never began, so it has no chat.")
        name, ended = f"match.{match.match_id}", match.status == "finished"
        left_ms = max(0, match.finished_ms + round(1000 * match.delay_s) - now_ms()) if ended else 0
        return Room(
            name,
            match,
            await self._people_of(match.event_id) if match.event_id else None,
            (name, f"event.{match.event_id}") if match.event_id else (name,),
            ended and not match.closed and not left_ms,
            left_ms,
        )

    async def partner_matches(self, me: str) -> list[table_pb2.Match]:
        """The matches of partners that they are playing."""
        found = await matches.describe(self._store, await matches.running_ids(self._store, me))
        return [match for match in found if match and me in partners.seated_at(match)]

    async def check_no_private_line(self, me: str, room: Room) -> None:
        for match in await self.partner_matches(me):
            if not (room.match and room.match.match_id == match.match_id):
                blocks = await players.blocks(self._store, partners.seated_at(match))
                if why := partners.why_not_elsewhere(match, me, room.match, room.people, blocks):
                    raise Refusal("forbidden", why)

    async def membership(self, me: str, match_id: str, event_id: str) -> Membership:
        room = await self.find(match_id, event_id)
        profile = (await self._players.profiles([me])).get(me) if me else None
        reader = Reader()
        if profile:
            directs = room.people and me in room.people.directors
            reader = Reader(me, profile.created_ms, "director" if directs else "admin" * profile.admin)
        seated = partners.seated_at(room.match)
        if me in seated:
            # A moderator would read a muted partner, and could write while muted.
            reader = reader._replace(role="")
        if room.match:
            allowed = access.at_table(room.match, room.people, reader, over=room.over)
        else:
            assert room.people
            allowed = access.in_tournament(room.people, reader)

        given = [await self.orders.get(each) for each in room.governed_by]
        muted = frozenset[str]().union(*(each.muted for each in given))
        muted = frozenset((await merges.survivors(self._store, muted)).values())
        ordered = Restrictions(any(each.off for each in given), muted, given[0].removed)
        why = ""
        if profile and profile.muted:
            why = "An admin has muted you in every chat on this server."
        elif ordered.off and not reader.role:
            why = "This chat has been switched off."
        elif me in muted and not reader.role:
            why = "You have been muted in this chat."
        elif room.match and me in seated:
            blocks = await players.blocks(self._store, seated)
            why = partners.UNHEARD * partners.is_unheard(room.match, me, blocks)
        if why and (allowed.writes or allowed.open_to_guests):
            allowed = Access(allowed.reads, silenced=why)
        return Membership(room, reader, allowed, ordered)
