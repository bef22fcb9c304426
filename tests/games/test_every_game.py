"""Registering a game enrols it here."""

import runpy
import sys
from collections import Counter
from inspect import getclosurevars, isfunction
from typing import get_args

import pytest

from farside.games.kit import bind
from farside.games.lab.check import CHECKS, check
from farside.games.lab.check.playthroughs import variants
from farside.games.lab.verification import verify
from farside.games.referee.setup import fault_in
from farside.games.registry import rulebook
from tests.support.games import FIRST_SIX, OUR_GAMES
from tests.support.records import RECORDS, read_match, replayed, retold
from tests.support.selection import example_count


@pytest.mark.parametrize("percent", [10, pytest.param(100, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", OUR_GAMES)
def test_it_passes_the_checks(game, percent, request):
    # Starting two more interpreters would be half of a quick run's cost.
    only = CHECKS.keys() - {"hash-seeds"} if request.config.getoption("--quick") else CHECKS

    report = check(rulebook(game).game, effort=example_count(percent) / 100, only=only)

    assert report.ok, str(report)
    assert min(report.counts["leaks"], report.counts["secrets"]) > 0
    assert report.reveals.is_declared or game not in FIRST_SIX
    assert report.counts["tutorial"] > 0 or game not in FIRST_SIX


@pytest.mark.parametrize("game", OUR_GAMES)
def test_the_checks_play_its_ranked_preset_at_every_player_count_that_allows_it(game):
    rules = rulebook(game)
    ranked, counts = (
        rules.presets["ranked"].options,
        range(rules.game.min_players, rules.game.max_players + 1),
    )

    played = {seats for seats, options in variants(rules) if options == ranked}

    assert played == {seats for seats in counts if not fault_in(rules, seats, ranked)}


@pytest.mark.parametrize("game", OUR_GAMES)
def test_its_older_rules_can_be_checked_though_a_trial_needs_newer_ones(game):
    assert all(variants(rulebook(game, version)) for version in rulebook(game).game.versions)


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*.jsonl")), ids=lambda path: path.name)
def test_a_kept_match_still_replays_and_verifies(path):
    file = read_match(path)

    verified = verify(file)
    *_, (_, match) = replayed(file)

    assert match.game.standing(match.truth).scores == verified.result.scores


@pytest.mark.parametrize("golden", sorted(RECORDS.glob("*.txt")), ids=lambda path: path.name)
def test_each_seat_sees_what_the_golden_playthrough_shows(golden):
    told = retold(read_match(golden.with_suffix(".jsonl")))

    # By words, since where a picture's long lines wrap is no part of the promise.
    assert told.split() == golden.read_text(encoding="utf-8").split(), "See tests/support/records.py."


@pytest.mark.parametrize("game", FIRST_SIX)
def test_each_kind_of_event_has_exactly_one_change(game):
    rules = rulebook(game)
    changes = rules.game.evolve

    assert Counter([*changes.alike, *changes.apart]) == Counter(get_args(rules.event_type))


@pytest.mark.parametrize("game", FIRST_SIX)
def test_every_rule_gets_the_version_once_it_asks_for_it(game, monkeypatch):
    shipped = type(rulebook(game).game)
    rules = {name: each.__func__ for name, each in vars(shipped).items() if isinstance(each, staticmethod)}
    for name, each in vars(shipped).items():
        if isfunction(each) and each.__module__ == bind.__module__:
            rules[name] = getclosurevars(each).nonlocals["rule"]
    for rule in rules.values():
        monkeypatch.setattr(
            sys.modules[rule.__module__], rule.__name__, lambda version, *rest: (version, rest)
        )

    edited = runpy.run_path(sys.modules[shipped.__module__].__file__)[shipped.__name__]

    assert {"offer", "decide"} <= rules.keys()
    for version in (1, 7):
        assert {getattr(edited(version), name)("view", 0) for name in rules} == {(version, ("view", 0))}
