"""Tells a director what an order would do, and asks before it is sent."""

import sys
from typing import Any

import click

from farside.cli.connection import Connection
from farside.cli.terminal.text import say, warn
from farside.runtime.sanitize import one_line

ASKING = (
    click.option("--yes", "asking", flag_value="never", help="Do it without asking."),
    click.option("--dry-run", "asking", flag_value="only", help="Only say what it would do."),
)


async def agreed(
    connection: Connection, event_id: str, asking: str | None, order: str, **fields: Any
) -> bool:
    """Without a terminal, it asks only where `asking` is "always"."""
    shown = None
    while True:
        told = await connection.client.preview_order(event_id, order, **fields)
        # The event may have moved on while the director was reading.
        if told.changes == shown:
            return True
        if asking == "only":
            say("\n".join(map(one_line, [*told.changes, *told.stays, "Nothing was done."])))
            return False
        for sentence in [*told.changes, *told.stays] if told.changes else ():
            warn(one_line(sentence))
        if asking == "never" or not (asking == "always" or (told.changes and sys.stdin.isatty())):
            return True
        click.confirm("Go ahead?", abort=True, err=True)
        shown = told.changes
