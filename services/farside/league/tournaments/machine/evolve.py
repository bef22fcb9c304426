"""Folds stored records into the state, in place. Nothing is decided here."""

from farside.league.tournaments.machine import (
    arena_evolve,
    brackets,
    pairs,
    persons,
    posting,
    reporting,
    stages,
    tables,
    team_evolve,
)
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import Round
from farside.league.tournaments.machine.state import Effect, Entrant, LoggedRecord, State

_UNSEEN = (ev.MatchHeard, ev.Posted, ev.OrdersDone)
_UNLOGGED = (ev.MatchCounted, ev.MatchBegun, ev.TableFormed, ev.PlaceClaimed)
_OF_PARTNERS = (ev.PartnerAsked, ev.PartnerDeclined, ev.PartnerAbsent)
"""These aren't logged either, as they are between two players."""
_UNSETTLING = (
    ev.Entered,
    ev.Admitted,
    ev.Withdrawn,
    ev.Parted,
    ev.ByeGranted,
    ev.TableRuled,
    ev.TableReplayed,
    ev.RoundTakenBack,
    ev.RoundsSet,
    ev.SettingsChanged,
    ev.Ended,
)
_TOPICS: dict[type[ev.Event], str] = {
    ev.RoundReleased: "round_started",
    ev.RoundTakenBack: "round_taken_back",
    ev.TablesReseated: "round_started",
    ev.CapWarned: "time_warning",
    ev.TableDecided: "result",
    ev.TableRuled: "result",
    ev.TableDisputed: "dispute",
    ev.RoundFinished: "round_finished",
    ev.Ended: "event_ended",
}


def evolve(state: State | None, record: ev.Record) -> State:
    event = record.event
    if state is None:
        assert isinstance(event, ev.Created)
        state = State(
            event.event_id, event.settings, event.game, event.secret, (event.director,), record.at_ms
        )
    state.version, state.changed_ms = state.version + 1, record.at_ms
    if record.by:
        state.people.add(record.by)
    discarded, round_name = False, state.round_name(getattr(event, "round", len(state.rounds)))
    if _unsettles(state, event):
        discarded = state.draft is not None and not isinstance(event, ev.Ended)
        state.draft, state.stalled = None, ""
        state.only_scores_changed &= _changes_only_scores(state, event)
        state.draft_basis += 1
    persons.evolve(state, record)
    concerned = (
        pairs.evolve(state, record)
        or _evolve_entrants(state, record)
        or tables.evolve(state, record)
        or reporting.evolve(state, record)
    )
    _evolve_tournament(state, record)
    concerned = arena_evolve.evolve(state, record, concerned)
    concerned = team_evolve.evolve(state, record, concerned)
    _evolve_claims(state, record)
    if record.request:
        # An order's entrants are matched with its links, one for one.
        once = () if isinstance(event, ev.TeamSet) else concerned
        state.requests[record.request] = state.requests.get(record.request, ()) + once
    logged_before = len(state.log)
    if not isinstance(event, _UNSEEN):
        state.revision += 1
        if _is_logged(record):
            state.log.append(_logged(state, LoggedRecord(record, round_name, concerned, (), discarded)))
    posting.evolve(state, record, logged_before)
    if state.webhook[0] and not state.channel.service and (topic := _TOPICS.get(type(event))):
        about = getattr(event, "round", 0), getattr(event, "table", 0)
        state.add_effect(Effect("announce", "", topic=topic, round=about[0], table=about[1]))
    return state


def _changes_only_scores(state: State, event: ev.Event) -> bool:
    if not isinstance(event, ev.TableRuled):
        return False
    old, new = state.round(event.round).table(event.table).outcome, event.outcome
    return old is not None and (old.ranks, old.void) == (new.ranks, new.void)


def _is_logged(record: ev.Record) -> bool:
    match event := record.event:
        case ev.SeatTaken():
            return record.desk
        case ev.RoundDrafted():
            return bool(event.edits)
        case ev.SeriesSet():
            return event.given is None and not event.renamed
        case ev.EntrantPaused() | ev.EntrantResumed():
            return record.desk or not record.by
        case ev.Entered():
            return event.status != "filler"
    return not isinstance(event, _UNLOGGED + _OF_PARTNERS)


