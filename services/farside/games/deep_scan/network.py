"""A small neural network that says how much a seat has still to gain on its rivals.

`training/deep_scan` fits its weights. An input picks a row from a table. Each planet's rows are summed and
rectified, and the planets' sums, with the rows of the whole position, feed one hidden layer.
"""

import logging
from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from pathlib import Path

import msgspec

from farside.games.deep_scan.rules import VERSIONS

Row = Sequence[float]
Rows = list[Row]
FOLDER = Path(__file__).parent
UNIT = 1000
"""Weights are stored in thousandths."""

log = logging.getLogger(__name__)


class Network(msgspec.Struct, frozen=True):
    """Beside each table is what picks its row. outlook.py has the details."""

    rules_version: int
    hidden: Rows
    output: Rows
    # Told to every planet.
    tempo: list[Rows]  # actions left, cards just drawn
    stage: Rows  # planets left
    rounds: Rows  # rounds left
    cards: Rows  # hand size
    rules: list[Rows]  # survey, seats
    # The whole position.
    all_tempo: list[Rows]
    all_stage: Rows
    held: list[Rows]  # card value, how many
    rival_cards: Rows  # hand size
    # One planet.
    printed: list[Rows]  # planet card, holders
    stakes: list[Rows]  # holders; then the pair's worth, the seat's edge and the rival's
    looks: list[Rows]  # chips, looks
    rival_looks: list[Rows]
    news: Rows  # the look just taken
    neighbours: Rows  # how many are uncollected
    rival_flight: list[list[Rows]]  # holders, whether the rival is one, distance
    rival_hand: list[list[Rows]]  # chips, distance, hand size
    flight: list[list[Rows]]  # holders, distance, whether an action is left
    next: list[Rows]  # holders, draws for the next chip
    soon: list[list[Rows]]  # distance and action, draws for the next chip, cards just drawn
    spent: Rows  # cards for the next chip
    two_chips: list[Rows]  # holders, draws
    three_chips: Rows  # draws
    follow: list[Rows]  # holders, draws to follow a rival who takes the next chip

    def value(self, planets: Iterable[Rows], whole: Rows) -> float:
        pooled = summed([_rectified(summed(rows)) for rows in planets])
        sums = zip(self.hidden, summed(whole), strict=True)
        hidden = _rectified([_dot(row, pooled) / UNIT + own for row, own in sums])
        return (_dot(self.output[0], pooled) + _dot(self.output[1], hidden)) / UNIT**2


@cache
def network_for(is_duel: bool) -> Network | None:
    path = FOLDER / ("network_two.json" if is_duel else "network_more.json")
    try:
        network = msgspec.json.decode(path.read_bytes(), type=Network)
    except (OSError, msgspec.DecodeError) as error:
        fault = f"is missing or damaged ({error})"
    else:
        if network.rules_version == VERSIONS[-1]:
            return network
        fault = f"is out of date: it is for rules version {network.rules_version}, not {VERSIONS[-1]}"
    log.warning("%s %s. Until it is fitted again, `expert` plays as `sensible` does.", path, fault)
    return None


def summed(rows: Rows) -> Row:
    return list(map(sum, zip(*rows, strict=True)))


def scaled(row: Row, factor: float) -> Row:
    return [weight * factor for weight in row]


def _rectified(row: Row) -> Row:
    return [each if each > 0 else 0.0 for each in row]


def _dot(weights: Row, row: Row) -> float:
    return float(sum(map(mul, weights, row)))
