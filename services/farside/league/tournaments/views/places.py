"""One entrant's view: where they stand, and what to do now."""

from functools import partial
from typing import NamedTuple

from farside.league.tournaments.machine import (
    arena,
    claims,
    entry,
    pairs,
    persons,
    ranking,
    scheduler,
    stages,
    teams,
)
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.settings import DAY_MS
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.views.arena import pause_advice, waiting_advice
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.rounds import table_of
from farside.league.tournaments.views.standings import standing_of
from farside.league.tournaments.views.teams import own_team
from farside.v1 import event_types_pb2 as pb


class NextAction(NamedTuple):
    """What an entrant should do. It is cheap, as it is worked out for every watcher at every change."""

    action: str
    advice: str
    match_id: str = ""
    deadline_ms: int = 0
    warned: bool = False
    may_pause: bool = False
    bell_ms: int = 0


def next_action(state: State, own: Entrant) -> NextAction:
    latest, entrant = state.rounds[-1] if state.rounds else None, state.place(own)
    if (
        entrant.is_in
        and not state.is_over
        and latest
        and latest.arena
        and entrant.number in latest.arena.cards
    ):
        table, is_on = latest.table_of.get(entrant.number), not (latest.arena.bell_ms or state.ended_early)
        bell_ms = latest.ends_ms if is_on and not state.paused_ms else 0
        if table and table.is_open:
            step = _at_table(state, latest, table, own)
            advice = step.advice + " After it, you are paused." * bool(is_on and entrant.paused)
            advice += " The bell has rung, so it doesn't count." * (table.number in latest.arena.late)
            if state.draft and entrant.number in state.draft.table_of:
                advice += " You are through, and the next round waits until you finish or resign."
            deadline_ms = step.deadline_ms * (step.action == "take_seat")
            return NextAction(step.action, advice, step.match_id, deadline_ms, False, is_on, bell_ms)
        if not latest.finished:
            advice = waiting_advice(state, latest.arena, entrant)
            if entrant.paused == "away" and own.partner and state.entrant(own.partner).absence == "away":
                advice = "Your partner has closed the page, so you get no table until they are back."
            return NextAction("wait", advice, may_pause=is_on, bell_ms=bell_ms)
    step = _in_rounds(state, own)
    if step.action == "wait" and entrant.is_in and not state.running_stage and arena.is_on(state):
        return NextAction("wait", pause_advice(entrant) if entrant.paused else step.advice, may_pause=True)
    return step


def _in_rounds(state: State, own: Entrant) -> NextAction:
    entrant = state.place(own)
    if entrant.disqualified:
        return NextAction("done", "A director disqualified you.")
    if state.is_over:
        has_won = state.stages and _has_won(state, entrant)
        return NextAction("done", f"The event is {state.status}.{' You won!' if has_won else ''}")
    if entrant.status == "absent":
        return NextAction("done", "You hadn't checked in by the start. A director may still let you in.")
    if entrant.status == "withdrawn" and own.partner and state.entrant(own.partner).absence == "left":
        way_back = " A director can give you a substitute." * (own.absence != "left")
        return NextAction("done", f"Your partner has left, so your pair is out.{way_back}")
    if entrant.status == "withdrawn":
        by_director = entrant.barred or not scheduler.takes_entries(state)
        way_back = " A director can let you back in." * (by_director and entry.can_be_let_in(state, own))
        return NextAction("done", f"You are no longer in this event.{way_back}")
    if state.check_in_open and not entrant.checked_in:
        return NextAction(
            "check_in", "Check in before the start, or you are left out.", "", scheduler.start_ms(state)
        )
    if entrant.status == pairs.UNPAIRED:
        return NextAction("wait", _about_a_partner(state, entrant))
    if entrant.status == "waiting":
        return NextAction("wait", "You are on the waiting list.")
    if entrant.status == "next_season":
        return NextAction("wait", "You are in for next season.")
    if not state.stages:
        first = "arena" if arena.is_on(state) else "first round"
        return NextAction("wait", f"You are in. Your table will be shown here when the {first} starts.")
    running, stage = state.running_round, state.stages[-1]
    table = running.table_of.get(entrant.number) if running else None
    if running and table and (table.is_open or table.pairing.bye):
        return _at_table(state, running, table, own)
    if stage.is_knockout or stage.number > 1:
        row = ranking.ranking(state, stage).by_entrant.get(entrant.number)
        if row is None and _missed_a_cut_unduly(state, entrant):
            began = f"{stage.plan.name} had begun before your place was corrected"
            return NextAction("out", f"{began}, so you aren't in it. Speak to a director.")
        if (row is None and not state.settings.league) or (row and row.knocked_out and not stage.finished_ms):
            return NextAction("out", "You have no more tables in this event.")
    return NextAction("wait", f"Wait for the {'other tables to finish' if table else 'next round'}.")


def _about_a_partner(state: State, entrant: Entrant) -> str:
    if not scheduler.takes_entries(state):
        return "You have no partner, so you have no table. A director can give you one."
    if not entrant.asked:
        when = "at the start" if state.status == "registration" else "as soon as another player is free"
        return f"You have no partner yet. Ask someone, or you are given one {when}."
    if entrant.asked == entrant.player_id:
        return "You are waiting for your partner to ask you. Until you have one, you get no table."
    other, choose = state.by_player.get(entrant.asked), "Ask someone else, or take any partner."
    if (entrant.player_id, entrant.asked) in state.declined:
        if entrant.asked == entrant.former_partner:
            return f"Your partner has split up your pair. {choose}"
        return f"The player whom you asked has declined. {choose}"
    if other and other.status in ("withdrawn", "absent"):
        return f"The player whom you wanted as your partner has left. {choose}"
    if other and other.partner:
        return f"The player whom you wanted has another partner. {choose}"
    return "You are waiting for your partner to accept. Until then, you get no table."


