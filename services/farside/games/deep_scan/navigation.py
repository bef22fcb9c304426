"""Which numbers a navigator must make, and which cards make them."""

from functools import cache, lru_cache
from itertools import product

from farside.games.deep_scan.moves import Navigate
from farside.games.deep_scan.pieces import CARD_VALUES, STAGES, Cards, NavNumbers, Planet, tally
from farside.games.deep_scan.state import State, is_collected
from farside.games.kit import Seat

HANDS_CACHED_MAX = 8192

Tally = tuple[int, ...]


def required_numbers(state: State, seat: Seat, planet: Planet) -> tuple[int, ...]:
    """The numbers that the seat's cards must make here, the open one last. Empty if it can't navigate."""
    if is_collected(state, planet):
        return ()
    return numbers_after(state.planets[planet], state.chips[planet], seat, state.resigned)


@lru_cache(8192)
def numbers_after(
    numbers: NavNumbers, chips: tuple[Seat, ...], seat: Seat, resigned: tuple[Seat, ...]
) -> tuple[int, ...]:
    if len(chips) == len(STAGES):
        return ()
    rivals = [holder for holder in chips if holder != seat and holder not in resigned]
    if len(set(rivals)) > 1:
        return ()
    if rivals and chips[-1] in rivals:
        held = (number for number, holder in zip(numbers, chips, strict=False) if holder == chips[-1])
        return (*held, numbers[len(chips)])
    return (numbers[len(chips)],)


def navigations(hand: Cards, numbers: tuple[int, ...]) -> tuple[Navigate, ...]:
    """Every play from the hand that makes the numbers, fewest cards first."""
    return affordable(tally(hand), numbers) if numbers else ()


@lru_cache(HANDS_CACHED_MAX)
def affordable(hand: Tally, numbers: tuple[int, ...]) -> tuple[Navigate, ...]:
    ones, twos, threes, fours = hand
    return tuple(
        move
        for (a, b, c, d), move in _plays(numbers)
        if a <= ones and b <= twos and c <= threes and d <= fours
    )


@cache
def _plays(numbers: tuple[int, ...]) -> list[tuple[Tally, Navigate]]:
    """Every set of cards in which each number is a sum, and each card is in one of those sums."""
    plays = {tally(())}
    for number in numbers:
        # Each card of the new sum is either one that is already played, or one more.
        plays = {
            grown
            for played, needed in product(plays, _sums(number))
            for grown in product(*(range(max(p, n), p + n + 1) for p, n in zip(played, needed, strict=True)))
        }
    return [(play, Navigate(_cards(play))) for play in sorted(plays, key=lambda play: (sum(play), play))]


@cache
def _sums(number: int) -> list[Tally]:
    tallies = product(*(range(number // value + 1) for value in CARD_VALUES))
    return [each for each in tallies if sum(_cards(each)) == number]


def _cards(counts: Tally) -> Cards:
    return tuple(value for value in reversed(CARD_VALUES) for _ in range(counts[value - 1]))
