"""Deep Scan as the kit sees it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from farside.games.deep_scan import knowledge, offers, rules, scoring, state, wording
from farside.games.deep_scan.bot import SensibleBot
from farside.games.deep_scan.events import Event
from farside.games.deep_scan.evolve import evolve
from farside.games.deep_scan.moves import Move
from farside.games.deep_scan.picture import picture
from farside.games.deep_scan.rules import Events
from farside.games.deep_scan.state import Options, State
from farside.games.deep_scan.twins import PAIRS
from farside.games.kit import Dice, Game, Prompt, Result, Seat, Table, Twins, Viewer


class DeepScan(Game[Options, State, Move, Event]):
    id = "deep-scan"
    title = "Deep Scan"
    summary = "Scan closed canisters, then race to land on the planets that hold the best of them."
    credit = "Designed by Brykovian"
    min_players = 2
    max_players = 6
    bots = MappingProxyType({"sensible": SensibleBot})
    trials = ({}, {"round_limit": 3})
    web = "web"

    def blank(self, options: Options, seats: int) -> State:
        return state.blank(options, seats)

    def start(self, table: Table[State]) -> Events:
        return rules.set_up(table)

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

    def resign(self, table: Table[State], seat: Seat) -> Events:
        return rules.resign(table, seat)

    def end_early(self, table: Table[State]) -> Events:
        yield rules.reveal(table.truth)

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
