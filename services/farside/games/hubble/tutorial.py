"""The guided first match: a team of one flies over three tiles in three turns."""

from farside.games.hubble import moves as m
from farside.games.hubble.lattice import SITE_LETTERS, dot_at
from farside.games.kit import Plays, Step, Tutorial


def _to(name: str) -> m.Step:
    """For "Bh", the step to site h of tile B."""
    return m.Step(dot_at(ord(name[0]) - ord("A"), SITE_LETTERS.index(name[1])))


def _flight(*names: str) -> list[Plays]:
    return [Plays(0, _to(name)) for name in names]


STEPS = (
    Step(
        "You fly the Hubble Space Telescope. Each face-down tile is one of its famous targets. "
        "Turn over all three to win.",
        point=["telescope-0", "tile-0", "tile-1", "tile-2"],
    ),
    Step(
        "100 science wins too. But watch health and funds: if either is at 0 after two turns in a row, "
        "the telescope is lost.",
        point=["bar"],
    ),
    Step(
        "Each turn begins with an event card, and most are bad news. "
        "This debris strike has just cost you 15 health.",
        point=["card"],
    ),
    Step(
        "Then the die is rolled, and you fly exactly that many dots. You rolled 2. "
        "Step east, by the arrow or on the map.",
        _to("Ah"),
        point=["die"],
    ),
    Step(
        "Entering a tile turns it over, and shows its paths. One step is left. "
        "End your move on the yellow star.",
        _to("Ad"),
        hint="Only a move that ends on a yellow star makes a discovery.",
    ),
    Step(
        "A discovery! It brings 20 science and 5 funds. "
        "Flying over a star does nothing: you must stop on it.",
        point=["card"],
    ),
    Step(
        "Each turn ends with maintenance. Skipping it costs 5 health. Press Hold, to pay 5 funds instead.",
        m.Maintain("hold"),
        hint="Any would do in a real match. Today, press Hold.",
    ),
    Step(
        "The gyroscopes fail, and health is down to 40. Your character helps once, at any time. "
        "Play Story Musgrave.",
        m.PlayCharacter(),
        hint="Mend the telescope first: choose Story Musgrave, and confirm.",
    ),
    Step(
        "You rolled 5, and can't stand on a dot twice in a turn. "
        "Step east, and we will fly on to the next tile.",
        _to("Ae"),
        hint="Tile B lies to the east.",
        then=_flight("Af", "Ag", "Al"),
    ),
    Step("One step is left. Cross to tile B.", _to("Bh"), hint="Step east, onto tile B."),
    Step(
        "You have funds to spare, so gain some health. A repair gives 5 health for 10 funds.",
        m.Maintain("repair"),
        hint="Press Repair.",
    ),
    Step(
        "A budget cut! If funds ever reach 0, you may privatise once, for 50 funds. "
        "It halves your science, so it is a last resort.",
    ),
    Step(
        "You rolled 5 again, and the last tile is just five dots away. Set off east.",
        _to("Bi"),
        hint="Tile C lies straight to the east.",
        then=_flight("Bj", "Bk", "Bl"),
    ),
    Step(
        "A team takes turns with one telescope, and rivals race with one each. "
        "Now turn the last tile, and win.",
        _to("Ch"),
        hint="Step east, onto tile C.",
    ),
)

TUTORIAL = Tutorial(
    STEPS,
    seats=1,
    options={"layout": "@###"},
    dice={
        "tile/0": [14],
        "tile/1": [9],
        "tile/2": [0],
        "character/0": [3],
        "event": [3, 1, 12],
        "discovery": [0],
        "roll/0": [1, 4, 4],
    },
)
