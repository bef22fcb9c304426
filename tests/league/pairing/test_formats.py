import pytest

from farside.league.pairing import PairingError, Sizes, Split, split_groups, split_tables, why_not
from tests.support.fields import field


@pytest.mark.parametrize(
    ("count", "sizes", "split"),
    [
        (23, Sizes(4, 2, 6), Split((4, 4, 4, 4, 4, 3), 0)),
        (9, Sizes(4, 2, 6), Split((3, 3, 3), 0)),
        (5, Sizes(4, 2, 6), Split((5,), 0)),
        (5, Sizes(4, 3, 4), Split((4,), 1)),
        (9, Sizes(4, 4, 5), Split((5, 4), 0)),
        (11, Sizes(4, 4, 4), Split((4, 4), 3)),
        (5, Sizes(2, 1, 6), Split((2, 2), 1)),
        (2, Sizes(4, 3, 4), Split((), 2)),
    ],
)
def test_splits(count, sizes, split):
    assert split_tables(count, sizes) == split


def test_no_split_has_a_bye_that_could_be_avoided():
    for smallest, preferred, largest in (
        (a, b, c) for b in range(3, 8) for a in range(2, b + 1) for c in range(b, 9)
    ):
        seatable = {0}
        for count in range(1, 40):
            if any(count - size in seatable for size in range(smallest, largest + 1)):
                seatable.add(count)
            split = split_tables(count, Sizes(preferred, smallest, largest))
            assert (sum(split.tables), split.byes) == (max(seatable), count - max(seatable))
            assert all(smallest <= size <= largest for size in split.tables)


def test_groups_are_dealt_in_a_snake():
    assert split_groups(field(7), 3) == [["1", "6"], ["2", "5"], ["3", "4", "7"]]
    with pytest.raises(PairingError, match="can't form 4 groups"):
        split_groups(field(7), 4)


@pytest.mark.parametrize(
    ("kind", "players", "options", "reason"),
    [
        ("swiss", 6, {"rounds": 6}, "only 5 opponents"),
        ("swiss", 12, {"rounds": 4, "groups": 3}, "only 3 opponents"),
        ("swiss", None, {"rounds": 0}, "1 to 200 rounds"),
        ("tables", 20, {"table_size": 7, "game_max": 6}, "for 2 to 6 players"),
        ("tables", 2, {"table_size": 4, "game_min": 3}, "at least 3 players"),
        ("round-robin", 8, {"table_size": 4}, "use tables"),
        ("round-robin", 500, {}, "499 rounds"),
        ("knockout", 8, {"table_size": 4, "advance": 4}, "1 to 3 players can advance"),
        ("single-elimination", 5000, {}, "At most 4096"),
        ("ladder", 8, {}, "no format 'ladder'"),
    ],
)
def test_a_format_that_cannot_work_is_given_its_reason(kind, players, options, reason):
    assert reason in why_not(kind, players, **options)


def test_a_format_that_works_has_no_objection():
    assert why_not("swiss", 6, rounds=5) is None
    assert why_not("knockout", None, table_size=4, game_max=6, advance=2) is None
