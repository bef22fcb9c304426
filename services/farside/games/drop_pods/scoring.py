"""End-of-game scoring."""

from farside.games.drop_pods.state import State, System
from farside.games.drop_pods.upgrades import DECK, points_for
from farside.games.kit import Finale, Result, ranks_by


def standing(truth: State) -> Result:
    scores = tuple(system.points for system in truth.systems)
    ending = truth.ending if truth.ending == "round_limit" else "played_out"
    return Result(ranks_by(scores), scores, ending, notes=tuple(map(_explained, truth.systems)))


def finale(truth: State, result: Result) -> Finale:
    causes = {"supply": "The help from Earth ended.", "no_pods": "No pod was left."}
    return Finale(causes.get(truth.ending or "", ""))


def _explained(system: System) -> str:
    owned = system.upgrades
    parts = [
        f"{card.title} {owned.count(upgrade) * points_for(upgrade, owned)}"
        for upgrade, card in DECK.items()
        if card.points and upgrade in owned
    ]
    return " + ".join(parts) or "no upgrade that scores"
