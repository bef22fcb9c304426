"""Positions for Hubble's rule tests, on tiles and with cards whose effect is plain."""

from farside.games.hubble import Hubble
from farside.games.hubble import events as e
from farside.games.hubble.bot import SensibleBot
from farside.games.hubble.lattice import SITE_LETTERS, dot_at
from farside.games.hubble.layout import read_layout
from farside.games.hubble.moves import Step
from farside.games.hubble.pieces import DECKS, Card, Tile, read_drawing
from farside.games.hubble.sliders import Sliders
from farside.games.hubble.state import Options
from farside.games.kit import PUBLIC, Dice, Turn, private, public, sealed
from farside.games.kit.testing import Scene

GAME = Hubble()
ADA, BEN, CY = 0, 1, 2

# The middle row is h i j k l. The corners are a, c, q and s, and e, f, n and o lead to them.
STAR_DRAWING = r"""
    o       o
     \     /
      o---o
       \ /
o---o---*---o---o
       / \
      o   o
     /     \
    o       o
"""
STAR = Tile("Star", "A tile for tests.", "cluster", *read_drawing(STAR_DRAWING.strip("\n")))
HELPER = Card("Helper", "A character for tests.", health=10, science=5)


def number_of(deck, title):
    return [card.title for card in DECKS[deck]].index(title)


def dot(name):
    """ "Aj" is site j of tile A."""
    return dot_at(ord(name[0]) - ord("A"), SITE_LETTERS.index(name[1]))


def table(seats=2, *, sliders=(75, 50, 25), roll=1, at="Ah", dice=None, **options):
    """Tiles A, B and C in a row east of the start. A is turned, and Ada has rolled."""
    options = Options(layout="@###", **options)
    return Scene(GAME, options, seats, dice).given(
        public(e.TilesLaid(read_layout(options.layout))),
        sealed(e.TilesDealt((STAR,) * 3)),
        *(private(seat, e.CharacterDealt(seat, HELPER)) for seat in range(seats)),
        public(e.FirstStepSet(dot("Ah"))),
        public(e.Stepped(ADA, dot(at))),
        public(e.TileTurned(0, STAR)),
        slid(ADA, *sliders),
        public(e.TurnStarted(ADA, 1)),
        public(e.Rolled(ADA, roll)),
    )


def rivals(seats=2, **settings):
    return table(seats, mode="competitive", **settings)


def slid(seat, *sliders):
    """Stands in for whatever cards would bring the sliders there."""
    return public(e.Fined(seat, Sliders(*sliders)))


def stopped(scene, *sliders):
    """The player whose turn it is has moved, and must choose maintenance."""
    seat = scene.truth.turn
    return scene.given(public(e.MoveEnded(seat, dot("Ah"), 0)), *([slid(seat, *sliders)] if sliders else []))


def walk(scene, *names):
    return [told for name in names for told in scene.play(scene.truth.turn, Step(dot(name)))]


def steps(scene):
    return {move.dot for move in scene.offers(scene.truth.turn) if isinstance(move, Step)}


def kinds(events):
    return [type(told.event) for told in events]


def choice(scene, seat=ADA):
    awaited = seat in GAME.waiting_for(scene.view(PUBLIC))
    return SensibleBot().choose(
        Turn(seat, scene.view(seat), scene.offers(seat), awaited, False, Dice(b"bot"))
    )
