"""A league's dates. With a time zone, a fixture keeps its local hour when the clocks change."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from farside.league.tournaments.machine.settings import DAY_MS, TournamentSettings
from farside.league.tournaments.machine.state import State

LATE_MS_MAX = 6 * 3_600_000
"""A fixture that starts later than this moves the ones after it."""


def days_after(settings: TournamentSettings, ms: int, days: float) -> int:
    # Less than a day is a length of time, and not a date.
    if not settings.zone or days < 1:
        return ms + round(days * DAY_MS)
    local = datetime.fromtimestamp(ms / 1000, ZoneInfo(settings.zone))
    return round((local + timedelta(days)).timestamp() * 1000)


def anchor(state: State, released_ms: int) -> tuple[int, int]:
    """The date that fixtures are counted from if the next is released then, and how many have been since.

    Counting from one date keeps a late start, or an hour that the clocks skip, from moving all that follow.
    """
    settings, (first_ms, since) = state.settings, state.fixture_anchor
    if settings.zone and settings.league and first_ms and state.running_stage:
        late_ms = released_ms - days_after(settings, first_ms, since * settings.league.fixture_days)
        if settings.league.fixture_days >= 1 and 0 <= late_ms <= LATE_MS_MAX:
            return first_ms, since + 1
    return released_ms, 1


def fixture_ms(state: State, released_ms: int, ahead: int = 1) -> int:
    """When a later fixture is due, if the next is released then."""
    assert state.settings.league
    first_ms, since = anchor(state, released_ms)
    if not ahead:
        return released_ms
    return days_after(state.settings, first_ms, (since + ahead - 1) * state.settings.league.fixture_days)
