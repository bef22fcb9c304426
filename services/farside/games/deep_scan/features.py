"""How well a seat stands, in numbers that a model can learn from."""

from functools import cache, lru_cache
from math import exp

from farside.games.deep_scan.appraisal import learnt, worth
from farside.games.deep_scan.pieces import (
    BLACK,
    GREEN,
    PLANETS,
    STAGES,
    WHITE,
    Canister,
    Cubes,
    distance,
    planet_of,
)
from farside.games.deep_scan.scoring import WHITE_POINTS
from farside.games.deep_scan.state import State
from farside.games.kit import Seat

ACTION_POINTS = 0.25
"""About what a card in hand or an action to come brings, while there is plenty to spend it on."""
ALL_CHIPS = len(PLANETS) * len(STAGES)
LONE_HOLDER_FATES = {1: (0.2, 0.35, 0.45), 2: (0.5, 0.5, 0.0)}
"""By the chips of a planet's only holder, their chances to take both, to pick one, and to be given one."""
USUAL_PICK = 0.75
"""The chance that a seat will pick the better canister in a survey, before its scans have favoured either."""


def features(truth: State, seat: Seat) -> dict[str, float]:
    return _features_by_seat(truth)[seat]


@cache
def _plain_and_black(cubes: Cubes | None) -> tuple[int, int]:
    cubes = cubes or ""
    return WHITE_POINTS * cubes.count(WHITE) + cubes.count(GREEN), cubes.count(BLACK)


def _picks_well(truth: State, seat: Seat, best: Canister) -> float:
    """The chance that the seat, given the pick, would keep the better canister."""
    if not truth.survey:
        return 1
    seats = len(truth.ships)
    lead = worth(learnt(truth, seat, best), seats) - worth(learnt(truth, seat, best ^ 1), seats)
    if truth.choice and truth.choice.planet == planet_of(best):
        return lead > 0 if lead else 0.5
    if not lead:
        return USUAL_PICK
    return 1 if lead > 0 else 0.3


def _shares(truth: State, best: Canister, holders: list[Seat]) -> list[tuple[Seat, float, float]]:
    """Each chip holder of a planet, with their chances of its better canister and of its worse one."""
    first, second = holders[0], holders[-1]
    if truth.choice and truth.choice.planet == planet_of(best):
        first, second = truth.choice.seat, truth.choice.other
        better = _picks_well(truth, first, best)
    elif first != second:
        better = (_picks_well(truth, first, best) + 1 - _picks_well(truth, second, best)) / 2
    else:
        both, picks, is_given = LONE_HOLDER_FATES[len(holders)]
        better = picks * _picks_well(truth, first, best) + is_given * (1 - USUAL_PICK) * truth.survey
        return [(first, both + better, 1 - better)]
    return [(first, better, 1 - better), (second, 1 - better, better)]


# Black is scored by comparison, so all seats are worked out together. They are asked for one after another.
@lru_cache(1)
def _features_by_seat(truth: State) -> list[dict[str, float]]:
    seats = range(len(truth.ships))
    playing = [seat for seat in seats if seat not in truth.resigned] if truth.phase != "over" else []
    owned, owned_black = [0] * len(seats), [0] * len(seats)
    claimed, claimed_black = [0.0] * len(seats), [0.0] * len(seats)
    chips_held, known, nearest = [0] * len(seats), [0] * len(seats), [4] * len(seats)
    free = free_black = 0.0
    chips_left = untouched = 0

    for planet in PLANETS:
        left, right = 2 * planet, 2 * planet + 1
        pair = _plain_and_black(truth.cubes[left]), _plain_and_black(truth.cubes[right])
        if truth.owners[left] is not None:
            for owner, (plain, black) in zip(truth.owners[left : right + 1], pair, strict=True):
                assert owner is not None
                owned[owner] += plain
                owned_black[owner] += black
            continue
        if not playing:
            continue
        chips = truth.chips[planet]
        chips_left += len(STAGES) - len(chips)
        untouched += not chips
        holders = [holder for holder in chips if holder in playing]
        best = left if sum(pair[0]) >= sum(pair[1]) else right
        better, worse = pair[best - left], pair[right - best]
        shares = _shares(truth, best, holders) if holders else []
        free += better[0] + worse[0]
        free_black += better[1] + worse[1]
        for holder, of_better, of_worse in shares:
            points = of_better * better[0] + of_worse * worse[0]
            blacks = of_better * better[1] + of_worse * worse[1]
            claimed[holder] += points
            claimed_black[holder] += blacks
            free -= points
            free_black -= blacks
        for holder in holders:
            chips_held[holder] += 1
        for canister in (left, right):
            for looker in truth.shaken_by[canister]:
                known[looker] += looker not in truth.opened_by[canister]
            for looker in truth.opened_by[canister]:
                known[looker] += 2
        for seat in playing:
            if (ship := truth.ships[seat]) is not None and (len(shares) < 2 or seat in holders):
                nearest[seat] = min(nearest[seat], distance(ship, planet))

    means = [0.0] * len(seats)
    for seat in playing:
        actions = truth.actions_left if seat == truth.turn else 0
        # A seat that has yet to move in this round has a card and two actions more to come.
        means[seat] = truth.hand_sizes[seat] + actions + 3 * (seat > truth.turn) - nearest[seat]
        means[seat] += 0.15 * known[seat]
    sharers = max(1, len(playing))
    usual_means = sum(means) / sharers
    blacks_to_be = [owned_black[s] + claimed_black[s] + (s in playing) * free_black / sharers for s in seats]
    doubt = 0.05 + 0.25 * chips_left**0.5
    odds = [exp((blacks - max(blacks_to_be)) / doubt) for blacks in blacks_to_be]
    progress = max(1 - chips_left / ALL_CHIPS, (truth.round - 1) / truth.round_limit)

    rows = []
    for seat in seats:
        most_black = odds[seat] / sum(odds) if chips_left else float(odds[seat] == 1)
        expected = owned[seat] + claimed[seat] + most_black * blacks_to_be[seat]
        if seat in playing:
            expected += free / sharers + ACTION_POINTS * min(1, chips_left / 6) * (means[seat] - usual_means)
        rows.append(
            {
                "expected_score": expected,
                "progress": progress,
                "owned_points": owned[seat],
                "owned_black": owned_black[seat],
                "claimed_points": claimed[seat],
                "claimed_black": claimed_black[seat],
                "chance_of_most_black": most_black,
                "chips": chips_held[seat],
                "cards": truth.hand_sizes[seat],
                "pips": sum(truth.hands[seat]),
                "card_values": len(set(truth.hands[seat])),
                "actions_left": truth.actions_left if seat == truth.turn else 0,
                "turns_to_wait": (seat - truth.turn) % len(seats),
                "steps_to_work": nearest[seat],
                "scans": known[seat],
                "untouched_planets": untouched,
            }
        )
    return rows
