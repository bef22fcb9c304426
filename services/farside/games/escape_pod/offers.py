"""What each player may do, and the stock lines that make one tap enough."""

from farside.games.escape_pod import moves as m
from farside.games.escape_pod.state import SEATS_MAX, State, still_to_go
from farside.games.kit import Offer, Seat, Text

WORDS_CHARACTERS_MAX = 140

STOCK_LINES: dict[type[m.Action], tuple[str, ...]] = {
    m.MoveToPod: (
        "I sprint down the corridor.",
        "I slide under the closing door.",
        "I take the service shaft.",
    ),
    m.GetIn: ("I dive through the hatch.", "I strap myself in.", "I squeeze in and pull the lid shut."),
    m.LaunchEarly: ("I hit the big red button.", "No time for goodbyes.", "I yank the release lever."),
    m.Overcome: ("I force my way through.", "I fix it with tape.", "I kick it until it gives."),
    m.DestroyTank: ("Oops, was that your air?", "I open your valve.", "My wrench slips."),
    m.ThrowObstacle: (
        "A bulkhead slams shut!",
        "The lights go out!",
        "Coolant floods the deck!",
        "The hatch wants a password!",
        "The ship's cat is asleep on the controls!",
    ),
}
_WORDS = {action: Text(WORDS_CHARACTERS_MAX, lines) for action, lines in STOCK_LINES.items()}
_TYPED = Text(WORDS_CHARACTERS_MAX)

Offers = tuple[m.Move | Offer[m.Move], ...]

# Every action renews every seat's offers, so they are made once.
_NARRATED = {action: Offer(action, words=_WORDS[action]) for action in _WORDS if action is not m.DestroyTank}
_THROW: Offers = (_NARRATED[m.ThrowObstacle],)
_THROW_TYPED: Offers = (Offer(m.ThrowObstacle, words=_TYPED),)
_BLOCKED: Offers = (_NARRATED[m.Overcome], _NARRATED[m.LaunchEarly])
_SABOTAGE = [Offer(m.DestroyTank, target=seat, words=_WORDS[m.DestroyTank]) for seat in range(SEATS_MAX)]
_STEPS: dict[str, Offers] = {
    "corridor": (_NARRATED[m.MoveToPod], _NARRATED[m.LaunchEarly]),
    "at_pod": (_NARRATED[m.GetIn], _NARRATED[m.LaunchEarly]),
    "inside": (_NARRATED[m.LaunchEarly],),
}


def offer(view: State, seat: Seat) -> Offers:
    if view.phase != "turn":
        picks = view.phase == "picking" and seat == view.current
        return tuple(map(m.PickNext, still_to_go(view))) if picks else ()
    if not view.tanks[seat] or seat in view.rearming:
        return ()
    if seat != view.current:
        return _THROW_TYPED if view.options.typed_obstacles else _THROW
    steps = _BLOCKED if view.obstacles else _STEPS[view.place]
    for other, tanks in enumerate(view.tanks):
        if tanks and other != seat and view.fates[other] != "dead":
            steps += (_SABOTAGE[other],)
    return steps


def why_not(view: State, seat: Seat, move: m.Move) -> str | None:
    if isinstance(move, m.PickNext):
        return "Only an escaper picks, and only among those who have had no turn."
    if view.phase != "turn":
        return "Nobody can act between turns."
    if not view.tanks[seat]:
        return "You have no tanks left."
    if seat in view.rearming:
        return "You are still picking up your next tank."
    if not _TYPED.admits(move.words):
        return f"Narrate it in one line of 1 to {WORDS_CHARACTERS_MAX} characters."
    if seat != view.current:
        return "On another's turn you can only throw an obstacle."
    match move:
        case m.MoveToPod() | m.GetIn() if view.place == "inside":
            return "You are inside the pod already."
        case m.MoveToPod() if view.place == "at_pod":
            return "You are at the pod already."
        case m.ThrowObstacle():
            return "You can't throw an obstacle on your own turn."
        case m.MoveToPod() | m.GetIn() if view.obstacles:
            return "An obstacle is in your way."
        case m.GetIn() if view.place == "corridor":
            return "Move to the pod first."
        case m.Overcome():
            return "There is no obstacle to overcome."
        case m.DestroyTank():
            return "Pick another player who isn't dead and has a tank."
    return None
