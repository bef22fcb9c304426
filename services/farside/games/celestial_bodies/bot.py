"""The sensible bot: a few bodies, placed as late as it dares, scans with the rest, and leads followed."""

from collections.abc import Iterator

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies import offers
from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.hunting import best_scan, narrowed, nooks, prospects
from farside.games.celestial_bodies.masks import any_of, blank_in, steps_of
from farside.games.celestial_bodies.powers import ABILITIES, SCAN_FOR, SPOILS, Ability
from farside.games.celestial_bodies.shapes import as_bits, covered, outlines
from farside.games.celestial_bodies.state import (
    State,
    cells_left,
    grid_of,
    is_seen_with,
    rivals_of,
    secrets_of,
    shop_of,
)
from farside.games.kit import Bot, Dice, Seat, Turn, random_move

_RESERVE_BODIES = 3
_HIDING_TRIES = 12
_CELLS_A_COIN = 1.2
"""A scan is bought if it charts at least this many for its price."""
_COINS_WORTH: dict[Ability, float] = {
    "double_probe": 30,
    "second_probe": 0.8,
    "false_report": 1.5,
    "bounty": 3,
    "salvage": 3,
}


class SensibleBot(Bot[State, m.Move]):
    """Each step gives its good moves, the best first."""

    hiding_places = 2
    """It takes the best hidden of so many places. The best of all is where a rival would look first."""
    nook_odds = (1, 4)
    """How often it looks in such a place itself, once a rival has lost a body and must have placed others."""

    def choose(self, turn: Turn[State, m.Move]) -> m.Move | None:
        return next(self.moves(turn.view, turn.seat, turn.dice)) if turn.awaited else None

    def moves(self, view: State, seat: Seat, dice: Dice) -> Iterator[m.Move]:
        own, is_turn = secrets_of(view, seat), view.phase == "probing" and view.turn == seat
        if own.held:
            placings = self.placings(view, seat, shop_of(view).body(own.held.name), dice)
            yield from placings if placings else (m.PutBack(),)
            return
        if own.coins and self.needs_a_body(view, seat):
            cards = sorted(offers.placeable(view, seat), key=lambda card: -self.merit(card, not own.bodies))
            yield from (m.PickUp(card.name) for card in cards[:2])
        if own.coins and is_turn:
            yield from self.purchases(view, seat)
        if "false_report" in own.powers and not own.armed:
            yield from self.lies(view, seat)
        if is_turn:
            yield from self.scans(view, seat, dice)
            yield from self.probes(view, seat, dice)
        elif seat in view.spending and own.bodies:
            yield m.FinishSpending()

    def needs_a_body(self, view: State, seat: Seat) -> bool:
        """Not while one body would outlast a round of hits, or two are still to be found."""
        probes = sum(1 + is_seen_with(view, rival, "double_probe") for rival in rivals_of(view, seat))
        unfound = 0
        for body in secrets_of(view, seat).bodies:
            left = cells_left(view, seat, body)
            if left > probes:
                return False
            unfound += left == len(body.cells)
        return unfound < 2

    def merit(self, card: BodyCard, is_first: bool) -> float:
        """Hard to find, cheap, and no prize for whoever takes it. A first body must give some warning."""
        deceives = card.special in ("afterimage", "false_report")
        prize = ABILITIES[card.special].worth if card.special in SPOILS else 0
        warns = is_first and len(card.shape) > 2
        return 2 * deceives + 4 * warns + (card.near is None) - prize / 2 - card.price

    def placings(self, view: State, seat: Seat, card: BodyCard, dice: Dice) -> list[m.Place]:
        """Away from where rivals are looking, and with few cells around it that could give a near miss."""
        leads, blank, around = prospects(view, seat), blank_in(view, seat), steps_of(grid_of(view)).around
        taken = as_bits(cell for body in secrets_of(view, seat).bodies for cell in body.cells)
        watched = leads.beside_a_hit | leads.by_a_near_miss | around(taken)
        images = sampled_places(view, seat, card, dice, _HIDING_TRIES)
        safe = sorted(images, key=lambda move: (move.shift == "none", (images[move] & watched).bit_count()))
        few = safe[: self.hiding_places]
        return sorted(few, key=lambda move: (around(images[move]) & blank).bit_count()) + safe[len(few) :]

    def purchases(self, view: State, seat: Seat) -> list[m.BuyPower]:
        own, rivals = secrets_of(view, seat), rivals_of(view, seat)
        spare = own.coins - offers.held_back(shop_of(view)) * max(0, 1 + _RESERVE_BODIES - len(own.bodies))
        cards = [card for card in offers.buyable(view, seat) if card.price <= spare] if spare > 0 else []
        if not cards:
            return []
        worth, held = dict(_COINS_WORTH), view.won[seat] + own.powers
        if "double_probe" in held:
            del worth["double_probe"], worth["second_probe"]
        if len(rivals) > 1 and "false_report" not in held and _can_hide(view, seat):
            # Rivals who have lost the trail turn on each other.
            worth["false_report"] = ABILITIES["false_report"].worth
        if self.is_time_to_scan(rivals) and set(held).isdisjoint(SCAN_FOR.values()):
            for line, scan in SCAN_FOR.items():
                cells, _ = best_scan(grid_of(view), line, blank_in(view, rivals[0]))
                worth[scan] = max(worth.get(scan, 0), cells / _CELLS_A_COIN)
        value = {
            card.power: sum(worth.get(each, 0) for each in card.abilities) / card.price for card in cards
        }
        return [
            m.BuyPower(name) for name in sorted(value, key=lambda name: -value[name])[:2] if value[name] >= 1
        ]

    def lies(self, view: State, seat: Seat) -> list[m.Lie]:
        fake = m.FakeNextMiss(max(shop_of(view).bodies, key=lambda card: len(card.shape)).name)
        return [m.HideNextHit(), fake] if _can_hide(view, seat) else [fake]

    def is_time_to_scan(self, rivals: list[Seat]) -> bool:
        """A chart helps everyone who sees it, so scans are kept for the last rival."""
        return len(rivals) == 1

    def scans(self, view: State, seat: Seat, dice: Dice) -> list[m.Scan]:
        held = view.won[seat] + secrets_of(view, seat).powers
        if not held or not self.is_time_to_scan(rivals := rivals_of(view, seat)):
            return []
        aims = [
            (*best_scan(grid_of(view), line, blank_in(view, rival)), rival, line)
            for line, scan in SCAN_FOR.items()
            if scan in held
            for rival in rivals
        ]
        aims.sort(key=lambda aim: -aim[0])
        return [m.Scan(rival, line, any_of(cells, dice)) for count, cells, rival, line in aims[:2] if count]

    def probes(self, view: State, seat: Seat, dice: Dice) -> Iterator[m.Probe]:
        """The best lead in any galaxy, and among equals the galaxy that is least explored."""
        rivals = sorted(dice.shuffled(rivals_of(view, seat)), key=lambda r: -blank_in(view, r).bit_count())
        for equals in zip(*[prospects(view, rival) for rival in rivals], strict=True):
            for rival, cells in zip(rivals, equals, strict=True):
                if cells:
                    yield m.Probe(rival, any_of(self.aim(view, rival, cells, dice), dice))

    def aim(self, view: State, rival: Seat, cells: int, dice: Dice) -> int:
        seeks_a_nook = view.fallen[rival] and dice.chance(*self.nook_odds)
        return (nooks if seeks_a_nook else narrowed)(view, rival, cells)


def sampled_places(view: State, seat: Seat, card: BodyCard, dice: Dice, tries: int) -> dict[m.Place, int]:
    """Each with the cells where the body would appear to be."""
    grid, places = grid_of(view), offers.placings(view, seat, card)
    tried = [random_move(places, dice) for _ in range(tries if places else 0)]
    return {
        move: as_bits(covered(grid, outlines(card)[move.turns].cells, move.cell, move.shift))
        for move in tried
        if isinstance(move, m.Place)
    }


def _can_hide(view: State, seat: Seat) -> bool:
    """A hit can be hidden only on a body that it doesn't fell."""
    return any(cells_left(view, seat, body) > 1 for body in secrets_of(view, seat).bodies)


class NoviceBot(SensibleBot):
    """Builds its whole galaxy before the first probe, and puts each body anywhere."""

    def needs_a_body(self, view: State, seat: Seat) -> bool:
        is_building = view.phase == "spending" and len(secrets_of(view, seat).bodies) <= _RESERVE_BODIES
        return is_building or super().needs_a_body(view, seat)

    def placings(self, view: State, seat: Seat, card: BodyCard, dice: Dice) -> list[m.Place]:
        return list(sampled_places(view, seat, card, dice, 1))
