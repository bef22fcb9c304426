"""Joins events to the league service."""

from functools import partial

from farside.league.context import Company, League
from farside.league.events.machine import entry
from farside.league.events.machine.facts import Fact
from farside.league.events.machine.state import State
from farside.league.events.service import desk, previews, rosters
from farside.league.events.service.driver import Driver
from farside.league.events.service.public import PublicCalls
from farside.league.events.service.store import Events, list_of
from farside.league.relay import Handler


def install(league: League) -> dict[str, Handler]:
    events = Events(league)
    driver = Driver(events)
    events.on_change = driver.wake
    league.every(0.25, driver.sweep, "run events")
    league.every(0, partial(league.results.consume_next, "events", driver.hear), "give results to events")
    league.company = partial(_company, events)
    league.ousters.append(partial(_withdraw_everywhere, events))
    league.rebuilders.append(events.rebuild)
    return PublicCalls(events).handlers() | desk.gated(
        events, driver, desk.CALLS | rosters.CALLS | previews.CALLS
    )


async def _company(events: Events, event_id: str) -> Company | None:
    if (state := await events.find(event_id)) is None:
        return None
    running = state.running_round
    casters = running.terms.casters if running else ()
    return Company(state.directors, state.by_player, casters, partial(_speaks_for, state))


def _speaks_for(state: State, player_id: str) -> bool:
    entrant = state.by_player.get(player_id)
    return bool(entrant and entrant.vouched and entrant.status != "withdrawn" and not state.is_over)


async def _withdraw_everywhere(events: Events, player_id: str) -> None:
    def leave(state: State) -> list[Fact]:
        entrant = state.by_player.get(player_id)
        return entry.leave(state, entrant) if entrant and not state.is_over else []

    for event_id in await events.league.store.call("ZRANGE", list_of(player_id), 0, -1):
        await events.change(event_id.decode(), leave)
