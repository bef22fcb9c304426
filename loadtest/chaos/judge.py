"""Holds what the server says now against what the clients were told at the time."""

import asyncio
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from time import monotonic
from typing import Any

import msgspec

from farside.client import AsyncClient, Refusal
from farside.games import match_file, registry
from farside.games.lab.verification import verify
from loadtest.chaos import series
from loadtest.chaos.players import ENTRANTS, ROUNDS, ChaosPlayer, Party
from loadtest.chaos.record import MatchRecord, SeenFrames
from loadtest.runs.arena import points_of

FAILURES = (
    *("moves_lost", "moves_doubled", "frames_unfounded", "stuck_matches"),
    *("results_miscounted", "timeouts", "errors"),
)
COMPLAINTS_MAX = 30
MATCHES_AT_ONCE = 4
EVERY_MATCH = 1_000_000


@dataclass
class Findings:
    counts: Counter[str] = field(default_factory=Counter)
    complaints: list[str] = field(default_factory=list)
    longest_charge_s: float = 0

    def fail(self, what: str, complaint: str, count: int = 1) -> None:
        assert what in FAILURES
        self.counts[what] += count
        if count and len(self.complaints) < COMPLAINTS_MAX:
            self.complaints.append(complaint)

    @property
    def passed(self) -> bool:
        return not any(self.counts[what] for what in FAILURES)


def judge_moves(
    record: MatchRecord, game: str, entries: Sequence[Mapping[str, Any]], found: Findings
) -> None:
    """A move that was stored but never sent under its number, or was refused, counts as doubled."""
    decode = registry.rulebook(game).moves.decode

    def same(one: Any, other: Any) -> bool:
        return other is not None and decode(msgspec.json.encode(one)) == decode(msgspec.json.encode(other))

    owed, possible, strays = dict(record.acked), dict(record.unanswered), []
    for entry in (each for each in entries if each["command"] == "move"):
        key = entry["seat"], entry["number"]
        if source := next((each for each in (owed, possible) if same(entry["move"], each.get(key))), None):
            del source[key]
        else:
            strays.append(key)
    where = f"{record.match_id} ({game})"
    found.fail("moves_lost", f"{where} has lost these seats' moves: {sorted(owed)[:5]}.", len(owed))
    found.fail("moves_doubled", f"{where} holds moves that nobody is owed: {strays[:5]}.", len(strays))


def judge_clocks(
    match_id: str, entries: Sequence[Mapping[str, Any]], clock_s: float, found: Findings
) -> None:
    """Our players answer at once, so a wait that the clock counted in full was an outage's doing."""
    for before, entry in pairwise(entries):
        charged_s = (entry["at"] - before["at"]) / 1000
        found.longest_charge_s = max(found.longest_charge_s, charged_s)
        if charged_s >= clock_s or entry["command"] == "timeout":
            found.fail("timeouts", f"{match_id} charged {charged_s} s for one wait, from {before['at']} ms.")


def judge_frames(record: MatchRecord, viewer: int | str, replayed: SeenFrames, found: Findings) -> None:
    seen = record.sights[viewer].frames
    wrong = [number for number, digest in seen.items() if replayed.frames.get(number) != digest]
    found.counts["frames_checked"] += len(seen)
    complaint = f"{record.match_id}'s stream doesn't bear out these frames of viewer {viewer}: {wrong[:5]}."
    found.fail("frames_unfounded", complaint, len(wrong))


async def judge(parties: Sequence[Party], found: Findings, patience_s: float) -> None:
    turns = asyncio.Semaphore(MATCHES_AT_ONCE)

    async def in_turn(party: Party, record: MatchRecord) -> None:
        async with turns:
            await _judge_match(party, record, found)

    for party in parties:
        for player in party.players:
            player.retry_s = patience_s
    await asyncio.gather(*(in_turn(party, record) for party in parties for record in party.records.values()))
    for party in parties:
        try:
            await _judge_results(party, found, monotonic() + patience_s)
        except Refusal as refusal:
            found.fail("results_miscounted", f"The results of {party.name} can't be read: {refusal.message}")


async def _judge_match(party: Party, record: MatchRecord, found: Findings) -> None:
    match_id, client = record.match_id, party.players[-1]
    found.counts.update(matches=1, moves_acked=len(record.acked))
    try:
        await _bring_to_an_end(party, record)
        lines = await client.export(match_id)
        entries = [msgspec.json.decode(line) for line in lines[1:]]
        judge_moves(record, party.game.id, entries, found)
        if party.clock and record.result:
            judge_clocks(match_id, entries, party.population.clock_s, found)
        for viewer in list(record.sights):
            replayed = SeenFrames()
            async for step in client.replay(match_id, viewer):
                replayed.add(step.frame)
            judge_frames(record, viewer, replayed, found)
        verify(match_file.read(io.BytesIO("\n".join(lines).encode())))
    except match_file.BadMatchFile as error:
        found.fail("errors", f"{match_id} doesn't verify: {error}")
    except Refusal as refusal:
        if refusal.code == "not_found":
            found.fail("moves_lost", f"{match_id} is gone.", max(1, len(record.acked)))
        else:
            found.fail("stuck_matches", f"{match_id} can't be read: {refusal.message}")


