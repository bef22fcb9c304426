"""What a format decides, and what it is told. It knows players as ids, and no tournament's state."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from farside.league import pairing, standings
from farside.league.standings.scorecards import Scorecards


class StagePlan(Struct, frozen=True, omit_defaults=True):
    """The protos say what each field means. It is stored, so only add to it."""

    format: str = ""
    name: str = ""
    rounds: int = 0
    table_size: int = 0
    matches: int = 0
    groups: int = 0
    cut: int = 0
    advance: int = 0
    tied: str = ""
    third_place: bool = False
    duration_s: float = 0
    bots_after_s: float = 0


class Group(NamedTuple):
    """One group of a stage, as its next round is paired."""

    seeds: Sequence[str]
    playing: Sequence[str]
    """In seed order, without those who have left or have asked for a bye."""
    history: pairing.History
    standings: Sequence[standings.Standing]
    """Best first. It is empty before the first round."""
    schedule: Sequence[pairing.Round]
    sizes: pairing.Sizes
    rounds_left: int
    random_seed: str
    teams: pairing.Teams
    """Empty unless team-mates are to be kept apart."""


class Format:
    """A format needs its names, `rounds` and `pair`. One that knocks players out extends `Knockout`."""

    name: ClassVar[str]
    """As it is stored, and as the API gives it."""
    title: ClassVar[str]
    phrase: ClassVar[str]
    """For use within a sentence, such as "a knockout"."""
    description: ClassVar[str]
    takes: ClassVar[tuple[str, ...]] = ("rounds", "groups")
    """Which of "rounds", "groups", "advance", "tied", "duration_s" and "bots_after_s" a director may set."""
    layout: ClassVar[str] = "table"
    for_two: ClassVar[bool] = False
    for_leagues: ClassVar[bool] = False
    open_field: ClassVar[bool] = True
    """It can seat any field in any round, so it allows late entries, requested byes and edited tables."""
    follows_seeds: ClassVar[bool] = False
    """The seeds decide who meets in later rounds, so a swap in the first round swaps seeds too."""
    all_meet: ClassVar[bool] = False
    """Everyone is due to play everyone, so tie-breaks count a forfeit as a game and skip idle rounds."""
    continuous: ClassVar[bool] = False
    """It is an arena: one round, whose tables form as players come free."""
    lives: ClassVar[int] = 0
    """How many losses knock a player out. With 0, nobody is knocked out."""
    checked_as: ClassVar[pairing.Format] = "tables"
    """The pairing method whose limits apply. `cycles` is for a round robin's."""
    cycles: ClassVar[int] = 1
    usual_tiebreaks: ClassVar[tuple[str, ...]] = standings.DEFAULT_TIE_BREAKS

    def __init__(self, plan: StagePlan) -> None:
        self.plan = plan

    def with_defaults(self) -> StagePlan:
        return replace(self.plan, name=self.plan.name or self.title)

    def why_not(self, players: int | None, game_min: int, game_max: int) -> str | None:
        """Why the plan can't work, as a sentence. `players` is None while it is unknown."""
        return pairing.why_not(
            self.checked_as,
            players,
            table_size=self.plan.table_size,
            game_min=game_min,
            game_max=game_max,
            rounds=self.plan.rounds or None,
            advance=self.plan.advance,
            cycles=self.cycles,
            groups=self.plan.groups or 1,
        )

    def rounds(self, groups: Sequence[int], sizes: pairing.Sizes, *, league: bool) -> int:
        """How many rounds groups of these sizes take."""
        raise NotImplementedError

    def round_name(self, number: int, rounds: int) -> str:
        return self.plan.name if rounds == 1 else f"{self.plan.name}, round {number}"

    def pair(self, group: Group) -> pairing.Round:
        raise NotImplementedError

    def schedule(
        self, seeds: Sequence[str], sizes: pairing.Sizes, rounds: int, random_seed: str, teams: pairing.Teams
    ) -> Sequence[pairing.Round]:
        """Rounds to plan when the stage opens. They are stored, and come back as `Group.schedule`."""
        return ()

    def fixtures(self, seeds: Sequence[str]) -> Sequence[pairing.Round]:
        """Rounds that follow from the seeds alone, and so can be shown ahead without being stored."""
        return ()

    def has_room(self, group_size: int) -> bool:
        """Whether a group can take a late entrant."""
        return self.open_field

    def advancing_from(self, table_size: int) -> int:
        return 0

    def scorecards(
        self, seeds: Sequence[str], rounds: Sequence[Sequence[standings.Outcome]], scoring: standings.Scoring
    ) -> Scorecards:
        """What the points and the tie-breaks are counted from."""
        return Scorecards(seeds, rounds, scoring, round_robin=self.all_meet)
