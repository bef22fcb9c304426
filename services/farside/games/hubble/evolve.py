"""How each event changes a state, be it the truth or a view."""

from typing import Any, assert_never

from farside.games.hubble import events as e
from farside.games.hubble.state import Drawn, State, Telescope, telescope_of
from farside.games.kit import Seat, put, replace


def evolve(state: State, event: e.Event) -> State:
    # Cases are tried in order for every view, so the commonest events come first.
    match event:
        case e.Stepped():
            telescopes = _refit(state, event.seat, dot=event.dot, launched=True)
            return replace(state, telescopes=telescopes, trail=(*state.trail, event.dot))
        case e.CardDrawn():
            drawn = Drawn(event.seat, event.deck, event.card)
            return replace(
                state,
                telescopes=_refit(state, event.seat, sliders=event.sliders),
                discards={**state.discards, event.deck: (*state.discards[event.deck], event.number)},
                event=drawn if event.deck == "event" else state.event,
                discovery=drawn if event.deck == "discovery" else state.discovery,
            )
        case e.TurnStarted():
            return replace(
                state,
                phase="moving",
                turn=event.seat,
                round=event.round,
                turns=state.turns + 1,
                roll=0,
                asked=(),
                trail=(telescope_of(state, event.seat).dot,),
            )
        case e.Rolled():
            return replace(state, roll=event.roll)
        case e.MoveEnded():
            return replace(state, phase="maintaining")
        case e.Maintained() | e.Fined():
            return replace(state, telescopes=_refit(state, event.seat, sliders=event.sliders))
        case e.TileTurned():
            tiles = put(state.tiles, event.place, event.tile)
            return replace(state, tiles=tiles, turned=(*state.turned, event.place))
        case e.WarningSet():
            return replace(state, telescopes=_refit(state, event.seat, warned=event.warned))
        case e.CharacterDealt():
            return replace(state, characters=put(state.characters, event.seat, event.card))
        case e.CharacterPlayed():
            return replace(
                state,
                telescopes=_refit(state, event.seat, sliders=event.sliders),
                characters=put(state.characters, event.seat, event.card),
                played=put(state.played, event.seat, True),
            )
        case e.Privatised():
            telescopes = _refit(state, event.seat, sliders=event.sliders, privatised=True)
            return replace(state, telescopes=telescopes)
        case e.RescueOpened():
            return replace(state, phase="rescuing", asked=event.asked)
        case e.RescueAnswered():
            return replace(state, asked=_without(state.asked, event.seat))
        case e.TelescopeLost():
            return replace(state, telescopes=_refit(state, event.seat, lost=True))
        case e.Reshuffled():
            return replace(state, discards={**state.discards, event.deck: ()})
        case e.TilesLaid():
            return replace(state, cells=event.cells)
        case e.TilesDealt():
            return replace(state, tiles=event.tiles)
        case e.StartRolled():
            rolls = state.start_rolls
            for seat, roll in zip(event.seats, event.rolls, strict=True):
                rolls = put(rolls, seat, (*rolls[seat], roll))
            return replace(state, start_rolls=rolls)
        case e.StarterFound():
            return replace(state, starter=event.seat, turn=event.seat)
        case e.VoteOpened():
            return replace(state, phase="voting", ways=event.ways, asked=tuple(range(len(state.votes))))
        case e.Voted():
            votes = put(state.votes, event.seat, event.dot)
            return replace(state, votes=votes, asked=_without(state.asked, event.seat))
        case e.PickOpened():
            return replace(state, phase="picking", ways=event.ways, asked=(event.seat,))
        case e.FirstStepSet():
            return replace(state, first_step=event.dot, ways=(), asked=())
        case e.Withdrew():
            # Somebody must pick the first step, so a resigner stays asked and the default is played.
            asked = state.asked if state.phase == "picking" else _without(state.asked, event.seat)
            votes = put(state.votes, event.seat, None)
            return replace(state, resigned=(*state.resigned, event.seat), asked=asked, votes=votes)
        case e.Ended():
            return replace(state, phase="over", cause=event.cause, asked=())
        case _:
            assert_never(event)


def _refit(state: State, seat: Seat, **changes: Any) -> tuple[Telescope, ...]:
    telescopes = state.telescopes
    if len(telescopes) == 1:
        return (replace(telescopes[0], **changes),)
    return put(telescopes, seat, replace(telescopes[seat], **changes))


def _without(seats: tuple[Seat, ...], seat: Seat) -> tuple[Seat, ...]:
    return tuple(other for other in seats if other != seat)
