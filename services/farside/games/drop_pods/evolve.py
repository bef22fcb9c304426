"""How each event changes a state, be it the truth or a view."""

from farside.games.drop_pods import events as e
from farside.games.drop_pods.resources import RESOURCES, minus, plus
from farside.games.drop_pods.state import Adrift, Landing, Pod, State, Trade, Tug, locate
from farside.games.drop_pods.upgrades import DECK, points
from farside.games.kit import Changes, Fields, Seat, drop, put, replace

Fleets = tuple[tuple[Tug, ...], ...]


def _pod_landed(state: State, event: e.PodLanded) -> State:
    earlier, in_bag = state.landings[event.colour], state.in_bag[event.colour]
    return replace(
        state,
        adrift=(*state.adrift, Adrift(Pod(event.pod, event.colour), event.cell)),
        landed=event.pod,
        in_bag=put(state.in_bag, event.colour, in_bag - 1),
        landings=put(state.landings, event.colour, (*earlier, Landing(event.pod, len(earlier) + in_bag))),
        warp_discards=(*state.warp_discards, event.cell),
    )


def _cargo_drawn(state: State, event: e.CargoDrawn) -> State:
    pod, cell, _ = locate(state, event.pod)
    return replace(
        state,
        adrift=put(state.adrift, -1, Adrift(replace(pod, cargo=event.cargo), cell)),
        bag=put(state.bag, pod.colour, drop(state.bag[pod.colour], event.cargo)),
    )


def _turn_started(state: State, event: e.TurnStarted) -> Fields:
    return {
        "turn": event.seat,
        "step": "move",
        "moves_left": (state.systems[event.seat].speed,) * len(state.tugs[event.seat]),
        "have_stolen": (),
        "trades_left": 0,
        "loads_left": 0,
    }


def _flew(state: State, event: e.Flew) -> State:
    index, fleet = event.tug - 1, state.tugs[event.seat]
    return replace(
        state,
        tugs=put(state.tugs, event.seat, put(fleet, index, Tug(event.cell, fleet[index].pods))),
        moves_left=put(state.moves_left, index, state.moves_left[index] - event.steps),
    )


def _hooked(state: State, event: e.Hooked) -> State:
    pod = locate(state, event.pod)[0]
    return replace(
        state,
        adrift=tuple([each for each in state.adrift if each.pod is not pod]),
        tugs=_with_in_tow(state.tugs, event.seat, event.tug, pod),
    )


def _stole(state: State, event: e.Stole) -> State:
    pod = locate(state, event.pod)[0]
    robbed = tuple(Tug(tug.cell, tuple(p for p in tug.pods if p != pod)) for tug in state.tugs[event.victim])
    return replace(
        state,
        tugs=_with_in_tow(put(state.tugs, event.victim, robbed), event.seat, event.tug, pod),
        have_stolen=(*state.have_stolen, event.tug),
    )


def _delivered(state: State, event: e.Delivered) -> State:
    index, fleet, system = event.tug - 1, state.tugs[event.seat], state.systems[event.seat]
    system = replace(system, stock_size=system.stock_size + event.resources)
    return replace(
        state,
        systems=put(state.systems, event.seat, system),
        tugs=put(state.tugs, event.seat, put(fleet, index, Tug(system.home))),
        moves_left=put(state.moves_left, index, 0),
        delivered=fleet[index].pods,
        delivered_by=event.seat,
        trades_left=len(event.pods) if "trading_post" in system.upgrades else 0,
        loads_left=len(event.pods),
    )


def _cargo_seen(state: State, event: e.CargoSeen) -> State:
    seat, index = event.seat, [pod.number for pod in state.delivered].index(event.pod)
    pod = replace(state.delivered[index], cargo=event.cargo)
    if pod.colour == seat:
        state = replace(state, loads=put(state.loads, seat, drop(state.loads[seat], event.cargo)))
    return replace(
        state,
        found=put(state.found, seat, (*state.found[seat], pod)),
        delivered=put(state.delivered, index, pod),
        stocks=put(state.stocks, seat, plus(state.stocks[seat], event.cargo)),
    )


def _trade_offered(state: State, event: e.TradeOffered) -> State:
    trade = Trade(event.seat, event.to, event.give, event.want)
    return replace(state, step="answer", trade=trade, trades_left=state.trades_left - 1)


