"""Lists the matches that wait for a player, and sends notices for those that the match service has marked."""

import asyncio

from farside.league.core.outbound import Outbound
from farside.league.notices import plan
from farside.league.players import model
from farside.league.players.directory import Players
from farside.league.relay import Handler
from farside.outcomes import clocks
from farside.outcomes.wording import LEAVINGS
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import matches
from farside.store.connection import Store
from farside.store.league import player_index, turns
from farside.store.league.games import GameCatalog
from farside.store.records import EntryState, Header
from farside.store.turns import clock_s, is_slow
from farside.v1 import players_pb2 as pb

AFTER_S_DEFAULT, AFTER_S_MAX = 60, 86_400
LOW_TIME_S_MAX = 30 * 86_400
TURNS_MAX = 1_000


class Notices:
    def __init__(
        self, store: Store, players: Players, games: GameCatalog, outbound: Outbound, public_url: str
    ) -> None:
        self._store, self._players, self._games, self._outbound = store, players, games, outbound
        self._home = public_url.rstrip("/")

    def handlers(self) -> dict[str, Handler]:
        return {"ListTurns": self.list_turns, "SetNotices": self.set_notices}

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
        me, url = caller.signed_in(), request.url.strip() and self._outbound.check_url(request.url)
        service = request.service.lower() or plan.service_of(url) or ""
        after_s = request.after_s if request.HasField("after_s") else AFTER_S_DEFAULT
        if url and service not in plan.SERVICES:
            raise Refusal("bad_request", f"Say which service the URL belongs to: {', '.join(plan.SERVICES)}.")
        if not 0 <= after_s <= AFTER_S_MAX or not 0 <= request.low_time_s <= LOW_TIME_S_MAX:
            raise Refusal(
                "bad_request", f"after_s must be from 0 to {AFTER_S_MAX}, and low_time_s to {LOW_TIME_S_MAX}."
            )
        wanted = model.NoticesSet(service, url, after_s, request.low_time_s)
        await self._players.change_rate.take(me)
        player = await self._players.change(me, lambda now, _: [] if now.notices == wanted else [wanted])
        await turns.subscribe(self._store, me)
        return await self._players.account(player, caller.token_id)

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
        waits, next_ms = (
            ({}, None) if stopped else await self._tell(found.header, found.entries[0], found.waits)
        )
        await turns.save(self._store, match_id, found.version, waits, next_ms)

    def _where(self, match_id: str) -> str:
        return f"{self._home}/matches/{match_id}" if self._home else f"The match is {match_id}."

    async def _tell_of_ending(self, match_id: str) -> None:
        """Only those who were put out of the match are told, since they weren't there to see it."""
        (match,) = await matches.describe(self._store, [match_id])
        if match is None:
            return
        for seat, (player, word) in enumerate(zip(match.players, match.result.outcomes, strict=False)):
            put_out = word in LEAVINGS and word != "resigned"
            if put_out and (wanted := await self._wanted_by(player.player_id)):
                title = (await self._games.get(match.game)).title
                text = plan.ending(title, match.result, seat, self._where(match_id))
                body, content_type = plan.body(wanted.service, text)
                notice_id = f"notice {match_id} {player.player_id} over"
                await self._outbound.deliver(notice_id, wanted.url, body, content_type=content_type)

    async def _wanted_by(self, player_id: str) -> model.NoticesSet | None:
        noticed = await player_index.gets_notices(self._store, player_id)
        return (await self._players.streams.get(player_id)).notices if noticed else None

    async def _tell(
        self, header: Header, entry: EntryState, before: turns.Waits
    ) -> tuple[turns.Waits, int | None]:
        """Queues what is due. Gives the waits as they are now, and when to look again."""
        match_id, now = header.match_id, now_ms()
        game = await self._games.get(header.rules.game)
        if game.real_time or not is_slow(header.rules.clock):
            return {}, None
        match_ms = await turns.played_ms(self._store, header)
        limit = int(header.rules.clock.get("timeouts_to_resign", clocks.TIMEOUTS_TO_RESIGN))

        waits: turns.Waits = {}
        again: list[int] = []
        for seat in entry.waiting:
            player_id, number = header.players[seat], entry.numbers[seat] if entry.numbers else 0
            if not (wanted := await self._wanted_by(player_id)):
                continue
            waits[player_id] = (
                before[player_id] if before.get(player_id, (-1,))[0] == number else (number, now)
            )
            due_ms = entry.clocks[seat][1] if entry.clocks else None
            left_ms = None if due_ms is None else due_ms - match_ms
            deadline_ms = None if left_ms is None else now + left_ms
            wait = plan.Wait(waits[player_id][1], deadline_ms, round(1000 * clock_s(header.rules.clock)))
            kind, next_ms = plan.plan(wait, wanted, now)
            if kind:
                timeouts = entry.clocks[seat][2] if entry.clocks else 0
                warning = clocks.warning(timeouts, limit) if timeouts else ""
                text = plan.sentence(kind, game.title, left_ms, self._where(match_id), warning)
                body, content_type = plan.body(wanted.service, text)
                notice_id = f"notice {match_id} {player_id} {number} {kind}"
                await self._outbound.deliver(notice_id, wanted.url, body, content_type=content_type)
            again += [next_ms] if next_ms else []
        return waits, min(again, default=None)
