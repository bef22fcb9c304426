"""A stage's standings, and who has won it. They are counted on request, and kept until they change."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from farside.league import standings as lib
from farside.league.standings.ranking import Ranking
from farside.league.tournaments.machine import brackets
from farside.league.tournaments.machine.arena_state import Arena, Tally
from farside.league.tournaments.machine.checks import ARENA_TIEBREAKS
from farside.league.tournaments.machine.round_state import Round, RoundTable, Stage
from farside.league.tournaments.machine.scoring import ids, points_of, scoring_of
from farside.league.tournaments.machine.state import State

LIVE_STANDINGS_PLAYERS_MAX = 128
"""A larger field is counted once a round, so that a result doesn't cost a recount."""


class Placing(NamedTuple):
    entrant: int
    group: int
    seed: int
    rank: int
    standing: lib.Standing
    placed: bool
    """False before any result, while still in a knockout, and if disqualified. Then `rank` only orders."""
    absent: bool
    """They have forfeited every table that they had, or in an arena have played none."""
    knocked_out: str = ""
    """In a knockout: how their run ended."""
    skips_score: bool = False
    """In an arena: game score doesn't part them from those still level."""


class StageRanking(NamedTuple):
    groups: list[list[Placing]]
    by_entrant: dict[int, Placing]
    calculations: list[Ranking]
    """Each group's working, so that an explanation needs no recount. An arena has its tallies instead."""


def tiebreaks_of(state: State, stage: Stage) -> tuple[str, ...]:
    if stage.arena:
        chosen = tuple(name for name in state.settings.tiebreaks if name in ARENA_TIEBREAKS)
        return chosen or stage.format.usual_tiebreaks
    return () if stage.is_knockout else state.settings.tiebreaks or stage.format.usual_tiebreaks


def ranking(state: State, stage: Stage) -> StageRanking:
    live = _is_live(stage)
    if stage.arena and live not in stage.rankings:
        stage.rankings[live] = _rank_arena(state, stage, stage.arena)
    if live not in stage.rankings:
        calculations = [_calculate(state, stage, group) for group in range(1, len(stage.groups) + 1)]
        groups = [
            _rank_group(state, stage, group, calculation) for group, calculation in enumerate(calculations, 1)
        ]
        stage.rankings[live] = StageRanking(
            groups, {row.entrant: row for rows in groups for row in rows}, calculations
        )
    found: StageRanking = stage.rankings[live]
    return found


def winners(state: State, stage: Stage) -> list[int]:
    """A title needs a game played by whoever gets it: in that season, or anywhere in a tournament."""
    if not stage.finished_ms or state.status == "cancelled":
        return []
    groups, league = ranking(state, stage).groups, state.settings.league
    rounds = stage.rounds if league else state.rounds[: stage.rounds[-1].number]

    def has_played(entrant: int) -> bool:
        return stage.occupants[entrant].player_id in (each.player_who_played(entrant) for each in rounds)

    rows = [row for group in groups[: 1 if league else None] for row in group if row.placed and row.rank == 1]
    return [row.entrant for row in rows if not row.absent and has_played(row.entrant)]


def deciding_stage(state: State) -> Stage:
    """The stage whose winners win the tournament. One that was ended before any play decides nothing."""
    played = [stage for stage in state.stages if stage.has_play] if state.ended_early else []
    return (played or state.stages)[-1]


def arena_tiebreak(state: State, stage: Stage, one: Placing, other: Placing) -> str:
    """What parts two who are level on points, if anything does."""
    own, theirs = one.standing, other.standing
    names = tiebreaks_of(state, stage) if own.points == theirs.points else ()
    names = tuple(name for name in names if name != "game-score" or not one.skips_score)
    return next((name for name in names if own.tie_breaks[name] != theirs.tie_breaks[name]), "")


def _rank_arena(state: State, stage: Stage, arena: Arena) -> StageRanking:
    names = tiebreaks_of(state, stage)
    merits: list[tuple[tuple[float, ...], int, int, Tally, dict[str, float]]] = []
    for seed, (number, card) in enumerate(arena.cards.items(), 1):
        tally = card.tally
        figures: dict[str, float] = {
            "wins": tally.wins,
            "games-won": tally.games_won,
            "game-score": tally.score,
        }
        merit = (number not in stage.disqualified, tally.points, *[figures[name] for name in names])
        merits.append((merit, -seed, number, tally, figures))
    skipping = set[int]()
    if "game-score" in names and (unscored := _unscored(state, stage.rounds[-1].tables)):
        column = 2 + names.index("game-score")
        levels = {merit[:column] for merit, _, number, _, _ in merits if number in unscored}
        for at, (merit, order, number, tally, figures) in enumerate(merits):
            if merit[:column] in levels:
                skipping.add(number)
                merits[at] = ((*merit[:column], 0, *merit[column + 1 :]), order, number, tally, figures)
    merits.sort(reverse=True)
    has_result = any(card.tally.results for card in arena.cards.values())
    rows, rank = list[Placing](), 0
    for at, (merit, order, number, tally, figures) in enumerate(merits):
        rank = rank if at and merit == merits[at - 1][0] else at + 1
        standing = lib.Standing(str(number), rank, tally.points, figures, tally.played)
        absent = not (tally.played or tally.wins)
        placed = has_result and bool(merit[0])
        rows.append(Placing(number, 1, -order, rank, standing, placed, absent, "", number in skipping))
    return StageRanking([rows], {row.entrant: row for row in rows}, [])


