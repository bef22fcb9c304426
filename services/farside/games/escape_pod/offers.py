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


def offer(view: State, seat: Seat) -> list[m.Move | Offer[m.Move]]:
    if view.phase == "picking" and seat == view.current:
        return [m.PickNext(other) for other in still_to_go(view)]
    if view.phase != "turn" or not view.tanks[seat] or seat in view.rearming:
        return []
    if seat != view.current:
        return [
            Offer(m.ThrowObstacle, words=_TYPED if view.options.typed_obstacles else _WORDS[m.ThrowObstacle])
        ]
    offers: list[m.Move | Offer[m.Move]] = [Offer(action, words=_WORDS[action]) for action in _steps(view)]
    if targets := living_with_tanks(view):
        offers.append(Offer(m.DestroyTank, target=OneOf(targets), words=_WORDS[m.DestroyTank]))
    return offers


def _steps(view: State) -> list[type[m.Action]]:
    if view.obstacles:
        return [m.Overcome, m.LaunchEarly]
    if view.place == "inside":
        return [m.LaunchEarly]
    return [m.MoveToPod if view.place == "corridor" else m.GetIn, m.LaunchEarly]


def living_with_tanks(view: State) -> tuple[Seat, ...]:
    """Whose tanks the current player can destroy."""
    others = (seat for seat, fate in enumerate(view.fates) if fate != "dead" and seat != view.current)
    return tuple(seat for seat in others if view.tanks[seat])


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
