"""Carries out the machine's effects. Each may be repeated, after a crash or by a racing instance."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from farside.league.core.outbound import Outbound
from farside.league.players.directory import Players
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import Effect, State
from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.service.webhook_results import match_results
from farside.league.tournaments.views.exports import announcement
from farside.runtime import proto_json
from farside.runtime.refusals import Refusal
from farside.store import matches
from farside.store.archive import Unusable
from farside.store.connection import Store
from farside.store.league import hints, results
from farside.store.league.deliveries import Delivery
from farside.store.owners import Owners
from farside.v1 import table_pb2
from farside.v1.match_pb2 import CreateRequest, DirectRequest

EFFECTS_PER_PASS_MAX = 1_000
CALLS_AT_ONCE_MAX = 32

_PASSING = ("unavailable", "internal", "unknown_game", "held", "too_many")
"""Refusals that waiting may cure."""


def create_request(state: State, match_id: str) -> CreateRequest:
    match, settings = state.matches[match_id], state.settings
    deal = hashlib.blake2b(match.deal.encode(), key=state.secret.encode(), digest_size=32)
    terms: dict[str, Any] = {"delay_s": match.terms.delay_s, "casters": match.terms.casters}
    return CreateRequest(
        match_id=match_id,
        game=settings.game,
        players=match.players,
        options="" if settings.options is None else msgspec.json.encode(settings.options).decode(),
        clock=proto_json.from_plain(table_pb2.Clock, settings.clock or {}),
        settings=table_pb2.MatchSettings(**settings.of_matches | terms),
        rated=settings.rated,
        event_id=state.event_id,
        closed=bool(match.deal),
        seed=deal.digest() if match.deal else b"",
    )


def _ruling(
    state: State, number: int, effect: Effect, played: results.Finished | None, variants: Mapping[str, str]
) -> results.Ruled | results.TieBroken:
    ruling_id, match_id, event_id = f"{state.event_id}/{number}", effect.match_id, state.event_id
    if effect.ruling is None:
        assert effect.shown
        return results.TieBroken(ruling_id, match_id, effect.shown)
    voided = results.Ruled(
        ruling_id=ruling_id,
        match_id=match_id,
        kind="voided",
        by=effect.by,
        event_id=event_id,
        at_ms=effect.at_ms,
        shown=effect.shown,
        is_new_table=effect.is_first and match_id not in state.matches,
    )
    if effect.ruling.void:
        return voided
    ranks, scores = effect.ruling.ranks, effect.ruling.scores
    unseen = results.TableResult(
        game=state.settings.game,
        players=effect.players,
        ranks=ranks,
        rated=state.settings.rated,
        event_id=event_id,
        finished_ms=voided.at_ms,
        variant=variants.get(match_id, state.game.variant),
        sides=effect.sides,
    )
    before = played.outcome if played else unseen
    outcome = replace(before, ranks=ranks, scores=scores, outcomes=(), nobody_won=False)
    return replace(voided, kind="corrected" if match_id in state.matches else "in_person", outcome=outcome)


def _may_need_archive(state: State, effect: Effect) -> bool:
    """Whether it amends a match's own result, and that may be old."""
    match = state.matches.get(effect.match_id)
    return bool(match and effect.ruling and not effect.ruling.void and (match.heard or not effect.is_first))


@dataclass(eq=False)
class EffectRunner:
    _store: Store
    _owners: Owners
    _results: results.ResultStream
    _players: Players
    _outbound: Outbound
    _tournaments: Tournaments

    def __post_init__(self) -> None:
        self._calls = asyncio.Semaphore(CALLS_AT_ONCE_MAX)

    async def carry_out(self, state: State) -> list[ev.Event]:
        """Each match's first effect, and every announcement. Gives the events to store."""
        by_kind: defaultdict[str, dict[int, Effect]] = defaultdict(dict)
        busy: set[str] = set()
        for number, effect in state.effects.items():
            if len(busy) < EFFECTS_PER_PASS_MAX and (key := effect.match_id or str(number)) not in busy:
                busy.add(key)
                kind = effect.kind if effect.kind in ("create", "rule", "announce") else "direct"
                by_kind[kind][number] = effect

        creates, directs = by_kind["create"], by_kind["direct"]
        refusals = await self._owners.create_many(
            [create_request(state, effect.match_id) for effect in creates.values()]
        )
        done = [number for number, effect in creates.items() if effect.match_id not in refusals]
        obeyed = await asyncio.gather(*map(self._direct, directs.values()))
        done += [number for number, is_done in zip(directs, obeyed, strict=True) if is_done]
        done += await self._rule(state, by_kind["rule"])
        await self._announce(state, by_kind["announce"])
        done += by_kind["announce"]
        seated = [each for effect in creates.values() for each in state.matches[effect.match_id].players]
        changed = [*by_kind["rule"].values(), *(each for each in directs.values() if each.kind == "open")]
        await hints.give(self._store, [*seated, *(effect.match_id for effect in changed)])

        events: list[ev.Event] = [ev.OrdersDone(tuple(done))] if done else []
        return events + [
            ev.MatchRefused(match_id, refusal.message)
            for match_id, refusal in refusals.items()
            if refusal.code not in _PASSING
        ]

    async def _direct(self, effect: Effect) -> bool:
        request = DirectRequest(
            match_id=effect.match_id,
            order=DirectRequest.Order.Value(f"ORDER_{effect.kind.upper()}"),
            seat=effect.seat,
            added_ms=effect.ms,
            addition=effect.addition,
            cause=effect.cause,
        )
        try:
            async with self._calls:
                await self._owners.call("Direct", request)
        except Refusal as refusal:
            # Any other refusal means that the match is past needing it.
            return refusal.code not in _PASSING
        return True

    async def _rule(self, state: State, effects: dict[int, Effect]) -> list[int]:
        """Gives those that are done. With the archive down, the corrections of old results wait."""
        finished = await self._results.of_matches([e.match_id for e in effects.values()], archived_too=False)
        old = {n for n, e in effects.items() if e.match_id not in finished and _may_need_archive(state, e)}
        with suppress(Unusable):
            finished |= await self._results.of_matches([effects[number].match_id for number in old])
            old.clear()
        done = [number for number in effects if number not in old]
        unfinished = [i for n in done if (i := effects[n].match_id) in state.matches and i not in finished]
        running = await matches.describe(self._store, unfinished) if unfinished else []
        variants = {match.match_id: match.variant for match in running if match}
        await self._results.rule(
            *(_ruling(state, n, effects[n], finished.get(effects[n].match_id), variants) for n in done)
        )
        return done

    async def _announce(self, state: State, effects: dict[int, Effect]) -> None:
        for number, effect in effects.items():
            url, secret = state.webhook
            if url and not state.channel.service:
                told = await match_results(self._store, self._players, state, effect)
                body = announcement(await self._tournaments.named(state), effect, told)
                await self._outbound.deliver(f"{state.event_id}/{number}", Delivery(url, body, secret=secret))
