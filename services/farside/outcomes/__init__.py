"""How a match came out and why, worded once for every service and client. Pure, and it names no game."""

from farside.outcomes.facts import Outcome, Result, Ruling, outcome_of
from farside.outcomes.rulings import as_ruled
from farside.outcomes.wording import worded

__all__ = ["Outcome", "Result", "Ruling", "as_ruled", "outcome_of", "worded"]
