"""Drop Pods as the kit sees it."""

from collections.abc import Sequence

from farside.games.drop_pods import knowledge, offers, refusals, rounds, rules, scoring, state, wording
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.candidates import candidates
from farside.games.drop_pods.events import Ended, Event
from farside.games.drop_pods.evolve import evolve
from farside.games.drop_pods.features import features
from farside.games.drop_pods.imagining import imagine
from farside.games.drop_pods.moves import Move
from farside.games.drop_pods.picture import picture
from farside.games.drop_pods.rounds import Events
from farside.games.drop_pods.secrecy import SECRECY
from farside.games.drop_pods.state import Options, State
from farside.games.drop_pods.tutorial import TUTORIAL
from farside.games.drop_pods.twins import PAIRS
from farside.games.kit import Game, Preset, Table, Twins, bind, public


class DropPods(Game[Options, State, Move, Event]):
    id = "drop-pods"
    title = "Drop Pods"
    summary = "Load supply pods in secret, then race to tow them home from wherever the warp gate drops them."
    credit = "Designed by jpwoo"
    min_players = 2
    max_players = 6
    versions = (1, 2)
    # Playouts by `sensible` misjudge the planner's moves, so a search makes the expert weaker.
    expert_steps = 0
    expert_turns = 4
    web = "web"
    tutorial = TUTORIAL
    secrecy = SECRECY
    bots = {"sensible": SensibleBot}
    presets = {
        "ranked": Preset(
            "Ranked",
            "The first round drops a pod for each player, and the supply is larger to match.",
            {"pod_each": True, "supply": 16},
        ),
        "quick": Preset(
            "Quick",
            "A small map, fast tugs and a short supply.",
            {"radius": 4, "speed": 4, "supply": 4},
            variant=True,
        ),
        "long": Preset(
            "Long haul",
            "A wide map, and a supply that lasts.",
            {"radius": 6, "supply": 24, "round_limit": 100},
        ),
    }
    trials = (
        {},
        {"radius": 4, "speed": 6, "supply": 0},
        {"radius": 6, "speed": 1, "round_limit": 3},
        {"pod_each": True, "speed": 5, "round_limit": 6},
    )

    blank = bind(state.blank)
    start = bind(rounds.set_up)
    evolve = evolve
    offer = bind(offers.offer)
    why_not = bind(refusals.why_not)
    decide = bind(rules.decide)
    waiting_for = bind(offers.waiting_for)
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
    picture = bind(picture)

    def end_early(self, table: Table[State]) -> Events:
        yield public(Ended("early"))

    def is_over(self, truth: State) -> bool:
        return truth.step == "over"

    def twins(self) -> Sequence[Twins]:
        return PAIRS
