"""Star Charts as the kit sees it."""

from collections.abc import Sequence

from farside.games.kit import Dice, Game, Preset, Seat, Table, Twins, bind, public
from farside.games.star_charts import knowledge, offers, refusals, rules, scoring, state, wording
from farside.games.star_charts.bot import NoviceBot, SensibleBot
from farside.games.star_charts.events import Ended, Event, Events
from farside.games.star_charts.evolve import evolve
from farside.games.star_charts.features import features
from farside.games.star_charts.fleet import candidates
from farside.games.star_charts.imagining import imagine
from farside.games.star_charts.moves import Move
from farside.games.star_charts.picture import picture
from farside.games.star_charts.secrecy import SECRECY
from farside.games.star_charts.state import Options, State
from farside.games.star_charts.tutorial import TUTORIAL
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
    versions = (1, 2)
    web = "web"
    tutorial = TUTORIAL
    secrecy = SECRECY
    bots = {"sensible": SensibleBot, "novice": NoviceBot}
    expert_steps = 3000
    presets = {
        "quick": Preset(
            "Quick", "Six rounds, with no Doomsday Machines.", {"rounds": 6, "doomsday": False}, variant=True
        ),
        "long": Preset(
            "Expedition",
            "Twenty rounds on a wider map, with every marker.",
            {"radius": 4, "rounds": 20, "replicators": True},
            variant=True,
        ),
    }
    trials = (
        {},
        {"charts": "private", "replicators": True},
        {"radius": 2, "rounds": 8, "replicators": True},
        {"charts": "shared", "radius": 4, "rounds": 3, "warp_points": False, "doomsday": False},
    )

    blank = bind(state.blank)
    start = bind(rules.set_up)
    evolve = evolve
    offer = bind(offers.offer)
    why_not = bind(refusals.why_not)
    decide = bind(rules.decide)
    waiting_for = bind(offers.waiting_for)
    resign = bind(rules.resign)
    standing = bind(scoring.standing)
    knows = bind(knowledge.knows)
    imagine = bind(imagine)
    features = bind(features)
    candidates = bind(candidates)
    sentence = bind(wording.sentence)
    label = bind(wording.label)
    caption = bind(wording.caption)
    picture = bind(picture)

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        return offers.default(view)

    def end_early(self, table: Table[State]) -> Events:
        yield public(Ended())

    def is_over(self, truth: State) -> bool:
        return truth.over

    def twins(self) -> Sequence[Twins]:
        return PAIRS
