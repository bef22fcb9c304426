"""Random players at a table. They check all that they get back: order, no loss, no double."""

import asyncio
import random
from collections.abc import Callable, Iterable, Mapping
from time import perf_counter
from typing import Any, NamedTuple

import msgspec

from farside.client import fill_offer
from loadtest.figures import Errors
from loadtest.sockets import Socket, SocketRefusal

CALLS_AT_ONCE_MAX = 200

_WATCH_ID, _PLAY_ID = 1, 2
_ACKNOWLEDGED = b'{"id":%d,"ok":{}}' % _PLAY_ID


class Workload(NamedTuple):
    game: str
    options: Mapping[str, Any]
    counted_kind: str
    """The kind of move that is timed and counted. Empty for all."""
    mark: bytes
    """What only the frame of a counted move holds."""
    put_off: tuple[tuple[bytes, ...], bytes] = ((), b"")
    """Offers that are never taken while the offers hold these other bytes."""
    prefers: bytes = b""
    """If any offer holds these bytes, it is taken."""


WORKLOADS = {
    # A player spends until it can afford no body, and so fills its galaxy as the peers' are filled.
    "celestial-bodies": Workload(
        "celestial-bodies",
        {"depth": 1},
        "probe",
        b'"kind":"probed"',
        ((b'{"kind":"finish_spending"}', b'{"kind":"sample_galaxy"}'), b'"pick_up"'),
    ),
    "deep-scan": Workload("deep-scan", {}, "", b""),
}


class Guest(NamedTuple):
    player_id: str
    token: str


async def in_groups(calls: Iterable[Any]) -> list[Any]:
    """Awaits the calls, a bounded number at a time, and gives their results in order."""
    results: dict[int, Any] = {}
    numbered = enumerate(calls)

    async def work() -> None:
        for number, call in numbered:
            results[number] = await call

    await asyncio.gather(*(work() for _ in range(CALLS_AT_ONCE_MAX)))
    return [results[number] for number in range(len(results))]


async def new_guests(control: Socket, count: int) -> list[Guest]:
    answers = await in_groups(control.call("CreateGuest", name=f"Load {number}") for number in range(count))
    return [Guest(answer["player_id"], answer["token"]) for answer in answers]


class Frame(msgspec.Struct, gc=False):
    frame: int
    move_number: int
    events: msgspec.Raw
    offers: msgspec.Raw
    waiting_for: list[int]
    result: dict[str, Any] | None


class Message(msgspec.Struct, gc=False):
    item: Frame | None = None
    error: SocketRefusal | None = None


read_message = msgspec.json.Decoder(Message).decode
_read_offers = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decode, _encode = msgspec.json.decode, msgspec.json.encode


def watch_request(match_id: str) -> bytes:
    return _encode({"id": _WATCH_ID, "call": "Watch", "body": {"match_id": match_id}})


class LoadRun:
    """What the tables of a run share. Override `ready` to pace or hold their counted moves."""

    def __init__(self, url: str, control: Socket, workload: Workload) -> None:
        self.url = url
        self.control = control
        self.workload = workload
        self.dice = random.Random(1)
        self.errors = Errors()
        self.latencies_s: list[float] = []
        """From a counted move being due to the opponent receiving it."""
        self.moves_sent = 0
        self.unanswered = 0
        self.stopped = False

    def ready(self, table: "LoadMatch", play: Callable[[float], None]) -> None:
        """A seat has a counted move. `play` takes the time at which it was due."""
        play(perf_counter())

    def over(self, table: "LoadMatch") -> None:
        """Every seat has the result."""

    async def drain(self, seconds: float = 15) -> None:
        """Stop moving. A move that is still unanswered after the wait is an error."""
        self.stopped, deadline = True, perf_counter() + seconds
        while self.unanswered and perf_counter() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        self.errors.add("a move was never acknowledged, or never reached the opponent", self.unanswered)


