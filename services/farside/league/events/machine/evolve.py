"""Folds stored records into the state, in place. Nothing is decided here."""

from farside.league.events.machine import brackets, stages, tables
from farside.league.events.machine import facts as f
from farside.league.events.machine.state import Entrant, Logged, Order, Round, State

_UNSEEN = (f.MatchHeard, f.OrdersDone)
_UNLOGGED = (f.MatchCounted, f.MatchBegun, f.PlaceClaimed)
_UNSETTLING = (
    f.Entered,
    f.Admitted,
    f.Withdrawn,
    f.ByeGranted,
    f.TableRuled,
    f.TableReplayed,
    f.RoundTakenBack,
    f.RoundsSet,
    f.SettingsChanged,
    f.Ended,
)
_TOPICS: dict[type[f.Fact], str] = {
    f.RoundReleased: "round_started",
    f.RoundTakenBack: "round_taken_back",
    f.TablesReseated: "round_started",
    f.CapWarned: "time_warning",
    f.TableDecided: "result",
    f.TableRuled: "result",
    f.RoundFinished: "round_finished",
    f.Ended: "event_ended",
}


def evolve(state: State | None, record: f.Record) -> State:
    fact = record.fact
    if state is None:
        assert isinstance(fact, f.Created)
        state = State(fact.event_id, fact.settings, fact.game, fact.secret, (fact.director,), record.at_ms)
    state.version += 1
    if record.by:
        state.people.add(record.by)
    discarded, round_name = False, state.round_name(getattr(fact, "round", len(state.rounds)))
    if _unsettles(state, fact):
        discarded = state.draft is not None and not isinstance(fact, f.Ended)
        state.draft, state.stalled = None, ""
        state.only_scores_changed &= _changes_only_scores(state, fact)
        state.draft_basis += 1
    concerned = _evolve_entrants(state, record) or tables.evolve(state, record)
    _evolve_event(state, record)
    _evolve_claims(state, record)
    if record.request:
        state.requests[record.request] = state.requests.get(record.request, ()) + concerned
    if not isinstance(fact, _UNSEEN):
        state.revision += 1
        if _is_logged(record):
            state.log.append(_logged(state, Logged(record, round_name, concerned, (), discarded)))
    if state.webhook[0] and (topic := _TOPICS.get(type(fact))):
        about = getattr(fact, "round", 0), getattr(fact, "table", 0)
        state.give(Order("announce", "", topic=topic, round=about[0], table=about[1]))
    return state


def _changes_only_scores(state: State, fact: f.Fact) -> bool:
    if not isinstance(fact, f.TableRuled):
        return False
    old, new = state.round(fact.round).table(fact.table).outcome, fact.outcome
    return old is not None and (old.ranks, old.void) == (new.ranks, new.void)


def _is_logged(record: f.Record) -> bool:
    match fact := record.fact:
        case f.SeatTaken():
            return record.desk
        case f.RoundDrafted():
            return bool(fact.edits)
    return not isinstance(fact, _UNLOGGED)


def _logged(state: State, logged: Logged) -> Logged:
    """With what later records may change."""
    fact = logged.record.fact
    if not isinstance(fact, f.TableDecided | f.TableRuled):
        return logged._replace(players=tuple(state.entrant(each).player_id for each in logged.entrants))
    played = state.round(fact.round)
    table = played.table(fact.table)
    settles = fact.follows or isinstance(fact, f.TableDecided)
    return logged._replace(
        players=tuple(table.players[each] for each in logged.entrants),
        outcomes=table.outcomes,
        way_out=brackets.way_out(state.stage(played.stage), table) if settles else "",
    )


def _unsettles(state: State, fact: f.Fact) -> bool:
    """Whether the next round might now be paired otherwise."""
    match fact:
        case f.Entered() | f.Admitted() if fact.status == "next_season":
            return state.running_stage is None
        case f.Entered() | f.Admitted() if fact.status == "waiting":
            return False
        case f.ByeGranted():
            return fact.round == len(state.rounds) + 1
        case f.CheckedIn():
            return bool(state.stalled)
        case f.LeavingAfterSeason():
            return state.running_stage is None
        case f.SettingsChanged():
            return bool(state.stalled) or bool({"stages", "league"} & set(fact.changed))
    return isinstance(fact, _UNSETTLING)


