"""Knockouts: who goes through from a table, how a tie is settled, and where the bracket stands."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from farside.league import pairing
from farside.league.pairing import third_place
from farside.league.tournaments.formats.knockout import Knockout
from farside.league.tournaments.machine.round_state import BracketResult, Round, RoundTable, Stage
from farside.league.tournaments.machine.scoring import ENDED_NOTE, ids, is_tied_across_the_line, sizes_of
from farside.league.tournaments.machine.state import State

_FINALS = ("Final", "Grand final", "Grand final reset")
TIEBREAK_NOTES = {
    "score": "The tie went to the higher game score.",
    "seed": "The tie went to the better seed.",
}


def result_of(stage: Stage, table: RoundTable) -> BracketResult | None:
    """What the bracket takes from a table. None while it is in play, or if the end came first."""
    outcome, seeds = table.outcome, stage.groups[0]
    if table.bracket_result:
        return table.bracket_result
    if outcome is None or outcome.note == ENDED_NOTE:
        return BracketResult(table.entrants) if table.pairing.bye else None
    by_score = stage.plan.tied != "seed"
    merits = {
        entrant: (not rank, rank, -score * by_score, seeds.index(entrant))
        for entrant, rank, score in zip(table.entrants, outcome.ranks, outcome.scores, strict=True)
    }
    forfeited = frozenset(entrant for entrant, merit in merits.items() if merit[0] and not outcome.void)
    return BracketResult(tuple(sorted(merits, key=merits.__getitem__)), forfeited)


def through(stage: Stage, table: RoundTable) -> set[int]:
    """Who goes on from a table, or wins a final."""
    found = result_of(stage, table) if table.advancing else None
    return set(found.order[: table.advancing]) - found.forfeited if found else set()


def is_final(played: Round) -> bool:
    """Whether its first table is the final. Any other is then for third place."""
    first, others = played.tables[0], played.tables[1:3]
    return bool(first.advancing) and first.pairing.label in _FINALS and all(t.is_for_third for t in others)


def has_dropped_out(stage: Stage, played: Round, entrant: int) -> bool:
    """Whether they left, or were disqualified, with no table after this round's."""
    is_last = is_final(played) or played.table_of[entrant].is_for_third
    if entrant not in stage.disqualified and (entrant not in stage.left or is_last):
        return False
    return not any(entrant in later.table_of for later in stage.rounds if later.number > played.number)


def can_decide(state: State, stage: Stage, table: RoundTable) -> bool:
    """Whether a game at the running round's last open table could end the knockout."""
    *earlier, running = stage.rounds
    if table.is_for_third:
        return False
    if not (table.advancing and table.is_open) or any(t.is_open and t is not table for t in running.tables):
        return False

    def is_over_after(order: tuple[int, ...]) -> bool:
        decided = replace(table, bracket_result=BracketResult(order))
        tables = [decided if each is table else each for each in running.tables]
        after = replace(stage, rounds=[*earlier, replace(running, tables=tables, finished=True)])
        return bracket(state, after, [played.tables for played in after.rounds]).finished

    return is_over_after(table.entrants) or is_over_after(table.entrants[::-1])


def is_overtaken(stage: Stage, table: RoundTable) -> bool:
    """Whether its result was corrected too late for the bracket to follow."""
    if not table.bracket_result:
        return False
    return through(stage, table) != through(stage, replace(table, bracket_result=None)) or bool(
        called_back(stage, table)
    )


def called_back(stage: Stage, table: RoundTable) -> set[int]:
    """Those of a larger table who were seated in the next round, and only then ruled to have forfeited.

    Also those who were seated to play for third place, and have since been ruled out of it.
    """
    if wrongly_seated := out_of_third_place(stage, table, replace(table, bracket_result=None)):
        return wrongly_seated
    own = result_of(stage, replace(table, bracket_result=None)) if stage.plan.table_size > 2 else None
    if not (own and table.bracket_result and (ruled_out := own.forfeited - table.bracket_result.forfeited)):
        return set()
    after = (b for a, b in pairwise(stage.rounds) if a.table_of.get(table.entrants[0]) is table)
    return {entrant for played in after for entrant in ruled_out if entrant in played.table_of}


