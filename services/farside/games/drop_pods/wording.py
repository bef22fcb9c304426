"""Events and moves in words."""

from typing import assert_never

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.resources import (
    COLONISTS,
    FOOD,
    PARTS,
    POD_SIZE,
    RARE,
    RESOURCES,
    WEAPONS,
    Counts,
    Goods,
)
from farside.games.drop_pods.state import Ending, State, locate
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import who

_NAMES = {
    FOOD: ("food", "food"),
    COLONISTS: ("colonist", "colonists"),
    RARE: ("rare", "rare"),
    WEAPONS: ("weapon", "weapons"),
    PARTS: ("part", "parts"),
}
ENDINGS: dict[Ending, str] = {
    "supply": "The game is over: the help from Earth has ended.",
    "no_pods": "The game is over: no pod is left.",
    "round_limit": "The game is over: that was the last round allowed.",
    "early": "The game is over.",
}


def in_words(goods: Goods) -> str:
    counts = ((goods.count(resource), names) for resource, names in _NAMES.items())
    return ", ".join(f"{count} {names[count > 1]}" for count, names in counts if count) or "nothing"


def kinds(goods: Goods) -> str:
    return ", ".join(_NAMES[resource][1] for resource in goods)


def shortages(shelf: Counts) -> str:
    """The resources that couldn't fill a pod, or "" if there is none."""
    counts = zip(RESOURCES, shelf, strict=True)
    return ", ".join(
        in_words(r * left) if left else f"no {kinds(r)}" for r, left in counts if left < POD_SIZE
    )


def sentence(event: e.Event) -> str | None:
    match event:
        case e.Flew():
            return f"{who(event.seat)} flies tug {event.tug} to {event.place}."
        case e.TurnStarted() | e.StepStarted() | e.SupplyStocked():
            return None
        case e.RoundStarted():
            return f"Round {event.round}: {who(event.start)} starts."
        case e.PodLanded():
            return f"Pod {event.pod}, loaded by {who(event.colour)}, lands at {event.place}."
        case e.CargoDrawn() | e.CargoSeen():
            return f"Pod {event.pod} holds {in_words(event.cargo)}."
        case e.Hooked():
            return f"{who(event.seat)} hooks pod {event.pod}."
        case e.Stole():
            return f"{who(event.seat)} steals pod {event.pod} from {who(event.victim)}."
        case e.Delivered():
            pods = f"pod{'s' * (len(event.pods) > 1)} {' and '.join(map(str, event.pods))}"
            return f"{who(event.seat)} brings tug {event.tug} home, and opens {pods}."
        case e.TradeOffered():
            return (
                f"{who(event.seat)} offers {who(event.to)} {in_words(event.give)} for {in_words(event.want)}."
            )
        case e.TradeAnswered():
            return f"{who(event.seat)} {'accepts' if event.accepted else 'declines'} the trade."
        case e.Bought():
            return f"{who(event.seat)} buys {DECK[event.upgrade].title}."
        case e.ShelfSeen():
            short = shortages(event.shelf)
            return f"The supply has {short} left." if short else None
        case e.Loaded():
            return f"{who(event.seat)} puts a pod in the warp bag."
        case e.CargoLoaded():
            return f"It holds {in_words(event.cargo)}."
        case e.RanOut():
            return f"The supply is out of {kinds(event.resource)}. Round {event.last_round} is the last."
        case e.StartMarkerTaken():
            return f"{who(event.seat)} uses the Nebula theater, and will start the next round."
        case e.WarpCardsShuffled():
            return "The warp cards are shuffled."
        case e.Withdrew():
            return f"{who(event.seat)}'s tugs leave the map."
        case e.Ended():
            return ENDINGS[event.ending]
        case _:
            assert_never(event)


def label(view: State, move: m.Move) -> str:
    match move:
        case m.Fly():
            return f"Tug {move.tug}: fly to {_trip(view, move.tug, move.cell)}"
        case m.Hook() | m.Steal():
            pod, cell, victim = locate(view, move.pod)
            taking = (
                f"hook pod {pod.number}" if victim is None else f"steal pod {pod.number} from {who(victim)}"
            )
            return f"Tug {move.tug}: {taking} at {_trip(view, move.tug, cell)}, loaded by {who(pod.colour)}"
        case m.Deliver():
            return f"Tug {move.tug}: fly home and open what it tows"
        case m.TakeStartMarker():
            return "Use the Nebula theater: start the next round"
        case m.EndTurn():
            return "End your turn"
        case m.OfferTrade():
            return f"Offer {who(move.to)} {in_words(move.give)} for {in_words(move.want)}"
        case m.SkipTrading():
            return "Offer no trade"
        case m.Accept():
            assert view.trade
            return f"Accept: give {in_words(view.trade.want)}, and get {in_words(view.trade.give)}"
        case m.Decline():
            return "Decline the trade"
        case m.Buy():
            card = DECK[move.upgrade]
            return f"Buy {card.title} for {in_words(card.cost)}: {card.gives}"
        case m.StopBuying():
            return "Done buying"
        case m.Load():
            return f"Load {in_words(move.cargo)}"
        case m.SkipLoading():
            return "Load no pod"
        case _:
            assert_never(move)


def _trip(view: State, tug: int, cell: Cell) -> str:
    space = hex_map(view.options.radius)
    return f"{space.name(cell)} ({space.distance(view.tugs[view.turn][tug - 1].cell, cell)} away)"
