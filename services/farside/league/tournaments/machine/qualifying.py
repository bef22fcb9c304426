"""Who makes the cut after a stage, and their seeds in the next."""

from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from farside.league import pairing
from farside.league.standings.model import tidy
from farside.league.tournaments.formats import format_of
from farside.league.tournaments.formats.base import StagePlan
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.scoring import ids, sizes_of
from farside.league.tournaments.machine.state import State


class CutOrder(NamedTuple):
    """The least is the best."""

    tier: int
    """0 for a group's winner, 1 for its runner-up, and so on."""
    points_a_round: float
    """Negated. Groups can differ in size."""
    seed: tuple[int, int]
    group: int


def cut_order(state: State, stage: Stage, field: Collection[int]) -> dict[int, CutOrder]:
    """Of those in `field`, best first."""
    found, ranked = {}, ranking(state, stage)
    for group, rows in enumerate(ranked.groups):
        for tier, row in enumerate(row for row in rows if row.entrant in field):
            rounds = 1 if stage.arena else len(ranked.calculations[group].cards.counted(row.standing.player))
            # Seeds were dealt to the groups left to right, then right to left.
            seed = (row.seed, row.group if row.seed % 2 else -row.group)
            found[row.entrant] = CutOrder(tier, tidy(-row.standing.points / max(1, rounds)), seed, row.group)
    return dict(sorted(found.items(), key=lambda item: item[1]))


def qualifiers(state: State, stage: Stage, cut: int) -> dict[int, CutOrder]:
    """Best first. Someone who has done nothing but forfeit doesn't make a cut."""
    rows = ranking(state, stage).by_entrant.values()
    field = {row.entrant for row in rows if state.entrant(row.entrant).is_in and not (cut and row.absent)}
    return dict(list(cut_order(state, stage, field).items())[: cut or None])


def seeds(state: State, stage: Stage, following: StagePlan) -> list[int]:
    chosen = qualifiers(state, stage, following.cut)
    if format_of(following).lives:
        tiers = [ids(tier) for _, tier in groupby(chosen, key=lambda entrant: chosen[entrant].tier)]
        group_of = {str(entrant): order.group for entrant, order in chosen.items()}
        return list(
            map(int, pairing.keep_apart(tiers, group_of, sizes_of(state, following), following.advance))
        )
    groups = list(dict.fromkeys(order.group for order in chosen.values()))
    return sorted(chosen, key=lambda entrant: (chosen[entrant].tier, groups.index(chosen[entrant].group)))
