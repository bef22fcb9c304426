"""What the rule book keeps secret, and what each move reveals. The leak check holds the rules to this."""

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.resources import POD_SIZE, RESOURCES
from farside.games.drop_pods.state import State
from farside.games.kit import Facts, Seat, Secrecy, Secret, Table, private, public, shared

_BEFORE_A_LOAD = (m.Deliver, m.SkipTrading, m.Accept, m.Decline, m.Buy, m.StopBuying, m.Load)


def reveals(table: Table[State], seat: Seat, move: m.Move | str) -> Facts:
    truth, taken = table.truth, move.cargo if isinstance(move, m.Load) else ""
    supply = [left - taken.count(resource) for resource, left in zip(RESOURCES, truth.supply, strict=False)]
    if isinstance(move, m.Deliver):
        cargoes = [pod.cargo or "" for pod in truth.tugs[seat][move.tug - 1].pods]
        yield private(seat, {"the opened pods' cargo": cargoes})
        yield public({"how many resources arrive": sum(map(len, cargoes))})
    if isinstance(move, m.Load):
        yield public({"what has run out": [left == 0 for left in supply]})
    if isinstance(move, _BEFORE_A_LOAD) or move == "resign":
        loaders = [truth.turn] if truth.round else range(len(truth.systems))
        yield shared(loaders, {"a loader counts up to 3 of each": [min(POD_SIZE, left) for left in supply]})


SECRECY = Secrecy(
    Secret("cargo", "bag[*]", "adrift[*].pod.cargo", "tugs[*][*].pods[*].cargo", dice=["cargo"]),
    Secret("loads", "loads[seat]", "sent[seat]", moves=[m.Load]),
    Secret("stocks", "stocks[seat]", "found[seat]"),
    Secret("the supply", "supply[*]"),
    reveals=reveals,
)
