"""Fills in the settings' defaults, and refuses with the reason what can't work."""

import zoneinfo
from collections.abc import Sequence
from functools import cache

from msgspec.structs import asdict, replace

from farside.league import pairing, standings
from farside.league.tournaments.formats import FORMATS, format_of
from farside.league.tournaments.formats.base import StagePlan
from farside.league.tournaments.machine.scoring import scoring_of
from farside.league.tournaments.machine.settings import (
    GameInfo,
    LeaguePlan,
    RoundTerms,
    TeamPlan,
    TournamentSettings,
)
from farside.league.tournaments.machine.team_state import team_key
from farside.runtime import match_settings
from farside.runtime.inputs import clean_line
from farside.runtime.match_settings import CASTERS_MAX, MAXIMA
from farside.runtime.refusals import Refusal
from farside.v1.table_pb2 import MatchSettings

NAME_CHARACTERS_MAX = 80
DESCRIPTION_CHARACTERS_MAX = 2_000
VENUE_CHARACTERS_MAX = 200
CODE_CHARACTERS_MAX = 40
ENTRANTS_MAX = pairing.PLAYERS_MAX
STAGES_MAX = 8
MATCHES_MAX = 12
DIVISION_PLAYERS_MAX = 64
TEAMS_LISTED_MAX = 200
TEAM_BEST_MAX = 100
DAYS_MAX = 365
SECONDS_MAX = DAYS_MAX * 86_400
STARTS_MS_MAX = 2**43
ARENA_CLOCK = {"per_move_s": 60}
ARENA_TIEBREAKS = ("wins", "games-won", "game-score")
ARENA_DELAY = "An arena takes no delay, as its next tables would give the results away."


def require(holds: object, message: str, code: str = "bad_request") -> None:
    if not holds:
        raise Refusal(code, message)


def _clean_description(text: str) -> str:
    most = DESCRIPTION_CHARACTERS_MAX
    require(len(text) <= most, f"A description has at most {most} characters.")
    return "\n".join(
        clean_line(line, "A description", most, optional=True) for line in text.splitlines()
    ).strip()


def clean_team(name: str) -> str:
    """Empty for no team."""
    return name.strip() and clean_line(name, "A team's name", NAME_CHARACTERS_MAX)


def _teams(asked: TeamPlan) -> TeamPlan:
    require(0 <= asked.best <= TEAM_BEST_MAX, f"A team counts its best 1 to {TEAM_BEST_MAX} players.")
    require(len(asked.names) <= TEAMS_LISTED_MAX, f"At most {TEAMS_LISTED_MAX} teams can be listed.")
    names: dict[str, str] = {}
    for name in filter(None, map(clean_team, asked.names)):
        require(team_key(name) not in names, f"{names.get(team_key(name))!r} and {name!r} are one team.")
        names[team_key(name)] = name
    return replace(asked, best=asked.best or 3, names=tuple(names.values()))


@cache
def _zones() -> dict[str, str]:
    # "localtime" is whatever the host is set to, which a backup doesn't take along.
    return {name.casefold(): name for name in zoneinfo.available_timezones() - {"localtime"}}


def zone_named(asked: str) -> str:
    zone = _zones().get(asked.strip().replace(" ", "_").casefold(), "")
    require(
        zone or not asked.strip(),
        f"There is no time zone {asked[:40]!r}. Give an IANA name, such as Europe/Paris or UTC.",
    )
    return zone


def one_of(value: str, choices: Sequence[str], what: str) -> str:
    """The first choice is the default."""
    require(
        not value or value in choices, f"{what} can't be {value[:40]!r}. It is one of: {', '.join(choices)}."
    )
    return value or choices[0]


def within(most: float, **values: float) -> None:
    for name, value in values.items():
        require(0 <= value <= most, f"{name} must be from 0 to {most}.")


def check_terms(terms: RoundTerms) -> None:
    within(SECONDS_MAX, time_cap_s=terms.time_cap_s, warning_s=terms.warning_s)
    within(MAXIMA["delay_s"], delay_s=terms.delay_s)
    require(
        not terms.time_cap_s or terms.warning_s < terms.time_cap_s, "warning_s must be less than time_cap_s."
    )
    require(len(terms.casters) <= CASTERS_MAX, f"A round has at most {CASTERS_MAX} casters.")