def out_of_third_place(stage: Stage, table: RoundTable, corrected: RoundTable) -> set[int]:
    """Those whom a table sent to play for third place, and whom its corrected result wouldn't."""
    if not (stage.plan.third_place and table.bracket_result and (own := result_of(stage, corrected))):
        return set()
    last, was = stage.rounds[-1].tables[-1], table.bracket_result.order
    if not last.is_for_third or stage.rounds[-2].table_of.get(table.entrants[0]) is not table:
        return set()
    sent = (each for each in last.entrants if each in was)
    return {each for each in sent if each in own.forfeited or own.order.index(each) != was.index(each)}


def tiebreak_between(stage: Stage, table: RoundTable, first: int, second: int) -> str:
    """What parts two who share a rank at a table: "score" or "seed"."""
    assert table.outcome
    scores = dict(zip(table.entrants, table.outcome.scores, strict=True))
    return "score" if stage.plan.tied != "seed" and scores[first] != scores[second] else "seed"


def tiebreak_used(stage: Stage, table: RoundTable) -> str:
    """What settled a tie across the line, if there was one."""
    outcome, found = table.outcome, result_of(stage, table) if table.advancing else None
    if not (outcome and found and is_tied_across_the_line(table, outcome)) or is_overtaken(stage, table):
        return ""
    return tiebreak_between(stage, table, *found.order[table.advancing - 1 : table.advancing + 1])


def bracket(state: State, stage: Stage, rounds: Sequence[Sequence[RoundTable]]) -> pairing.Bracket:
    """Where a knockout stands after these tables."""
    kind, for_two = stage.format, stage.plan.table_size == 2
    assert isinstance(kind, Knockout)
    results, forfeited, gone = [], set[int](), set(stage.left)
    for tables in filter(None, ([table for table in each if not table.is_for_third] for each in rounds)):
        decided = [found for table in tables if (found := result_of(stage, table))]
        # A larger table's losers may yet be called back, so such a round counts only as a whole.
        if for_two or len(decided) == len(tables):
            results.append([ids(found.order) for found in decided])
            # Of two, one who forfeits has simply lost, and may play on in a losers' bracket.
            forfeited.update(*(f.forfeited for f in decided if not for_two or len(f.forfeited) == 2))
    latest = stage.rounds[-1] if stage.rounds else None
    if latest and not (latest.finished and all(result_of(stage, table) for table in latest.tables)):
        # Whoever has left since being seated is put out by their table, and not before.
        gone -= latest.table_of.keys()
    sizes = sizes_of(state, stage.plan)
    main = kind.bracket(ids(stage.groups[0]), results, sizes, set(ids(gone)), set(ids(forfeited)))
    return _with_third_place(state, stage, rounds, main, gone) if stage.plan.third_place and rounds else main


def _with_third_place(
    state: State, stage: Stage, rounds: Sequence[Sequence[RoundTable]], main: pairing.Bracket, gone: set[int]
) -> pairing.Bracket:
    """Whoever has left, or forfeited their last table, doesn't play for it."""
    sizes, last = sizes_of(state, stage.plan), rounds[-1][-1]
    was_ended = bool(state.ended_early and stage.finished_ms)
    if last.is_for_third:
        if found := result_of(stage, last):
            return third_place.after_third_place(main, ids(found.order), ids(found.forfeited))
        return main if was_ended else third_place.before_third_place(main, ids(last.entrants), sizes)
    results = (result_of(stage, table) for tables in rounds for table in tables)
    unable = gone.union(*(found.forfeited for found in results if found))
    sharing = set(map(int, third_place.sharing_third(main))) - unable
    players = ids(each for each in stage.groups[0] if each in sharing)
    # The match is played beside the final or not at all.
    is_too_late = was_ended or (last.pairing.label == "Final" and len(players) > 1)
    return main if is_too_late or not players else third_place.before_third_place(main, players, sizes)
