"""All that a series reads of one event. It is small, so it is kept when the event itself is not."""

from collections.abc import Iterator
from typing import NamedTuple

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import persons, posting, ranking, stages
from farside.league.tournaments.machine.placings import (
    Placed,
    PlayedTable,
    places_of,
    tables_of,
    team_places_of,
)
from farside.league.tournaments.machine.state import State


class LastPost(NamedTuple):
    at_ms: int = 0
    delivery: str = ""
    url: str = ""


class Summary(NamedTuple):
    event_id: str
    version: int = 0
    name: str = ""
    status: str = "unavailable"
    series_id: str = ""
    starts_ms: int = 0
    """When it is to start, or did."""
    created_ms: int = 0
    game_title: str = ""
    description: str = ""
    is_stalled: bool = False
    edits: int = 0
    edited_ms: int = 0
    """How often its entry in a calendar may have changed, and when last."""
    places: tuple[Placed, ...] = ()
    winners: tuple[str, ...] = ()
    boxed_game: str = ""
    tables: tuple[PlayedTable, ...] = ()
    """Of a boxed game, in the order of play."""
    venue: str = ""
    team_places: tuple[Placed, ...] = ()
    team_players: tuple[tuple[str, str], ...] = ()
    """Each player who had a team, and its name."""
    finalists: tuple[str, ...] = ()
    has_posts_due: bool = False
    last_post: LastPost = LastPost()
    strangers: frozenset[str] = frozenset()
    """Those whom it gives no director the right to enter in a rated event."""

    @property
    def is_open(self) -> bool:
        return self.status == "registration"


def summary_of(state: State) -> Summary:
    settings, records = state.settings, [each.record for each in state.log]
    edits = [
        each.at_ms for each in records if isinstance(each.event, ev.SettingsChanged | ev.Started | ev.Ended)
    ]
    started_ms = next((each.at_ms for each in records if isinstance(each.event, ev.Started)), 0)
    is_finished, boxed_game = state.status == "finished" and state.stages, settings.boxed_game
    in_teams = state.entrants if is_finished and settings.teams else ()
    return Summary(
        state.event_id,
        state.version,
        settings.name,
        state.status,
        state.series_id,
        min(filter(None, (settings.starts_ms, started_ms)), default=0),
        state.created_ms,
        state.game.title,
        settings.description,
        bool(state.stalled),
        len(edits),
        max(edits, default=state.created_ms),
        places_of(state),
        _winners(state) if is_finished else (),
        boxed_game,
        tables_of(state),
        settings.venue,
        team_places_of(state),
        tuple(
            (each.player_id, name) for each in in_teams if (name := state.teams.name(state.place(each).team))
        ),
        tuple(
            each.player_id for each in state.entrants if state.is_final and _is_finalist(state, each.number)
        ),
        bool(posting.due_ms(state)),
        LastPost(state.channel.posted_ms, state.channel.delivery, state.webhook[0]),
        frozenset(() if settings.rated else _strangers(state)),
    )


def _strangers(state: State) -> Iterator[str]:
    for player_id in persons.strangers(state):
        if not ((entrant := state.by_player.get(player_id)) and persons.has_had(state, entrant)):
            yield player_id


def _is_finalist(state: State, entrant: int) -> bool:
    place = state.place(state.entrant(entrant))
    if state.stages:
        return any(place.number in group for group in state.stages[0].groups)
    return state.status == "registration" and place.status in ("entered", "unpaired")


def _winners(state: State) -> tuple[str, ...]:
    stage = ranking.deciding_stage(state)
    return tuple(
        player_id
        for entrant in ranking.winners(state, stage)
        for player_id in (stage.occupants[entrant].player_id, stages.second_player(state, stage, entrant))
        if player_id
    )
