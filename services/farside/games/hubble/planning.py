"""The moves that the expert weighs. The first is planned further ahead than the sensible bot's."""

from farside.games.hubble.bot import (
    DECISIVE,
    SensibleBot,
    Worth,
    rival_flight,
    thrifty_worth,
)
from farside.games.hubble.moves import Maintain, Move, Step
from farside.games.hubble.offers import offer
from farside.games.hubble.outlook import discoveries_needed, outlook, turns_to_plan
from farside.games.hubble.routes import routes_of
from farside.games.hubble.sliders import Sliders
from farside.games.hubble.state import State, is_team, telescope_of, with_characters
from farside.games.kit import Dice, Seat, Turn


class _Planner(SensibleBot):
    def flight_worth(self, view: State, seat: Seat) -> Worth:
        if is_team(view):
            return super().flight_worth(view, seat)
        needed = discoveries_needed(with_characters(view, seat).science, telescope_of(view, seat).privatised)
        routes = routes_of(view)
        worth = rival_flight(view, seat, outlook(routes, turns_to_plan(needed)).__getitem__)
        return lambda dot, steps: DECISIVE if needed <= 1 and dot in routes.stars else worth(dot, steps)

    def sliders_worth(self, view: State, seat: Seat, sliders: Sliders) -> float:
        return thrifty_worth(sliders)


def candidates(version: int, view: State, seat: Seat, dice: Dice) -> list[Move]:
    planner, offers = _Planner(), offer(version, view, seat)
    first = planner.choose(Turn(seat, view, offers, True, False, dice))
    assert first, "an awaited seat moves"
    others = [move for move in offers if type(move) is type(first) and move != first]
    if isinstance(first, Step):
        # A team's features count tiles too roughly to judge a route, and a search by them flies worse.
        return [first] if is_team(view) else [first, *others]
    works = [move for move in others if isinstance(move, Maintain)]
    return [first, *sorted(works, key=lambda move: -planner.work_worth(view, seat, move))[:1]]
