"""An arena's rules, with no server. The points are those of lichess.org/tournament/help."""

import pytest

from farside.league.pairing.arena import FreePlayer, arena_tables
from farside.league.tournaments.machine import arena, desk, entry, reporting, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.settings import GameInfo, RoundTerms
from farside.league.tournaments.views import (
    consequences,
    explanations,
    places,
    reads,
    rounds,
    standings,
    summary,
)
from farside.league.tournaments.views.paging import Page
from farside.runtime.refusals import Refusal
from farside.v1.events_pb2 import EventRequest
from tests.support.tournament_machine import Tournament, settings_of

KNOCKOUT = {"format": "knockout", "cut": 2}


def arena_of(players, *later, duration_s=600, bots_after_s=0, **settings):
    first = {"format": "arena", "duration_s": duration_s, "bots_after_s": bots_after_s}
    return Tournament(players, stages=[first, *later], **settings)


def playing(tournament):
    return sorted(sorted(match.entrants) for match in tournament.live())


def end(tournament, *order, **how):
    """The first named's match ends with them in that order, and any others behind."""
    match = next(each for each in tournament.live() if order[0] in each.entrants)
    order = [*order, *(each for each in match.entrants if each not in order)]
    tournament.finish(match, [order.index(each) + 1 for each in match.entrants], **how)


def duel(tournament, results):
    """Entrant 1 wins, draws or loses against entrant 2."""
    for result in results:
        if result == "d":
            tournament.finish(tournament.live()[0], [1, 1])
        else:
            end(tournament, 1 if result == "w" else 2)


def rows(tournament):
    shown = standings.standings_of(tournament.named(), tournament.state.stage(1))
    return {row.entrant.entrant: row for row in shown.groups[0].rows}


@pytest.mark.parametrize(
    ("results", "run", "points"),
    [
        ("www", "wwW", [2, 2, 4]),
        ("wwd", "wwD", [2, 2, 2]),
        ("wwld", "wwLd", [2, 2, 0, 1]),
        ("wdwwwwdw", "wdwwWWDw", [2, 1, 2, 2, 4, 4, 2, 2]),
    ],
)
def test_points_double_after_two_wins_until_a_match_isnt_won(results, run, points):
    tournament = arena_of(2)
    duel(tournament, results)
    row = rows(tournament)[1]
    assert (row.run, row.run_points, row.points) == (run, points, sum(points))


def test_a_larger_table_gives_twice_its_place_points():
    tournament = arena_of(4, table_size=4)
    for _ in range(3):
        end(tournament, 1, 2, 3, 4)
    assert tournament.places() == [(1, 1, 6 + 6 + 12), (2, 2, 12), (3, 3, 6), (4, 4, 0)]
    own_points = arena_of(3, table_size=3, points=[{"table_size": 3, "points": [5, 2, 0]}])
    own_points.finish(own_points.live()[0], [1, 1, 3])
    assert [points for _, _, points in own_points.places()] == [7, 7, 0]


def test_streaks_follow_a_correction_and_pass_over_a_void_table():
    tournament = arena_of(2)
    duel(tournament, "wlww")
    assert rows(tournament)[1].points == 6
    ranks = [1 + (each != 1) for each in tournament.tables()[1]]
    tournament.direct(desk.set_result, 1, 2, ranks, [])
    assert (rows(tournament)[1].run, rows(tournament)[1].points, rows(tournament)[2].points) == (
        "wwWW",
        12,
        0,
    )
    tournament.direct(desk.void_result, 1, 2)
    assert (rows(tournament)[1].run, rows(tournament)[1].streak) == ("wwW", 3)
    assert explanations.explanation_of(tournament.named(), tournament.state.entrant(1), 0).standing == [
        "P1 is in place 1 of 2, with 8 points.",
        "Table 1: 2 points for a win.",
        "Table 3: 2 points for a win.",
        "Table 4: 4 points for a win, doubled after 2 wins in a row.",
        "After 3 wins in a row, the next table scores double.",
    ]
    with pytest.raises(Refusal, match="only while it is in play"):
        tournament.direct(desk.replay, 1, 1)


