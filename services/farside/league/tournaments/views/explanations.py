"""Why an entrant has their place, and had their tables."""

from farside.league.standings.explanation import explain_in
from farside.league.tournaments.machine import brackets, ranking
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import Entrant
from farside.league.tournaments.views import arena, standings, tiebreak_notes
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.places import place_of
from farside.league.tournaments.views.rounds import table_of
from farside.runtime.refusals import Refusal
from farside.text import listed
from farside.v1.events_pb2 import ExplainedTable, ExplainEntrantResponse


def explanation_of(named: NamedState, entrant: Entrant, stage_number: int) -> ExplainEntrantResponse:
    state, number = named.state, entrant.number
    stage = state.stage(stage_number) if stage_number else state.last_stage_of(number)
    place = place_of(named, entrant)
    if stage is None:
        return ExplainEntrantResponse(place=place, entrant=place.entrant)
    if not stage.group_of(number):
        raise Refusal("not_found", f"{named.name(number)} didn't play in {stage.plan.name}.")
    decisive = named.once(("decisive", stage.number), lambda: standings.decisive_tiebreaks(state, stage))
    decided = [each for each in decisive if number in (each.ahead, *each.behind)]
    tables = [(played, played.table_of[number]) for played in stage.rounds if number in played.table_of]
    if stage.arena:
        latest = stage.arena.cards[number].tables[-arena.EXPLAINED_TABLES_MAX :]
        tables = [(stage.rounds[0], stage.rounds[0].table(each)) for each in latest]
    occupant = named.name_in(stage, number)
    others = [name for name in dict.fromkeys(named.name_at(t, number) for _, t in tables) if name != occupant]
    return ExplainEntrantResponse(
        place=place,
        entrant=named.entrant_in(stage, number),
        stage=stage.number,
        standing=[
            *_place(named, stage, number),
            *(tiebreak_notes.sentence(named, stage, each) for each in decided),
            *([f"This place was also held by {listed(others)}, whose results it keeps."] if others else []),
        ],
        tables=[ExplainedTable(table=table_of(named, played, t), why=t.pairing.why) for played, t in tables],
    )


def _place(named: NamedState, stage: Stage, number: int) -> list[str]:
    ranked = ranking.ranking(named.state, stage)
    row, disqualified = ranked.by_entrant[number], number in stage.disqualified
    if stage.is_knockout:
        return ["Disqualified, and so has no place."] if disqualified else _how_far(named, stage, row)
    if not (row.placed or disqualified):
        return ["There is no result yet, so nobody has a place."]
    if stage.arena:
        return arena.explained(named, stage, stage.arena, number)
    key, calculation = (stage.number, row.group), ranked.calculations[row.group - 1]
    names = named.once(("names", key), lambda: _names_in(named, stage, row.group))
    counted = named.once(("counted", key), lambda: ranking.counted_rounds(stage, row.group))
    met = [played.table_of.get(number) for played in counted]
    by_round = [{str(e): named.name_at(table, e) for e in table.entrants} if table else {} for table in met]
    return named.lasting(
        ("explained", number),
        (calculation, names, by_round),
        lambda: explain_in(calculation, str(number), names, by_round),
    )


def _names_in(named: NamedState, stage: Stage, group: int) -> dict[str, str]:
    """The same object for as long as they don't change, so that comparing them costs nothing."""
    names = {str(each): named.name_in(stage, each) for each in stage.groups[group - 1]}
    return named.lasting(("names", stage.number, group), names, lambda: names)


def _how_far(named: NamedState, stage: Stage, row: ranking.Placing) -> list[str]:
    if not row.placed:
        return [
            "Was still in the knockout when it was ended." if stage.finished_ms else "Still in the knockout."
        ]
    text = [f"Place {row.rank}. {row.knocked_out}"]
    for played in stage.rounds:
        table = played.table_of.get(row.entrant)
        if table and (way := brackets.tiebreak_used(stage, table)):
            text.append(f"{played.name}: {brackets.TIEBREAK_NOTES[way]}")
    if any(ranking.ranking(named.state, stage).by_entrant[each].knocked_out for each in stage.disqualified):
        text.append("The disqualified have no place, so those behind them have moved up.")
    return text
