"""Rivals for `sensible`, each with one idea. They play as it does wherever their idea is silent.

farside simulate celestial-bodies --preset ranked --rotate --bots THIS_FILE:Hoarder,sensible
"""

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies import offers
from farside.games.celestial_bodies.bot import SensibleBot
from farside.games.kit import random_move


class Scanner(SensibleBot):
    """One cheap body, and the rest on scans, which it uses at once."""

    def needs_a_body(self, view, seat):
        return not view.secrets[seat].bodies

    def merit(self, card, is_first):
        return -card.price

    def is_time_to_scan(self, rivals):
        return True


class Giant(SensibleBot):
    """Spends everything at the start, on the largest bodies."""

    def needs_a_body(self, view, seat):
        return True

    def merit(self, card, is_first):
        return len(card.shape)


class Swarm(Giant):
    """Spends everything at the start, on as many bodies as it can."""

    def merit(self, card, is_first):
        return -card.price


class Hoarder(SensibleBot):
    """Buys no power, and keeps every coin for one more cheap body at the last moment."""

    def merit(self, card, is_first):
        return -card.price

    def purchases(self, view, seat):
        return []


class Liar(SensibleBot):
    """Buys false reports, and no other power."""

    def purchases(self, view, seat):
        own = view.secrets[seat]
        return [m.BuyPower("false_report")] if own.coins >= 6 and "false_report" not in own.powers else []


class Hermit(SensibleBot):
    """Always hides in the best nook, where fewest cells could give a near miss."""

    hiding_places = 12


class Ferret(SensibleBot):
    """Looks in the nooks first, once a rival has lost a body and must have placed others."""

    nook_odds = (1, 1)


class Blind(SensibleBot):
    """Ignores finding out: it never scans, and probes at random."""

    def is_time_to_scan(self, rivals):
        return False

    def probes(self, view, seat, dice):
        return [random_move(offers.launches(view, seat), dice)]


class Careless(SensibleBot):
    """Ignores hiding: it puts the same bodies anywhere, all at the start, and tells no lie."""

    def placings(self, view, seat, card, dice):
        return [random_move(offers.placings(view, seat, card), dice)]

    def needs_a_body(self, view, seat):
        return len(view.secrets[seat].bodies) < 4

    def lies(self, view, seat):
        return []