def test_a_preview_tells_of_places_and_not_of_tables_to_come():
    tournament = arena_of(2)
    ranks = [1 + (each != 2) for each in tournament.tables()[0]]
    told = consequences.consequences(
        tournament.named(tournament.rebuilt()),
        lambda state: desk.set_result(state, 1, 1, ranks, []),
        tournament.now,
    )
    assert told.changes == ["Places change in Arena: P1 from 1 to 2."]


def test_winners_meet_winners_and_not_their_last_table():
    tournament = arena_of(4)
    end(tournament, 1)
    tournament.wait(4)
    assert playing(tournament) == [[3, 4]]
    end(tournament, 4)
    assert playing(tournament) == [[1, 4], [2, 3]]


def test_the_same_table_meets_again_if_nobody_else_comes_free():
    tournament = arena_of(4)
    end(tournament, 1)
    tournament.wait(5)
    assert playing(tournament) == [[1, 2], [3, 4]]


@pytest.mark.parametrize(("players", "size"), [(3, 2), (5, 4), (7, 4)])
def test_those_left_over_are_seated_first_next_time(players, size):
    tournament = arena_of(players, table_size=size)
    for _ in range(6):
        tournament.wait(1)
        left_over = set(range(1, players + 1)) - set(playing(tournament)[0])
        tournament.finish(tournament.live()[0])
        assert left_over <= set(playing(tournament)[0])


def test_two_take_turns_to_begin():
    tournament = arena_of(2)
    duel(tournament, "www")
    assert tournament.tables() == [(1, 2), (2, 1), (1, 2), (2, 1)]


def test_too_few_for_a_full_table_get_a_smaller_one_if_the_game_has_one():
    tournament = arena_of(3, table_size=4)
    tournament.wait(9.9)
    assert playing(tournament) == []
    tournament.wait(0.1)
    assert playing(tournament) == [[1, 2, 3]]


def test_bots_fill_a_table_but_dont_place():
    tournament = arena_of(
        1, table_size=3, bots_after_s=20, game=GameInfo("Probe", 3, 3, bots=("a", "sensible"))
    )
    tournament.wait(20)
    assert sorted(tournament.live()[0].players) == ["bot:sensible", "bot:sensible", "p1"]
    end(tournament, 2, 1)
    tournament.wait(20)
    end(tournament, 2, 1)
    assert tournament.places() == [(1, 1, 4)]
    listed = reads.READS["ListEntrants"].answer(tournament.named(), EventRequest())
    assert (len(listed.entrants), len(tournament.state.entrants)) == (1, 3)
    with pytest.raises(Refusal, match="only fills tables"):
        tournament.about(2, entry.leave)


def test_it_starts_empty_and_people_join_pause_and_leave_at_any_time():
    tournament = arena_of(0, start=False, starts_ms=2_000_000)
    tournament.direct(lambda _: desk.set_directors(["dir"]))
    tournament.wait(1_000)
    assert summary.public_event(tournament.named()).open_arena
    tournament.everything_shown()
    for player in ("p1", "p2"):
        tournament.enter(player)
    tournament.act(2, arena.pause)
    assert tournament.step(2).action == "play"
    end(tournament, 2)
    tournament.wait(60)
    assert (playing(tournament), tournament.step(2).action, rows(tournament)[2].entrant.paused) == (
        [],
        "wait",
        True,
    )
    tournament.act(2, arena.resume)
    tournament.act(2, entry.leave)
    assert [order.cause for order in tournament.ordered("resign")] == ["withdrawn"]
    end(tournament, 1)
    tournament.enter("p2")
    assert (playing(tournament), rows(tournament)[2].points) == ([[1, 2]], 2)


def test_a_cap_lets_the_next_in_when_someone_leaves():
    tournament = arena_of(2, cap=2)
    tournament.enter("p3")
    assert tournament.state.entrant(3).status == "waiting"
    tournament.act(2, entry.leave)
    end(tournament, 1)
    assert playing(tournament) == [[1, 3]]


def test_the_absent_are_paused_until_they_come_back():
    tournament = arena_of(2)
    tournament.finish(tournament.live()[0], ending="resignation", outcomes=("played_out", "out_of_time"))
    tournament.wait(60)
    assert playing(tournament) == []
    assert tournament.step(2).advice.startswith("You were paused, as you ran out of time.")
    assert not arena.come_back(tournament.state, "p2")
    tournament.enter("p2")
    assert playing(tournament) == [[1, 2]]

    seating = arena_of(2, no_show_s=30)
    seating.act(1, entry.take_seat)
    seating.wait(300)
    assert (len(seating.tables()), seating.places()[0]) == (1, (1, 1, 2))
    assert "P2 was paused, for not coming to their table." in seating.log()


