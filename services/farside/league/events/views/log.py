"""The event's log, in sentences."""

import re

from farside.league.events.machine import facts as f
from farside.league.events.machine.brackets import WAYS_OUT
from farside.league.events.machine.settings import Terms, ms_of
from farside.league.events.machine.state import Logged
from farside.league.events.views.names import Named, duration, listed
from farside.league.events.views.rounds import remark
from farside.v1 import event_types_pb2 as pb
from farside.v1.events_pb2 import GetEventLogResponse

_ENTRIES = {
    "entered": "entered",
    "waiting": "joined the waiting list",
    "next_season": "entered for next season",
}
_EXITS = {
    "": "withdrew",
    "absent": "hadn't checked in, and was left out",
    "no_show": "was withdrawn for not showing up",
    "disqualified": "was disqualified",
}


def log_page(named: Named, before: int, limit: int, *, desk: bool) -> GetEventLogResponse:
    log, page = named.state.log, GetEventLogResponse()
    for number in range(min(before - 1, len(log)) if before > 0 else len(log), 0, -1):
        logged = log[number - 1]
        if desk and not logged.record.desk:
            continue
        if len(page.entries) == limit:
            page.next_before = number + 1
            break
        record, text = logged.record, _sentence(named, logged)
        page.entries.append(
            pb.LogEntry(
                number=number,
                at_ms=record.at_ms,
                kind=re.sub("(?<=.)([A-Z])", r"_\1", type(record.fact).__name__).lower(),
                text=f"{text} The next round was paired afresh." if logged.discarded_draft else text,
                by=named.player(record.by) if record.by else None,
                reason=record.why,
            )
        )
    return page


def _sentence(named: Named, logged: Logged) -> str:
    return _of_entrants(named, logged) or _of_tables(named, logged) or _of_the_event(named, logged)


def _names(named: Named, logged: Logged) -> list[str]:
    return list(map(named.name, logged.entrants, logged.players))


def _of_entrants(named: Named, logged: Logged) -> str:
    who, desk = listed(_names(named, logged)), logged.record.desk
    match fact := logged.record.fact:
        case f.Entered():
            return f"{named.person(fact.player_id)} {_ENTRIES[fact.status]}{' late' if fact.group else ''}."
        case f.Admitted():
            return f"{who} {'was let in' if fact.status == 'entered' else _ENTRIES[fact.status]}."
        case f.CheckedIn():
            return f"{who} checked in."
        case f.SeatTaken():
            return f"{who} was marked as seated ({logged.round_name})."
        case f.Withdrawn():
            return f"{who} {'was withdrawn' if desk and not fact.cause else _EXITS[fact.cause]}."
        case f.LeavingAfterSeason():
            return f"{who} will leave after this season."
        case f.Substituted():
            new, old = named.person(fact.player_id), named.person(fact.old_player_id)
            return f"{new} took the place of {old}."
        case f.ByeGranted() if fact.worth == "none":
            return f"{who} will play after all ({logged.round_name})."
        case f.ByeGranted():
            worth = "half a win" if fact.worth == "half" else "nothing"
            return f"{who} has a bye, worth {worth} ({logged.round_name})."
        case f.ClaimRefused():
            return f"A request for the place of {named.name(fact.entrant)} was refused."
        case f.LinkReissued():
            return f"{who} was given a new personal link."
    return ""


def _of_tables(named: Named, logged: Logged) -> str:
    who, name = listed(_names(named, logged)), logged.round_name
    match fact := logged.record.fact:
        case f.Forfeited():
            return f"{who} didn't come to table {fact.table} ({name}), and forfeited."
        case f.MatchRefused():
            return f"The match of {who} couldn't start. {fact.cause}"
        case f.TableDecided() | f.TableRuled():
            return _result(named, logged, fact)
        case f.TableReplayed():
            why = "to settle the tie" if fact.tie else "on a fresh deal"
            return f"{name}, table {fact.table} ({who}) is played again, {why}."
        case f.TablesReseated():
            return f"{name} was reseated, to follow the correction{f' and bring in {who}' if who else ''}."
        case f.Paused() | f.Resumed():
            what = f"{name}, table {fact.table}" if fact.table else "The event"
            return f"{what} was {'paused' if isinstance(fact, f.Paused) else 'resumed'}."
        case f.TimeAdded():
            clocks = f"the clock of {who}" if who else f"every clock at table {fact.table}"
            what = clocks if fact.table else "the time cap"
            return f"{name}: {what} got {duration(fact.ms)} more."
    return ""


