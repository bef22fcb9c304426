"""A party that plays one series, event after event, and the judging of that series."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from statistics import fmean
from time import time
from typing import TYPE_CHECKING

from farside.client import AsyncClient

if TYPE_CHECKING:
    from loadtest.chaos.players import Party

POINTS = (7, 4, 2, 1)
LEAD = timedelta(seconds=2)
LOOK_AGAIN_S = 0.2
EVERY_EVENT = 1_000_000


def _first(lead: timedelta) -> str:
    return f"{datetime.now(UTC) + lead:%Y-%m-%dT%H:%M:%S}"


async def in_a_series(party: "Party", rounds: int) -> None:
    """Its dates are an hour apart, so the director brings the calendar forward for each.

    The event then starts by itself, and the league services race to make the next.
    """
    director = party.players[0]
    if not party.series_id:
        stages = [{"format": "swiss", "rounds": rounds}]
        settings = {"game": party.game.id, "clock": party.clock, "rated": True, "stages": stages}
        first = _first(timedelta(hours=1))
        made = await director.create_series(
            "Chaos", settings, first=first, zone="UTC", rule="FREQ=HOURLY", points=POINTS
        )
        party.series_id = made.series_id
    event_id = next(
        each.event_id for each in (await director.get_series(party.series_id)).dates if each.event_id
    )
    before = set(party.records)
    for player in party.players:
        await player.enter_event(event_id)
    while (event := await director.get_event(event_id)).status == "registration":
        # After a fault, the change may have come too late for the date that it gave.
        if event.next_ms / 1000 > time() + LEAD.total_seconds():
            await director.update_series(party.series_id, first=_first(LEAD))
        await asyncio.sleep(LOOK_AGAIN_S)
    await party.attend(event_id, before)


async def faults_of(party: "Party") -> list[str]:
    director = party.players[0]
    series = await director.get_series(party.series_id)
    made = [each.event_id for each in await director.list_events(mine=True, limit=EVERY_EVENT)]
    listed = {each.event_id: each for each in series.events}
    faults = []
    if sorted(made) != sorted(listed):
        faults.append(f"The series and its events disagree about {sorted(set(made) ^ set(listed))[:5]}.")
    if len({each.starts_ms for each in listed.values()}) < len(listed):
        faults.append("A date of the series has two events.")
    if not all(each.event_id for each in series.dates[: series.ahead]):
        faults.append("One of the series' next dates has no event.")
    earned: dict[str, float] = {}
    for event_id in party.events:
        for player_id, points in _season_points(await _ranks(director, event_id)):
            earned[player_id] = earned.get(player_id, 0) + points
    shown = {
        row.player.player_id: row.points for row in (await director.get_season_table(party.series_id)).rows
    }
    if shown.keys() != earned.keys() or any(abs(shown[each] - earned[each]) > 0.001 for each in shown):
        faults.append(f"The season table shows the points {shown}, and not {earned}.")
    return faults


async def _ranks(client: AsyncClient, event_id: str) -> dict[str, int]:
    (group,) = (await client.get_standings(event_id)).groups
    return {row.entrant.player.player_id: row.rank for row in group.rows}


def _season_points(ranks: dict[str, int]) -> Iterator[tuple[str, float]]:
    sharing = Counter(ranks.values())
    for player_id, rank in ranks.items():
        yield player_id, fmean(POINTS[rank - 1 : rank - 1 + sharing[rank]])
