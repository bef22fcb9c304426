"""Ratings read the same whether or not old results have left Redis. The store and the archive are real."""

import random
import sqlite3
from contextlib import closing
from itertools import product
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from farside.league.ratings import archived, archiver
from farside.league.ratings.archiver import ResultArchiver
from farside.league.ratings.live import LiveRatings
from farside.league.ratings.model import AllRatings
from farside.league.ratings.service import Ratings
from farside.maintenance import backup_file, restore
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.store import keys, merges, streams
from farside.store.archive import Record, attach
from farside.store.connection import Store
from farside.store.league import old_results, results
from farside.store.league.keys import PREFIX
from farside.store.league.pubsub import PubSub
from farside.store.league.results import Finished, Published, ResultStream, Ruled, TableResult
from farside.v1 import ratings_pb2 as pb
from farside.v1 import table_pb2
from tests.support.tables import refusal_of

VARIANTS = ("", "quick")
PLAYERS = "abcd"
NOBODY = Caller("", "", "")


async def nothing(*_):
    pass


async def find(player_id):
    return None, SimpleNamespace(player_id=player_id)


async def game_with_variant(_):
    return table_pb2.Game(presets=[{"name": "quick", "variant": True}])


def service(store, live):
    return Ratings(
        store,
        live,
        SimpleNamespace(find_survivor=find, fill_in=nothing),
        SimpleNamespace(get=game_with_variant),
    )


class League:
    """`expected` folds every record in memory, as if there were no archive."""

    def __init__(self, store, path):
        self.store, self.path, self.records, self.merged = store, path, [], {}
        self.archive = attach(store, f"sqlite://{path}")
        self.stream = ResultStream(store, PubSub(store))
        self.restart()

    def restart(self):
        self.live = LiveRatings(self.store, self.stream)
        self.archiver = ResultArchiver(self.store, self.stream, self.live, 0)
        self.live.can_correct = False

    async def take_archive_away(self):
        await self.archive.close()
        self.archive = attach(self.store, "")

    def give_archive_back(self):
        self.archive = attach(self.store, f"sqlite://{self.path}")

    def outcome(self, players="ab", ranks=(1, 2), **fields):
        finished_ms = 1_000 + len(self.records)
        return TableResult(
            game="g", players=tuple(players), ranks=ranks, rated=True, finished_ms=finished_ms, **fields
        )

    def ruling(self, match_id, outcome, kind="corrected", **fields):
        stamp = {"ruling_id": str(len(self.records)), "at_ms": 1_000 + len(self.records)}
        return Ruled(
            match_id=match_id, kind=kind if outcome else "voided", outcome=outcome, **stamp, **fields
        )

    async def add(self, record):
        self.records.append(record)
        assert not await self.stream._record([record])

    async def archive_all(self):
        await self.stream.consume("events", nothing)
        await self.archiver.step()
        await self.live.refresh()

    async def shown(self, live=None):
        ratings = service(self.store, live or self.live)
        found = [
            await ratings.get_leaderboard(NOBODY, pb.GetLeaderboardRequest(game="g", variant=each))
            for each in VARIANTS
        ]
        for page in ({}, {"offset": 2, "limit": 3}):
            for size in (0, 2):
                request = pb.ListHighScoresRequest(game="g", table_size=size, **page)
                found.append(await ratings.list_high_scores(NOBODY, request))
            for player, variant in product(PLAYERS[:2], VARIANTS):
                request = pb.GetRatingHistoryRequest(game="g", variant=variant, player_id=player, **page)
                found.append(await ratings.get_rating_history(NOBODY, request))
        return found

    async def expected(self):
        ratings = AllRatings()
        for record in self.records:
            if outcome := getattr(record, "outcome", None):
                players = tuple(self.merged.get(each, each) for each in outcome.players)
                record = replace(record, outcome=replace(outcome, players=players))
            ratings.take(record)
        ratings.settle(len(self.records))

        async def current():
            return ratings

        return await self.shown(SimpleNamespace(current=current))

    async def standing(self, player):
        return (await self.live.current()).games["g"].standing(player)