def _logged(state: State, logged: LoggedRecord) -> LoggedRecord:
    """With what later records may change."""
    event = logged.record.event
    if isinstance(event, ev.RoundReleased | ev.TimeAdded):
        logged = logged._replace(in_arena=bool(state.rounds[-1].arena))
    if state.settings.pairs:
        seconds = (state.members(state.entrant(each))[1:] for each in logged.entrants)
        logged = logged._replace(partners=tuple(each[0].player_id if each else "" for each in seconds))
    if isinstance(event, ev.ResultReported | ev.ReportWithdrawn):
        seated = state.round(event.round).table(event.table).players
        return logged._replace(players=tuple(seated[each] for each in logged.entrants))
    if isinstance(event, ev.TeamSet | ev.TeamRenamed):
        name = event.team if isinstance(event, ev.TeamSet) else event.name
        logged = logged._replace(team=state.teams.find(name) or 0)
    if not isinstance(event, ev.TableDecided | ev.TableRuled):
        return logged._replace(players=tuple(state.entrant(each).player_id for each in logged.entrants))
    played = state.round(event.round)
    table = played.table(event.table)
    settles = event.follows or isinstance(event, ev.TableDecided)
    return logged._replace(
        players=tuple(table.players[each] for each in logged.entrants),
        outcomes=table.outcomes,
        tiebreak_used=brackets.tiebreak_used(state.stage(played.stage), table) if settles else "",
    )


def _unsettles(state: State, event: ev.Event) -> bool:
    """Whether the next round might now be paired otherwise."""
    match event:
        case ev.Entered() | ev.Admitted() if event.status == "next_season":
            return state.running_stage is None
        case ev.Entered() | ev.Admitted() if event.status == "waiting":
            return False
        case ev.ByeGranted():
            return event.round == len(state.rounds) + 1
        case ev.Entered() | ev.Admitted() if event.status == pairs.UNPAIRED:
            return bool(state.stalled)
        case ev.CheckedIn() | ev.PartnerAsked():
            return bool(state.stalled)
        case ev.TeamSet():
            return state.settings.keeps_mates_apart and state.entrant(event.entrant).status != "waiting"
        case ev.TeamRenamed():
            is_merged = not event.name or state.teams.find(event.name) not in (None, event.team)
            return state.settings.keeps_mates_apart and is_merged
        case ev.SettingsChanged() if event.settings.keeps_mates_apart != state.settings.keeps_mates_apart:
            return True
        case ev.TableDecided():
            # An arena's match may have ended before the bell, and be heard of only after it.
            return state.round(event.round).finished and not event.outcome.void
        case ev.LeavingAfterSeason():
            return state.running_stage is None
        case ev.SettingsChanged():
            return bool(state.stalled) or bool({"stages", "league"} & set(event.changed))
    return isinstance(event, _UNSETTLING)


def _evolve_entrants(state: State, record: ev.Record) -> tuple[int, ...]:
    """Gives the entrant whom the record concerns, if it is about one."""
    match event := record.event:
        case ev.Entered():
            as_entered = event.player_id, event.status, event.rating, event.vouched, event.checked_in
            entrant = Entrant(len(state.entrants) + 1, *as_entered, queued=state.revision)
            state.entrants.append(entrant)
            _index(state, entrant)
            _join_late(state, entrant, event.group)
        case ev.Admitted():
            entrant = state.entrant(event.entrant)
            left_by_choice = entrant.status == "withdrawn" and not (entrant.barred or entrant.no_shows)
            entrant.status, entrant.queued = event.status, state.revision
            entrant.no_shows, entrant.leaving = 0, False
            entrant.checked_in |= record.desk and not event.partner
            if entrant.disqualified:
                stages.disqualify(state, entrant, undo=True)
            if event.rejoins:
                stages.rejoin(state, entrant)
            # Someone who left by choice and was put back by a director hasn't asked to be spoken for.
            entrant.vouched = record.by == entrant.player_id or (entrant.vouched and not left_by_choice)
            _join_late(state, entrant, event.group)
        case ev.CheckedIn():
            entrant = state.entrant(event.entrant)
            entrant.checked_in = True
        case ev.Withdrawn():
            entrant = state.entrant(event.entrant)
            if entrant.is_in:
                entrant.left_at = state.revision
            entrant.status = "absent" if event.cause == "absent" else "withdrawn"
            entrant.checked_in, entrant.barred = False, record.desk and event.cause in ("", "disqualified")
            if event.cause == "disqualified":
                stages.disqualify(state, entrant)
            tables.resign(state, entrant, "disqualified" if entrant.disqualified else "withdrawn")
            if (stage := state.running_stage) and stage.is_knockout:
                stage.left.add(entrant.number)
                stage.rankings.clear()
        case ev.LeavingAfterSeason():
            entrant = state.entrant(event.entrant)
            entrant.leaving = True
        case ev.Substituted():
            entrant = state.entrant(event.entrant)
            state.by_player.pop(entrant.player_id, None)
            entrant.player_id, entrant.vouched, entrant.no_shows = event.player_id, event.vouched, 0
            state.replaced.add(event.old_player_id)
            _index(state, entrant)
            tables.substitute(state, entrant)
        case ev.ByeGranted():
            entrant = state.entrant(event.entrant)
            entrant.byes[event.round] = event.worth
            if event.worth == "none":
                del entrant.byes[event.round]
        case ev.LinkReissued():
            entrant = state.entrant(event.entrant)
        case _:
            return ()
    return (entrant.number,)


