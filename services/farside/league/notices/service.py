"""Lists the matches that wait for a player, and sends notices of turns, tables and rounds."""

import asyncio
from collections.abc import Sequence
from itertools import compress, starmap, takewhile

from farside.league.core import receivers
from farside.league.core.outbound import Outbound
from farside.league.notices import plan, rounds
from farside.league.notices.pushes import Pushes
from farside.league.players import model
from farside.league.players.directory import Players
from farside.league.tournaments.machine.state import State
from farside.outcomes import clocks
from farside.outcomes.wording import LEAVINGS
from farside.runtime.cache import BoundedCache
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store import matches
from farside.store.connection import Store
from farside.store.league import hints, player_index, turns
from farside.store.league.deliveries import Delivery
from farside.store.league.games import GameCatalog
from farside.store.records import EntryState, Header
from farside.store.turns import clock_s, is_slow, mark
from farside.text import isolated
from farside.v1 import players_pb2 as pb
from farside.v1.table_pb2 import Match

AFTER_S_DEFAULT = 60
LOW_TIME_S_MAX = 30 * 86_400
TURNS_MAX = 1_000
NOTICE_LIFE_S_MAX = 3_600
"""A notice says how much time is left, so a late one would mislead."""
LOOKING_MS = 45_000
PUSH_GAP_MS = 120_000
"""Between two pushes about one match, unless the player has been to it in between."""
TABLE_AFTER_MS = 5_000
"""A player whose page takes them to the table has arrived by then."""
TABLE_FRESH_MS = 30_000
TABLE_LIFE_S = 600
ENTRY_FRESH_MS = 3_600_000
ENTRY_LIFE_S = 86_400
PUSHED_AT_ONCE_MAX = 64
REMEMBERED_TOURNAMENTS_MAX = 200


