"""Who may read and write which channel. Pure: this is the table in docs/players.md.

A player can always come back as a stranger, so whatever strangers can read must be safe for players to see.
Hence casters, who know the secrets, write only to each other while play goes on.
"""

from typing import NamedTuple

from farside.league.context import Company
from farside.runtime.refusals import Refusal
from farside.v1 import table_pb2

TABLE, SPECTATORS, CASTERS, EVENT = "table", "spectators", "casters", "event"
_SIGN_IN = "Sign in to chat."
_CASTING = "Casters can't talk to players while tables are being played."


class Reader(NamedTuple):
    player_id: str = ""
    created_ms: int = 0
    moderates: bool = False


class Access(NamedTuple):
    reads: tuple[str, ...]
    writes: str = ""
    silenced: str = ""
    """Why not, if they can't write."""


def is_public(match: table_pb2.Match, now_ms: int) -> bool:
    """Whether it is over for spectators too."""
    return (
        match.status == "finished" and not match.closed and now_ms >= match.finished_ms + 1000 * match.delay_s
    )


def at_table(match: table_pb2.Match, company: Company | None, reader: Reader, now_ms: int) -> Access:
    me = reader.player_id
    plays = any(player.player_id == me for player in match.players)
    casts = any(caster.player_id == me for caster in match.casters)
    if not plays and match.closed:
        raise Refusal("forbidden", "This table shares its deal with others, and is closed until they finish.")
    if not plays and not casts and match.private:
        raise Refusal("forbidden", "This match is private.")

    over = is_public(match, now_ms)
    # What players say is live, so it would give a delayed match away.
    heard = (TABLE,) if over or not match.delay_s else ()
    if plays:
        return Access((TABLE, SPECTATORS) if over else (TABLE,), TABLE)
    if casts:
        return Access((*heard, SPECTATORS, CASTERS), CASTERS)
    if not me:
        return Access((*heard, SPECTATORS) if over else heard, silenced=_SIGN_IN)
    if company and me in company.casters:
        return Access((*heard, SPECTATORS), silenced=_CASTING)
    if reader.moderates:
        return Access((*heard, SPECTATORS), TABLE)
    if not over and (match.rated or match.event_id) and reader.created_ms > match.created_ms:
        return Access(
            heard, silenced="Until this match ends, its spectators' chat is closed to newer guests."
        )
    return Access((*heard, SPECTATORS), SPECTATORS)


def in_event(company: Company, reader: Reader) -> Access:
    me = reader.player_id
    if not (reader.moderates or me in company.entrants or me in company.casters):
        raise Refusal(
            "forbidden" if me else "unauthenticated", "An event's chat is for its entrants and directors."
        )
    return Access((EVENT,), silenced=_CASTING) if me in company.casters else Access((EVENT,), EVENT)
