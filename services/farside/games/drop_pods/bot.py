"""A sensible bot, and the moves that it thinks next best. It reads only its own seat's secrets."""

from collections.abc import Iterator
from math import inf
from operator import itemgetter

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import Appraisal, purchases, stock_worth
from farside.games.drop_pods.pilot import Pilot
from farside.games.drop_pods.resources import RESOURCES, Goods, cargoes
from farside.games.drop_pods.state import State, seats_in_play
from farside.games.kit import Bot, Dice, Turn

CARGOES_WEIGHED = 24
"""Divided by the number of players. The best of a few is a good load that rivals can't predict."""
LOADS_RECALLED = 5
GLUT_COST = 0.03
"""For each player, since more of them drain the supply sooner."""
TRADERS_GAIN = 1.0
"""What a rival is likely to make by a trade of their own choosing."""


class SensibleBot(Bot[State, m.Move]):
    def choose(self, turn: Turn[State, m.Move]) -> m.Move:
        return next(best_first(Appraisal(turn.view, turn.seat), turn.dice))


def best_first(worth: Appraisal, dice: Dice) -> Iterator[m.Move]:
    step = worth.view.step
    if step == "move":
        return Pilot(worth).moves()
    scored = _loads(worth, dice) if step == "load" else _SCORED[step](worth)
    return (move for _, move in sorted(scored, key=itemgetter(0), reverse=True))


Scored = Iterator[tuple[float, m.Move]]


def _loads(worth: Appraisal, dice: Dice) -> Scored:
    view = worth.view
    choices = cargoes(view.shelves[worth.seat])
    for cargo in dict.fromkeys([dice.pick(choices) for _ in range(CARGOES_WEIGHED // len(view.systems))]):
        yield _load_worth(worth, cargo), m.Load(cargo)
    if view.last_round and view.round:
        # Whoever leads has no use for more pods.
        points = [system.points for system in view.systems]
        yield (inf if points.pop(worth.seat) > max(points) else -inf), m.SkipLoading()


def _load_worth(worth: Appraisal, cargo: Goods) -> float:
    """A good load fills the seat's gaps, is of less use to others, and drains the supply evenly."""
    drawn = "".join(worth.view.sent[worth.seat][-LOADS_RECALLED:]) + cargo
    glut = GLUT_COST * worth.outlook.players * sum(map(drawn.count, cargo))
    return worth.gain(cargo) - _rivals_share(worth.view) * stock_worth(cargo, (), worth.outlook) - glut


def _rivals_share(view: State) -> float:
    """How much it counts against a load that a rival could use it."""
    if len(view.systems) > 2:
        return 0.9
    # The first pods are anybody's, so they are decoys. A later one tends to land as its loader comes back.
    return 0.3 if view.round else 3


def _purchases(worth: Appraisal) -> Scored:
    for total, upgrade in purchases(worth.stock, worth.owned, worth.outlook):
        yield total, m.Buy(upgrade) if upgrade else m.StopBuying()


def _trades(worth: Appraisal) -> Scored:
    """It asks whoever holds the most."""
    view = worth.view
    rivals = [seat for seat in seats_in_play(view) if seat != worth.seat]
    richest = max(rivals, key=lambda seat: view.systems[seat].stock_size)
    yield 0, m.SkipTrading()
    for give in dict.fromkeys(worth.stock if view.systems[richest].stock_size else ""):
        for want in RESOURCES.replace(give, ""):
            if (gain := worth.gain(want, give)) > 0:
                yield gain, m.OfferTrade(richest, give, want)


def _answers(worth: Appraisal) -> Scored:
    trade = worth.view.trade
    yield TRADERS_GAIN / (worth.outlook.players - 1), m.Decline()
    if trade and trade.want in worth.stock:
        yield worth.gain(trade.give, trade.want), m.Accept()


_SCORED = {"buy": _purchases, "trade": _trades, "answer": _answers}