def settled(asked: TournamentSettings, game: GameInfo, spare_code: str) -> TournamentSettings:
    registration = one_of(
        asked.registration or ("code" if asked.code else ""), ("open", "code", "closed"), "registration"
    )
    code = clean_line(asked.code, "The code", CODE_CHARACTERS_MAX, optional=True) or spare_code
    settings = replace(
        asked,
        name=clean_line(asked.name, "An event's name", NAME_CHARACTERS_MAX),
        description=_clean_description(asked.description),
        venue=clean_line(asked.venue, "A venue", VENUE_CHARACTERS_MAX, optional=True),
        table_size=asked.table_size or game.smallest_table,
        registration=registration,
        code=code if registration == "code" else "",
        release=one_of(asked.release, ("auto", "director"), "release"),
        no_shows_to_withdraw=asked.no_shows_to_withdraw or 2,
        zone=zone_named(asked.zone),
        teams=asked.teams and _teams(asked.teams),
    )
    _check_whole(settings, game)
    if settings.league:
        require(not settings.stages, "A league has seasons, so it takes no stages.")
        settings = replace(settings, league=_league(settings, settings.league, game))
    else:
        require(len(settings.stages) <= STAGES_MAX, f"A tournament has at most {STAGES_MAX} stages.")
        plans = settings.stages or (StagePlan(),)
        settings = replace(settings, stages=tuple(_stage(settings, plan) for plan in plans))
        require(not plans[0].cut, "The first stage takes everyone, so it has no cut. Set a cap instead.")
        if any(format_of(plan).continuous for plan in settings.stages):
            settings = _with_an_arena(settings, game)
    check_field(settings, game, settings.cap or None)
    try:
        standings.check_tie_breaks(settings.tiebreaks)
        scoring_of(settings, StagePlan(table_size=settings.table_size))
    except standings.ScoringError as error:
        raise Refusal("bad_request", str(error)) from None
    return settings


def check_field(settings: TournamentSettings, game: GameInfo, players: int | None) -> None:
    """Whether every stage can work with this many entrants. None is any number."""
    if league := settings.league:
        plans, players = [settings.plan(1)], min(players or league.division_size, league.division_size)
    else:
        plans = list(settings.stages)
    for plan in filter(None, plans):
        if plan.cut:
            players = min(plan.cut, players or plan.cut)
        kind = format_of(plan)
        require(
            not kind.for_two or plan.table_size == 2,
            f"{plan.format} is for tables of two. For tables of {plan.table_size}, use rotation or knockout.",
        )
        reason = kind.why_not(players, game.min_players, game.max_players)
        require(not reason, f"{plan.name}: {reason}" if len(plans) > 1 else reason or "")


def changed_fields(old: TournamentSettings, new: TournamentSettings) -> tuple[str, ...]:
    before = asdict(old)
    return tuple(name for name, value in asdict(new).items() if value != before[name])


def _check_whole(settings: TournamentSettings, game: GameInfo) -> None:
    require(game.max_players >= 2, f"{game.title} is for one player, so there is nobody to pair.")
    require(
        not (game.real_time and settings.has_clock),
        f"{game.title} is played in real time, so it takes no clock.",
    )
    within(ENTRANTS_MAX, cap=settings.cap, no_shows_to_withdraw=settings.no_shows_to_withdraw)
    within(
        SECONDS_MAX, check_in_s=settings.check_in_s, no_show_s=settings.no_show_s, break_s=settings.break_s
    )
    within(STARTS_MS_MAX, starts_ms=settings.starts_ms)
    chosen = MatchSettings(**settings.of_matches)
    match_settings.check(chosen)
    require(
        not (chosen.private or chosen.delay_s or chosen.casters),
        "An event's matches can't be private, and they take delay_s and casters from its terms.",
    )
    require(
        not settings.check_in_s or (settings.check_in and settings.starts_ms),
        "check_in_s counts back from the start, so it needs check_in and starts_ms.",
    )
    require(
        not (settings.in_person and settings.duplicate),
        "Tables played in person aren't dealt here, so they can't be duplicate.",
    )
    for name in ("self_report", "manual_timer"):
        require(settings.in_person or not getattr(settings, name), f"{name} is only for an event in person.")
    require(
        settings.boxed_game or not (settings.min_table_size or settings.max_table_size),
        f"{game.title} sets its own table sizes. min_table_size and max_table_size are for a boxed game.",
    )
    sizes = [listed.table_size for listed in settings.points]
    require(len(set(sizes)) == len(sizes), "points lists one table size twice.")
    check_terms(settings.terms or RoundTerms())


