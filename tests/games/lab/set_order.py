"""A faulty game in a module of its own, which the check's other processes can import quickly."""

from tests.support.toy_games import Auction, Bid


class SetOrder(Auction):
    def offer(self, view, seat):
        words = list({"ore", "ice", "gas", "tin", "salt", "dust"})
        return [] if view.has_bid[seat] else [Bid(len(word) + ord(word[0])) for word in words]

    def default(self, view, seat, dice):
        return self.offer(view, seat)[0]
