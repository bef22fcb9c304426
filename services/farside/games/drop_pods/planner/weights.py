"""The planner's weights, for a table of two and for a larger one.

They were fitted by policy gradient over matches against `sensible`, with the ranked preset and two or four
players. Only their ratios within a group matter. A weight whose name ends in `early` is multiplied by
`Situation.early`.
"""

from typing import NamedTuple

from farside.games.drop_pods.resources import Resource
from farside.games.drop_pods.upgrades import Upgrade


class Waiting(NamedTuple):
    """For a tug with room, by what it can take on its next turn."""

    step_to_centre: float
    hook: float
    steal: float
    sure_turn: float = 0
    """For each turn beyond two that it takes to fetch a pod that is on the map, and bring it home."""
    hoped_turn: float = 0
    """The same for the pod that has yet to land."""
    choice: float = 0
    """For having both in reach."""


class Routes(NamedTuple):
    """For a tug's turn."""

    pod: float
    pod_denied: float
    """For a pod that it is too late to bring home."""
    theft: float
    own_colour: float
    mate_could_take: float
    # For each point by which a pod is better than usual: if the tug takes it, if the best rival is
    # thereby denied it, if the tug can take it next turn, and if it is left to a rival.
    cargo: float
    cargo_early: float
    cargo_denied: float
    next_cargo: float
    rival_hooks: float
    # For each pod that rivals bring home meanwhile, and for a delivery of the tug's own.
    rival_delivers: float
    delivery: float
    delivery_early: float
    delivery_with_room: float
    # For each step and turn that a pod in tow still is from home.
    step_home: float
    turn_home: float
    turn_home_early: float
    turn_home_with_room: float
    # For a tug that can be robbed before its next turn, or the one after.
    unsafe: float
    unsafe_second_pod: float
    unsafe_later: float
    # For a tug with room.
    near_mate: float
    next_denied: float
    empty: Waiting
    loaded: Waiting


class Cards(NamedTuple):
    """For what a seat owns after buying."""

    point: float
    abilities: dict[Upgrade, tuple[tuple[float, float], ...]]
    """For each copy: what is multiplied by `Situation.early`, and what by `Situation.ongoing`."""
    farm: float
    """For each Population that a Farming complex still lacks."""
    stronger: float
    weaker: float
    """For having a higher or a lower weapons level than the rivals."""
    piracy: dict[Upgrade, float]
    """What an ability adds to having better weapons than the rivals."""
    spares: dict[Resource, tuple[float, float]]
    """For the first and the second of a resource that no card has used."""
    more_spares: float
    spare_weapon: float
    nearly: float
    """For each of the best cards that the spares pay for but for one resource."""


class Loads(NamedTuple):
    # For each point that the cargo would bring its loader, or a rival. `soon` counts for more as the bag
    # empties, and `first` is for set-up.
    gain: float
    gain_soon: float
    rivals_gain: float
    first_gain: float
    first_rivals_gain: float
    weapons_level: float
    """For a cargo that would arm whoever gets it."""
    # For each round by which the load brings the end nearer.
    haste: float
    haste_in_lead: float
    haste_in_edge: float
    # For loading nothing.
    skip: float
    skip_in_lead: float
    skip_in_edge: float


class Weights(NamedTuple):
    routes: Routes
    cards: Cards
    loads: Loads


