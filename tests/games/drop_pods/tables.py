"""Positions for Drop Pods' tests, built from events."""

from farside.games.drop_pods import DropPods
from farside.games.drop_pods import events as e
from farside.games.drop_pods.hexes import hex_map
from farside.games.drop_pods.state import Options
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import private, public, sealed
from farside.games.kit.testing import Scene

GAME = DropPods()
SPACE = hex_map(5)
RED, BLUE, GREEN = 0, 1, 2
"""Their homes are A6, K1 and F11."""
AT = {SPACE.name(cell): cell for cell in SPACE.cells}


def flew(seat, place, steps=0, tug=1):
    return public(e.Flew(seat, tug, AT[place], place, steps))


def loaded(seat, cargo):
    return [public(e.Loaded(seat)), private(seat, e.CargoLoaded(seat, cargo))]


class Position(Scene):
    """Three players in round 1, with Red to move. Each helper leaves a fresh turn to whoever had it."""

    def __init__(self, stocked=(99,) * 5, round_number=1, dice=None, game=GAME, **options):
        super().__init__(game, Options(**options), 3, dice)
        self.given(sealed(e.SupplyStocked(stocked)), public(e.RoundStarted(round_number, RED))).turn(RED)

    def turn(self, seat):
        return self.given(public(e.TurnStarted(seat)))

    def pod(self, place, cargo="fcr", colour=GREEN):
        number = self.truth.landed + 1
        landing = public(e.PodLanded(number, colour, AT[place], place))
        self.given(*loaded(colour, cargo), landing, sealed(e.CargoDrawn(number, cargo)))
        # The place needn't be on any warp card.
        return self.given(public(e.WarpCardsShuffled()))

    def tug(self, seat, place, *cargoes, colour=GREEN):
        in_turn = self.truth.turn
        self.turn(seat).given(flew(seat, place))
        for cargo in cargoes:
            self.pod(place, cargo, colour).given(public(e.Hooked(seat, 1, self.truth.landed)))
        return self.turn(in_turn)

    def stock(self, seat, goods):
        in_turn, number = self.truth.turn, self.truth.landed + 1
        self.tug(seat, "F6", goods).turn(seat)
        delivery = public(e.Delivered(seat, 1, (number,), len(goods)))
        return self.given(delivery, private(seat, e.CargoSeen(seat, number, goods))).turn(in_turn)

    def owns(self, seat, *upgrades):
        for upgrade in upgrades:
            self.stock(seat, DECK[upgrade].cost).given(public(e.Bought(seat, upgrade)))
        return self.turn(self.truth.turn)

    def pass_round(self):
        return [told for _ in range(3) for told in self.play(self.truth.turn, self.default())]

    def default(self):
        (seat,) = GAME.waiting_for(self.truth)
        return GAME.default(self.view(seat), seat, self.dice("default"))
