"""The season table, a boxed game's ratings, and the seeding of a final."""

from farside.league.ratings.model import UNRATED, RatingModel
from farside.league.series import orders, views
from farside.league.series.ratings import boxed_ratings
from farside.league.series.results import Summary, summary_of
from farside.league.series.table import season_table, team_table
from farside.league.tournaments.machine import desk, entry, persons, teams
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.placings import Placed, PlayedTable, places_of
from farside.league.tournaments.views.consequences import consequences
from farside.league.tournaments.views.posts import posts_since
from farside.league.tournaments.views.summary import public_event
from tests.support.tournament_machine import Tournament

POINTS = (10, 6, 3, 1)


def event(name, *places):
    """Each of `places` is the players who share it, a letter each."""
    rows = [
        Placed(p, len("".join(places[:n])) + 1, len(level)) for n, level in enumerate(places) for p in level
    ]
    return Summary(name, places=tuple(rows))


def table(events, best=0, merged=None):
    return [(row.rank, row.player_id, row.points) for row in season_table(events, POINTS, best, merged or {})]


def test_a_shared_place_shares_its_points_and_every_late_place_gets_the_last():
    shown = table([event("1", "ab", "c", "de", "f")])
    assert shown == [(1, "a", 8), (1, "b", 8), (3, "c", 3), (4, "d", 1), (4, "e", 1), (6, "f", 1)]


def test_only_each_players_best_results_count():
    events = [event("1", "a", "b", "c"), event("2", "c", "b", "a"), event("3", "d", "b")]
    assert table(events) == [(1, "b", 18), (2, "c", 13), (2, "a", 13), (4, "d", 10)]
    assert table(events, best=1) == [(1, "c", 10), (1, "a", 10), (3, "d", 10), (4, "b", 6)]
    assert [each.counts for each in season_table(events, POINTS, 1, {})[0].results] == [False, True]


def test_merged_records_are_one_row_with_one_result_in_each_event():
    events = [event("1", "a", "b", "x"), event("2", "x", "b")]
    assert table(events, merged={"x": "a"}) == [(1, "a", 20), (2, "b", 12)]


def test_whoever_got_further_is_ahead_and_the_disqualified_have_no_place():
    played = Tournament(6, stages=[{"format": "round_robin"}, {"format": "knockout", "cut": 4}])
    while len(played.state.stages) < 2:
        played.play_round()
    while matches := played.live():
        played.finish(
            matches[0], [1 if each == max(matches[0].entrants) else 2 for each in matches[0].entrants]
        )
    wanted = [("p4", 1, 1), ("p3", 2, 1), ("p1", 3, 2), ("p2", 3, 2), ("p5", 5, 1), ("p6", 6, 1)]
    assert sorted(places_of(played.state), key=lambda each: (each.place, each.player_id)) == wanted

    played.store(entry.disqualify(played.state.entrant(4)), desk=True)
    assert {each.player_id: each.place for each in places_of(played.state)} == {
        "p3": 1,
        "p1": 2,
        "p2": 2,
        "p5": 4,
        "p6": 5,
    }


def test_a_place_needs_a_game_played():
    played = Tournament(4, in_person=True, stages=[{"format": "swiss", "rounds": 1}])
    absent = played.tables()[1][1]
    played.direct(desk.set_result, 1, 1, [1, 2], [])
    played.direct(desk.set_result, 1, 2, [1, 0], [])
    assert f"p{absent}" not in [each.player_id for each in places_of(played.state)]
    assert {f"p{each}" for each in played.tables()[0]} <= {each.player_id for each in places_of(played.state)}


def test_an_arena_places_those_whose_games_counted_and_not_its_fillers():
    played = Tournament(2, stages=[{"format": "arena", "duration_s": 600, "bots_after_s": 5}])
    played.finish(played.live()[0])
    played.wait(300)
    played.enter("late")
    played.wait(301)
    while matches := played.live():
        played.finish(matches[0])
    assert (played.state.status, places_of(played.state)) == ("finished", (("p1", 1, 1), ("p2", 2, 1)))


