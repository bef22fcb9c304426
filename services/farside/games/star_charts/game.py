"""Star Charts as the kit sees it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from farside.games.kit import Dice, Game, Offer, Prompt, Result, Seat, Table, Twins, Viewer, public
from farside.games.star_charts import knowledge, offers, refusals, rules, scoring, state, wording
from farside.games.star_charts.bot import SensibleBot
from farside.games.star_charts.events import Ended, Event, Events
from farside.games.star_charts.evolve import CHANGES
from farside.games.star_charts.moves import Move
from farside.games.star_charts.picture import picture
from farside.games.star_charts.state import Options, State
from farside.games.star_charts.twins import PAIRS


class StarCharts(Game[Options, State, Move, Event]):
    id = "star-charts"
    title = "Star Charts"
    summary = (
        "Explore deep space for planets and wrecks. A hex that a rival has charted can still surprise you."
    )
    credit = "Second-marker variant by David Waldorf"
    min_players = 2
    max_players = 4
    web = "web"
    bots = MappingProxyType({"sensible": SensibleBot})
    trials = (
        {},
        {"charts": "private", "replicators": True},
        {"radius": 2, "rounds": 8, "replicators": True},
        {"charts": "shared", "radius": 4, "rounds": 3, "warp_points": False, "doomsday": False},
    )

    def blank(self, options: Options, seats: int) -> State:
        return state.blank(options, seats)

    def start(self, table: Table[State]) -> Events:
        return rules.set_up(table)

    def evolve(self, state: State, event: Event) -> State:
        return CHANGES[type(event)](state, event)

    def offer(self, view: State, seat: Seat) -> offers.Offers:
        return offers.offer(view, seat)

    def why_not(self, view: State, seat: Seat, move: Move) -> str | None:
        return refusals.why_not(view, seat, move)

    def decide(self, table: Table[State], seat: Seat, move: Move) -> Events:
        return rules.decide(table, seat, move)

    def waiting_for(self, public: State) -> Mapping[Seat, Prompt]:
        return offers.waiting_for(public)

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        return offers.default(view)

    def resign(self, table: Table[State], seat: Seat) -> Events:
        return rules.resign(table, seat)

    def end_early(self, table: Table[State]) -> Events:
        yield public(Ended())

    def is_over(self, truth: State) -> bool:
        return truth.over

    def standing(self, truth: State) -> Result:
        return scoring.standing(truth)

    def knows(self, truth: State, viewer: Viewer) -> object:
        return knowledge.knows(truth, viewer)

    def twins(self) -> Sequence[Twins]:
        return PAIRS

    def sentence(self, event: Event) -> str | None:
        return wording.sentence(event)

    def label(self, view: State, move: Move) -> str:
        return wording.label(view, move)

    def caption(self, view: State, offer: Offer[Move]) -> str:
        return wording.caption(view, offer)

    def picture(self, view: State, viewer: Viewer) -> str:
        return picture(view, viewer)
