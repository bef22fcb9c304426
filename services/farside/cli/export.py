"""`farside export`: a finished match's file."""

import sys

import click

from farside.cli.connection import Connection, online
from farside.runtime.sanitize import one_line


@click.command()
@click.argument("match_id", metavar="MATCH")
@online
async def export(connection: Connection, match_id: str) -> None:
    """Print a finished MATCH as JSON Lines, with its seed and every secret, for `farside verify`."""
    await connection.look_up(match_id)
    connection.be_patient()
    # Every page comes first, so that a failure leaves no half of a file.
    lines = await connection.client.export(match_id)
    if sys.stdout.isatty():
        lines = [one_line(line) for line in lines]
    click.echo("".join(f"{line}\n" for line in lines).encode(), nl=False)
