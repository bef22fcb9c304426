"""Lists the matches that wait for a player, and sends notices for those that the match service has marked."""

import asyncio

import msgspec

from farside.league.context import League
from farside.league.core.keys import PREFIX
from farside.league.notices import plan
from farside.league.players import model
from farside.league.players.accounts import changes_rate
from farside.league.relay import Handler
from farside.outcomes import clocks
from farside.outcomes.wording import LEAVINGS
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import keys, matches, streams, turns
from farside.store.connection import Command
from farside.store.players import NOTICED
from farside.store.records import Aftermath, Header, read_aftermath, read_header
from farside.v1 import players_pb2 as pb

NEWLY_NOTICED = PREFIX + "newly-noticed"
SETTLE_MS = 2_000
"""By then every match service knows of a new subscriber, and marks their matches itself."""
AFTER_S_DEFAULT, AFTER_S_MAX = 60, 86_400
LOW_TIME_S_MAX = 30 * 86_400
LOOKS_PER_SHARD_MAX = 20
TURNS_MAX = 1_000
RECENT_ENTRIES = 16


_Waits = dict[str, tuple[int, int]]
"""For each awaited player: their move number, and since when it has been awaited."""


def install(league: League) -> dict[str, Handler]:
    notices = Notices(league)
    league.every(0.5, notices.send_due, "send turn notices")
    return {"ListTurns": notices.list_turns, "SetNotices": notices.set_notices}


