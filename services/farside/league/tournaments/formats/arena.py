from collections.abc import Sequence

from msgspec.structs import replace

from farside.league import pairing
from farside.league.tournaments.formats.base import Format, Group, StagePlan

USUAL_DURATION_S = 3_600
DURATION_S_MAX = 7 * 86_400


class Arena(Format):
    """Its one round begins empty. `machine/arena.py` forms the tables."""

    name = "arena"
    title = "Arena"
    phrase = "an arena"
    description = (
        "Players come and go for a set time, and get a new table as soon as they are free. "
        "Winning streaks score double."
    )
    takes = ("duration_s", "bots_after_s")
    open_field = False
    continuous = True
    usual_tiebreaks = ("wins", "game-score")

    def with_defaults(self) -> StagePlan:
        return replace(super().with_defaults(), duration_s=self.plan.duration_s or USUAL_DURATION_S)

    def why_not(self, players: int | None, game_min: int, game_max: int) -> str | None:
        if not 1 <= self.plan.duration_s <= DURATION_S_MAX:
            return "An arena's duration_s must be from a second to a week."
        if not 0 <= self.plan.bots_after_s <= DURATION_S_MAX:
            return f"bots_after_s must be from 0, for no bots, to {DURATION_S_MAX}."
        if self.plan.matches > 1:
            return "An arena's tables play one match each."
        # More may come at any time, so no field is too small.
        return super().why_not(None, game_min, game_max)

    def rounds(self, groups: Sequence[int], sizes: pairing.Sizes, *, league: bool) -> int:
        return 1

    def pair(self, group: Group) -> pairing.Round:
        return ()

    def has_room(self, group_size: int) -> bool:
        return True