def _evolve_entrants(state: State, record: f.Record) -> tuple[int, ...]:
    """Gives the entrant whom the record concerns, if it is about one."""
    match fact := record.fact:
        case f.Entered():
            number = len(state.entrants) + 1
            entrant = Entrant(
                number,
                fact.player_id,
                fact.status,
                fact.rating,
                fact.vouched,
                fact.checked_in,
                state.revision,
            )
            state.entrants.append(entrant)
            _index(state, entrant)
            _join_late(state, entrant, fact.group)
        case f.Admitted():
            entrant = state.entrant(fact.entrant)
            left_by_choice = entrant.status == "withdrawn" and not (entrant.barred or entrant.no_shows)
            entrant.status, entrant.queued = fact.status, state.revision
            entrant.no_shows, entrant.leaving = 0, False
            entrant.checked_in |= record.desk
            if entrant.disqualified:
                stages.disqualify(state, entrant, undo=True)
            # Someone who left by choice and was put back by a director hasn't asked to be spoken for.
            entrant.vouched = record.by == entrant.player_id or (entrant.vouched and not left_by_choice)
            _join_late(state, entrant, fact.group)
        case f.CheckedIn():
            entrant = state.entrant(fact.entrant)
            entrant.checked_in = True
        case f.Withdrawn():
            entrant = state.entrant(fact.entrant)
            entrant.status = "absent" if fact.cause == "absent" else "withdrawn"
            entrant.checked_in, entrant.barred = False, record.desk and fact.cause in ("", "disqualified")
            if fact.cause == "disqualified":
                stages.disqualify(state, entrant)
            tables.resign(state, entrant, "disqualified" if entrant.disqualified else "withdrawn")
            if (stage := state.running_stage) and stage.is_knockout:
                stage.left.add(entrant.number)
                stage.rankings.clear()
        case f.LeavingAfterSeason():
            entrant = state.entrant(fact.entrant)
            entrant.leaving = True
        case f.Substituted():
            entrant = state.entrant(fact.entrant)
            state.by_player.pop(entrant.player_id, None)
            entrant.player_id, entrant.vouched, entrant.no_shows = fact.player_id, fact.vouched, 0
            state.replaced.add(fact.old_player_id)
            _index(state, entrant)
            tables.substitute(state, entrant)
        case f.ByeGranted():
            entrant = state.entrant(fact.entrant)
            entrant.byes[fact.round] = fact.worth
            if fact.worth == "none":
                del entrant.byes[fact.round]
        case f.LinkReissued():
            entrant = state.entrant(fact.entrant)
        case _:
            return ()
    return (entrant.number,)


def _evolve_claims(state: State, record: f.Record) -> None:
    match fact := record.fact:
        case f.Entered() | f.Substituted():
            if record.desk and fact.vouched and fact.player_id not in state.claims:
                state.invited.add(fact.player_id)
            state.claims.pop(fact.player_id, None)
        case f.PlaceClaimed():
            state.claims[fact.player_id] = fact
        case f.ClaimRefused():
            del state.claims[fact.player_id]
            state.refused_claims[fact.player_id] = fact.entrant


def _index(state: State, entrant: Entrant) -> None:
    state.people.add(entrant.player_id)
    if not entrant.is_hosted_bot:
        state.by_player[entrant.player_id] = entrant


def _join_late(state: State, entrant: Entrant, group: int) -> None:
    if group:
        state.stages[-1].groups[group - 1].append(entrant.number)
        state.stages[-1].rankings.clear()


def _evolve_event(state: State, record: f.Record) -> None:
    now = record.at_ms
    match fact := record.fact:
        case f.SettingsChanged():
            state.settings, state.game = fact.settings, fact.game
            state.check_in_open &= not {"check_in", "check_in_s", "starts_ms"} & set(fact.changed)
        case f.DirectorsSet():
            state.directors = fact.directors
            state.people.update(fact.directors)
        case f.CheckInOpened():
            state.check_in_open = True
        case f.WebhookSet():
            state.webhook = (fact.url, fact.secret)
        case f.Started():
            state.status, state.next_ms, state.stalled = "running", now, ""
            state.check_in_open = False
        case f.Stalled():
            state.stalled = fact.cause
        case f.RoundDrafted():
            state.draft = Round(fact.round, len(state.stages) + bool(fact.opens), fact.name, fact.opens)
            state.draft.seat(fact.pairings)
            state.draft.forfeits_lose, state.only_scores_changed = fact.forfeits_lose, True
            if fact.edits != "kept":
                state.drafted, state.draft_edit = fact, None
        case f.PairingsEdited():
            assert state.draft
            state.draft_edit = fact
            state.draft.opens = fact.opens
            state.draft.seat(fact.pairings)
        case f.TermsSet():
            state.terms[fact.round] = fact.terms
        case f.RoundReleased():
            stages.release(state, fact, now)
        case f.RoundTakenBack():
            stages.take_back(state, record.by)
        case f.RoundsSet():
            state.stages[-1].planned_rounds = state.stages[-1].rounds_logged = fact.rounds
        case f.CapWarned():
            state.round(fact.round).warned = True
        case f.RoundFinished():
            stages.finish_round(state, now)
        case f.StageFinished():
            stages.finish(state, now)
        case f.StageDropped():
            stages.drop(state, record.by)
        case f.EndOrdered():
            state.ended_early, state.paused_ms = True, 0
        case f.Ended():
            state.status, state.paused_ms = fact.status, 0
            state.ended_early |= record.desk
            state.check_in_open = False
        case f.OrdersDone():
            for number in fact.orders:
                if (order := state.orders.pop(number, None)) and order.kind == "create":
                    state.legs[order.match_id].created = True
                    state.revision += 1
