"""Serves many concurrent requests in one batch, as when a round opens for a thousand entrants."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from farside.runtime.process import spawn

Q = TypeVar("Q")
A = TypeVar("A")


class Batcher(Generic[Q, A]):
    """Whatever is asked of a key while one batch is being served makes the next.

    `serve` gets the key and the waiting questions. It answers the first of them, or more, in order. An
    exception among its answers is raised to that asker, and one that it raises to all.
    """

    def __init__(self, serve: Callable[[str, list[Q]], Awaitable[list[A | Exception]]]) -> None:
        self._serve = serve
        self._waiting: dict[str, list[tuple[Q, asyncio.Future[A | Exception]]]] = {}

    async def ask(self, key: str, question: Q) -> A:
        if key not in self._waiting:
            self._waiting[key] = []
            spawn(self._drain(key))
        pending: asyncio.Future[A | Exception] = asyncio.get_running_loop().create_future()
        self._waiting[key].append((question, pending))
        if isinstance(answer := await pending, Exception):
            raise answer
        return answer

    async def _drain(self, key: str) -> None:
        try:
            while batch := [asked for asked in self._waiting[key] if not asked[1].done()]:
                self._waiting[key] = []
                try:
                    answers = await self._serve(key, [question for question, _ in batch])
                except Exception as error:
                    answers = [error] * len(batch)
                for (_, pending), answer in zip(batch, answers, strict=False):
                    if not pending.done():
                        pending.set_result(answer)
                self._waiting[key][:0] = batch[len(answers) :]
        finally:
            del self._waiting[key]
