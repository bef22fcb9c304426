"""A player's say in being entered by a director: they are told of it, and can refuse for good."""

from dataclasses import dataclass

from farside.league.players import model
from farside.league.players.blocking import LISTED_MAX
from farside.league.players.directory import Players
from farside.league.players.model import Event, Player
from farside.league.series.repository import SeriesStore
from farside.league.tournaments.machine import entry, persons
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.store import merges, players
from farside.store.connection import Store
from farside.store.league import event_lists
from farside.store.players import EVERYONE, Blocks, Profile
from farside.v1 import people_pb2 as pb


@dataclass(eq=False)
class DeskEntries:
    _store: Store
    _players: Players
    _tournaments: Tournaments
    _series: SeriesStore

    async def list_entries(self, caller: Caller, _: pb.ListEntriesRequest) -> pb.Entries:
        me, shown = caller.signed_in(), pb.Entries()
        for state in sorted(await self._entered_in(me), key=lambda each: -each.desk_entries[me].at_ms):
            order, settings = state.desk_entries[me], state.settings
            shown.entries.add(
                event_id=state.event_id, name=settings.name, rated=settings.rated, entered_ms=order.at_ms
            ).director.player_id = persons.entered_by(state, me)
        await self._players.fill_in(each.director for each in shown.entries)
        refused = (await self._blocks(me)).refused
        directors = await self._players.profiles(refused)
        for who in refused:
            name = directors[who].name if who in directors else await self._series_name(who)
            if name or who == EVERYONE:
                shown.refused.add(who=who, name=name or "Every director")
        return shown

    async def refuse_entries(self, caller: Caller, request: pb.RefuseEntriesRequest) -> pb.Entries:
        me = caller.signed_in()
        named = [each for each in await self._named_in(request, me) if each != me]
        before = (await self._players.find(me))[0].blocks.refused
        now_called = await merges.survivors(self._store, before)

        def decide(player: Player, _: Profile) -> list[Event]:
            refused = player.blocks.refused
            if request.lift:
                lifted = (each for each in refused if now_called.get(each, each) in named)
                return [model.OtherRefused(each, lifted=True) for each in lifted]
            if len({*refused, *named}) > LISTED_MAX and named != [EVERYONE]:
                raise Refusal("too_many", f"You can refuse at most {LISTED_MAX}, or else everyone.")
            return [model.OtherRefused(each) for each in named if each not in refused]

        await self._players.change_rate.take(me)
        await self._players.change(me, decide)
        if not request.lift:
            await self._leave_refused(me)
        return await self.list_entries(caller, pb.ListEntriesRequest())

    async def _named_in(self, request: pb.RefuseEntriesRequest, me: str) -> list[str]:
        if bool(request.event_id) == bool(request.who):
            raise Refusal(
                "bad_request", f"Give either an event_id, or who: a director, a series or {EVERYONE}."
            )
        if request.event_id:
            state = await self._tournaments.get(request.event_id)
            # An admin can enter players in an event that they aren't named in.
            by = persons.entered_by(state, me)
            return list(dict.fromkeys(filter(None, (*state.directors, by, state.series_id))))
        if request.who == EVERYONE or await self._series_name(request.who):
            return [request.who]
        return [(await self._players.find_survivor(request.who))[0].player_id]

    async def _leave_refused(self, me: str) -> None:
        blocks = await self._blocks(me)

        def leave(state: State) -> list[ev.Event]:
            entrant, by = state.by_player.get(me), persons.entered_by(state, me)
            if not (entrant and by) or state.is_over or state.ended_early:
                return []
            is_refused = players.refuses(blocks, by, state.series_id)
            has_sat = any(state.place(entrant).number in played.table_of for played in state.rounds)
            return entry.leave(state, entrant) if is_refused and not has_sat else []

        for state in await self._entered_in(me):
            await self._tournaments.change(state.event_id, leave, by=me)

    async def _entered_in(self, me: str) -> list[State]:
        going = await self._tournaments.undamaged(await event_lists.going_of(self._store, me))
        return [
            state
            for state in going
            if me in state.desk_entries
            and not state.is_over
            and persons.is_taking_part(state.by_player.get(me))
        ]

    async def _series_name(self, series_id: str) -> str:
        series = await self._series.find(series_id)
        return series.plan.name if series else ""

    async def _blocks(self, me: str) -> Blocks:
        return (await players.blocks(self._store, [me])).get(me, Blocks())
