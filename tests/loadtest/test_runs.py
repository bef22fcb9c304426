"""Small runs, for correctness only, and proof that each run's checks can fail."""

from types import SimpleNamespace

import pytest

from loadtest import audience
from loadtest.figures import Errors
from loadtest.players import Guest, new_guests
from loadtest.runs import (
    arena,
    event_pages,
    experts,
    history,
    idle,
    matchmaking,
    replays,
    spectators,
    storage,
    tournament,
)
from loadtest.sockets import Socket
from loadtest.target import Target


@pytest.fixture
def target(system):
    return Target(system.url, system)


async def test_every_ticket_ends_in_one_playable_match(make_system):
    # Its own system, where no other test's ticket waits.
    system = make_system("--games", "deep-scan")

    figures = await matchmaking.run(Target(system.url, system), 31, deviation=5)

    assert [figures[name] for name in ("tickets", "lost", "double_matched", "errors")] == [31, 0, 0, 0]
    assert figures["queues"] == 3
    assert 31 / 4 <= figures["matches"] <= 31 / 2

    stored = await storage.run(Target(system.url, system), 2, cpu_s=0)
    assert stored["sample_bytes"] > stored["sample_moves"] > 0
    assert min(stored["rebuilt_events_per_s"].values()) > 0


async def test_an_arena_counts_what_its_bots_saw(target, monkeypatch):
    monkeypatch.setattr(event_pages, "REST_S", 0)

    figures = await arena.run(target, 6, 2, 0, 4, "standings")

    assert [figures[name] for name in ("lost", "doubled", "errors")] == [0, 0, 0]
    assert figures["seatings"] >= 6
    assert arena.points_of([{"a": 1, "b": 2}] * 3 + [{"b": 1, "a": 1}]) == {"a": 2 + 2 + 4 + 2, "b": 1}


async def test_event_pages_end_up_showing_what_the_server_has(target, monkeypatch):
    monkeypatch.setattr(event_pages, "REST_S", 0)

    figures = await event_pages.run(target, 6, 1, "pairings")

    assert figures["errors"] == 0
    assert 0 < figures["result_bytes_a_page"] < figures["round_2_bytes_a_page"]


@pytest.mark.slow
async def test_experts_think_while_people_are_timed(make_system):
    system = make_system("--games", "celestial-bodies")

    figures = await experts.run(Target(system.url, system), 2, 1, 2, 20, warm_up_s=0)

    assert [figures[name] for name in ("errors", "experts_at_the_end")] == [0, 2]
    assert min(figures["quiet_moves"], figures["busy_moves"], figures["expert_moves_per_s"]) > 0


@pytest.mark.slow
async def test_history_leaves_redis_and_the_leaderboard_stays_the_same(make_system):
    system = make_system("--games", "deep-scan")

    figures = await history.run(Target(system.url, system), events=10, seasons=10, players=6, results=2_000)

    assert figures["errors"] == 0
    for before, after in (figures["events_redis_bytes"], figures["results_redis_bytes"]):
        assert after < before / 3


async def test_the_audit_finds_a_doubled_and_a_lost_ticket(system):
    control = await Socket.connect(system.url)
    ada, ben, cyd = await new_guests(control, 3)
    table = {"game": "deep-scan", "players": [ada.player_id, ben.player_id]}
    first, _ = [await control.call("CreateMatch", ada.token, **table) for _ in range(2)]
    requests = dict.fromkeys((ada, cyd), matchmaking.TicketRequest("deep-scan", 2, 1500))
    outcomes = dict.fromkeys((ada, cyd), matchmaking.SeatedTicket(first["match_id"], 0, 0))

    audit = await matchmaking._audit(control, requests, outcomes, Errors())

    control.close()
    assert audit == {"matches": 1, "double_matched": 1, "lost": 1}


async def test_every_watcher_gets_every_frame(target):
    figures = await spectators.run(target, 60, 0.5, 20)

    assert (figures["errors"], figures["missed_frames"]) == (0, 0)
    assert figures["frames_delivered"] == 60 * figures["moves"] > 0


async def test_a_crowd_fetches_only_the_part_of_a_replay_that_it_looks_at(target):
    figures = await replays.run(target, 2, 6, 60, quiet_s=0.2)

    assert figures["errors"] == 0
    assert figures["long_alone"]["steps"] == 60
    assert figures["long_alone"]["requests_each"] == figures["short_alone"]["requests_each"]
    assert figures["crowd"]["kb_each"] > figures["crowd"]["frames_kb_each"] > 0
    assert figures["bots_wait_beside_crowd"]["moves"] > 0


async def test_a_skipped_frame_is_missed_and_a_repeated_one_is_an_error():
    watcher = audience._Spectator(report := audience.SpectatorReport())

    for number in (3, 4, 7, 7):
        watcher._hear(b'{"id":1,"item":{"frame":%d}}' % number)

    assert (report.missed, report.errors, list(report.arrivals_s)) == (2, 1, [4, 7])


async def test_idle_players_stay_connected(target):
    figures = await idle.run(target, 5, 0.1, settle_s=0)

    assert (figures["players"], figures["errors"], figures["server_rss_mb"] > 0) == (10, 0, True)


async def test_a_swiss_finishes_with_the_standings_that_its_players_saw(target):
    figures = await tournament.run(target, 7, 3, "deep-scan")

    assert (figures["matches"], figures["errors"]) == (9, 0)


@pytest.mark.parametrize(("points", "errors"), [((1, 0), 0), ((0.5, 0.5), 2)])
def test_standings_that_differ_from_the_results_are_errors(points, errors):
    guests = (Guest("ada", ""), Guest("ben", ""))
    hall = tournament.LoadTournament("", SimpleNamespace(), "deep-scan", list(guests))
    hall.results.append((guests, [1, 2]))
    players = ({"player": {"player_id": guest.player_id}} for guest in guests)

    hall.check([{"entrant": who, "points": each} for who, each in zip(players, points, strict=True)], 1)

    assert hall.errors.count == errors
