"""Lines from the user, read without blocking, so that news can arrive while a prompt is open."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Protocol

LINE_BYTES_MAX = 65_536
CHUNK_BYTES = 4_096


class UserQuit(Exception):
    """The user has gone: end of input, Ctrl-C or `quit`."""


class Keyboard(Protocol):
    async def read(self, prompt: str) -> str:
        """One line, stripped. Raises Left."""


@contextmanager
def open_keyboard(status: Callable[[], str] | None = None) -> Iterator[Keyboard]:
    """In a terminal, `status` is kept up to date under the prompt."""
    if is_interactive():
        from prompt_toolkit.patch_stdout import patch_stdout

        # What is printed goes above the prompt, and leaves a half-typed line whole.
        with patch_stdout(raw=True):
            yield _Terminal(status)
    else:
        yield _Pipe()


def is_interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


class _Terminal:
    def __init__(self, status: Callable[[], str] | None) -> None:
        from prompt_toolkit import PromptSession

        self._session: PromptSession[str] = PromptSession(
            bottom_toolbar=status, refresh_interval=0.5, interrupt_exception=UserQuit, eof_exception=UserQuit
        )

    async def read(self, prompt: str) -> str:
        from prompt_toolkit.input.typeahead import clear_typeahead

        # Keys pressed before this question was asked were meant for another.
        clear_typeahead(self._session.input)
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            termios.tcflush(self._session.input.fileno(), termios.TCIFLUSH)
        return (await self._session.prompt_async(prompt, handle_sigint=False)).strip()


class _Pipe:
    def __init__(self) -> None:
        self._unread = b""
        self._reading: asyncio.Future[bytes] | None = None

    async def read(self, prompt: str) -> str:
        # Even a file of ready lines must let news in between them.
        await asyncio.sleep(0)
        while b"\n" not in self._unread and len(self._unread) < LINE_BYTES_MAX:
            chunk = await self._chunk()
            if not chunk and not self._unread:
                raise UserQuit
            self._unread += chunk or b"\n"
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode("utf-8-sig", "replace").strip()

    async def _chunk(self) -> bytes:
        if not sys.stdin:
            return b""
        loop, readable, stdin = asyncio.get_running_loop(), asyncio.Event(), sys.stdin.fileno()
        try:
            loop.add_reader(stdin, readable.set)
        except PermissionError:
            # A file can't be waited on, and never needs to be.
            return os.read(stdin, CHUNK_BYTES)
        except NotImplementedError:
            return await self._chunk_by_thread(stdin)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(stdin)
        return os.read(stdin, CHUNK_BYTES)

    async def _chunk_by_thread(self, stdin: int) -> bytes:
        """Windows can't wait on a pipe. A read can't be called off, so it serves the next question."""
        if self._reading is None:
            done: Future[bytes] = Future()

            def read() -> None:
                try:
                    done.set_result(os.read(stdin, CHUNK_BYTES))
                except OSError:
                    done.set_result(b"")

            # An executor's thread would hold up the exit until a line came.
            threading.Thread(target=read, daemon=True).start()
            self._reading = asyncio.wrap_future(done)
        chunk = await asyncio.shield(self._reading)
        self._reading = None
        return chunk


def as_number(answer: str) -> int | None:
    return int(answer) if answer.isascii() and answer.isdigit() and len(answer) < 10 else None
