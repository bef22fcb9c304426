"""Whose move it is and what they may do. Nothing here can see more than the asker's own view."""

from farside.games.hubble.moves import (
    Decline,
    Maintain,
    Move,
    PickFirstStep,
    PlayCharacter,
    Privatise,
    Step,
    Vote,
)
from farside.games.hubble.sliders import MAINTENANCE, can_pay
from farside.games.hubble.state import State, free_dots, telescope_of
from farside.games.kit import Dice, Prompt, Seat

_CHARACTER, _PRIVATISE = PlayCharacter(), Privatise()


def _awaited(view: State) -> tuple[Seat, ...]:
    return (view.turn,) if view.phase in ("moving", "maintaining") else view.asked


def waiting_for(public: State) -> dict[Seat, Prompt]:
    """All the steps of a move share a prompt, so an absent player costs the table one wait and not six."""
    return dict.fromkeys(_awaited(public), f"turn {public.turns}, {public.phase}")


def _answers(view: State, seat: Seat) -> list[Move]:
    match view.phase:
        case "moving":
            return [Step(dot) for dot in free_dots(view)]
        case "maintaining":
            sliders = telescope_of(view, seat).sliders
            return [Maintain(work) for work in MAINTENANCE if can_pay(sliders, work)]
        case "voting":
            return [Vote(dot) for dot in view.ways]
        case "picking":
            return [PickFirstStep(dot) for dot in view.ways]
        case _:
            return [Decline()]


def offer(view: State, seat: Seat) -> list[Move]:
    telescope = telescope_of(view, seat)
    if view.phase == "over" or telescope.lost:
        return []
    offers = _answers(view, seat) if seat in _awaited(view) else []
    if not view.played[seat]:
        offers.append(_CHARACTER)
    if telescope.sliders.funds == 0 and view.may_privatise and not telescope.privatised:
        offers.append(_PRIVATISE)
    return offers


def default(view: State, seat: Seat, dice: Dice) -> Move:
    if view.phase == "maintaining":
        return Maintain("hold" if can_pay(telescope_of(view, seat).sliders, "hold") else "nothing")
    return dice.pick(_answers(view, seat))


def why_not(view: State, seat: Seat, move: Move) -> str | None:
    telescope = telescope_of(view, seat)
    if telescope.lost:
        return "Your telescope is lost."
    if isinstance(move, PlayCharacter):
        return "You have already played your character."
    if isinstance(move, Privatise):
        if not view.may_privatise:
            return "This match is played without privatising."
        return "It is already privatised." if telescope.privatised else "Privatising needs funds at 0."
    if seat not in _awaited(view):
        return "It isn't your move."
    if isinstance(move, Maintain) and view.phase == "maintaining":
        return "You can't pay for that maintenance in full."
    if isinstance(move, Step) and view.phase == "moving":
        if not telescope.launched:
            return "Everyone must take the first step that was chosen."
        stood_on = move.dot in view.trail
        return "You have stood on that dot this turn." if stood_on else "No path leads to that dot from here."
    return None
