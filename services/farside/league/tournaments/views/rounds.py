"""Rounds and their tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec.structs import asdict

from farside.league.tournaments.machine import brackets, calendar, drafting, scheduler, scoring, stamps
from farside.league.tournaments.machine.arena import LATE_NOTE, holds_draft_until
from farside.league.tournaments.machine.events import Pairing
from farside.league.tournaments.machine.round_state import Round, RoundTable, Stage, TableMatch
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views import arena
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.paging import Page
from farside.league.tournaments.views.reports import reports_of, who_agreed
from farside.outcomes.wording import LEAVINGS, stoppage_notice
from farside.runtime.refusals import Refusal
from farside.text import listed
from farside.v1 import event_types_pb2 as pb

_BYE_NOTES = {"pairing": "A bye, worth a win.", "half": "A requested bye.", "zero": "A requested bye."}


def readable_round(state: State, number: int, *, directs: bool) -> Round:
    """0 is the latest that the reader may see."""
    if state.draft and directs and number in (0, state.draft.number):
        return state.draft
    if not state.rounds and not number:
        raise Refusal("not_found", "No round has been released yet.")
    return state.round(number)


def round_of(named: NamedState, shown: Round, *, tables: bool = True, page: Page | None = None) -> pb.Round:
    state = named.state
    if shown.arena and tables:
        numbers, paging = arena.table_numbers(named, shown, shown.arena, page)
    else:
        numbers, paging = _numbers(named, [t.pairing for t in shown.tables] if tables else (), page)
    is_draft = shown is state.draft
    due_ms = (
        max(state.next_ms, holds_draft_until(state)) if is_draft and scheduler.releases_itself(state) else 0
    )
    return pb.Round(
        round=shown.number,
        stage=shown.stage,
        name=shown.name,
        status="draft" if is_draft else "finished" if shown.finished else "running",
        starts_ms=due_ms if is_draft else shown.released_ms,
        ends_ms=0 if state.paused_ms and not shown.finished else shown.ends_ms,
        warned=shown.warned,
        timer=_timer(state, shown),
        stamp=stamps.of_round(state, shown),
        terms=pb.RoundTerms(**asdict(scheduler.terms_of(state, shown.number) if is_draft else shown.terms)),
        tables_left=len(shown.open_tables),
        tables=[table_of(named, shown, shown.table(number)) for number in numbers],
        paging=paging,
    )


def _timer(state: State, shown: Round) -> pb.RoundTimer | None:
    if not state.settings.in_person or shown is not state.running_round:
        return None
    if shown.held_ms is not None:
        return pb.RoundTimer(status="ready" if shown.timer_waits else "paused", left_ms=shown.held_ms)
    if not shown.ends_ms or (shown.arena and shown.capped):
        return None
    if state.paused_ms:
        return pb.RoundTimer(status="paused", left_ms=shown.ends_ms - state.paused_ms)
    return pb.RoundTimer(status="overtime" if shown.capped else "running", ends_ms=shown.ends_ms)


def heading_of(named: NamedState, played: Round) -> pb.Round:
    """A released round without its tables."""
    return named.once(("round", played.number), lambda: round_of(named, played, tables=False))


def _numbers(
    named: NamedState, pairings: Sequence[Pairing], page: Page | None
) -> tuple[Sequence[int], pb.Paging | None]:
    """Of the tables to show."""
    numbers: Sequence[int] = range(1, len(pairings) + 1)
    if page is None:
        return numbers, None
    if page.search:
        found = named.found(page.search)
        numbers = [
            n for n in numbers if str(n) == page.search or found.intersection(pairings[n - 1].entrants)
        ]
        # The table of that number comes before those of players with the number in their names.
        numbers.sort(key=lambda number: str(number) != page.search)
    return page.of(numbers, lambda number: pairings[number - 1].entrants)


def rounds_of(named: NamedState, stage: Stage, page: Page | None = None, chosen: int = 0) -> list[pb.Round]:
    """Those released, and then any that are planned ahead. With a page or a choice, one has tables."""
    basis = stage.number, stage.plan, stage.schedule, list(map(tuple, stage.groups))
    planned = () if stage.finished_ms else named.lasting("fixtures", basis, lambda: drafting.fixtures(stage))
    coming = planned[len(stage.rounds) :]
    every = page is None and not chosen
    if not stage.rounds[0].number <= chosen <= stage.rounds[-1].number + len(coming):
        chosen = stage.rounds[-1].number
    rounds = [
        round_of(named, played, page=page) if every or played.number == chosen else heading_of(named, played)
        for played in stage.rounds
    ]
    headings = named.once(("to come", stage.number), lambda: _to_come(named.state, stage, len(coming)))
    for heading, pairings in zip(headings, coming, strict=True):
        has_tables = every or heading.round == chosen
        rounds.append(_scheduled(named, heading, pairings, page) if has_tables else heading)
    return rounds


def _to_come(state: State, stage: Stage, count: int) -> list[pb.Round]:
    dated = state.settings.league and state.next_ms and not state.paused_ms
    return [
        pb.Round(
            round=number,
            stage=stage.number,
            name=stage.round_name(len(stage.rounds) + ahead + 1),
            status="scheduled",
            starts_ms=calendar.fixture_ms(state, state.next_ms, ahead) if dated else 0,
            terms=pb.RoundTerms(**asdict(scheduler.terms_of(state, number))),
        )
        for ahead in range(count)
        for number in [stage.rounds[-1].number + ahead + 1]
    ]


def table_of(named: NamedState, played: Round, table: RoundTable) -> pb.Table:
    state, outcome, pairing = named.state, table.outcome, table.pairing
    shown = pb.Table(
        round=played.number,
        table=table.number,
        group=pairing.group,
        label=pairing.label,
        round_name=played.name,
        cause=table.cause,
        final=brackets.is_final(played) and not table.is_for_third,
        third_place=table.is_for_third,
        stamp=stamps.of_table(state, played, table),
        status="draft" if played is state.draft else _status(state, table),
        seats=[
            pb.TableSeat(
                entrant=named.entrant_at(played, table, e),
                seated=e in table.seated,
                forfeited=e in table.forfeited,
                remark="forfeited" * (e in table.forfeited),
            )
            for e in table.entrants
        ],
        matches=[_match(match) for match in table.matches if match.created],
        note=table.fault or _BYE_NOTES.get(pairing.bye, ""),
        paused=table.is_open and (table.paused or bool(state.paused_ms)),
        reports=reports_of(named, table),
        contested=bool(outcome) and table.is_disputed,
    )
    if played is state.draft:
        return shown
    stage = state.stage(played.stage)
    if played.arena and table.number in played.arena.late and not (outcome and outcome.void):
        shown.note = LATE_NOTE
    if table.is_open:
        shown.note = shown.note or " ".join(_warnings(named, stage, table, final=shown.final))
        return shown
    scored = scoring.points_of(scoring.scoring_of(state.settings, stage.plan), table)
    through = brackets.through(stage, table)
    for index, (seat, entrant) in enumerate(zip(shown.seats, table.entrants, strict=True)):
        seat.points = scored.points[index] if scored else 0
        if played.arena:
            card = played.arena.cards.get(entrant)
            result = card and card.tally.results.get(table.number)
            seat.points = result.points if result else 0
        seat.outcome = table.outcomes[index] if outcome else ""
        has_left = seat.outcome in ("withdrawn", "disqualified")
        left_since = entrant in through and not has_left and brackets.has_dropped_out(stage, played, entrant)
        seat.advances = entrant in through and not (has_left or left_since)
        if outcome and not outcome.void:
            seat.rank, seat.score = outcome.ranks[index], outcome.scores[index]
            seat.forfeited, seat.won = not seat.rank, _has_won(stage, table, index)
        going_on = ("wins" if shown.final and seat.won else "through") if seat.advances else ""
        if going_on and table.is_for_third:
            going_on = "takes third place"
        if left_since:
            going_on = "since disqualified" if entrant in stage.disqualified else "since withdrawn"
        seat.remark = ", ".join(
            filter(None, (remark(seat.outcome) or "forfeited" * seat.forfeited, going_on))
        )
    if outcome:
        shown.note = " ".join(filter(None, (*_notes(named, stage, table), shown.note)))
    return shown


def remark(outcome: str) -> str:
    """The words for a seat that didn't simply play to the end."""
    return LEAVINGS[outcome].label if outcome in LEAVINGS else "by forfeit" * (outcome == "walkover")


