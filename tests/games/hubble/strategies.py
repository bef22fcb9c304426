"""Rivals of one idea, for `farside simulate --bots FILE.py:Class,sensible --rotate`."""

from farside.games.hubble.bot import DECISIVE, SensibleBot, rival_flight
from farside.games.hubble.routes import routes_of


class TakesAnyStar(SensibleBot):
    """It stops on a star if it can, with no thought for the next roll."""

    def flight_worth(self, view, seat):
        return rival_flight(view, seat, lambda dot: 0)


class TurnsTiles(SensibleBot):
    """Unless it can stop on a star, it heads for the nearest face-down tile."""

    def flight_worth(self, view, seat):
        distances = routes_of(view).to_face_down
        return rival_flight(view, seat, lambda dot: -distances[dot] / 100)


class AlwaysHolds(SensibleBot):
    work = "hold"

    def work_worth(self, view, seat, move):
        return super().work_worth(view, seat, move) + DECISIVE / 2 * (move.work == self.work)


class AlwaysRepairs(AlwaysHolds):
    work = "repair"


class NeverMaintains(SensibleBot):
    def work_worth(self, view, seat, move):
        return move.work == "nothing"


class NeverExplores(SensibleBot):
    """It finds nothing out: it turns a tile only when it has no other way."""

    def flight_worth(self, view, seat):
        routes = routes_of(view)
        return rival_flight(view, seat, lambda dot: routes.chance(dot) if dot in routes.paths else -2)


class ShowsItsCharacter(SensibleBot):
    """It hides nothing: it plays its character at once."""

    def wants_character(self, view, seat):
        return True


class IgnoresSecrets(NeverExplores, ShowsItsCharacter):
    pass