class LoadMatch:
    """A two-player match, with a new connection for each seat."""

    def __init__(self, load: LoadRun, guests: tuple[Guest, Guest]) -> None:
        self.load = load
        self.guests = guests
        self.match_id = ""
        self.seats: list[Seat] = []
        self.counted: list[tuple[int, float]] = []
        """The seat and due time of each counted move so far."""

    async def sit(self) -> None:
        """Starts a match of its own, and joins it."""
        load, players = self.load, [guest.player_id for guest in self.guests]
        game, options = load.workload.game, load.workload.options
        new = await load.control.call(
            "CreateMatch", self.guests[0].token, game=game, players=players, options=options
        )
        await self.join(new["match_id"])

    async def join(self, match_id: str) -> None:
        """Returns once both seats have their first frame, and may move."""
        self.match_id = match_id
        self.seats = [Seat(self, number) for number in range(2)]
        await asyncio.gather(*(seat.join() for seat in self.seats))

    def begin(self) -> None:
        for seat in self.seats:
            seat.playing = True
            seat.consider()

    def leave(self) -> None:
        for seat in self.seats:
            if seat.socket:
                seat.socket.close()
        self.seats = []

    def settle(self) -> None:
        if self.seats and all(
            seat.frame and seat.frame.result and not seat.unacknowledged for seat in self.seats
        ):
            if any(seat.counted_seen != len(self.counted) for seat in self.seats):
                self.load.errors.add(f"{self.match_id} ended with a move lost or doubled")
            self.load.over(self)


class Seat:
    def __init__(self, table: LoadMatch, number: int) -> None:
        self.table = table
        self.load = table.load
        self.number = number
        self.socket: Socket | None = None
        self.frame: Frame | None = None
        self.playing = False
        self.counted_seen = 0
        self.unacknowledged = 0
        self._next_number = 0
        self._move = b""
        self._seated: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._head = b'{"id":%d,"call":"Play","body":{"match_id":"%b",' % (_PLAY_ID, table.match_id.encode())

    async def join(self) -> None:
        token = self.table.guests[self.number].token
        self.socket = await Socket.connect(
            self.load.url, token, self._hear, lambda: self._fail("a socket closed")
        )
        self.socket.send(watch_request(self.table.match_id))
        await self._seated

    def _fail(self, what: str) -> None:
        if self._seated.done():
            self.load.errors.add(f"{what}, in {self.table.match_id}")
        else:
            self._seated.set_exception(ConnectionError(what))

    def _hear(self, text: bytes) -> None:
        if text == _ACKNOWLEDGED:
            self.load.unanswered -= 1
            self.unacknowledged -= 1
        elif (message := read_message(text)).item:
            self._see(message.item)
        elif message.error:
            self._fail(message.error.message)
        if self.frame and self.frame.result:
            self.table.settle()

    def _see(self, frame: Frame) -> None:
        before, self.frame, load = self.frame, frame, self.load
        if before is None:
            self._next_number = frame.move_number
            self._seated.set_result(None)
            return
        if frame.frame != before.frame + 1:
            self._fail(f"frame {frame.frame} came after {before.frame}")
        if load.workload.mark in bytes(frame.events):
            self.counted_seen += 1
            if self.counted_seen > len(self.table.counted):
                self._fail("a move came that nobody sent")
            elif (move := self.table.counted[self.counted_seen - 1])[0] != self.number:
                load.latencies_s.append(perf_counter() - move[1])
                load.unanswered -= 1
        self.consider()

    def consider(self) -> None:
        frame, load = self.frame, self.load
        if (
            frame
            and self.playing
            and self.number in frame.waiting_for
            and frame.move_number >= self._next_number
        ):
            move = self._choose(frame.offers)
            self._next_number = frame.move_number + 1
            self._move = b'%b"move_number":%d,"move":%b}}' % (self._head, frame.move_number, _encode(move))
            if load.workload.counted_kind in ("", move["kind"]):
                load.ready(self.table, self._play_counted)
            else:
                self._play()

    def _choose(self, offers: msgspec.Raw) -> dict[str, Any]:
        dice, (put_off, sooner) = self.load.dice, self.load.workload.put_off
        if (prefers := self.load.workload.prefers) and prefers in bytes(offers):
            return fill_offer(_decode(next(o for o in _read_offers(offers) if prefers in bytes(o))), dice)
        while bytes(offer := dice.choice(_read_offers(offers))) in put_off and sooner in bytes(offers):
            continue
        return fill_offer(_decode(offer), dice)

    def _play_counted(self, due_s: float) -> None:
        if self._play():
            self.table.counted.append((self.number, due_s))
            self.load.unanswered += 1

    def _play(self) -> bool:
        if self.load.stopped or self.socket is None:
            return False
        self.load.moves_sent += 1
        self.load.unanswered += 1
        self.unacknowledged += 1
        self.socket.send(self._move)
        return True
