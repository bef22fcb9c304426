"""The events that the lobby offers: those that a stranger can find and enter."""

from contextlib import suppress
from time import monotonic

from farside.league.lobby.view import ROWS_MAX, clipped
from farside.league.tournaments.machine import arena, scheduler
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.store.archive import Damaged
from farside.store.connection import Store
from farside.store.league import event_lists
from farside.v1.lobby_pb2 import LobbyEvent

FRESH_S = 5.0
NEWEST_READ_MAX = {"registration": 100, "running": 20}


def row_of(state: State) -> LobbyEvent | None:
    """Pure. A league under way takes entries only for its next season, which is no game to be had soon."""
    settings, running = state.settings, state.status == "running"
    can_be_entered = settings.registration != "closed" and scheduler.takes_entries(state)
    if settings.unlisted or state.is_over or not can_be_entered or (running and settings.league):
        return None
    return LobbyEvent(
        event_id=state.event_id,
        name=clipped(settings.name),
        game=settings.game or clipped(settings.boxed_game),
        starts_ms=0 if running else scheduler.start_ms(state),
        entrants=len(state.with_status("entered")),
        running=running,
        arena=arena.is_open_to_all(state),
    )


class NextEvents:
    def __init__(self, store: Store, tournaments: Tournaments) -> None:
        self._store, self._tournaments = store, tournaments
        self._rows: list[LobbyEvent] = []
        self._read_at = float("-inf")

    async def read(self) -> list[LobbyEvent]:
        if monotonic() - self._read_at > FRESH_S:
            rows: dict[str, LobbyEvent] = {}
            for status, count in NEWEST_READ_MAX.items():
                filters = event_lists.Filters(status, "", "")
                for _, event_id in await event_lists.page(self._store, "", filters, None, count, mine=False):
                    with suppress(Damaged):
                        if row := row_of(await self._tournaments.get(event_id)):
                            rows[event_id] = row
            soonest = sorted(
                rows.values(), key=lambda each: (not each.running, not each.starts_ms, each.starts_ms)
            )
            self._rows, self._read_at = soonest[:ROWS_MAX], monotonic()
        return self._rows
