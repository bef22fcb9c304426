"""Fixtures that run real processes. `wait_until` is in tests.support.system."""

import gc
import signal
from contextlib import ExitStack

import pytest
import redis

from tests.support import selection
from tests.support.system import RedisServer, System


@pytest.fixture(scope="session")
def system(tmp_path_factory):
    """One `farside serve` with every game, shared by all tests that don't break it."""
    with System(tmp_path_factory.mktemp("system"), env={"FARSIDE_PRIVATE_WEBHOOKS": "127.0.0.1"}) as shared:
        yield shared


@pytest.fixture
def make_system(tmp_path_factory):
    """Starts a system for this test alone: `make_system("--games", "deep-scan", env={...})`."""
    with ExitStack() as systems:

        def make(*args, data=None, env=None, start=True, **options):
            private = System(data or tmp_path_factory.mktemp("system"), args, env, **options)
            systems.callback(private.stop)
            return private.start() if start else private

        yield make


@pytest.fixture
def redis_server(tmp_path_factory):
    """A durable Redis for this test alone, to `kill()` and `start()` again."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def _shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(_shared_redis):
    """An empty, durable Redis. A test that changes its settings takes `redis_server` instead."""
    with redis.Redis.from_url(_shared_redis.url) as client:
        client.flushall()
        client.script_flush()
    return _shared_redis.url


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import Postgres

    with Postgres() as server:
        yield server


def pytest_configure(config):
    if config.getoption("--quick"):
        selection.begin_quick_run()
    # A script's background job ignores Ctrl-C, and every command that a test starts would inherit that.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption(
        "--slow", action="store_true", help="Also run the long versions that CI has no time for."
    )
    parser.addoption("--quick", action="store_true", help="Run only what needs no server or browser.")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            return False
        return not (config.getoption("--quick") and selection.needs_server(item))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)
    if hasattr(config, "workerinput"):
        items[:] = selection.longest_files_first(items)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    # What collecting makes lasts for the whole run, so looking for garbage in it, then or later, is wasted.
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
