"""Spectators' sockets, in processes of their own, so that reading them never delays the players."""

import asyncio
import gc
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from time import perf_counter

import msgspec
import uvloop

from loadtest.players import in_groups, watch_request
from loadtest.sockets import Socket

SOCKETS_PER_PROCESS_MAX = 5_000
CATCH_UP_S_MAX = 15.0
_REPORT_BYTES_MAX = 2**30


class Watch(msgspec.Struct, array_like=True):
    match_id: str
    token: str = ""


class SpectatorReport(msgspec.Struct):
    arrivals_s: dict[int, list[float]] = {}
    """When each frame after a watcher's first arrived, by its number. Linux has one such clock for all."""
    missed: int = 0
    """Frames that were skipped or never came."""
    errors: int = 0
    cpu_s: float = 0


class _Frame(msgspec.Struct, gc=False):
    frame: int


class _Message(msgspec.Struct, gc=False):
    item: _Frame | None = None
    end: bool = False


_read = msgspec.json.Decoder(_Message).decode


class _Spectator:
    def __init__(self, report: SpectatorReport) -> None:
        self.report = report
        self.last = 0
        self.began: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def join(self, url: str, watch: Watch) -> Socket:
        socket = await Socket.connect(url, watch.token, self._hear, self._fail)
        socket.send(watch_request(watch.match_id))
        await self.began
        return socket

    def _hear(self, text: bytes) -> None:
        now, message = perf_counter(), _read(text)
        if message.item is None:
            if not message.end:
                self._fail(text.decode())
        elif message.item.frame <= self.last:
            self._fail("a frame came twice")
        else:
            number = message.item.frame
            if self.began.done():
                self.report.missed += number - self.last - 1
                self.report.arrivals_s.setdefault(number, []).append(now)
            else:
                self.began.set_result(None)
            self.last = number

    def _fail(self, what: str = "a socket closed") -> None:
        if self.began.done():
            self.report.errors += 1
        else:
            self.began.set_exception(ConnectionError(what))


async def _attend(url: str) -> None:
    """Reads its watches, says "ready", reads the last frame's number, and writes its report."""
    watches, report = msgspec.json.decode(sys.stdin.readline(), type=list[Watch]), SpectatorReport()
    watchers = [_Spectator(report) for _ in watches]
    await in_groups(watcher.join(url, watch) for watcher, watch in zip(watchers, watches, strict=True))
    gc.disable()
    print("ready", flush=True)
    began = time.process_time()
    last = int(await asyncio.to_thread(sys.stdin.readline) or 0)
    deadline = perf_counter() + CATCH_UP_S_MAX
    while any(each.last < last for each in watchers) and perf_counter() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    report.missed += sum(max(0, last - each.last) for each in watchers)
    report.cpu_s = time.process_time() - began
    print(msgspec.json.encode(report).decode(), flush=True)


class Audience:
    def __init__(self) -> None:
        self.processes: list[asyncio.subprocess.Process] = []

    async def leave(self, last_frame: int = 0) -> SpectatorReport:
        """Every watcher should have had `last_frame`."""
        whole = SpectatorReport()
        for process in self.processes:
            part = msgspec.json.decode(await _ask(process, b"%d" % last_frame), type=SpectatorReport)
            whole.missed += part.missed
            whole.errors += part.errors
            whole.cpu_s += part.cpu_s
            for number, arrivals in part.arrivals_s.items():
                whole.arrivals_s.setdefault(number, []).extend(arrivals)
        return whole


async def _ask(process: asyncio.subprocess.Process, line: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    process.stdin.write(line + b"\n")
    if not (answer := await process.stdout.readline()):
        raise ConnectionError("A process of spectators couldn't connect.")
    return answer


@asynccontextmanager
async def audience_of(url: str, watches: Sequence[Watch]) -> AsyncIterator[Audience]:
    """Entered once every watcher has its first frame."""
    audience, pipe = Audience(), asyncio.subprocess.PIPE
    try:
        for start in range(0, len(watches), SOCKETS_PER_PROCESS_MAX):
            process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", __name__, url, stdin=pipe, stdout=pipe, limit=_REPORT_BYTES_MAX
            )
            audience.processes.append(process)
            await _ask(process, msgspec.json.encode(watches[start : start + SOCKETS_PER_PROCESS_MAX]))
        yield audience
    finally:
        for process in audience.processes:
            if process.returncode is None:
                process.kill()
            await process.wait()


if __name__ == "__main__":
    try:
        uvloop.run(_attend(sys.argv[1]))
    except OSError as error:
        sys.exit(f"A watcher couldn't connect: {str(error) or type(error).__name__}")
