"""`python -m loadtest rules`: offline random moves for each second of CPU, game by game."""

import json
import time
from typing import Any

import click

from farside.games.kit import RandomBot
from farside.games.lab.playout import play_out
from farside.games.lab.simulation import derived_seed
from farside.games.referee import Match, Rulebook, set_up
from farside.games.registry import game_ids, rulebook

TARGET_MOVES_PER_S = 10_000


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
    return {"game": rules.game.id, "players": seats, **figures}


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
                click.echo(f"{game.id:24} {seats:2} seats {row['moves_per_s']:9,} moves a CPU-second{short}")
    if as_json:
        click.echo(json.dumps(rows))
