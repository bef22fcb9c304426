"""Written pairs for the leak check: secrets that random twins seldom single out."""

from farside.games.hubble import events as e
from farside.games.hubble.moves import Maintain, Step
from farside.games.hubble.pieces import CHARACTERS, TILES, Card
from farside.games.hubble.sliders import Sliders
from farside.games.kit import PUBLIC, Seat, Stage, Twins, private, public, sealed

_ROW = {"layout": "@###"}
_RIVALS = {**_ROW, "mode": "competitive"}
_FIRST_SEAT_STARTS = {"start": [0, 5]}
_MENDER = next(card for card in CHARACTERS if card.health)
_THINKER = next(card for card in CHARACTERS if not card.health)


def _finish_the_move(stage: Stage) -> None:
    while stage.truth.phase == "moving":
        stage.play(0, next(move for move in stage.offers(0) if isinstance(move, Step)))


def _deal(stage: Stage, seat: Seat, card: Card) -> None:
    stage.given(private(seat, e.CharacterDealt(seat, card)))


def _stop_at_the_edge(stage: Stage, twin: bool) -> None:
    stage.given(sealed(e.TilesDealt((TILES[0], *(TILES[3:5] if twin else TILES[1:3])))))
    stage.given(public(e.Rolled(0, 1)))
    _finish_the_move(stage)
    stage.play(0, Maintain("hold"))


def _face_a_loss(stage: Stage, twin: bool) -> None:
    _deal(stage, 0, _MENDER if twin else _THINKER)
    _finish_the_move(stage)
    stage.given(public(e.Fined(0, Sliders(0, 50, 25))), public(e.WarningSet(0, ("health",))))
    stage.play(0, Maintain("hold"))


def _resign_a_character(stage: Stage, twin: bool) -> None:
    _deal(stage, 1, _MENDER if twin else _THINKER)
    stage.resign(1)


def _take_a_turn(stage: Stage, twin: bool) -> None:
    _finish_the_move(stage)
    stage.play(0, Maintain("nothing"))


PAIRS = (
    Twins(
        "Turning a tile says nothing of its face-down neighbour",
        _stop_at_the_edge,
        [0, 1, PUBLIC],
        options=_ROW,
    ),
    Twins(
        "Being asked for a rescue doesn't show whether the character could make one",
        _face_a_loss,
        [1, PUBLIC],
        options=_RIVALS,
        dice=_FIRST_SEAT_STARTS,
    ),
    Twins(
        "A resigner's character stays hidden",
        _resign_a_character,
        [0, PUBLIC],
        options=_RIVALS,
        dice=_FIRST_SEAT_STARTS,
    ),
    Twins(
        "A team's characters are hidden from spectators",
        _take_a_turn,
        [PUBLIC],
        options=_ROW,
        dice={"character/0": [0]},
        twin_dice={"character/0": [1]},
    ),
)
