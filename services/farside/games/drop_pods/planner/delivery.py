"""The expert's choices at home: what to trade, buy and load."""

from operator import itemgetter

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.planner.valuing import Valuer
from farside.games.drop_pods.resources import POD_SIZE, RESOURCES, Goods, cargoes
from farside.games.drop_pods.state import first_supply
from farside.games.drop_pods.upgrades import DECK

TRADE_GAIN_MIN = 1.5
"""In points. Whoever offers a trade gains by it too."""
SET_UP_SPARED = 2
"""How much of its share of each resource a seat leaves in the supply."""


def offer_trade(valuer: Valuer) -> m.Move:
    view = valuer.situation.view
    richest = max(valuer.situation.rivals, key=lambda seat: view.systems[seat].stock_size)
    trades: list[tuple[float, m.Move]] = [(0, m.SkipTrading())]
    for give in dict.fromkeys(valuer.stock if view.systems[richest].stock_size else ""):
        for want in RESOURCES.replace(give, ""):
            trades.append((valuer.gain(want, give), m.OfferTrade(richest, give, want)))
    return max(trades, key=itemgetter(0))[1]


def answer_trade(valuer: Valuer) -> m.Move:
    trade = valuer.situation.view.trade
    if trade and trade.want in valuer.stock and valuer.gain(trade.give, trade.want) > TRADE_GAIN_MIN:
        return m.Accept()
    return m.Decline()


def buy(valuer: Valuer) -> m.Move:
    card = valuer.card_to_buy()
    return m.Buy(card) if card else m.StopBuying()


def load(valuer: Valuer) -> m.Move:
    situation = valuer.situation
    view, weights, shelf = situation.view, situation.weights.loads, situation.view.shelves[situation.seat]
    lead, edge = situation.lead(), situation.edge()
    if view.round:
        own, rivals = weights.gain + weights.gain_soon / (1 + sum(view.in_bag)), weights.rivals_gain
    else:
        own, rivals = weights.first_gain, weights.first_rivals_gain
    haste = (
        0 if view.last_round else weights.haste + weights.haste_in_lead * lead + weights.haste_in_edge * edge
    )

    def rounds_saved(cargo: Goods) -> float:
        counts = list(map(cargo.count, RESOURCES))
        scarcest = min([left - count for left, count in zip(situation.supply, counts, strict=True)])
        runs_out = any(0 < left == count < POD_SIZE for left, count in zip(shelf, counts, strict=True))
        return min(situation.supply) - scarcest + runs_out

    def worth(cargo: Goods) -> float:
        return (
            own * valuer.gain(cargo)
            + rivals * valuer.to_rival(cargo)
            + weights.weapons_level * (DECK["weapons"].cost in cargo)
            + haste * rounds_saved(cargo)
        )

    def is_greedy(cargo: Goods) -> bool:
        """If every seat set up like this, the match would end before it had begun."""
        loaded = cargo + "".join(view.sent[situation.seat])
        share = first_supply(view) / len(view.systems)
        return not view.round and max(map(loaded.count, RESOURCES)) > share - SET_UP_SPARED

    best = max(cargoes(shelf), key=lambda cargo: (not is_greedy(cargo), worth(cargo)))
    if view.round and weights.skip + weights.skip_in_lead * lead + weights.skip_in_edge * edge > worth(best):
        return m.SkipLoading()
    return m.Load(best)
