from collections.abc import Sequence

from farside.league import pairing
from farside.league.tournaments.formats.base import Format, Group

USUAL_ROUNDS_MAX = 5


class Rotation(Format):
    name = "rotation"
    title = "Rotation"
    phrase = "a rotation"
    description = "Fixed rounds, in which players meet as many different people as they can."
    for_leagues = follows_seeds = True

    def rounds(self, groups: Sequence[int], sizes: pairing.Sizes, *, league: bool) -> int:
        to_meet_all = -(-(max(groups) - 1) // (sizes.preferred - 1))
        return self.plan.rounds or (to_meet_all if league else min(to_meet_all, USUAL_ROUNDS_MAX))

    def schedule(
        self, seeds: Sequence[str], sizes: pairing.Sizes, rounds: int, random_seed: str, teams: pairing.Teams
    ) -> Sequence[pairing.Round]:
        return pairing.table_schedule(seeds, sizes, rounds, seed=random_seed, teams=teams)

    def pair(self, group: Group) -> pairing.Round:
        """A group keeps to its schedule until somebody joins or leaves it, or a director reseats it."""
        *earlier, planned = group.schedule[: len(group.history) + 1]
        kept = all(
            {frozenset(table.seats) for table in tables} == set(map(frozenset, played))
            for tables, played in zip(earlier, group.history, strict=True)
        )
        if kept and {player for table in planned for player in table.seats} == set(group.playing):
            return planned
        return pairing.mixed_tables(
            group.playing,
            group.history,
            group.sizes,
            rounds_left=group.rounds_left,
            seed=group.random_seed,
            teams=group.teams,
        )
