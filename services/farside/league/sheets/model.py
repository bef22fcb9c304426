"""What a roster is, and how large one may be."""

from msgspec import Struct

from farside.text import isolated

FILE_BYTES_MAX = 2 * 1024 * 1024
UNPACKED_BYTES_MAX = 32 * 1024 * 1024
PLAYERS_MAX = 4096
ROWS_MAX = 20_000
COLUMNS_MAX = 256
WARNINGS_MAX = 200


class RosterError(ValueError):
    """The file can't be read as a roster. The message is a sentence for the organiser."""


class Entry(Struct, frozen=True):
    name: str
    rating: float | None
    row: int
    """From 1, as a spreadsheet shows it."""
    duplicate_of: int | None = None
    """The earlier row with the same name. Both are listed, since two people can share a name."""
    team: str = ""
    player_id: str = ""
    """From a column of ids, such as an export has. A row with no name has it for its name too."""
    pair: int = 0
    """From 1, and the same for two partners."""


class Roster(Struct, frozen=True):
    players: tuple[Entry, ...]
    warnings: tuple[str, ...]
    """Whatever was doubtful, with its row or column."""
    layout: str
    """A sentence on which columns were read."""


class Row(Struct, frozen=True):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def quoted(text: str) -> str:
    return f'"{isolated(text[:40])}{"…" * (len(text) > 40)}"'
