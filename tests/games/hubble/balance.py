"""The figures on the game's page: `python -m tests.games.hubble.balance team|places [MATCHES]`."""

from collections import Counter
from statistics import mean, median_low

import click

from farside.games.hubble import Hubble
from farside.games.hubble.bot import SensibleBot
from farside.games.kit import RandomBot
from tests.support.balance import print_table, share
from tests.support.playthroughs import played


def final_positions(bot, seats, matches, options=None):
    bots = [bot] * seats
    return [
        played(Hubble(), seats, seed=seed, options=options, bots=bots)[1].truth for seed in range(matches)
    ]


def is_won(end):
    return end.cause in ("science", "tiles")


def team(seats, matches):
    sensible, random = (final_positions(bot, seats, matches) for bot in (SensibleBot(), RandomBot()))
    turns = [end.turns for end in sensible if end.cause == "tiles"]
    return {
        "`sensible` wins": share(mean(map(is_won, sensible))),
        "`random` wins": share(mean(map(is_won, random))),
        "Turns to turn all 8 tiles: least, median, most": f"{min(turns)}, {median_low(turns)}, {max(turns)}",
        "That took 12 to 25 turns": share(mean(12 <= each <= 25 for each in turns)),
        "`sensible` wins by science": share(mean(end.cause == "science" for end in sensible)),
        "`sensible` reaches the round limit": share(mean(end.cause == "round_limit" for end in sensible)),
    }


def wins_by_place(seats, matches):
    """A roll decides who starts, so a count by seat would hide any edge of going first."""
    wins = Counter()
    for end in final_positions(SensibleBot(), seats, matches, Hubble.presets["ranked"].options):
        ranks = Hubble.standing(end).ranks
        if ranks.count(1) == 1:
            wins[(ranks.index(1) - end.starter) % seats] += 1
    return [wins[place] for place in range(seats)]


@click.command()
@click.argument("table", type=click.Choice(["team", "places"]))
@click.argument("matches", default=500, type=click.IntRange(10))
def report(table, matches):
    if table == "team":
        print_table({seats: team(seats, matches) for seats in range(1, 7)})
        return
    click.echo(
        "| Players | Decided | Wins by place in the turn order | Widest gap, in points |\n|---|---|---|---|"
    )
    for seats in range(2, 7):
        wins = wins_by_place(seats, matches)
        shares = [each / sum(wins) for each in wins]
        gap = 100 * max(abs(each - 1 / seats) for each in shares)
        click.echo(f"| {seats} | {sum(wins):,} | {', '.join(map(share, shares))} | {gap:.1f} |")


if __name__ == "__main__":
    report()
