"""What a tournament does by itself. Store what `tick` gives, and call it again until it gives nothing."""

from collections.abc import Iterator

from msgspec.structs import replace

from farside.league.tournaments.formats import format_of
from farside.league.tournaments.machine import arena, drafting, ending, pairs, scoring
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import Round, RoundTable, TableMatch
from farside.league.tournaments.machine.settings import DAY_MS, RoundTerms, ms_of
from farside.league.tournaments.machine.state import State
from farside.outcomes.facts import PARTNER_LEFT
from farside.outcomes.sides import seats_by_side

TIE_REPLAYS_MAX = 3
USUAL_WARNING_SHARE = 0.1
CHECK_IN_GRACE_MS = 120_000
_TOO_LATE = "The time cap fell before it began."


def tick(state: State, now: int) -> list[ev.Event]:
    if (running := state.running_round) and running.arena and not state.ended_early:
        return _run_arena(state, running, now)
    if (late := arena.results(state)) or state.is_over:
        return late
    if state.ended_early:
        return _count(state, state.rounds[-1], now) or ending.wind_up(state)
    if events := _admit(state) or _set_rounds(state):
        return events
    if state.status == "registration":
        if state.settings.check_in and not state.check_in_open and now >= _check_in_ms(state):
            return [ev.CheckInOpened()]
        due = 0 < start_ms(state) <= now and not state.stalled
        return _start_on_time(state) if due else []
    if running:
        return _count(state, running, now) or _play(state, running, now) or _close(state, running, now)
    if state.running_stage is None and (leavers := [e for e in state.entrants if e.leaving and e.is_in]):
        return [ev.Withdrawn(entrant.number) for entrant in leavers]
    if state.draft and releases_itself(state) and now >= max(state.next_ms, arena.holds_draft_until(state)):
        return [release(state)]
    return []


def wake_ms(state: State, now: int) -> int | None:
    """The next time at which `tick` might give something, if nothing else happens."""
    times = [state.settings.starts_ms, _check_in_ms(state), state.next_ms, *arena.wake_times(state)]
    if running := state.running_round:
        times += [running.ends_ms, _warning_ms(running)]
        for table in running.open_tables:
            match = table.live_match
            times.append(match.heard.public_ms if match and match.heard else table.seat_by_ms)
    return None if state.is_over else min((time for time in times if time > now), default=None)


def hear(state: State, heard: ev.MatchHeard) -> list[ev.Event]:
    """Records a match's result, unless it has one already or a director has ruled on it."""
    match = state.matches.get(heard.match_id)
    return [_by_entrant(heard, match)] if match and match.is_live and not match.heard else []


def _by_entrant(heard: ev.MatchHeard, match: TableMatch) -> ev.MatchHeard:
    """A pair has the outcome of whichever of them left, and the smaller of their banks."""
    if not (sides := seats_by_side(match.sides)):
        return heard
    words, banks = heard.outcomes, heard.banks_ms
    return replace(
        heard,
        ranks=scoring.closed_up([heard.ranks[side[0]] for side in sides]),
        scores=tuple(heard.scores[side[0]] for side in sides),
        banks_ms=banks and tuple(min(banks[seat] for seat in side) for side in sides),
        outcomes=words and tuple(next(words[s] for s in side if words[s] != PARTNER_LEFT) for side in sides),
    )


def make_up_for(state: State, outage: ev.Interrupted) -> list[ev.Event]:
    """An outage costs nobody a seat, a check-in, or time before the cap."""
    if state.is_over or state.paused_ms or outage.began_ms <= state.interrupted_ms:
        return []
    if running := state.running_round:
        timed = (running.ends_ms or state.settings.no_show_s) and not (running.arena and running.capped)
        return [outage] if timed and running.released_ms < outage.ended_ms else []
    starts_ms = start_ms(state) if state.status == "registration" and state.settings.check_in else 0
    return [outage] if outage.began_ms < starts_ms < outage.ended_ms + CHECK_IN_GRACE_MS else []


def start_ms(state: State) -> int:
    """When it starts by itself, or 0."""
    return state.settings.starts_ms and max(state.settings.starts_ms, state.next_ms)


def releases_itself(state: State) -> bool:
    return state.settings.release == "auto" and not (state.awaits_director or state.paused_ms)


