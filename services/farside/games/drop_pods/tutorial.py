"""The guided first match: three rounds, with one pod fetched and one stolen."""

from farside.games.drop_pods.moves import Buy, Deliver, Fly, Hook, Load, SkipLoading, Steal
from farside.games.kit import Plays, Step, Tutorial, who

RIVAL = 1
B5, E5 = 37, 40

STEPS = (
    Step(
        "These cards score points or improve your tugs. You pay for them with resources, "
        "and resources come from Earth in pods.",
        point=["card-population", "card-weapons"],
    ),
    Step(
        "You pack three pods yourself, in secret. Population costs a food and two colonists. "
        "Pack those, and send the pod.",
        Load("fcc"),
        taps=["Add 1 food", "Add 1 colonist", "Add 1 colonist"],
        hint="Pack one food and two colonists. Back takes the last one out.",
        then=[Plays(RIVAL, Load("ccr"))],
    ),
    Step(
        "A shortcut: choose a card to pack its cost. "
        "Choose Weapons, fill the last place with food, and send it.",
        Load("fww"),
        taps=["Pack for Weapons", "Add 1 food"],
        hint="Choose the Weapons card, and then add one food.",
    ),
    Step(
        "All six pods are packed. Each round, one lands at random. "
        "Its lid shows who packed it, but it belongs to whoever tows it home.",
        point=["pod-1"],
        before=[Plays(RIVAL, Load("frp")), Plays(0, Load("rwp")), Plays(RIVAL, Load("fcp"))],
    ),
    Step(
        "Your tug flies four cells a turn today, in as many legs as you like. Fly one cell, to B5.",
        Fly(1, B5),
        hint="Try a plain flight first. Choose B5, between your tug and the pod.",
    ),
    Step(
        "Choose the pod's cell, and your tug flies there and hooks it. Hooking costs no move.",
        Hook(1, 1),
        hint="Choose the cell with the pod.",
    ),
    Step(
        "Two moves are left, and home is two cells away. Choose your home to deliver the pod and open it.",
        Deliver(1),
        hint="Choose your home, in the left corner.",
    ),
    Step(
        "It was your pod of weapons. After a delivery you may buy any card that your stock pays for. "
        "Buy Weapons.",
        Buy("weapons"),
        hint="Buy Weapons. You will soon see why.",
    ),
    Step(
        "For each pod that you open, you may pack a new one. Choose the Statue card, and send it.",
        Load("rwp"),
        taps=["Pack for Statue"],
        hint="Choose the Statue card, and then Send it.",
    ),
    Step(
        f"Now {who(RIVAL)} moves, and then starts round 2 as well, since the start passes on. "
        "Watch the next pod.",
        point=["tug-1-1"],
        then=[Plays(RIVAL, Fly(1, E5)), Plays(RIVAL, Hook(1, 2)), Plays(RIVAL, Fly(1, E5))],
    ),
    Step(
        f"{who(RIVAL)} got there first. "
        "But with more weapons than a rival, you can take a pod from their tug. Steal it!",
        Steal(1, 2),
        hint=f"Choose the cell of {who(RIVAL)}'s tug.",
    ),
    Step(
        "Round 3 starts with you. Take your prize home, and see what was packed in it.",
        Deliver(1),
        hint="Choose your home, in the left corner.",
    ),
    Step(
        "Two colonists! What you don't spend, you keep, so you still have a food. "
        "Buy Population, for 3 points.",
        Buy("population"),
        hint="Population scores the most. Buy that.",
    ),
    Step(
        "Packing drains a hidden supply. Five rounds after a resource runs out, the help from Earth ends. "
        "This match ends now: press No pod.",
        SkipLoading(),
        hint="Another pod would never land. Press No pod.",
        then=[Plays(RIVAL, move) for move in (Hook(1, 3), Deliver(1), Buy("entertainment"), SkipLoading())],
    ),
)

TUTORIAL = Tutorial(
    STEPS,
    options={"radius": 4, "speed": 4, "round_limit": 3},
    # The pods land at C5, C6 and G5: the learner's second load, and then the rival's first two.
    dice={"warp": [20, 34, 32], "bag": [0, 3, 3], "cargo/0": [1], "cargo/1": [0, 0]},
)
