"""Deep Scan as the kit sees it."""

from collections.abc import Sequence

from farside.games.deep_scan import knowledge, offers, refusals, rules, scoring, state, wording
from farside.games.deep_scan.bot import SensibleBot
from farside.games.deep_scan.events import Event
from farside.games.deep_scan.evolve import evolve
from farside.games.deep_scan.features import features
from farside.games.deep_scan.imagining import imagine
from farside.games.deep_scan.moves import Move
from farside.games.deep_scan.picture import picture
from farside.games.deep_scan.planner import ExpertBot, candidates
from farside.games.deep_scan.rules import Events
from farside.games.deep_scan.secrecy import SECRECY
from farside.games.deep_scan.state import Options, State
from farside.games.deep_scan.tutorial import TUTORIAL
from farside.games.deep_scan.twins import PAIRS
from farside.games.kit import Game, Preset, Table, Twins, bind


class DeepScan(Game[Options, State, Move, Event]):
    id = "deep-scan"
    title = "Deep Scan"
    summary = "Scan closed canisters, then race to land on the planets that hold the best of them."
    credit = "Designed by Brykovian"
    min_players = 2
    max_players = 6
    versions = rules.VERSIONS
    bots = {"sensible": SensibleBot, "expert": ExpertBot}
    presets = {
        "ranked": Preset(
            "Ranked",
            "Scans also draw cards, a deep scan opens both canisters, and a shared pair is picked from "
            "without a look. Later seats are dealt more cards.",
            {"survey": True, "staggered_hands": True},
        ),
        "quick": Preset(
            "Quick", "It ends after 10 rounds, so land on what you can.", {"round_limit": 10}, variant=True
        ),
    }
    trials = ({}, {"round_limit": 3}, {"survey": True, "staggered_hands": True, "round_limit": 20})
    expert_turns = 3
    expert_steps = 1600
    web = "web"
    tutorial = TUTORIAL
    secrecy = SECRECY

    blank = bind(state.blank)
    start = bind(rules.set_up)
    evolve = evolve
    offer = bind(offers.offer)
    decide = bind(rules.decide)
    waiting_for = bind(offers.waiting_for)
    default = bind(offers.default)
    why_not = bind(refusals.why_not)
    resign = bind(rules.resign)
    standing = bind(scoring.standing)
    knows = bind(knowledge.knows)
    imagine = bind(imagine)
    features = bind(features)
    candidates = bind(candidates)
    sentence = bind(wording.sentence)
    label = bind(wording.label)
    picture = bind(picture)

    def end_early(self, table: Table[State]) -> Events:
        yield rules.reveal(table.truth)

    def is_over(self, truth: State) -> bool:
        return truth.phase == "over"

    def twins(self) -> Sequence[Twins]:
        return PAIRS
