"""The guided first match: the learner escapes, and spends the tank that they saved on a rival."""

from farside.games.escape_pod.moves import GetIn, LaunchEarly, MoveToPod, Overcome, PickNext, ThrowObstacle
from farside.games.escape_pod.rules import BETWEEN_TURNS_MS
from farside.games.kit import Plays, Step, Tutorial, Wait, who

VEGA, RIGEL = 1, 2
REARM = Wait(1_500)

STEPS = (
    Step(
        "The ship is about to blow up. There are three of you, and two pods. "
        "Everyone gets one turn to escape.",
        point=["pods"],
    ),
    Step(
        "You have four tanks of air for the whole match, and every action costs one. "
        "Here time stops while you read. In a real match it won't.",
        point=["hand"],
        then=[Wait(BETWEEN_TURNS_MS)],
    ),
    Step(
        "Your turn! The pod launches by itself in about thirty seconds, and nobody sees the timer. "
        "Move to the pod.",
        MoveToPod("I sprint down the corridor."),
        hint="First get to the pod: press Move.",
        then=[Plays(VEGA, ThrowObstacle("A bulkhead slams shut!")), REARM],
    ),
    Step(
        f"{who(VEGA)} spent a tank on an obstacle. Anyone may, at any moment. "
        "You can't go on while it stands, so overcome it.",
        Overcome("I kick it until it gives."),
        point=["obstacle-0"],
        hint="The obstacle comes first: press Overcome.",
        then=[REARM],
    ),
    Step(
        "After each action you need a moment to pick up your next tank. Now get in.",
        GetIn("I dive through the hatch."),
        hint="You aren't safe outside the pod. Press Get in.",
        then=[REARM],
    ),
    Step(
        "On your own turn you can also tap a crewmate, to destroy a tank of theirs. "
        "That costs one of yours, so not today.",
    ),
    Step(
        "Launch would get you away at once, for your last tank. Waiting is free, "
        "but risks more obstacles. Let's wait.",
        then=[Wait(25_500)],
    ),
    Step(
        f"You escaped, so you pick who runs next. {who(VEGA)} is a tank short, and blocked you. Pick them.",
        PickNext(VEGA),
        hint=f"{who(RIGEL)} has done you no harm. Pick {who(VEGA)}.",
        then=[Wait(BETWEEN_TURNS_MS), Plays(VEGA, MoveToPod("I take the service shaft.")), REARM],
    ),
    Step(
        f"This is the last pod. If it leaves with {who(VEGA)}, {who(RIGEL)} dies with no turn. Watch.",
        point=["pods"],
        then=[
            Plays(VEGA, GetIn("I strap myself in.")),
            Plays(RIGEL, ThrowObstacle("The hatch wants a password!")),
            REARM,
            Plays(VEGA, Overcome("I fix it with tape.")),
        ],
    ),
    Step(
        f"Count the tanks: {who(VEGA)} has none. You can still throw from your pod, "
        "and this obstacle can't be overcome. Throw it!",
        ThrowObstacle("The ship's cat is asleep on the controls!"),
        point=["crew-1"],
        then=[Wait(27_000)],
    ),
    Step(
        f"Even inside, a standing obstacle is fatal. The pod isn't used up, so {who(RIGEL)} gets a turn. "
        "The dead may throw too, if they have tanks.",
        point=["crew-1"],
        then=[
            Wait(BETWEEN_TURNS_MS),
            Plays(RIGEL, MoveToPod("I slide under the closing door.")),
            REARM,
            Plays(RIGEL, GetIn("I squeeze in and pull the lid shut.")),
            REARM,
            Plays(RIGEL, LaunchEarly("No time for goodbyes.")),
        ],
    ),
    Step(
        "All who escape share the win. "
        "With friends, type your own words before you act, and make deals in the chat."
    ),
)

# The middle draw of the jitter makes a turn exactly thirty seconds.
TUTORIAL = Tutorial(STEPS, seats=3, dice={"first player": [0], "deadline/1": [2_000], "deadline/2": [2_000]})