def test_a_boxed_games_ratings_are_the_fold_of_its_tables():
    first, second = PlayedTable(("a", "b", "c"), (1, 2, 2)), PlayedTable(("c", "x"), (1, 2))
    events = [
        Summary("1", boxed_game="Catan", tables=(first,)),
        Summary("2", boxed_game="Azul", tables=(second,)),
        Summary("3", boxed_game="CATAN", tables=(second, PlayedTable(("a", "x"), (1, 2)))),
    ]
    a, b, c = RatingModel().rate([UNRATED] * 3, [1, 2, 2])
    c, a = RatingModel().rate([c, a], [1, 2])
    ratings = boxed_ratings(events, {"x": "a"})
    assert (list(ratings), ratings["Catan"]) == (["Catan", "Azul"], {"a": a, "b": b, "c": c})


def test_a_finals_field_and_seeds_follow_the_table_until_it_starts():
    final = Tournament(start=False, stages=[{"format": "knockout"}], registration="closed")

    def seed(order):
        final.store(orders.seed(final.state, list(order), 4, {}))
        assert not orders.seed(final.state, list(order), 4, {})
        return {each.player_id for each in final.state.with_status("entered")}

    assert seed("abcdef") == set("abcd")
    assert seed("eabcdf") == set("abce")
    assert "D no longer qualifies by the season table." in final.log()
    final.act(1, entry.leave)
    assert seed("eabcdf") == set("bcde")
    final.direct(desk.start)
    assert [final.state.entrant(each).player_id for each in final.state.stages[0].groups[0]] == list("ebcd")
    assert seed("fedcba") == set("bcde")


def test_an_arenas_winner_keeps_the_title_and_the_place_through_a_merge():
    played = Tournament(2, stages=[{"format": "arena", "duration_s": 30}])
    played.finish(played.live()[0])
    played.wait(40)
    played.store(persons.merge(played.state, "p1", "kept"))
    summary = summary_of(played.state)
    assert (summary.winners, summary.places[0]) == (("kept",), ("kept", 1, 1))


def evening(*team_names):
    """One table of a boxed game in a series, which its players finish in the order of their numbers."""
    played = Tournament(
        3, start=False, in_person=True, boxed_game="Catan", table_size=3, teams={}, stages=[{"rounds": 1}]
    )
    played.store([ev.SeriesSet("s1", 1)])
    for entrant, name in zip(played.state.entrants, team_names, strict=True):
        played.store(teams.assign(played.state, entrant, name))
    played.direct(desk.start)
    played.direct(desk.set_result, 1, 1, list(played.tables()[0]), [])
    return played


def test_teams_score_by_their_place_in_each_event_however_they_are_spelled():
    events = [summary_of(evening(*names).state) for names in (("Ore", "sheep", ""), ("Sheep", "Wood", "ORE"))]
    events[1] = events[1]._replace(event_id="second")
    rows = [(row.rank, row.player_id, row.points) for row in team_table(events, POINTS, 0)]
    assert rows == [(1, "Sheep", 16), (2, "ORE", 13), (3, "Wood", 6)]
    assert events[0].team_players == (("p1", "Ore"), ("p2", "sheep"))


def test_a_correction_says_what_it_does_to_the_season_table_and_the_series_ratings():
    def preview(ranks):
        played = evening("Ore", "Sheep", "")
        in_seats = [ranks[each - 1] for each in played.tables()[0]]
        return consequences(
            played.named(), lambda state: desk.set_result(state, 1, 1, in_seats, [1, 1, 1]), played.now
        )

    assert preview([3, 2, 1]).changes[-3:] == [
        "The season table follows the new places: P3 from 3rd to 1st and P1 from 1st to 3rd.",
        "The teams' season table follows the new places: Sheep from 2nd to 1st and Ore from 1st to 2nd.",
        "The series' ratings are worked out again.",
    ]
    stays = ["The season table stays as it is.", "The series' ratings stay as they are."]
    assert preview([1, 2, 3]).stays[-2:] == stays


def test_a_final_names_its_field_and_the_place_that_was_passed_over():
    final = Tournament(start=False, stages=[{"format": "knockout"}], registration="closed")
    final.store([ev.SeriesSet("s1", 1, final=True)], by="dir")
    rows = season_table([event("1", *"abcd")], POINTS, 0, {})
    final.store(orders.seed(final.state, "acd", 2, {}, ranks={row.player_id: row.rank for row in rows}))
    shown = public_event(final.named()).finalists
    assert [each.player.name for each in shown.entrants] == ["A", "C"]
    assert "The player placed 2nd was passed over" in shown.how
    assert [post.lines for post in posts_since(final.named(), 0)] == [[shown.how, "1. A", "2. C"]]
    marks = views.final_marks(rows, [summary_of(final.state)])
    assert marks == {"a": "finalist", "b": "passed over", "c": "finalist"}
