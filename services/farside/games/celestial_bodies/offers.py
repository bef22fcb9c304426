"""Whose move it is and what they may do. Nothing here can see more than the asker's own view."""

from collections.abc import Iterator
from functools import lru_cache

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.catalogue import SHOP_AT_DEPTH, BodyCard, Shop
from farside.games.celestial_bodies.grid import Line
from farside.games.celestial_bodies.powers import LASTING, SCAN_FOR, Ability, PowerCard
from farside.games.celestial_bodies.shapes import as_bits, bits_to_mask, fits, outlines, pivots, shifts_of
from farside.games.celestial_bodies.state import (
    State,
    blanks,
    grid_of,
    secrets_of,
    shop_of,
    unreported,
)
from farside.games.kit import Cells, Dice, Offer, OneOf, Prompt, Seat, random_move

Offered = m.Move | Offer[m.Move]

SPENDING_MOVES = 12


def waiting_for(public: State) -> dict[Seat, Prompt]:
    if public.phase == "probing":
        return {public.turn: f"probe {public.probe_count + 1}"}
    return dict.fromkeys(public.spending, "spend")


def moves_in_prompt(version: int, public: State) -> int:
    """Everyone gets the same time to shop: a clock that a purchase wound up would show the purchase."""
    return SPENDING_MOVES if public.phase == "spending" and version >= 2 else 1


def offer(version: int, view: State, seat: Seat) -> list[Offered]:
    own = view.secrets[seat]
    if own is None or view.phase == "over" or seat in view.out:
        return []
    powers = view.won[seat] + own.powers
    offers = launches(view, seat, powers) if seat == view.turn and view.phase == "probing" else []
    if own.held:
        offers += placings(view, seat, shop_of(view).body(own.held.name))
        offers.append(m.PutBack())
    if own.coins:
        bought = tuple([body.name for body in own.bodies])
        held = own.held.name if own.held else None
        offers += _wares(view.shop or view.depth, view.copies, own.coins, bought, own.cards, powers, held)
    if "false_report" in powers:
        offers += (m.Disarm(),) if own.armed else _lies(view.shop or view.depth)
    if seat in view.spending and not own.held:
        if version >= 2 and own.coins and any(placeable(view, seat)):
            offers.append(m.SampleGalaxy())
        if own.bodies:
            offers.append(m.FinishSpending())
    return offers


def launches(view: State, seat: Seat, powers: tuple[Ability, ...] = ()) -> list[Offered]:
    """A probe at each rival, and then the scans that these powers allow."""
    probes: list[Offered] = []
    scans: list[Offered] = []
    lines = _lines(powers) if powers else None
    for target, record in enumerate(view.probes):
        if target == seat or target in view.out:
            continue
        cells = Cells(blanks(record), view.width)
        probes.append(Offer(m.Probe, target=target, cell=cells))
        if lines:
            cells = _cells(view, unreported(view, target)) if view.charts[target] else cells
            if "1" in cells.mask:
                scans.append(Offer(m.Scan, target=target, line=lines, cell=cells))
    return probes + scans


@lru_cache(maxsize=1024)
def _lines(powers: tuple[Ability, ...]) -> Line | OneOf | None:
    lines = tuple(line for line, power in SCAN_FOR.items() if power in powers)
    return OneOf(lines) if len(lines) > 1 else next(iter(lines), None)


def placings(view: State, seat: Seat, card: BodyCard) -> list[Offered]:
    grid, free = grid_of(view), _free_cells(view, seat)
    offers: list[Offered] = []
    for turns, outline in enumerate(outlines(card)):
        room = pivots(grid, outline, free)
        for shift in shifts_of(card):
            bits = room if shift == "none" else room & pivots(grid, outline, unreported(view, seat), shift)
            if bits:
                offers.append(Offer(m.Place, turns=turns, shift=shift, cell=_cells(view, bits)))
    return offers