def _result(named: Named, logged: Logged, fact: f.TableDecided | f.TableRuled) -> str:
    outcome, names, where = fact.outcome, _names(named, logged), f"{logged.round_name}, table {fact.table}"
    seats = sorted(
        zip(outcome.ranks, names, map(remark, logged.outcomes), strict=True), key=lambda s: s[0] or 99
    )
    said = [f"{f'{rank}. ' if rank else ''}{name}{f' ({how})' if how else ''}" for rank, name, how in seats]
    text = f"{where} ({listed(names)}) is void." if outcome.void else f"{where}: {', '.join(said)}."
    return " ".join(filter(None, (text, outcome.note, WAYS_OUT.get(logged.way_out))))


def _of_the_event(named: Named, logged: Logged) -> str:
    name, stage = logged.round_name, "Season" if named.state.settings.league else "Stage"
    match fact := logged.record.fact:
        case f.SettingsChanged():
            return f"These settings were changed: {', '.join(fact.changed)}."
        case f.DirectorsSet():
            directors = listed([named.person(each) for each in fact.directors])
            return f"The event is now directed by {directors}."
        case f.WebhookSet():
            return f"The webhook was {'set' if fact.url else 'removed'}."
        case f.RoundDrafted():
            return f"{name}: the changes made by hand to the pairings were {fact.edits}."
        case f.PairingsEdited():
            return f"{name}: the pairings were edited."
        case f.TermsSet():
            return f"{name} will have {_terms(fact.terms)}."
        case f.RoundReleased():
            return f"{name} began, with {_terms(fact.terms)}."
        case f.RoundTakenBack():
            return f"{name} was taken back."
        case f.CapWarned():
            return f"{name}: the time cap is near."
        case f.CapReached():
            return f"{name}: the time cap fell. Matches in play are ranked as they stand."
        case f.RoundFinished():
            return f"{name} is finished."
        case f.StageFinished():
            return f"{stage} {fact.stage} is finished. {fact.cause}".strip()
        case f.StageDropped():
            return f"{stage} {fact.stage} was dropped, as no game had been played in it."
        case f.RoundsSet() if fact.rounds == fact.asked:
            return f"{fact.stage_name} has enough players for its {fact.asked} rounds again."
        case f.RoundsSet():
            cut = f"is cut from {fact.asked} rounds to {fact.rounds}"
            return f"{fact.stage_name} {cut}, as there are too few opponents for more."
        case f.Interrupted():
            away = duration(fact.ended_ms - fact.began_ms)
            return f"The server was away for {away}, so deadlines were put back."
        case f.Stalled():
            return f"The event is waiting. {fact.cause}"
        case f.Ended():
            return f"The event is {fact.status}. {fact.cause}".strip()
    plain = {
        f.Created: "The event was created.",
        f.CheckInOpened: "Check-in opened.",
        f.Started: "The event started.",
        f.EndOrdered: "The event was ended. It closes when its last results have waited out their delay.",
    }
    return plain[type(fact)]


def _terms(terms: Terms) -> str:
    parts = [f"a time cap of {duration(ms_of(terms.time_cap_s))}" if terms.time_cap_s else "no time cap"]
    parts += [f"a delay of {duration(ms_of(terms.delay_s))}"] if terms.delay_s else []
    parts += [f"{len(terms.casters)} caster{'s' * (len(terms.casters) > 1)}"] if terms.casters else []
    return listed(parts)
