"""Names for hosted bots that share a table."""

from collections import Counter
from collections.abc import Sequence

from farside.runtime.viewers import BOT_PREFIX
from farside.v1.table_pb2 import Player

STARS = ("Altair", "Bellatrix", "Castor", "Deneb", "Electra", "Fomalhaut", "Gemma", "Hadar")


def tell_bots_apart(players: Sequence[Player]) -> None:
    """Bots of one kind are named by seat. The star comes first, since a narrow screen cuts a name's end."""
    times = Counter(player.player_id for player in players)
    for seat, player in enumerate(players):
        if player.player_id.startswith(BOT_PREFIX) and times[player.player_id] > 1:
            star = STARS[seat] if seat < len(STARS) else f"Star {seat + 1}"
            player.name = f"{star} ({player.name.lower()})"
