"""The moves that the expert weighs. The first is planned further ahead than the sensible bot's."""

from farside.games.hubble.bot import DECISIVE, SensibleBot, Worth, cards_to_come, lead_of, thrifty_worth
from farside.games.hubble.lattice import Dot
from farside.games.hubble.moves import Maintain, Move, PlayCharacter, Step, Vote
from farside.games.hubble.offers import offer
from farside.games.hubble.outlook import discoveries_needed, stop_worths, turns_to_plan
from farside.games.hubble.pieces import DECKS
from farside.games.hubble.sliders import Sliders, after_card, after_maintenance, can_pay
from farside.games.hubble.state import State, failing, is_team, telescope_of, with_characters
from farside.games.hubble.upkeep import Forecast, safest_upkeep
from farside.games.kit import Dice, Seat, Turn, replace

_SAFE_HEALTH, _SAFE_FUNDS = 30, 20
"""Above both, saving funds is best whatever is drawn next."""
_TURN_AFTER_NEXT = Forecast(DECKS["event"], DECKS["discovery"], None)
"""From whole decks, so that every match shares the work. Looking further won no more matches."""


class Planner(SensibleBot):
    """As a rival it plans its flight and its maintenance. In a team it only saves funds, as a rival does."""

    def choose(self, turn: Turn[State, Move]) -> Move | None:
        view, seat, usual = turn.view, turn.seat, super().choose(turn)
        if isinstance(usual, Vote):
            # No way looks better than another, and teammates' hints should agree.
            return Vote(view.ways[0])
        if is_team(view) or view.phase != "maintaining" or seat != view.turn:
            return usual
        telescope, held = view.telescopes[seat], None if view.played[seat] else view.characters[seat]
        is_safe = telescope.sliders.health > _SAFE_HEALTH and telescope.sliders.funds > _SAFE_FUNDS
        if is_safe or (isinstance(usual, PlayCharacter) and held and held.science):
            return usual
        return safest_upkeep(telescope, held, self.forecast(view, seat)) or usual

    def flight_worth(self, view: State, seat: Seat) -> Worth:
        if is_team(view):
            return super().flight_worth(view, seat)
        routes = self.routes(view)
        worths = stop_worths(routes, self.turns(view, seat))
        is_closing, star_wins = view.hexes - len(view.turned) == 1, self.needed(view, seat) <= 1

        def worth(dot: Dot, steps: int) -> float:
            if is_closing and dot in routes.entries:
                return DECISIVE if lead_of(view, seat) > 0 else -DECISIVE
            return DECISIVE if star_wins and dot in routes.stars else worths[dot, steps]

        return worth

    def sliders_worth(self, view: State, seat: Seat, sliders: Sliders) -> float:
        return thrifty_worth(sliders)

    def wants_character(self, view: State, seat: Seat) -> bool:
        telescope, card = telescope_of(view, seat), view.characters[seat]
        if card and is_team(view) and view.phase == "maintaining" and "health" in failing(telescope):
            # In the rescue it would be too late to pay for a repair.
            funded = after_card(telescope.sliders, card, privatised=telescope.privatised)
            if can_pay(funded, "repair") and not can_pay(telescope.sliders, "repair"):
                return True
        return super().wants_character(view, seat)

    def needed(self, view: State, seat: Seat) -> float:
        return discoveries_needed(with_characters(view, seat).science, telescope_of(view, seat).privatised)

    def turns(self, view: State, seat: Seat) -> int:
        return turns_to_plan(self.needed(view, seat))

    def forecast(self, view: State, seat: Seat) -> Forecast:
        return Forecast(cards_to_come(view, "event"), cards_to_come(view, "discovery"), _TURN_AFTER_NEXT)


def candidates(version: int, view: State, seat: Seat, dice: Dice) -> list[Move]:
    planner, offers = Planner(), offer(version, view, seat)
    first = planner.choose(Turn(seat, view, offers, True, False, dice))
    assert first, "an awaited seat moves"
    others = [move for move in offers if type(move) is type(first) and move != first]
    if isinstance(first, Step):
        # A team's features count tiles too roughly to judge a route, and a search by them flies worse.
        return [first] if is_team(view) else [first, *others]
    works = [move for move in others if isinstance(move, Maintain)]
    if is_team(view):
        # A playout counts on teammates for a rescue, which real ones may not give.
        works = [move for move in works if not _needs_a_rescue(view, seat, move)]
    return [first, *sorted(works, key=lambda move: -planner.work_worth(view, seat, move))[:1]]


def _needs_a_rescue(view: State, seat: Seat, move: Maintain) -> bool:
    telescope = telescope_of(view, seat)
    return bool(failing(replace(telescope, sliders=after_maintenance(telescope.sliders, move.work))))
