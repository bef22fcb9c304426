"""`farside status` and `farside doctor`."""

import json
import signal
import socket

import redis

from farside.supervisor.redis_program import find_redis
from tests.maintenance.club import farside
from tests.maintenance.test_formats import unpack
from tests.support.plain_http import DeepScanMatch


def faults(*flags):
    done = farside("doctor", "--json", *flags)
    found = [each["text"] for each in json.loads(done.stdout) if each["level"] == "fault"]
    assert done.returncode == bool(found)
    return found


def test_status_is_content_until_a_process_stops_answering(make_system):
    system = make_system("--games", "deep-scan")
    DeepScanMatch(system.url)
    system.wait_all_ready()
    well = farside("status", "--data", system.data)
    assert (well.returncode, well.stdout.splitlines()[:2]) == (
        0,
        [f"Healthy: {system.url}", "Matches: 1 running, 0 finished."],
    )
    assert farside("status", "--server", system.url).returncode == 0
    assert faults("--data", system.data) == []

    system.send_signal("rules-slow", signal.SIGSTOP)
    ill = farside("status", "--data", system.data, "--json")
    system.send_signal("rules-slow", signal.SIGCONT)
    assert (ill.returncode, json.loads(ill.stdout)["faults"]) == (1, ["rules-slow isn't ready."])

    system.kill_all()
    assert "No server is running" in farside("status", "--data", system.data).stderr
    assert "doesn't answer" in farside("status", "--server", system.url).stdout


def test_the_doctor_finds_nothing_wrong_with_a_fresh_set_up_and_leaves_no_trace(tmp_path):
    assert faults("--data", tmp_path / "data", "--port", 0) == []
    assert list(tmp_path.iterdir()) == []


def test_the_doctor_names_each_fault(tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        found = faults("--data", tmp_path / "file" / "data", "--port", port, "--tls-cert", "alone.pem")
    causes = ("TLS needs both", "Can't keep data", "already in use")
    assert [cause in fault for cause, fault in zip(causes, found, strict=True)] == [True] * 3


def test_the_doctor_finds_a_damaged_store(tmp_path):
    find_redis()  # The doctor fetches nothing, and reads the store with Redis's own checker.
    unpack(1, tmp_path)
    (log,) = tmp_path.glob("store/appendonlydir/*incr*")
    log.write_bytes(b"*1\r\n$4\r\nPING\r\ngarbage\r\n*1\r\n$4\r\nPING\r\n")
    (fault,) = faults("--data", tmp_path, "--port", 0)
    assert "is damaged at byte 14" in fault


def test_the_doctor_checks_a_hosts_own_redis(redis_server, tmp_path):
    flags = ("--data", tmp_path, "--port", 0, "--store-url")
    assert faults(*flags, redis_server.url) == []
    wrong = faults(*flags, "redis://:guess@" + redis_server.url.partition("@")[2])
    assert "Can't use the Redis at --store-url" in wrong[0]
    assert "guess" not in str(wrong)
    with redis.Redis.from_url(redis_server.url) as store:
        store.config_set("appendfsync", "everysec")
    assert "appendfsync is everysec" in faults(*flags, redis_server.url)[0]