class Notices:
    def __init__(self, league: League) -> None:
        self._league = league
        self._store = league.store
        self._changes = changes_rate(league)

    async def list_turns(self, caller: Caller, _: pb.ListTurnsRequest) -> pb.ListTurnsResponse:
        me = caller.signed_in()
        found = await matches.describe(self._store, await matches.running_ids(self._store, me), me)
        mine = sorted((each for each in found if each and each.your_move), key=lambda each: each.created_ms)
        page = pb.ListTurnsResponse(matches=mine[:TURNS_MAX])
        await self._league.players.fill_in(
            each for match in page.matches for each in (*match.players, *match.casters)
        )
        return page

    async def set_notices(self, caller: Caller, request: pb.Notices) -> pb.Account:
        me, url = caller.signed_in(), request.url.strip() and self._league.outbound.check_url(request.url)
        service = request.service.lower() or plan.service_of(url) or ""
        after_s = request.after_s if request.HasField("after_s") else AFTER_S_DEFAULT
        if url and service not in plan.SERVICES:
            raise Refusal("bad_request", f"Say which service the URL belongs to: {', '.join(plan.SERVICES)}.")
        if not 0 <= after_s <= AFTER_S_MAX or not 0 <= request.low_time_s <= LOW_TIME_S_MAX:
            raise Refusal(
                "bad_request", f"after_s must be from 0 to {AFTER_S_MAX}, and low_time_s to {LOW_TIME_S_MAX}."
            )
        wanted = model.NoticesSet(service, url, after_s, request.low_time_s)
        await self._changes.take(me)
        player = await self._league.players.change(
            me, lambda now, _: [] if now.notices == wanted else [wanted]
        )
        await self._store.call("ZADD", NEWLY_NOTICED, now_ms() + SETTLE_MS, me)
        return await self._league.players.account(player, caller.token_id)

    async def send_due(self) -> None:
        newcomers, *marked = await self._store.calls(
            [
                ("ZRANGEBYSCORE", key, "-inf", now_ms(), "LIMIT", 0, LOOKS_PER_SHARD_MAX)
                for key in (NEWLY_NOTICED, *(shard.turns for shard in keys.BY_SHARD))
            ]
        )
        for player_id in newcomers:
            await self._store.calls(
                list(map(turns.mark, await matches.running_ids(self._store, player_id.decode())))
            )
            await self._store.call("ZREM", NEWLY_NOTICED, player_id)
        for page in marked:
            await asyncio.gather(*(self._look(match_id.decode()) for match_id in page))

    async def _look(self, match_id: str) -> None:
        shard = keys.keys_of(match_id)
        stream, waits_key = shard.stream(match_id), shard.waits(match_id)
        recent, first, stored, held = await self._store.calls(
            [
                ("XREVRANGE", stream, "+", "0-2", "COUNT", RECENT_ENTRIES),
                ("XRANGE", stream, "0-1", "0-1"),
                ("GET", waits_key),
                ("HEXISTS", shard.held, match_id),
            ]
        )
        commands: list[Command] = [("ZREM", shard.turns, match_id), ("DEL", waits_key)]
        if not recent or read_aftermath(recent[0][1][1]).result:
            await self._tell_of_ending(match_id)
        if not recent or not first:
            await self._store.calls(commands)
            return
        entries = [read_aftermath(fields[1]) for _, fields in recent]
        paused = (
            next((each.command for each in entries if each.command not in ("add_time", "resign")), "")
            == "pause"
        )
        if not paused and not held:
            before = msgspec.json.decode(stored or b"{}", type=_Waits)
            waits, next_ms = await self._tell(read_header(first[0][1][1]), entries[0], before)
            if waits:
                commands.append(("SET", waits_key, msgspec.json.encode(waits)))
            if next_ms:
                commands.append(turns.mark(match_id, next_ms))
        # If a move has come since, this fails, and that move's mark stands.
        version = int(recent[0][0].partition(b"-")[2])
        await streams.append(self._store, [streams.Append(shard.lease, "", stream, version, (), commands)])

    def _where(self, match_id: str) -> str:
        home = self._league.settings.public_url.rstrip("/")
        return f"{home}/matches/{match_id}" if home else f"The match is {match_id}."

    async def _tell_of_ending(self, match_id: str) -> None:
        """Only those who were put out of the match are told, since they weren't there to see it."""
        league, (match,) = self._league, await matches.describe(self._store, [match_id])
        if match is None:
            return
        for seat, (player, word) in enumerate(zip(match.players, match.result.outcomes, strict=False)):
            put_out = word in LEAVINGS and word != "resigned"
            if put_out and (wanted := await self._wanted_by(player.player_id)):
                title = (await league.game(match.game)).title
                text = plan.ending(title, match.result, seat, self._where(match_id))
                body, content_type = plan.body(wanted.service, text)
                notice_id = f"notice {match_id} {player.player_id} over"
                await league.outbound.deliver(notice_id, wanted.url, body, content_type=content_type)

    async def _wanted_by(self, player_id: str) -> model.NoticesSet | None:
        noticed = await self._store.call("SISMEMBER", NOTICED, player_id)
        return (await self._league.players.streams.get(player_id)).notices if noticed else None

    async def _tell(self, header: Header, entry: Aftermath, before: _Waits) -> tuple[_Waits, int | None]:
        """Queues what is due. Gives the waits as they are now, and when to look again."""
        league, match_id, now = self._league, header.match_id, now_ms()
        game = await league.game(header.rules.game)
        if game.real_time or not turns.is_slow(header.rules.clock):
            return {}, None
        play_time = await self._store.call("HGET", keys.keys_of(match_id).play_time, game.id)
        match_ms = int(play_time or header.began_ms) - header.began_ms
        limit = int(header.rules.clock.get("timeouts_to_resign", clocks.TIMEOUTS_TO_RESIGN))

        waits: _Waits = {}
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
            wait = plan.Wait(
                waits[player_id][1], deadline_ms, round(1000 * turns.clock_s(header.rules.clock))
            )
            kind, next_ms = plan.plan(wait, wanted, now)
            if kind:
                timeouts = entry.clocks[seat][2] if entry.clocks else 0
                warning = clocks.warning(timeouts, limit) if timeouts else ""
                text = plan.sentence(kind, game.title, left_ms, self._where(match_id), warning)
                body, content_type = plan.body(wanted.service, text)
                notice_id = f"notice {match_id} {player_id} {number} {kind}"
                await league.outbound.deliver(notice_id, wanted.url, body, content_type=content_type)
            again += [next_ms] if next_ms else []
        return waits, min(again, default=None)
