"""Positions built through events. Red's home world is F2, and Blue's F10 (J6 of three)."""

from farside.games.kit import EVERYTHING, public, sealed
from farside.games.kit.testing import Scene
from farside.games.star_charts import StarCharts
from farside.games.star_charts import events as e
from farside.games.star_charts import moves as m
from farside.games.star_charts.hexes import star_map
from farside.games.star_charts.state import Options, map_of

GAME = StarCharts()
RED, BLUE, GREEN = 0, 1, 2
AT = {name: cell for seats in (2, 3, 4) for name, cell in star_map(3, seats).named.items()}


def at(seat, name):
    return seat, AT[name], name


def rolls(*faces):
    return [face - 1 for face in faces]


class Position(Scene):
    """Red is to move in round 1. A marker that `first` or `second` doesn't name is a Nebula."""

    def __init__(self, first=None, second=None, *, seats=2, dice=None, version=None, **options):
        super().__init__(StarCharts(version), Options(**options), seats, dice)
        space = map_of(self.truth)
        layers = (
            "".join(
                (layer or {}).get(space.name(cell), "n") if cell in space.around else "."
                for cell in range(space.size)
            )
            for layer in (first, second)
        )
        self.given(sealed(e.Dealt(*layers)), public(e.TurnStarted(RED, 1, 0)))

    def chart(self, *names, by=None, **terrains):
        """Hexes that are charted for all, or for `by` alone. Those in `names` are empty."""
        for name, terrain in (dict.fromkeys(names, "") | terrains).items():
            here = at(by or RED, name)
            flipped = e.Flipped(*here, terrain[:1] or "!", False, "stays", terrain)
            self.given(
                public(flipped), public(e.Charted(*here, "for_all" if by is None else "second_marker"))
            )
        return self

    def put(self, seat, name, *numbers):
        """Scouts, by default number 1, are in the hex and have yet to move."""
        return self.given(*(public(e.Bounced(*at(seat, name), number)) for number in numbers or (1,)))

    def tows(self, seat, cargo, number=1):
        self.given(public(e.Hooked(seat, 0, "", number, cargo)))
        return self.turn(self.truth.turn)

    def turn(self, seat, income=0):
        return self.given(public(e.TurnStarted(seat, self.truth.round, income)))

    def technology(self, seat):
        return self.turn(seat, income=4).given(public(e.TechnologyBought(seat)))

    def fly(self, seat, name, number=1):
        return self.play(seat, m.Fly(number, AT[name]))

    def reveal(self, seat, name, number=1):
        self.play(seat, m.Look(number, AT[name]))
        return self.play(seat, m.Reveal())[1:]

    def reach(self, seat, number=1, kind=m.Fly):
        return {name for name, cell in AT.items() if self.allows(seat, kind(number, cell))}

    def pushes(self, seat):
        return {name for name, cell in AT.items() if self.allows(seat, m.Push(cell))}

    def terrain(self, name, viewer=EVERYTHING):
        return self.view(viewer).terrain[AT[name]]

    def scouts(self, seat):
        return {
            scout.number: map_of(self.truth).name(scout.cell) for scout in self.truth.empires[seat].scouts
        }

    def scores(self):
        return GAME.standing(self.truth).scores
