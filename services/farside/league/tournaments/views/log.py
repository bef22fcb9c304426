"""The tournament's log, in sentences."""

import re
from itertools import repeat

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.brackets import TIEBREAK_NOTES
from farside.league.tournaments.machine.settings import RoundTerms, ms_of
from farside.league.tournaments.machine.state import LoggedRecord
from farside.league.tournaments.views import reports
from farside.league.tournaments.views.names import NamedState, duration
from farside.league.tournaments.views.rounds import remark
from farside.text import isolated, listed
from farside.v1.events_pb2 import GetEventLogResponse

_ENTRIES = {
    "entered": "entered",
    "waiting": "joined the waiting list",
    "next_season": "entered for next season",
    "unpaired": "entered",
}
_EXITS = {
    "": "withdrew",
    "absent": "hadn't checked in, and was left out",
    "no_show": "was withdrawn for not showing up",
    "disqualified": "was disqualified",
    "outranked": "no longer qualifies by the season table",
}
_PAUSES = {"no_show": ", for not coming to their table", "out_of_time": ", for running out of time"}


def log_page(named: NamedState, before: int, limit: int, *, desk: bool) -> GetEventLogResponse:
    log, page = named.state.log, GetEventLogResponse()
    for number in range(min(before - 1, len(log)) if before > 0 else len(log), 0, -1):
        logged = log[number - 1]
        if desk and not logged.record.desk:
            continue
        if len(page.entries) == limit:
            page.next_before = number + 1
            break
        record, text = logged.record, _sentence(named, logged)
        page.entries.add(
            number=number,
            at_ms=record.at_ms,
            kind=re.sub("(?<=.)([A-Z])", r"_\1", type(record.event).__name__).lower(),
            text=f"{text} The next round was paired afresh." if logged.discarded_draft else text,
            by=named.player(record.by) if record.by else None,
            reason=record.why,
        )
    return page


def _sentence(named: NamedState, logged: LoggedRecord) -> str:
    return (
        _of_entrants(named, logged)
        or _of_tables(named, logged)
        or reports.sentence(named, logged)
        or _of_the_tournament(named, logged)
    )


def _names(named: NamedState, logged: LoggedRecord) -> list[str]:
    return list(map(named.name, logged.entrants, logged.players, logged.partners or repeat("")))


def _team(named: NamedState, team: int) -> str:
    """By its name today, since a director may have taken the old one down."""
    if not named.state.settings.teams:
        return "a team"
    return isolated(named.state.teams.name(team)) or "a team that has since been removed"


def _of_entrants(named: NamedState, logged: LoggedRecord) -> str:
    who, desk = listed(_names(named, logged)), logged.record.desk
    match event := logged.record.event:
        case ev.Entered():
            return f"{named.person(event.player_id)} {_ENTRIES[event.status]}{' late' * bool(event.group)}."
        case ev.Admitted() if event.partner:
            return f"{who} are partners{', and on the waiting list' * (event.status == 'waiting')}."
        case ev.Parted():
            return f"{who} are no longer partners."
        case ev.Admitted():
            return f"{who} {'was let in' if event.status == 'entered' else _ENTRIES[event.status]}."
        case ev.CheckedIn():
            return f"{who} checked in."
        case ev.SeatTaken():
            return f"{who} was marked as seated ({logged.round_name})."
        case ev.Withdrawn():
            return f"{who} {'was withdrawn' if desk and not event.cause else _EXITS[event.cause]}."
        case ev.LeavingAfterSeason():
            return f"{who} will leave after this season."
        case ev.Substituted():
            new, old = named.person(event.player_id), named.person(event.old_player_id)
            return f"{new} was given their place." if new == old else f"{new} took the place of {old}."
        case ev.ByeGranted() if event.worth == "none":
            return f"{who} will play after all ({logged.round_name})."
        case ev.ByeGranted():
            worth = "half a win" if event.worth == "half" else "nothing"
            return f"{who} has a bye, worth {worth} ({logged.round_name})."
        case ev.ClaimRefused() if event.player_id == named.state.entrant(event.entrant).player_id:
            return f"{named.name(event.entrant)} asked to come back, and was refused."
        case ev.ClaimRefused():
            return f"A request for the place of {named.name(event.entrant)} was refused."
        case ev.EntrantPaused():
            return f"{who} was paused{_PAUSES.get(event.cause, '')}."
        case ev.EntrantResumed():
            return f"{who} gets tables again."
        case ev.TeamSet() if not event.team:
            return f"{who} {'was taken out of' if desk else 'left'} their team."
        case ev.TeamSet():
            return f"{who} {'was put in' if desk else 'joined'} {_team(named, logged.team)}."
        case ev.TeamRenamed() if not event.name:
            return "A team was removed."
        case ev.TeamRenamed():
            how = "renamed" if logged.team == event.team else "merged with another"
            return f"A team was {how}, and is now {_team(named, logged.team)}."
        case ev.PlayersMerged():
            return f"An earlier record of {named.person(event.player_id)} was merged into their present one."
        case ev.LinkReissued():
            return f"{named.name(event.entrant, logged.players[0], '')} was given a new personal link."
    return ""


