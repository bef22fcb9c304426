"""Rounds and their tables."""

from farside.league.events.machine import clockwork, drafting, scoring, stamps
from farside.league.events.machine.facts import Pairing
from farside.league.events.machine.settings import DAY_MS, Terms
from farside.league.events.machine.state import Leg, Round, Stage, State, Table
from farside.league.events.views.names import Named
from farside.runtime.refusals import Refusal
from farside.v1 import event_types_pb2 as pb

_BYE_NOTES = {"pairing": "A bye, worth a win.", "half": "A requested bye.", "zero": "A requested bye."}


def readable_round(state: State, number: int, *, directs: bool) -> Round:
    """0 is the latest that the reader may see."""
    if state.draft and directs and number in (0, state.draft.number):
        return state.draft
    if not state.rounds and not number:
        raise Refusal("not_found", "No round has been released yet.")
    return state.round(number)


def round_of(named: Named, shown: Round, *, tables: bool = True) -> pb.Round:
    state = named.state
    is_draft = shown is state.draft
    due_ms = state.next_ms if clockwork.releases_itself(state) else 0
    return pb.Round(
        round=shown.number,
        stage=shown.stage,
        name=shown.name,
        status="draft" if is_draft else "finished" if shown.finished else "running",
        starts_ms=due_ms if is_draft else shown.released_ms,
        ends_ms=0 if state.paused_ms and not shown.finished else shown.ends_ms,
        warned=shown.warned,
        stamp=stamps.of_round(state, shown),
        terms=_terms(clockwork.terms_of(state, shown.number) if is_draft else shown.terms),
        tables_left=sum(table.is_open for table in shown.tables),
        tables=[table_of(named, shown, table) for table in shown.tables] if tables else (),
    )


def rounds_of(named: Named, stage: Stage) -> list[pb.Round]:
    """Those released, and then any that are planned ahead."""
    state, league = named.state, named.state.settings.league
    rounds = [round_of(named, played) for played in stage.rounds]
    coming = [] if stage.finished_ms else drafting.fixtures(stage)[len(rounds) :]
    for ahead, pairings in enumerate(coming):
        number = stage.rounds[-1].number + ahead + 1
        dated = league and state.next_ms and not state.paused_ms
        rounds.append(
            pb.Round(
                round=number,
                stage=stage.number,
                name=drafting.round_name(stage, len(rounds) + 1),
                status="scheduled",
                starts_ms=state.next_ms + round(ahead * league.fixture_days * DAY_MS)
                if league and dated
                else 0,
                terms=_terms(clockwork.terms_of(state, number)),
                tables=_scheduled(named, number, pairings),
            )
        )
    return rounds


def table_of(named: Named, played: Round, table: Table) -> pb.Table:
    state, outcome, pairing = named.state, table.outcome, table.pairing
    shown = pb.Table(
        round=played.number,
        table=table.number,
        group=pairing.group,
        label=pairing.label,
        stamp=stamps.of_table(state, played, table),
        status="draft" if played is state.draft else _status(state, table),
        seats=[
            pb.TableSeat(entrant=named.entrant(e), seated=e in table.seated, forfeited=e in table.forfeited)
            for e in table.entrants
        ],
        matches=[_match(leg) for leg in table.legs if leg.created],
        note=table.fault or _BYE_NOTES.get(pairing.bye, ""),
        paused=table.is_open and (table.paused or bool(state.paused_ms)),
    )
    if played is state.draft or table.is_open:
        return shown
    stage = state.stage(played.stage)
    scored = scoring.points_of(scoring.scoring_of(state.settings, stage.plan), table)
    through = scoring.finishing_order(stage, table)[: pairing.advance] if pairing.advance else ()
    for index, (seat, entrant) in enumerate(zip(shown.seats, table.entrants, strict=True)):
        seat.points, seat.advances = scored.points[index] if scored else 0, entrant in through
        if outcome and not outcome.void:
            seat.rank, seat.score = outcome.ranks[index], outcome.scores[index]
            seat.forfeited = not seat.rank
    if outcome:
        shown.note = f"{outcome.note} {scoring.way_out(stage, table)}".strip()
    return shown


def _status(state: State, table: Table) -> str:
    if table.outcome:
        return "void" if table.outcome.void else "finished"
    if table.pairing.bye:
        return "bye"
    return "stuck" if table.fault else "seating" if clockwork.awaited(state, table) else "playing"


def _match(leg: Leg) -> pb.TableMatch:
    shown = pb.TableMatch(match_id=leg.match_id, entrants=leg.entrants, set_aside=leg.set_aside)
    if leg.counted and leg.heard:
        shown.ranks.extend(leg.heard.ranks)
        shown.scores.extend(leg.heard.scores)
    return shown


def _terms(terms: Terms) -> pb.RoundTerms:
    return pb.RoundTerms(
        time_cap_s=terms.time_cap_s, warning_s=terms.warning_s, delay_s=terms.delay_s, casters=terms.casters
    )


def _scheduled(named: Named, number: int, pairings: list[Pairing]) -> list[pb.Table]:
    return [
        pb.Table(
            round=number,
            table=table,
            group=each.group,
            status="bye" if each.bye else "scheduled",
            seats=[pb.TableSeat(entrant=named.entrant(entrant)) for entrant in each.entrants],
        )
        for table, each in enumerate(drafting.in_table_order(pairings), 1)
    ]
