"""Tables for the tests, built only by offered moves. Cells go by name, and A11 lies above A1."""

import msgspec

from farside.games.celestial_bodies import CelestialBodies
from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies.grid import COLUMNS
from farside.games.celestial_bodies.moves import BuyPower, FinishSpending, PickUp, Place, Probe
from farside.games.celestial_bodies.options import Options
from farside.games.kit import PUBLIC, cell_name, public
from farside.games.kit.testing import Scene

GAME = CelestialBodies()
BLUE, RED, GREEN, GOLD = range(4)


def at(name, width=10):
    return (int(name[1:]) - 1) * width + COLUMNS.index(name[0])


def names(cells):
    return {cell_name(cell, 10) for cell in cells}


def buying(body, where, turns=0, shift="none"):
    return [PickUp(body), Place(turns, at(where), shift)]


class Galaxies(Scene):
    def __init__(self, seats=2, version=None, **options):
        game = CelestialBodies(version)
        super().__init__(game, msgspec.convert(options, Options), seats, {"first player": [BLUE]})
        self.start()

    def own(self, seat):
        return self.view(seat).secrets[seat]

    def buy(self, seat, *body):
        """Gives the placed body."""
        for move in buying(*body):
            self.play(seat, move)
        return self.own(seat).bodies[-1]

    def buy_powers(self, seat, *powers):
        for power in powers:
            self.play(seat, BuyPower(power))

    def begin(self):
        """Everyone adds a rocket at H10 to J10, out of the way, and Blue is to probe."""
        for seat in self.truth.spending:
            self.buy(seat, "rocket", "I10")
            self.play(seat, FinishSpending())
        return self

    def probe(self, cell, seat=BLUE, target=RED):
        """One probe, with the turn handed to the prober if need be. Gives what was told."""
        if self.truth.turn != seat:
            self.given(public(e.ProbingStarted(seat)))
        return self.play(seat, Probe(target, at(cell) if isinstance(cell, str) else cell))

    def report(self, cell, **aim):
        return self.probe(cell, **aim)[0].event.report

    def conquer(self, body, **aim):
        """Gives the public events that follow the last probe's report."""
        for cell in body.cells:
            told = self.probe(cell, **aim)
        return [each.event for each in told[1:] if each.reaches(PUBLIC)]

    def refusal(self, seat, move):
        assert not self.allows(seat, move)
        return self.game.why_not(self.view(seat), seat, move)


def facing(*body, **options):
    """Blue is to probe Red, who has this body besides the rocket. Gives the table and the body."""
    table = Galaxies(**options)
    placed = table.buy(RED, *body)
    return table.begin(), placed
