"""The sensible bot: small bodies and a reserve, every scan and lie used, and probes that follow leads."""

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.hunting import promise
from farside.games.celestial_bodies.offers import placeable
from farside.games.celestial_bodies.powers import SPOILS
from farside.games.celestial_bodies.state import BLANK, State, grid_of, seats_in_play, secrets_of, unreported
from farside.games.kit import Bot, Offer, Turn, random_move, whole_moves

_RESERVE_COINS = 2
_LAST_STAND_CELLS = 2

MyTurn = Turn[State, m.Move]


class SensibleBot(Bot[State, m.Move]):
    def choose(self, turn: MyTurn) -> m.Move | None:
        if not turn.awaited:
            return None
        if secrets_of(turn.view, turn.seat).held:
            return random_move(_offers_of(turn, m.Place) or [m.PutBack()], turn.dice)
        if card := _next_body(turn):
            return m.PickUp(card.name)
        if m.HideNextHit() in turn.offers:
            return m.HideNextHit()
        if turn.view.phase == "spending":
            return m.FinishSpending()
        return _best_scan(turn) or _best_probe(turn)


def _offers_of(turn: MyTurn, kind: type[m.Move]) -> list[Offer[m.Move]]:
    return [offer for offer in turn.offers if isinstance(offer, Offer) and offer.move is kind]


def _next_body(turn: MyTurn) -> BodyCard | None:
    """The reserve is for when the galaxy is nearly lost: the rival must then search it again."""
    view, own = turn.view, secrets_of(turn.view, turn.seat)
    left = sum(view.probes[turn.seat][cell] == BLANK for body in own.bodies for cell in body.cells)
    if own.bodies and view.phase == "spending":
        budget = own.coins - _RESERVE_COINS
    else:
        budget = own.coins if left <= _LAST_STAND_CELLS else 0
    cards = [card for card in placeable(view, turn.seat) if card.price <= budget] if budget > 0 else []
    return max(cards, key=lambda card: _merit(card) + turn.dice.below(100) / 50, default=None)


def _merit(card: BodyCard) -> float:
    """Hard to find, cheap, and no prize for whoever takes it."""
    deceives = card.special in ("afterimage", "false_report")
    prize = 3 if card.special == "double_probe" else card.special in SPOILS
    return 1.5 * deceives + (card.near is None) - prize - card.price / 5


def _best_scan(turn: MyTurn) -> m.Scan | None:
    scans = [move for move in whole_moves(_offers_of(turn, m.Scan)) if isinstance(move, m.Scan)]
    if not scans:
        return None
    grid, (target, line) = grid_of(turn.view), (scans[0].target, scans[0].line)
    open_cells = unreported(turn.view, target)
    choices = turn.dice.shuffled(scan for scan in scans if (scan.target, scan.line) == (target, line))
    return max(choices, key=lambda scan: sum(open_cells >> cell & 1 for cell in grid.line(line, scan.cell)))


def _best_probe(turn: MyTurn) -> m.Probe:
    worth = {
        (target, cell): value
        for target in seats_in_play(turn.view)
        if target != turn.seat
        for cell, value in promise(turn.view, target).items()
    }
    best = max(worth.values())
    return m.Probe(*turn.dice.pick([aim for aim, value in worth.items() if value >= best - 1e-6]))