class Notices:
    def __init__(
        self, store: Store, players: Players, games: GameCatalog, outbound: Outbound, public_url: str
    ) -> None:
        self._store, self._players, self._games, self._outbound = store, players, games, outbound
        self._home = public_url.rstrip("/")
        self.pushes = Pushes(store, players, outbound, self._home)
        self._told: BoundedCache[str, set[tuple[str, str]]] = BoundedCache(REMEMBERED_TOURNAMENTS_MAX)
        self._entries_told: BoundedCache[str, int] = BoundedCache(REMEMBERED_TOURNAMENTS_MAX)

    async def list_turns(self, caller: Caller, _: pb.ListTurnsRequest) -> pb.ListTurnsResponse:
        me = caller.signed_in()
        found = await matches.describe(self._store, await matches.running_ids(self._store, me), me)
        mine = sorted((each for each in found if each and each.your_move), key=lambda each: each.created_ms)
        page = pb.ListTurnsResponse(matches=mine[:TURNS_MAX])
        await self._players.fill_in(
            each for match in page.matches for each in (*match.players, *match.casters)
        )
        return page

    async def set_notices(self, caller: Caller, request: pb.Notices) -> pb.Account:
        me, url = caller.signed_in(), request.url.strip() and await self._outbound.accept_url(request.url)
        service = request.service.lower() or receivers.service_of(url) or ""
        # The site has no field for the service, and must be able to save a self-hosted ntfy's URL again.
        if not service and (before := (await self._players.streams.get(me)).notices) and before.url == url:
            service = before.service
        after_s = request.after_s if request.HasField("after_s") else AFTER_S_DEFAULT
        if url and service not in receivers.SERVICES:
            raise Refusal(
                "bad_request", f"Say which service the URL belongs to: {', '.join(receivers.SERVICES)}."
            )
        if not 0 <= after_s <= plan.AFTER_S_MAX or not 0 <= request.low_time_s <= LOW_TIME_S_MAX:
            raise Refusal(
                "bad_request",
                f"after_s must be from 0 to {plan.AFTER_S_MAX}, and low_time_s to {LOW_TIME_S_MAX}.",
            )
        wanted = model.NoticesSet(service, url, after_s, request.low_time_s)
        await self._players.change_rate.take(me)
        player = await self._players.change(me, lambda now, _: [] if now.notices == wanted else [wanted])
        await turns.subscribe(self._store, me)
        return await self._players.account(player, caller.token_id)

    async def set_looking(self, caller: Caller, request: pb.SetLookingRequest) -> pb.SetLookingResponse:
        me, match_id = caller.signed_in(), request.match_id
        noticed = await player_index.who_get_notices(self._store, [me])
        if noticed and await turns.is_running_for(self._store, match_id, me):
            await turns.keep_quiet(self._store, match_id, me, now_ms() + (0 if request.away else LOOKING_MS))
            if request.away:
                await self._store.call(*mark(match_id))
        return pb.SetLookingResponse()

    async def send_due(self) -> None:
        for match_ids in await turns.marked(self._store):
            await asyncio.gather(*map(self._look, match_ids))

    async def _look(self, match_id: str) -> None:
        found = await turns.read(self._store, match_id)
        if found is None or found.entries[0].result:
            await self._tell_of_ending(match_id)
        if found is None:
            await turns.forget(self._store, match_id)
            return
        commands = (each.command for each in found.entries if each.command not in ("add_time", "resign"))
        stopped = found.held or next(commands, "") == "pause"
        waits: turns.Waits = {}
        again: list[int | None] = []
        if not (stopped or found.entries[0].result):
            table_ms = await self._tell_of_start(found.header, found.entries[0])
            waits, again = await self._tell_of_turns(found.header, found.entries[0], found.waits)
            again.append(table_ms)
        next_ms = min(filter(None, again), default=None)
        await turns.save(self._store, match_id, found.version, waits, next_ms)

    def _where(self, match_id: str) -> str:
        return f"{self._home}/matches/{match_id}" if self._home else f"The match is {match_id}."

    async def _tell_of_ending(self, match_id: str) -> None:
        """Only those who were put out of the match are told, since they weren't there to see it."""
        match = await matches.find(self._store, match_id)
        if match is None or not is_slow({field.name: value for field, value in match.clock.ListFields()}):
            return
        noticed = await self._who_get_notices([each.player_id for each in match.players])
        for seat, (player, word) in enumerate(zip(match.players, match.result.outcomes, strict=False)):
            put_out = word in LEAVINGS and word != "resigned"
            wanted = noticed[player.player_id].notices if player.player_id in noticed else None
            if put_out and wanted and not (game := await self._games.get(match.game)).real_time:
                text = plan.ending(game.title, match.result, seat, self._where(match_id))
                await self._send_notice(wanted, f"{match_id} {player.player_id} over", text)

    async def _who_get_notices(self, player_ids: Sequence[str]) -> dict[str, model.Player]:
        found = list(await player_index.who_get_notices(self._store, player_ids))
        return dict(zip(found, await asyncio.gather(*map(self._players.streams.get, found)), strict=True))

    async def _tell_of_start(self, header: Header, entry: EntryState) -> int | None:
        """Pushes it to those who haven't come to the table. Gives when to look again."""
        match_id, due_ms = header.match_id, header.created_ms + TABLE_AFTER_MS
        people = [each for each in header.players if not each.startswith(BOT_PREFIX)]
        if now_ms() > due_ms + TABLE_FRESH_MS or (len(people) < 2 and not header.event_id):
            return None
        if now_ms() < due_ms:
            return due_ms
        title = (await self._games.get(header.rules.game)).title
        push = plan.PushMessage(title, "Your table is ready.", f"/matches/{match_id}", TABLE_LIFE_S)
        moved = set(compress(header.players, entry.numbers))
        for player in (await self._who_get_notices([each for each in people if each not in moved])).values():
            if player.devices and not await turns.quiet_until(self._store, match_id, player.player_id):
                await self._push(match_id, player, "ready", push)
        return None

    async def _push(self, match_id: str, player: model.Player, about: str, push: plan.PushMessage) -> None:
        if await self.pushes.send(player, f"{match_id} {about}", push):
            await turns.keep_quiet(self._store, match_id, player.player_id, now_ms() + PUSH_GAP_MS)

    async def _tell_of_turns(
        self, header: Header, entry: EntryState, before: turns.Waits
    ) -> tuple[turns.Waits, list[int | None]]:
        """Queues what is due. Gives the waits as they are now, and when to look again."""
        match_id, now = header.match_id, now_ms()
        game = await self._games.get(header.rules.game)
        if game.real_time or not is_slow(header.rules.clock):
            return {}, []
        match_ms = await turns.played_ms(self._store, header)
        limit = int(header.rules.clock.get("timeouts_to_resign", clocks.TIMEOUTS_TO_RESIGN))
        awaited = await self._who_get_notices([header.players[seat] for seat in entry.waiting])

        waits: turns.Waits = {}
        again: list[int | None] = []
        for seat in entry.waiting:
            player_id, number = header.players[seat], entry.numbers[seat] if entry.numbers else 0
            if not (player := awaited.get(player_id)):
                continue
            is_same_wait = player_id in before and before[player_id][0] == number
            waits[player_id] = before[player_id] if is_same_wait else (number, now)
            _, due_ms, timeouts = entry.clocks[seat] if entry.clocks else (0, None, 0)
            left_ms = None if due_ms is None else due_ms - match_ms
            deadline_ms = None if left_ms is None else now + left_ms
            wait = plan.AwaitedMove(
                waits[player_id][1], deadline_ms, round(1000 * clock_s(header.rules.clock))
            )
            warning = clocks.warning(timeouts, limit) if timeouts else ""
            if wanted := player.notices:
                kind, next_ms = plan.plan(wait, wanted, now)
                if kind:
                    text = plan.sentence(kind, game.title, left_ms, self._where(match_id), warning)
                    await self._send_notice(wanted, f"{match_id} {player_id} {number} {kind}", text, left_ms)
                again.append(next_ms)
            if player.devices:
                quiet_ms = await turns.quiet_until(self._store, match_id, player_id)
                kind, next_ms = plan.plan_push(wait, player.devices, quiet_ms, now)
                if kind:
                    text = plan.sentence(kind, game.title, left_ms, "", warning)
                    push = plan.PushMessage(game.title, text, f"/matches/{match_id}", plan.life_s(left_ms))
                    await self._push(match_id, player, f"{number} {kind}", push)
                again.append(next_ms)
        return waits, again

    async def _send_notice(
        self, wanted: model.NoticesSet, notice_id: str, text: str, left_ms: int | None = None
    ) -> None:
        delivery = Delivery(wanted.url, *plan.body(wanted.service, text), service=wanted.service)
        delivery.until_ms = now_ms() + 1000 * min(plan.life_s(left_ms), NOTICE_LIFE_S_MAX)
        await self._outbound.deliver(f"notice {notice_id}", delivery)

    async def tell_of_challenge(self, player: model.Player, match: Match) -> None:
        """Fill the names in first. Only the push has one: a notice holds nothing that a stranger typed."""
        match_id, title = match.match_id, (await self._games.get(match.game)).title
        left_ms = match.lapses_ms - now_ms()
        if player.notices:
            text = f"You have been challenged to {title}. {self._where(match_id)}"
            await self._send_notice(player.notices, f"{match_id} challenge", text, left_ms)
        maker = next(each.name for each in match.players if each.player_id == match.maker_id)
        text = f"{isolated(maker)} challenges you to a match."
        push = plan.PushMessage(title, text, f"/matches/{match_id}", plan.life_s(left_ms))
        await self.pushes.send(player, f"{match_id} challenge", push)

    async def _tell_of_entries(self, state: State) -> None:
        """Tells those whom a director has just entered, on each of their pages and devices."""
        asked_ms = now_ms()
        told_ms = max(self._entries_told.get(state.event_id, 0), asked_ms - ENTRY_FRESH_MS)
        latest = takewhile(lambda each: each[1].at_ms > told_ms, reversed(state.desk_entries.items()))
        if not (entered := {who: order.at_ms for who, order in latest}):
            return
        await hints.note_entries(self._store, entered)
        path, text = f"/events/{state.event_id}", "A director has entered you in an event."
        text += " You can leave it, or refuse such entries for good."
        where = self._home + path if self._home else f"The event is {state.event_id}."
        push = plan.PushMessage(state.settings.name, text, path, ENTRY_LIFE_S)
        for who, player in (await self._who_get_notices(list(entered))).items():
            notice_id = f"{state.event_id} entered {entered[who]}"
            await self.pushes.send(player, notice_id, push)
            if player.notices:
                await self._send_notice(player.notices, f"{notice_id} {who}", f"{text} {where}")
        # Another may be entered in the same millisecond.
        self._entries_told.put(state.event_id, min(max(entered.values()), asked_ms - 1))

    async def tell_of_round(self, state: State) -> int | None:
        """Pushes what is due to a tournament's entrants. Gives when more will be."""
        await self._tell_of_entries(state)
        now = now_ms()
        due, next_ms = rounds.due(state, now), rounds.next_ms(state, now)
        # This runs at each of a tournament's changes, and must not cost the store a call for each entrant.
        told = self._told.get(state.event_id, set())
        fresh = [each for each in due if (each.player_id, each.notice_id) not in told]
        for start in range(0, len(fresh), PUSHED_AT_ONCE_MAX):
            batch = fresh[start : start + PUSHED_AT_ONCE_MAX]
            players = await self._who_get_notices([each.player_id for each in batch])
            wanted = [(players[who], notice_id, push) for who, notice_id, push in batch if who in players]
            await asyncio.gather(*starmap(self.pushes.send, wanted))
        if due or told:
            self._told.put(state.event_id, {(each.player_id, each.notice_id) for each in due})
        return next_ms
