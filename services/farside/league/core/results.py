"""Where `maintenance` still looks for this key."""

from farside.store.league.results import POSITIONS

__all__ = ["POSITIONS"]
