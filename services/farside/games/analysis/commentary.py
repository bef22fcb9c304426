"""An analysis's sentences. They name seats as `{0}`, as the log does."""

from collections.abc import Sequence

from farside.games.analysis.report import PoorMove, SeatAnalysis
from farside.games.kit import Seat, counted, who
from farside.games.referee.entry import AnyEntry
from farside.outcomes.wording import LEAVINGS

MOSTLY = 0.7


def percent(chance: float) -> str:
    return f"{round(100 * chance)}%"


def what_happened(entry: AnyEntry, label: str) -> str:
    """`label` is the game's for the entry's move, if it has just one."""
    if entry.command == "start":
        return "The match is dealt."
    if entry.seat is None:
        return "Time runs on."
    name = who(entry.seat)
    if entry.command == "move":
        return f"{name} plays “{label}”."
    if entry.command == "resign":
        return f"{name} {LEAVINGS[entry.cause].told if entry.cause else 'resigns'}."
    if entry.resigned:
        return f"{name} runs out of time too often, and is resigned."
    return f"{name} runs out of time" + (f", and “{label}” is played for them." if label else ".")


def _cause(luck: float, choice: float, play: str = "choice") -> str:
    """`play` is what to call the choice."""
    if not round(100 * choice) or not round(100 * luck):
        return "by luck" if abs(luck) > abs(choice) else f"by {play}"
    share = luck / (luck + choice)
    if 1 - MOSTLY < share < MOSTLY:
        return f"by both luck and {play}"
    return "mostly by luck" if share >= MOSTLY else f"mostly by {play}"


def of_swing(
    seat: Seat | None, before: float, after: float, luck: float, choice: float, foreseen: float
) -> str:
    """With no seat, the chance is the team's. `foreseen` is the swing that the mover could expect."""
    whose = "The team's" if seat is None else f"{who(seat)}'s"
    if percent(before) == percent(after):
        return f"{whose} chance stays at {percent(after)}."
    cause = _cause(luck, choice)
    # No die or secret made this swing. It lay in the position, and the model sees it only now.
    if cause.endswith("luck") and foreseen / (after - before) >= MOSTLY:
        cause = "much as could be expected"
    way = "rises" if after > before else "falls"
    return f"{whose} chance {way} from {percent(before)} to {percent(after)}, {cause}."


def of_poor_move(better: str, cost: float) -> str:
    return f"“{better}” was better, by about {counted(round(100 * cost), 'point')} of chance."


def of_seat(seat: Seat, own: SeatAnalysis, poor: Sequence[PoorMove]) -> str:
    start, end = percent(own.start), percent(own.truth[-1])
    if start == end:
        story = f"{who(seat)}'s chance is {end}, as at the start."
    else:
        is_own = abs(own.own_choice) >= abs(own.total_choice - own.own_choice)
        cause = _cause(own.total_luck, own.total_choice, "their own play" if is_own else "others' play")
        story = f"{who(seat)}'s chance went from {start} to {end}, {cause}."
    if not own.moves_weighed:
        return story
    moves = counted(own.moves_weighed, "move")
    if not poor:
        return f"{story} Of {moves}, none was clearly poor."
    worst = max(poor, key=lambda each: each.cost)
    which = f"1 was poor, at step {worst.step}"
    if len(poor) > 1:
        which = f"{len(poor)} were poor, and the worst was at step {worst.step}"
    return f"{story} Of {moves}, {which}."
