"""Whose move it is and what they may do. Nothing here can see more than the asker's own view."""

from functools import lru_cache

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.catalogue import LASTING, SCAN_FOR, SHOP_AT_DEPTH, BodyCard, Power, Shop
from farside.games.celestial_bodies.grid import SHIFTS, Shift
from farside.games.celestial_bodies.shapes import as_bits, bits_to_mask, fits, outlines, pivots
from farside.games.celestial_bodies.state import (
    Secrets,
    State,
    blanks,
    grid_of,
    seats_in_play,
    secrets_of,
    shop_of,
    unreported,
)
from farside.games.kit import Cells, Dice, Offer, OneOf, Prompt, Seat, random_move

Offered = m.Move | Offer[m.Move]

_NO_SHIFT: tuple[Shift, ...] = ("none",)


def waiting_for(public: State) -> dict[Seat, Prompt]:
    if public.phase == "probing":
        return {public.turn: f"probe {public.probe_count + 1}"}
    return dict.fromkeys(public.spending, "spend")


def offer(view: State, seat: Seat) -> list[Offered]:
    own = view.secrets[seat]
    if own is None or view.phase == "over" or seat in view.out:
        return []
    offers: list[Offered] = []
    won = view.won[seat]
    if seat == view.turn and view.phase == "probing":
        offers += probes(view, seat)
        if won or own.powers:
            offers += _scans(view, seat, won + own.powers)
    if own.held:
        offers += placings(view, seat, shop_of(view).body(own.held.name))
        offers.append(m.PutBack())
    if own.coins:
        bought = tuple([body.name for body in own.bodies])
        held = own.held.name if own.held else None
        offers += _wares(view.shop or view.depth, view.copies, own.coins, bought, won + own.powers, held)
    if "false_report" in own.powers:
        offers += _lies(view, own)
    if seat in view.spending and own.bodies and not own.held:
        offers.append(m.FinishSpending())
    return offers


def probes(view: State, seat: Seat) -> list[Offered]:
    return [
        Offer(m.Probe, target=target, cell=Cells(blanks(record), view.width))
        for target, record in enumerate(view.probes)
        if target != seat and target not in view.out
    ]


def _scans(view: State, seat: Seat, powers: tuple[Power, ...]) -> list[Offered]:
    lines = tuple([line for line, power in SCAN_FOR.items() if power in powers])
    if not lines:
        return []
    return [
        Offer(
            m.Scan, target=target, line=OneOf(lines) if len(lines) > 1 else lines[0], cell=_cells(view, bits)
        )
        for target in seats_in_play(view)
        if target != seat and (bits := unreported(view, target))
    ]


def placings(view: State, seat: Seat, card: BodyCard) -> list[Offered]:
    grid, free = grid_of(view), _free_cells(view, seat)
    offers: list[Offered] = []
    for turns, outline in enumerate(outlines(card)):
        room = pivots(grid, outline, free)
        for shift in SHIFTS if card.special == "afterimage" else _NO_SHIFT:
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
    owned: tuple[Power, ...],
    held: str | None,
) -> tuple[Offered, ...]:
    shop = SHOP_AT_DEPTH[shop_or_depth] if isinstance(shop_or_depth, int) else shop_or_depth
    bodies = tuple(card.name for card in _affordable(shop, copies, coins, bought) if card.name != held)
    spare = 0 if held else coins - (0 if bought else held_back(shop))
    powers = tuple(
        card.power
        for card in shop.powers
        if card.price <= spare and not (card.power in LASTING and card.power in owned)
    )
    offers: list[Offered] = [Offer(m.PickUp, body=OneOf(bodies))] if bodies else []
    return (*offers, Offer(m.BuyPower, power=OneOf(powers))) if powers else tuple(offers)


def held_back(shop: Shop) -> int:
    """What a seat must keep for its first body."""
    return min(card.price for card in shop.bodies)


def _affordable(shop: Shop, copies: int, coins: int, bought: tuple[str, ...]) -> list[BodyCard]:
    return [card for card in shop.bodies if card.price <= coins and bought.count(card.name) < copies]


def placeable(view: State, seat: Seat) -> list[BodyCard]:
    """The bodies that the seat could buy, and has room for."""
    own, grid, free = secrets_of(view, seat), grid_of(view), _free_cells(view, seat)
    cards = _affordable(shop_of(view), view.copies, own.coins, tuple(body.name for body in own.bodies))
    return [card for card in cards if fits(grid, card, free)]


def _lies(view: State, own: Secrets) -> list[Offered]:
    if own.armed:
        return [m.Disarm()]
    names = tuple([card.name for card in shop_of(view).bodies])
    return [m.HideNextHit(), Offer(m.FakeNextMiss, body=OneOf(names))]


def default(view: State, seat: Seat, dice: Dice) -> m.Move:
    if view.phase == "probing":
        return random_move(probes(view, seat), dice)
    if held := secrets_of(view, seat).held:
        return random_move(placings(view, seat, shop_of(view).body(held.name)) or [m.PutBack()], dice)
    cards = placeable(view, seat)
    return m.PickUp(dice.pick(cards).name) if cards else m.FinishSpending()
