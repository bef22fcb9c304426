"""Carries out the machine's orders. Each may be repeated, after a crash or by a racing instance."""

import asyncio
import hashlib
from collections import defaultdict

import msgspec

from farside.league.core.outbound import Outbound
from farside.league.players.directory import Players
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import Order, State
from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.service.webhook_results import match_results
from farside.league.tournaments.views.exports import announcement
from farside.runtime import proto_json
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import results
from farside.store.owners import Owners
from farside.v1 import table_pb2
from farside.v1.match_pb2 import CreateRequest, DirectRequest

ORDERS_PER_PASS_MAX = 1_000
CALLS_AT_ONCE_MAX = 32

_PASSING = ("unavailable", "internal", "unknown_game", "held", "too_many")
"""Refusals that waiting may cure."""


def create_request(state: State, match_id: str) -> CreateRequest:
    leg, settings = state.legs[match_id], state.settings
    deal = hashlib.blake2b(leg.deal.encode(), key=state.secret.encode(), digest_size=32)
    return CreateRequest(
        match_id=match_id,
        game=settings.game,
        players=leg.players,
        options="" if settings.options is None else msgspec.json.encode(settings.options).decode(),
        clock=proto_json.from_plain(table_pb2.Clock, settings.clock or {}),
        delay_s=leg.terms.delay_s,
        casters=leg.terms.casters,
        bot_pace_ms=settings.bot_pace_ms,
        rated=settings.rated,
        event_id=state.event_id,
        closed=bool(leg.deal),
        seed=deal.digest() if leg.deal else b"",
    )


class OrderRunner:
    def __init__(
        self,
        store: Store,
        owners: Owners,
        results: results.ResultStream,
        players: Players,
        outbound: Outbound,
        tournaments: Tournaments,
    ) -> None:
        self._store, self._owners, self._results = store, owners, results
        self._players, self._outbound, self._tournaments = players, outbound, tournaments
        self._calls = asyncio.Semaphore(CALLS_AT_ONCE_MAX)

    async def carry_out(self, state: State) -> list[ev.Event]:
        """Each match's first order, and every announcement. Gives the events to store."""
        by_kind: defaultdict[str, dict[int, Order]] = defaultdict(dict)
        busy: set[str] = set()
        for number, order in state.orders.items():
            if len(busy) < ORDERS_PER_PASS_MAX and (key := order.match_id or str(number)) not in busy:
                busy.add(key)
                by_kind[order.kind if order.kind in ("create", "rule", "announce") else "direct"][number] = (
                    order
                )

        creates, directs = by_kind["create"], by_kind["direct"]
        refusals = await self._owners.create_many(
            [create_request(state, order.match_id) for order in creates.values()]
        )
        done = [number for number, order in creates.items() if order.match_id not in refusals]
        obeyed = await asyncio.gather(*map(self._direct, directs.values()))
        done += [number for number, is_done in zip(directs, obeyed, strict=True) if is_done]
        await self._rule(state, by_kind["rule"])
        await self._announce(state, by_kind["announce"])
        done += [*by_kind["rule"], *by_kind["announce"]]

        events: list[ev.Event] = [ev.OrdersDone(tuple(done))] if done else []
        return events + [
            ev.MatchRefused(match_id, refusal.message)
            for match_id, refusal in refusals.items()
            if refusal.code not in _PASSING
        ]

    async def _direct(self, order: Order) -> bool:
        request = DirectRequest(
            match_id=order.match_id,
            order=DirectRequest.Order.Value(f"ORDER_{order.kind.upper()}"),
            seat=order.seat,
            added_ms=order.ms,
            addition=order.addition,
            cause=order.cause,
        )
        try:
            async with self._calls:
                await self._owners.call("Direct", request)
        except Refusal as refusal:
            # Any other refusal means that the match is past needing it.
            return refusal.code not in _PASSING
        return True

    async def _rule(self, state: State, orders: dict[int, Order]) -> None:
        finished = await self._results.of_matches([order.match_id for order in orders.values()])
        rulings: list[results.Ruled | results.TieBroken] = []
        for number, order in orders.items():
            if order.ruling is None:
                assert order.shown
                rulings.append(results.TieBroken(f"{state.event_id}/{number}", order.match_id, order.shown))
                continue
            ruling = results.Ruled(
                ruling_id=f"{state.event_id}/{number}",
                match_id=order.match_id,
                kind="voided",
                by=order.by,
                event_id=state.event_id,
                at_ms=now_ms(),
                shown=order.shown,
            )
            if not order.ruling.void:
                played = finished.get(order.match_id)
                unseen = results.TableResult(
                    game=state.settings.game,
                    players=order.players,
                    ranks=(),
                    rated=state.settings.rated,
                    event_id=state.event_id,
                    finished_ms=ruling.at_ms,
                )
                outcome = msgspec.structs.replace(
                    played.outcome if played else unseen,
                    ranks=order.ruling.ranks,
                    scores=order.ruling.scores,
                    outcomes=(),
                    nobody_won=False,
                )
                kind = "corrected" if order.match_id in state.legs else "in_person"
                ruling = msgspec.structs.replace(ruling, kind=kind, outcome=outcome)
            rulings.append(ruling)
        await self._results.rule(*rulings)

    async def _announce(self, state: State, orders: dict[int, Order]) -> None:
        for number, order in orders.items():
            url, secret = state.webhook
            if url:
                told = await match_results(self._store, self._players, state, order)
                body = announcement(await self._tournaments.named(state), order, told)
                await self._outbound.deliver(f"{state.event_id}/{number}", url, body, secret=secret)
