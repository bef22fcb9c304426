"""Bots with one idea, to measure `sensible` against. The game's page has the commands and the figures."""

from farside.games.star_charts import moves as m
from farside.games.star_charts.bot import Navigator, SensibleBot
from farside.games.star_charts.prospects import Prospects


class ScoutsOnly(Navigator):
    def purchases(self):
        return [m.BuyScout()] if m.BuyScout() in self.offers else []


class Blind(SensibleBot):
    """Finds nothing out and hides nothing: it spends every credit on scouts, and explores by flying in."""

    navigator = ScoutsOnly


class RevealsAll(Navigator):
    def hides(self, cell):
        return False


class Open(SensibleBot):
    """Looks, but reveals all that it sees."""

    navigator = RevealsAll


class NeverHooks(Navigator):
    def gets_home(self, hook):
        return False


class NoCargo(Prospects):
    def cargo(self):
        return ()


class Settler(SensibleBot):
    """Takes planets, and never tows."""

    navigator, prospects = NeverHooks, NoCargo


class NoPlanets(Prospects):
    def planets(self):
        return ()


class Hauler(SensibleBot):
    """Explores and tows, and goes out of its way for no planet."""

    prospects = NoPlanets


class LatePlanets(Prospects):
    def planets(self):
        return super().planets() if self.rounds_left < 3 else ()


class Latecomer(SensibleBot):
    """Goes for planets only in the last three rounds."""

    prospects = LatePlanets


class AnyFight(Prospects):
    def fights(self):
        return [(8, self.chart.opponents, 0)]


class Raider(SensibleBot):
    """Attacks any scout in reach."""

    prospects = AnyFight


class NearHome(Prospects):
    def prizes(self):
        near = self.space.within[4][self.view.home_worlds[self.seat]]
        return [(worth, region & near, turns) for worth, region, turns in super().prizes()]


class Homebody(SensibleBot):
    """Keeps within four hexes of home."""

    prospects = NearHome
