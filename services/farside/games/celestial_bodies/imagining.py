"""A whole truth that agrees with a view.

A rival's falls, hits and near misses are taken in turn. Each that is still unexplained gets a body or a lie,
drawn by its odds. An account that is too dear, or leaves a clue over, is partly drawn again. Bodies that
nobody has met are then scattered where they would have gone unseen.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import inf

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.catalogue import Shop
from farside.games.celestial_bodies.clues import Clues, Guess, clues_of
from farside.games.celestial_bodies.masks import any_of, cells_in
from farside.games.celestial_bodies.powers import LASTING, Ability
from farside.games.celestial_bodies.rules import body_of
from farside.games.celestial_bodies.state import Body, Secrets, State, grid_of, shop_of
from farside.games.kit import Dice, Seat, replace

GUESSES_MAX = 800
"""About how many are drawn for one galaxy, before its least flawed account is taken."""
ATTEMPTS_MAX = 80
UNSEEN_TRIES_MAX = 12

# Odds, beside those of a body that costs one coin and can lie only one way.
_PER_HIT, _PER_NEAR_MISS, _FAKED, _TOO_DEAR = 30.0, 4.0, 0.2, 1e-9
_UNEXPLAINED_COINS = 10_000
_ROUNDING = 1e-6
"""A use may cost a fraction of its card's price."""


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    secrets = [
        own if other == seat else _secrets(view, other, dice) for other, own in enumerate(view.secrets)
    ]
    return replace(view, secrets=tuple(secrets))


