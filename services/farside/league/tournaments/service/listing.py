"""The lists of tournaments, and the moving of old ones to the archive."""

from contextlib import suppress
from dataclasses import dataclass

from farside.league.chat.access import EVENT
from farside.league.tournaments.machine.checks import one_of
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.views import summary
from farside.runtime.callers import Caller
from farside.runtime.inputs import page_limit
from farside.runtime.process import now_ms
from farside.store.archive import Changed, Damaged
from farside.store.connection import Store
from farside.store.league import archived_chat, event_lists
from farside.store.league.event_lists import Filters, Listed
from farside.v1 import events_pb2 as pb

LOOKED_AT_PER_PAGE_MAX = 200
ARCHIVED_PER_SWEEP_MAX = 50


@dataclass(eq=False)
class Listing:
    _store: Store
    _tournaments: Tournaments

    async def list_events(self, caller: Caller, request: pb.ListEventsRequest) -> pb.ListEventsResponse:
        limit, page = page_limit(request.limit, 50, 100), pb.ListEventsResponse()
        one_of(request.status, ("registration", "running", "finished", "cancelled"), "status")
        one_of(request.kind, ("tournament", "league"), "kind")
        me = caller.signed_in() if request.mine else caller.player_id
        filters = Filters(request.status, request.kind, request.game)
        after = Listed.from_token(request.page) if request.page else None
        count = LOOKED_AT_PER_PAGE_MAX + 1
        found = await event_lists.page(self._store, me, filters, after, count, mine=request.mine)
        for index, each in enumerate(found):
            if len(page.events) == limit or index == LOOKED_AT_PER_PAGE_MAX:
                page.next_page = found[index - 1].token
                break
            # The archive has named it to the host, and it must not hide the others.
            with suppress(Damaged):
                state = await self._tournaments.get(each.tournament_id)
                is_shown = _is_own(state, me) or not (request.mine or state.settings.unlisted)
                if is_shown and all(
                    asked in ("", has) for asked, has in zip(filters, _about(state), strict=True)
                ):
                    page.events.append(summary.brief_of(await self._tournaments.named(state)))
                    page.events[-1].you_direct = me in state.directors
        return page

    async def archive_old(self, after_s: float) -> None:
        for each in await event_lists.over_by(
            self._store, now_ms() - round(after_s * 1000), ARCHIVED_PER_SWEEP_MAX
        ):
            state = await self._tournaments.get(each)
            # An arena's last matches are played out after it is over.
            is_playing = any(stage.arena and stage.arena.open_tables for stage in state.stages)
            if state.is_over and not (state.effects or is_playing):
                own = sorted(player for player in state.people if _is_own(state, player))
                rows = event_lists.archived_rows(
                    state.created_ms, _about(state), own, unlisted=state.settings.unlisted
                )
                unlisting = event_lists.remove(each, state.people)
                with suppress(Changed):
                    await archived_chat.move(self._store, {f"event.{each}": (EVENT,)})
                    await self._tournaments.streams.move_out(each, state.version, list(rows), unlisting)


def _about(state: State) -> Filters:
    return Filters(state.status, "league" if state.settings.league else "tournament", state.settings.game)


def _is_own(state: State, me: str) -> bool:
    return me in state.by_player or me in state.replaced or me in state.directors