def _has_won(stage: Stage, table: RoundTable, seat: int) -> bool:
    assert table.outcome
    if table.outcome.ranks[seat] != 1 or table.outcomes[seat] in LEAVINGS:
        return False
    if found := brackets.result_of(stage, replace(table, bracket_result=None)) if table.advancing else None:
        return table.entrants[seat] in found.order[: table.advancing]
    return scoring.has_won(table, seat)


def _warnings(named: NamedState, stage: Stage, table: RoundTable, *, final: bool) -> Iterator[str]:
    """What is out of the ordinary at a table in play."""
    for entrant in table.live_match.entrants if table.live_match else ():
        if any(
            table.players[each.number] != each.player_id
            for each in named.state.members(named.state.entrant(entrant))
        ):
            yield (
                f"This match began before {named.name(entrant)} took over the place. "
                "They get the seat only if a director restarts the table."
            )
    if not final and brackets.can_decide(named.state, stage, table):
        yield "Nobody else is left to play, so this table can decide the knockout."


def _notes(named: NamedState, stage: Stage, table: RoundTable) -> Iterator[str]:
    assert table.outcome
    limited = table.cause in ("time_cap", "round_limit")
    yield table.outcome.note or (stoppage_notice(table.cause) if limited else "")
    yield who_agreed([named.name_at(table, each) for each in table.agreed])
    through = brackets.through(stage, table)
    if table.advancing and not (through or table.outcome.void):
        yield "Nobody takes third place." if table.is_for_third else "Nobody goes through."
    if way := brackets.tiebreak_used(stage, table):
        yield brackets.TIEBREAK_NOTES[way]
    if brackets.is_overtaken(stage, table) or (through and table.outcome.void):
        went_on = through | brackets.called_back(stage, table)
        names = listed([named.name_at(table, each) for each in table.entrants if each in went_on])
        whom = f"with {names}" if names else "without them"
        yield f"The bracket had already gone on {whom}, and that stands."
    for number, match in enumerate(table.counted_matches, 1):
        for entrant in match.entrants:
            members = named.state.members(named.state.entrant(entrant))
            played = [match.players[seat] for seat in match.seats_of(entrant)][: len(members)]
            if played != [table.players[each.number] for each in members]:
                first, later = named.name(entrant, *played), named.name_at(table, entrant)
                yield f"{first} played match {number}, before {later} took over."


