"""What a director is told of an event that was asked to be rated."""

from types import SimpleNamespace

from farside.cli.presets import rating_notes

RANKED = SimpleNamespace(name="ranked", summary="All start once.", options={"fair": True})
GAME = SimpleNamespace(min_players=2, rated_table_sizes=[3, 4], presets=[RANKED])


def test_a_size_that_cant_be_rated_is_named_with_one_that_can():
    (note,) = rating_notes(GAME, {"rated": False, "table_size": 2, "options": None})
    assert note.endswith("rates no table of 2. Try --table-size 3.")


def test_a_rated_event_says_what_it_changes_and_that_small_tables_dont_count():
    rules, tables = rating_notes(GAME, {"rated": True, "table_size": 3, "options": {"fair": True}})
    assert rules.endswith("All start once.")
    assert tables.endswith("One of fewer than 3 isn't rated.")
    assert rating_notes(GAME, {"rated": True, "table_size": 3, "options": {"fair": False}}) == [tables]
