"""Who plays for which team, how the teams are ranked, and how team-mates are kept apart."""

import json
from itertools import combinations

import pytest

from farside.league import pairing
from farside.league.tournaments.machine import desk, entry, teams
from farside.league.tournaments.views import exports, places, summary
from farside.league.tournaments.views.paging import Page
from farside.league.tournaments.views.teams import team_standings
from farside.runtime import changes
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament, settings_of


def with_teams(letters, *, start=True, teams=None, **settings):
    """Entrant N plays for the team of the Nth letter, or with a dash for none."""
    tournament = Tournament(start=False, teams=teams or {}, **settings)
    for number, letter in enumerate(letters, 1):
        enter(tournament, f"p{number}", letter.strip("-"))
    if start:
        tournament.direct(desk.start)
    return tournament


def enter(tournament, player_id, team):
    tournament.store(entry.enter(tournament.state, entry.Newcomer(player_id, team=team), ""), by=player_id)
    tournament.settle()


def table(tournament, stage=0):
    """(rank, name, points, who counts)."""
    return [
        (row.rank, row.name, row.points, [each.entrant.entrant for each in row.members if each.counts])
        for row in team_standings(tournament.named(), stage).rows
    ]


def sizes(tournament):
    return {row.name: row.size for row in team_standings(tournament.named()).rows}


def mates_met(tournament, played=None):
    state = tournament.state
    return sum(
        state.entrant(a).team == state.entrant(b).team != 0
        for each in played or state.rounds
        for seated in each.tables
        for a, b in combinations(seated.entrants, 2)
    )


def repeats(tournament):
    return pairing.repeat_meetings([[t.entrants for t in each.tables] for each in tournament.state.rounds])


ALL_MEET = {"stages": [{"format": "round_robin"}]}


def test_spellings_are_one_team_under_the_first_or_the_listed_one():
    spellings = ["Équipe Süd", " equipe  SUD ", "Equipe-Sud", "🚀", "🌙", ""]
    assert sizes(with_teams(spellings, start=False)) == {"Équipe Süd": 3, "🚀": 1, "🌙": 1}

    listed = with_teams(["north"], start=False, teams={"names": ["North", "South"]})
    assert sizes(listed) == {"North": 1, "South": 0}
    with pytest.raises(Refusal, match=r"West isn't one of this event's teams\. They are: North, South\."):
        enter(listed, "p2", "West")


@pytest.mark.parametrize(
    ("plan", "why"),
    [
        ({"best": -1}, "best 1 to 100"),
        ({"names": ["Süd", "SUD"]}, "are one team"),
        ({"names": ["a" * 81]}, "at most 80"),
        ({"names": ["a\x1b[2J"]}, "control characters"),
        ({"names": [f"T{n}" for n in range(201)]}, "At most 200"),
    ],
)
def test_a_bad_plan_is_refused(plan, why):
    with pytest.raises(Refusal, match=why):
        settings_of(teams=plan)


def test_an_event_without_teams_says_so():
    with pytest.raises(Refusal, match="has no teams"):
        enter(Tournament(start=False), "p1", "North")


def test_an_entrant_chooses_until_they_have_a_table_or_a_director_has_chosen():
    tournament = with_teams("AABB", start=False)
    tournament.act(1, teams.choose, asked="C")
    tournament.about(2, teams.assign, "B")
    with pytest.raises(Refusal, match="A director chose"):
        tournament.act(2, teams.choose, asked="A")
    tournament.direct(desk.start)
    assert not places.place_of(tournament.named(), tournament.state.entrant(1)).may_choose_team
    with pytest.raises(Refusal, match="have had a table"):
        tournament.act(1, teams.choose, asked="B")
    tournament.act(1, entry.leave)
    with pytest.raises(Refusal, match="have had a table"):
        enter(tournament, "p1", "B")
    assert sizes(tournament) == {"B": 3, "C": 1}


def test_a_name_that_a_director_takes_down_is_shown_nowhere_and_cannot_come_back():
    tournament = with_teams(["", "Rude", "Worse", "Nice"], start=False)
    tournament.act(1, teams.choose, asked="rude")
    tournament.direct(teams.rename, "RUDE", "Polite")
    tournament.direct(teams.rename, "Worse", "", remove=True)
    enter(tournament, "p5", "Rude")
    with pytest.raises(Refusal, match="has removed that team"):
        enter(tournament, "p6", "worse")
    assert sizes(tournament) == {"Nice": 1, "Polite": 3}

    tournament.direct(teams.rename, "Polite", "nice")
    tournament.direct(desk.start)
    assert sizes(tournament) == {"Nice": 4}
    shown = str(tournament.everything_shown()).lower()
    assert "nice" in shown
    assert not any(word in shown for word in ("rude", "worse", "polite"))