def _status(state: State, table: RoundTable) -> str:
    if table.outcome:
        return "void" if table.outcome.void else "finished"
    if table.pairing.bye:
        return "bye"
    if table.is_disputed:
        return "disputed"
    return "stuck" if table.fault else "seating" if scheduler.awaited(state, table) else "playing"


def _match(match: TableMatch) -> pb.TableMatch:
    shown = pb.TableMatch(match_id=match.match_id, entrants=match.entrants, set_aside=match.set_aside)
    if match.counted and match.heard:
        shown.ranks.extend(match.heard.ranks)
        shown.scores.extend(match.heard.scores)
    return shown


def _scheduled(
    named: NamedState, heading: pb.Round, planned: Sequence[Pairing], page: Page | None
) -> pb.Round:
    pairings = drafting.in_table_order(planned)
    numbers, paging = _numbers(named, pairings, page)
    shown = pb.Round(paging=paging)
    shown.MergeFrom(heading)
    for number in numbers:
        pairing = pairings[number - 1]
        shown.tables.add(
            round=shown.round,
            round_name=shown.name,
            table=number,
            group=pairing.group,
            status="bye" if pairing.bye else "scheduled",
            seats=[pb.TableSeat(entrant=named.entrant(entrant)) for entrant in pairing.entrants],
        )
    return shown
