"""Whose move it is and what they may do. Nothing here can see more than the asker's own view."""

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.hexes import hex_map, reach
from farside.games.drop_pods.resources import RESOURCES, cargoes
from farside.games.drop_pods.state import State, seats_in_play, towed
from farside.games.drop_pods.upgrades import DECK, paid_for
from farside.games.kit import Cells, Dice, Offer, OneOf, Prompt, Seat

Offers = list[m.Move | Offer[m.Move]]

_DEFAULTS: dict[str, m.Move] = {
    "move": m.EndTurn(),
    "trade": m.SkipTrading(),
    "answer": m.Decline(),
    "buy": m.StopBuying(),
}


def awaited(state: State) -> Seat:
    return state.trade.to if state.step == "answer" and state.trade else state.turn


def waiting_for(public: State) -> dict[Seat, Prompt]:
    """Every move changes the prompt, so each has its own time on the clock."""
    seat = public.turn
    system = public.systems[seat]
    if public.step == "move":
        in_tow = sum([len(tug.pods) for tug in public.tugs[seat]])
        progress = f"{sum(public.moves_left)} left, {in_tow} in tow, theater {system.theater_ready}"
    elif public.step == "over":
        return {}
    else:
        progress = f"{public.trades_left} trades, {len(system.upgrades)} cards, {public.in_bag[seat]} loaded"
    return {awaited(public): f"round {public.round}, {public.step}: {progress}"}


def offer(view: State, seat: Seat) -> Offers:
    if seat != awaited(view) or view.step == "over":
        return []
    if view.step == "move":
        return [*turn_actions(view, seat), m.EndTurn()]
    stock = view.stocks[seat]
    if view.step == "load":
        load: Offer[m.Move] = Offer(m.Load, cargo=OneOf(cargoes(view.shelves[seat])))
        return [load, m.SkipLoading()] if view.round else [load]
    if view.step == "buy":
        owned = view.systems[seat].upgrades
        buys = [m.Buy(card) for card, _ in paid_for(stock) if owned.count(card) < DECK[card].copies]
        return [*buys, m.StopBuying()]
    if view.step == "trade":
        return [*_trades(view, seat), m.SkipTrading()]
    assert view.trade
    return [m.Accept(), m.Decline()] if view.trade.want in stock else [m.Decline()]


def turn_actions(state: State, seat: Seat) -> Offers:
    """All that the seat could do before it ends its turn. This depends on nothing secret."""
    radius, system = state.options.radius, state.systems[seat]
    space = hex_map(radius)
    actions: Offers = []
    for number, (tug, steps) in enumerate(zip(state.tugs[seat], state.moves_left, strict=True), 1):
        here, away = tug.cell, space.distances[tug.cell]
        if tug.pods and away[system.home] <= steps:
            actions.append(m.Deliver(number))
        if len(tug.pods) < system.room:
            actions += [m.Hook(number, a.pod.number) for a in state.adrift if away[a.cell] <= steps]
            if system.weapons and number not in state.have_stolen:
                actions += [
                    m.Steal(number, pod.number)
                    for victim, prey, pod in towed(state)
                    if state.systems[victim].weapons < system.weapons and away[prey.cell] <= steps
                ]
        if steps:
            # A pod can't come home unopened: that flight is Deliver.
            mask = reach(radius, len(state.systems), here, steps, None if tug.pods else system.home)
            actions.append(Offer(m.Fly, tug=number, cell=Cells(mask, space.width)))
    if system.theater_ready and state.next_start is None:
        actions.append(m.TakeStartMarker())
    return actions


def _trades(view: State, seat: Seat) -> Offers:
    return [
        Offer(m.OfferTrade, to=other, give=give, want=OneOf(tuple(RESOURCES.replace(give, ""))))
        for other in seats_in_play(view)
        if other != seat
        for give in dict.fromkeys(view.stocks[seat])
    ]


def default(view: State, seat: Seat, dice: Dice) -> m.Move:
    return m.Load(dice.pick(cargoes(view.shelves[seat]))) if view.step == "load" else _DEFAULTS[view.step]
