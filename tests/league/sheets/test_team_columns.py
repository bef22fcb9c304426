"""A roster's column of teams."""

import pytest

from farside.league.sheets import RosterError, read_roster


def teams_in(text, **options):
    return [each.team for each in read_roster(text, teams=True, **options).players]


@pytest.mark.parametrize(
    "heading",
    ["Team", "TEAM NAME", "Club", "Club/City", "Équipe", "Verein", "Which team are you on?", "School"],
)
def test_it_is_found_by_its_heading(heading):
    roster = read_roster(
        f"{heading},Name,Elo\nNorth,Ada,1800\nn/a,Bo,1700\n-,Cy,\n🚀,Di,\nNorth,Ed,\n", teams=True
    )
    assert [(each.name, each.team) for each in roster.players] == [
        ("Ada", "North"),
        ("Bo", ""),
        ("Cy", ""),
        ("Di", "🚀"),
        ("Ed", "North"),
    ]
    assert ("teams from column A" in roster.layout, roster.warnings) == (True, ())


def test_it_is_read_only_when_asked_for():
    assert [each.team for each in read_roster("Name,Team\nAda,North\n").players] == [""]
    assert teams_in("Name,Team\nAda,North\n", team_column="none") == [""]


def test_a_team_comes_before_a_club_with_a_warning_and_a_captain_is_neither():
    roster = read_roster("Name,Club,Team captain,Team\nAda,Leeds,Bo,North\n", teams=True)
    assert roster.players[0].team == "North"
    assert "could be in column B" in roster.warnings[0]


def test_with_no_heading_it_must_be_chosen_and_is_then_no_name_or_rating():
    text = "North,Ada\nSouth,Bo\nWest,Cy\n"
    assert any("No teams were read" in each for each in read_roster(text, teams=True).warnings)
    assert [(e.name, e.team) for e in read_roster(text, team_column="A").players[:1]] == [("Ada", "North")]
    numbered = read_roster("Ada,1204\nBo,1887\n", team_column="2").players
    assert [(each.team, each.rating) for each in numbered] == [("1204", None), ("1887", None)]
    with pytest.raises(RosterError, match="no column"):
        teams_in(text, team_column="Side")


def test_teams_that_are_the_entrants_have_no_team():
    assert teams_in("Team name\nRockets\nComets\n") == ["", ""]


def test_merged_cells_are_warned_of():
    roster = read_roster("Team,Name\nNorth,Ada\n,Bo\nSouth,Cy\n,Di\n", teams=True)
    assert "named in only one row" in roster.warnings[0]


@pytest.mark.parametrize(
    "text", ["Name,Team,Elo\n,North,1800\n,South,1700\n", "Team,Elo\nNorth,1800\nSouth,1700\n"]
)
def test_teams_are_not_entered_as_players_for_want_of_names(text):
    with pytest.raises(RosterError, match="No column holds names"):
        teams_in(text)
    assert read_roster(text, teams=True, name_columns=["Team"]).players[0].name == "North"
