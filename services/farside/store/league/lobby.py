"""Who is online, and each player's challenges and open tables. All of it lapses by itself.

Each league service keeps a set of its own of the players who are online through it, so that renewing them
costs the same however many they are.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import leases, lists, matches, offers
from farside.store.connection import Command, Store
from farside.store.league import hints
from farside.store.league.keys import PREFIX
from farside.store.league.pubsub import publish
from farside.v1.table_pb2 import Match

TABLES_TOPIC, PEOPLE_TOPIC = "lobby:tables", "lobby:people"
ONLINE_MS = 30_000
"""How long a service's word that its players are online holds, and a maker's last look at their table."""
UNLISTED = 0
"""An unlisted player's score in a set of those online. Anyone else's is when they arrived."""
OFFERS_READ_MAX = 100
UNFINISHED_READ_MAX = 500
ENDED_KEPT_MS = 600_000

_SERVICE = "lobby"


class Online(NamedTuple):
    latest: list[str]
    """Listed players, from the latest to arrive."""
    total: int
    present: set[str]
    """Of those who were asked about, listed or not."""


def _online(instance: str) -> str:
    return f"{PREFIX}lobby:online:{instance}"


def _attending(player_id: str) -> str:
    return f"{PREFIX}lobby:attending:{player_id}"


def _offers(player_id: str) -> str:
    return f"{PREFIX}lobby:offers:{player_id}"


def topic(player_id: str) -> str:
    """Published when one of a player's offers changes, or their choices do."""
    return f"offers:{player_id}"


# Who is online.


async def renew_online(store: Store, instance: str) -> bool:
    """False if the instance's set isn't there, and must be written whole."""
    await leases.live_instances(store, _SERVICE, instance, ONLINE_MS)
    return bool(await store.call("PEXPIRE", _online(instance), ONLINE_MS))


async def change_online(store: Store, instance: str, came: Mapping[str, int], left: Collection[str]) -> None:
    key = _online(instance)
    commands: list[Command] = [("ZADD", key, score, player_id) for player_id, score in came.items()]
    for player_id in left:
        commands += [("ZREM", key, player_id), ("DEL", _attending(player_id))]
    await store.calls_in_order([*commands, ("PEXPIRE", key, ONLINE_MS), publish(PEOPLE_TOPIC)])


async def attend(store: Store, player_id: str) -> None:
    """The player is waiting at their open table, though they may not be online."""
    if not await store.call("SET", _attending(player_id), 1, "PX", ONLINE_MS, "GET"):
        await store.call(*publish(PEOPLE_TOPIC))


async def online(store: Store, limit: int, asked: Sequence[str]) -> Online:
    """Past `limit` players on one instance, someone who is online through two may be counted twice."""
    arrivals: dict[str, float] = {}
    present, unread = set[str](), 0
    for key in map(_online, await leases.live_instances(store, _SERVICE)):
        page, total, *scores = await store.calls(
            [
                ("ZREVRANGEBYSCORE", key, "+inf", f"({UNLISTED}", "WITHSCORES", "LIMIT", 0, limit),
                ("ZCOUNT", key, f"({UNLISTED}", "+inf"),
                *([("ZMSCORE", key, *asked)] if asked else ()),
            ]
        )
        arrivals |= {name.decode(): float(at) for name, at in zip(page[::2], page[1::2], strict=True)}
        unread += max(0, total - limit)
        present.update(each for found in scores for each, score in zip(asked, found, strict=True) if score)
    attending = await store.call("MGET", *map(_attending, asked)) if asked else []
    present.update(each for each, mark in zip(asked, attending, strict=True) if mark)
    latest = sorted(arrivals, key=lambda each: (-arrivals[each], each))
    return Online(latest[:limit], len(latest) + unread, present)


# Challenges and open tables.


async def _read(store: Store, match_ids: Sequence[str]) -> list[Match | None]:
    found = await matches.read_summaries(store, match_ids)
    for match in filter(None, found):
        offers.lapse_if_due(match)
    return found


async def open_tables(store: Store, limit: int) -> list[Match]:
    """The newest that wait. Those that have started or lapsed leave the list here."""
    cursors = await lists.newest(store, [offers.OPEN_TABLES], finished=False, limit=limit, after=None)
    match_ids = [match_id for _, match_id in cursors]
    waiting = {m.match_id: m for m in await _read(store, match_ids) if m and m.status == "waiting"}
    await store.calls([offers.unlisting(i, offers.OPEN_TABLES) for i in match_ids if i not in waiting])
    return list(waiting.values())


async def note_offer(store: Store, match_id: str, player_ids: Iterable[str]) -> None:
    """Call it before the offer is written, so that a crash leaves none that its players can't find."""
    life_ms, now = offers.INVITATION_LIFE_MS + ENDED_KEPT_MS, now_ms()
    commands: list[Command] = []
    for key in map(_offers, player_ids):
        commands += [
            ("ZADD", key, now, match_id),
            ("ZREMRANGEBYSCORE", key, "-inf", now - life_ms),
            ("PEXPIRE", key, life_ms),
        ]
    await store.calls_in_order(commands)


def settled_ms(match: Match) -> int:
    """When an offer that no longer waits began or ended."""
    return match.cancellation.at_ms or match.created_ms


async def offers_of(store: Store, player_id: str) -> list[Match]:
    """Newest first, with those that began or ended in the last ten minutes. Older ones leave it here."""
    key, old_ms = _offers(player_id), now_ms() - ENDED_KEPT_MS
    page = await store.call("ZREVRANGE", key, 0, OFFERS_READ_MAX - 1, "WITHSCORES")
    match_ids = [each.decode() for each in page[::2]]
    found, stale = list[Match](), list[str]()
    for match_id, noted_ms, match in zip(match_ids, page[1::2], await _read(store, match_ids), strict=True):
        is_theirs = match and player_id in offers.concerned(match)
        if match and is_theirs and (match.status == "waiting" or settled_ms(match) > old_ms):
            found.append(match)
        elif float(noted_ms) <= old_ms:
            stale.append(match_id)
    if stale:
        await store.call("ZREM", key, *stale)
    return found


async def with_offers(store: Store, player_ids: Sequence[str]) -> list[str]:
    """Those who may have a challenge or an open table, in one round trip."""
    found = await store.calls([("EXISTS", _offers(each)) for each in player_ids])
    return [each for each, exists in zip(player_ids, found, strict=True) if exists]


async def waiting_for(store: Store, player_id: str) -> list[Match]:
    """Offers of every kind that concern the player. Invitations and rematches are only in their own list."""
    cursors = await lists.newest(store, [player_id], finished=False, limit=UNFINISHED_READ_MAX, after=None)
    found = [*await offers_of(store, player_id), *await _read(store, [match_id for _, match_id in cursors])]
    return list({each.match_id: each for each in found if each and each.status == "waiting"}.values())


async def announce(store: Store, match: Match, *also: str) -> None:
    """Says that a challenge or an open table has changed. It never fails: after an outage, all look again."""
    people = {*offers.concerned(match), *also}
    topics = [*map(topic, people), *map(hints.topic, people), *([TABLES_TOPIC] if match.open_table else ())]
    with suppress(Refusal):
        await store.calls(list(map(publish, topics)))


async def erase(store: Store, player_id: str) -> None:
    await store.delete([_offers(player_id), _attending(player_id)])