def test_a_match_that_is_going_at_the_bell_is_played_out_and_doesnt_count():
    tournament = arena_of(2)
    duel(tournament, "w")
    tournament.wait(602)
    assert (tournament.state.status, summary.public_event(tournament.named()).headline) == (
        "finished",
        "Won by P1.",
    )
    assert not tournament.ordered("call_off")
    end(tournament, 2)
    late = rounds.round_of(tournament.named(), tournament.state.round(1)).tables[1]
    assert (late.status, late.note, len(late.matches[0].ranks)) == ("void", arena.LATE_NOTE, 2)
    assert tournament.places() == [(1, 1, 2), (2, 2, 0)]
    assert not tournament.ordered("rule"), "It is still rated."
    with pytest.raises(Refusal, match="finished"):
        tournament.enter("p3")


@pytest.mark.parametrize("heard_after_s", [1, 60])
def test_a_match_that_ended_before_the_bell_counts_however_late_it_is_heard(heard_after_s):
    tournament = arena_of(2)
    ended_ms = tournament.now + 599_900
    tournament.wait(600 + heard_after_s)
    end(tournament, 2, finished_ms=ended_ms)
    assert tournament.places()[0] == (2, 1, 2)


def test_it_isnt_over_until_the_last_match_has_been_made():
    tournament = arena_of(1)
    tournament.store(entry.enter(tournament.state, entry.Newcomer("p2"), ""))
    for _ in range(3):
        tournament.store(scheduler.tick(tournament.state, tournament.now))
        tournament.now += 700_000
    tournament.settle()
    assert tournament.step(1).action == "play"
    tournament.wait(2)
    assert tournament.step(1).action == "done"


def test_a_knockout_follows_once_its_players_have_finished():
    tournament = arena_of(4, KNOCKOUT)
    end(tournament, 2)
    end(tournament, 3)
    tournament.wait(610)
    assert (len(tournament.state.rounds), tournament.step(2).action) == (1, "play")
    told = [number for number in range(1, 5) if "next round waits" in tournament.step(number).advice]
    assert told == [2, 3]
    latest_ms = tournament.state.rounds[0].arena.bell_ms + arena.LATE_MATCHES_MS_MAX
    assert summary.public_event(tournament.named()).next_ms == latest_ms
    end(tournament, 2)
    assert tournament.tables() == [(2, 3)]
    end(tournament, 3)
    assert summary.public_event(tournament.named()).headline == "Won by P3."


def test_an_arena_with_a_final_starts_with_one_entrant():
    tournament = arena_of(1, KNOCKOUT, bots_after_s=5, start=False)
    tournament.direct(desk.start)
    tournament.wait(5)
    end(tournament, 1)
    tournament.wait(1_300)
    assert (tournament.state.status, len(tournament.state.rounds)) == ("finished", 1)


def test_a_knockout_doesnt_wait_for_ever():
    tournament = arena_of(2, KNOCKOUT)
    duel(tournament, "w")
    tournament.wait(1_200)
    assert len(tournament.state.rounds) == 2


def test_a_pause_an_outage_and_added_time_put_the_bell_back():
    tournament = arena_of(2)
    bell_ms = tournament.step(1).bell_ms
    tournament.direct(desk.pause, 0, pausing=True)
    end(tournament, 1)
    tournament.wait(1_000)
    assert (playing(tournament), tournament.step(1).bell_ms) == ([], 0)
    tournament.direct(desk.pause, 0, pausing=False)
    tournament.now += 2_000_000
    outage = ev.Interrupted(tournament.now - 1_999_000, tournament.now)
    tournament.store(scheduler.make_up_for(tournament.state, outage))
    tournament.direct(desk.add_time, 60, 0, 0)
    end(tournament, 1)
    assert tournament.step(1).bell_ms == bell_ms + 1_000_000 + 1_999_000 + 60_000
    assert tournament.places()[0] == (1, 1, 4)


