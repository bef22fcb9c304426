"""Who knows what, restated from the truth alone. The leak check holds the events' audiences to this."""

from farside.games.deep_scan.pieces import CANISTERS
from farside.games.deep_scan.state import State
from farside.games.kit import Viewer


def knows(truth: State, viewer: Viewer) -> dict[str, object]:
    seen_inside = [c for c in CANISTERS if viewer in truth.opened_by[c] or truth.phase == "over"]
    counted = [c for c in CANISTERS if c in seen_inside or viewer in truth.shaken_by[c]]
    return {
        "play": (truth.phase, truth.round, truth.turn, truth.actions_left, truth.choice, truth.resigned),
        "last action": truth.last_action,
        "planets": truth.planets,
        "ships": truth.ships,
        "chips": truth.chips,
        "hand sizes": truth.hand_sizes,
        "played cards": (truth.discards, truth.last_discarded),
        "scans": (truth.shaken_by, truth.opened_by),
        "owners": truth.owners,
        "hand": truth.hands[viewer] if viewer >= 0 else None,
        "counts": {canister: truth.counts[canister] for canister in counted},
        "contents": {canister: truth.cubes[canister] for canister in seen_inside},
    }
