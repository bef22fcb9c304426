"""All that one record of a player has played in."""

from farside.store import archived_matches, lists, matches, merges, offers
from farside.store.connection import Store

EVENTS_MAX = 500
MATCHES_PER_READ = 1_000


async def finished_ids(store: Store, player_id: str, most: int) -> list[str]:
    """Archived or not, newest first. It stops once it has `most`."""
    names, found = [player_id, *await merges.former_ids(store, player_id)], list[lists.Cursor]()
    while len(found) < most:
        after = found[-1] if found else None
        page = await lists.newest(store, names, finished=True, limit=MATCHES_PER_READ, after=after)
        found += (page := await archived_matches.merged(store, page, names, MATCHES_PER_READ, after))
        if len(page) < MATCHES_PER_READ:
            break
    return [match_id for _, match_id in found]


async def is_playing(store: Store, player_id: str) -> bool:
    """Whether they sit at a match that, as far as anyone may know, isn't over. An offer doesn't count."""
    described = await matches.describe(store, await matches.running_ids(store, player_id))
    return any(match and player_id in offers.concerned(match) for match in described)
