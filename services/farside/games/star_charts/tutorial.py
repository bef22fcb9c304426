"""The guided first match: five rounds on a small map, with a rival's planet taken and then held."""

from farside.games.kit import Plays, Step, Tutorial, who
from farside.games.star_charts.hexes import star_map
from farside.games.star_charts.moves import BuyTechnology, EndTurn, Fly, Hook, Look, Move, Reveal

YOU, RIVAL = 0, 1
AT = star_map(2, 2).named


def _turn(seat: int, *moves: Move) -> list[Plays]:
    return [Plays(seat, move) for move in (*moves, EndTurn())]


def _hex(name: str) -> str:
    return f"hex-{AT[name]}"


STEPS = (
    Step(
        "Three scouts wait at your home world. Every dark hex hides a marker. "
        "Planets and cargo score, and other markers can kill.",
        point=[_hex("E2")],
    ),
    Step(
        "A scout that enters a dark hex stops there and flips its marker. "
        "The hexes behind your home are safe. Fly scout 1 to the one that glows.",
        Fly(1, AT["E1"]),
        hint="Start with the hex that glows, behind your home world.",
    ),
    Step(
        "A planet! It gives 3 points, and a credit each round, until a rival ends a move there. "
        "Now explore with scout 2.",
        Fly(2, AT["F2"]),
        hint="Fly scout 2 to the hex that glows.",
    ),
    Step(
        "Minerals are worth 2 points, but only once they are towed home. Hook them.",
        Hook(2, "m"),
        hint="Press Hook, under your scouts.",
    ),
    Step("Now for deep space. Send scout 3 in.", Fly(3, AT["E3"]), hint="Fly scout 3 to the hex that glows."),
    Step(
        "A hex in deep space is charted for you alone, and takes your colour. "
        "Rivals must explore it again. End your turn.",
        EndTurn(),
        point=[_hex("E3")],
        then=_turn(RIVAL, Fly(1, AT["E7"]), Fly(2, AT["E9"])),
    ),
    Step(
        "A scout flies two charted hexes a turn, or one while it tows. "
        "Pick scout 2, and bring the Minerals home.",
        Fly(2, AT["E2"]),
        taps=["Steer scout 2"],
        hint="Pick scout 2 in the row below, and then your home world.",
    ),
    Step(
        "You have 4 credits. A new scout costs 3. For 4, technology lets each scout look before it flies. "
        "Buy that.",
        BuyTechnology(),
        hint="Press Technology. It is about to save a scout.",
    ),
    Step(
        "Try it. Pick scout 3, press Look first, and choose the hex ahead.",
        Look(3, AT["E4"]),
        taps=["Steer scout 3", "Look first"],
        hint="Pick scout 3, then Look first, and then the hex that glows.",
    ),
    Step(
        "Danger! It would have destroyed your scout. You could leave it for a rival to find. "
        "Reveal it from here instead, unharmed.",
        Reveal(),
        hint="You need that hex to go on. Reveal it.",
    ),
    Step(
        f"Two rounds later, {who(RIVAL)} has left a planet unguarded. "
        "It is dark to you, and hides a second marker. "
        "Take it with scout 3.",
        Fly(3, AT["E6"]),
        taps=["Steer scout 3"],
        hint="Pick scout 3, and then the planet next to it.",
        before=[
            *_turn(YOU, Fly(3, AT["E4"])),
            *_turn(RIVAL, Fly(1, AT["E6"])),
            *_turn(YOU, Fly(3, AT["E5"])),
            *_turn(RIVAL, Fly(1, AT["E7"])),
        ],
    ),
    Step(
        "The second marker added Asteroids, and the planet is yours. "
        f"The hex is now charted for all. End your turn, and see what {who(RIVAL)} does.",
        EndTurn(),
        hint="Hold the planet: press End turn.",
        then=_turn(RIVAL, Fly(1, AT["E6"])),
    ),
    Step(
        f"Enemies in one hex fight with dice, and you won. {who(RIVAL)} took the planet, "
        "but staying put takes it back. End your last turn, to score planets.",
        EndTurn(),
        point=[_hex("E6")],
        hint="Leave scout 3 where it is, and press End turn.",
        then=_turn(RIVAL),
    ),
)

TUTORIAL = Tutorial(
    STEPS, options={"radius": 2, "rounds": 5}, seed="107961", dice={f"fight/{AT['E6']}": [8, 1]}
)
