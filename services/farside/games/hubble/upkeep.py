"""The maintenance that keeps a rival's telescope flying longest, by expectimax over the cards to come."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from farside.games.hubble.moves import Maintain, Move, PlayCharacter
from farside.games.hubble.outlook import USUAL_RATE
from farside.games.hubble.pieces import Card
from farside.games.hubble.sliders import FULL, MAINTENANCE, Work
from farside.games.hubble.state import Telescope

Change = tuple[int, int]
"""To health and funds."""
Reserves = tuple[int, int, Change]
"""Health, funds, and what the character in hand would add."""

_NO_CHANGE: Change = (0, 0)
_WORKS: tuple[Work, ...] = ("nothing", "hold", "repair")
"""The cheapest first, which settles ties. An overhaul costs science, which is what rivals race for."""
_CHOICES = [(Maintain(work), *MAINTENANCE[work][:2]) for work in _WORKS]
_CHARACTER = PlayCharacter()
_POSITIONS_KEPT = 2**13


class Forecast:
    """The cards that a telescope's next turn may draw, and the same for the turns after it."""

    def __init__(self, events: Sequence[Card], discoveries: Sequence[Card], later: "Forecast | None") -> None:
        self.events = _shares([(card.health, card.funds) for card in events])
        funds = defaultdict(float, {0: 1 - USUAL_RATE})
        for card in discoveries:
            funds[card.funds] += USUAL_RATE / len(discoveries)
        self.grants = list(funds.items())
        self.later = later


def _shares(changes: Sequence[Change]) -> list[tuple[Change, float]]:
    return [(change, count / len(changes)) for change, count in Counter(changes).items()]


def safest_upkeep(telescope: Telescope, character: Card | None, forecast: Forecast) -> Move | None:
    """None if only privatising could save the telescope now."""
    sliders, held = telescope.sliders, (character.health, character.funds) if character else _NO_CHANGE
    needs = "health" in telescope.warned, "funds" in telescope.warned
    if not (ways := list(_ways((sliders.health, sliders.funds, held), *needs))):
        return None
    return max(ways, key=lambda way: round(_turns_flown(way[1], forecast), 6))[0]


def _ways(reserves: Reserves, needs_health: bool, needs_funds: bool) -> Iterator[tuple[Move, Reserves]]:
    """Each way to end the turn with the telescope flying: its first move, and what it leaves."""
    health, funds, character = reserves
    for move, mended, paid in _CHOICES:
        if funds + paid < 0:
            break
        left = (min(FULL, max(0, health + mended)), funds + paid, character)
        if (needs_health and not left[0]) or (needs_funds and not left[1]):
            left = _with_character(left)
        if (left[0] or not needs_health) and (left[1] or not needs_funds):
            yield move, left
    # Played before any rescue, a character can pay for work or spare a warning.
    if character != _NO_CHANGE:
        for _, left in _ways(_with_character(reserves), needs_health, needs_funds):
            yield _CHARACTER, left


def _with_character(reserves: Reserves) -> Reserves:
    health, funds, (mended, granted) = reserves
    return min(FULL, health + mended), min(FULL, funds + granted), _NO_CHANGE


@lru_cache(_POSITIONS_KEPT)
def _turns_flown(reserves: Reserves, forecast: Forecast) -> float:
    """How many of the forecast's turns a telescope can expect to last, from the end of a turn."""
    health, funds, character = reserves
    expected = 0.0
    for (mended, granted), share in forecast.events:
        hit = min(FULL, max(0, health + mended)), min(FULL, max(0, funds + granted)), character
        expected += share * _after_event(hit, not health, not funds, forecast)
    return expected


@lru_cache(_POSITIONS_KEPT)
def _after_event(reserves: Reserves, needs_health: bool, needs_funds: bool, forecast: Forecast) -> float:
    health, funds, character = reserves
    expected, later = 0.0, forecast.later
    for granted, share in forecast.grants:
        ways = _ways((health, min(FULL, funds + granted), character), needs_health, needs_funds)
        if later:
            expected += share * max([1 + _turns_flown(left, later) for _, left in ways], default=0)
        elif any(ways):
            expected += share
    return expected
