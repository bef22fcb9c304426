"""The game in words, for logs, menus and terminals."""

import textwrap

from farside.games.escape_pod import events as e
from farside.games.escape_pod import moves as m
from farside.games.escape_pod.state import TANKS, State
from farside.games.kit import Offer, Seat, Timer, Viewer, quote, who

_NUMBERS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight")
_DOES: dict[type[m.Move], tuple[str, str]] = {
    m.MoveToPod: ("Move to the pod", "moves to the pod"),
    m.GetIn: ("Get in the pod", "gets in"),
    m.LaunchEarly: ("Launch now", "launches early"),
    m.Overcome: ("Overcome an obstacle", "overcomes an obstacle"),
    m.ThrowObstacle: ("Throw an obstacle", "throws an obstacle"),
}
_PLACES = {"corridor": "in the corridor", "at_pod": "at the pod", "inside": "inside the pod"}


def _pod(number: int) -> str:
    return f"Escape Pod {_NUMBERS[number - 1]}"


def sentence(event: e.Event) -> str | None:
    match event:
        case e.TurnAnnounced():
            return f"{who(event.seat)} is next."
        case e.TurnStarted():
            return f"{_pod(event.pod)} is counting down. Run, {who(event.seat)}!"
        case e.DeadlineSet():
            return f"It will launch in {event.ms / 1000:g} seconds."
        case e.Acted(action=m.DestroyTank() as action):
            return f'{who(event.seat)} destroys a tank of {who(action.target)}: "{quote(action.words)}"'
        case e.Acted():
            return f'{who(event.seat)} {_DOES[type(event.action)][1]}: "{quote(event.action.words)}"'
        case e.Launched():
            return f"{_pod(event.pod)} launches. {who(event.seat)} {'escapes!' if event.escaped else 'dies.'}"
        case e.PickOpened():
            return f"{who(event.seat)} picks who is next."
        case e.StartsPlanned():
            return f"There are {len(event.seats) + 1} ships, and everyone goes first on one."
        case e.ShipBoarded():
            return f"The crew boards ship {event.ship}, with full tanks."
        case e.ShipDestroyed():
            left = ", ".join(map(who, event.left_aboard))
            return f"No pod is left. The ship blows up with {left} aboard." if left else "The ship blows up."
    return None


def label(view: State, move: m.Move) -> str:
    if isinstance(move, m.PickNext):
        return f"Let {who(move.seat)} go next"
    does = _sabotage(move.target) if isinstance(move, m.DestroyTank) else _DOES[type(move)][0]
    return f'{does}: "{quote(move.words)}"'


def caption(view: State, offer: Offer[m.Move]) -> str:
    return _sabotage(offer.fields["target"]) if offer.move is m.DestroyTank else _DOES[offer.move][0]


def _sabotage(target: Seat) -> str:
    return f"Destroy a tank of {who(target)}"


def timer_label(timer: Timer) -> str | None:
    """Any other countdown would be taken for the pod's."""
    return "picking" if timer == "pick" else None


def picture(view: State, viewer: Viewer) -> str:
    current = who(view.current)
    if view.phase == "turn":
        lines = [f"{_pod(view.pod)} is counting down. {current} is {_PLACES[view.place]}."]
    else:
        doing = {
            "between": f"{current} is next.",
            "picking": f"{current} picks who is next.",
            "wrecked": "The ship has blown up, and the next is coming.",
        }
        lines = [doing.get(view.phase, "The game is over.")]
    if view.deadline_ms is not None:
        lines.append(f"This turn lasts {view.deadline_ms / 1000:g} seconds.")
    for obstacle in view.obstacles:
        wrapped = textwrap.wrap(obstacle.action.words, 66)
        lines += [f"  {'' if row else 'Obstacle:':<10}{quote(text)}" for row, text in enumerate(wrapped)]
    counts = view.options.everyone_starts
    ship = f"Ship {view.ship} of {view.ship + len(view.to_start)}. " * counts
    lines += ["", f"{ship}Pods left: {view.tokens}", f"  Tanks  Fate     {'Escapes  ' * counts}Crew"]
    for seat, (tanks, fate) in enumerate(zip(view.tanks, view.fates, strict=True)):
        busy = " (picking up a tank)" if seat in view.rearming and tanks else ""
        escapes = f"{view.escapes[seat]:<9}" * counts
        lines.append(f"  {'O' * tanks:.<{TANKS}}   {fate:<8} {escapes}{who(seat)}{busy}")
    return "\n".join(lines)
