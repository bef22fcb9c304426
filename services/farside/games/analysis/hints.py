"""The move that the expert would make, which a player may ask for, and which is never called poor."""

import hashlib
from typing import Any

from farside.games.kit import Dice, Later, Seat, Turn
from farside.games.referee import Match
from farside.games.referee.rulebook import to_json


def hint_for(match: Match, seat: Seat) -> Any:
    view = match.position.views[seat]
    # The dice come from the view, so a hint changes only with what the seat knows.
    dice = Dice(hashlib.sha256(to_json(view)).digest())
    turn = Turn(seat, view, match.offers(seat), True, match.game.real_time, dice)
    choice = match.rules.bots["expert"]().choose(turn)
    return choice.move if isinstance(choice, Later) else choice
