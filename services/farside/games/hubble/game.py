"""Hubble as the kit sees it."""

from collections.abc import Sequence

from farside.games.hubble import (
    features,
    imagining,
    knowledge,
    offers,
    opening,
    planning,
    rules,
    scoring,
    state,
    wording,
)
from farside.games.hubble.bot import SensibleBot
from farside.games.hubble.events import Ended, Event
from farside.games.hubble.evolve import evolve
from farside.games.hubble.moves import Move
from farside.games.hubble.picture import picture
from farside.games.hubble.secrecy import SECRECY
from farside.games.hubble.state import Options, State
from farside.games.hubble.turn import Events
from farside.games.hubble.tutorial import TUTORIAL
from farside.games.hubble.twins import PAIRS
from farside.games.kit import Game, Preset, Table, Twins, bind, public


class Hubble(Game[Options, State, Move, Event]):
    id = "hubble"
    title = "Hubble"
    summary = "Fly the space telescope to its famous targets, and keep it healthy and funded on the way."
    credit = "From a team's rule book that doesn't name its designers"
    web = "web"
    tutorial = TUTORIAL
    secrecy = SECRECY
    min_players = 1
    max_players = 6
    versions = (1, 2)
    bots = {"sensible": SensibleBot}
    presets = {
        "ranked": Preset(
            "Ranked",
            "You play as rivals, and those late in the turn order get 5 science.",
            {"mode": "competitive", "head_start": 5},
        ),
        "quick": Preset("Quick", "Five tiles, for a first flight.", {"hexes": 5}),
        "long": Preset(
            "Grand tour",
            "Fourteen tiles: longer, and harder.",
            {"hexes": 14, "round_limit": 100},
            variant=True,
        ),
    }
    trials = (
        {},
        {"mode": "competitive", "head_start": 5},
        {"layout": "###/#@#/.#", "round_limit": 2},
        {"mode": "competitive", "hexes": 19, "privatise": False},
        {"mode": "competitive", "layout": "@###", "round_limit": 2},
    )
    # The features already look several rolls ahead, and a longer playout would only add the dice's noise.
    expert_turns = 1
    expert_steps = 200

    blank = bind(state.blank)
    normal_options = bind(state.normal_options)
    start = bind(opening.set_up)
    evolve = evolve
    offer = bind(offers.offer)
    decide = bind(rules.decide)
    waiting_for = bind(offers.waiting_for)
    moves_in_prompt = bind(offers.moves_in_prompt)
    default = bind(offers.default)
    why_not = bind(offers.why_not)
    resign = bind(rules.resign)
    standing = bind(scoring.standing)
    finale = bind(scoring.finale)
    knows = bind(knowledge.knows)
    imagine = bind(imagining.imagine)
    features = bind(features.features)
    candidates = bind(planning.candidates)
    sentence = bind(wording.sentence)
    label = bind(wording.label)
    picture = bind(picture)

    def is_cooperative(self, options: Options) -> bool:
        return options.mode == "cooperative"

    def end_early(self, table: Table[State]) -> Events:
        yield public(Ended("stopped"))

    def is_over(self, truth: State) -> bool:
        return truth.phase == "over"

    def twins(self) -> Sequence[Twins]:
        return PAIRS
