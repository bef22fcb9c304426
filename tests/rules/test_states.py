"""What a worker remembers saves work, and changes no verdict."""

import msgspec
import pytest

from farside.games import registry
from farside.games.referee import Match, set_up
from farside.games.referee.errors import StaleSnapshot
from farside.match.state_cache import SINCE_ENTRIES_MAX, CachedState
from farside.rules import jobs, states
from farside.rules.states import Forgotten, States, pack, unpack
from farside.v1.match_pb2 import CreateRequest
from farside.v1.rules_pb2 import Job, Verdict
from tests.support.playthroughs import played

RULES = registry.rulebook("deep-scan")


def started():
    match = Match.blank(RULES, set_up(RULES, 2, bytes(32)))
    match.start()
    return match


def work(job):
    jobs.WORK[job.kind](RULES, job, verdict := Verdict())
    return verdict


def dealt():
    cached = CachedState()
    verdict = work(Job(kind=Job.KIND_START, request=CreateRequest(players="ab", seed=bytes(32))))
    cached.apply(verdict, verdict.entries[:])
    return cached


def play(entry, **state):
    move = msgspec.json.encode(entry.move)
    return Job(kind=Job.KIND_PLAY, viewer=entry.seat, number=entry.number, move=move, watchers=15, **state)


@pytest.mark.parametrize("forgets_every", [1, 7, 31, 10_000])
def test_verdicts_are_the_same_however_often_the_worker_forgets(forgets_every, monkeypatch):
    _, _, (_, *entries) = played(RULES.game, 2)
    cached, brief_jobs, whole = dealt(), 0, dealt().state
    for number, entry in enumerate(entries):
        if number % forgets_every == 0:
            monkeypatch.setattr(jobs, "_states", States())
        try:
            cached.write_to(job := play(entry))
            verdict = work(job)
            brief_jobs += not job.state
        except Forgotten:
            cached.distrust_mark()
            cached.write_to(job)
            verdict = work(job)
        cached.apply(verdict, verdict.entries[:])
        expected = work(play(entry, state=whole))
        whole = expected.state

        assert (verdict.entries, verdict.deliveries) == (expected.entries, expected.deliveries)
        assert len(cached.since) <= SINCE_ENTRIES_MAX
    assert verdict.result
    assert (brief_jobs > 0) == (forgets_every > 1)


def test_a_mark_serves_once_unless_the_command_changed_nothing():
    cached, (_, first, second, *_) = dealt(), played(RULES.game, 2)[2]
    assert work(play(second, mark=cached.mark)).refusal.code == "not_your_turn"
    assert work(play(first, mark=cached.mark)).mark not in (0, cached.mark)

    # As when its verdict was lost, and the job is sent again.
    with pytest.raises(Forgotten):
        work(play(first, mark=cached.mark))


def test_the_oldest_matches_are_forgotten(monkeypatch):
    monkeypatch.setattr(states, "REMEMBERED_BYTES_MAX", 4 * 100)
    worker = States()
    marks = [worker.keep(started(), 100) for _ in range(10)]

    assert [number for number, mark in enumerate(marks) if worker.take(mark)] == [6, 7, 8, 9]


@pytest.mark.parametrize("state", [b"", b"\x10\x00\x00\x00nonsense", b"\xff" * 9, started().snapshot()])
def test_damaged_bytes_are_a_stale_snapshot(state):
    with pytest.raises(StaleSnapshot):
        unpack(RULES, Job(state=state))
    assert unpack(RULES, Job(state=pack(started())[0]))[0].position == started().position