def _stage(settings: TournamentSettings, asked: StagePlan) -> StagePlan:
    kind = FORMATS[one_of(asked.format, tuple(FORMATS), "A stage's format")]
    within(MATCHES_MAX, matches=asked.matches)
    within(ENTRANTS_MAX, groups=asked.groups, cut=asked.cut)
    require(
        "rounds" in kind.takes or not asked.rounds, f"The field decides how many rounds {kind.name} takes."
    )
    require("groups" in kind.takes or asked.groups <= 1, f"{kind.title} can't be split into groups.")
    require(kind.lives or not (asked.advance or asked.tied), "advance and tied are only for a knockout.")
    require(kind.lives or not asked.third_place, "Only a knockout has a match for third place.")
    require(
        kind.continuous or not (asked.duration_s or asked.bots_after_s),
        "duration_s and bots_after_s are only for an arena.",
    )
    plan = replace(
        asked,
        format=kind.name,
        name=clean_line(asked.name, "A stage's name", NAME_CHARACTERS_MAX, optional=True),
        table_size=asked.table_size or settings.table_size,
        matches=asked.matches or 1,
    )
    return kind(plan).with_defaults()


def _with_an_arena(settings: TournamentSettings, game: GameInfo) -> TournamentSettings:
    terms, kinds = settings.terms or RoundTerms(), list(map(format_of, settings.stages))
    require(not terms.delay_s, ARENA_DELAY)
    require(not settings.duplicate, "An arena can't be duplicate, as its tables begin at different times.")
    require(
        not terms.time_cap_s or not all(kind.continuous for kind in kinds),
        "An arena has no time cap. It ends with its bell, and its last matches are played out.",
    )
    require(
        set(settings.tiebreaks) <= set(ARENA_TIEBREAKS) or not all(k.continuous or k.lives for k in kinds),
        f"An arena's tie-breaks can only be these: {', '.join(ARENA_TIEBREAKS)}.",
    )
    if any(plan.bots_after_s for plan in settings.stages):
        require(not settings.in_person, "Hosted bots can't fill a table that is played in person.")
        require(game.bots, f"{game.title} has no hosted bot to fill a table with.")
    # With no clock, someone who walks away would keep their table for ever.
    needs_clock = not (settings.has_clock or settings.in_person or game.real_time)
    return replace(settings, clock=(settings.clock or {}) | ARENA_CLOCK) if needs_clock else settings


def _league(settings: TournamentSettings, asked: LeaguePlan, game: GameInfo) -> LeaguePlan:
    names = [name for name, each in FORMATS.items() if each.for_leagues]
    usual = next(name for name in names if settings.table_size == 2 or not FORMATS[name].for_two)
    kind = one_of(asked.format or usual, names, "A league's format")
    plan = _stage(settings, StagePlan(kind, rounds=asked.rounds, matches=asked.matches))
    size, promote = asked.division_size or 8, 1 if asked.promote is None else asked.promote
    require(
        settings.table_size <= size <= DIVISION_PLAYERS_MAX,
        f"division_size must be from {settings.table_size}, a full table, to {DIVISION_PLAYERS_MAX}.",
    )
    require(0 <= promote <= size // 2, f"In divisions of {size}, promote must be from 0 to {size // 2}.")
    within(DAYS_MAX, fixture_days=asked.fixture_days, holiday_days=asked.holiday_days)
    within(DAYS_MAX, break_days=asked.break_days)
    within(10_000, seasons=asked.seasons)
    if asked.holiday_days:
        require(not game.real_time, f"{game.title} is played in real time, so it has no holidays.")
        require(settings.has_clock, "Holiday days are spent when a clock runs out, so they need a clock.")
        require(
            not (settings.clock or {}).get("increment_s"),
            "An increment would earn holiday days back. Use an allowance and a bank.",
        )
    fixture_days = asked.fixture_days or 7
    return replace(
        asked,
        format=kind,
        matches=plan.matches,
        division_size=size,
        promote=promote,
        fixture_days=fixture_days,
    )