def test_in_person_the_director_enters_results_and_pauses_players():
    tournament = arena_of(2, in_person=True)
    tournament.direct(desk.pause, 0, 2, pausing=True)
    tournament.direct(desk.set_result, 1, 1, [2, 1], [])
    assert (len(tournament.tables()), tournament.places()[0]) == (1, (2, 1, 2))
    tournament.direct(desk.pause, 0, 2, pausing=False)
    assert tournament.step(1).action == "play"


def test_players_report_table_after_table_and_can_still_see_the_last():
    tournament = arena_of(2, in_person=True, self_report=True)
    for table in (1, 2, 3):
        ranks = [1 + (each != 1) for each in tournament.tables()[-1]]
        for player in ("p1", "p2"):
            tournament.store(reporting.report(tournament.state, player, 1, table, ranks), by=player)
            tournament.settle()
    place = places.place_of(tournament.named(), tournament.state.entrant(1))
    assert (place.points, place.table.table, place.earlier_table.table) == (8, 4, 3)
    assert not arena.go_away(tournament.state, "p1")


@pytest.mark.parametrize(
    ("settings", "stage", "why"),
    [
        ({"terms": {"delay_s": 30}}, {}, "takes no delay"),
        ({"duplicate": True}, {}, "can't be duplicate"),
        ({"terms": {"time_cap_s": 30}}, {}, "has no time cap"),
        ({"tiebreaks": ["buchholz"]}, {}, "tie-breaks can only be"),
        ({"in_person": True}, {"bots_after_s": 5}, "played in person"),
        ({}, {"duration_s": -5}, "from a second to a week"),
        ({}, {"bots_after_s": -5}, "bots_after_s must be"),
        ({}, {"matches": 2}, "one match each"),
        ({}, {"format": "swiss", "duration_s": 60}, "only for an arena"),
    ],
)
def test_what_an_arena_cant_have_is_refused(settings, stage, why):
    with pytest.raises(Refusal, match=why):
        settings_of(stages=[{"format": "arena"} | stage], **settings)


def test_only_the_knockout_after_it_may_have_a_delay():
    tournament = arena_of(2, KNOCKOUT, start=False)
    with pytest.raises(Refusal, match="takes no delay"):
        tournament.direct(desk.set_terms, 1, RoundTerms(delay_s=30))
    tournament.direct(desk.set_terms, 2, RoundTerms(delay_s=30))
    assert tournament.state.settings.clock == {"per_move_s": 60}


def test_pages_have_the_tables_in_play_first():
    tournament = arena_of(4)
    tournament.act(2, arena.pause)
    tournament.act(1, arena.pause)
    for _ in range(3):
        end(tournament, 3)
        tournament.wait(5)
    tournament.act(3, arena.pause)
    end(tournament, 3)

    def numbers(**page):
        shown = rounds.round_of(tournament.named(), tournament.state.round(1), page=Page(2, **page))
        return [table.table for table in shown.tables]

    assert [numbers(offset=offset) for offset in (0, 2, 9)] == [[1, 5], [4, 3], [2]]
    assert (numbers(around=3), numbers(search="P1"), numbers(search="3")) == ([1, 5], [1], [3, 5])


class _Untouchable(list):
    def __iter__(self):
        raise AssertionError("It went through every table that has been played.")


def test_a_result_and_what_shows_it_never_go_through_the_tables_played():
    tournament = arena_of(6, KNOCKOUT)
    played = tournament.state.round(1)
    played.tables = _Untouchable(played.tables)
    for _ in range(5):
        tournament.finish(played.open_tables[0].live_match)
        tournament.wait(1)
        named = tournament.named()
        summary.for_reader(named, summary.public_event(named), "p1", directs=True)
        standings.standings_of(named, tournament.state.stage(1), Page(50))
        rounds.rounds_of(named, tournament.state.stage(1), Page(50))
        places.place_of(named, tournament.state.entrant(2))
        explanations.explanation_of(named, tournament.state.entrant(2), 0)
    assert len(played.tables) > 5


def test_team_mates_are_kept_apart_even_in_a_large_field():
    free = [FreePlayer(number, 0, team="ab"[number >= 100]) for number in range(200)]
    tables, _ = arena_tables(free, 2)
    assert all(one.team != other.team for one, other in tables)
