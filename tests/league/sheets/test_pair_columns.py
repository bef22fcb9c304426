import pytest

from farside.league.sheets import read_roster

TWO_PAIRS = [("Ada Ng", 1), ("Bo Li", 1), ("Cy Oz", 2), ("Di Wu", 2)]


def read(text):
    roster = read_roster(text, pairs=True)
    return sorted((each.name, each.pair) for each in roster.players), " ".join(roster.warnings)


@pytest.mark.parametrize(
    "text",
    [
        "Ada Ng & Bo Li\nCy Oz and Di Wu",
        "Pair,Rating\nAda Ng / Bo Li,1500\nCy Oz+Di Wu,1400",
        "Name,Partner\nAda Ng,Bo Li\nCy Oz,Di Wu",
        "Name;Your partner's name\nAda Ng;Bo Li\nCy Oz;Di Wu\nBo Li;ada ng\nDi Wu;",
        "Pair,Player 1,Player 2\n1,Ada Ng,Bo Li\n2,Cy Oz,Di Wu",
        "First name,Last name,Partner\nAda,Ng,Bo Li\nCy,Oz,Di Wu",
        "Name,Pair\nAda Ng,7\nCy Oz,9\nBo Li,7\nDi Wu,9",
        "Ada Ng\tBo Li\nCy Oz\tDi Wu",
    ],
)
def test_each_way_of_listing_pairs(text):
    assert read(text)[0] == TWO_PAIRS


@pytest.mark.parametrize(
    "text", ["Name,Partner\nAda Ng,Bo Li\nCy Oz,TBD", "Name,Pair\nAda Ng,1\nBo Li,1\nCy Oz,2"]
)
def test_someone_without_a_partner_is_kept_and_named(text):
    players, warnings = read(text)
    assert players == [*TWO_PAIRS[:2], ("Cy Oz", 0)]
    assert "Cy Oz" in warnings


def test_an_event_of_single_players_splits_nothing():
    assert [each.name for each in read_roster("Ada & Bo\nCy").players] == ["Ada & Bo", "Cy"]
