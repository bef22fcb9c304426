from collections.abc import Collection, Sequence
from typing import ClassVar

from msgspec.structs import replace

from farside.league import pairing
from farside.league.tournaments.formats.base import Format, StagePlan

_TIE_RULES = ("score", "seed", "replay")


class Knockout(Format):
    """`bracket` pairs and ranks it, in place of `pair` and the points."""

    name = "knockout"
    title = "Knockout"
    phrase = "a knockout"
    description = "The best of each table go on, until one table is left."
    takes: ClassVar[tuple[str, ...]] = ("advance", "tied", "third_place")
    layout = "bracket"
    open_field = False
    follows_seeds = True
    lives = 1
    checked_as: ClassVar[pairing.Format] = "knockout"

    def with_defaults(self) -> StagePlan:
        plan = self.plan
        name = plan.name or ("Final" if 0 < plan.cut <= plan.table_size else self.title)
        return replace(
            plan, name=name, advance=plan.advance or plan.table_size // 2, tied=plan.tied or "score"
        )

    def why_not(self, players: int | None, game_min: int, game_max: int) -> str | None:
        if self.plan.tied not in _TIE_RULES:
            return f"tied can't be {self.plan.tied[:40]!r}. It is one of: {', '.join(_TIE_RULES)}."
        if self.plan.third_place and self.lives == 2:
            return "In a double elimination the losers' final decides third place, so it has no match for it."
        if self.plan.third_place and game_min > 2:
            return f"The final seats at least {game_min} and so decides third place, with no match for it."
        return super().why_not(players, game_min, game_max)

    def rounds(self, groups: Sequence[int], sizes: pairing.Sizes, *, league: bool) -> int:
        if sizes.preferred == 2:
            return self.lives * (groups[0] - 1).bit_length()
        rounds, split = 1, pairing.split_tables(groups[0], sizes)
        while len(split.tables) + split.byes > 1 and split.tables:
            through = sum(map(self.advancing_from, split.tables)) + split.byes
            rounds, split = rounds + 1, pairing.split_tables(through, sizes)
        return rounds

    def advancing_from(self, table_size: int) -> int:
        return max(1, min(self.plan.advance, table_size - 1))

    def bracket(
        self,
        seeds: Sequence[str],
        results: pairing.History,
        sizes: pairing.Sizes,
        withdrawn: Collection[str],
        forfeited: Collection[str],
    ) -> pairing.Bracket:
        if sizes.preferred == 2:
            double = self.lives == 2
            return pairing.elimination(
                seeds, results, double=double, withdrawn=withdrawn, forfeited=forfeited
            )
        return pairing.knockout_tables(
            seeds, results, sizes, self.plan.advance, withdrawn=withdrawn, forfeited=forfeited
        )


class DoubleElimination(Knockout):
    name = "double_elimination"
    title = "Double elimination"
    phrase = "a double elimination"
    description = "A knockout at tables of two, in which it takes two losses to go out."
    takes = ("tied",)
    for_two = True
    lives = 2
    checked_as = "double-elimination"
