"""What a series stores in its events' own streams."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from farside.league.series.rule_words import day_in_words
from farside.league.series.state import Member, Series
from farside.league.tournaments.machine import boxed, checks, desk, entry, persons
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import State
from farside.runtime.refusals import Refusal

_OF_THE_DATE = ("name", "starts_ms", "zone")
_OF_THE_GAME = (
    *("game", "boxed_game", "options", "in_person", "duplicate", "self_report", "clock"),
    *("table_size", "min_table_size", "max_table_size", "pairs", "stages", "league", "points"),
)


def event_name(series: Series, starts_ms: int) -> str:
    calendar = series.plan.calendar
    local = calendar.local(starts_ms)
    return suffixed(series, day_in_words(local) + f" {local:%H:%M}" * calendar.has_several_a_day)


def suffixed(series: Series, suffix: str) -> str:
    name = series.plan.settings.name or series.plan.name
    return f"{name[: checks.NAME_CHARACTERS_MAX - len(suffix) - 2].rstrip()}, {suffix}"


def _given(series: Series, member: Member) -> ev.FromSeries | None:
    """Nothing for an event that was added, which keeps what its own directors chose."""
    plan = series.plan
    if member.final:
        return ev.FromSeries(member.final.settings, member.final.game, plan.directors, plan.webhook)
    if not member.date:
        return None
    name = event_name(series, member.starts_ms)
    settings = replace(plan.settings, name=name, starts_ms=member.starts_ms, zone=plan.calendar.zone)
    return ev.FromSeries(settings, plan.game, plan.directors, plan.webhook)


def _mark(series: Series, member: Member) -> ev.SeriesSet:
    given = _given(series, member)
    return ev.SeriesSet(series.series_id, series.version, bool(member.final), given, name=series.plan.name)


def creation(series: Series, member: Member, secret: str) -> list[ev.Event]:
    mark = _mark(series, member)
    assert mark.given
    settings, directors, webhook = mark.given.settings, mark.given.directors, mark.given.webhook
    events: list[ev.Event] = [
        ev.Created(member.event_id, settings, mark.given.game, directors[0], secret),
        mark,
    ]
    events.append(ev.DirectorsSet(directors))
    events += [ev.WebhookSet(*webhook)] if webhook[0] else []
    return events + ([ev.CheckInOpened()] if settings.check_in and not settings.check_in_s else [])


def update(series: Series, state: State) -> list[ev.Event]:
    """Brings an event into line. What its own desk has changed stays, unless the series changes that too."""
    old = state.series if state.series and state.series.series_id == series.series_id else None
    # A slow instance mustn't undo what a later version has done.
    if old and old.version > series.version:
        return []
    member = series.events.get(state.event_id)
    cancelled = (member or series.removed[state.event_id]).cancelled
    ending: list[ev.Event] = (
        [ev.Ended("cancelled", cancelled)] if cancelled and state.status == "registration" else []
    )
    if member is None:
        has_left = old is None or old.removed
        return ending + ([] if has_left else [ev.SeriesSet(series.series_id, series.version, removed=True)])
    mark = _mark(series, member)
    if old is None or old.removed:
        return ending + ([] if state.series_id else [mark])
    if ending or state.is_over or not (old.given and mark.given) or old.version == mark.version:
        return ending + ([] if old.name == mark.name else [replace(old, name=mark.name, renamed=True)])
    was, given = old.given, mark.given
    events = _follow_settings(state, was, given) if state.status == "registration" else []
    if given.directors != was.directors:
        own = [each for each in state.directors if each not in was.directors]
        events += desk.set_directors([*given.directors, *own][: desk.DIRECTORS_MAX])
    return [*events, *([ev.WebhookSet(*given.webhook)] if given.webhook != was.webhook else []), mark]


def _follow_settings(state: State, was: ev.FromSeries, given: ev.FromSeries) -> list[ev.Event]:
    changed = checks.changed_fields(was.settings, given.settings)
    attempts = [[name for name in changed if name in _OF_THE_DATE]]
    if given.game.title != was.game.title:
        attempts.insert(0, [*changed, *_OF_THE_GAME])
    elif state.game.title == was.game.title:
        attempts.insert(0, [*changed])
    # If the desk's changes and the series' don't fit together, the event at least keeps to its date.
    for names in attempts:
        with suppress(Refusal):
            settings = replace(state.settings, **{name: getattr(given.settings, name) for name in names})
            # As at its own desk, nobody's rating is put at risk unasked.
            if persons.has_strangers(state) and not state.settings.rated:
                settings = replace(settings, rated=False)
            # A boxed game's table sizes and a hosted one's variant follow from the event's own settings.
            if settings.boxed_game:
                settings, game = boxed.described(settings)
            else:
                is_given = (settings.game, settings.options) == (given.settings.game, given.settings.options)
                game = given.game if is_given else state.game
            return desk.update(state, checks.settled(settings, game, given.settings.code), game)
    return []


def seed(
    state: State,
    table: Sequence[str],
    places: int,
    merged: Mapping[str, str],
    strangers: Collection[str] = (),
    ranks: Mapping[str, int] | None = None,
) -> list[ev.Event]:
    """Makes a final's field the top of the table. One who withdraws makes room for the next.

    `strangers` have only ever been added by id. A final makes no past players of them, and doesn't rate them.
    `ranks` has everyone's place, in order, also of those who can't be entered and so aren't in `table`.
    """
    if state.status != "registration":
        return []
    before = {merged.get(each, each) for each in state.seeded}
    out = {each.player_id for each in state.entrants if state.place(each).status in ("withdrawn", "absent")}
    casters = state.settings.terms.casters if state.settings.terms else ()
    unasked = {*strangers} - state.by_player.keys() if state.settings.rated else ()
    invited: list[str] = []
    for player_id in (each for each in table if each not in casters and each not in unasked):
        if places:
            invited.append(player_id)
            places -= not (player_id in before and player_id in out)
    field, ranks = {*invited} - (before & out), ranks or {}
    last = max((index for index, each in enumerate(ranks) if each in field), default=0)
    seeded = ev.Seeded(tuple(invited), tuple(ranks[each] for each in [*ranks][:last] if each not in field))
    if (seeded.players, seeded.passed_over) == (state.seeded, state.passed_over):
        return []
    dropped = sorted(
        state.by_player[each].number for each in before - {*seeded.players} - out if each in state.by_player
    )
    entered = state.by_player.keys() - out
    new = [
        entry.Newcomer(each, returning=each not in strangers)
        for each in seeded.players
        if each not in before and each not in entered
    ]
    parted = {state.place(each).number for each in map(state.entrant, dropped) if each.partner}
    return [
        *map(ev.Parted, sorted(parted)),
        # A finalist mustn't be left waiting for a partner who no longer qualifies.
        *(ev.PartnerAsked(each.partner, "") for each in map(state.entrant, dropped) if each.partner),
        *(ev.Withdrawn(number, "outranked") for number in dropped),
        *entry.add(state, new, capped=True),
        seeded,
    ]
