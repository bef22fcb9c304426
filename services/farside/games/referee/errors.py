"""What the referee raises."""


class Refused(Exception):
    """A command that changes nothing. Its message depends only on what the sender may know."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class UsedNumber(Refused):
    """The move number is in the past. Only the stream can say whether it went to this same move."""


class StaleSnapshot(Exception):
    """The snapshot is damaged, or was made by other code."""


class BrokenRule(Exception):
    """The game broke a promise that it makes to the kit."""