def test_a_list_follows_a_rename():
    tournament = with_teams("A", start=False, teams={"names": ["A", "B", "C"]})
    tournament.direct(teams.rename, "a", "Aces")
    tournament.direct(teams.rename, "B", "C")
    assert tournament.state.settings.teams.names == ("Aces", "C")
    assert sizes(tournament) == {"Aces": 1, "C": 0}


def test_the_best_count_and_rulings_flow_through():
    tournament = with_teams("ABBAA-", teams={"best": 2}, **ALL_MEET)
    assert table(tournament) == [(0, "A", 0, []), (0, "B", 0, [])]
    tournament.play_out()
    assert table(tournament) == [(1, "A", 7, [1, 4]), (2, "B", 7, [2, 3])]
    podium = summary.public_event(tournament.named()).podium.teams
    assert [(row.name, row.tiebreak, len(row.members)) for row in podium] == [
        ("A", "on its players' points, best first", 2),
        ("B", "", 2),
    ]

    played, met = next((r, t) for r in tournament.state.rounds for t in r.tables if set(t.entrants) == {1, 3})
    tournament.direct(desk.set_result, played.number, met.number, [1 + (e == 1) for e in met.entrants], [])
    assert [row[:3] for row in table(tournament)] == [(1, "B", 8), (2, "A", 6)]
    tournament.direct(lambda state: entry.disqualify(state.entrant(1)))
    assert table(tournament)[1] == (2, "A", 3, [4, 5])
    tournament.about(6, teams.assign, "C")
    rows = json.loads(exports.export(tournament.named(), "teams", "json", 0).content)
    assert [(row["team"], row["entrant"], row["counts"]) for row in rows[2:]] == [
        ("A", 4, True),
        ("A", 5, True),
        ("A", 1, False),
        ("C", 6, True),
    ]
    assert json.loads(exports.export(tournament.named(), "standings", "json", 0).content)[0]["team"] == "B"


def test_a_withdrawn_player_still_counts_and_a_delayed_result_does_not_yet():
    tournament = with_teams("ABAB", terms={"delay_s": 30}, **ALL_MEET)
    tournament.finish(tournament.live()[0])
    assert table(tournament) == [(0, "A", 0, []), (0, "B", 0, [])]
    tournament.wait(30)
    tournament.act(1, entry.leave)
    assert table(tournament)[0] == (1, "A", 1, [1, 3])


def test_a_knockout_counts_who_was_outlasted_and_a_cut_does_not_decide_the_title():
    knockout = with_teams("ABBA", teams={"may_meet": True}, stages=[{"format": "knockout"}])
    knockout.play_out()
    assert table(knockout) == [(1, "A", 3, [1, 4]), (2, "B", 2, [2, 3])]

    cut = with_teams("ABBBAA", stages=[{"format": "round_robin"}, {"format": "knockout", "cut": 2}])
    cut.play_out()
    assert [row[:3] for row in table(cut)] == [(1, "B", 9), (2, "A", 6)]
    assert [row[:3] for row in table(cut, 2)] == [(1, "A", 1), (2, "B", 0)]
    cut.direct(lambda state: entry.disqualify(state.entrant(2)))
    assert [row[:3] for row in table(cut)] == [(1, "A", 6), (2, "B", 5)]


def test_a_finished_season_keeps_its_teams():
    tournament = with_teams("ABAB", league={"seasons": 2, "early": True, "break_days": 1})
    tournament.play_out()
    tournament.act(1, teams.choose, asked="B")
    tournament.wait(86_400)
    tournament.play_out()
    assert table(tournament, 1) == [(1, "A", 4, [1, 3]), (2, "B", 2, [2, 4])]
    assert table(tournament, 2) == [(1, "B", 5, [1, 2, 4]), (2, "A", 1, [3])]


def test_a_page_has_only_who_counts_and_a_follower_gets_only_what_changed():
    tournament = with_teams("ABCABCABC-", teams={"best": 1}, **ALL_MEET)
    named = tournament.named()
    tournament.play_round()
    before = team_standings(named, page=Page(2))
    assert [(row.size, len(row.members)) for row in before.rows] == [(3, 1), (3, 1)]
    assert [row.name for row in team_standings(named, page=Page(2, search="p6")).rows] == ["C"]
    tournament.direct(teams.rename, "A", "Aces")
    after = team_standings(named, page=Page(2))
    assert "Aces" in str(changes.between(before, after))
    assert "player_id" not in str(changes.between(before, after))


