"""A knockout drawn whole: its tables so far, those to come, and the ways between them."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from farside.league import pairing
from farside.league.pairing.third_place import THIRD_PLACE
from farside.league.tournaments.machine import brackets
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.scoring import sizes_of
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views.names import NamedState
from farside.v1 import event_types_pb2 as pb


class _Seed(NamedTuple):
    """A slot that the draw fills."""

    player: str
    words: str = ""


class _Source(NamedTuple):
    """The drawn table whose winner or loser fills a slot."""

    tie: pairing.Tie
    loser: bool


def bracket_of(named: NamedState, stage: Stage) -> list[pb.BracketSide]:
    if not stage.is_knockout:
        return []
    ties = brackets.bracket(named.state, stage, [played.tables for played in stage.rounds]).ties
    if stage.plan.third_place and (semis := [tie for tie in ties if tie.label == "Semi-final"]):
        losers, is_too_late = (semis[0].loser, semis[1].loser), brackets.is_final(stage.rounds[-1])
        ties = (*ties, pairing.Tie(losers, ties[-1].round, THIRD_PLACE, 4, settled=is_too_late))
    return _fixed(named, stage, ties) if ties else [_reseated(named, stage)]


def _code(column: int, row: int) -> str:
    """Columns are lettered as a spreadsheet's are."""
    laps, letter = divmod(column, len(ascii_uppercase))
    return f"{ascii_uppercase[laps - 1] if laps else ''}{ascii_uppercase[letter]}{row}"


def _without_byes(
    ties: Sequence[pairing.Tie],
) -> tuple[list[pairing.Tie], dict[pairing.Slot, _Source | _Seed]]:
    """The ties that two can reach, and what fills each slot that anyone can: a tie, or a seed."""
    later = {slot for tie in ties for slot in (tie.winner, tie.loser)}
    sources: dict[pairing.Slot, _Source | _Seed] = {
        slot: _Seed(slot.player) for tie in ties for slot in tie.sides if slot.player and slot not in later
    }
    drawn = []
    for tie in ties:
        filled = [sources[slot] for slot in tie.sides if slot in sources]
        if len(filled) == 2:
            drawn.append(tie)
            sources[tie.winner], sources[tie.loser] = _Source(tie, loser=False), _Source(tie, loser=True)
        elif filled:
            sources[tie.winner] = (
                _Seed(filled[0].player, "had a bye") if isinstance(filled[0], _Seed) else filled[0]
            )
    return drawn, sources


def _fixed(named: NamedState, stage: Stage, ties: Sequence[pairing.Tie]) -> list[pb.BracketSide]:
    drawn, sources = _without_byes(ties)
    columns: dict[str, list[pairing.Tie]] = {}
    for tie in sorted(drawn, key=lambda tie: tie.lower):
        columns.setdefault("Final" if tie.label == THIRD_PLACE else tie.label, []).append(tie)
    lettered = [listed for listed in columns.values() if not listed[0].optional]
    shown = {
        tie: pb.BracketTable(code=_code(column, row))
        for column, listed in enumerate(lettered)
        for row, tie in enumerate(listed, 1)
    }
    if drawn[-1].optional:
        # A reset shares the grand final's letter, so that no other code changes if it is dropped.
        shown[drawn[-1]] = pb.BracketTable(code=shown[drawn[-2]].code[:-1] + "2")
    seeds = {entrant: seed for seed, entrant in enumerate(stage.groups[0], 1)}
    released = {
        (table.pairing.label, entrant): (played.number, table.number)
        for played in stage.rounds
        for table in played.tables
        for entrant in table.entrants
    }
    for tie in drawn:
        table = shown[tie]
        for side in tie.sides:
            slot, source = table.slots.add(), sources[side]
            player: str | None
            if isinstance(source, _Seed):
                slot.source, player = source.words, source.player
            else:
                # Someone whose next round is a bye is drawn beyond it at once.
                before = shown[source.tie]
                player = (source.tie.loser if source.loser else source.tie.winner).player
                setattr(before, "loser_to" if source.loser else "winner_to", table.code)
                if not source.tie.settled:
                    slot.source = f"{'Loser' if source.loser else 'Winner'} of {before.code}"
                else:
                    slot.source = f"lost {before.code}" * source.loser if player else "Nobody"
            if player:
                entrant = int(player)
                slot.entrant.CopyFrom(named.entrant_in(stage, entrant))
                slot.seed = seeds[entrant]
                table.round, table.table = released.get((tie.label, entrant), (table.round, table.table))
        if not table.round:
            table.note = "Not played" if tie.settled or stage.finished_ms else "If needed" * tie.optional
        if tie.label == THIRD_PLACE:
            table.note = "Third place, not played" if table.note else THIRD_PLACE
    sides = [
        pb.BracketSide(
            name=name if len({tie.lower for tie in drawn}) > 1 else "",
            columns=[
                pb.BracketColumn(name=label, tables=map(shown.__getitem__, listed))
                for label, listed in columns.items()
                if listed[0].lower == lower
            ],
        )
        for lower, name in ((False, "Winners' bracket"), (True, "Losers' bracket"))
    ]
    return [side for side in sides if side.columns]


def _reseated(named: NamedState, stage: Stage) -> pb.BracketSide:
    side, sources = pb.BracketSide(reseated=True), dict[int, str]()
    seeds = {entrant: seed for seed, entrant in enumerate(stage.groups[0], 1)}
    for played in stage.rounds:
        column = side.columns.add(name="Final" if brackets.is_final(played) else played.name)
        for row, table in enumerate(played.tables, 1):
            code = _code(len(side.columns) - 1, row)
            shown = column.tables.add(code=code, round=played.number, table=table.number)
            if table.is_for_third:
                shown.note = THIRD_PLACE
            elif table.is_open and len(played.tables) > 1 and not brackets.is_final(played):
                shown.note = _going_on(table.advancing)
            for each in table.entrants:
                entrant = named.entrant_at(played, table, each)
                shown.slots.add(entrant=entrant, seed=seeds[each], source=sources.get(each, ""))
                sources[each] = f"from {code}"
    for sizes in _rounds_to_come(named.state, stage):
        number = len(side.columns) + 1
        column = side.columns.add(name=pairing.knockout_label(number, final=len(sizes) == 1))
        for row, size in enumerate(sizes, 1):
            note = "Bye" if size == 1 else _going_on(stage.format.advancing_from(size)) * (len(sizes) > 1)
            slots = [pb.BracketSlot(source="To be decided")] * size
            column.tables.add(code=_code(number - 1, row), slots=slots, note=note)
        if stage.plan.third_place and sizes == [2] and len(side.columns[-2].tables) == 2:
            column.tables.add(code=_code(number - 1, 2), slots=slots, note=THIRD_PLACE)
    return side


def _going_on(count: int) -> str:
    return "The winner goes on" if count == 1 else f"Top {count} go on"


def _rounds_to_come(state: State, stage: Stage) -> Iterator[list[int]]:
    """The size of each table of each round. A bye is a table of one."""
    latest, allowed = stage.rounds[-1], sizes_of(state, stage.plan)
    if stage.finished_ms or len(latest.tables) == 1 or brackets.is_final(latest):
        return
    count = sum(
        table.advancing if table.is_open else len(brackets.through(stage, table) - stage.left)
        for table in latest.tables
    )
    while count > 1:
        split = pairing.split_tables(max(count, allowed.fewest), allowed)
        sizes = [*split.tables[::-1], *[1] * split.byes]
        yield sizes
        count = sum(map(stage.format.advancing_from, sizes)) if len(sizes) > 1 else 0