def _free_cells(view: State, seat: Seat) -> int:
    taken = as_bits(cell for body in secrets_of(view, seat).bodies for cell in body.cells)
    return unreported(view, seat) & ~taken


def _cells(view: State, bits: int) -> Cells:
    return Cells(bits_to_mask(bits, len(view.probes[0])), view.width)


# A seat with coins is offered the shop in every frame, and it seldom changes.
@lru_cache(maxsize=4096)
def _wares(
    shop_or_depth: Shop | int,
    copies: int,
    coins: int,
    bought: tuple[str, ...],
    cards: tuple[str, ...],
    owned: tuple[Ability, ...],
    held: str | None,
) -> tuple[Offered, ...]:
    shop = _shop(shop_or_depth)
    bodies = tuple(card.name for card in _affordable(shop, copies, coins, bought) if card.name != held)
    spare = 0 if held else coins - (0 if bought else held_back(shop))
    powers = tuple(card.power for card in _buyable(shop, copies, spare, cards, owned))
    offers: list[Offered] = [Offer(m.PickUp, body=OneOf(bodies))] if bodies else []
    return (*offers, Offer(m.BuyPower, power=OneOf(powers))) if powers else tuple(offers)


def buyable(view: State, seat: Seat) -> list[PowerCard]:
    """The powers that a seat with a body, and nothing in hand, could buy."""
    own = secrets_of(view, seat)
    return _buyable(shop_of(view), view.copies, own.coins, own.cards, view.won[seat] + own.powers)


def _buyable(
    shop: Shop, copies: int, coins: int, cards: tuple[str, ...], owned: tuple[Ability, ...]
) -> list[PowerCard]:
    return [
        card
        for card in shop.powers
        if card.price <= coins and cards.count(card.power) < copies and adds_to(card, owned)
    ]


def adds_to(card: PowerCard, owned: tuple[Ability, ...]) -> bool:
    return any(effect.does not in LASTING or effect.does not in owned for effect in card.effects)


def held_back(shop: Shop) -> int:
    """What a seat must keep for its first body."""
    return min(card.price for card in shop.bodies)


def _affordable(shop: Shop, copies: int, coins: int, bought: tuple[str, ...]) -> list[BodyCard]:
    return [card for card in shop.bodies if card.price <= coins and bought.count(card.name) < copies]


def placeable(view: State, seat: Seat) -> Iterator[BodyCard]:
    """The bodies that the seat could buy, and has room for."""
    own, grid, free = secrets_of(view, seat), grid_of(view), _free_cells(view, seat)
    cards = _affordable(shop_of(view), view.copies, own.coins, tuple(body.name for body in own.bodies))
    return (card for card in cards if fits(grid, card, free))


@lru_cache(maxsize=64)
def _lies(shop_or_depth: Shop | int) -> tuple[Offered, ...]:
    names = tuple(card.name for card in _shop(shop_or_depth).bodies)
    return m.HideNextHit(), Offer(m.FakeNextMiss, body=OneOf(names))


def _shop(shop_or_depth: Shop | int) -> Shop:
    """A standard shop goes by its depth in the caches' keys, which is far cheaper to hash."""
    return SHOP_AT_DEPTH[shop_or_depth] if isinstance(shop_or_depth, int) else shop_or_depth


def default(version: int, view: State, seat: Seat, dice: Dice) -> m.Move:
    if view.phase == "probing":
        return random_move(launches(view, seat), dice)
    own = secrets_of(view, seat)
    if version >= 2:
        # Whoever has begun a galaxy keeps their coins, which can be spent later.
        return m.PutBack() if own.held else m.FinishSpending() if own.bodies else m.SampleGalaxy()
    if held := own.held:
        return random_move(placings(view, seat, shop_of(view).body(held.name)) or [m.PutBack()], dice)
    cards = list(placeable(view, seat))
    return m.PickUp(dice.pick(cards).name) if cards else m.FinishSpending()