def terms_of(state: State, number: int) -> RoundTerms:
    settings = state.settings
    terms = state.terms.get(number) or settings.terms or RoundTerms()
    if (plan := state.current_plan) and format_of(plan).continuous:
        return RoundTerms(plan.duration_s, casters=terms.casters)
    cap_s = terms.time_cap_s or (settings.league.fixture_days * DAY_MS / 1000 if settings.league else 0)
    return RoundTerms(cap_s, terms.warning_s or cap_s * USUAL_WARNING_SHARE, terms.delay_s, terms.casters)


def release(state: State) -> ev.Event:
    assert state.draft
    return ev.RoundReleased(state.draft.number, terms_of(state, state.draft.number))


def start(state: State) -> tuple[list[ev.Event], int]:
    """The events of the start, and how many would play."""
    settings, entered = state.settings, state.with_status("entered")
    absent = [entrant for entrant in entered if settings.check_in and not entrant.checked_in]
    ready = [entrant for entrant in state.waiting_list() if entrant.checked_in]
    admitted = ready[: max(0, settings.cap - len(entered) + len(absent))]
    events: list[ev.Event] = [ev.Withdrawn(entrant.number, "absent") for entrant in absent]
    events += [ev.Admitted(entrant.number) for entrant in admitted]
    count, unpaired = len(entered) - len(absent) + len(admitted), state.with_status(pairs.UNPAIRED)
    late = {e.number for e in unpaired if settings.check_in and not (e.checked_in or e.is_hosted_bot)}
    events += [ev.Withdrawn(number, "absent") for number in sorted(late)]
    for one, other in pairs.drawn(state, [each for each in unpaired if each.number not in late]):
        has_room = not settings.cap or count < settings.cap
        events.append(pairs.paired(one, other, "entered" if has_room else "waiting"))
        count += has_room
    return [*events, ev.Started()], count


def room(state: State) -> int | None:
    """Places left under the cap."""
    if not state.settings.cap:
        return None
    taken = sum(entrant.status in ("entered", "next_season") for entrant in state.entrants)
    return max(0, state.settings.cap - taken)


def takes_entries(state: State) -> bool:
    """As far as the time goes."""
    return state.status == "registration" or bool(state.settings.league) or arena.is_open_to_all(state)


def status_on_entry(state: State) -> str:
    return "next_season" if state.settings.league and state.stages else "entered"


def awaited(state: State, table: RoundTable) -> list[int]:
    """Who has yet to take their seat."""
    if not (state.settings.no_show_s and table.is_open):
        return []
    if table.live_match or table.counted_matches or table.fault:
        return []
    return [e for e in _present(state, table) if e not in table.seated and not state.entrant(e).is_hosted_bot]


def _check_in_ms(state: State) -> int:
    settings = state.settings
    return settings.starts_ms - ms_of(settings.check_in_s) if settings.check_in_s else 0


def _admit(state: State) -> list[ev.Event]:
    if not takes_entries(state):
        return []
    if state.settings.pairs and state.status == "running":
        for one, other in pairs.drawn(state, state.with_status(pairs.UNPAIRED))[:1]:
            is_full = room(state) == 0 or state.waiting_list()
            return [pairs.paired(one, other, "waiting" if is_full else status_on_entry(state))]
    waiting = state.waiting_list()
    return [
        ev.Admitted(entrant.number, status_on_entry(state)) for entrant in waiting and waiting[: room(state)]
    ]


def _set_rounds(state: State) -> list[ev.Event]:
    """A stage that opened with too few opponents for its rounds gets them back as its groups grow."""
    stage = state.running_stage
    if not stage or stage.planned_rounds >= stage.plan.rounds:
        return []
    rounds = drafting.rounds_for(state, stage.plan, stage.groups)
    return [] if rounds == stage.rounds_logged else [ev.RoundsSet(rounds, stage.plan.rounds, stage.plan.name)]


def _start_on_time(state: State) -> list[ev.Event]:
    events, players = start(state)
    smallest = state.game.smallest_table
    if arena.is_on(state):
        return events
    who = "pairs" if state.settings.pairs else "players"
    return events if players >= smallest else [ev.Stalled(f"It starts once {smallest} {who} are here.")]


def _run_arena(state: State, running: Round, now: int) -> list[ev.Event]:
    """Results never stop coming, so new tables are formed along with them."""
    return (
        arena.bell(state, running, now)
        or _admit(state)
        or arena.results(state) + (_play(state, running, now) or arena.new_tables(state, running, now))
        or arena.close(state, running, now)
    )


