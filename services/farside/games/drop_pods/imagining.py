"""A whole truth that agrees with what one seat knows.

Everyone can count the resources that have been spent. The rest are in stocks, in pods or in the supply.
"""

from collections.abc import Iterator
from operator import ge

from farside.games.drop_pods.resources import POD_SIZE, RESOURCES, Goods, plus, shelf_of
from farside.games.drop_pods.state import Adrift, Pod, State, Tug, first_supply, towed
from farside.games.drop_pods.tracing import draw_own_cargoes, rivals_cargoes
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import Dice, Seat, put, replace


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    seats = range(len(view.systems))
    on_map = [each.pod for each in view.adrift] + [pod for _, _, pod in towed(view)]
    stocks = [view.stocks[each] if each == seat else "" for each in seats]
    if view.step == "answer" and view.trade and view.trade.seat != seat:
        stocks[view.trade.seat] = view.trade.give

    in_stocks = sum([system.stock_size for system in view.systems]) - len("".join(stocks))
    rivals_pods = sum(view.in_bag) - view.in_bag[seat] + sum([pod.colour != seat for pod in on_map])
    pool = _Pool(view, seat, "".join(stocks), in_stocks, rivals_pods)
    bag: list[list[Goods]] = [[] for _ in seats]
    held, bag[seat] = draw_own_cargoes(view, seat, {pod.number for pod in on_map}, pool.fits, dice)
    pool.take_own("".join([*held.values(), *bag[seat]]))
    loads, sent = list(view.loads), list(view.sent)
    for rival in dice.shuffled([each for each in seats if each != seat]):
        for pod in on_map:
            if pod.colour == rival:
                held[pod.number] = pool.take_pod(dice.pick(rivals_cargoes(view, seat, pod))[0], dice)
        likely = [cargo for cargo, _ in rivals_cargoes(view, seat, Pod(0, rival))]
        bag[rival] = [pool.take_pod(dice.pick(likely), dice) for _ in range(view.in_bag[rival])]
        missing = view.systems[rival].stock_size - len(stocks[rival])
        stocks[rival] = plus(stocks[rival], pool.take("?" * missing, dice))
        # Its pods are taken to have landed in the order of loading.
        landed = [held.get(each.number) or dice.pick(likely) for each in view.landings[rival]]
        loads[rival] = sent[rival] = (*landed, *bag[rival])

    def filled(pod: Pod) -> Pod:
        return Pod(pod.number, pod.colour, held[pod.number])

    adrift = tuple([Adrift(filled(each.pod), each.cell) for each in view.adrift])
    tugs = tuple(tuple(Tug(tug.cell, tuple(map(filled, tug.pods))) for tug in fleet) for fleet in view.tugs)
    supply = tuple(pool.left)
    return replace(
        view,
        adrift=adrift,
        tugs=tugs,
        stocks=tuple(stocks),
        loads=tuple(loads),
        sent=tuple(sent),
        found=put(((),) * len(seats), seat, view.found[seat]),
        shelves=put((shelf_of(supply),) * len(seats), seat, view.shelves[seat]),
        supply=supply,
        bag=tuple(map(tuple, bag)),
    )


class _Pool:
    """The resources that the seat can't place. What isn't taken from it is the supply."""

    def __init__(self, view: State, seat: Seat, placed: Goods, in_stocks: int, rivals_pods: int) -> None:
        gone = placed + "".join([DECK[card].cost for system in view.systems for card in system.upgrades])
        self.left = [first_supply(view) - gone.count(each) for each in RESOURCES]
        self.least, self.most = zip(*_supply_limits(view, seat), strict=True)
        self.places = in_stocks + POD_SIZE * rivals_pods
        # The load that empties the whole supply may be short.
        self.short_max = POD_SIZE - 1 if rivals_pods and view.run_out == RESOURCES else 0
        self.short = 0

    def fits(self, own: Goods) -> bool:
        """Whether the seat's own pods can hold these, and leave a supply that agrees with what it knows."""
        left = _less(self.left, own)
        return (
            all(map(ge, left, self.least))
            and self._surplus(left) <= self.places <= sum(left) - sum(self.least) + self.short_max
        )

    def take_own(self, own: Goods) -> None:
        self.left = _less(self.left, own)
        self.short = max(0, self.places - sum(self.left))
        self.places -= self.short

    def take_pod(self, guess: Goods, dice: Dice) -> Goods:
        short, self.short = self.short, 0
        return plus("", self.take(guess.ljust(POD_SIZE, "?")[short:], dice))

    def take(self, guess: Goods, dice: Dice) -> Goods:
        """The guessed resources where they fit what is known of the supply, and others where they don't."""
        taken, left = "", self.left
        for resource in guess:
            # What can't be in the supply is spread over all the places that are left.
            surplus = self._surplus(left)
            limits = self.most if surplus and dice.chance(surplus, self.places) else self.least
            index = RESOURCES.find(resource)
            if index < 0 or left[index] <= limits[index]:
                index = dice.pick([at for at, limit in enumerate(limits) for _ in range(left[at] - limit)])
            left[index] -= 1
            self.places -= 1
            taken += RESOURCES[index]
        return taken

    def _surplus(self, left: list[int]) -> int:
        return sum([have - most for have, most in zip(left, self.most, strict=True) if have > most])


def _supply_limits(view: State, seat: Seat) -> Iterator[tuple[int, int]]:
    """The least and the most of each resource that the supply can hold."""
    looking = view.step == "load" and view.turn == seat
    for resource, seen in zip(RESOURCES, view.shelves[seat] or (POD_SIZE,) * len(RESOURCES), strict=True):
        if resource in view.run_out:
            yield 0, 0
        else:
            yield seen if looking else 1, seen if seen < POD_SIZE else first_supply(view)


def _less(counts: list[int], goods: Goods) -> list[int]:
    return [count - goods.count(each) for each, count in zip(RESOURCES, counts, strict=True)]
