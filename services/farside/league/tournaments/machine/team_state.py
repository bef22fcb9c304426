"""An event's teams. All else knows a team by its number, so that a name that a director replaces is gone."""

from dataclasses import dataclass, field

from farside.text import folded


def team_key(name: str) -> str:
    """The same for spellings that differ in case, accents, spaces or punctuation."""
    return folded(name).replace(" ", "") or name


@dataclass(slots=True)
class Teams:
    names: dict[int, str] = field(default_factory=dict)
    """Of those that have been neither merged nor removed."""
    numbers: dict[str, int] = field(default_factory=dict)
    """By the key of each name that a team has had. 0 for a team that was removed."""
    successors: list[int] = field(default_factory=list)
    """For each team that there has been: itself, the one that it was merged into, or 0."""
    version: int = 0
    """Rises with whatever could change who plays for a team."""

    def name(self, team: int) -> str:
        return self.names.get(self.successors[team - 1], "") if team else ""

    def find(self, name: str) -> int | None:
        return self.numbers.get(team_key(name))

    def found_or_added(self, name: str) -> int:
        if name and not self.find(name):
            self.successors.append(team := len(self.successors) + 1)
            self.names[team], self.numbers[team_key(name)] = name, team
        return self.find(name) or 0

    def rename(self, team: int, name: str) -> int:
        """Gives the team that its members are in now."""
        other = self.find(name)
        is_taken = other and team_key(self.names[other]) == team_key(name)
        successor = other if other and is_taken else team if name else 0
        if successor == team:
            self.names[team], self.numbers[team_key(name)] = name, team
            return team
        del self.names[team]
        self.numbers = {key: successor if each == team else each for key, each in self.numbers.items()}
        self.successors = [successor if each == team else each for each in self.successors]
        return successor
