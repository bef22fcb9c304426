"""Small helpers for tests of pairing and standings."""

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support.selection import example_count

# Hypothesis would parse every module that is imported for constants to try. That takes seconds, and makes the
# examples depend on which tests ran before.
providers._get_local_constants = lambda: providers._local_constants


def field(count):
    return [str(seed) for seed in range(1, count + 1)]


def seats(tables):
    return [table.seats for table in tables]


def numbers(tables):
    return [[int(player) for player in table.seats] for table in tables]


def everyone(tables):
    return sorted(player for table in tables for player in table.seats)


def spread(counts, players):
    return max(counts[player] for player in players) - min(counts[player] for player in players)


def examples(count):
    """The same examples on every run, with no deadline that a busy machine could miss."""
    return settings(
        max_examples=example_count(count),
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
