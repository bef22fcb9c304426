"""A system whose processes die or are told to stop."""

import os
import signal

import pytest

from tests.support.plain_http import DeepScanMatch
from tests.support.system import is_running, wait_until


@pytest.fixture
def private(make_system):
    return make_system("--games", "deep-scan")


def test_each_child_comes_back_at_its_address_and_play_goes_on(private):
    match, addresses = DeepScanMatch(private.url), private.addresses()

    for moves, (name, old) in enumerate(private.pids().items(), 1):
        new = private.kill(name)
        match.move()

        assert match.moves_stored() == moves
        assert is_running(new)
        assert not is_running(old)
        assert f"{name} was killed by signal 9. Restarting it." in private.output()
    assert private.addresses() == addresses


def test_a_child_that_keeps_failing_is_retried_ever_more_slowly_until_it_works(private):
    others = {name: private.pids()[name] for name in ("store", "gateway")}
    config = private.data / "broker" / "redis.conf"
    sound = config.read_text()
    config.write_text("nonsense\n")

    private.send_signal("broker", signal.SIGKILL)
    wait_until(lambda: "in 0.5 s" in private.output())
    config.write_text(sound)

    failures = [
        line for line in private.output().splitlines() if line.startswith("broker exited with status 1")
    ]
    assert [line.rpartition(" in ")[2] for line in failures[:3]] == ["0.1 s.", "0.25 s.", "0.5 s."]
    assert "Bad directive" in failures[0]
    assert DeepScanMatch(private.url).moves_stored() == 0
    assert private.pids().items() >= others.items()


def test_children_die_with_a_killed_supervisor_and_the_next_starts_at_once(private):
    match, children = DeepScanMatch(private.url), private.pids()
    match.move()

    assert private.stop(signal.SIGKILL) == -signal.SIGKILL
    private.start()

    assert not any(map(is_running, children.values()))
    match.move()
    assert match.moves_stored() == 2


def test_a_power_cut_that_tears_the_store_loses_no_move(private):
    match = DeepScanMatch(private.url)
    match.move()
    before = match.frames()
    private.kill_all()
    with max(private.data.glob("store/appendonlydir/*.incr.aof")).open("ab") as aof:
        aof.write(b"*3\r\n$3\r\nSE" + bytes(4096))

    private.start()

    assert "Repaired the store" in private.output()
    assert [frame["view"] for frame in match.frames()] == [frame["view"] for frame in before]
    assert match.moves_stored() == 1


def test_sigterm_stops_the_gateway_first_and_the_store_last(private):
    children = private.pids()
    private.send_signal("rules-side", signal.SIGSTOP)
    os.kill(private.pid, signal.SIGTERM)
    seen = []

    def all_gone():
        seen.append(private.pids().keys())
        return not seen[-1]

    wait_until(all_gone, interval_s=0.002)

    assert private.wait() == 0
    assert all(names == children.keys() for names in seen if "gateway" in names)
    assert all("store" in names for names in seen if names)
    assert not any(map(is_running, children.values()))
    assert "ready to exit" in private.log("store")
    assert not (private.data / "addresses.json").exists()


def test_ctrl_c_while_starting_stops_everything_quietly(make_system):
    system = make_system("--games", "deep-scan", start=False)
    system.launch()
    wait_until(lambda: (system.data / "pids.json").exists() and "gateway" in system.pids())
    children = system.pids()

    os.killpg(system.pid, signal.SIGINT)

    assert system.wait() == 0
    assert not any(map(is_running, children.values()))
    assert "Traceback" not in system.output()
