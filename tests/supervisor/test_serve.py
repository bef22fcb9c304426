"""A system that nobody disturbs."""

import os
import resource
import stat
import sys
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import redis

from farside.games.registry import game_ids
from farside.supervisor.ports import Ports
from farside.supervisor.terminal import CannotServe
from tests.support.plain_http import DeepScanMatch, call
from tests.support.system import is_running, wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc.")


def config(url):
    with redis.Redis.from_url(url, decode_responses=True) as client:
        return client.config_get("*")


def listening_hosts(pid):
    """As /proc spells them."""
    files = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            files.add(os.readlink(descriptor))
    rows = [row.split() for table in Path("/proc/net").glob("tcp*") for row in table.read_text().splitlines()]
    return {row[1].partition(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in files}


def test_every_part_is_a_process_of_its_own_with_a_log(system):
    names = {"store", "broker", "gateway", "match-1", "league-1", "rules-side", "rules-slow"}
    pids = system.pids()

    assert pids.keys() >= names | {f"rules-{game}" for game in game_ids()}
    assert len(set(pids.values())) == len(pids)
    assert all(map(is_running, pids.values()))
    assert "Ready to accept connections" in system.log("store")
    assert f"ready http://127.0.0.1:{system.port}" in system.output().splitlines()
    assert os.getpriority(os.PRIO_PROCESS, pids["rules-slow"]) == min(os.nice(0) + 10, 19)


def test_the_store_is_durable_and_the_broker_keeps_nothing(system):
    durable = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "save": ""}

    assert config(system.addresses()["store"]).items() >= durable.items()
    assert config(system.addresses()["broker"]).items() >= {"appendonly": "no", "save": ""}.items()


@pytest.mark.parametrize("name", ["store", "broker"])
def test_redis_wants_its_password(system, name):
    url = f"redis://127.0.0.1:{urlsplit(system.addresses()[name]).port}"

    with redis.Redis.from_url(url) as client, pytest.raises(redis.AuthenticationError):
        client.ping()


@linux_only
def test_secrets_are_in_no_command_line_log_or_open_file(system):
    addresses = system.addresses()
    secrets = [addresses["internal_token"], *(urlsplit(addresses[n]).password for n in ("store", "broker"))]
    shown = [Path(f"/proc/{pid}/cmdline").read_text() for pid in system.pids().values()]
    shown += [system.output(), *(log.read_text() for log in (system.data / "logs").iterdir())]

    assert not [secret for secret in secrets if secret in "".join(shown)]
    assert stat.S_IMODE(system.data.stat().st_mode) == 0o700
    assert stat.S_IMODE((system.data / "addresses.json").stat().st_mode) == 0o600


@linux_only
def test_everything_listens_on_loopback_only(system):
    hosts = set().union(*map(listening_hosts, system.pids().values()))

    assert {"0100007F"} <= hosts <= {"0100007F", "0000000000000000FFFF00000100007F"}


def test_every_service_serves_metrics_where_the_addresses_say(system):
    metrics = system.addresses()["metrics"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def scrape(url):
        with suppress(OSError), opener.open(url) as answer:
            return answer.read()

    assert metrics.keys() == system.pids().keys() - {"store", "broker"}
    for url in metrics.values():
        assert b"# TYPE" in wait_until(lambda url=url: scrape(url), url)


def adjacent_ports(ports):
    while True:
        first = ports.reserve()
        with suppress(CannotServe, OverflowError):
            return first, ports.reserve(port=first + 1)


@linux_only
def test_two_run_side_by_side_in_awkward_surroundings(make_system, tmp_path, redis_server):
    """One has an odd folder, a dead proxy and few files. The other has a demo and a host's own store."""
    (tmp_path / "redis.py").write_text("raise SystemExit('The working folder was imported.')")
    with redis.Redis.from_url(redis_server.url) as client:
        client.config_set("appendfsync", "everysec")
    with Ports() as ports:
        left_port, right_port = adjacent_ports(ports)
        nobody = f"127.0.0.1:{ports.reserve()}"
        env = dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY"], f"http://{nobody}")
        env |= {
            "no_proxy": "",
            "NO_PROXY": "",
            "CELERY_BROKER_URL": f"redis://{nobody}",
            "LANG": "xx_XX.UTF-8",
        }
        few_files = ["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh", sys.executable, "-P", "-m", "farside"]
        data = tmp_path / 'Zoë\'s "club" night' / "データ $HOME"
        left = make_system(
            "--games", "deep-scan", data=data, port=left_port, env=env, cwd=tmp_path, program=few_files
        )
        env = {"FARSIDE_STORE_URL": redis_server.url, "FARSIDE_GAMES": "deep-scan", "FARSIDE_DEMO": "1"}
        right = make_system(port=right_port, env=env)

        assert (left.port, right.port) == (left_port, right_port)
        for each in (left, right):
            match = DeepScanMatch(each.url)
            match.move()
            assert match.moves_stored() == 1

    soft, hard = resource.prlimit(left.pids()["gateway"], resource.RLIMIT_NOFILE)
    assert soft >= min(hard, 10_240)
    assert {name for name in left.pids() if "rules" in name} == {
        "rules-deep-scan",
        "rules-side",
        "rules-slow",
    }
    assert left.pids().keys() ^ right.pids().keys() == {"store", "demo"}
    assert "WARNING: moves can be lost: the store's appendfsync is" in right.output()
    wait_until(lambda: len(call(right.url, "GET", "/v1/matches")["matches"]) > 1, "the demo's matches")