@pytest.mark.parametrize(
    ("letters", "size", "stage"),
    [
        ("ABCD" * 4, 2, {"format": "swiss", "rounds": 4}),
        ("AB" * 40, 2, {"format": "swiss", "rounds": 3}),
        ("ABCDEFHG" * 3, 3, {"format": "swiss", "rounds": 3}),
        ("ABCDEFGH" * 4, 4, {"format": "swiss", "rounds": 3}),
        ("AABBCCDD", 2, {"format": "rotation", "rounds": 5}),
        ("ABCD" * 4, 4, {"format": "rotation", "rounds": 4}),
        ("ABCDEFGHIJKL" * 12, 4, {"format": "rotation", "rounds": 2}),
        ("ABBACDDC", 2, {"format": "round_robin", "groups": 2}),
    ],
)
def test_team_mates_who_would_have_met_do_not_and_nobody_meets_twice_for_it(letters, size, stage):
    mixed, parted = (
        with_teams(letters, table_size=size, stages=[stage], teams={"may_meet": may}) for may in (True, False)
    )
    mixed.play_out()
    parted.play_out()
    assert mates_met(mixed) > mates_met(parted) == 0
    assert repeats(parted) <= repeats(mixed)


def test_a_large_field_looks_far_for_an_opponent_of_another_team():
    players = [str(number) for number in range(600)]
    sides = {player: int(player) // 300 for player in players}
    tables = pairing.swiss(players, {player: 1 - side for player, side in sides.items()}, [], teams=sides)
    assert all(sides[a] != sides[b] for a, b in (each.seats for each in tables))


def test_no_rematch_and_no_bye_is_traded_for_parting_team_mates():
    tournament = with_teams("AAABB", stages=[{"rounds": 4}])
    assert tournament.tables()[-1] == (5,)
    tournament.play_out()
    assert repeats(tournament) == 0
    assert any("Team-mates meet here" in t.pairing.why for r in tournament.state.rounds for t in r.tables)


def test_a_draw_parts_team_mates_within_bands_of_seeds():
    tournament = with_teams("ABCDDCBA", stages=[{"format": "knockout"}])
    seeds = tournament.state.stages[0].groups[0]
    assert (seeds[:2], set(seeds[2:4]), mates_met(tournament)) == ([1, 2], {3, 4}, 0)
    tournament.play_out()
    assert mates_met(tournament) == 0

    # Seed 3 has a bye, which seed 4 doesn't get for being the team-mate of seed 5.
    assert with_teams("ABCDD", stages=[{"format": "knockout"}]).tables()[0] == (4, 5)


def test_larger_knockout_tables_part_team_mates_in_every_round():
    stages = [{"format": "knockout"}]
    mixed, parted = (
        with_teams("ABCDDCBAEFGHHGFE", table_size=4, stages=stages, teams={"may_meet": may})
        for may in (True, False)
    )
    for tournament in (mixed, parted):
        tournament.play_out()
    assert mates_met(mixed, mixed.state.rounds[:2]) > mates_met(parted, parted.state.rounds[:2]) == 0


def test_parting_groups_comes_before_parting_team_mates():
    stages = [{"format": "round_robin", "groups": 2}, {"format": "knockout", "cut": 4}]
    tournament = with_teams("ABAB----", stages=stages)
    tournament.play_out()
    groups = tournament.state.stages[0]
    assert all(groups.group_of(a) != groups.group_of(b) for a, b in tournament.tables(4))


def test_an_arena_parts_team_mates_and_ranks_their_teams():
    tournament = with_teams("AABB", stages=[{"format": "arena", "duration_s": 600}])
    assert (len(tournament.tables()), mates_met(tournament)) == (2, 0)
    for match in tournament.live():
        tournament.finish(match)
    assert table(tournament) == [(1, "A", 4, [1, 2]), (2, "B", 0, [3, 4])]


def test_a_change_of_team_pairs_a_draft_afresh():
    tournament = with_teams("ABCD", release="director")
    assert {1, 3} in [set(each.entrants) for each in tournament.state.draft.tables]
    tournament.about(3, teams.assign, "A")
    assert {1, 3} not in [set(each.entrants) for each in tournament.state.draft.tables]