def _evolve_claims(state: State, record: ev.Record) -> None:
    match event := record.event:
        case ev.Entered() | ev.Substituted():
            if record.desk and event.vouched and event.player_id not in state.claims:
                state.invited.add(event.player_id)
            state.claims.pop(event.player_id, None)
        case ev.Admitted():
            player_id = state.entrant(event.entrant).player_id
            state.claims.pop(player_id, None)
            state.refused_claims.pop(player_id, None)
        case ev.PlaceClaimed():
            state.claims[event.player_id] = event
        case ev.ClaimRefused():
            del state.claims[event.player_id]
            state.refused_claims[event.player_id] = event.entrant


def _index(state: State, entrant: Entrant) -> None:
    state.people.add(entrant.player_id)
    if not entrant.is_hosted_bot:
        state.by_player[entrant.player_id] = entrant


def _join_late(state: State, entrant: Entrant, group: int) -> None:
    if group:
        state.stages[-1].groups[group - 1].append(entrant.number)
        state.stages[-1].rankings.clear()


def _evolve_tournament(state: State, record: ev.Record) -> None:
    now = record.at_ms
    match event := record.event:
        case ev.SettingsChanged():
            state.settings, state.game = event.settings, event.game
            state.check_in_open &= not {"check_in", "check_in_s", "starts_ms"} & set(event.changed)
        case ev.DirectorsSet():
            state.directors = event.directors
            state.people.update(event.directors)
        case ev.CheckInOpened():
            state.check_in_open = True
        case ev.WebhookSet():
            state.webhook = (event.url, event.secret)
        case ev.SeriesSet():
            state.series = event
        case ev.Seeded():
            state.passed_over = event.passed_over
            state.seeded, seeds = event.players, {each: seed for seed, each in enumerate(event.players, 1)}
            for entrant in state.entrants:
                entrant.seed = seeds.get(entrant.player_id, entrant.seed)
        case ev.Started():
            state.status, state.next_ms, state.stalled = "running", now, ""
            state.check_in_open = False
        case ev.Stalled():
            state.stalled = event.cause
        case ev.RoundDrafted():
            state.draft = Round(event.round, len(state.stages) + bool(event.opens), event.name, event.opens)
            state.draft.seat(event.pairings)
            state.draft.forfeits_lose, state.only_scores_changed = event.forfeits_lose, True
            if event.edits != "kept":
                state.drafted, state.draft_edit = event, None
        case ev.PairingsEdited():
            assert state.draft
            state.draft_edit = event
            state.draft.opens = event.opens
            state.draft.seat(event.pairings)
        case ev.TermsSet():
            state.terms[event.round] = event.terms
        case ev.RoundReleased():
            stages.release(state, event, now)
        case ev.RoundTakenBack():
            stages.take_back(state, record.by)
        case ev.RoundsSet():
            state.stages[-1].planned_rounds = state.stages[-1].rounds_logged = event.rounds
        case ev.CapWarned():
            state.round(event.round).warned = True
        case ev.RoundFinished():
            stages.finish_round(state, now)
        case ev.StageFinished():
            stages.finish(state, now)
        case ev.StageDropped():
            stages.drop(state, record.by)
        case ev.EndOrdered():
            state.ended_early, state.paused_ms = True, 0
        case ev.Ended():
            state.status, state.paused_ms = event.status, 0
            state.ended_early |= record.desk
            # A match for third place that was still to come leaves that place shared.
            for stage in state.stages[-1:]:
                stage.rankings.clear()
            state.check_in_open = False
        case ev.OrdersDone():
            for number in event.orders:
                if (effect := state.effects.pop(number, None)) and effect.kind == "create":
                    match = state.matches[effect.match_id]
                    match.created = True
                    if running := state.running_round:
                        arena_evolve.call(state, running, match.entrants)
                    state.revision += 1
