"""The link's two ends, joined by a stream that tests can stall and cut, with a real sequencer behind."""

import asyncio
from types import SimpleNamespace

import grpc
import msgspec
import pytest

from farside.gateway import links
from farside.gateway.links import MatchLink, Subscription
from farside.match import link as link_module
from farside.match.link import GatewayLink
from farside.match.reads import MatchReader
from farside.match.service import MatchService
from farside.runtime import rpc
from farside.v1.match_pb2 import Call, Delivery
from tests.match.fakes import MATCH_ID, settle


class Stream:
    def __init__(self, service):
        self._requests, self._responses = asyncio.Queue(), asyncio.Queue()
        self.answering = asyncio.Event()
        self.answering.set()
        self._serving = asyncio.create_task(self._serve(service))

    async def _incoming(self):
        while True:
            yield await self._requests.get()

    async def _serve(self, service):
        async for response in service.link(self._incoming(), None):
            await self.answering.wait()
            self._responses.put_nowait(response)

    async def write(self, request):
        self._requests.put_nowait(request)

    async def read(self):
        return await self._responses.get()

    def cancel(self):
        self._serving.cancel()
        self._responses.put_nowait(grpc.aio.EOF)


class Sink:
    def __init__(self):
        self.heard = []

    def item(self, frame):
        self.heard.append(msgspec.json.decode(frame.json)["frame"])

    def end(self, refusal):
        self.heard.append(refusal.code if refusal else "end")


class Gateway:
    def __init__(self, hosting):
        registry = SimpleNamespace(
            in_memory=lambda _: hosting.match, match=lambda _: hosting.load(), reader=MatchReader
        )
        registry.loaded = SimpleNamespace(get=registry.in_memory)
        self.service = MatchService(registry)
        self.link = MatchLink(SimpleNamespace(Link=self._connect), None)

    def _connect(self, metadata):
        self.stream = Stream(self.service)
        return self.stream

    async def play(self, move):
        answers = []
        self.link.send(Call.KIND_PLAY, MATCH_ID, *move, lambda no: answers.append(no.code if no else "done"))
        await settle()
        return answers

    async def watch(self, after_frame=0):
        sink = Sink()
        sink.cancel = await self.link.watch(MATCH_ID, 0, after_frame, sink)
        return sink


@pytest.fixture
async def gateway(hosting):
    gateway = Gateway(hosting)
    await settle()
    return gateway


async def test_a_move_and_its_frame_cross_the_link_and_so_does_a_refusal(gateway, hosting):
    sink, (seat, number, move) = await gateway.watch(), hosting.next_move()

    assert await gateway.play((seat, number + 1, move)) == ["conflict"]
    assert await gateway.play((seat, number, move)) == ["done"]
    assert sink.heard == [1, 2]


async def test_a_move_whose_answer_is_cut_off_is_in_doubt_and_its_retry_plays_once(gateway, hosting, clock):
    sink, move = await gateway.watch(), hosting.next_move()
    gateway.stream.answering.clear()
    answers = await gateway.play(move)

    gateway.stream.cancel()
    await settle()
    assert (answers, sink.heard, gateway.link.up) == (["unavailable"], [1, "unavailable"], False)

    await clock.advance(2 * links.RECONNECT_S)
    assert await gateway.play(move) == ["done"]
    assert hosting.store.stored() == ["move"]
    assert (await gateway.watch(after_frame=1)).heard == [2]


async def test_a_call_that_has_timed_out_is_not_answered_again(gateway, hosting, clock):
    gateway.stream.answering.clear()
    answers = await gateway.play(hosting.next_move())
    await clock.advance(rpc.CALL_SECONDS_MAX + 1)
    gateway.link.tick()

    gateway.stream.answering.set()
    await settle()

    assert (answers, gateway.link.busy) == (["unavailable"], False)


async def test_a_doubtful_append_ends_the_matchs_subscriptions(gateway, hosting):
    sink = await gateway.watch()
    hosting.store.faults = ["answer lost"]

    assert await gateway.play(hosting.next_move()) == ["unavailable"]
    assert sink.heard == [1, "unavailable"]
    assert (await gateway.watch(after_frame=1)).heard == [2]


async def test_a_watcher_leaves_without_disturbing_another_and_the_last_unsubscribes(gateway, hosting):
    leaver, stayer = await gateway.watch(), await gateway.watch()
    leaver.cancel()
    await gateway.play(hosting.next_move())
    assert (leaver.heard, stayer.heard) == ([1], [1, 2])

    stayer.cancel()
    gateway.link.tick()
    await settle()

    assert hosting.match.watchers == {}


async def test_a_gateway_that_hears_nothing_stops_counting_as_alive(gateway, clock):
    async def beat():
        gateway.service.gateway_heard_at = None
        await clock.advance(links.HEARTBEAT_S)
        gateway.link.tick()
        await settle()
        return gateway.service.gateway_heard_at is not None

    assert [await beat() for _ in range(3)] == [True] * 3
    gateway.stream.answering.clear()
    assert [await beat() for _ in range(3)] == [True, False, False]


@pytest.mark.parametrize(
    ("early", "later", "heard"),
    [([4, 5, 6], [6, 7], [5, 6, 7]), ([], [7, 8], [5, "unavailable"]), ([7], [6], [5, "unavailable"])],
)
def test_a_subscription_gives_consecutive_frames_or_ends(early, later, heard):
    subscription = Subscription(sink := Sink(), 0)
    subscription.leave = lambda: None

    def arrive(numbers):
        for number in numbers:
            subscription.hear(number, SimpleNamespace(json=b'{"frame": %d}' % number), False)

    arrive(early)
    subscription.begin(Delivery(number=5, frame=b'{"frame": 5}'))
    arrive(later)

    assert sink.heard == heard


@pytest.mark.parametrize(("count", "kept"), [(3, True), (link_module.BACKLOG_BATCHES_MAX + 1, False)])
async def test_a_backlog_is_written_in_order_or_the_link_is_cut_with_none_of_it(count, kept):
    link = GatewayLink()
    for number in range(count):
        link.deliver(Delivery(number=number), link_module.BATCH_BYTES_MAX)
    assert link.closed != kept
    link.close()

    written = [each.number async for batch in link.batches() for each in batch.deliveries]

    assert written == (list(range(count)) if kept else [])


async def test_moves_of_quiet_matches_gather_briefly_and_those_of_busy_ones_go_at_once(clock):
    written = []

    async def write(batch):
        written.append([call.match_id for call in batch.calls])

    stream = SimpleNamespace(write=write, read=asyncio.Event().wait, cancel=lambda: None)
    link = MatchLink(SimpleNamespace(Link=lambda metadata: stream), None)

    async def play(*match_ids):
        for match_id in match_ids:
            link.send(Call.KIND_PLAY, match_id, 0, 0, b"{}", print)
            await settle()

    await play("a", "b", "c")
    assert written == [["a"]]
    await clock.advance(links.UNHURRIED_GAP_S * 1.1)
    assert written == [["a"], ["b", "c"]]

    link.tick()
    await settle()
    await play("a", "d", "a")
    assert written[3:] == [["a"], ["d", "a"]]
    await clock.advance(1)
    assert len(written) == 5
    await play("a", "b")
    assert written[5:] == [["a"]]
    link.close()
