"""A stage's standings, and who goes on from it. They are counted on request, and kept until they change."""

from typing import NamedTuple

from farside.league import pairing
from farside.league import standings as lib
from farside.league.events.machine.scoring import finishing_order, ids, points_of, scoring_of
from farside.league.events.machine.settings import ROUND_ROBINS, StagePlan
from farside.league.events.machine.state import Stage, State
from farside.league.standings.cards import Cards
from farside.league.standings.explanation import explain_in
from farside.league.standings.ranking import Ranking as Count

LIVE_STANDINGS_PLAYERS_MAX = 128
"""A larger field is counted once a round, so that a result doesn't cost a recount."""

_ROUND_ROBIN_TIEBREAKS = ("direct-encounter", "sonneborn-berger", "wins", "game-score")


class Row(NamedTuple):
    entrant: int
    group: int
    seed: int
    rank: int
    standing: lib.Standing
    knocked_out: str
    """In a knockout: how their run ended."""


class Ranking(NamedTuple):
    groups: list[list[Row]]
    by_entrant: dict[int, Row]
    counts: list[Count]
    """Each group's working, so that an explanation needs no recount."""


def tiebreaks_of(state: State, stage: Stage) -> tuple[str, ...]:
    if stage.is_knockout:
        return ()
    usual = _ROUND_ROBIN_TIEBREAKS if stage.plan.format in ROUND_ROBINS else lib.DEFAULT_TIE_BREAKS
    return state.settings.tiebreaks or usual


def sizes_of(state: State, plan: StagePlan) -> pairing.Sizes:
    return pairing.Sizes(plan.table_size, state.game.min_players, state.game.max_players)


def ranking(state: State, stage: Stage) -> Ranking:
    live = _is_live(stage)
    if live not in stage.rankings:
        counts = [_count(state, stage, group) for group in range(1, len(stage.groups) + 1)]
        groups = [_rank_group(state, stage, group, count) for group, count in enumerate(counts, 1)]
        stage.rankings[live] = Ranking(groups, {row.entrant: row for rows in groups for row in rows}, counts)
    found: Ranking = stage.rankings[live]
    return found


def explain(state: State, stage: Stage, entrant: int, names: dict[str, str]) -> list[str]:
    row = ranking(state, stage).by_entrant[entrant]
    if stage.is_knockout:
        return [f"Place {row.rank}. {row.knocked_out}" if row.knocked_out else "Still in the knockout."]
    return explain_in(ranking(state, stage).counts[row.group - 1], str(entrant), names)


def bracket(state: State, plan: StagePlan, seeds: list[int], stage: Stage | None) -> pairing.Bracket:
    """Where a knockout stands after its finished rounds. `stage` is None before the first."""
    results = [
        [ids(finishing_order(stage, table)) for table in played.tables]
        for played in (stage.rounds if stage else ())
        if stage and played.finished
    ]
    gone = set(ids([number for number in seeds if not state.entrant(number).is_in]))
    if plan.table_size == 2:
        double = plan.format == "double_elimination"
        return pairing.elimination(ids(seeds), results, double=double, withdrawn=gone)
    return pairing.knockout_tables(ids(seeds), results, sizes_of(state, plan), plan.advance, withdrawn=gone)


def qualifiers(state: State, stage: Stage, cut: int) -> list[int]:
    """Who goes on to the next stage, as its seeds: the groups' winners, then their runners-up, and so on."""
    merits = {}
    for rows in ranking(state, stage).groups:
        staying = [row for row in rows if state.entrant(row.entrant).is_in]
        for place, row in enumerate(staying):
            merits[row.entrant] = (
                place,
                -row.standing.points / max(1, row.standing.played),
                row.seed,
                row.group,
            )
    chosen = sorted(merits, key=merits.__getitem__)[: cut or None]
    # Each tier keeps one order of groups, so that a bracket doesn't open with a rematch from a group.
    groups = list(dict.fromkeys(merits[entrant][-1] for entrant in chosen))
    return sorted(chosen, key=lambda entrant: (merits[entrant][0], groups.index(merits[entrant][-1])))


def winners(state: State, stage: Stage) -> list[int]:
    groups = ranking(state, stage).groups
    return [
        row.entrant
        for rows in groups[: 1 if state.settings.league else None]
        for row in rows
        if row.rank == 1
    ]


def _is_live(stage: Stage) -> bool:
    """Whether the running round is counted."""
    small = sum(map(len, stage.groups)) <= LIVE_STANDINGS_PLAYERS_MAX
    return small and not stage.rounds[-1].finished


def _outcomes(state: State, stage: Stage, group: int) -> list[list[lib.Outcome]]:
    scoring, live, rounds = scoring_of(state.settings, stage.plan), _is_live(stage), []
    for played in stage.rounds:
        tables = [table for table in played.tables if table.pairing.group == group]
        if tables and (played.finished or (live and any(table.outcome for table in tables))):
            rounds.append([outcome for table in tables if (outcome := points_of(scoring, table))])
    return rounds


def _count(state: State, stage: Stage, group: int) -> Count:
    cards = Cards(
        ids(stage.groups[group - 1]),
        _outcomes(state, stage, group),
        scoring_of(state.settings, stage.plan),
        stage.plan.format in ROUND_ROBINS,
    )
    return Count(cards, tiebreaks_of(state, stage))


def _rank_group(state: State, stage: Stage, group: int, count: Count) -> list[Row]:
    seeds, counted = stage.groups[group - 1], count.standings
    seed_of = {number: seed for seed, number in enumerate(seeds, 1)}
    rows = [Row(int(each.player), group, seed_of[int(each.player)], each.rank, each, "") for each in counted]
    if not stage.is_knockout:
        return rows
    out = bracket(state, stage.plan, seeds, stage)
    placed = [
        row._replace(
            rank=out.places.get(str(row.entrant), 1), knocked_out=out.reasons.get(str(row.entrant), "")
        )
        for row in rows
    ]
    return sorted(placed, key=lambda row: (row.rank, row.seed))
