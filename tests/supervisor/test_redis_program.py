import os
import subprocess
import sys

import pytest

from farside.supervisor.redis_program import FETCHED_VERSION, find_redis
from farside.supervisor.terminal import CannotServe

FIND = [sys.executable, "-c", "from farside.supervisor.redis_program import *; print(find_redis())"]


def test_a_new_enough_server_on_the_path_is_preferred_and_an_old_one_passed_over(tmp_path, monkeypatch):
    (tmp_path / "valkey-server").symlink_to(find_redis())
    (tmp_path / "redis-server").write_text("#!/bin/sh\necho Redis server v=6.2.14 sha=00000000:0\n")
    (tmp_path / "redis-server").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))

    assert find_redis() == tmp_path / "valkey-server"


def test_two_at_once_fetch_one_copy_over_a_broken_earlier_try(tmp_path):
    cache = tmp_path / "my caché"
    program = cache / "farside" / f"redis-{FETCHED_VERSION}" / "bin" / "redis-server"
    program.parent.mkdir(parents=True)
    program.write_text("half a download")
    env = {**os.environ, "PATH": str(tmp_path), "XDG_CACHE_HOME": str(cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    answers = [each.communicate() for each in [subprocess.Popen(FIND, env=env, **pipes) for _ in range(2)]]

    assert [found.strip() for found, _ in answers] == [str(program)] * 2, answers
    assert "".join(said for _, said in answers).count(f"Fetching redis-server {FETCHED_VERSION}") == 1
    assert f"v={FETCHED_VERSION}" in subprocess.check_output([program, "--version"], text=True)


def test_a_cache_that_cant_be_written_names_the_other_ways(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))

    with pytest.raises(CannotServe, match=r"Couldn't fetch Redis .* on PATH, or give --store-url"):
        find_redis()
