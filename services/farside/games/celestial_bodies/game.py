"""Celestial Bodies as the kit sees it."""

from collections.abc import Sequence

from farside.games.celestial_bodies import knowledge, offers, options, refusals, rules, scoring, wording
from farside.games.celestial_bodies.bot import NoviceBot, SensibleBot
from farside.games.celestial_bodies.events import Event
from farside.games.celestial_bodies.evolve import evolve
from farside.games.celestial_bodies.expert import candidates
from farside.games.celestial_bodies.features import features
from farside.games.celestial_bodies.imagining import imagine
from farside.games.celestial_bodies.moves import Move
from farside.games.celestial_bodies.options import Options
from farside.games.celestial_bodies.picture import picture
from farside.games.celestial_bodies.secrecy import SECRECY
from farside.games.celestial_bodies.state import State
from farside.games.celestial_bodies.tutorial import TUTORIAL
from farside.games.celestial_bodies.twins import PAIRS, SAMPLE_PAIR
from farside.games.kit import Game, Preset, Twins, bind

_OWN_CATALOGUE = {
    "bodies": [
        "space junk",
        {"name": "comet", "price": 2, "shape": [[0, 0], [1, 1]], "near": "all", "special": "afterimage"},
        {"name": "pulsar", "price": 2, "shape": [[0, 0]], "special": "income"},
        {"name": "flare", "price": 1, "shape": [[0, 0]], "near": "adjacent", "special": "beacon"},
    ],
    "powers": ["half_scan", {"power": "false_report", "price": 1}, {"power": "kind_reports", "price": 1}],
}
_OWN_POWERS = {
    "bodies": ["space junk", "satellite", "space station"],
    "powers": [
        "row_scan",
        {"power": "Survey", "price": 2, "effects": [{"does": "square_scan"}, {"does": "row_scan"}]},
        {
            "power": "Raid",
            "price": 1,
            "effects": [{"does": "second_probe", "amount": 2}, {"does": "named_hit"}, {"does": "bounty"}],
        },
        {
            "power": "Smoke",
            "price": 2,
            "effects": [{"does": "false_report", "amount": 2}, {"does": "salvage"}],
        },
        {"power": "Armada", "price": 4, "effects": [{"does": "double_probe"}, {"does": "kind_reports"}]},
    ],
}


class CelestialBodies(Game[Options, State, Move, Event]):
    id = "celestial-bodies"
    title = "Celestial Bodies"
    summary = "Build a galaxy in secret, probe your rivals' until they fall, and lie about what they hit."
    credit = "Designed by linkreincarnate"
    min_players = 2
    max_players = 4
    versions = (1, 2, 3)
    bots = {"sensible": SensibleBot, "novice": NoviceBot}
    presets = {
        "ranked": Preset(
            "Ranked",
            "Three or four players have smaller galaxies, of 6 by 6, and half the coins.",
            {"compact": True},
        ),
        "short": Preset(
            "Short", "Under half as long with three or four players, in smaller galaxies.", {"compact": True}
        ),
        "quick": Preset(
            "Quick",
            "A small galaxy of 6 by 6, with 10 coins to spend.",
            {"width": 6, "height": 6, "currency": 10},
            variant=True,
        ),
        "ring": Preset(
            "Ring",
            "8 by 8 around a hole, with 15 coins.",
            {
                "width": 8,
                "height": 8,
                "currency": 15,
                "holes": ["A1", "H1", "D4", "E4", "D5", "E5", "A8", "H8"],
            },
            variant=True,
        ),
        "deep": Preset(
            "Deep",
            "Two and a half layers, and every body and power.",
            {"depth": 3, "compact": False},
            variant=True,
        ),
    }
    trials = (
        {"depth": 3, "width": 5, "height": 4},
        {},
        {"width": 4, "height": 3, "holes": ["A1", "C2"], "currency": 9, "catalogue": _OWN_CATALOGUE},
        {"width": 4, "height": 3, "currency": 12, "copies": 2, "catalogue": _OWN_POWERS},
    )
    web = "web"
    tutorial = TUTORIAL
    expert_turns = 1
    expert_steps = 200
    secrecy = SECRECY

    blank = bind(options.blank)
    normal_options = bind(options.normal_options)
    start = bind(rules.set_up)
    evolve = evolve
    offer = bind(offers.offer)
    why_not = bind(refusals.why_not)
    decide = bind(rules.decide)
    waiting_for = bind(offers.waiting_for)
    moves_in_prompt = bind(offers.moves_in_prompt)
    default = bind(offers.default)
    resign = bind(rules.resign)
    standing = bind(scoring.standing)
    finale = bind(scoring.finale)
    knows = bind(knowledge.knows)
    imagine = bind(imagine)
    features = bind(features)
    candidates = bind(candidates)
    sentence = bind(wording.sentence)
    label = bind(wording.label)
    caption = bind(wording.caption)
    picture = bind(picture)

    def is_over(self, truth: State) -> bool:
        return truth.phase == "over"

    def twins(self) -> Sequence[Twins]:
        return PAIRS if self.version < 2 else (*PAIRS, SAMPLE_PAIR)
