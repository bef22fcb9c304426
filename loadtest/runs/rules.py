"""`python -m loadtest rules`: offline random moves for each second of CPU, game by game."""

import json
import time
import timeit
from typing import Any

import click

from farside.games.kit import Dice, RandomBot, random_move
from farside.games.lab.playout import play_out
from farside.games.lab.simulation import derived_seed
from farside.games.offline import OfflineMatch
from farside.games.referee import Match, Rulebook, set_up
from farside.games.registry import game_ids, rulebook

TARGET_MOVES_PER_S = 10_000
COPIES = 2_000


def measure(rules: Rulebook, seats: int, seconds: float) -> dict[str, Any]:
    """Whole matches through the referee, with set-up, every view and the bots' choices counted in."""
    matches = moves = 0
    began = time.process_time()
    while (used := time.process_time() - began) < seconds or not matches:
        match = Match.blank(rules, set_up(rules, seats, derived_seed("benchmark", matches, "match")))
        entries = play_out(match, [RandomBot()] * seats, derived_seed("benchmark", matches, "bots"))
        moves += sum(entry.command == "move" for entry in entries)
        matches += 1
    figures = {
        "matches": matches,
        "moves": moves,
        "cpu_s": round(used, 3),
        "moves_per_s": round(moves / used),
    }
    return {"game": rules.game.id, "players": seats, **figures, **measure_offline(rules, seats, seconds / 2)}


def measure_offline(rules: Rulebook, seats: int, seconds: float) -> dict[str, int]:
    """The same through the public API. Each step is a random move, and in real time a second's wait."""
    dice, steps, began = Dice(bytes(32)), 0, time.process_time()
    while (used := time.process_time() - began) < seconds or not steps:
        match = OfflineMatch(rules.game.id, seats, seed=steps)
        while not match.result:
            if able := match.waiting_for or match.may_move:
                seat = dice.pick(able)
                match.play(seat, random_move(match.offers(seat), dice))
                steps += 1
            if rules.game.real_time:
                match.wait(1000)
    copies_s = timeit.timeit(match.copy, timer=time.process_time, number=COPIES)
    return {"offline_steps_per_s": round(steps / used), "offline_copies_per_s": round(COPIES / copies_s)}


@click.command("rules")
@click.option("--game", "games", multiple=True, type=click.Choice(game_ids()), help="By default all.")
@click.option("--seconds", type=click.FloatRange(0.01, 60), default=2.0, help="CPU time for each row.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
def rules_speed(games: tuple[str, ...], seconds: float, as_json: bool) -> None:
    """Random moves a second on one core, with default options, at two seats and at a game's most."""
    rows = []
    for rules in map(rulebook, games or game_ids()):
        game = rules.game
        for seats in sorted({min(max(2, game.min_players), game.max_players), game.max_players}):
            rows.append(row := measure(rules, seats, seconds))
            if not as_json:
                short = f"  (under {TARGET_MOVES_PER_S:,})" * (row["moves_per_s"] < TARGET_MOVES_PER_S)
                offline = f"{row['offline_steps_per_s']:,} steps and {row['offline_copies_per_s']:,} copies"
                moves = f"{row['moves_per_s']:9,} moves a CPU-second{short}"
                click.echo(f"{game.id:20} {seats:2} seats {moves}; through OfflineMatch, {offline}")
    if as_json:
        click.echo(json.dumps(rows))