DUEL = Weights(
    Routes(
        pod=30.5,
        pod_denied=16.1,
        theft=12.5,
        own_colour=-3.3,
        mate_could_take=1.9,
        cargo=3.2,
        cargo_early=0.1,
        cargo_denied=4.9,
        next_cargo=1.3,
        rival_hooks=-1.2,
        rival_delivers=-6.6,
        delivery=11.0,
        delivery_early=3.9,
        delivery_with_room=0.3,
        step_home=-0.4,
        turn_home=-0.9,
        turn_home_early=-7.8,
        turn_home_with_room=3.1,
        unsafe=-19.3,
        unsafe_second_pod=-14.3,
        unsafe_later=-3.5,
        near_mate=-4.7,
        next_denied=2.7,
        empty=Waiting(-2.2, hook=8.1, steal=7.5, sure_turn=-1.6, hoped_turn=-6.3, choice=6.8),
        loaded=Waiting(-0.8, hook=6.2, steal=9.5),
    ),
    Cards(
        point=2.5,
        abilities={
            "new_tug": ((13.4, 10.1), (9.5, -1.6)),
            "speed": ((7.7, 8.9), (7.2, 5.9)),
            "towing": ((0.8, 8.4),),
            "weapons": ((4.3, 3.8), (6.1, 9.0)),
            "trading_post": ((-7.2, 0),),
            "nebula_theater": ((0, 4.4),),
        },
        farm=-0.3,
        stronger=5.9,
        weaker=-7.6,
        piracy={"speed": 4.6, "new_tug": 11.5, "towing": 8.0},
        spares={"f": (5.8, 3.4), "c": (4.6, 2.5), "r": (4.5, 2.2), "w": (3.1, 1.8), "p": (2.7, 0.9)},
        more_spares=1.9,
        spare_weapon=3.6,
        nearly=0.0,
    ),
    Loads(
        gain=1.4,
        gain_soon=2.9,
        rivals_gain=0.2,
        first_gain=-0.7,
        first_rivals_gain=-3.6,
        weapons_level=-1.6,
        haste=0.7,
        haste_in_lead=4.9,
        haste_in_edge=-7.9,
        skip=2.7,
        skip_in_lead=-2.9,
        skip_in_edge=-2.0,
    ),
)

CROWD = Weights(
    Routes(
        pod=51.2,
        pod_denied=8.5,
        theft=7.9,
        own_colour=-11.3,
        mate_could_take=-11.0,
        cargo=6.5,
        cargo_early=-1.0,
        cargo_denied=-0.4,
        next_cargo=1.2,
        rival_hooks=-1.5,
        rival_delivers=-5.8,
        delivery=11.3,
        delivery_early=12.6,
        delivery_with_room=-3.0,
        step_home=-2.0,
        turn_home=-3.7,
        turn_home_early=-2.5,
        turn_home_with_room=2.1,
        unsafe=-33.1,
        unsafe_second_pod=-17.5,
        unsafe_later=-5.5,
        near_mate=-3.9,
        next_denied=4.6,
        empty=Waiting(-3.3, hook=19.6, steal=21.3, sure_turn=-8.9, hoped_turn=-16.6, choice=6.1),
        loaded=Waiting(-1.8, hook=13.7, steal=16.1),
    ),
    Cards(
        point=5.2,
        abilities={
            "new_tug": ((18.5, 6.5), (-0.3, -1.5)),
            "speed": ((11.5, 8.1), (16.8, 1.3)),
            "towing": ((5.7, 4.7),),
            "weapons": ((8.0, 6.5), (8.0, 10.3)),
            "trading_post": ((-5.9, 0),),
            "nebula_theater": ((0, 4.3),),
        },
        farm=-0.8,
        stronger=5.7,
        weaker=-10.7,
        piracy={"speed": 6.6, "new_tug": 22.4, "towing": 15.2},
        spares={"f": (8.9, 5.1), "c": (6.0, 5.7), "r": (9.4, 6.4), "w": (5.2, -3.1), "p": (5.4, 3.3)},
        more_spares=1.9,
        spare_weapon=7.2,
        nearly=0.7,
    ),
    Loads(
        gain=1.8,
        gain_soon=0.5,
        rivals_gain=-0.1,
        first_gain=-0.5,
        first_rivals_gain=-1.8,
        weapons_level=1.6,
        haste=-3.9,
        haste_in_lead=6.7,
        haste_in_edge=-13.5,
        skip=2.0,
        skip_in_lead=-1.5,
        skip_in_edge=0.5,
    ),
)
