"""How each place fares, counting left from whoever is drawn first. `farside simulate` counts by seat."""

from collections import Counter
from statistics import mean

import click

from farside.games.escape_pod.bot import SensibleBot
from farside.games.lab.playout import play_out
from farside.games.lab.simulation import derived_seed
from farside.games.referee import Match, set_up
from farside.games.registry import rulebook


@click.command()
@click.option("--preset", default="ranked")
@click.option("--players", default="2,3,4,5,6,7,8")
@click.option("--matches", default=2000)
@click.option("--seed", default="1")
def measure(preset, players, matches, seed):
    rules = rulebook("escape-pod")
    for seats in map(int, players.split(",")):
        escapes, wins, minutes = Counter(), Counter(), []
        for index in range(matches):
            setup = set_up(rules, seats, derived_seed(seed, index, "match"), rules.presets[preset].options)
            match = Match.blank(rules, setup)
            entries = play_out(match, [SensibleBot()] * seats, derived_seed(seed, index, "bots"))
            next(entries)
            first = match.truth.current
            minutes.append(max(entry.at for entry in entries) / 60_000)
            for seat, (rank, score) in enumerate(zip(match.result.ranks, match.result.scores, strict=True)):
                escapes[(seat - first) % seats] += score
                wins[(seat - first) % seats] += rank == 1 and match.result.ranks.count(1) == 1
        chances = ", ".join(f"{escapes[place] / matches:.2f}" for place in range(seats))
        shares = ", ".join(f"{wins[place] / max(1, wins.total()):.1%}" for place in range(seats))
        click.echo(
            f"{seats} players, {mean(minutes):.0f} min. Escapes a match: {chances}. "
            f"Of {wins.total()} sole wins: {shares}."
        )


if __name__ == "__main__":
    measure()
