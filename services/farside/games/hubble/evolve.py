"""How each event changes a state, be it the truth or a view."""

from farside.games.hubble import events as e
from farside.games.hubble.state import Drawn, State, Telescope, telescope_of
from farside.games.kit import Changes, Fields, Seat, put, replace


def _stepped(state: State, event: e.Stepped) -> Fields:
    telescope = replace(telescope_of(state, event.seat), dot=event.dot, launched=True)
    return {"telescopes": _with(state, event.seat, telescope), "trail": (*state.trail, event.dot)}


def _sliders_moved(
    state: State, event: e.CardDrawn | e.Maintained | e.Fined | e.CharacterPlayed | e.HeadStartGiven
) -> Fields:
    telescope = replace(telescope_of(state, event.seat), sliders=event.sliders)
    return {"telescopes": _with(state, event.seat, telescope)}


def _card_drawn(state: State, event: e.CardDrawn) -> Fields:
    fields = _sliders_moved(state, event)
    fields["discards"] = {**state.discards, event.deck: (*state.discards[event.deck], event.number)}
    fields["event" if event.deck == "event" else "discovery"] = Drawn(event.seat, event.deck, event.card)
    return fields


def _turn_started(state: State, event: e.TurnStarted) -> Fields:
    return {
        "phase": "moving",
        "turn": event.seat,
        "round": event.round,
        "turns": state.turns + 1,
        "roll": 0,
        "asked": (),
        "trail": (telescope_of(state, event.seat).dot,),
    }


def _tile_turned(state: State, event: e.TileTurned) -> State:
    return replace(
        state, tiles=put(state.tiles, event.place, event.tile), turned=(*state.turned, event.place)
    )


def _character_dealt(state: State, event: e.CharacterDealt) -> State:
    return replace(state, characters=put(state.characters, event.seat, event.card))


def _character_played(state: State, event: e.CharacterPlayed) -> State:
    characters, played = put(state.characters, event.seat, event.card), put(state.played, event.seat, True)
    return replace(state, characters=characters, played=played, **_sliders_moved(state, event))


def _start_rolled(state: State, event: e.StartRolled) -> Fields:
    rolls = state.start_rolls
    for seat, roll in zip(event.seats, event.rolls, strict=True):
        rolls = put(rolls, seat, (*rolls[seat], roll))
    return {"start_rolls": rolls}


def _vote_opened(state: State, event: e.VoteOpened) -> Fields:
    return {"phase": "voting", "ways": event.ways, "asked": tuple(range(len(state.votes)))}


def _voted(state: State, event: e.Voted) -> Fields:
    return {"votes": put(state.votes, event.seat, event.dot), "asked": _without(state.asked, event.seat)}


def _withdrew(state: State, event: e.Withdrew) -> Fields:
    # Somebody must pick the first step, so a resigner stays asked and the default is played.
    asked = state.asked if state.phase == "picking" else _without(state.asked, event.seat)
    votes = put(state.votes, event.seat, None)
    return {"resigned": (*state.resigned, event.seat), "asked": asked, "votes": votes}


def _refitted(state: State, seat: Seat, **changes: object) -> Fields:
    return {"telescopes": _with(state, seat, replace(telescope_of(state, seat), **changes))}


def _with(state: State, seat: Seat, telescope: Telescope) -> tuple[Telescope, ...]:
    return (telescope,) if len(state.telescopes) == 1 else put(state.telescopes, seat, telescope)


def _without(seats: tuple[Seat, ...], seat: Seat) -> tuple[Seat, ...]:
    return tuple(other for other in seats if other != seat)


evolve = Changes[State](
    alike={
        e.TilesLaid: lambda _, event: {"cells": event.cells},
        e.StartRolled: _start_rolled,
        e.StarterFound: lambda _, event: {"starter": event.seat, "turn": event.seat},
        e.HeadStartGiven: _sliders_moved,
        e.VoteOpened: _vote_opened,
        e.Voted: _voted,
        e.PickOpened: lambda _, event: {"phase": "picking", "ways": event.ways, "asked": (event.seat,)},
        e.FirstStepSet: lambda _, event: {"first_step": event.dot, "ways": (), "asked": ()},
        e.TurnStarted: _turn_started,
        e.Reshuffled: lambda state, event: {"discards": {**state.discards, event.deck: ()}},
        e.CardDrawn: _card_drawn,
        e.Rolled: lambda _, event: {"roll": event.roll},
        e.Stepped: _stepped,
        e.MoveEnded: lambda _, __: {"phase": "maintaining"},
        e.Maintained: _sliders_moved,
        e.Fined: _sliders_moved,
        e.WarningSet: lambda state, event: _refitted(state, event.seat, warned=event.warned),
        e.Privatised: lambda state, event: _refitted(
            state, event.seat, sliders=event.sliders, privatised=True
        ),
        e.RescueOpened: lambda _, event: {"phase": "rescuing", "asked": event.asked},
        e.RescueAnswered: lambda state, event: {"asked": _without(state.asked, event.seat)},
        e.TelescopeLost: lambda state, event: _refitted(state, event.seat, lost=True),
        e.Withdrew: _withdrew,
        e.Ended: lambda _, event: {"phase": "over", "cause": event.cause, "asked": ()},
    },
    apart={
        e.TilesDealt: lambda state, event: replace(state, tiles=event.tiles),
        e.TileTurned: _tile_turned,
        e.CharacterDealt: _character_dealt,
        e.CharacterPlayed: _character_played,
    },
)
