"""Numbers that bear on a seat's chance to win."""

from farside.games.drop_pods.appraisal import (
    GAIN_PER_ROUND,
    LOADS_PER_ROUND,
    POD_WORTH,
    ROUNDS_PER_TRIP,
    Outlook,
    ability_worth,
    outlook_for,
    stock_worth,
)
from farside.games.drop_pods.hexes import hex_map
from farside.games.drop_pods.resources import RESOURCES, Goods, plus
from farside.games.drop_pods.state import CLOSING_ROUNDS, State
from farside.games.drop_pods.upgrades import Upgrade
from farside.games.kit import Seat

SHARE_IF_IN_TOW = 0.9
SHARE_IF_OUTGUNNED = 0.7
SHARE_PER_ROUND = 0.5
PODS_WEIGHED_MAX = 3


def features(truth: State, seat: Seat) -> dict[str, float]:
    system, fleet, stock = truth.systems[seat], truth.tugs[seat], truth.stocks[seat]
    space, seats = hex_map(truth.options.radius), len(truth.systems)
    rounds = _rounds_left(truth)
    players = seats - len(truth.resigned)
    outlook, owned = outlook_for(rounds, players), tuple(sorted(system.upgrades))
    in_turn = truth.turn == seat and truth.round > 0 and not truth.ending
    yet_to_move = (seat - truth.start) % seats > (truth.turn - truth.start) % seats
    turns = rounds + (yet_to_move and truth.round > 0 and not truth.ending)

    # Each tug ends the trip that it is on. Its other steps go to round trips, as far as pods are to be had.
    from_home, from_centre = space.distances[system.home], space.distances[space.centre]
    trip = 2 * space.radius + system.speed / 2
    cargo, to_go, spare_steps, will_deliver = "", 0, 0.0, False
    for index, tug in enumerate(fleet):
        steps = turns * system.speed + (truth.moves_left[index] if in_turn else 0)
        needed = from_home[tug.cell] if tug.pods else from_centre[tug.cell] + space.radius
        to_go += needed
        if needed <= steps:
            will_deliver = True
            cargo += "".join([pod.cargo or "" for pod in tug.pods])
            spare_steps += steps - needed + (0 if tug.pods else trip / 2)
    pods_per_step = min(1 / trip, LOADS_PER_ROUND / (players * system.speed))
    income = POD_WORTH * pods_per_step * spare_steps / max(1, len(fleet))

    may_buy = will_deliver or (in_turn and truth.step in ("trade", "answer", "buy"))
    in_stock = stock_worth(stock, owned, outlook) if may_buy else 0
    in_tow = stock_worth(plus(stock, cargo), owned, outlook) - in_stock if cargo else 0
    rivals_weapons = max([each.weapons for each in truth.systems if each is not system])
    share = SHARE_IF_OUTGUNNED if rivals_weapons > system.weapons else SHARE_IF_IN_TOW
    later = plus(stock, cargo)
    base = stock_worth(later, owned, outlook)

    def gain(goods: Goods | None) -> float:
        return stock_worth(plus(later, goods or ""), owned, outlook) - base

    # A pod is worth less the longer the seat needs to get it home.
    adrift = 0.0
    for each in truth.adrift[-PODS_WEIGHED_MAX:] if fleet else ():
        away = space.distances[each.cell]
        to_pod = min(
            [
                away[tug.cell] if len(tug.pods) < system.room else from_home[tug.cell] + away[system.home]
                for tug in fleet
            ]
        )
        if to_pod + away[system.home] <= (turns + in_turn) * system.speed:
            adrift += (POD_WORTH + gain(each.pod.cargo)) * SHARE_PER_ROUND ** (to_pod / system.speed)
    own_bag = truth.bag[seat][-2:] if rounds > ROUNDS_PER_TRIP else ()
    next_bag = truth.bag[(seat + 1) % seats][-2:] if rounds > ROUNDS_PER_TRIP else ()
    abilities = _abilities_worth(owned, outlook)
    progress = truth.round / max(1, truth.round + rounds)
    return {
        "expected_score": system.points + in_stock + share * in_tow + abilities + income,
        "progress": progress,
        "points": system.points,
        "stock_size": system.stock_size,
        "stock_worth": in_stock,
        "tow_worth": in_tow,
        "pods_in_tow": sum([len(tug.pods) for tug in fleet]),
        "steps_to_deliver": to_go / max(1, len(fleet)),
        "adrift_worth": adrift / players,
        "own_bag_worth": sum(map(gain, own_bag)) / players**2,
        "rivals_bag_worth": sum(map(gain, next_bag)) / players**2,
        "income": income,
        "abilities": abilities,
        "tug_rounds": len(fleet) * rounds / players**2,
        "speed_rounds": system.speed * rounds / players**2,
        "room_rounds": system.room * rounds / players**2,
        "weapons_rounds": system.weapons * rounds / players**2,
        "outgun_rounds": (system.weapons > rivals_weapons) * rounds / players,
        "tow_at_risk": in_tow * (rivals_weapons > system.weapons),
        "rounds_until_start": (seat - truth.start) % seats if rounds else 0,
        "theater_ready": system.theater_ready,
    }


def _abilities_worth(owned: tuple[Upgrade, ...], outlook: Outlook) -> float:
    copies = [(card, copy) for card in GAIN_PER_ROUND if card in owned for copy in range(owned.count(card))]
    return sum([ability_worth(card, copy, outlook) for card, copy in copies])


def _rounds_left(truth: State) -> int:
    if truth.ending:
        return 0
    if truth.last_round:
        left = truth.last_round - truth.round
    else:
        # Between the scarcest resource and the average, so that one load doesn't move it far.
        supply = (min(truth.supply) + sum(truth.supply) / len(RESOURCES)) / 2
        left = CLOSING_ROUNDS + round(supply / LOADS_PER_ROUND)
    return min(left, truth.options.round_limit - truth.round)
