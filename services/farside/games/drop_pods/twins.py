"""Written pairs for the leak check: secrets that random twins seldom single out."""

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.resources import Goods
from farside.games.kit import PUBLIC, Seat, Stage, Twins

RED, BLUE = 0, 1
_FAST = {"radius": 4, "speed": 6}
_CENTRE = 24
"""A place in the warp deck that holds the first of the centre's six cards."""
_RED_POD_FIRST = {"bag": [0], "warp": [_CENTRE], "cargo/0": [0]}
_BLUE_POD_THEN_REDS = {"bag": [5, 0, 0, 0], "warp": [_CENTRE] * 3}


def _set_up(stage: Stage, reds: list[Goods], blues: list[Goods]) -> None:
    for red, blue in zip(reds, blues, strict=True):
        stage.play(RED, m.Load(red))
        stage.play(BLUE, m.Load(blue))


def _fetch(stage: Stage, seat: Seat) -> None:
    """The seat brings the oldest pod adrift home and opens it, while the other stays put."""
    while m.Deliver(1) not in stage.offers(seat):
        hooks = (offer for offer in stage.offers(seat) if isinstance(offer, m.Hook))
        stage.play(stage.truth.turn, next(hooks, m.EndTurn()))
    stage.play(seat, m.Deliver(1))


def _land_one(stage: Stage, twin: bool) -> None:
    _set_up(stage, ["fff", "www", "www"], ["ccc"] * 3)


def _load_in_another_order(stage: Stage, twin: bool) -> None:
    _set_up(stage, ["www", "www", "fff"] if twin else ["fff", "www", "www"], ["ccc"] * 3)
    _fetch(stage, BLUE)


def _drain_the_supply(stage: Stage, twin: bool) -> None:
    _set_up(stage, ["ppp" if twin else "fff"] * 3, ["fff", "fff", "ccc"])


def _open_one(stage: Stage, twin: bool) -> None:
    _set_up(stage, ["fff" if twin else "fcc"] * 3, ["rrr"] * 3)
    _fetch(stage, RED)


def _offer_a_trade(stage: Stage, twin: bool) -> None:
    _set_up(stage, ["fcr"] * 3, ["www" if twin else "ppp"] * 3)
    _fetch(stage, BLUE)
    stage.play(BLUE, m.StopBuying(), m.SkipLoading())
    _fetch(stage, RED)
    stage.play(RED, m.Buy("trading_post"), m.SkipLoading())
    _fetch(stage, RED)
    stage.play(RED, m.OfferTrade(BLUE, "r", "w"))


PAIRS = (
    Twins(
        "A loader can't tell which of their pods has landed",
        _land_one,
        [RED, BLUE, PUBLIC],
        options=_FAST,
        dice=_RED_POD_FIRST,
        twin_dice={"cargo/0": [1]},
    ),
    Twins(
        "An opened pod doesn't show when it was loaded",
        _load_in_another_order,
        [BLUE, PUBLIC],
        options=_FAST,
        dice=_RED_POD_FIRST,
        twin_dice={"cargo/0": [2]},
    ),
    Twins("A loader counts the supply only up to three", _drain_the_supply, [BLUE, PUBLIC]),
    Twins(
        "Nobody sees whether a stock pays for a card",
        _open_one,
        [BLUE, PUBLIC],
        options=_FAST,
        dice=_RED_POD_FIRST,
    ),
    Twins(
        "Nobody sees whether a player could accept a trade",
        _offer_a_trade,
        [RED, PUBLIC],
        options=_FAST,
        dice=_BLUE_POD_THEN_REDS,
    ),
)
