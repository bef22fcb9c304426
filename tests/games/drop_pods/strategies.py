"""Bots with one idea each, which play like `sensible` in all else. The game's page has their figures."""

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import POD_WORTH, Appraisal, stock_worth
from farside.games.drop_pods.bot import best_first
from farside.games.drop_pods.resources import cargoes
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import Bot, is_offered


class OneIdea(Bot):
    plays = "drop-pods"
    appraisal = Appraisal

    def choose(self, turn):
        worth = self.appraisal(turn.view, turn.seat)
        offered = (move for move in self.ideas(turn, worth) if is_offered(move, turn.offers))
        return next(offered, None) or next(best_first(worth, turn.dice))

    def ideas(self, turn, worth):
        """Moves that it makes whenever it can."""
        return ()


def loads(turn):
    """Every load that the bot could make now, in a random order."""
    return turn.dice.shuffled(cargoes(turn.view.shelves[turn.seat])) if turn.view.step == "load" else ()


class Decoys(OneIdea):
    """Loads the least useful cargo that it can, and so goes for rivals' pods."""

    def ideas(self, turn, worth):
        return map(m.Load, sorted(loads(turn), key=lambda cargo: stock_worth(cargo, (), worth.outlook))[:1])


class MixedDecoys(OneIdea):
    """Its decoys are of several kinds, so that they don't end the match early."""

    def ideas(self, turn, worth):
        return [m.Load(cargo) for cargo in loads(turn) if cargo in ("fff", "ffw", "ffp", "ccw", "rrw", "ccc")]


class NeverLoads(OneIdea):
    """Lives on what others send."""

    def ideas(self, turn, worth):
        return [m.SkipLoading()]


class Trader(OneIdea):
    """Buys the Trading post at the first chance, offers every trade that pays, and accepts none."""

    def ideas(self, turn, worth):
        return [m.Buy("trading_post"), m.Decline()]


class Pirate(OneIdea):
    """Loads weapons until it has both levels, buys them first, and steals whenever it can."""

    def ideas(self, turn, worth):
        yield m.Buy("weapons")
        yield from (offer for offer in turn.offers if isinstance(offer, m.Steal))
        if turn.view.systems[turn.seat].weapons < DECK["weapons"].copies:
            yield from (m.Load(cargo) for cargo in loads(turn) if cargo.count("w") == 2)


class PointsOnly(OneIdea):
    """Buys the card that scores most, and never an ability."""

    def ideas(self, turn, worth):
        if turn.view.step == "buy":
            scoring = [card for card in DECK if DECK[card].points]
            yield from map(m.Buy, sorted(scoring, key=lambda card: -DECK[card].points))
            yield m.StopBuying()


class LidsUnread(Appraisal):
    def pod(self, pod):
        return POD_WORTH


class ColourBlind(OneIdea):
    """Ignores hiding and finding out: it loads what is best for anyone, and thinks every pod alike."""

    appraisal = LidsUnread

    def ideas(self, turn, worth):
        return map(m.Load, sorted(loads(turn), key=lambda cargo: -worth.gain(cargo))[:1])


class Forgetful(OneIdea):
    """Loads as `sensible` does, but thinks every pod alike."""

    appraisal = LidsUnread