def _trade_answered(state: State, event: e.TradeAnswered) -> State:
    trade, stocks = state.trade, state.stocks
    assert trade
    if event.accepted:
        for seat, given, taken in (trade.seat, trade.give, trade.want), (trade.to, trade.want, trade.give):
            # Both hold something, so an empty stock here is a hidden one.
            if stocks[seat]:
                stocks = put(stocks, seat, plus(minus(stocks[seat], given), taken))
    return replace(state, trade=replace(trade, accepted=event.accepted), stocks=stocks)


def _bought(state: State, event: e.Bought) -> State:
    seat, upgrade = event.seat, event.upgrade
    system, cost = state.systems[seat], DECK[upgrade].cost
    owned = (*system.upgrades, upgrade)
    system = replace(
        system,
        upgrades=owned,
        points=points(owned),
        speed=system.speed + (upgrade == "speed"),
        room=system.room + (upgrade == "towing"),
        weapons=system.weapons + (upgrade == "weapons"),
        theater_ready=system.theater_ready or upgrade == "nebula_theater",
        stock_size=system.stock_size - len(cost),
    )
    if upgrade == "new_tug":
        fleet = (*state.tugs[seat], Tug(system.home))
        state = replace(state, tugs=put(state.tugs, seat, fleet), moves_left=(*state.moves_left, 0))
    stocks = put(state.stocks, seat, minus(state.stocks[seat], cost))
    return replace(state, systems=put(state.systems, seat, system), stocks=stocks)


def _loaded(state: State, event: e.Loaded) -> Fields:
    in_bag = put(state.in_bag, event.seat, state.in_bag[event.seat] + 1)
    return {"in_bag": in_bag, "loads_left": max(0, state.loads_left - 1)}


def _cargo_loaded(state: State, event: e.CargoLoaded) -> State:
    seat, cargo = event.seat, event.cargo
    loads, sent = (*state.loads[seat], cargo), (*state.sent[seat], cargo)
    state = replace(state, loads=put(state.loads, seat, loads), sent=put(state.sent, seat, sent))
    if not state.supply:
        return state
    supply = tuple(left - cargo.count(each) for each, left in zip(RESOURCES, state.supply, strict=True))
    return replace(state, supply=supply, bag=put(state.bag, seat, (*state.bag[seat], cargo)))


def _ran_out(state: State, event: e.RanOut) -> State:
    return replace(state, run_out=plus(state.run_out, event.resource), last_round=event.last_round)


def _start_marker_taken(state: State, event: e.StartMarkerTaken) -> State:
    system = replace(state.systems[event.seat], theater_ready=False)
    return replace(state, systems=put(state.systems, event.seat, system), next_start=event.seat)


def _withdrew(state: State, event: e.Withdrew) -> State:
    cast_off = (Adrift(pod, tug.cell) for tug in state.tugs[event.seat] for pod in tug.pods)
    return replace(
        state,
        adrift=(*state.adrift, *cast_off),
        tugs=put(state.tugs, event.seat, ()),
        resigned=(*state.resigned, event.seat),
        next_start=None if state.next_start == event.seat else state.next_start,
    )


def _with_in_tow(fleets: Fleets, seat: Seat, number: int, pod: Pod) -> Fleets:
    tug = fleets[seat][number - 1]
    return put(fleets, seat, put(fleets[seat], number - 1, Tug(tug.cell, (*tug.pods, pod))))


evolve = Changes[State](
    alike={
        e.RoundStarted: lambda _, event: {"round": event.round, "start": event.start, "next_start": None},
        e.WarpCardsShuffled: lambda _, __: {"warp_discards": ()},
        e.TurnStarted: _turn_started,
        e.StepStarted: lambda _, event: {"turn": event.seat, "step": event.step},
        e.Loaded: _loaded,
        e.Ended: lambda _, event: {"step": "over", "ending": event.ending},
    },
    # The truth's pods show their cargo, so whatever moves a pod or a tug differs by view.
    apart={
        e.PodLanded: _pod_landed,
        e.Flew: _flew,
        e.Hooked: _hooked,
        e.Stole: _stole,
        e.Delivered: _delivered,
        e.TradeOffered: _trade_offered,
        e.TradeAnswered: _trade_answered,
        e.Bought: _bought,
        e.RanOut: _ran_out,
        e.StartMarkerTaken: _start_marker_taken,
        e.Withdrew: _withdrew,
        e.ShelfSeen: lambda state, event: replace(state, shelves=put(state.shelves, event.seat, event.shelf)),
        e.CargoLoaded: _cargo_loaded,
        e.CargoSeen: _cargo_seen,
        e.SupplyStocked: lambda state, event: replace(
            state, supply=event.supply, bag=((),) * len(state.systems)
        ),
        e.CargoDrawn: _cargo_drawn,
    },
)
