"""Names for hosted bots that share a table."""

from collections import Counter
from collections.abc import Sequence

from farside.runtime.viewers import BOT_PREFIX
from farside.v1.table_pb2 import Player

STARS = ("Altair", "Vega", "Rigel", "Deneb", "Mira", "Castor", "Gemma", "Hadar")


def tell_bots_apart(players: Sequence[Player]) -> None:
    """Bots of one kind are named by seat. The star comes first, since a narrow screen cuts a name's end."""
    kinds = Counter(player.player_id for player in players if player.player_id.startswith(BOT_PREFIX))
    for seat, player in enumerate(players):
        if kinds[player.player_id] > 1:
            star = STARS[seat] if seat < len(STARS) else f"Star {seat + 1}"
            player.name = f"{star} ({player.name.lower()})" if len(kinds) > 1 else f"{star} bot"
