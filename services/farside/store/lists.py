"""The lists of matches: sorted sets in each shard, which follow from the matches' summaries.

A list's name is "" for every match, a player's id for the matches that they play, cast or are asked to, or
what `of_game` or `ended_for` gives.
"""

from collections.abc import AsyncIterator, Sequence

from farside.runtime.refusals import Refusal
from farside.runtime.viewers import people_among
from farside.store import keys
from farside.store.connection import Command, Store
from farside.v1.table_pb2 import Match

SUMMARIES_PER_READ = 500

Cursor = tuple[int, str]
"""Where a match stands in a list: its time, and its id."""


def of_game(game: str) -> str:
    return f"game/{game}"


def ended_for(player_id: str) -> str:
    """A player's finished matches whose delay isn't out. Everyone else still finds them running."""
    return f"delayed/{player_id}"


def people_at(match: Match) -> list[str]:
    return people_among(player.player_id for player in match.players)


def _key(match: Match, name: str, *, finished: bool) -> str:
    return keys.keys_of(match.match_id).index(finished=finished, player_id=name)


def add(match: Match, name: str, *, finished: bool) -> Command:
    at_ms = match.finished_ms if finished else match.created_ms
    return ("ZADD", _key(match, name, finished=finished), at_ms, match.match_id)


def names_of(match: Match) -> list[str]:
    return ["", of_game(match.game), *people_at(match), *(caster.player_id for caster in match.casters)]


def as_running(match: Match) -> list[Command]:
    return [add(match, name, finished=False) for name in names_of(match)]


def as_delayed(match: Match) -> list[Command]:
    """For a match that has ended. Leaving the running lists would tell everyone so."""
    return [add(match, ended_for(player), finished=True) for player in people_at(match)]


def as_finished(match: Match) -> list[Command]:
    match_id, names = match.match_id, names_of(match)
    delayed = map(ended_for, people_at(match) if match.delay_s else ())
    return [
        *(("ZREM", _key(match, name, finished=False), match_id) for name in names),
        *(("ZREM", _key(match, name, finished=True), match_id) for name in delayed),
        *(add(match, name, finished=True) for name in names),
    ]


def read_page_token(page: str) -> Cursor | None:
    ms, _, match_id = page.partition(".")
    if page and not (ms.isascii() and ms.isdigit() and len(ms) < 16):
        raise Refusal("bad_request", "page must be the next_page of an earlier answer.")
    return (int(ms), match_id) if page else None


def page_token(cursor: Cursor) -> str:
    return "{}.{}".format(*cursor)


async def newest(
    store: Store, names: Sequence[str], *, finished: bool, limit: int, after: Cursor | None
) -> list[Cursor]:
    """The first cursors of these lists taken together, newest first."""
    commands: list[Command] = []
    for index in (shard.index(finished=finished, player_id=n) for shard in keys.BY_SHARD for n in names):
        older = f"({after[0]}" if after else "+inf"
        commands.append(("ZREVRANGEBYSCORE", index, older, "-inf", "WITHSCORES", "LIMIT", 0, limit))
        if after:
            commands.append(("ZRANGEBYSCORE", index, after[0], after[0], "WITHSCORES"))
    found = {
        (int(float(ms)), match_id.decode())
        for reply in await store.calls(commands)
        for match_id, ms in zip(reply[::2], reply[1::2], strict=True)
    }
    return sorted((each for each in found if not after or each < after), reverse=True)[:limit]


async def summaries(store: Store, shard: keys.ShardKeys) -> AsyncIterator[list[Match]]:
    """Every match of a shard that has started, some hundreds at a time. One may come twice."""
    cursor = None
    while cursor != b"0":
        cursor, page = await store.call("HSCAN", shard.summaries, cursor or 0, "COUNT", SUMMARIES_PER_READ)
        yield [Match.FromString(summary) for summary in page[1::2]]


async def list_every_match(store: Store) -> None:
    """A step to format 2, which adds the lists of each game, of casters and of delayed endings."""
    for shard in keys.BY_SHARD:
        unpacked = set(await store.texts("ZRANGE", shard.to_pack, 0, -1))
        async for matches in summaries(store, shard):
            commands: list[Command] = []
            for match in matches:
                is_delayed = bool(match.delay_s) and match.match_id in unpacked
                finished = match.status == "finished" and not is_delayed
                for name in (of_game(match.game), *(caster.player_id for caster in match.casters)):
                    commands.append(add(match, name, finished=finished))
                if is_delayed:
                    commands += as_delayed(match)
            await store.calls(commands)
