"""Hubble as the kit sees it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from farside.games.hubble import knowledge, offers, opening, rules, scoring, state, wording
from farside.games.hubble.bot import SensibleBot
from farside.games.hubble.events import Ended, Event
from farside.games.hubble.evolve import evolve
from farside.games.hubble.moves import Move
from farside.games.hubble.picture import picture
from farside.games.hubble.state import Options, State
from farside.games.hubble.turn import Events
from farside.games.hubble.twins import PAIRS
from farside.games.kit import Dice, Game, Prompt, Result, Seat, Table, Twins, Viewer, public


class Hubble(Game[Options, State, Move, Event]):
    id = "hubble"
    title = "Hubble"
    summary = "Fly the space telescope to its famous targets, and keep it healthy and funded on the way."
    credit = "From a team's rule book that doesn't name its designers"
    web = "web"
    min_players = 1
    max_players = 6
    bots = MappingProxyType({"sensible": SensibleBot})
    trials = (
        {},
        {"mode": "competitive"},
        {"layout": "###/#@#/.#", "round_limit": 2},
        {"mode": "competitive", "hexes": 19, "privatise": False},
        {"mode": "competitive", "layout": "@###", "round_limit": 2},
    )

    def blank(self, options: Options, seats: int) -> State:
        return state.blank(options, seats)

    def is_cooperative(self, options: Options) -> bool:
        return options.mode == "cooperative"

    def start(self, table: Table[State]) -> Events:
        return opening.set_up(table)

    def evolve(self, state: State, event: Event) -> State:
        return evolve(state, event)

    def offer(self, view: State, seat: Seat) -> Sequence[Move]:
        return offers.offer(view, seat)

    def decide(self, table: Table[State], seat: Seat, move: Move) -> Events:
        return rules.decide(table, seat, move)

    def waiting_for(self, public: State) -> Mapping[Seat, Prompt]:
        return offers.waiting_for(public)

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        return offers.default(view, seat, dice)

    def why_not(self, view: State, seat: Seat, move: Move) -> str | None:
        return offers.why_not(view, seat, move)

    def resign(self, table: Table[State], seat: Seat) -> Events:
        return rules.resign(table, seat)

    def end_early(self, table: Table[State]) -> Events:
        yield public(Ended("stopped"))

    def is_over(self, truth: State) -> bool:
        return truth.phase == "over"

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

    def picture(self, view: State, viewer: Viewer) -> str:
        return picture(view, viewer)
