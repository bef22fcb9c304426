"""Times pairing and standings over whole events: `python -m loadtest.pairing`. It needs no server."""

import json
import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import TypeVar

import click

from farside.league.pairing import PLAYERS_MAX, Sizes, mixed_tables, repeat_meetings, swiss
from farside.league.standings import MatchResult, Outcome, Scoring, score_bye, score_table, standings

_Answer = TypeVar("_Answer")

EVENTS = {"swiss-pairs": (2, 2.0), "swiss-fours": (4, 5.0), "mixed-fours": (4, 5.0)}
"""Each event's table size, and the seconds that one round's pairing may take."""


def _timed(seconds: list[float], call: Callable[[], _Answer]) -> _Answer:
    start = time.process_time()
    answer = call()
    seconds.append(time.process_time() - start)
    return answer


def _play(seats: tuple[str, ...], scoring: Scoring, field: int, dice: Random) -> Outcome:
    """Better seeds tend to win, so the leaders keep meeting, as they do in a real event."""
    if len(seats) == 1:
        return score_bye(scoring, seats[0])
    merits = [round(dice.gauss(-6 * int(player) / field, 1.5)) for player in seats]
    ranks = tuple(1 + sum(other > merit for other in merits) for merit in merits)
    return score_table(scoring, seats, [MatchResult(seats, ranks)])


def run_event(event: str, count: int, rounds: int, seed: int) -> dict[str, float]:
    size = EVENTS[event][0]
    players, dice = [str(number) for number in range(count)], Random(seed)
    sizes, scoring = Sizes(size, 2, size), Scoring(size)
    outcomes: list[list[Outcome]] = []
    history: list[list[tuple[str, ...]]] = []
    pairing: list[float] = []
    ranking: list[float] = []
    for _ in range(rounds):
        table = _timed(ranking, partial(standings, players, outcomes, scoring))
        if event == "mixed-fours":
            tables = _timed(pairing, partial(mixed_tables, players, history, sizes))
        else:
            points = {row.player: row.points for row in table}
            tables = _timed(pairing, partial(swiss, list(points), points, history, sizes))
        history.append([each.seats for each in tables])
        outcomes.append([_play(each.seats, scoring, count, dice) for each in tables])
    return {
        "slowest_pairing_s": round(max(pairing), 3),
        "slowest_standings_s": round(max(ranking), 3),
        "repeat_meetings": repeat_meetings(history),
    }


@click.command()
@click.option("--players", type=click.IntRange(4, PLAYERS_MAX), default=1000, show_default=True)
@click.option("--rounds", type=click.IntRange(1, 50), default=15, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def main(players: int, rounds: int, seed: int, as_json: bool) -> None:
    """Report the CPU time of each event's slowest round. Fails if one misses its target."""
    figures = {event: run_event(event, players, rounds, seed) for event in EVENTS}
    lines = (f"{event}: " + ", ".join(f"{k} {v}" for k, v in each.items()) for event, each in figures.items())
    click.echo(json.dumps(figures) if as_json else "\n".join(lines))
    for event, (_, target) in EVENTS.items():
        if figures[event]["slowest_pairing_s"] >= target:
            raise click.ClickException(f"A round of {event} took {target} s or more.")


if __name__ == "__main__":
    main()
