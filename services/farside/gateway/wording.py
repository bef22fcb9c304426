"""What readers are told of a match's terms, and of an offer that has ended. Pure."""

from farside.store.lists import people_at
from farside.text import isolated
from farside.v1.table_pb2 import Match

_CANCELLATIONS = {
    "withdrawn": "{name} withdrew the {offer}.",
    "declined": "{name} declined the {offer}.",
    "lapsed": "The {offer} lapsed before the table was full.",
    "player_gone": "The {offer} has ended, because one of its players has left this server.",
}


def word_cancellation(match: Match) -> None:
    """Call it once the names are filled in."""
    if match.status == "cancelled":
        ended, offer = match.cancellation, "rematch" if match.rematch_of else "invitation"
        ended.message = _CANCELLATIONS[ended.cause].format(name=isolated(ended.by.name), offer=offer)


def correct_rated(match: Match) -> None:
    """A match of format 1 was called rated whenever that was asked for, whether or not it could count."""
    if match.rated and (len(people_at(match)) < 2 or match.result.HasField("won")):
        match.rated = False
    if match.rated and match.HasField("result") and not match.result.rated:
        match.rated = False