def counted_rounds(stage: Stage, group: int) -> list[Round]:
    counted, live = [], _is_live(stage)
    for played in stage.rounds:
        tables = played.of_group(group)
        if tables and (played.finished or (live and any(table.outcome for table in tables))):
            counted.append(played)
    return counted


def _is_live(stage: Stage) -> bool:
    """Whether the running round is counted."""
    small = sum(map(len, stage.groups)) <= LIVE_STANDINGS_PLAYERS_MAX
    return small and not stage.rounds[-1].finished


def _calculate(state: State, stage: Stage, group: int) -> Ranking:
    scoring, seeds = scoring_of(state.settings, stage.plan), stage.groups[group - 1]
    outcomes = [
        [found for table in played.of_group(group) if (found := points_of(scoring, table))]
        for played in counted_rounds(stage, group)
    ]
    cards = stage.format.scorecards(ids(seeds), outcomes, scoring)
    disqualified = set(ids(stage.disqualified.intersection(seeds)))
    tables = (table for played in counted_rounds(stage, group) for table in played.of_group(group))
    return Ranking(cards, tiebreaks_of(state, stage), disqualified, set(ids(_unscored(state, tables))))


def _unscored(state: State, tables: Iterable[RoundTable]) -> set[int]:
    """Who played a boxed game at a table that gave no scores. Theirs are unknown, and not 0."""
    return {
        entrant
        for table in (tables if state.settings.boxed_game else ())
        if (outcome := table.outcome) and not (outcome.void or outcome.unplayed or any(outcome.scores))
        for entrant, rank in zip(table.entrants, outcome.ranks, strict=True)
        if rank and not table.pairing.bye
    }


def _rank_group(state: State, stage: Stage, group: int, calculation: Ranking) -> list[Placing]:
    seed_of = {number: seed for seed, number in enumerate(stage.groups[group - 1], 1)}
    seats = [
        (entrant, rank)
        for played in counted_rounds(stage, group)
        for table in played.of_group(group)
        if table.outcome and not table.outcome.void
        for entrant, rank in zip(table.entrants, table.outcome.ranks, strict=True)
    ]
    absent = {entrant for entrant, rank in seats if not rank} - {entrant for entrant, rank in seats if rank}
    rows = [
        Placing(
            e, group, seed_of[e], each.rank, each, bool(seats) and e not in stage.disqualified, e in absent
        )
        for each in calculation.standings
        for e in [int(each.player)]
    ]
    return _by_how_far(state, stage, rows) if stage.is_knockout else rows


def _by_how_far(state: State, stage: Stage, rows: list[Placing]) -> list[Placing]:
    rounds = [played.tables for played in stage.rounds if played.finished or _is_live(stage)]
    out = brackets.bracket(state, stage, rounds)
    places = dict.fromkeys(out.for_third, 3) | out.places
    ranks = {row.entrant: places.get(str(row.entrant), 1) for row in rows}
    if stage.disqualified:
        ranks = _closed_up(stage, ranks, decided=out.finished)
    ranked = [
        row._replace(
            rank=ranks[row.entrant],
            placed=str(row.entrant) in out.places and row.entrant not in stage.disqualified,
            knocked_out=out.reasons.get(str(row.entrant), ""),
        )
        for row in rows
    ]
    return sorted(ranked, key=lambda row: (row.entrant in stage.disqualified, row.rank, row.seed))


def _closed_up(stage: Stage, ranks: dict[int, int], *, decided: bool) -> dict[int, int]:
    """Everyone moves up past the disqualified, but not into a first place that they had walked away from."""
    last_tables = {entrant: table for played in stage.rounds for entrant, table in played.table_of.items()}

    def may_be_first(entrant: int) -> bool:
        found = brackets.result_of(stage, last_tables[entrant]) if entrant in last_tables else None
        stayed = entrant not in stage.left and not (found and entrant in found.forfeited)
        return ranks[entrant] == 1 or (decided and stayed and 1 in ranks.values())

    kept = {entrant: rank for entrant, rank in ranks.items() if entrant not in stage.disqualified}
    best = min(kept.values(), default=0)
    merits = {entrant: (rank, rank != best or not may_be_first(entrant)) for entrant, rank in kept.items()}
    order = sorted(merits.values())
    first = 2 if order and order[0][1] else 1
    return {e: first + (bisect_left(order, merits[e]) if e in kept else len(order)) for e in ranks}
