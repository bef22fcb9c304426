"""Events and moves in words. Tiles are lettered from A, in reading order."""

from typing import assert_never

from farside.games.hubble import events as e
from farside.games.hubble import moves as m
from farside.games.hubble.lattice import COMPASS, START, Dot, Place, heading, place_of
from farside.games.hubble.pieces import Card
from farside.games.hubble.sliders import NO_SCIENCE_FINE, Sliders, Vital, Work, after_maintenance
from farside.games.hubble.state import Cause, State, failing, is_face_down, is_yellow, telescope_of
from farside.games.kit import counted, who

ENDINGS: dict[Cause, str] = {
    "science": "Science has reached 100, and the game is over.",
    "tiles": "The last tile is turned, and the game is over.",
    "lost": "With no telescope, the game is over.",
    "last_flying": "Only one telescope is still flying, and the game is over.",
    "round_limit": "The last round has been played, and the game is over.",
    "stopped": "The game is over.",
}
_WORK_LABELS: dict[Work, str] = {
    "hold": "Hold health, for 5 funds",
    "repair": "Repair 5 health, for 10 funds",
    "overhaul": "Overhaul 10 health, for 10 funds and 10 science",
    "nothing": "No maintenance, and lose 5 health",
}
_WORK_DONE: dict[Work, str] = {
    "hold": "pays to hold health",
    "repair": "pays for a repair",
    "overhaul": "pays for an overhaul",
    "nothing": "does no maintenance",
}


def tile_letter(place: Place) -> str:
    return chr(ord("A") + place)


def where(dot: Dot) -> str:
    return "the start dot" if dot == START else f"tile {tile_letter(place_of(dot))}"


def effect(card: Card) -> str:
    amounts = {"health": card.health, "funds": card.funds, "science": card.science}
    words = ", ".join(f"{amount:+} {name}" for name, amount in amounts.items() if amount)
    return f"{words} per player aboard" if card.per_player else words


def headline(card: Card) -> str:
    return f"{card.title} ({effect(card)})"


def _now(sliders: Sliders) -> str:
    return f"Health {sliders.health}, funds {sliders.funds}, science {sliders.science}."


def _no(vitals: tuple[Vital, ...]) -> str:
    return " and ".join(f"no {vital}" for vital in vitals)


def sentence(event: e.Event) -> str | None:
    match event:
        case e.Stepped() | e.RescueAnswered():
            return None
        case e.TurnStarted():
            return f"Round {event.round}: {who(event.seat)} to play."
        case e.CardDrawn():
            drawn = f"{who(event.seat)} draws the {event.deck} {headline(event.card)}."
            return f"{drawn} {event.card.text} {_now(event.sliders)}"
        case e.Rolled():
            return f"{who(event.seat)} rolls {event.roll}."
        case e.MoveEnded():
            blocked = ", with no free dot ahead" if event.steps_unused else ""
            return f"{who(event.seat)} stops on {where(event.dot)}{blocked}."
        case e.Maintained():
            return f"{who(event.seat)} {_WORK_DONE[event.work]}. {_now(event.sliders)}"
        case e.TileTurned():
            return f"Tile {tile_letter(event.place)} is turned over: {event.tile.name}. {event.tile.text}"
        case e.Fined():
            return f"With no science to show, {NO_SCIENCE_FINE} funds are withdrawn. {_now(event.sliders)}"
        case e.WarningSet():
            if not event.warned:
                return "The telescope is out of danger."
            return f"The telescope has {_no(event.warned)}, and one more turn to put that right."
        case e.RescueOpened():
            asked = ", ".join(map(who, event.asked))
            return f"The telescope still has {_no(event.failing)}. Last chance for a rescue: {asked}."
        case e.TelescopeLost():
            return f"The telescope flown by {who(event.seat)} is lost."
        case e.CharacterDealt():
            return f"{who(event.seat)} holds the character {headline(event.card)}."
        case e.CharacterPlayed():
            return f"{who(event.seat)} plays {headline(event.card)}. {event.card.text} {_now(event.sliders)}"
        case e.Privatised():
            return f"{who(event.seat)} privatises the telescope. {_now(event.sliders)}"
        case e.Reshuffled():
            return f"The {event.deck} cards are shuffled into a new deck."
        case e.TilesLaid():
            return f"The sky is laid out face down: {counted(len(event.cells), 'tile')}."
        case e.TilesDealt():
            tiles = ", ".join(f"{tile_letter(place)} {tile.name}" for place, tile in enumerate(event.tiles))
            return f"Face down: {tiles}."
        case e.StartRolled():
            rolls = zip(event.seats, event.rolls, strict=True)
            return f"Rolls for the start: {', '.join(f'{who(seat)} {roll}' for seat, roll in rolls)}."
        case e.StarterFound():
            return f"{who(event.seat)} has rolled lowest, and starts."
        case e.HeadStartGiven():
            return f"{who(event.seat)} plays late, and gets {event.science} science as a head start."
        case e.VoteOpened():
            return "The team votes on the first step."
        case e.Voted():
            return f"{who(event.seat)} votes for {where(event.dot)}."
        case e.PickOpened():
            return f"{who(event.seat)} picks the first step."
        case e.FirstStepSet():
            return f"The first step will be onto {where(event.dot)}."
        case e.Withdrew():
            return f"{who(event.seat)} takes no more turns."
        case e.Ended():
            return ENDINGS[event.cause]
        case _:
            assert_never(event)


def label(view: State, move: m.Move) -> str:
    match move:
        case m.Step():
            return f"Step {_way(view, view.trail[-1], move.dot)}"
        case m.Vote():
            return f"Vote to start {_way(view, START, move.dot)}"
        case m.PickFirstStep():
            return f"Everyone starts {_way(view, START, move.dot)}"
        case m.Maintain():
            after = after_maintenance(telescope_of(view, view.turn).sliders, move.work)
            return f"{_WORK_LABELS[move.work]} (to {after.health}/{after.funds}/{after.science})"
        case m.PlayCharacter():
            return "Play your character"
        case m.Privatise():
            return "Privatise: funds become 50, and science is halved from now on"
        case m.Decline():
            return "Make no rescue" if failing(telescope_of(view, view.turn)) else "Carry on: it is saved"
        case _:
            assert_never(move)


def _way(view: State, here: Dot, there: Dot) -> str:
    compass = COMPASS[heading(view.cells, here, there)]
    if is_face_down(view, there):
        return f"{compass}, and turn over {where(there)}"
    if is_yellow(view, there):
        return f"{compass}, to a yellow dot"
    return compass if place_of(here) == place_of(there) else f"{compass}, to {where(there)}"
