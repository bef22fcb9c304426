"""Drop Pods as the kit sees it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from farside.games.drop_pods import knowledge, offers, rounds, rules, scoring, state, wording
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.events import Ended, Event
from farside.games.drop_pods.evolve import CHANGES
from farside.games.drop_pods.moves import Move
from farside.games.drop_pods.picture import picture
from farside.games.drop_pods.rounds import Events
from farside.games.drop_pods.state import Options, State
from farside.games.drop_pods.twins import PAIRS
from farside.games.kit import Dice, Game, Prompt, Result, Seat, Table, Twins, Viewer, public


class DropPods(Game[Options, State, Move, Event]):
    id = "drop-pods"
    title = "Drop Pods"
    summary = "Load supply pods in secret, then race to tow them home from wherever the warp gate drops them."
    credit = "Designed by jpwoo"
    min_players = 2
    max_players = 6
    web = "web"
    bots = MappingProxyType({"sensible": SensibleBot})
    trials = ({}, {"radius": 4, "speed": 6, "supply": 0}, {"radius": 6, "speed": 1, "round_limit": 3})

    def blank(self, options: Options, seats: int) -> State:
        return state.blank(options, seats)

    def start(self, table: Table[State]) -> Events:
        return rounds.set_up(table)

    def evolve(self, state: State, event: Event) -> State:
        return CHANGES[type(event)](state, event)

    def offer(self, view: State, seat: Seat) -> offers.Offers:
        return offers.offer(view, seat)

    def decide(self, table: Table[State], seat: Seat, move: Move) -> Events:
        return rules.decide(table, seat, move)

    def waiting_for(self, public: State) -> Mapping[Seat, Prompt]:
        return offers.waiting_for(public)

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        return offers.default(view, seat, dice)

    def resign(self, table: Table[State], seat: Seat) -> Events:
        return rules.resign(table, seat)

    def end_early(self, table: Table[State]) -> Events:
        yield public(Ended("early"))

    def is_over(self, truth: State) -> bool:
        return truth.step == "over"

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
