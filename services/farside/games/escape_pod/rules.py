"""What comes of each move and each timer."""

from collections.abc import Iterator

from farside.games.escape_pod import events as e
from farside.games.escape_pod import moves as m
from farside.games.escape_pod.state import SEATS_MAX, State, still_to_go
from farside.games.kit import (
    Finale,
    Millis,
    Result,
    Seat,
    Table,
    Timer,
    Told,
    counted,
    public,
    ranks_by,
    sealed,
    seats_from,
)

BETWEEN_TURNS_MS = 3_000
BETWEEN_SHIPS_MS = 5_000
PICK_MS = 15_000

Events = Iterator[Told[e.Event]]

_REARM_TIMERS = [f"rearm/{seat}" for seat in range(SEATS_MAX)]
_MERITS = {"dead": 0, "aboard": 1, "escaped": 2}
_NOTES = {"dead": "died aboard", "aboard": "still aboard", "escaped": "escaped"}


def set_up(table: Table[State]) -> Events:
    seats = len(table.truth.fates)
    first, *others = seats_from(table.dice("first player").below(seats), seats)
    if table.truth.options.everyone_starts:
        yield public(e.StartsPlanned(tuple(others)))
    yield public(e.TurnAnnounced(first))


def decide(table: Table[State], seat: Seat, move: m.Move) -> Events:
    if isinstance(move, m.PickNext):
        yield public(e.TurnAnnounced(move.seat))
        return
    yield public(e.Acted(seat, move))
    if isinstance(move, m.LaunchEarly):
        yield from launch(table)


def timers(state: State) -> dict[Timer, Millis]:
    running = {}
    for seat in state.rearming:
        running[_REARM_TIMERS[seat]] = state.options.rearm_ms
    if state.deadline_ms is not None:
        running["launch"] = state.deadline_ms
    elif state.phase == "between":
        running[f"turn/{state.current}"] = BETWEEN_TURNS_MS
    elif state.phase == "picking":
        running["pick"] = PICK_MS
    elif state.phase == "wrecked":
        running["ship"] = BETWEEN_SHIPS_MS
    return running


def fire(table: Table[State], timer: Timer) -> Events:
    if timer in _REARM_TIMERS:
        yield public(e.Rearmed(_REARM_TIMERS.index(timer)))
    elif timer.startswith("turn/"):
        yield from start_turn(table)
    elif timer == "launch":
        yield from launch(table)
    elif timer == "ship":
        yield from board_ship(table.truth)
    else:
        yield from pass_left(table.truth)


def board_ship(truth: State) -> Events:
    yield public(e.ShipBoarded(truth.ship + 1))
    yield public(e.TurnAnnounced(truth.to_start[0]))


def start_turn(table: Table[State]) -> Events:
    options, pod = table.truth.options, table.truth.pod + 1
    jitter = table.dice(f"deadline/{pod}").below(2 * options.jitter_ms + 1) - options.jitter_ms
    yield public(e.TurnStarted(table.truth.current, pod))
    yield sealed(e.DeadlineSet(options.seconds * 1000 + jitter))


def launch(table: Table[State]) -> Events:
    truth = table.truth
    escaped = truth.place == "inside" and not truth.obstacles
    yield public(e.Launched(truth.current, truth.pod, escaped))
    if escaped and table.truth.tokens and len(still_to_go(truth)) > 1:
        yield public(e.PickOpened(truth.current))
    else:
        yield from pass_left(table.truth)


def pass_left(truth: State) -> Events:
    waiting = still_to_go(truth)
    if waiting and truth.tokens:
        yield public(e.TurnAnnounced(waiting[0]))
    else:
        yield public(e.ShipDestroyed(tuple(sorted(waiting))))


def resign(table: Table[State], seat: Seat) -> Events:
    yield public(e.Withdrew(seat))
    truth = table.truth
    if truth.phase in ("wrecked", "over"):
        return
    if seat == truth.current or (truth.phase == "picking" and len(still_to_go(truth)) < 2):
        yield from pass_left(truth)


def finale(version: int, truth: State, result: Result) -> Finale:
    if truth.options.everyone_starts:
        never_escaped = tuple(seat for seat, escapes in enumerate(truth.escapes) if not escapes)
        detail = f"The crew made {counted(sum(truth.escapes), 'escape')} from {counted(truth.ship, 'ship')}."
        is_one_left = len(truth.resigned) == len(truth.fates) - 1
        return Finale(detail, losers=() if is_one_left else never_escaped)
    dead = tuple(seat for seat, fate in enumerate(truth.fates) if fate == "dead")
    escaped = truth.fates.count("escaped")
    detail = f"{escaped} of {len(truth.fates)} escaped the ship." if escaped else "Nobody escaped the ship."
    # In version 1 the dead win if nobody who stayed did better.
    return Finale(detail, losers=dead if version >= 2 else ())


def standing(truth: State) -> Result:
    """With two players the second can always force a tie, so those matches aren't rated."""
    if truth.options.everyone_starts:
        merits, notes = truth.escapes, tuple(counted(escapes, "escape") for escapes in truth.escapes)
    else:
        merits = tuple(_MERITS[fate] for fate in truth.fates)
        notes = tuple(_NOTES[fate] for fate in truth.fates)
    return Result(ranks_by(merits), truth.escapes, rated=len(truth.fates) > 2, notes=notes)
