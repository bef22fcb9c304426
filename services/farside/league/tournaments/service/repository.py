"""Tournaments' streams, what is derived from them, and their people's names."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import cast

from farside.league.core.lookups import TournamentPeople
from farside.league.players.directory import Players
from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.evolve import evolve
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views import summary
from farside.league.tournaments.views.names import NamedState
from farside.runtime.batcher import Batcher
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.archive import Damaged
from farside.store.connection import Command, Store
from farside.store.league import deliveries, event_lists, series
from farside.store.league import tournaments as stored
from farside.store.league.archived_aggregates import ArchivedAggregates
from farside.store.league.event_lists import Filters, Listed
from farside.store.league.pubsub import publish
from farside.store.players import revision as players_revision
from farside.v1.event_types_pb2 import Event
from farside.v1.table_pb2 import Player

TOURNAMENT_ID = re.compile(r"e[0-9a-f]{16}")
CACHED_NAMES_MAX = 200_000

Decide = Callable[[State], Sequence[ev.Event]]
FindSeedRating = Callable[[str, State], Awaitable[int | None]]
"""By a player's id, and the tournament that they enter."""


def _derive(state: State | None, records: Sequence[ev.Record]) -> list[Command]:
    first = records[0]
    if isinstance(first.event, ev.Created):
        listed, people = Listed(first.at_ms, first.event.event_id), ["", first.event.director]
        commands = event_lists.add_as(listed, "registration")
    else:
        assert state
        listed, people, commands = Listed(state.created_ms, state.event_id), [], []
    # A correction can set one that was over running again.
    if (state and state.is_over) or any(isinstance(record.event, ev.Started) for record in records):
        commands += event_lists.add_as(listed, "running")
    for record in records:
        if isinstance(record.event, ev.Entered | ev.Substituted | ev.PlayersMerged):
            people.append(record.event.player_id)
        elif isinstance(record.event, ev.DirectorsSet):
            people += record.event.directors
    if state and state.series_id:
        commands += _for_series(state, records)
    return commands + _listed_and_due(listed, people)


def _for_series(state: State, records: Sequence[ev.Record]) -> list[Command]:
    """Its series is woken by what may change its dates, its table or its final. Ratings only need showing."""
    kinds, told = {type(record.event) for record in records}, publish(series.topic(state.series_id))
    has_vacancy = state.is_final and ev.Withdrawn in kinds
    if state.is_over or has_vacancy or kinds & {ev.SettingsChanged, ev.Started, ev.Ended}:
        return [stored.due_now(state.series_id), told]
    is_result = kinds & {ev.TableDecided, ev.TableRuled, ev.TableReplayed}
    is_new_field = state.is_final and kinds & {ev.Seeded, ev.Entered}
    return [told] if is_new_field or (state.settings.boxed_game and is_result) else []


def _on_return(state: State | None) -> list[Command]:
    assert state
    return _listed_and_due(Listed(state.created_ms, state.event_id), ["", *state.people])


def _listed_and_due(listed: Listed, people: list[str]) -> list[Command]:
    players = (each for each in people if not each.startswith(BOT_PREFIX))
    return [stored.due_now(listed.tournament_id), *event_lists.add_for(listed, players)]


