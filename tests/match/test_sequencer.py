"""Decide, append, and only then tell: whatever is lost, late or repeated on the way."""

import asyncio

import pytest

from farside.games.referee.ready_check import READY_WAIT_MS
from farside.match import job_queue
from farside.match.sequencer import WAITING_COMMANDS_MAX
from farside.rules import jobs
from farside.rules.states import States
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import PUBLIC
from farside.v1.rules_pb2 import Job
from tests.match.fakes import MATCH_ID, Hosting, settle


class Watcher:
    def __init__(self):
        self.subscriptions, self.heard = set(), []

    def deliver(self, delivery, _size):
        self.heard.append(delivery.number)

    def drop(self, match_id):
        self.heard.append(match_id)


async def watching(hosting):
    await hosting.match.add_watcher(watcher := Watcher(), PUBLIC)
    return watcher


async def test_nobody_hears_of_a_move_until_it_is_stored(hosting):
    watcher = await watching(hosting)
    hosting.store.open.clear()

    answers = await hosting.send(*hosting.next_move())
    assert (answers, watcher.heard) == ([], [])

    hosting.store.open.set()
    await settle()
    assert (answers, watcher.heard, hosting.store.stored()) == (["done"], [2], ["move"])


@pytest.mark.parametrize(
    ("fault", "stored"), [("answer lost", ["move"]), ("request lost", []), ("lease moved", [])]
)
async def test_after_a_doubtful_append_the_retry_plays_exactly_once(hosting, fault, stored):
    watcher, move, doubter = await watching(hosting), hosting.next_move(), hosting.match
    hosting.store.faults = [fault]

    assert await hosting.send(*move) == ["unavailable"]
    assert (hosting.store.stored(), watcher.heard, hosting.match) == (stored, [MATCH_ID], None)
    with pytest.raises(Refusal):
        await doubter.run(Job.KIND_PLAY, *move)

    assert await hosting.send(*move) == ["done"]
    assert await hosting.send(*hosting.next_move()) == ["done"]
    assert hosting.store.stored() == ["move", "move"]


async def test_a_doubtful_append_also_answers_the_commands_behind_it(hosting):
    hosting.store.open.clear()
    hosting.store.faults = ["answer lost"]
    answers = [await hosting.send(*hosting.next_move()), await hosting.send(0, kind=Job.KIND_RESIGN)]

    hosting.store.open.set()
    await settle()

    assert (answers, hosting.store.stored()) == ([["unavailable"]] * 2, ["move"])


async def test_a_retry_behind_its_original_is_done_and_another_move_under_that_number_is_not(hosting):
    move, other = hosting.next_move(), hosting.next_move(-1)
    assert move != other
    hosting.store.open.clear()
    answers = [await hosting.send(*each) for each in (move, move, other)]

    hosting.store.open.set()
    await settle()

    assert (answers, hosting.store.stored()) == ([["done"], ["done"], ["conflict"]], ["move"])


async def test_a_refusal_from_a_state_that_the_store_has_left_behind_is_not_given(hosting):
    stale, hosting.match = hosting.match, None
    await hosting.load()
    await hosting.send(*hosting.next_move())

    with pytest.raises(Refusal) as refused:
        await stale.run(Job.KIND_PLAY, *hosting.next_move())

    assert refused.value.code == "unavailable"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
async def test_a_late_verdict_and_its_duplicate_store_one_move(hosting, clock, order):
    broker, watcher = hosting.broker, await watching(hosting)
    broker.prompt, broker.sent = False, []
    answers = await hosting.send(*hosting.next_move())
    await clock.advance(job_queue.LIMITS["moves"].deadline_s + 0.1)
    await hosting.tick()
    await broker.answer_a_probe(hosting.game.moves, clock)
    assert broker.sent[0].jobs == broker.sent[1].jobs

    for index in order:
        await broker.answer(broker.sent[index])

    assert (answers, watcher.heard, hosting.store.stored()) == (["done"], [2], ["move"])
    assert hosting.match.version == 3