def _of_tables(named: NamedState, logged: LoggedRecord) -> str:
    who, name = listed(_names(named, logged)), logged.round_name
    match event := logged.record.event:
        case ev.Forfeited():
            return f"{who} didn't come to table {event.table} ({name}), and forfeited."
        case ev.MatchRefused():
            return f"The match of {who} couldn't start. {event.cause}"
        case ev.TableDecided() | ev.TableRuled():
            return _result(named, logged, event)
        case ev.TableReplayed():
            why = "to settle the tie" if event.tie else "on a fresh deal"
            return f"{name}, table {event.table} ({who}) is played again, {why}."
        case ev.TablesReseated():
            return f"{name} was reseated, to follow the correction{f' and bring in {who}' if who else ''}."
        case ev.Paused() | ev.Resumed():
            what = f"{name}, table {event.table}" if event.table else "The event"
            return f"{what} was {'paused' if isinstance(event, ev.Paused) else 'resumed'}."
        case ev.TimeAdded():
            clocks = f"the clock of {who}" if who else f"every clock at table {event.table}"
            what = clocks if event.table else "the arena" if logged.in_arena else "the time cap"
            return f"{name}: {what} got {duration(event.ms)} more."
    return ""


def _result(named: NamedState, logged: LoggedRecord, event: ev.TableDecided | ev.TableRuled) -> str:
    outcome, names, where = event.outcome, _names(named, logged), f"{logged.round_name}, table {event.table}"
    seats = sorted(
        zip(outcome.ranks, names, map(remark, logged.outcomes), strict=True), key=lambda s: s[0] or 99
    )
    said = [f"{f'{rank}. ' if rank else ''}{name}{f' ({how})' if how else ''}" for rank, name, how in seats]
    text = f"{where} ({listed(names)}) is void." if outcome.void else f"{where}: {', '.join(said)}."
    agreed = event.agreed if isinstance(event, ev.TableRuled) else ()
    note = outcome.note or reports.who_agreed([names[logged.entrants.index(each)] for each in agreed])
    return " ".join(filter(None, (text, note, TIEBREAK_NOTES.get(logged.tiebreak_used))))


def _of_the_tournament(named: NamedState, logged: LoggedRecord) -> str:
    name, stage = logged.round_name, "Season" if named.state.settings.league else "Stage"
    match event := logged.record.event:
        case ev.SettingsChanged():
            return f"These settings were changed: {', '.join(event.changed)}."
        case ev.DirectorsSet():
            directors = listed([named.person(each) for each in event.directors])
            return f"The event is now directed by {directors}."
        case ev.SeriesSet():
            return f"The event was {'taken out of its' if event.removed else 'added to a'} series."
        case ev.Seeded():
            seeds = [named.person(each) for each in event.players if each in named.state.people]
            return f"The seeds follow the season table: {', '.join(seeds) or 'nobody'}."
        case ev.WebhookSet():
            return f"The webhook was {'set' if event.url else 'removed'}."
        case ev.RoundDrafted():
            return f"{name}: the changes made by hand to the pairings were {event.edits}."
        case ev.PairingsEdited():
            return f"{name}: the pairings were edited."
        case ev.TermsSet():
            return f"{name} will have {_terms(event.terms)}."
        case ev.RoundReleased() if logged.in_arena:
            return f"{name} began, and runs for {duration(ms_of(event.terms.time_cap_s))}."
        case ev.BellRung():
            return f"{name}: the bell rang. Matches still in play are played out, and don't count."
        case ev.RoundReleased():
            return f"{name} began, with {_terms(event.terms)}."
        case ev.RoundTakenBack():
            return f"{name} was taken back."
        case ev.CapWarned():
            return f"{name}: the time cap is near."
        case ev.TimerSet():
            done = {"start": "started", "pause": "paused", "reset": "reset"}[event.action]
            return (
                f"{name}: the timer was {done}{f', at {duration(event.length_ms)}' * bool(event.length_ms)}."
            )
        case ev.CapReached() if named.state.settings.in_person:
            return f"{name}: time is up."
        case ev.CapReached():
            return f"{name}: the time cap fell. Matches in play are ranked as they stand."
        case ev.RoundFinished():
            return f"{name} is finished."
        case ev.StageFinished():
            return f"{stage} {event.stage} is finished. {event.cause}".strip()
        case ev.StageDropped():
            return f"{stage} {event.stage} was dropped, as no game had been played in it."
        case ev.RoundsSet() if event.rounds == event.asked:
            return f"{event.stage_name} has enough players for its {event.asked} rounds again."
        case ev.RoundsSet():
            cut = f"is cut from {event.asked} rounds to {event.rounds}"
            return f"{event.stage_name} {cut}, as there are too few opponents for more."
        case ev.Interrupted():
            away = duration(event.ended_ms - event.began_ms)
            return f"The server was away for {away}, so deadlines were put back."
        case ev.Stalled():
            return f"The event is waiting. {event.cause}"
        case ev.Ended():
            return f"The event is {event.status}. {event.cause}".strip()
    plain = {
        ev.Created: "The event was created.",
        ev.CheckInOpened: "Check-in opened.",
        ev.Started: "The event started.",
        ev.EndOrdered: "The event was ended. It closes when its last results have waited out their delay.",
    }
    return plain[type(event)]


def _terms(terms: RoundTerms) -> str:
    parts = [f"a time cap of {duration(ms_of(terms.time_cap_s))}" if terms.time_cap_s else "no time cap"]
    parts += [f"a delay of {duration(ms_of(terms.delay_s))}"] if terms.delay_s else []
    parts += [f"{len(terms.casters)} caster{'s' * (len(terms.casters) > 1)}"] if terms.casters else []
    return listed(parts)
