"""The bots that a game gets by defining `imagine`."""

import logging
from functools import cache
from typing import Any, ClassVar

from farside.games.analysis.model import BadModel
from farside.games.analysis.search import PLAYOUT_STEPS_MAX, Search, can_imagine, usual_bot
from farside.games.analysis.value import Estimator, Standings
from farside.games.kit import Bot, Dice, Turn, random_move
from farside.games.kit.game import AnyGame

LEVELS = {"novice": "Easy", "sensible": "Medium", "expert": "Hard"}
NOVICE_SLIPS = (1, 3)

log = logging.getLogger(__name__)


class _OfGame(Bot[Any, Any]):
    game: ClassVar[AnyGame]


class Expert(_OfGame):
    """Searches imagined worlds. Out of turn it plays as `sensible` does."""

    def choose(self, turn: Turn[Any, Any]) -> Any:
        game = self.game
        if not turn.awaited:
            return usual_bot(game).choose(turn) if "sensible" in game.bots else None
        search = Search(game, Standings(game), turn.view, turn.seat, turn.dice)
        try:
            # Any world serves as an example. The turn's dice stay whole for `sensible`.
            search.judge = Estimator(game, game.imagine(turn.view, turn.seat, Dice(b"example")))
        except BadModel as fault:
            if "sensible" in game.bots:
                _warn_once(f"{fault} Until then, `expert` plays as `sensible` does.")
                return usual_bot(game).choose(turn)
            _warn_once(f"{fault} Until then, `expert` judges by random playouts.")
            search.turns = PLAYOUT_STEPS_MAX
        return search.best(search.candidates(turn.offers), game.expert_steps)


class Novice(_OfGame):
    """Plays as `sensible` does, but now and then makes some other move that looks plausible."""

    def choose(self, turn: Turn[Any, Any]) -> Any:
        if turn.awaited and turn.dice.chance(*NOVICE_SLIPS):
            plausible = self.game.candidates(turn.view, turn.seat, turn.dice)
            return turn.dice.pick(plausible) if plausible else random_move(turn.offers, turn.dice)
        return usual_bot(self.game).choose(turn)


def searching_bots(game: AnyGame) -> dict[str, type[Bot[Any, Any]]]:
    if not can_imagine(game):
        return {}
    bots = {"novice": Novice, "expert": Expert} if "sensible" in game.bots else {"expert": Expert}
    bound = {"game": game, "plays": game.id}
    return {name: type(bot.__name__, (bot,), bound) for name, bot in bots.items() if name not in game.bots}


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)
