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
from farside.games.hubble.sliders import MAINTENANCE, Sliders, Work, can_pay
from farside.games.hubble.state import State, failing, free_dots, is_team, telescope_of
from farside.games.kit import Dice, Prompt, Seat

_CHARACTER, _PRIVATISE = PlayCharacter(), Privatise()
_FIRST_ANSWER = {
    "voting": "Vote for one of the tiles beside the start.",
    "picking": "Pick one of the first steps on offer.",
    "moving": "Finish your move first.",
    "maintaining": "Your move is over. Choose your maintenance.",
    "rescuing": "Answer the call for a rescue first.",
}


def _awaited(view: State) -> tuple[Seat, ...]:
    return (view.turn,) if view.phase in ("moving", "maintaining") else view.asked


def waiting_for(public: State) -> dict[Seat, Prompt]:
    """All the steps of a move share a prompt, so an absent player costs the table one wait and not six."""
    return dict.fromkeys(_awaited(public), f"turn {public.turns}, {public.phase}")


def moves_in_prompt(version: int, public: State) -> int:
    """Two steps take the time of one move."""
    return (public.roll + 1) // 2 if public.phase == "moving" and version >= 2 else 1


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


def _needs_health(view: State, seat: Seat) -> bool:
    """Whether the seat's telescope is being rescued from no health. It rests on public facts alone."""
    is_rescued = view.phase == "rescuing" and (is_team(view) or seat == view.turn)
    return is_rescued and "health" in failing(telescope_of(view, seat))


def offer(version: int, view: State, seat: Seat) -> list[Move]:
    telescope = telescope_of(view, seat)
    if view.phase == "over" or telescope.lost:
        return []
    offers = _answers(view, seat) if seat in _awaited(view) else []
    if not view.played[seat]:
        offers.append(_CHARACTER)
    may_privatise = telescope.sliders.funds == 0 and view.may_privatise and not telescope.privatised
    if may_privatise and not (version >= 2 and _needs_health(view, seat)):
        offers.append(_PRIVATISE)
    return offers


def default(version: int, view: State, seat: Seat, dice: Dice) -> Move:
    if view.phase != "maintaining":
        return dice.pick(_answers(view, seat))
    sliders = telescope_of(view, seat).sliders
    # To hold no health would pay for nothing, and could lose a team its telescope.
    work: Work = "repair" if version >= 2 and not sliders.health else "hold"
    return Maintain(work if can_pay(sliders, work) else "nothing")


def why_not(view: State, seat: Seat, move: Move) -> str | None:
    telescope = telescope_of(view, seat)
    if telescope.lost:
        return "Your telescope is lost."
    if isinstance(move, PlayCharacter):
        return "You have already played your character."
    if isinstance(move, Privatise):
        if not view.may_privatise:
            return "This match is played without privatising."
        if telescope.privatised:
            return "It is already privatised."
        if telescope.sliders.funds:
            return "Privatising needs funds at 0."
        return "Privatising brings funds, and only health can save the telescope now."
    if seat not in _awaited(view):
        return "It isn't your move."
    if isinstance(move, Maintain) and view.phase == "maintaining":
        return _shortfall(telescope.sliders, move.work)
    if isinstance(move, Step) and view.phase == "moving":
        if not telescope.launched:
            return "Everyone must take the first step that was chosen."
        stood_on = move.dot in view.trail
        return "You have stood on that dot this turn." if stood_on else "No path leads to that dot from here."
    return _FIRST_ANSWER.get(view.phase)


def _shortfall(sliders: Sliders, work: Work) -> str:
    _, funds, science = MAINTENANCE[work]
    if sliders.funds + funds < 0:
        return f"That costs {-funds} funds, and you have {sliders.funds}."
    return f"That costs {-science} science, and you have {sliders.science}."