async def test_a_verdict_for_a_match_that_was_forgotten_meanwhile_stores_nothing(hosting):
    hosting.broker.prompt = False
    answers = await hosting.send(*hosting.next_move())
    hosting.match.forget(Refusal("unavailable", "The match has moved."))

    await hosting.broker.answer(hosting.broker.sent[-1])

    assert (answers, hosting.store.stored()) == (["unavailable"], [])


async def test_a_job_goes_again_with_the_state_when_its_worker_has_restarted(hosting, monkeypatch):
    for _ in range(6):
        await hosting.send(*hosting.next_move())
    move, hosting.broker.sent = hosting.next_move(), []
    monkeypatch.setattr(jobs, "_states", States())

    assert await hosting.send(*move) == ["done"]
    assert [bool(batch.jobs[0].state) for batch in hosting.broker.sent] == [False, True]
    assert hosting.store.stored() == ["move"] * 7


@pytest.mark.parametrize(
    ("after_s", "answer", "stored"), [(9.99, "done", "move"), (10, "conflict", "timeout")]
)
async def test_a_deadline_that_is_due_by_a_moves_arrival_comes_first(hosting, clock, after_s, answer, stored):
    move = hosting.next_move()
    await clock.advance(after_s)

    assert await hosting.send(*move) == [answer]
    assert hosting.store.stored() == [stored]


async def test_a_move_that_arrived_in_time_counts_however_long_it_then_waits(hosting, clock):
    seat, number, move = hosting.next_move()
    await clock.advance(9)
    hosting.match.set_alarm()
    hosting.store.open.clear()
    answers = [await hosting.send(seat, number + 5, move), await hosting.send(seat, number, move)]
    await clock.advance(1.5)

    hosting.store.open.set()
    await settle()

    assert (answers, hosting.store.stored()) == ([["conflict"], ["done"]], ["move"])


async def test_the_alarm_runs_a_clock_out_once_and_only_in_play_time(hosting, clock):
    await clock.advance(9)
    hosting.match.set_alarm()
    hosting.game.clock.run_until(clock.now)
    await clock.advance(60)
    assert hosting.store.stored() == []

    hosting.game.clock.run_until(float("inf"))
    for _ in range(4):
        await clock.advance(0.5)

    assert hosting.store.stored() == ["timeout"]
    assert hosting.store.commands[-2:] == [hosting.header.began_ms + 20_000, MATCH_ID]


async def test_a_watcher_who_comes_while_a_move_is_decided_waits_for_it(hosting):
    hosting.broker.prompt = False
    await hosting.send(*hosting.next_move())
    joining = asyncio.create_task(watching(hosting))
    await settle()
    assert not joining.done()

    await hosting.broker.answer(hosting.broker.sent[-1])

    assert joining.done()


async def test_the_commands_that_wait_are_bounded(hosting):
    hosting.store.open.clear()
    move = hosting.next_move()
    for _ in range(WAITING_COMMANDS_MAX):
        await hosting.send(*move)

    with pytest.raises(Refusal, match="Too many"):
        await hosting.send(*move)


async def test_a_ready_check_is_read_again_from_the_store_and_still_runs_out(clock):
    hosting = await Hosting(clock).start("escape-pod", unready=[0, 1])
    hosting.store.faults = ["answer lost"]
    assert await hosting.send(0, kind=Job.KIND_READY) == ["unavailable"]
    assert await hosting.send(0, kind=Job.KIND_READY) == ["done"]
    assert hosting.frame(0).ready_check["seats"] == [1]

    await clock.advance(READY_WAIT_MS / 1000)
    hosting.match.set_alarm()
    await clock.advance(0.01)

    assert (hosting.store.stored(), hosting.frame(0).ready_check) == (["ready", "timer"], None)