class Tournaments:
    """A State is shared and changes in place, so read all that you need of one between two awaits."""

    def __init__(self, store: Store, players: Players) -> None:
        self._store, self._players = store, players
        self.streams: ArchivedAggregates[State | None, ev.Record] = ArchivedAggregates(
            store, event_lists.KIND, ev.Record, lambda _: None, evolve, _derive, on_return=_on_return
        )
        self.on_change: Callable[[str], object] = lambda _tournament_id: None
        self._actors: Batcher[tuple[str, Decide], State] = Batcher(self._act_for)
        self._namers: Batcher[State, NamedState] = Batcher(self._name_for)
        self._names: dict[str, Player] = {}
        self._names_revision = -1

    async def find(self, tournament_id: str) -> State | None:
        return await self.streams.get(tournament_id) if TOURNAMENT_ID.fullmatch(tournament_id) else None

    async def find_unarchived(self, tournament_id: str) -> State | None:
        """For what concerns only a tournament that isn't over, and must go on while the archive is down."""
        return await self.find(tournament_id) if await self.streams.is_in_redis(tournament_id) else None

    async def get(self, tournament_id: str) -> State:
        return _existing(await self.find(tournament_id), tournament_id)

    async def change(
        self,
        tournament_id: str,
        decide: Decide,
        *,
        by: str = "",
        desk: bool = False,
        why: str = "",
        request: str = "",
    ) -> State:
        def stamped(state: State) -> list[ev.Record]:
            events, now = () if request in state.requests else decide(state), now_ms()
            return [ev.Record(now, cast(ev.AnyEvent, event), by, desk, why, request) for event in events]

        return await self._append(tournament_id, stamped)

    async def act(self, tournament_id: str, player_id: str, decide: Decide) -> State:
        """A player's own act. Those that come together are stored in one append."""
        return await self._actors.ask(tournament_id, (player_id, decide))

    async def _act_for(self, tournament_id: str, acts: list[tuple[str, Decide]]) -> list[State | Exception]:
        refusals: dict[str, Refusal | None] = {}

        def stamped(state: State) -> list[ev.Record]:
            refusals.clear()
            records, now = list[ev.Record](), now_ms()
            for player_id, decide in acts[: entry.acts_at_once_max(state)]:
                if player_id in refusals:
                    break
                refusals[player_id] = None
                try:
                    records += [
                        ev.Record(now, cast(ev.AnyEvent, event), player_id) for event in decide(state)
                    ]
                except Refusal as refusal:
                    refusals[player_id] = refusal
            return records

        state = await self._append(tournament_id, stamped)
        return [refusal or state for refusal in refusals.values()]

    async def _append(self, tournament_id: str, stamped: Callable[[State], list[ev.Record]]) -> State:
        found = None
        if TOURNAMENT_ID.fullmatch(tournament_id):
            found = await self.streams.change(
                tournament_id, lambda state: stamped(_existing(state, tournament_id))
            )
        state = _existing(found, tournament_id)
        self.on_change(tournament_id)
        return state

    async def named(self, state: State) -> NamedState:
        # Someone may enter while the others' names are on their way.
        while not (named := await self._namers.ask(state.event_id, state)).is_complete:
            continue
        return named

    async def _name_for(self, _tournament_id: str, states: list[State]) -> list[NamedState | Exception]:
        named = await self._named(states[0])
        return [named for _ in takewhile(lambda state: state is states[0], states)]

    async def _named(self, state: State) -> NamedState:
        revision = await players_revision(self._store)
        if revision != self._names_revision or len(self._names) > CACHED_NAMES_MAX:
            self._names, self._names_revision = {}, revision
        known = self._names
        while missing := [Player(player_id=each) for each in state.people if each not in known]:
            await self._players.fill_in(missing)
            known.update((player.player_id, player) for player in missing)
        return NamedState(state, known)

    async def directs(self, state: State, player_id: str) -> bool:
        return player_id in state.directors or await self._players.is_admin(player_id)

    async def shown(self, state: State, player_id: str) -> Event:
        name = await self.name_of(player_id) if state.invited and player_id not in state.by_player else ""
        directs, named = await self.directs(state, player_id), await self.named(state)
        event = summary.for_reader(named, summary.public_event(named), player_id, directs=directs, name=name)
        event.webhook_trouble = await deliveries.trouble_with(self._store, event.webhook_url)
        return event

    async def name_of(self, player_id: str) -> str:
        player = Player(player_id=player_id)
        if player_id:
            await self._players.fill_in([player])
        return player.name

    async def rest(self, state: State, until_ms: int | None) -> None:
        """Nothing is due before then. If anything has been appended since `state`, this changes nothing."""
        stream = self.streams.stream(state.event_id)
        listing = event_lists.at_rest(state.event_id, state.status, state.changed_ms)
        await stored.set_due(self._store, state.event_id, until_ms, stream, state.version, listing)

    async def people(self, tournament_id: str) -> TournamentPeople | None:
        if (state := await self.find(tournament_id)) is None:
            return None
        running = state.running_round
        casters = running.terms.casters if running else ()
        return TournamentPeople(state.directors, state.by_player, casters, partial(_may_rename, state))

    async def unarchived_people(self, tournament_id: str) -> TournamentPeople | None:
        return await self.people(tournament_id) if await self.streams.is_in_redis(tournament_id) else None

    async def withdraw_everywhere(self, player_id: str) -> None:
        def leave(state: State) -> list[ev.Event]:
            entrant = state.by_player.get(player_id)
            return entry.leave(state, entrant) if entrant and not state.is_over else []

        for tournament_id in await event_lists.going_of(self._store, player_id):
            await self.change(tournament_id, leave)

    async def of_player(self, player_id: str, most: int) -> list[State]:
        """The latest that they entered or directed, archived or not, newest first."""
        listed = await event_lists.page(self._store, player_id, Filters("", "", ""), None, most, mine=True)
        return await self.undamaged(each.tournament_id for each in listed)

    async def undamaged(self, tournament_ids: Iterable[str]) -> list[State]:
        found = []
        for tournament_id in tournament_ids:
            with suppress(Damaged):
                found.append(await self.find(tournament_id))
        return [each for each in found if each]

    async def rebuild(self) -> None:
        await stored.clear(self._store)
        await self.streams.rebuild()


def _may_rename(state: State, player_id: str) -> bool:
    entrant = state.by_player.get(player_id)
    return bool(
        entrant and entrant.vouched and state.place(entrant).status != "withdrawn" and not state.is_over
    )


def _existing(state: State | None, tournament_id: str) -> State:
    if state is None:
        raise Refusal("not_found", f"There is no event {tournament_id[:40]!r}.")
    return state
