"""Why a move isn't offered, from the asker's own view."""

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.offers import awaited
from farside.games.drop_pods.resources import RESOURCES, Counts, Goods, cargoes, minus, plus
from farside.games.drop_pods.state import State, locate, seats_in_play, towed
from farside.games.drop_pods.upgrades import DECK, Upgrade, still_in_deck
from farside.games.drop_pods.wording import in_words, kinds, shortages
from farside.games.kit import Seat

_FIRST = {
    "load": "First load a pod.",
    "trade": "First offer a trade, or go on without one.",
    "answer": "First answer the trade.",
    "buy": "First finish buying.",
}


def why_not(view: State, seat: Seat, move: m.Move) -> str | None:
    if seat != awaited(view):
        return None
    match view.step, move:
        case "move", m.Fly() | m.Hook() | m.Steal() | m.Deliver() as order:
            return _why_not_steer(view, seat, order)
        case "move", m.TakeStartMarker() if view.systems[seat].theater_ready:
            return "Another theater has claimed the next round's start already."
        case "move", m.TakeStartMarker():
            return "That takes a Nebula theater that you haven't used yet."
        case "move", m.Accept() | m.Decline():
            return "Nobody has offered you a trade."
        case "move", _:
            return "You trade, buy and load only when a tug has just brought a pod home."
        case "buy", m.Buy(upgrade):
            return _why_not_buy(view, seat, upgrade)
        case "load", m.Load(cargo):
            return _why_not_load(view.shelves[seat], cargo)
        case "load", m.SkipLoading():
            return "Everyone loads three pods before the first round."
        case "trade", m.OfferTrade() as trade:
            return _why_not_trade(view, seat, trade)
        case "answer", m.Accept() if view.trade:
            return f"You hold no {kinds(view.trade.want)} to give. Only you know that."
    return _FIRST.get(view.step)


def _why_not_steer(view: State, seat: Seat, move: m.Fly | m.Hook | m.Steal | m.Deliver) -> str:
    if not 1 <= move.tug <= len(view.tugs[seat]):
        return "You have no tug of that number."
    space, home = hex_map(view.options.radius), view.systems[seat].home
    tug = view.tugs[seat][move.tug - 1]
    if isinstance(move, m.Hook | m.Steal):
        return _why_not_take(view, seat, move)
    if isinstance(move, m.Deliver):
        return _too_far(view, move.tug, "Your home", home) if tug.pods else f"Tug {move.tug} tows no pod."
    if move.cell not in space.cells:
        return "That cell isn't on the map."
    if move.cell == tug.cell:
        return f"Tug {move.tug} is at {space.name(move.cell)} already."
    if move.cell == home and tug.pods:
        return "A tug that brings a pod home must deliver it."
    if move.cell != home and move.cell in space.homes(len(view.systems)):
        return "A rival's home is closed to your tugs."
    return _too_far(view, move.tug, space.name(move.cell), move.cell)


def _why_not_take(view: State, seat: Seat, move: m.Hook | m.Steal) -> str:
    pods = [each.pod for each in view.adrift] + [pod for _, _, pod in towed(view)]
    if all(pod.number != move.pod for pod in pods):
        return "No pod of that number is on the map."
    _, cell, holder = locate(view, move.pod)
    system, name = view.systems[seat], f"Pod {move.pod}"
    if holder == seat:
        return f"You are towing pod {move.pod} already."
    if holder is None and isinstance(move, m.Steal):
        return f"{name} is adrift, so hook it."
    if holder is not None:
        theirs = view.systems[holder].weapons
        if isinstance(move, m.Hook):
            return f"{name} is in tow, so it can only be stolen."
        if theirs >= system.weapons:
            return f"Stealing takes a higher weapons level. Yours is {system.weapons}, and theirs {theirs}."
        if move.tug in view.have_stolen:
            return f"Tug {move.tug} has stolen once this turn already."
    if len(view.tugs[seat][move.tug - 1].pods) >= system.room:
        return f"Tug {move.tug} has no room for another pod. Tow its load home first."
    return _too_far(view, move.tug, name, cell)


def _too_far(view: State, tug: int, name: str, cell: Cell) -> str:
    left = view.moves_left[tug - 1]
    if not left:
        return f"Tug {tug} can't fly again this turn."
    away = hex_map(view.options.radius).distance(view.tugs[view.turn][tug - 1].cell, cell)
    return f"{name} is {away} cells away, and tug {tug} can fly only {left} more this turn."


def _why_not_buy(view: State, seat: Seat, upgrade: Upgrade) -> str:
    card = DECK[upgrade]
    if upgrade not in still_in_deck(view.systems[seat].upgrades):
        return f"You have bought every {card.title} card in your deck."
    lacking = minus(card.cost, view.stocks[seat])
    return f"{card.title} costs {in_words(card.cost)}. You lack {in_words(lacking)}."


def _why_not_load(shelf: Counts, cargo: Goods) -> str:
    size = len(cargoes(shelf)[0])
    if set(cargo) - set(RESOURCES) or cargo != plus(cargo, ""):
        return f"Name a cargo by the letters {', '.join(RESOURCES)}, in that order."
    if len(cargo) != size:
        return f"This pod takes exactly {size}, and that is {len(cargo)}."
    return f"The supply has {shortages(shelf)} left."


def _why_not_trade(view: State, seat: Seat, move: m.OfferTrade) -> str:
    if move.to == seat or move.to not in seats_in_play(view):
        return "Offer the trade to a rival who is still playing."
    if not {move.give, move.want} <= set(RESOURCES):
        return f"Name each resource by one of the letters {', '.join(RESOURCES)}."
    if move.give not in view.stocks[seat]:
        return f"You hold no {kinds(move.give)} to give."
    return "Ask for something other than what you give."
