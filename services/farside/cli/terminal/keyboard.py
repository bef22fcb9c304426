"""Lines from the user, read without blocking, so that news can arrive while a prompt is open."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

LINE_BYTES_MAX = 65_536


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
        import termios

        from prompt_toolkit.input.typeahead import clear_typeahead

        # Keys pressed before this question was asked were meant for another.
        clear_typeahead(self._session.input)
        termios.tcflush(self._session.input.fileno(), termios.TCIFLUSH)
        return (await self._session.prompt_async(prompt, handle_sigint=False)).strip()


class _Pipe:
    def __init__(self) -> None:
        self._unread = b""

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
        # A file can't be waited on, and never needs to be.
        with suppress(PermissionError):
            loop.add_reader(stdin, readable.set)
            try:
                await readable.wait()
            finally:
                loop.remove_reader(stdin)
        return os.read(stdin, 4096)


def as_number(answer: str) -> int | None:
    return int(answer) if answer.isascii() and answer.isdigit() and len(answer) < 10 else None
