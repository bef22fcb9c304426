"""Joins events to the league service."""

from functools import partial

from farside.league.context import Company, League
from farside.league.relay import Handler
from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine.events import Event
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service import desk, previews, rosters
from farside.league.tournaments.service.driver import Driver
from farside.league.tournaments.service.public import PublicCalls
from farside.league.tournaments.service.store import Tournaments, list_of


def install(league: League) -> dict[str, Handler]:
    tournaments = Tournaments(league)
    driver = Driver(tournaments)
    tournaments.on_change = driver.wake
    league.every(0.25, driver.sweep, "run events")
    league.every(0, partial(league.results.consume_next, "events", driver.hear), "give results to events")
    league.company = partial(_company, tournaments)
    league.on_ban.append(partial(_withdraw_everywhere, tournaments))
    league.rebuilders.append(tournaments.rebuild)
    return PublicCalls(tournaments).handlers() | desk.gated(
        tournaments, driver, desk.CALLS | rosters.CALLS | previews.CALLS
    )


async def _company(tournaments: Tournaments, event_id: str) -> Company | None:
    if (state := await tournaments.find(event_id)) is None:
        return None
    running = state.running_round
    casters = running.terms.casters if running else ()
    return Company(state.directors, state.by_player, casters, partial(_speaks_for, state))


def _speaks_for(state: State, player_id: str) -> bool:
    entrant = state.by_player.get(player_id)
    return bool(entrant and entrant.vouched and entrant.status != "withdrawn" and not state.is_over)


async def _withdraw_everywhere(tournaments: Tournaments, player_id: str) -> None:
    def leave(state: State) -> list[Event]:
        entrant = state.by_player.get(player_id)
        return entry.leave(state, entrant) if entrant and not state.is_over else []

    for event_id in await tournaments.league.store.call("ZRANGE", list_of(player_id), 0, -1):
        await tournaments.change(event_id.decode(), leave)
