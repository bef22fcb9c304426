"""The season table, a boxed game's ratings, and the seeding of a final."""

from farside.league.ratings.model import UNRATED, RatingModel
from farside.league.series import orders
from farside.league.series.ratings import boxed_ratings
from farside.league.series.results import Placed, PlayedTable, Summary, places_of, summary_of
from farside.league.series.table import season_table
from farside.league.tournaments.machine import desk, entry, persons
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
