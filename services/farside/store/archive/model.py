"""What the archive holds, and how it fails."""

from typing import Literal, NamedTuple

from msgspec import Struct

from farside.runtime.refusals import Refusal


class Row(NamedTuple):
    """A record's place in a list. A list is ordered by `at`, and then by its records' keys."""

    list: str
    at: int


class Record(Struct, frozen=True, array_like=True):
    """Backups store these: only add to it."""

    kind: str
    key: str
    body: bytes
    rows: tuple[Row, ...] = ()
    version: int = 0
    """Set by the archive, and raised by each write. It is 0 for a record that was never stored."""


class Binding(NamedTuple):
    """Which archive this is, and how many writes it has had. The store keeps a copy to compare."""

    identity: str = ""
    writes: int = 0


class Unusable(Refusal):
    """The archive as a whole can't be used. `fault` is for the host, and the message for any caller."""

    def __init__(self, cause: Literal["down", "full", "missing", "wrong"], fault: str) -> None:
        super().__init__("unavailable", "The archive of old matches can't be used now. Try again later.")
        self.cause = cause
        self.fault = fault


class Damaged(Refusal):
    def __init__(self, kind: str, key: str) -> None:
        super().__init__("unavailable", f"The archive's record of {kind} {key} is damaged.")
        self.kind = kind
        self.key = key


class Changed(Refusal):
    def __init__(self) -> None:
        super().__init__("unavailable", "Something else was archived first. Send it again.")
