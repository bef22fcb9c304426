"""What a move leaves a seat, before the cards that it draws and the news that it brings are known.

`training/deep_scan/planner.h` makes the same inputs, so a change here needs a change there and a new fit.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from operator import sub
from typing import NamedTuple

from farside.games.deep_scan.appraisal import (
    cards_and_draws,
    counted_hand,
    draws_for_run,
    learnt,
)
from farside.games.deep_scan.moves import (
    Action,
    DeepScan,
    MoveShip,
    Navigate,
    PlaceShip,
    Research,
    SurfaceScan,
)
from farside.games.deep_scan.navigation import Tally, numbers_after
from farside.games.deep_scan.network import Network, Row, Rows, scaled, summed
from farside.games.deep_scan.pieces import (
    ACTIONS_PER_TURN,
    ADJACENT,
    DEEP_SCAN_COST,
    PLANET_CARDS,
    PLANETS,
    STAGES,
    NavNumbers,
    Planet,
    canisters_at,
    distance,
    tally,
)
from farside.games.deep_scan.stakes import OPENED, SHAKEN, UNSEEN, Looks, edge, expected_worths, look_at
from farside.games.deep_scan.state import State, is_collected, seats_in_play, ship_of
from farside.games.kit import Seat, put

Chips = tuple[Seat, ...]

ME, RIVAL = 0, 1
HOLDERS = ((), (ME,), (RIVAL,), (ME, ME), (ME, RIVAL), (RIVAL, ME), (RIVAL, RIVAL))
SHUT_OUT = len(HOLDERS)
DRAW_BANDS = (0, 1.45, 2.05, 2.85, 3.85)
NEAR = 2
"""A rival's hand matters to the planets within this many moves."""


class _Site(NamedTuple):
    holders: int
    """A place in HOLDERS, or SHUT_OUT."""
    lasting: Row
    """The sum of the planet's inputs that depend on neither the seat's ship nor its hand."""


