import math
from collections.abc import Sequence

from farside.league import pairing
from farside.league.tournaments.formats.base import Format, Group


class Swiss(Format):
    name = "swiss"
    title = "Swiss"
    phrase = "a Swiss"
    description = "Nobody is knocked out. Each round seats players with like scores together."
    checked_as = "swiss"

    def rounds(self, groups: Sequence[int], sizes: pairing.Sizes, *, league: bool) -> int:
        most, size = max(groups), sizes.preferred
        usual = (most - 1).bit_length() if size == 2 else math.ceil(math.log(most, size)) + 1
        # A scheduled start can't refuse, so a field that turns out small plays fewer rounds.
        return min(self.plan.rounds or usual, min(groups) - 1)

    def pair(self, group: Group) -> pairing.Round:
        points, playing = {each.player: each.points for each in group.standings}, set(group.playing)
        ranked = [player for player in points or group.playing if player in playing]
        return pairing.swiss(
            ranked,
            points,
            group.history,
            group.sizes,
            rounds_left=group.rounds_left,
            seed=group.random_seed,
            teams=group.teams,
        )
