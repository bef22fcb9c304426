"""An analysis's sentences. They name seats as `{0}`, as the log does."""

from collections.abc import Sequence

from farside.games.analysis.report import PoorMove, SeatAnalysis
from farside.games.kit import Seat, who
from farside.games.referee.entry import AnyEntry
from farside.outcomes.wording import LEAVINGS

MOSTLY = 0.7


def percent(chance: float) -> str:
    return f"{round(100 * chance)}%"


def _points(change: float) -> str:
    count = abs(round(100 * change))
    return f"{count} point{'s' * (count != 1)}"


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


def of_swing(seat: Seat | None, before: float, after: float, luck: float, choice: float) -> str:
    """With no seat, the chance is the team's."""
    whose = "The team's" if seat is None else f"{who(seat)}'s"
    if percent(before) == percent(after):
        return f"{whose} chance stays at {percent(after)}."
    share = luck / (luck + choice)
    if not choice or not luck:
        cause = "by luck" if luck else "by choice"
    elif share >= MOSTLY or share <= 1 - MOSTLY:
        cause = "mostly by luck" if share >= MOSTLY else "mostly by choice"
    else:
        cause = "by both luck and choice"
    way = "rises" if after > before else "falls"
    return f"{whose} chance {way} from {percent(before)} to {percent(after)}, {cause}."


def of_poor_move(better: str, cost: float) -> str:
    return f"“{better}” was better, by about {_points(cost)} of chance."


def of_seat(seat: Seat, own: SeatAnalysis, poor: Sequence[PoorMove]) -> str:
    def effect(change: float) -> str:
        return f"{'added' if change >= 0 else 'took away'} {_points(change)}"

    parts = f"luck {effect(own.total_luck)}, and their own moves {effect(own.own_choice)}"
    if round(100 * (others := own.total_choice - own.own_choice)):
        parts += f", while the others' moves {effect(others)}"
    story = f"{who(seat)} went from {percent(own.start)} to {percent(own.truth[-1])}: {parts}."
    if not own.moves_weighed:
        return story
    moves = f"{own.moves_weighed} move{'s' * (own.moves_weighed != 1)}"
    if not poor:
        return f"{story} Of {moves}, none was clearly poor."
    worst = max(poor, key=lambda each: each.cost)
    which = f"1 was poor, at step {worst.step}"
    if len(poor) > 1:
        which = f"{len(poor)} were poor, and the worst was at step {worst.step}"
    return f"{story} Of {moves}, {which}."