class Outlook:
    def __init__(self, network: Network, view: State, seat: Seat) -> None:
        self._network, self._view, self._seat = network, view, seat
        self._seats = len(view.ships)
        self._rivals = [each for each in seats_in_play(view) if each != seat]
        self._worths = expected_worths(view, seat)
        self._sites = {
            planet: self._site(planet, self._chips(planet), self._looks(seat, planet))
            for planet in PLANETS
            if not is_collected(view, planet)
        }
        hands = summed([_capped(network.rival_cards, view.hand_sizes[rival]) for rival in self._rivals])
        self._rival_cards = scaled(hands, 1 / len(self._rivals))

    def after(self, move: PlaceShip | Action) -> float:
        """What the seat should gain on its average rival from now on, in average canisters."""
        view, seat, sites = self._view, self._seat, dict(self._sites)
        ship = move.planet if isinstance(move, PlaceShip | MoveShip) else ship_of(view, seat)
        hand, actions, drawn = tally(view.hands[seat]), view.actions_left - 1, 0
        match move:
            case PlaceShip():
                actions = ACTIONS_PER_TURN
            case Research():
                drawn = 1
            case SurfaceScan(canister) | DeepScan(canister):
                look, cost = (SHAKEN, 1) if isinstance(move, SurfaceScan) else (OPENED, DEEP_SCAN_COST)
                actions, drawn = view.actions_left - cost, cost * view.survey
                looks = put(self._looks(seat, ship), canister % 2, look)
                if look == OPENED and view.survey:
                    looks = (OPENED, OPENED)
                sites[ship] = self._site(ship, self._chips(ship), looks, news=look)
            case Navigate(cards):
                hand, chips = tuple(map(sub, hand, tally(cards))), (*self._chips(ship), seat)
                if len(chips) < len(STAGES):
                    sites[ship] = self._site(ship, chips, self._looks(seat, ship))
                else:
                    del sites[ship]
        if not sites or (view.round == view.round_limit and not actions):
            return self.gain(move)
        return self.gain(move) + self._value(sites, ship, hand, actions, drawn)

    def gain(self, move: PlaceShip | Action) -> float:
        """The part of that which the move brings at once, by landing."""
        if not isinstance(move, Navigate):
            return 0
        planet = ship_of(self._view, self._seat)
        chips = (*self._chips(planet), self._seat)
        if len(chips) < len(STAGES):
            return 0
        both, picker = self._pair_worth(planet), max(chips, key=chips.count)
        if len(set(chips)) == 1:
            return both
        lead = self._edge(planet, self._looks(picker, planet))
        own = (both + (lead if picker == self._seat else -lead)) / 2
        return own - (both - own) / (self._seats - 1)

    def _value(
        self, sites: dict[Planet, _Site], ship: Planet, hand: Tally, actions: int, drawn: int
    ) -> float:
        net, view, counted = self._network, self._view, counted_hand(hand)
        shared = summed(
            [
                net.tempo[actions][drawn],
                net.stage[len(sites) - 1],
                _capped(net.rounds, view.round_limit - view.round),
                _capped(net.cards, sum(hand) + drawn),
                net.rules[view.survey][self._seats - 2],
            ]
        )
        planets = []
        for planet, (holders, lasting) in sites.items():
            far, neighbours = distance(ship, planet), sum(each in sites for each in ADJACENT[planet])
            rows = [shared, lasting, net.neighbours[neighbours], net.flight[holders][far][actions > 0]]
            if holders != SHUT_OUT:
                cards, band, runs, follow = _prices(view.planets[planet], holders, counted)
                rows += net.next[holders][band], _capped(net.spent, cards - 1)
                if far < 2:
                    rows.append(net.soon[2 * far + (actions > 0)][band][drawn])
                if runs:
                    rows += _capped(net.two_chips[holders], runs[0]), net.follow[holders][follow]
                    rows += (_capped(net.three_chips, draws) for draws in runs[1:])
            planets.append(rows)
        whole = [net.all_tempo[actions][drawn], net.all_stage[len(sites) - 1], self._rival_cards]
        return net.value(
            planets, whole + [held[count] for held, count in zip(net.held, counted, strict=True)]
        )

    def _site(self, planet: Planet, chips: Chips, looks: Looks, news: int = UNSEEN) -> _Site:
        net, view, holders = self._network, self._view, _holders(chips, self._seat)
        # The rival who matters is the one with a chip there, or else the one who has looked most.
        sharers = [holder for holder in chips if holder != self._seat][:1]
        rival_looks = max((self._looks(rival, planet) for rival in sharers or self._rivals), key=sum)
        stakes = self._pair_worth(planet) - 2, self._edge(planet, looks), self._edge(planet, rival_looks)
        rows = [
            net.printed[PLANET_CARDS.index(view.planets[planet])][holders],
            *map(scaled, net.stakes[holders], stakes),
            net.looks[len(chips)][sum(looks)],
            net.rival_looks[len(chips)][sum(rival_looks)],
        ]
        if news:
            rows.append(net.news[news])
        for rival in self._rivals:
            if (ship := view.ships[rival]) is not None and _holders(chips, rival) != SHUT_OUT:
                far = distance(ship, planet)
                rows.append(_capped(net.rival_flight[holders][rival in chips], far))
                if far <= NEAR:
                    rows.append(_capped(net.rival_hand[len(chips)][far], view.hand_sizes[rival]))
        return _Site(holders, summed(rows))

    def _chips(self, planet: Planet) -> Chips:
        """A resigner's chip adds no sum and earns no share, so it is as good as the seat's own."""
        return tuple(self._seat if each in self._view.resigned else each for each in self._view.chips[planet])

    def _looks(self, seat: Seat, planet: Planet) -> Looks:
        return tuple(look_at(self._view, seat, canister) for canister in canisters_at(planet))

    def _pair_worth(self, planet: Planet) -> float:
        return sum(self._worths[canister] for canister in canisters_at(planet))

    def _edge(self, planet: Planet, looks: Looks) -> float:
        left, right = (learnt(self._view, self._seat, canister) for canister in canisters_at(planet))
        return edge(left, right, looks if self._view.survey else (OPENED, OPENED), self._seats)


def _capped(rows: Rows, index: int) -> Row:
    return rows[min(index, len(rows) - 1)]


@cache
def _holders(chips: Chips, seat: Seat) -> int:
    if len(set(chips) - {seat}) > 1:
        return SHUT_OUT
    return HOLDERS.index(tuple(ME if holder == seat else RIVAL for holder in chips))


@lru_cache(16384)
def _prices(printed: NavNumbers, holders: int, hand: Tally) -> tuple[int, int, tuple[int, ...], int]:
    """Cards and draws for the next chip, draws for each longer run of chips, and draws to follow a rival."""
    chips = HOLDERS[holders]
    numbers, later = numbers_after(printed, chips, ME, ()), printed[len(chips) + 1 :]
    cards, draws = cards_and_draws(hand, numbers)
    runs = tuple(int(draws_for_run(hand, numbers, later[: n + 1]) + 0.6) for n in range(len(later)))
    follow = cards_and_draws(hand, numbers_after(printed, (*chips, RIVAL), ME, ()))[1] if later else 0
    return int(cards + 0.45), bisect_left(DRAW_BANDS, draws), runs, bisect_left(DRAW_BANDS, follow)
