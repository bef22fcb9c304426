"""The options and the state. The truth and every view share one shape."""

from typing import Annotated, Literal

from msgspec import Meta

from farside.games.escape_pod import events as e
from farside.games.kit import BadOptions, Data, Millis, Seat, control, seats_from

TANKS = 4
SEATS_MAX = 8

Fate = Literal["aboard", "escaped", "dead"]
Death = Literal["corridor", "at_pod", "blocked", "no_pod", "resigned"]
"""Where the launch found a runner who was outside, or else what killed them."""


class Options(Data, frozen=True):
    seconds: Annotated[
        int, Meta(ge=1, le=300, title="Seconds in a turn", description="How long until the pod launches.")
    ] = 30
    jitter_ms: Annotated[
        int,
        Meta(
            ge=0,
            le=60_000,
            title="Launch jitter",
            description="Each launch is secretly up to this much early or late, so that nobody can time it.",
        ),
        control(unit="s", per_unit=1000),
    ] = 2_000
    rearm_ms: Annotated[
        int,
        Meta(ge=0, le=10_000, title="Pause after an action", description="The time to pick up a tank."),
        control(unit="s", per_unit=1000),
    ] = 1_500
    typed_obstacles: Annotated[
        bool, Meta(title="Typed obstacles", description="Obstacles have no stock lines: type your own.")
    ] = False
    pods_leave_empty: Annotated[
        bool,
        Meta(title="Pods leave empty", description="Every launch uses up a pod, with or without its rider."),
    ] = False
    everyone_starts: Annotated[
        bool,
        Meta(
            title="Everyone starts once",
            description="There is one ship for each player, and each goes first on one of them. "
            "The most escapes win.",
        ),
    ] = False


class State(Data, frozen=True, kw_only=True):
    options: Options
    phase: Literal["between", "turn", "picking", "wrecked", "over"] = "between"
    ship: int = 1
    to_start: tuple[Seat, ...] = ()
    """Who goes first on each of the ships that are still to come."""
    resigned: tuple[Seat, ...] = ()
    current: Seat = 0
    """Whose turn it is, is about to be or, while they pick, has just been."""
    pod: int = 0
    tokens: int
    place: Literal["corridor", "at_pod", "inside"] = "corridor"
    obstacles: tuple[e.Acted, ...] = ()
    last: e.Acted | None = None
    rearming: tuple[Seat, ...] = ()
    deadline_ms: Millis | None = None
    """From the start of the turn. Only the truth has it."""

    # By seat.
    tanks: tuple[int, ...]
    fates: tuple[Fate, ...]
    deaths: tuple[Death | None, ...]
    escapes: tuple[int, ...]
    """From all ships so far. The other fields are about the present one."""


def blank(options: Options, seats: int) -> State:
    if options.jitter_ms >= options.seconds * 1000:
        raise BadOptions(
            f"The jitter must be less than the turn, which takes {options.seconds} s.", option="jitter_ms"
        )
    aboard: tuple[Fate, ...] = ("aboard",)
    return State(
        options=options,
        tokens=seats - 1,
        tanks=(TANKS,) * seats,
        fates=aboard * seats,
        deaths=(None,) * seats,
        escapes=(0,) * seats,
    )


def still_to_go(state: State) -> list[Seat]:
    """Those who have had no turn, from the current player's left."""
    others = seats_from(state.current, len(state.fates))[1:]
    return [seat for seat in others if state.fates[seat] == "aboard"]
