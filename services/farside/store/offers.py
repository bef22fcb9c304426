"""Offers: matches that wait for their players, whether invitations, open tables, challenges or rematches.

An offer has no stream. It is one hash, which holds the request that will start it and the Match that readers
see. An offer that has ended is kept for a while, so that whoever waited can learn why.
"""

import hashlib
from typing import NamedTuple

from farside.runtime.process import now_ms
from farside.runtime.viewers import people_among
from farside.store import archived_matches, keys, lists
from farside.store.connection import Command, Store
from farside.text import isolated
from farside.v1.match_pb2 import CreateRequest
from farside.v1.table_pb2 import Match

INVITATION_LIFE_MS = 7 * 86_400_000
QUICK_REMATCH_LIFE_MS = 600_000
"""With a fast clock, a late acceptance would start a match that its maker has long left."""
QUICK_TABLE_LIFE_MS = 3_600_000
ENDED_KEPT_MS = 7 * 86_400_000
OPEN_TABLES = "open/tables"
"""The name of the list of open tables. One that starts or lapses stays in it until the lobby is next read."""
OPEN_TABLES_PER_PLAYER_MAX = 3

_CANCELLATIONS = {
    "withdrawn": "{name} withdrew the {offer}.",
    "declined": "{name} declined the {offer}.",
    "lapsed": "The {offer} lapsed before the table was full.",
    "player_gone": "The {offer} has ended, because one of its players has left this server.",
}


class MatchOffer(NamedTuple):
    request: CreateRequest
    match: Match

    def end(self, cause: str, by: str = "") -> None:
        self.match.status = "cancelled"
        self.match.cancellation.cause = cause
        self.match.cancellation.at_ms = now_ms()
        if by:
            self.match.cancellation.by.player_id = by

    def seat(self, seat: int, player_id: str) -> None:
        self.request.players[seat] = self.match.players[seat].player_id = player_id

    def swap(self, one: int, other: int) -> None:
        first, second = self.request.players[one], self.request.players[other]
        self.seat(one, second)
        self.seat(other, first)
        if invited := self.match.invited:
            invited[one].player_id, invited[other].player_id = (
                invited[other].player_id,
                invited[one].player_id,
            )


def concerned(match: Match) -> set[str]:
    """The people who are seated, or for whom a seat is kept."""
    return set(people_among(player.player_id for player in (*match.players, *match.invited)))


def takes_days(match: Match) -> bool:
    """Whether its players needn't be there together."""
    return match.clock.days_per_move > 0


def lapse_if_due(match: Match) -> None:
    """An offer lapses by the clock alone, so nothing has to be running at that moment."""
    if match.status == "waiting":
        match.lapses_ms = match.lapses_ms or match.created_ms + INVITATION_LIFE_MS
        if now_ms() >= match.lapses_ms:
            match.status = "cancelled"
            match.cancellation.cause, match.cancellation.at_ms = "lapsed", match.lapses_ms


def word_cancellation(match: Match) -> None:
    """Call it once the names are filled in."""
    if match.status == "cancelled":
        kinds = {"rematch": match.rematch_of, "challenge": match.challenge, "open table": match.open_table}
        ended, offer = match.cancellation, next((kind for kind in kinds if kinds[kind]), "invitation")
        ended.message = _CANCELLATIONS[ended.cause].format(name=isolated(ended.by.name), offer=offer)


async def read(store: Store, match_id: str) -> MatchOffer | None:
    key = keys.keys_of(match_id).invitation(match_id)
    request, match = await store.call("HMGET", key, "request", "match")
    if not request:
        return None
    offer = MatchOffer(CreateRequest.FromString(request), Match.FromString(match))
    lapse_if_due(offer.match)
    return offer


def keep(offer: MatchOffer) -> list[Command]:
    match, shard = offer.match, keys.keys_of(offer.match.match_id)
    key = shard.invitation(match.match_id)
    commands: list[Command] = [
        ("HSET", key, "request", offer.request.SerializeToString(), "match", match.SerializeToString()),
        ("PEXPIREAT", key, (match.cancellation.at_ms or match.lapses_ms) + ENDED_KEPT_MS),
        *listing(match),
    ]
    if match.rematch_of and match.status == "waiting":
        commands.append(("HSET", shard.rematches, match.rematch_of, match.match_id))
    if match.open_table:
        tables = shard.index(finished=False, player_id=OPEN_TABLES)
        commands.append(("ZREMRANGEBYSCORE", tables, "-inf", now_ms() - INVITATION_LIFE_MS))
    return commands


def listing(match: Match) -> list[Command]:
    names = [*concerned(match), *([OPEN_TABLES] if match.open_table else ())]
    if match.status != "waiting":
        return [unlisting(match.match_id, name) for name in names]
    return [lists.add(match, name, finished=False) for name in names]


def unlisting(match_id: str, player_id: str) -> Command:
    return ("ZREM", keys.keys_of(match_id).index(finished=False, player_id=player_id), match_id)


async def latest_rematch(store: Store, match_id: str) -> str:
    if found := await store.call("HGET", keys.keys_of(match_id).rematches, match_id):
        return str(found.decode())
    archived = await archived_matches.summary(store, match_id)
    return archived.rematch if archived else ""


async def link_rematches(store: Store) -> None:
    """A step to format 2. In format 1 a match had one rematch, whose id was worked out from its own."""
    for shard in keys.BY_SHARD:
        async for matches in lists.summaries(store, shard):
            ids = {
                match.match_id: "m" + hashlib.sha256(f"rematch/{match.match_id}".encode()).hexdigest()[:20]
                for match in matches
            }
            started = await store.calls([("HEXISTS", keys.keys_of(i).summaries, i) for i in ids.values()])
            offered = await store.calls([("EXISTS", keys.keys_of(i).invitation(i)) for i in ids.values()])
            found = zip(ids.items(), started, offered, strict=True)
            await store.calls([("HSETNX", shard.rematches, *pair) for pair, *exists in found if any(exists)])
