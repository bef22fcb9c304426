"""Who knows what, restated from the truth alone. The leak check holds the events' audiences to this."""

from farside.games.drop_pods.resources import shelf_of
from farside.games.drop_pods.state import Pod, State
from farside.games.kit import Seat, Viewer


def knows(truth: State, viewer: Viewer) -> dict[str, object]:
    seated = viewer >= 0
    return {
        "play": (truth.round, truth.turn, truth.step, truth.ending, truth.resigned),
        "start marker": (truth.start, truth.next_start),
        "turn": (truth.moves_left, truth.have_stolen, truth.trades_left, truth.loads_left),
        "tugs": [[(tug.cell, _lids(tug.pods)) for tug in fleet] for fleet in truth.tugs],
        "pods adrift": [(each.cell, _lids((each.pod,))) for each in truth.adrift],
        "warp cards drawn": truth.warp_discards,
        "pods in the bag": truth.in_bag,
        "loads before each landing": [[each.loaded for each in colour] for colour in truth.landings],
        "upgrades and stock sizes": truth.systems,
        "delivery": (truth.delivered_by, _lids(truth.delivered)),
        "trade": truth.trade,
        "run out": (truth.run_out, truth.last_round),
        "loads": (truth.sent[viewer], truth.loads[viewer]) if seated else None,
        "found": [(pod.colour, pod.cargo) for pod in truth.found[viewer]] if seated else None,
        "stock": truth.stocks[viewer] if seated else None,
        "opened": [pod.cargo for pod in truth.delivered] if viewer == truth.delivered_by else None,
        "supply": shelf_of(truth.shelves[viewer]) if seated else None,
    }


def _lids(pods: tuple[Pod, ...]) -> list[Seat]:
    """Colours alone. Numbers are left out, so the check fails if one tells more than the order of landing."""
    return [pod.colour for pod in pods]
