"""For the scripts that measure a game's balance, and print the table on its page."""

import click


def share(fraction):
    return f"{fraction:.1%}".replace(".0", "")


def print_table(columns):
    """`columns` holds each number of players' figures, by name."""
    click.echo(f"| Players | {' | '.join(map(str, columns))} |\n|---{'|---' * len(columns)}|")
    for row in next(iter(columns.values())):
        click.echo(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")
