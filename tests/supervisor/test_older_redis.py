"""Debian 12's Redis 7.0, beside the later one that Farside fetches."""

import subprocess
from pathlib import Path

import pytest
import redis

from farside.cli import doctor
from farside.supervisor import redis_program
from farside.supervisor.redis_program import FETCHED_VERSION, find_redis
from farside.supervisor.terminal import CannotServe
from tests.support.programs import fetched, missing
from tests.support.system import RedisServer


@pytest.fixture
def older(monkeypatch):
    program = Path(fetched("redis-server"))
    monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(map(str, program.parents[1].glob("lib/*-linux-*"))))
    if b"v=7.0." not in subprocess.check_output([program, "--version"]):
        missing("These need the Redis of Debian 12.")
    return program


@pytest.fixture
def newer_store(tmp_path, monkeypatch, older):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "store").mkdir()
    with RedisServer(tmp_path / "store") as server:
        redis.Redis.from_url(server.url).set("kept", 1)
    monkeypatch.setenv("PATH", str(older.parent))
    return server.folder


def findings(store):
    return [(each.level, each.text) for each in doctor._own_redis(store.parent, running=False)]


def test_it_is_passed_over_for_data_that_it_cannot_open(newer_store, older, tmp_path):
    assert find_redis(tmp_path / "new") == older
    with RedisServer(newer_store) as server:
        assert redis.Redis.from_url(server.url).get("kept") == b"1"
    assert findings(newer_store) == [("ok", f"Redis is {find_redis(newer_store)}.")]
    assert FETCHED_VERSION in str(find_redis(newer_store))


def test_the_doctor_says_when_no_redis_here_opens_the_data(newer_store, older, tmp_path, monkeypatch):
    monkeypatch.setattr(redis_program, "_cached_paths", lambda: (older, tmp_path / "not fetched"))
    assert findings(newer_store) == [
        ("warning", "The Redis on PATH is too old for this data. The next start fetches one, online.")
    ]

    monkeypatch.setattr(redis_program, "_cached_paths", lambda: (older, older))
    with pytest.raises(CannotServe, match=f"written by Redis {FETCHED_VERSION}") as refusal:
        find_redis(newer_store)
    assert findings(newer_store) == [("fault", str(refusal.value))]


def test_it_repairs_a_torn_end_after_a_line_that_starts_like_a_manifest(older, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(older.parent))
    with RedisServer(tmp_path) as server:
        redis.Redis.from_url(server.url).set("line", "file a report")
        server.kill()
        (aof,) = tmp_path.glob("appendonlydir/*.incr.aof")
        aof.write_bytes(aof.read_bytes() + b"*3\r\n$3\r\nSE")

        server.start()

        client = redis.Redis.from_url(server.url)
        assert (client.info()["redis_version"][:4], client.get("line")) == ("7.0.", b"file a report")
