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
    rival_delivers: float
    delivery: float
    delivery_early: float
    delivery_with_room: float
    # For each step and turn that a pod in tow still is from home.
    step_home: float
    turn_home: float
    turn_home_early: float
    turn_home_with_room: float
    unsafe: float
    unsafe_second_pod: float
    unsafe_later: float
    near_mate: float
    next_denied: float
    empty: Waiting
    loaded: Waiting


class Cards(NamedTuple):
    point: float
    abilities: dict[Upgrade, tuple[tuple[float, float], ...]]
    """For each copy: what is multiplied by `Situation.early`, and what by `Situation.ongoing`."""
    farm: float
    """For each Population that a Farming complex still lacks."""
    stronger: float
    weaker: float
    piracy: dict[Upgrade, float]
    """What an ability adds to having better weapons than the rivals."""
    spares: dict[Resource, tuple[float, float]]
    """For the first and the second of a resource that no card has used."""
    more_spares: float
    spare_weapon: float
    nearly: float
    """For each of the best cards that the spares pay for but for one resource."""


class Loads(NamedTuple):
    # For each point that the cargo would bring its loader, or a rival. `first` is for set-up.
    gain: float
    gain_soon: float
    rivals_gain: float
    first_gain: float
    first_rivals_gain: float
    weapon: float
    weapon_if_armed: float
    weapons_level: float
    # For each round by which the load brings the end nearer.
    haste: float
    haste_in_lead: float
    haste_in_edge: float
    skip: float
    skip_in_lead: float
    skip_in_edge: float


class Weights(NamedTuple):
    routes: Routes
    cards: Cards
    loads: Loads


DUEL = Weights(
    Routes(
        pod=46.5,
        pod_denied=23.3,
        theft=18.7,
        own_colour=-10.6,
        mate_could_take=-0.2,
        cargo=3.6,
        cargo_early=2.1,
        cargo_denied=4.8,
        next_cargo=2.0,
        rival_hooks=-1.6,
        rival_delivers=-9.9,
        delivery=15.8,
        delivery_early=4.4,
        delivery_with_room=2.5,
        step_home=-0.9,
        turn_home=0.5,
        turn_home_early=-15.6,
        turn_home_with_room=4.1,
        unsafe=-30.2,
        unsafe_second_pod=-17.5,
        unsafe_later=-6.0,
        near_mate=-6.3,
        next_denied=4.7,
        empty=Waiting(-3.8, hook=13.3, steal=12.8, sure_turn=-1.9, hoped_turn=-12.6, choice=8.9),
        loaded=Waiting(-1.4, hook=12.6, steal=16.5),
    ),
    Cards(
        point=3.2,
        abilities={
            "new_tug": ((23.1, 9.8), (18.6, -6.2)),
            "speed": ((13.0, 11.3), (12.6, 7.7)),
            "towing": ((4.7, 7.0),),
            "weapons": ((8.1, 6.3), (10.3, 12.7)),
            "trading_post": ((-10.2, 0),),
            "nebula_theater": ((0, 4.2),),
        },
        farm=-1.1,
        stronger=7.8,
        weaker=-11.4,
        piracy={"speed": 5.3, "new_tug": 17.0, "towing": 14.1},
        spares={"f": (8.3, 4.4), "c": (6.2, 3.5), "r": (5.6, 2.0), "w": (4.7, 3.8), "p": (4.2, 1.4)},
        more_spares=1.9,
        spare_weapon=8.6,
        nearly=-0.7,
    ),
    Loads(
        gain=3.1,
        gain_soon=2.0,
        rivals_gain=0.6,
        first_gain=-0.3,
        first_rivals_gain=-4.6,
        weapon=-1.4,
        weapon_if_armed=-0.4,
        weapons_level=-1.6,
        haste=0.2,
        haste_in_lead=6.0,
        haste_in_edge=-10.2,
        skip=2.6,
        skip_in_lead=-5.2,
        skip_in_edge=-3.9,
    ),
)

CROWD = Weights(
    Routes(
        pod=63.1,
        pod_denied=10.1,
        theft=6.0,
        own_colour=-7.6,
        mate_could_take=-14.9,
        cargo=6.9,
        cargo_early=-1.4,
        cargo_denied=-0.3,
        next_cargo=2.3,
        rival_hooks=-1.0,
        rival_delivers=-5.7,
        delivery=18.8,
        delivery_early=12.4,
        delivery_with_room=-8.8,
        step_home=-2.3,
        turn_home=-5.3,
        turn_home_early=-3.9,
        turn_home_with_room=4.8,
        unsafe=-40.4,
        unsafe_second_pod=-20.3,
        unsafe_later=-6.6,
        near_mate=-4.5,
        next_denied=4.0,
        empty=Waiting(-3.8, hook=20.0, steal=26.6, sure_turn=-9.8, hoped_turn=-22.4, choice=4.9),
        loaded=Waiting(-2.6, hook=16.1, steal=19.6),
    ),
    Cards(
        point=6.0,
        abilities={
            "new_tug": ((19.2, 7.6), (-1.0, -5.0)),
            "speed": ((16.2, 6.6), (19.6, -2.4)),
            "towing": ((6.0, 5.8),),
            "weapons": ((8.9, 4.3), (12.5, 8.9)),
            "trading_post": ((-5.9, 0),),
            "nebula_theater": ((0, 4.1),),
        },
        farm=-1.3,
        stronger=6.5,
        weaker=-12.7,
        piracy={"speed": 10.0, "new_tug": 24.3, "towing": 16.2},
        spares={"f": (9.8, 3.8), "c": (3.9, 6.0), "r": (8.0, 4.3), "w": (4.9, -3.6), "p": (5.2, 2.8)},
        more_spares=3.1,
        spare_weapon=-1.0,
        nearly=2.3,
    ),
    Loads(
        gain=2.8,
        gain_soon=0.5,
        rivals_gain=0.3,
        first_gain=0.5,
        first_rivals_gain=-0.6,
        weapon=7.1,
        weapon_if_armed=-6.6,
        weapons_level=-5.0,
        haste=-4.1,
        haste_in_lead=6.6,
        haste_in_edge=-13.6,
        skip=-4.1,
        skip_in_lead=-0.0,
        skip_in_edge=-1.9,
    ),
)
