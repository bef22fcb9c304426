"""Whom a request counts against, and the token buckets, on a clock that the test turns."""

import gc

import pytest

from farside.gateway import quotas as module
from farside.gateway.quotas import Quotas, TokenBucket
from farside.runtime.public_api import public_methods
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.v1 import desk_pb2

PROXIES = "10.0.0.0/8, 127.0.0.1"


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded_for", "counted_as"),
    [
        ("", "127.0.0.1", None, None),
        ("", "::1", None, None),
        ("", "::ffff:127.0.0.1", None, None),
        ("", "127.0.0.1", ["192.0.2.7"], "127.0.0.1"),
        ("", "127.0.0.1", [], "127.0.0.1"),
        ("", "192.0.2.1", None, "192.0.2.1"),
        ("", "192.0.2.1", ["127.0.0.1"], "192.0.2.1"),
        ("", "::ffff:192.0.2.1", None, "192.0.2.1"),
        ("", "2001:db8:1:2:3:4:5:6", None, "2001:db8:1:2::"),
        ("", "", None, "unknown"),
        (PROXIES, "10.0.0.1", None, "10.0.0.1"),
        (PROXIES, "127.0.0.1", None, "127.0.0.1"),
        (PROXIES, "::1", None, None),
        (PROXIES, "10.0.0.1", ["192.0.2.7"], "192.0.2.7"),
        (PROXIES, "10.0.0.1", ["192.0.2.7:5123"], "192.0.2.7"),
        (PROXIES, "10.0.0.1", ["[2001:db8::7]:5123"], "2001:db8::"),
        (PROXIES, "10.0.0.1", ["198.51.100.1, 192.0.2.7, 10.0.0.2"], "192.0.2.7"),
        (PROXIES, "10.0.0.1", ["198.51.100.1", "192.0.2.7"], "192.0.2.7"),
        (PROXIES, "10.0.0.1", ["192.0.2.7, nonsense"], "10.0.0.1"),
        (PROXIES, "127.0.0.1", ["127.0.0.1"], "127.0.0.1"),
        (PROXIES, "192.0.2.1", ["10.0.0.2"], "192.0.2.1"),
    ],
)
def test_whom_a_request_counts_against(proxies, peer, forwarded_for, counted_as):
    client = Quotas(Settings(trusted_proxies=proxies)).asking(peer, forwarded_for)

    assert (client and client.address) == counted_as


def test_the_host_can_subject_loopback_to_the_limits():
    assert Quotas(Settings(unlimited_networks="none")).asking("127.0.0.1", None).address == "127.0.0.1"


def test_a_token_bucket_grows_back_evenly_and_no_further_than_whole():
    bucket = TokenBucket(3, period_s=30)

    assert [bucket.take(100) for _ in range(4)] == [0, 0, 0, 10]
    assert [bucket.take(110) for _ in range(2)] == [0, 10]
    assert [bucket.take(9_000) for _ in range(4)] == [0, 0, 0, 10]


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])
    return now


def granted(client, player_id, tries):
    count = 0
    for _ in range(tries):
        try:
            client.request(player_id)
            count += 1
        except Refusal:
            pass
    return count


def test_a_runaway_script_leaves_its_club_room_to_play(clock):
    club = Quotas(Settings()).asking("192.0.2.1", None)

    for second in range(30):
        clock[0] += 1
        assert granted(club, "runaway", 2_500) == (200 if second else 2_000)
        assert sum(granted(club, f"member {number}", 3) for number in range(500)) == 1_500


@pytest.mark.usefixtures("clock")
def test_a_roster_counts_as_its_players():
    client = Quotas(Settings()).asking("192.0.2.1", None)
    roster = desk_pb2.ImportRosterRequest(players=[desk_pb2.RosterPlayer()] * 4096)
    client.charge(public_methods()["ImportRoster"], roster)
    client.charge(public_methods()["ImportRoster"], roster)

    with pytest.raises(Refusal, match=r"at most 10000 entrants an hour. Try again in 824 s"):
        client.charge(public_methods()["ImportRoster"], roster)


def test_clients_are_forgotten_but_not_one_that_holds_a_connection(monkeypatch):
    monkeypatch.setattr(module, "REMEMBERED_CLIENTS_MAX", 10)
    quotas = Quotas(Settings())
    connected = quotas.at("192.0.2.1")

    for number in range(200):
        quotas.at(f"198.51.100.{number}")
    gc.collect()

    assert quotas.at("192.0.2.1") is connected
    assert len(quotas._quotas) <= 11