def _secrets(view: State, seat: Seat, dice: Dice) -> Secrets:
    named = tuple((cell, name) for target, cell, name in view.named if target == seat)
    clues = clues_of(
        grid_of(view), shop_of(view), view.probes[seat], view.charts[seat], view.fallen[seat], named
    )
    best = last = _Account(view, seat, clues, dice, [])
    for attempt in range(min(ATTEMPTS_MAX, GUESSES_MAX // (1 + len(best.guesses)))):
        if not best.flaws:
            break
        # A body that was wanted for a clue, and had no room, goes first and displaces those in its way.
        wanted = last.crowded_out and [last.crowded_out[_weighted([g.fit for g in last.crowded_out], dice)]]
        kept = [guess for guess in last.guesses if dice.chance(3 - attempt % 3, 4)]
        other = _Account(view, seat, clues, dice, wanted + kept)
        if other.flaws <= last.flaws or dice.chance(1, 4):
            last = other
        best = other if other.flaws < best.flaws else best
    if seat not in view.out:
        for _ in range(min(UNSEEN_TRIES_MAX, dice.below(1 + max(0, int(best.coins)) // 3))):
            best.try_unseen()
    return best.secrets()


class _Account:
    """One seat's bodies and lies, drawn to explain its record. It begins with the guesses that are `kept`."""

    def __init__(self, view: State, seat: Seat, clues: Clues, dice: Dice, kept: list[Guess]) -> None:
        self._view, self._seat, self._clues, self._dice = view, seat, clues, dice
        shop, reports = clues.shop, clues.reports
        # What was seen of a lasting ability may have been a single use, if those are for sale.
        seen = [ability for user, ability in view.shown if user == seat]
        self._lasting = [each for each in seen if each in LASTING and _cost(shop, LASTING[each]) == inf]
        used = (each if each in self._lasting else LASTING.get(each, each) for each in seen)
        self._purse = view.currency - sum(_cost(shop, each) for each in used)
        bringers = [card.price for card in shop.bodies if card.special == "false_report"]
        self._lie_cost = min(_cost(shop, "false_report"), *bringers, _UNEXPLAINED_COINS)
        self._hits, self._near = reports.hit | reports.occupied, reports.near
        self._taken = self._hidden = self._faked = self._free_lies = self._unexplained = 0
        self._copies: Counter[str] = Counter()
        self.guesses: list[Guess] = []
        self.crowded_out: list[Guess] = []
        for guess in kept:
            if self._has_room(guess):
                self._add(guess)
        self._explain()

    def _explain(self) -> None:
        clues, reports = self._clues, self._clues.reports
        for cell in cells_in(clues.falls & ~self._taken):
            self._unexplained += not self._draw(clues.fallen_at(cell))
        for cell in cells_in(self._hits):
            if self._hits >> cell & 1:
                can_fake = not (reports.occupied | clues.falls) >> cell & 1
                odds = (
                    can_fake
                    * _FAKED
                    * (
                        1
                        if self.coins >= self._lie_cost or self._free_lies > self._lies.bit_count()
                        else _TOO_DEAR
                    )
                )
                if not self._draw(clues.seen_at(cell), odds):
                    self._faked |= can_fake << cell
                    self._unexplained += not can_fake
        for cell in cells_in(self._near):
            if self._near >> cell & 1:
                self._unexplained += not self._draw(clues.near(cell))
        for _ in range(UNSEEN_TRIES_MAX):
            if self._lacks_a_body():
                self.try_unseen()
        if self._lacks_a_body():
            guesses = clues.seen_at(any_of(reports.blank, self._dice)) if reports.blank else []
            self._unexplained += not self._draw(guesses)

    def _lacks_a_body(self) -> bool:
        is_playing = self._seat not in self._view.out and self._seat not in self._view.spending
        return is_playing and not self._taken & self._clues.reports.unprobed

    @property
    def _lies(self) -> int:
        return self._hidden | self._faked & self._hits

    @property
    def coins(self) -> float:
        return self._purse - self._lie_cost * max(0, self._lies.bit_count() - self._free_lies)

    @property
    def flaws(self) -> float:
        return _UNEXPLAINED_COINS * self._unexplained + max(0, -self.coins - _ROUNDING)

    def _has_room(self, guess: Guess) -> bool:
        return not guess.way.cells & self._taken and self._copies[guess.card.name] < self._view.copies

    def _draw(self, wanted: list[Guess], odds_of_none: float = 0) -> bool:
        guesses, odds = [guess for guess in wanted if self._has_room(guess)], []
        if not guesses and odds_of_none <= _TOO_DEAR:
            self.crowded_out = wanted
        purse, lies_bought = self._purse + _ROUNDING, self._lies.bit_count() - self._free_lies
        for card, _, _, hits, near, hidden, _, prior in guesses:
            lies = lies_bought + hidden.bit_count() - (card.special == "false_report")
            cost = card.price + self._lie_cost * lies if lies > 0 else card.price
            explains = _PER_HIT ** (hits & self._hits).bit_count()
            explains *= _PER_NEAR_MISS ** (near & self._near).bit_count()
            odds.append(prior * explains * (1 if cost <= purse else _TOO_DEAR))
        drawn = _weighted([*odds, odds_of_none], self._dice) if guesses else 0
        if drawn < len(guesses):
            self._add(guesses[drawn])
        return drawn < len(guesses)

    def try_unseen(self) -> None:
        """A try stays only as often as it would have gone unseen, so fewer do as a galaxy is explored."""
        clues, dice = self._clues, self._dice
        card = clues.shop.bodies[_weighted([card.price**-0.5 for card in clues.shop.bodies], dice)]
        cell = 1 << dice.below(clues.grid.size) & clues.reports.blank
        if cell and card.price <= self.coins and (guesses := clues.guesses(card, cell)):
            guess = dice.pick(guesses)
            if (
                not (guess.hits or guess.hidden)
                and self._has_room(guess)
                and dice.below(100) < 100 * guess.fit
            ):
                self._add(guess)

    def _add(self, guess: Guess) -> None:
        card = guess.card
        self.guesses.append(guess)
        self._copies[card.name] += 1
        self._taken |= guess.way.cells
        self._hidden |= guess.hidden
        self._hits &= ~guess.hits
        self._near &= ~guess.near
        self._free_lies += card.special == "false_report"
        earned = self._view.probe_count // len(self._view.probes) // 2 if card.special == "income" else 0
        self._purse += earned - card.price

    def secrets(self) -> Secrets:
        grid, bodies = self._clues.grid, []
        for card, way, fell_at, *_ in self.guesses:
            body = body_of(grid, card, m.Place(way.turns, way.pivot, way.shift), self._taken & ~way.cells)
            bodies.append(body if fell_at is None else replace(body, fallen=True, pays_in=0))
        if self._lacks_a_body():
            # No account was found in time, and the match must still be playable.
            bodies.append(
                Body(self._clues.shop.bodies[0].name, (any_of(self._clues.reports.unprobed, self._dice),))
            )
        untold: list[Ability] = ["false_report"] * (self._free_lies - self._lies.bit_count())
        return Secrets(
            max(0, int(self.coins + _ROUNDING)),
            tuple(bodies),
            powers=(*self._lasting, *untold),
            armed=m.HideNextHit() if untold and self._dice.chance(3, 4) else None,
            lied_at=tuple(cells_in(self._lies)),
        )


def _cost(shop: Shop, ability: Ability) -> float:
    """The least that one use can have cost."""
    return min((c.price / len(c.abilities) for c in shop.powers if ability in c.abilities), default=inf)


def _weighted(odds: Sequence[float], dice: Dice) -> int:
    sums = list(accumulate(odds))
    return bisect(sums, sums[-1] * dice.below(2**30) / 2**30, hi=len(sums) - 1)
