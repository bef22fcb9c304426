"""Pages of matches. A page is filtered before it is cut, so it is short only at the end of its list."""

from farside.runtime.inputs import MATCHES_PER_PAGE_MAX
from farside.runtime.process import now_ms
from farside.store import archived_matches, lists, matches, merges, offers
from farside.store.archive import Unusable
from farside.store.connection import Store
from farside.v1.match_pb2 import ListRequest, ListResponse
from farside.v1.table_pb2 import Match

EXAMINED_PER_PAGE_MAX = 10_000
"""Past this many, a page is given as it is, and the caller goes on from its `next_page`."""


def _is_unlisted(match: Match, reader: str) -> bool:
    """A rematch shows that the match before it is over, so it waits for that match's delay.

    A challenge is only its two players' business.
    """
    return (match.challenge or now_ms() < match.unlisted_until_ms) and reader not in offers.concerned(match)


def is_wanted(match: Match, request: ListRequest) -> bool:
    reader = request.reader
    involved = reader in offers.concerned(match)
    casts = any(caster.player_id == reader for caster in match.casters)
    # Its players know that a delayed match has ended. For others it runs until it changes lists.
    known_to_be_over = involved and match.status == "finished"
    return (
        request.game in ("", match.game)
        and (request.mine or request.player_id in ("", *lists.people_at(match)))
        and (involved or (not match.closed and (casts or not match.private)))
        and (request.finished or not known_to_be_over)
        and not _is_unlisted(match, reader)
    )


async def page_of(store: Store, request: ListRequest) -> ListResponse:
    limit = min(max(request.limit, 1), MATCHES_PER_PAGE_MAX)
    names = [request.player_id or (request.game and lists.of_game(request.game))]
    if request.finished and request.player_id:
        request.player_id = await merges.survivor(store, request.player_id)
        names = [request.player_id, *await merges.former_ids(store, request.player_id)]
    in_archive = [archived_matches.list_of(name, request.game) for name in names]
    if request.finished and request.reader:
        names.append(lists.ended_for(request.reader))
    after, batch, examined = lists.read_page_token(request.page), limit + 1, 0
    page, last_listed = ListResponse(), (0, "")
    while True:
        cursors = await lists.newest(store, names, finished=request.finished, limit=batch, after=after)
        outage = None
        if request.finished:
            try:
                cursors = await archived_matches.merged(store, cursors, in_archive, batch, after)
            except Unusable as error:
                newest_ms = await archived_matches.newest_ms(store)
                outage, cursors = error, [each for each in cursors if each[0] > newest_ms]
        described = await matches.describe(store, [match_id for _, match_id in cursors], request.reader)
        for after, started in zip(cursors, described, strict=True):
            match = started or (None if request.finished else await _offered(store, after[1], request))
            examined += 1
            if match and is_wanted(match, request):
                if len(page.matches) == limit:
                    page.next_page = lists.page_token(last_listed)
                    return page
                page.matches.append(match)
                last_listed = after
            elif match and examined >= EXAMINED_PER_PAGE_MAX and not _is_unlisted(match, request.reader):
                page.next_page = lists.page_token(after)
                return page
        if outage:
            # The recent matches are given, and the page after them is the one that is refused.
            if not page.matches:
                raise outage
            page.next_page = lists.page_token(last_listed)
            return page
        if len(cursors) < batch:
            return page
        batch = MATCHES_PER_PAGE_MAX + 1


async def _offered(store: Store, match_id: str, request: ListRequest) -> Match | None:
    """A match in a player's list that hadn't started. One that has lapsed leaves the list."""
    offer = await offers.read(store, match_id)
    if offer and offer.match.status == "waiting":
        matches.seat_reader(offer.match, request.reader)
        return offer.match
    # It may have started since it was first looked for.
    started = await matches.find(store, match_id, request.reader)
    if started is None:
        await store.call(*offers.unlisting(match_id, request.player_id))
    return started
