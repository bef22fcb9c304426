import asyncio

import pytest

from tests.match.fakes import FakeClock, Hosting


@pytest.fixture
async def clock(monkeypatch):
    before = asyncio.all_tasks()
    yield FakeClock(monkeypatch)
    for task in asyncio.all_tasks() - before - {asyncio.current_task()}:
        task.cancel()


@pytest.fixture
async def hosting(clock):
    """A match of Deep Scan with 10 s a move, whose workers and store answer at once."""
    return await Hosting(clock).start(clock={"per_move_s": 10})