def _count(state: State, running: Round, now: int) -> list[ev.Event]:
    def is_due(match: TableMatch | None) -> bool:
        return bool(match and match.heard and match.heard.public_ms <= now)

    open_tables = [table for table in running.tables if table.is_open and not table.fault]
    due = [match for table in open_tables if (match := table.live_match) and is_due(match)]
    # A score is a hint about its deal, so tables that share one are counted together.
    if state.settings.duplicate and not all(
        table.replayed or is_due(table.live_match) for table in open_tables
    ):
        due = [match for match in due if not match.deal]
    return [ev.MatchCounted(match.match_id) for match in due]


def _present(state: State, table: RoundTable) -> list[int]:
    return [e for e in table.entrants if e not in table.forfeited and state.entrant(e).can_sit]


def _play(state: State, running: Round, now: int) -> list[ev.Event]:
    events: list[ev.Event] = []
    for table in running.open_tables:
        if not (table.live_match or table.paused or state.paused_ms or (running.arena and table.fault)):
            events += _step(state, running, table, now, len(state.matches) + len(events) + 1)
    # Match ids count up from the matches so far, so one batch must not skip any.
    others = [event for event in events if not isinstance(event, ev.MatchBegun)]
    return others or events


def _step(state: State, running: Round, table: RoundTable, now: int, serial: int) -> Iterator[ev.Event]:
    """A table with no match in play: wait for its players, begin a match, or give its result."""
    stage, settings = state.stages[-1], state.settings
    present, played = _present(state, table), len(table.counted_matches)
    enough = len(present) >= state.game.smallest_table and any(state.entrant(e).is_in for e in present)

    def outcome(absent: set[int], note: str = "") -> ev.TableOutcome:
        return scoring.outcome_of(scoring.scoring_of(settings, stage.plan), table, absent, note)

    if missing := awaited(state, table):
        if now >= table.seat_by_ms or table.capped:
            yield from _forfeit(state, table, missing)
        return
    # Someone who played and then went home hasn't forfeited.
    if table.reports:
        return
    if enough and (settings.in_person or (table.fault and not table.capped)):
        return
    sat_out = table.sat_out
    more = played < stage.plan.matches or (
        stage.plan.tied == "replay"
        and played + table.ties < stage.plan.matches + TIE_REPLAYS_MAX
        and scoring.is_tied_across_the_line(table, outcome(sat_out))
    )
    if more and enough and not table.capped:
        shift = played % len(present)
        deal = f"{running.serial}/{played}" if settings.duplicate and not table.replayed else ""
        yield ev.MatchBegun(
            table.number, f"{state.event_id}-{serial}", (*present[shift:], *present[:shift]), deal
        )
        return
    if more and not enough:
        decided = outcome(set(table.entrants) - set(present), "Decided by forfeit.")
    elif played:
        decided = outcome(sat_out, "Ranked as it stood at the time cap." if more else "")
    elif table.advancing:
        # Those who came are level, and the tie-break says who goes through.
        decided = outcome(set(table.entrants) - set(present), _TOO_LATE)
    else:
        decided = scoring.void(table, _TOO_LATE)
    yield ev.TableDecided(running.number, table.number, decided, follows=bool(table.advancing))


def _forfeit(state: State, table: RoundTable, missing: list[int]) -> Iterator[ev.Event]:
    yield ev.Forfeited(table.number, tuple(missing))
    if state.stages[-1].arena:
        yield from (ev.EntrantPaused(entrant, "no_show") for entrant in missing)
        return
    # One forfeit ends a run in a knockout.
    allowed = 1 if state.stages[-1].format.lives == 1 else state.settings.no_shows_to_withdraw
    yield from (ev.Withdrawn(e, "no_show") for e in missing if state.entrant(e).no_shows + 1 >= allowed)


def _warning_ms(running: Round) -> int:
    return running.ends_ms - ms_of(running.terms.warning_s)


def _close(state: State, running: Round, now: int) -> list[ev.Event]:
    if not any(table.is_open for table in running.tables):
        return [ev.RoundFinished(running.number)]
    if state.paused_ms or running.capped or not running.ends_ms:
        return []
    if not running.warned and now >= _warning_ms(running):
        return [ev.CapWarned(running.number)]
    return [ev.CapReached(running.number)] if now >= running.ends_ms else []
