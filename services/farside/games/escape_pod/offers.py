"""What each player may do, and the stock lines that make one tap enough."""

from farside.games.escape_pod import moves as m
from farside.games.escape_pod.state import State, still_to_go
from farside.games.kit import Offer, OneOf, Seat, Text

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
_NARRATED = {action: Offer(action, words=words) for action, words in _WORDS.items()}
_THROW: Offers = (_NARRATED[m.ThrowObstacle],)
_THROW_TYPED: Offers = (Offer(m.ThrowObstacle, words=_TYPED),)
_BLOCKED: Offers = (_NARRATED[m.Overcome], _NARRATED[m.LaunchEarly])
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
    if targets := living_with_tanks(view):
        return (*steps, Offer(m.DestroyTank, target=OneOf(targets), words=_WORDS[m.DestroyTank]))
    return steps


def living_with_tanks(view: State) -> tuple[Seat, ...]:
    """Whose tanks the current player can destroy."""
    others = [seat for seat, fate in enumerate(view.fates) if fate != "dead" and seat != view.current]
    return tuple([seat for seat in others if view.tanks[seat]])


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
    if view.obstacles and seat == view.current and isinstance(move, m.MoveToPod | m.GetIn):
        return "An obstacle is in your way."
    return None
