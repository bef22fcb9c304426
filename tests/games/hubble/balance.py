"""The figures on the game's page: `python -m tests.games.hubble.balance [MATCHES]`."""

from statistics import mean, median_low

import click

from farside.games.hubble import Hubble
from farside.games.hubble.bot import SensibleBot
from farside.games.kit import RandomBot
from tests.support.balance import print_table, share
from tests.support.playthroughs import played


def final_positions(bot, seats, matches):
    return [played(Hubble(), seats, seed=seed, bots=[bot] * seats)[1].truth for seed in range(matches)]


def is_won(end):
    return end.cause in ("science", "tiles")


def figures(seats, matches):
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


@click.command()
@click.argument("matches", default=500, type=click.IntRange(10))
def report(matches):
    print_table({seats: figures(seats, matches) for seats in range(1, 7)})


if __name__ == "__main__":
    report()
