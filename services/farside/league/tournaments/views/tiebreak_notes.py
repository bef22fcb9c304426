"""Names each tie-break that decided a title, a cut, a promotion or a relegation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from farside.league.standings.explanation import TITLES
from farside.league.tournaments.machine import brackets, qualifying, ranking
from farside.league.tournaments.machine.ranking import Placing
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views.names import NamedState
from farside.text import listed

NAMED_MAX = 4

_BY_SEED = "as the better seed"
_PROPER = ("buchholz", "buchholz-cut-1", "sonneborn-berger")
_AT_THE_TABLE = {"score": "on game score", "seed": _BY_SEED}
_WORTH = {"advances": 1, "promoted": 1, "relegated": -1}
_SENTENCES = {
    "title": "{ahead} took first place ahead of {behind} {how}.",
    "advances": "{ahead} made the cut ahead of {behind} {how}.",
    "promoted": "{ahead} went up ahead of {behind} {how}.",
    "relegated": "{ahead} stayed up ahead of {behind} {how}.",
    "passed_over": "{ahead} forfeited every table, and so was passed over.",
    "idle": "{ahead} played no match, and so was passed over.",
    "overtaken": "{ahead} is placed above someone who fared better, but the draw that followed stands.",
}


class DecisiveTiebreak(NamedTuple):
    prize: str
    ahead: int
    behind: tuple[int, ...]
    how: str
    """Such as "on Buchholz"."""


def sentence(named: NamedState, stage: Stage, tiebreak: DecisiveTiebreak) -> str:
    ahead, *behind = (
        named.name_in(stage, entrant) for entrant in (tiebreak.ahead, *tiebreak.behind[:NAMED_MAX])
    )
    behind += [f"{more} more"] if (more := len(tiebreak.behind) - len(behind)) else []
    return _SENTENCES[tiebreak.prize].format(ahead=ahead, behind=listed(behind), how=tiebreak.how)


def of_the_title(state: State, stage: Stage) -> Iterator[DecisiveTiebreak]:
    won = set(ranking.winners(state, stage))
    for rows in ranking.ranking(state, stage).groups if won else ():
        if leaders := [row for row in rows if row.entrant in won]:
            yield from _over(state, stage, "title", leaders[-1], [row for row in rows if row.rank > 1])


def of_the_fates(state: State, stage: Stage, fates: Mapping[int, str]) -> Iterator[DecisiveTiebreak]:
    """For a finished stage."""
    field = {e for e, occupant in stage.occupants.items() if occupant.status == "entered" or e in fates}
    for group in ranking.ranking(state, stage).groups:
        rows = [row for row in group if row.entrant in field]
        rising = [row for row in rows if fates.get(row.entrant) in ("advances", "promoted")]
        for row in rows[: rows.index(rising[-1])] if rising else ():
            if row.absent and row.entrant not in fates:
                yield DecisiveTiebreak("idle" if stage.arena else "passed_over", row.entrant, (), "")
        # After a late correction, the order no longer says what decided the draw.
        if stage.number < len(state.stages) and (wronged := _out_of_order(rows, fates)):
            yield DecisiveTiebreak("overtaken", wronged.entrant, (), "")
            continue
        for prize in ("advances", "promoted", "relegated"):
            marked = [at for at, row in enumerate(rows) if fates.get(row.entrant) == prize]
            line = marked and (marked[0] if prize == "relegated" else marked[-1] + 1)
            if line:
                losing = [rows[at] for at in marked] if prize == "relegated" else rows[line:]
                yield from _over(state, stage, prize, rows[line - 1], losing)
    yield from _across_groups(state, stage, fates, field)


def _out_of_order(rows: Sequence[Placing], fates: Mapping[int, str]) -> Placing | None:
    ranked = [(row, _WORTH.get(fates.get(row.entrant, ""), 0)) for row in rows if not row.absent]
    return next((row for (row, own), (_, below) in pairwise(ranked) if own < below), None)


def _over(
    state: State, stage: Stage, prize: str, ahead: Placing, others: Sequence[Placing]
) -> Iterator[DecisiveTiebreak]:
    behind = defaultdict[str, list[int]](list)
    for other in others:
        if other.entrant not in stage.disqualified and (how := _how(state, stage, ahead, other)):
            behind[how].append(other.entrant)
    return (DecisiveTiebreak(prize, ahead.entrant, tuple(entrants), how) for how, entrants in behind.items())


def _how(state: State, stage: Stage, ahead: Placing, behind: Placing) -> str:
    """Empty where the results themselves put one ahead."""
    if ahead.rank == behind.rank:
        return _BY_SEED
    if stage.is_knockout:
        return _at_the_table(stage, ahead.entrant, behind.entrant)
    if stage.arena:
        name = ranking.arena_tiebreak(state, stage, ahead, behind)
    else:
        ranked = ranking.ranking(state, stage).calculations[ahead.group - 1]
        name = ranked.deciding_tie_break(ahead.standing.player, behind.standing.player)
    return name and f"on {TITLES[name] if name in _PROPER else TITLES[name].lower()}"


def _at_the_table(stage: Stage, ahead: int, behind: int) -> str:
    """What parted two who were level at the knockout table where the second went out."""
    table = next((r.table_of[behind] for r in reversed(stage.rounds) if behind in r.table_of), None)
    if not (table and table.outcome and ahead in table.entrants) or brackets.is_overtaken(stage, table):
        return ""
    ranks = dict(zip(table.entrants, table.outcome.ranks, strict=True))
    level = 0 < ranks[ahead] == ranks[behind]
    return _AT_THE_TABLE[brackets.tiebreak_between(stage, table, ahead, behind)] if level else ""


def _across_groups(
    state: State, stage: Stage, fates: Mapping[int, str], field: set[int]
) -> Iterator[DecisiveTiebreak]:
    """A cut that the groups don't share evenly chooses among those with the same place in them."""
    rows = ranking.ranking(state, stage).by_entrant
    keys = qualifying.cut_order(state, stage, {e for e in field if e in fates or not rows[e].absent})
    order = list(keys)
    last = max((at for at, entrant in enumerate(order) if fates.get(entrant) == "advances"), default=None)
    if last is None:
        return
    best, behind = keys[order[last]], defaultdict[str, list[int]](list)
    for entrant in order[last + 1 :]:
        if keys[entrant].tier == best.tier:
            how = _BY_SEED if keys[entrant].points_a_round == best.points_a_round else "on points per round"
            behind[f"{how}, having the same place in another group"].append(entrant)
    yield from (
        DecisiveTiebreak("advances", order[last], tuple(entrants), how) for how, entrants in behind.items()
    )