@pytest.fixture
async def league(redis_url, tmp_path):
    found = League(store := Store(redis_url), tmp_path / "archive.sqlite")
    yield found
    await found.archive.close()
    await store.close()


def any_record(league, dice, tables):
    """`tables` has each id's latest outcome, and what it still waits for."""
    known = dice.choice(sorted(tables)) if tables and dice.random() < 0.5 else None
    if known and tables[known][1]:
        return tables[known][1].pop()(known)
    players = dice.sample(PLAYERS, dice.choice((2, 3)))
    ranks = tuple(dice.randint(1, 3) for _ in players)
    if known:
        outcome = league.outcome(players, ranks, variant=dice.choice(VARIANTS), **tables[known][0])
        return league.ruling(known, dice.choice((outcome, outcome, None)))
    match_id, way = (
        f"match-{len(tables):03}",
        dice.choice(("played", "played", "withheld", "desk", "early", "team")),
    )
    fields = {"won": True, "scores": (dice.randint(-1, 2),)} if way == "team" else {}
    outcome = league.outcome(players, ranks, variant=dice.choice(VARIANTS), **fields)
    later = {"withheld": [Published], "early": [lambda each: Finished(each, league.outcome())]}
    tables[match_id] = fields, later.get(way, [])
    if way in ("desk", "early"):
        return league.ruling(
            match_id, outcome, "in_person" if way == "desk" else "corrected", is_new_table=way == "desk"
        )
    return Finished(match_id, outcome, int(way == "withheld"))


@pytest.mark.parametrize("seed", [1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 40))])
async def test_any_history_reads_the_same_however_it_is_archived_cut_short_and_corrected(
    league, monkeypatch, seed
):
    dice, tables, real = random.Random(seed), {}, old_results.as_holder
    monkeypatch.setattr(archiver, "READ_RECORDS_MAX", 7)

    async def dying(store, holder, commands):
        if commands[0][0] != "DEL" and dice.random() < 0.5:
            raise SystemError
        await real(store, holder, commands)

    for _ in range(10):
        for _ in range(dice.randint(1, 12)):
            await league.add(any_record(league, dice, tables))
        with monkeypatch.context() as patch:
            patch.setattr(old_results, "as_holder", dying)
            try:
                await league.archive_all()
            except SystemError:
                league.restart()
        # Half of the time, the newest stay in Redis and only corrections reach the archive.
        league.archiver._after_ms = dice.choice((0, now_ms() - 1_000 - len(league.records) + 5))
        await league.archive_all()
        if dice.random() < 0.3:
            league.restart()
        assert await league.shown() == await league.expected()

    league.restart()
    await league.archive_all()
    assert await league.store.calls([("XLEN", results.RESULTS), ("HLEN", results.POSITIONS)]) == [1, 0]
    await league.stream.rebuild()
    await league.archive_all()
    assert not await league.stream._record([each for each in league.records if results.time_of(each)])
    assert await league.stream.read(0) == league.records
    assert await league.shown() == await league.expected()
    assert not league.live.ratings.verdicts


@pytest.mark.parametrize("archived_matches", [0, 2, 4, 6])
async def test_merged_records_are_rated_as_if_they_had_always_been_one(league, archived_matches):
    for number, players in enumerate(("cd", "ac", "xc", "da", "yd", "cx")):
        await league.add(Finished(f"match-{number}", league.outcome(players)))
        if number + 1 == archived_matches:
            await league.archive_all()
    league.archiver._after_ms = now_ms()
    for old, new, merged in (("y", "x", {"y": "x"}), ("x", "a", {"x": "a", "y": "a"})):
        await league.store.calls(merges.add(old, new))
        league.merged = merged
        await league.archive_all()
        assert await league.shown() == await league.expected()
    league.restart()
    assert (await league.standing("a")).matches == 5
    assert not league.live.ratings.is_behind


