"""A whole truth that agrees with what one seat knows.

Everyone can count the resources that have been spent. The rest are in stocks, in pods or in the supply.
"""

from collections.abc import Iterator

from farside.games.drop_pods.appraisal import usual_cargoes
from farside.games.drop_pods.resources import POD_SIZE, RESOURCES, Counts, Goods, plus, shelf_of
from farside.games.drop_pods.state import Adrift, Pod, State, Tug, first_supply, towed
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import Dice, Seat, put, replace


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    seats = range(len(view.systems))
    lids = [each.pod.colour for each in view.adrift] + [pod.colour for _, _, pod in towed(view)]
    pods = [view.in_bag[each] + lids.count(each) for each in seats]
    stocks = [view.stocks[each] if each == seat else "" for each in seats]
    if view.step == "answer" and view.trade and view.trade.seat != seat:
        stocks[view.trade.seat] = view.trade.give

    in_stocks = sum([system.stock_size for system in view.systems]) - len("".join(stocks))
    pool = _Pool(view, seat, "".join(stocks), in_stocks, sum(pods) - pods[seat])
    loads: list[list[Goods]] = [[] for _ in seats]
    loads[seat] = pool.take_own_pods(view.loads[seat], pods[seat], dice)
    for rival in dice.shuffled([each for each in seats if each != seat]):
        found = [pod.cargo or "" for pod in view.found[seat] if pod.colour == rival]
        # Some guesses are blank, which leaves the cargo to chance.
        likely = (*usual_cargoes(view), *found, "", "", "")
        loads[rival] = [pool.take_pod(dice.pick(likely), dice) for _ in range(pods[rival])]
        missing = view.systems[rival].stock_size - len(stocks[rival])
        stocks[rival] = plus(stocks[rival], pool.take("?" * missing, dice))

    bag = [list(dice.shuffled(each)) for each in loads]

    def filled(pod: Pod) -> Pod:
        return Pod(pod.number, pod.colour, bag[pod.colour].pop())

    adrift = tuple([Adrift(filled(each.pod), each.cell) for each in view.adrift])
    tugs = tuple(tuple(Tug(tug.cell, tuple(map(filled, tug.pods))) for tug in fleet) for fleet in view.tugs)
    supply = tuple(pool.left)
    return replace(
        view,
        adrift=adrift,
        tugs=tugs,
        stocks=tuple(stocks),
        loads=put(tuple(map(tuple, loads)), seat, view.loads[seat]),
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

    def take_own_pods(self, loads: tuple[Goods, ...], count: int, dice: Dice) -> list[Goods]:
        """Those of the seat's loads that are still in play. Rivals have more likely opened the older ones."""
        by_age = sorted(enumerate(loads), key=lambda each: -each[0] - dice.below(2 * count + 1))
        order = [cargo for _, cargo in by_age]
        dead_ends: set[tuple[int, Counts]] = set()

        def choose(first: int, count: int, left: Counts) -> list[Goods] | None:
            if (first, left) in dead_ends or self._surplus(left) > self.places + POD_SIZE * count:
                return None
            if any(have < least for have, least in zip(left, self.least, strict=True)):
                return None
            if not count:
                return [] if sum(left) - sum(self.least) >= self.places - self.short_max else None
            for at in range(first, len(order) - count + 1):
                if (rest := choose(at + 1, count - 1, _less(left, order[at]))) is not None:
                    return [order[at], *rest]
            dead_ends.add((first, left))
            return None

        chosen = choose(0, count, tuple(self.left))
        assert chosen is not None, "the true pods are one answer"
        self.left = list(_less(tuple(self.left), "".join(chosen)))
        self.short = max(0, self.places - sum(self.left))
        self.places -= self.short
        return chosen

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

    def _surplus(self, left: Counts | list[int]) -> int:
        return sum([have - most for have, most in zip(left, self.most, strict=True) if have > most])


def _supply_limits(view: State, seat: Seat) -> Iterator[tuple[int, int]]:
    """The least and the most of each resource that the supply can hold."""
    looking = view.step == "load" and view.turn == seat
    for resource, seen in zip(RESOURCES, view.shelves[seat] or (POD_SIZE,) * len(RESOURCES), strict=True):
        if resource in view.run_out:
            yield 0, 0
        else:
            yield seen if looking else 1, seen if seen < POD_SIZE else first_supply(view)


def _less(counts: Counts, goods: Goods) -> Counts:
    return tuple([count - goods.count(each) for each, count in zip(RESOURCES, counts, strict=True)])
