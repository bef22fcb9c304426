"""The guided first match: four rounds, with one planet scanned, fought over and shared."""

from farside.games.deep_scan.moves import DeepScan, Keep, MoveShip, Navigate, PlaceShip, Research, SurfaceScan
from farside.games.kit import Plays, Step, Tutorial, who

RIVAL = 1
B, E, F = 1, 4, 5
E1, E2, F1, F2 = 8, 9, 10, 11

STEPS = (
    Step(
        "Each planet has two closed canisters of cubes. Cubes are points. "
        "Find out which canisters are good, and land there first.",
        point=["canister-8", "canister-9"],
    ),
    Step(
        "Put your ship on the middle planet, E. It has the most neighbours.",
        PlaceShip(E),
        hint="Any planet would do in a real match. Today, start at E.",
        then=[Plays(RIVAL, PlaceShip(F))],
    ),
    Step(
        "Each turn you draw a card and get two actions. A deep scan takes both, "
        "and shows a canister's cubes. Deep scan E1.",
        DeepScan(E1),
        taps=["Scan E1 (unknown)"],
        hint="Look inside first: choose Scan E1, and then Deep scan.",
    ),
    Step(
        "A rich find, and only you saw it! White scores 2 and green 1. "
        "Black scores 1, but only if you end with the most black.",
        point=["canister-8"],
        then=[Plays(RIVAL, DeepScan(F1))],
    ),
    Step(
        f"{who(RIVAL)} has looked inside F1. You see a mark under it, but not the cubes. "
        "Watch where rivals go next: it gives them away.",
        point=["canister-10"],
    ),
    Step(
        "To land, take a planet's three numbers in order, with cards that add up exactly. "
        "E's first is 3. Pick a 3, then Navigate.",
        Navigate((3,)),
        taps=["Pick a 3"],
        hint="Claim E before anyone else: pick a 3, and press Navigate.",
    ),
    Step(
        "Your chip is in Orbit. One action is left, enough for a surface scan, "
        "which only counts cubes. Try it on E2.",
        SurfaceScan(E2),
        taps=["Scan E2 (unknown)"],
        hint="Choose Scan E2, and then Surface scan.",
    ),
    Step(
        f"E2 holds just one cube, so E1 is the prize. But {who(RIVAL)} has noticed your interest…",
        point=["canister-9"],
        then=[Plays(RIVAL, MoveShip(E)), Plays(RIVAL, Navigate((3, 2)))],
    ),
    Step(
        f"{who(RIVAL)} cut in! To follow a rival, your cards must make their number too. "
        "A 3 and a 2 made both your 3 and the open 5.",
        point=["number-4-0", "number-4-1"],
    ),
    Step(
        f"Now you need the last number, 9, and {who(RIVAL)}'s 5. Your cards can't make both yet. "
        "Research, to draw another.",
        Research(),
        hint="You need one more card. Press Research.",
    ),
    Step(
        "A 1! Now 4 + 1 makes the 5, and 4 + 4 + 1 makes the 9. Pick 4, 4 and 1, and land.",
        Navigate((4, 4, 1)),
        taps=["Pick a 4", "Pick a 4", "Pick a 1"],
        hint="Pick a 4, another 4 and the 1. Then press Navigate.",
    ),
    Step(
        "Alone, you would take both canisters. Here you share, "
        "but you have more chips, so you choose. Keep E1.",
        Keep(E1),
        hint="E1 is worth far more. Keep that one.",
        then=[Plays(RIVAL, MoveShip(F)), Plays(RIVAL, SurfaceScan(F2))],
    ),
    Step(
        "This planet is empty, so move on. One action flies you up, down, left or right. Fly to B.",
        MoveShip(B),
        hint="Nobody has been to B yet. Fly there.",
    ),
    Step(
        "A real match ends when every canister is collected. This one stops after this round. "
        "Research once more, and see the score.",
        Research(),
        then=[Plays(RIVAL, Research()), Plays(RIVAL, Research())],
    ),
)

TUTORIAL = Tutorial(STEPS, options={"round_limit": 4}, seed="220457")
