"""The guided first match: a small galaxy is built, one lie is told, and the rival's two bodies are found."""

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.grid import COLUMNS, Cell
from farside.games.kit import Plays, Step, Tutorial, who

LEARNER, RIVAL = 0, 1
SIDE = 6


def _at(name: str) -> Cell:
    return (int(name[1:]) - 1) * SIDE + COLUMNS.index(name[0])


def _probe(name: str) -> m.Probe:
    return m.Probe(RIVAL, _at(name))


def _rival_probes(name: str) -> Plays:
    return Plays(RIVAL, m.Probe(LEARNER, _at(name)))


_RIVAL_SHOPS = (
    m.PickUp("satellite"),
    m.Place(0, _at("D2")),
    m.PickUp("rocket"),
    m.Place(0, _at("C5")),
    m.FinishSpending(),
)

STEPS = (
    Step(
        f"This is your galaxy. You hide bodies in it, and {who(RIVAL)} hides some in another. "
        "Find all of theirs before they find all of yours."
    ),
    Step(
        "Bodies cost coins, and nobody sees what you buy. Open the shop, and pick up the moon.",
        m.PickUp("moon"),
        taps=["Open the shop"],
        hint="Any body would do in a real match. Today, take the moon.",
    ),
    Step(
        "A body may be turned, and goes on any free cells. Put the moon at C3, just as it is.",
        m.Place(0, _at("C3")),
        hint="Leave it unturned, and choose the cell that glows.",
    ),
    Step(
        "You could shop on, or keep coins for later. To be quick, press Sample: "
        "it spends the rest on random bodies.",
        m.SampleGalaxy(),
        hint="Press Sample, to fill the rest of your galaxy.",
    ),
    Step(
        "Your galaxy is ready. Press Finish, and the hunt begins.",
        m.FinishSpending(),
        before=[Plays(RIVAL, move) for move in _RIVAL_SHOPS],
    ),
    Step(
        f"This is {who(RIVAL)}'s galaxy. Each turn you probe one cell, and hear hit, near miss or miss. "
        "Probe E3.",
        _probe("E3"),
        hint="Any cell would do in a real match. Today, try E3.",
    ),
    Step(
        "A near miss! Some bodies give themselves away like that, so one is close by. "
        f"Now it is {who(RIVAL)}'s turn.",
        point=[f"probe-{RIVAL}-{_at('E3')}"],
        then=[_rival_probes("C2")],
    ),
    Step(
        f"{who(RIVAL)} hit your moon, and will try beside that cell. But a moon brings one false report. "
        "Use it to hide the next hit.",
        m.HideNextHit(),
        taps=["Arm a lie"],
        point=[f"tab-{LEARNER}"],
        hint="Press Lie, and then Hide.",
    ),
    Step(
        "The lie is armed, in secret. Now follow up your near miss, and probe E2.",
        _probe("E2"),
        hint="The near miss was at E3. Try E2, just above it.",
        then=[_rival_probes("C3")],
    ),
    Step(
        f"{who(RIVAL)} struck the moon again, but was told that it was a miss. "
        "Your own probe was a hit, so try beside it, at D2.",
        _probe("D2"),
        hint="A body falls when all its cells are hit. Probe D2.",
        then=[_rival_probes("B2")],
    ),
    Step(
        "The satellite fell, and its prize is a row scan. A scan charts a whole line, and you still probe. "
        "Scan row 5, through C5.",
        m.Scan(RIVAL, "row", _at("C5")),
        taps=["Use a scan"],
        hint="Press Scan, and then choose C5.",
    ),
    Step(
        "Three cells are occupied. A chart doesn't take them, so each must still be probed. Start at B5.",
        _probe("B5"),
        hint="The green cells are occupied. Probe B5.",
        then=[_rival_probes("C1"), Plays(LEARNER, _probe("C5")), _rival_probes("D2")],
    ),
    Step(
        f"One cell is left. If this is {who(RIVAL)}'s last body, you win. Probe D5.",
        _probe("D5"),
        hint="Finish it off, at D5.",
    ),
)

TUTORIAL = Tutorial(
    STEPS, options={"width": SIDE, "height": SIDE, "currency": 10}, seed="5", dice={"first player": [LEARNER]}
)
