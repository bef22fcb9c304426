"""What readers are told of a match's terms. Pure."""

from farside.store.lists import people_at
from farside.v1.table_pb2 import Match


def correct_rated(match: Match) -> None:
    """A match of format 1 was called rated whenever that was asked for, whether or not it could count."""
    if match.rated and (len(people_at(match)) < 2 or match.result.HasField("won")):
        match.rated = False
    if match.rated and match.HasField("result") and not match.result.rated:
        match.rated = False
