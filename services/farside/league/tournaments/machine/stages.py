"""The part of `evolve` in which rounds and stages begin and end."""

from farside.league.tournaments.machine import brackets, calendar, tables
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.round_state import Occupant, Stage
from farside.league.tournaments.machine.settings import DAY_MS, ms_of
from farside.league.tournaments.machine.state import Entrant, State
from farside.outcomes.facts import RulingKind


def release(state: State, event: ev.RoundReleased, now: int) -> None:
    released, settings = state.draft, state.settings
    assert released
    state.next_ms = calendar.fixture_ms(state, now) if settings.league else 0
    state.fixture_anchor = calendar.anchor(state, now)
    if state.rounds and state.stages[-1].is_knockout:
        for table in state.rounds[-1].tables:
            table.bracket_result = brackets.result_of(state.stages[-1], table)
            if table.bracket_result and not released.forfeits_lose:
                table.bracket_result = table.bracket_result._replace(forfeited=frozenset())
        state.stages[-1].rankings.clear()
    if opening := released.opens:
        plan = settings.plan(released.stage)
        assert plan
        groups = [list(group) for group in opening.groups]
        is_boxed = bool(settings.boxed_game)
        state.stages.append(
            Stage(released.stage, plan, groups, opening.rounds, now, opening.schedule, is_boxed=is_boxed)
        )
        for entrant in (state.entrant(number) for group in groups for number in group):
            entrant.status, entrant.holiday_spent_ms = "entered", 0
    released.terms, released.released_ms, released.serial = event.terms, now, state.revision
    released.seated_at = state.revision
    released.ends_ms = now + ms_of(event.terms.time_cap_s) if event.terms.time_cap_s else 0
    if settings.league and event.terms.time_cap_s == settings.league.fixture_days * DAY_MS / 1000:
        # The usual cap is the next fixture's date.
        released.ends_ms = state.next_ms
    if settings.manual_timer and released.ends_ms and not state.stages[-1].format.continuous:
        released.ends_ms, released.held_ms, released.timer_waits = 0, released.ends_ms - now, True
    for table in released.tables:
        table.seat_by_ms = now + ms_of(settings.no_show_s)
        tables.seat_players(state, table)
    state.rounds.append(released)
    state.stages[-1].rounds.append(released)
    state.stages[-1].rankings.pop(True, None)
    state.draft, state.draft_edit, state.awaits_director = None, None, False
    state.draft_basis += 1


def take_back(state: State, by: str) -> None:
    _remove_round(state, by, "taken_back")
    for table in state.rounds[-1].tables if state.rounds else ():
        table.bracket_result = None
    for stage in state.stages[-1:]:
        stage.rankings.clear()
    state.awaits_director, state.next_ms = True, 0


def drop(state: State, by: str) -> None:
    for _ in range(len(state.stages[-1].rounds)):
        _remove_round(state, by, "event_ended")


def finish_round(state: State, now: int) -> None:
    finished, league = state.rounds[-1], state.settings.league
    finished.finished = True
    state.stages[-1].rankings.clear()
    state.draft_basis += 1
    tables.open_deals(state, finished)
    after_break = now + ms_of(state.settings.break_s)
    state.next_ms = max(state.next_ms, after_break) if league and not league.early else after_break


def finish(state: State, now: int) -> None:
    """Fixes who holds each entrant's place in the stage: the last player who played a game for it."""
    stage = state.stages[-1]
    stage.finished_ms = now
    for number in (number for group in stage.groups for number in group):
        entrant = state.entrant(number)
        stage.occupants[number] = Occupant(last_player(stage, number) or entrant.player_id, entrant.status)
    state.draft_basis += 1
    if league := state.settings.league:
        state.next_ms = calendar.days_after(state.settings, now, league.break_days)


def occupant(state: State, stage: Stage, number: int) -> Occupant:
    """Who has a place in a stage. A substitute takes over only one that is still being played for."""
    entrant = state.entrant(number)
    if stage.finished_ms:
        return stage.occupants[number]
    is_out = stage.is_knockout and ranking(state, stage).by_entrant[number].knocked_out
    return Occupant((is_out and last_player(stage, number)) or entrant.player_id, entrant.status)


def second_player(state: State, stage: Stage | None, number: int) -> str:
    """Of a pair: as `occupant` gives the first. Empty for anyone else."""
    members = state.members(state.entrant(number))
    if len(members) < 2 or members[0].number != number:
        return ""
    is_past = stage and stage.finished_ms
    tables = (
        [each.table_of[number] for each in stage.rounds if number in each.table_of]
        if stage and is_past
        else []
    )
    played = [table for table in tables if table.has_play] or tables
    return played[-1].players[members[1].number] if played else members[1].player_id


def last_player(stage: Stage, entrant: int) -> str:
    """The last who played a game for an entrant in a stage, or failing that the last who had a table."""
    sat = [played for played in reversed(stage.rounds) if entrant in played.table_of]
    fallback = sat[0].table_of[entrant].players[entrant] if sat else ""
    return next(filter(None, (played.player_who_played(entrant) for played in sat)), fallback)


def disqualify(state: State, entrant: Entrant, *, undo: bool = False) -> None:
    """It takes their place in the last stage that they were in, but not in a league's earlier seasons."""
    entrant.disqualified = not undo
    number, stage = entrant.number, state.last_stage_of(entrant.number)
    if stage is None or (state.settings.league and stage is not state.stages[-1]):
        return
    if undo:
        stage.disqualified.discard(number)
    elif not stage.finished_ms or stage.occupants[number].player_id == entrant.player_id:
        stage.disqualified.add(number)
    stage.rankings.clear()


def rejoin(state: State, entrant: Entrant) -> None:
    """A knockout that ended for want of them goes on."""
    stage, number = state.stages[-1], entrant.number
    stage.left.discard(number)
    stage.rankings.clear()
    if not stage.finished_ms:
        return
    stage.occupants[number] = stage.occupants[number]._replace(status=entrant.status)
    rounds = [played.tables for played in stage.rounds]
    if stage.is_knockout and not (state.ended_early or brackets.bracket(state, stage, rounds).finished):
        tables.reopen_stage(state)


def _remove_round(state: State, by: str, why: RulingKind) -> None:
    taken = state.rounds[-1]
    for table in taken.tables:
        tables.set_aside(state, taken, table, by, why)
        for entrant in map(state.entrant, table.forfeited):
            entrant.no_shows = max(0, entrant.no_shows - 1)
    tables.open_deals(state, taken)
    state.rounds.pop()
    state.stages[-1].rounds.pop()
    if taken.opens:
        gone = state.stages.pop()
        # In a tournament, the stage before must not hand them the title back.
        for number in () if state.settings.league else gone.disqualified:
            disqualify(state, state.entrant(number))