async def _bring_to_an_end(party: Party, record: MatchRecord) -> None:
    """Only a finished match can be exported, and in a run that has failed some are not."""
    if (await party.players[0].get_match(record.match_id)).status != "finished":
        for player in (each for each in party.players if each.id in record.seats):
            with suppress(Refusal):
                await player.resign(record.match_id)


async def _judge_results(party: Party, found: Findings, deadline: float) -> None:
    for player in party.players:
        own = [record for record in party.records.values() if player.id in record.seats]
        listed = await player.list_matches(status="finished", mine=True, limit=EVERY_MATCH)
        running = await player.list_matches(mine=True, limit=EVERY_MATCH)
        strays = {match.match_id for match in (*listed, *running)} - party.records.keys()
        found.fail(
            "errors", f"{party.name} has matches that nobody asked for: {sorted(strays)[:5]}.", len(strays)
        )

        rated = {match.match_id for match in listed if match.rated}
        owed = Counter(
            (record.match_id, record.result.ranks[record.seats[player.id]])
            for record in own
            if record.match_id in rated and record.result and record.result.rated
        )
        while (counted := await _rated(player, party.game.id)) != owed and monotonic() < deadline:
            if counted - owed:
                break
            await asyncio.sleep(0.2)
        wrong = (owed - counted) + (counted - owed)
        found.counts["results_checked"] += owed.total()
        found.fail("results_miscounted", f"A rating counts these wrongly: {list(wrong)[:5]}.", wrong.total())
    for event_id, match_ids in party.events.items():
        await _judge_tournament(
            party.players[0], event_id, [party.records[each] for each in match_ids], found
        )
    if party.series_id:
        found.counts["series_events"] += len(party.events)
        for fault in await series.faults_of(party):
            found.fail("results_miscounted", fault)
    if party.arenas:
        await _judge_arenas(party, found)


async def _judge_arenas(party: Party, found: Findings) -> None:
    """Each must count once every match that ended by its bell, and no other."""
    client = party.players[0]
    matches = [await client.get_match(match_id) for match_id in party.records]
    for event_id in party.arenas:
        found.counts["arenas"] += 1
        bell_ms = (await client.get_round(event_id, limit=1)).ends_ms
        own = [match for match in matches if match.event_id == event_id and match.finished_ms <= bell_ms]
        records = [party.records[match.match_id] for match in sorted(own, key=lambda each: each.created_ms)]
        counted = [
            {player: record.result.ranks[seat] for player, seat in record.seats.items()}
            for record in records
            if record.result
        ]
        points, tables = points_of(counted), Counter(player for ranks in counted for player in ranks)
        (group,) = (await client.get_standings(event_id)).groups
        shown = {row.entrant.player.player_id: (row.points, row.played) for row in group.rows if row.played}
        if shown != (earned := {player: (points[player], tables[player]) for player in tables}):
            found.fail("results_miscounted", f"{event_id} shows the points {shown}, and not {earned}.")


async def _rated(player: ChaosPlayer, game: str) -> Counter[tuple[str, int]]:
    counted: Counter[tuple[str, int]] = Counter()
    while page := await player.get_rating_history(player.id, game, offset=counted.total()):
        counted.update((change.match_id, change.rank) for change in page)
    return counted


async def _judge_tournament(
    client: AsyncClient, event_id: str, records: Sequence[MatchRecord], found: Findings
) -> None:
    found.counts["tournaments"] += 1
    if len(records) != ROUNDS * ENTRANTS // 2:
        found.fail("results_miscounted", f"{event_id} had {len(records)} matches.")
    (group,) = (await client.get_standings(event_id)).groups
    shown = {row.entrant.player.player_id: row.points for row in group.rows}
    if shown != (earned := _points(records)):
        found.fail("results_miscounted", f"{event_id} shows the points {shown}, and not {earned}.")


def _points(records: Iterable[MatchRecord]) -> dict[str, float]:
    points: dict[str, float] = {}
    for record in records:
        ranks = record.result.ranks if record.result else [0, 0]
        for player, seat in record.seats.items():
            own, other = ranks[seat], ranks[1 - seat]
            points[player] = points.get(player, 0) + (0.5 if own == other else own < other)
    return points
