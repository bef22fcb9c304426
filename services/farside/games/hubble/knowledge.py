"""Who knows what, restated from the truth alone. The leak check holds the events' audiences to this."""

from farside.games.hubble.state import State, is_team
from farside.games.kit import Viewer


def knows(truth: State, viewer: Viewer) -> dict[str, object]:
    on_the_team = viewer >= 0 and is_team(truth)
    return {
        "play": (truth.phase, truth.cause, truth.round, truth.turns, truth.turn, truth.asked, truth.resigned),
        "first step": (truth.starter, truth.start_rolls, truth.votes, truth.ways, truth.first_step),
        "move": (truth.roll, truth.trail),
        "telescopes": truth.telescopes,
        "drawn cards": (truth.discards, truth.event, truth.discovery),
        "layout": truth.cells,
        "turned tiles": [(place, truth.tiles[place]) for place in truth.turned],
        "played characters": truth.played,
        "characters": {
            seat: card
            for seat, card in enumerate(truth.characters)
            if truth.played[seat] or seat == viewer or on_the_team
        },
    }
