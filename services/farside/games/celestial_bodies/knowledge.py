"""Who knows what, restated from the truth alone. The leak check holds the events' audiences to this."""

from farside.games.celestial_bodies.state import State
from farside.games.kit import Viewer


def knows(truth: State, viewer: Viewer) -> dict[str, object]:
    # The won powers that a seat still holds are left out on purpose. They must follow from the conquests
    # and scans that everyone saw, so the check fails if a purchase has any effect on them.
    return {
        "play": (truth.phase, truth.turn, truth.second_probe, truth.out),
        "still spending": truth.spending,
        "probes": (truth.probes, truth.named, truth.last_probe, truth.last_cells),
        "scans": (truth.charts, truth.last_scan),
        "conquests": (truth.fallen, truth.scores),
        "own galaxy, coins, powers and lies": truth.secrets[viewer] if viewer >= 0 else None,
    }
