"""Whom a director, or an event's series, has had before. It is read from their latest events."""

from collections.abc import Collection
from dataclasses import dataclass, field

from farside.league.people import history
from farside.league.players.directory import Players
from farside.league.series.repository import SeriesStore
from farside.league.tournaments.machine import persons
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.store import matches, merges, players
from farside.store.connection import Store
from farside.store.players import Profile
from farside.v1.desk_pb2 import PastPlayer

EVENTS_MAX = 200
"""Of the director's, and again of the series'."""
GUESTS_MATCHES_MAX = 2_000

HAS_ENTERED = "has already entered"
REFUSES = "has asked not to be entered by you"
IS_BANNED = "is banned from this server"


def began_ms(state: State) -> int:
    return state.stages[0].began_ms if state.stages else state.created_ms


@dataclass(slots=True)
class Known:
    profile: Profile
    events: list[State] = field(default_factory=list)
    """Newest first."""
    is_own: bool = False
    """They were made for an event of this director's. Its series doesn't count."""
    obstacle: str = ""

    @property
    def is_barred(self) -> bool:
        return self.obstacle in (REFUSES, IS_BANNED)

    def shown(self) -> PastPlayer:
        profile = self.profile
        past = PastPlayer(events=len(self.events), obstacle=self.obstacle)
        past.player.player_id, past.player.name, past.player.bot = (
            profile.player_id,
            profile.name,
            profile.bot,
        )
        past.username = "" if profile.banned else profile.username
        for last in self.events[:1]:
            past.last_event_id, past.last_event_name = last.event_id, last.settings.name
            past.last_event_ms = began_ms(last)
            if entrant := last.by_player.get(profile.player_id):
                past.last_entrant, past.last_team = entrant.number, last.teams.name(entrant.team)
        return past


@dataclass(eq=False)
class PastPlayers:
    _store: Store
    _players: Players
    _tournaments: Tournaments
    _series: SeriesStore

    async def survivors(self, player_ids: Collection[str]) -> dict[str, str]:
        return await merges.survivors(self._store, player_ids)

    async def known(self, state: State, director: str, among: Collection[str] = ()) -> dict[str, Known]:
        """By id, the latest first. Those who have entered `state` itself count. `among` narrows it."""
        events = await self._tournaments.of_player(director, EVENTS_MAX)
        events = [state, *(each for each in events if director in each.directors)]
        if series := await self._series.find(state.series_id):
            events += await self._tournaments.undamaged(list(series.events)[-EVENTS_MAX:])
        had: dict[str, list[State]] = {}
        made = set[str]()
        for event in sorted({each.event_id: each for each in events}.values(), key=began_ms, reverse=True):
            for player_id in among or event.by_player:
                if (entrant := event.by_player.get(player_id)) and persons.has_had(event, entrant):
                    had.setdefault(player_id, []).extend([event] * (event.event_id != state.event_id))
                    if director in event.directors and persons.has_made(event, player_id):
                        made.add(player_id)
        found = await self.described(state, director, had)
        for player_id, each in found.items():
            each.events, each.is_own = had[player_id], player_id in made
        return found

    async def described(self, state: State, director: str, player_ids: Collection[str]) -> dict[str, Known]:
        """Those that exist, with what keeps the director from entering each in `state`."""
        profiles = await self._players.profiles(player_ids)
        blocks = await players.blocks(self._store, profiles)

        def obstacle(profile: Profile) -> str:
            if persons.is_taking_part(state.by_player.get(profile.player_id)):
                return HAS_ENTERED
            if profile.banned:
                return IS_BANNED
            refuses = players.refuses(blocks.get(profile.player_id), director, state.series_id)
            return REFUSES if refuses and profile.player_id != director else ""

        found = filter(None, map(profiles.get, player_ids))
        return {each.player_id: Known(each, obstacle=obstacle(each)) for each in found}

    async def speaks_for(self, director: str, guest_id: str) -> bool:
        """Whether a director may have a guest's link, or give the guest away.

        Only if the guest was made for an event of theirs, and has done nothing of their own anywhere else.
        """
        guest = await self._players.streams.get(guest_id)
        if not guest.is_listed_guest or director in guest.blocks.refused + guest.blocks.blocked:
            return False
        events = await self._tournaments.of_player(guest_id, history.EVENTS_MAX)
        own = {each.event_id for each in events if director in each.directors}
        if not any(each.event_id in own and persons.has_made(each, guest_id) for each in events):
            return False
        if not guest.has_signed_in:
            return True
        if any(persons.has_acted(each, guest_id) for each in events if each.event_id not in own):
            return False
        match_ids = await history.finished_ids(self._store, guest_id, GUESTS_MATCHES_MAX)
        running_ids = await matches.running_ids(self._store, guest_id)
        played = await matches.read_summaries(self._store, [*match_ids, *running_ids])
        return len(match_ids) < GUESTS_MATCHES_MAX and all(each.event_id in own for each in played if each)
