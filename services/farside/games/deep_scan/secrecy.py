"""What the rule book keeps secret, and what each move reveals. The leak check holds the rules to this."""

from farside.games.deep_scan import moves as m
from farside.games.deep_scan.pieces import STAGES, canisters_at, planet_of
from farside.games.deep_scan.state import State, contents, ship_of
from farside.games.kit import Facts, Seat, Secrecy, Secret, Table, private, public


def reveals(table: Table[State], seat: Seat, move: m.Move | str) -> Facts:
    truth, cubes = table.truth, [sorted(each) for each in contents(table.truth)]
    match move:
        case m.SurfaceScan(canister):
            yield private(seat, {"how many cubes it holds": len(cubes[canister])})
        case m.DeepScan(canister) if truth.survey:
            pair = [cubes[each] for each in canisters_at(planet_of(canister))]
            yield private(seat, {"in a survey, the pair's cubes": pair})
        case m.DeepScan(canister):
            yield private(seat, {"its cubes, in no order": cubes[canister]})
        case m.Navigate() if not truth.survey:
            planet = ship_of(truth, seat)
            chips = [each for each in (*truth.chips[planet], seat) if each not in truth.resigned]
            if len(truth.chips[planet]) + 1 == len(STAGES) and len(set(chips)) > 1:
                chooser = max(reversed(chips), key=chips.count)
                pair = [cubes[canister] for canister in canisters_at(planet)]
                yield private(chooser, {"the pair to choose from": pair})
        case "resign":
            yield public({"the discarded hand, in no order": sorted(truth.hands[seat])})


SECRECY = Secrecy(
    Secret("canisters", "cubes[*]", dice=["sizes", "cubes"]),
    Secret("hands", "hands[seat]", dice=["deal", "deck"]),
    reveals=reveals,
)
