"""While a match of partners runs, no words may reach a partner that the opponents don't get. Pure."""

from collections.abc import Mapping

from farside.league.core.lookups import TournamentPeople
from farside.runtime.viewers import people_among
from farside.store.players import Blocks, are_apart
from farside.store.turns import is_slow
from farside.v1.table_pb2 import Match

UNHEARD = "An opponent wouldn't get your lines, so you can't write while your match of partners runs."
ELSEWHERE = "While you play with a partner, you can write only at that table."


def seated_at(match: Match | None) -> list[str]:
    """The people of a match of partners that is still being played. For any other, nobody."""
    is_on = match and match.sides and not match.HasField("result")
    return people_among(each.player_id for each in match.players) if match and is_on else []


def own_side(match: Match, me: str) -> set[str]:
    side_of = dict(zip((each.player_id for each in match.players), match.sides, strict=True))
    return {each for each in seated_at(match) if side_of[each] == side_of[me]}


def is_unheard(match: Match, me: str, blocks: Mapping[str, Blocks]) -> bool:
    """Whether a block or a mute would keep my lines from an opponent, while a partner could read them."""
    side = own_side(match, me)
    return len(side) > 1 and any(
        are_apart(blocks, me, other) or me in blocks.get(other, Blocks()).muted
        for other in set(seated_at(match)) - side
    )


def why_not_elsewhere(
    match: Match, me: str, table: Match | None, event: TournamentPeople | None, blocks: Mapping[str, Blocks]
) -> str:
    """Why a player of `match` can't write at another table, or in an event's chat. Empty if they can.

    Opponents on a clock can't watch other rooms. A slower match closes only rooms that its partners share.
    """
    partners = own_side(match, me) - {me}
    if partners and not is_slow({field.name: value for field, value in match.clock.ListFields()}):
        return ELSEWHERE

    def is_there(who: str) -> bool:
        if table:
            return any(each.player_id == who for each in (*table.players, *table.casters))
        return bool(event and (who in event.entrants or who in event.directors))

    if not any(map(is_there, partners)):
        return ""
    if not all(map(is_there, seated_at(match))):
        return "Your partner is here and an opponent isn't, so you can't write until your match ends."
    return UNHEARD if is_unheard(match, me, blocks) else ""
