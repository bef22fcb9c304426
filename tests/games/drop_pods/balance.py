"""The figures on the game's page: `python -m tests.games.drop_pods.balance [MATCHES]`."""

import statistics
from collections import Counter

import click

from farside.games.drop_pods import DropPods
from farside.games.drop_pods.bot import SensibleBot
from farside.games.drop_pods.upgrades import DECK
from tests.support.balance import print_table, share
from tests.support.playthroughs import played

TARGET_ROUNDS = range(15, 31)


def final_positions(seats, matches):
    bots = [SensibleBot()] * seats
    return [played(DropPods(), seats, seed=seed, bots=bots)[1].truth for seed in range(matches)]


def bought(ends):
    """For each upgrade, the number of matches in which somebody bought it."""
    return Counter(card for end in ends for card in {c for system in end.systems for c in system.upgrades})


def figures(ends):
    rounds, buyers = [end.round for end in ends], bought(ends)

    return {
        "Rounds: least, median, most": f"{min(rounds)}, {statistics.median_low(rounds)}, {max(rounds)}",
        "Lasted 15 to 30 rounds": share(statistics.mean(each in TARGET_ROUNDS for each in rounds)),
        "Reached the round limit": share(statistics.mean(end.ending == "round_limit" for end in ends)),
        **{f"{card.title} bought": share(buyers[upgrade] / len(ends)) for upgrade, card in DECK.items()},
    }


@click.command()
@click.argument("matches", default=200, type=click.IntRange(1))
def report(matches):
    print_table({seats: figures(final_positions(seats, matches)) for seats in range(2, 7)})


if __name__ == "__main__":
    report()
