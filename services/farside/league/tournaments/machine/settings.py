"""What a director chooses. The protos say what each field means. This is a stored format: only add to it."""

from typing import Any

from msgspec import Struct

from farside.league.tournaments.formats.base import StagePlan

DAY_MS = 86_400_000


def ms_of(seconds: float) -> int:
    return round(seconds * 1000)


class RoundTerms(Struct, frozen=True, omit_defaults=True):
    time_cap_s: float = 0
    warning_s: float = 0
    delay_s: float = 0
    casters: tuple[str, ...] = ()


class LeaguePlan(Struct, frozen=True, omit_defaults=True):
    division_size: int = 0
    promote: int | None = None
    format: str = ""
    rounds: int = 0
    matches: int = 0
    fixture_days: float = 0
    early: bool = False
    holiday_days: float = 0
    seasons: int = 0
    break_days: float = 0


class TeamPlan(Struct, frozen=True, omit_defaults=True):
    best: int = 0
    names: tuple[str, ...] = ()
    may_meet: bool = False


class PlacePoints(Struct, frozen=True):
    table_size: int
    points: tuple[float, ...]


class TournamentSettings(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    description: str = ""
    game: str = ""
    options: Any = None
    clock: dict[str, Any] | None = None
    rated: bool = False
    table_size: int = 0
    stages: tuple[StagePlan, ...] = ()
    league: LeaguePlan | None = None
    points: tuple[PlacePoints, ...] = ()
    tiebreaks: tuple[str, ...] = ()
    teams: TeamPlan | None = None
    duplicate: bool = False
    in_person: bool = False
    boxed_game: str = ""
    self_report: bool = False
    min_table_size: int = 0
    max_table_size: int = 0
    manual_timer: bool = False
    registration: str = ""
    code: str = ""
    cap: int = 0
    check_in: bool = False
    check_in_s: float = 0
    starts_ms: int = 0
    no_show_s: float = 0
    no_shows_to_withdraw: int = 0
    release: str = ""
    break_s: float = 0
    terms: RoundTerms | None = None
    unlisted: bool = False
    bot_pace_ms: int = 0
    zone: str = ""
    match_settings: dict[str, Any] | None = None
    venue: str = ""
    pairs: bool = False

    @property
    def of_matches(self) -> dict[str, Any]:
        """The fields of each match's MatchSettings, before its round's terms."""
        chosen = self.match_settings or {}
        return chosen | {"bot_pace_ms": chosen.get("bot_pace_ms") or self.bot_pace_ms}

    @property
    def keeps_mates_apart(self) -> bool:
        return bool(self.teams and not self.teams.may_meet)

    @property
    def has_clock(self) -> bool:
        return any((self.clock or {}).get(part) for part in ("per_move_s", "days_per_move", "bank_s"))

    def plan(self, stage: int) -> StagePlan | None:
        """The plan of a stage or a season, or None if there is to be no such."""
        league = self.league
        if league is None:
            return self.stages[stage - 1] if stage <= len(self.stages) else None
        if 0 < league.seasons < stage:
            return None
        return StagePlan(league.format, f"Season {stage}", league.rounds, self.table_size, league.matches)


class GameInfo(Struct, frozen=True):
    """All that a tournament needs to know of its game."""

    title: str
    min_players: int
    max_players: int
    real_time: bool = False
    bots: tuple[str, ...] = ()
    variant: str = ""
    """The one that the tournament's options are, if any. A hosted match knows its own."""
    sides: tuple[tuple[int, ...], ...] = ()
    """For a hosted game in pairs: each seat's side, at each size of table. The sizes above count pairs."""

    @property
    def smallest_table(self) -> int:
        return max(2, self.min_players)
