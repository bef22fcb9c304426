from collections.abc import Sequence

from farside.league import pairing
from farside.league.tournaments.formats.base import Format, Group


class RoundRobin(Format):
    name = "round_robin"
    title = "Round robin"
    phrase = "a round robin"
    description = "Everyone plays everyone once, at tables of two."
    takes = ("groups",)
    for_two = for_leagues = follows_seeds = True
    open_field = False
    all_meet = True
    checked_as = "round-robin"
    usual_tiebreaks = ("direct-encounter", "sonneborn-berger", "wins", "game-score")

    def rounds(self, groups: Sequence[int], sizes: pairing.Sizes, *, league: bool) -> int:
        return (max(groups) - 1 + max(groups) % 2) * self.cycles

    def fixtures(self, seeds: Sequence[str]) -> Sequence[pairing.Round]:
        return pairing.round_robin(seeds, self.cycles)

    def pair(self, group: Group) -> pairing.Round:
        """Whoever has left keeps their fixtures, and forfeits them. A smaller group finishes sooner."""
        coming, playing = self.fixtures(group.seeds)[len(group.history) :], set(group.playing)
        return tuple(table for table in coming[0] if playing.intersection(table.seats)) if coming else ()

    def has_room(self, group_size: int) -> bool:
        """A latecomer takes over an odd group's idle slot, so the schedule stays as it was."""
        return group_size % 2 == 1


class DoubleRoundRobin(RoundRobin):
    name = "double_round_robin"
    title = "Double round robin"
    phrase = "a double round robin"
    description = "Everyone plays everyone twice, at tables of two."
    cycles = 2
