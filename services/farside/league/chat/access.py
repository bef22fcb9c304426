"""Who may read and write which channel. Pure: this is the table in docs/players.md.

A player can always come back as a stranger, so whatever strangers can read must be safe for players to see.
Hence casters, who know the secrets, write only to each other while play goes on.
"""

from typing import NamedTuple

from farside.league.core.lookups import TournamentPeople
from farside.runtime.refusals import Refusal
from farside.v1 import table_pb2

TABLE, SPECTATORS, CASTERS, EVENT = "table", "spectators", "casters", "event"
_EVERYONE = "The players and spectators read this."
_SIGN_IN = "Sign in to chat."
_SIGNED_IN_BEFORE = "Until this match ends, only those who had signed in before it began can chat."
_CASTING = "Casters can't talk to players while tables are being played."


class Reader(NamedTuple):
    player_id: str = ""
    created_ms: int = 0
    role: str = ""
    """Either "director" or "admin", for one who moderates the room."""


class Access(NamedTuple):
    reads: tuple[str, ...]
    writes: str = ""
    silenced: str = ""
    """Why not, if they can't write."""
    audience: str = ""
    """Who reads them, if they can."""
    role: str = ""
    """What their lines are marked as."""
    open_to_guests: bool = False


def at_table(
    match: table_pb2.Match, people: TournamentPeople | None, reader: Reader, *, over: bool
) -> Access:
    """`over` is whether the match is over for spectators too."""
    me = reader.player_id
    plays = any(player.player_id == me for player in match.players)
    casts = any(caster.player_id == me for caster in match.casters)
    if not plays and match.closed:
        raise Refusal("forbidden", "This table shares its deal with others, and is closed until they finish.")
    if not plays and not casts and match.private:
        raise Refusal("forbidden", "This match is private.")

    # What players say is live, so it would give a delayed match away.
    heard = (TABLE,) if over or not match.delay_s else ()
    guarded = not over and bool(match.rated or match.event_id or match.sides)
    if plays:
        return Access((TABLE, SPECTATORS) if over else (TABLE,), TABLE, audience=_table_readers(match, over))
    if casts:
        return Access((*heard, SPECTATORS, CASTERS), CASTERS, audience="Only casters read this.")
    if not me:
        why = _SIGNED_IN_BEFORE if guarded else _SIGN_IN
        return Access((*heard, SPECTATORS) if over else heard, silenced=why, open_to_guests=not guarded)
    if people and me in people.casters:
        return Access((*heard, SPECTATORS), silenced=_CASTING)
    if reader.role:
        audience = f"{_table_readers(match, over)} It is marked as the {reader.role}'s."
        if not heard:
            audience += " You can't read the players' lines until then, unless they report one."
        return Access((*heard, SPECTATORS), TABLE, audience=audience, role=reader.role)
    if guarded and reader.created_ms > match.created_ms:
        return Access(
            heard, silenced="Until this match ends, its spectators' chat is closed to newer guests."
        )
    audience = _EVERYONE if over else "Spectators read this. The players can't until the match is over."
    return Access((*heard, SPECTATORS), SPECTATORS, audience=audience)


def _table_readers(match: table_pb2.Match, over: bool) -> str:
    others = "casters" if match.private else "spectators"
    if match.private and not match.casters:
        return "Only the players read this."
    if match.closed:
        return f"The players read this, and {others} once every table with this deal has finished."
    if match.delay_s and not over:
        return f"The players read this, and {others} once the match and its delay are over."
    return f"The players and {others} read this."


def in_tournament(people: TournamentPeople, reader: Reader) -> Access:
    me = reader.player_id
    if not (reader.role or me in people.entrants or me in people.casters):
        raise Refusal(
            "forbidden" if me else "unauthenticated", "An event's chat is for its entrants and directors."
        )
    if me in people.casters:
        return Access((EVENT,), silenced=_CASTING)
    return Access((EVENT,), EVENT, audience="The event's entrants and directors read this.", role=reader.role)