def _has_won(state: State, entrant: Entrant) -> bool:
    stage = ranking.deciding_stage(state)
    row = ranking.ranking(state, stage).by_entrant.get(entrant.number)
    is_first = row and row.rank == 1 and entrant.number in ranking.winners(state, stage)
    return bool(is_first and stage.occupants[entrant.number].player_id == entrant.player_id)


def _missed_a_cut_unduly(state: State, entrant: Entrant) -> bool:
    """Whether they now stand above someone of their group who made the cut, by a ruling made since."""
    stage = state.stages[-1]
    if state.settings.league or stage.number == 1:
        return False
    before = state.stages[-2]
    rows = ranking.ranking(state, before).by_entrant
    row = rows.get(entrant.number)
    if (
        not row
        or row.absent
        or row.rank > stage.plan.cut
        or before.occupants[row.entrant].status != "entered"
    ):
        return False
    others = (rows[each] for group in stage.groups for each in group if each in rows)
    return not entrant.left_at and any(o.group == row.group and o.rank > row.rank for o in others)


def _at_table(state: State, running: Round, table: RoundTable, own: Entrant) -> NextAction:
    entrant = state.place(own)
    where, match, going = f"table {table.number} ({running.name})", table.live_match, not state.paused_ms
    if table.pairing.bye:
        return NextAction("wait", f"You have a bye ({running.name}).")
    if table.players[own.number] != own.player_id and (match or entrant.number in table.forfeited):
        return NextAction("wait", "You have taken over this place, and play from its next match.")
    if entrant.number in table.forfeited:
        return NextAction("wait", f"You weren't at {where} in time, and forfeited it.")
    if entrant.number in scheduler.awaited(state, table):
        return NextAction("take_seat", f"Take your seat at {where}.", "", table.seat_by_ms * going)
    if table.reports:
        return NextAction(
            "play", _about_reports(table, entrant, where), "", running.ends_ms * going, running.warned
        )
    if state.settings.in_person or (match and match.created and own.player_id in match.players):
        advice = f"Play at {where}." if going and not table.paused else f"Play is paused at {where}."
        return NextAction(
            "play", advice, match.match_id if match else "", running.ends_ms * going, running.warned
        )
    return NextAction(
        "wait", f"You are at {where}, which is waiting {'for a director' if table.fault else 'to begin'}."
    )


def _about_reports(table: RoundTable, entrant: Entrant, where: str) -> str:
    if table.is_disputed:
        return f"The reports from {where} differ, so the desk will settle it."
    if entrant.number in table.reports:
        other = "an opponent" if entrant.partner else "another player"
        return f"Your report of {where} counts once {other} agrees."
    return f"A result has been reported for {where}. Is it right?"


def _earlier_table(state: State, entrant: Entrant) -> list[tuple[Round, RoundTable]]:
    """The one before their latest, if there is one."""
    if state.rounds and (latest := state.rounds[-1]).arena:
        card = latest.arena.cards.get(entrant.number)
        return [(latest, latest.table(number)) for number in (card.tables[-2:-1] if card else ())]
    return [
        (each, each.table_of[entrant.number])
        for each in state.rounds[-2:-1]
        if entrant.number in each.table_of
    ]


def place_of(named: NamedState, own: Entrant) -> pb.Place:
    state = named.state
    entrant = state.place(own)
    place = pb.Place(
        entrant=named.entrant(entrant.number),
        holiday_days_left=state.holiday_left_ms(entrant) / DAY_MS,
        may_ask_back=claims.may_ask_back(state, own),
        may_choose_partner=pairs.may_choose(state, own) and scheduler.takes_entries(state),
        **next_action(state, own)._asdict(),
    )
    if state.settings.teams:
        place.may_choose_team = not teams.why_not_choose(state, entrant)
        if team := own_team(named, entrant):
            place.team.CopyFrom(team)
    if director := persons.entered_by(state, own.player_id):
        place.entered_by.CopyFrom(named.player(director))
    if entrant.status == "waiting":
        line = named.once("waiting", lambda: {e.number: at for at, e in enumerate(state.waiting_list(), 1)})
        place.waiting_position = line[entrant.number]
    if state.rounds and (table := state.rounds[-1].table_of.get(entrant.number)):
        shown = named.once(("table", table.number), lambda: table_of(named, state.rounds[-1], table))
        place.table.CopyFrom(shown)
    for before, last in _earlier_table(state, entrant):
        if last.agreed:
            key = "earlier table", before.number, last.number
            shown = named.once(key, partial(table_of, named, before, last))
            place.earlier_table.CopyFrom(shown)
    stage = state.last_stage_of(entrant.number)
    if stage and stages.occupant(state, stage, entrant.number).player_id == entrant.player_id:
        row = ranking.ranking(state, stage).by_entrant[entrant.number]
        place.stage, place.group = stage.number, row.group
        place.rank, place.points = row.rank if row.placed else 0, row.standing.points
        place.standing.CopyFrom(standing_of(named, stage, row))
    return place