async def test_with_the_archive_down_new_results_are_rated_and_old_things_wait(league):
    await league.add(old := Finished("match-old", league.outcome()))
    await league.archive_all()
    await league.take_archive_away()
    league.restart()
    again = table_pb2.Match(match_id=old.match_id, game="g", finished_ms=old.outcome.finished_ms)
    outbox = keys.keys_of(old.match_id).outbox
    await league.store.call("XADD", outbox, "*", "match", again.SerializeToString())

    await league.stream.collect()
    await league.add(league.ruling("match-old", None))
    await league.add(Finished("match-new", league.outcome()))
    await league.add(league.ruling("at-a-table", league.outcome(), "in_person", is_new_table=True))
    await league.add(league.ruling("match-live", league.outcome()))
    assert (await league.standing("a")).matches == 3
    await league.add(Finished("match-live", league.outcome()))
    assert (await league.standing("a")).matches == 4
    assert (await refusal_of(league.shown())).code == "unavailable"
    assert await league.store.call("XLEN", outbox) == 1

    league.give_archive_back()
    await league.stream.collect()
    await league.archiver.tend()
    assert await league.store.call("XLEN", outbox) == 0
    assert (await league.standing("a")).matches == 3
    assert await league.shown() == await league.expected()


@pytest.mark.parametrize(("kind", "key"), [(old_results.KIND, "3:match-002"), (archived.KIND, "match-000")])
async def test_a_damaged_record_changes_no_rating(league, kind, key):
    for number in range(4):
        await league.add(Finished(f"match-{number:03}", league.outcome()))
    await league.archive_all()
    with closing(sqlite3.connect(league.path)) as file, file:
        spoiling = "UPDATE farside_records SET body = x'00' WHERE kind = ? AND key = ?"
        assert file.execute(spoiling, (kind.encode(), key.encode())).rowcount == 1

    await league.add(league.ruling("match-001", league.outcome(ranks=(2, 1))))
    await league.archive_all()
    assert await league.shown() == await league.expected()

    await league.archive.relist()
    await league.stream.rebuild()
    await league.archive_all()
    assert await league.shown() == await league.expected()


async def test_damaged_results_and_events_are_put_back_from_a_backup(league, tmp_path):
    await league.add(Finished("match-000", league.outcome()))
    await league.add(Finished("match-001", league.outcome()))
    await league.archive_all()
    events = [Record("event", key, streams.pack([b"{}"])) for key in ("same", "corrected")]
    await league.store.call("MSET", f"{PREFIX}archived:event:same", 1, f"{PREFIX}archived:event:corrected", 2)
    with (tmp_path / "backup").open("wb") as file:
        backup_file.write(file, 0, [], [*events, await league.archive.get(old_results.KIND, "1:match-000")])
    await league.archive.delete(old_results.KIND, ["1:match-000"])

    assert await restore.mend(league.store, tmp_path / "backup") == ["event same", "result 1:match-000"]
    assert await league.stream.read(0) == league.records


async def test_a_result_from_before_a_variant_was_declared_stays_standard_when_it_is_corrected(league):
    await league.add(league.ruling("old", league.outcome(), "in_person", is_new_table=True))
    await league.add(Finished("new", league.outcome(variant="quick")))
    await league.archive_all()
    await league.add(league.ruling("old", None))
    await league.add(league.ruling("old", league.outcome(ranks=(2, 1), variant="quick"), "in_person"))
    for _ in range(2):
        await league.archive_all()
        pools = (await league.live.current()).games
        found = {pool: (each.standing("a").matches, each.order()[0]) for pool, each in pools.items()}
        assert found == {"g": (1, "b"), "g/quick": (1, "a")}
        await league.stream.rebuild()
        league.restart()
