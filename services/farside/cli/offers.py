"""`farside rematch` and `farside cancel`: offering a match, and backing out of one that hasn't started."""

import click

from farside.cli.connection import Connection, online, signed_in
from farside.cli.options import json_flag
from farside.cli.play import sit
from farside.cli.terminal.text import say, say_json
from farside.runtime.sanitize import one_line


@click.command()
@click.argument("match_id", metavar="MATCH")
@json_flag
@signed_in
async def rematch(connection: Connection, match_id: str, as_json: bool) -> None:
    """Offer or accept the rematch of a finished MATCH, and play it.

    It is unrated, with the same options and clock, and the seats move round by one. With --json, it prints
    the rematch and leaves the playing to you.
    """
    match = await connection.client.rematch(match_id)
    if as_json:
        say_json(match)
        return
    say("The rematch is unrated, with the same options and clock, and the seats move round by one.")
    connection.be_patient()
    await sit(connection, match)


@click.command()
@click.argument("target", metavar="MATCH | CODE")
@json_flag
@online
async def cancel(connection: Connection, target: str, as_json: bool) -> None:
    """Withdraw, decline or leave a MATCH that waits for its players, or decline an invitation by its CODE."""
    match_id, _, secret = target.strip().partition(".")
    if secret:
        await connection.sign_in()
    else:
        connection.require_token()
    match = await connection.client.cancel_match(match_id, invitation=target if secret else "")
    if as_json:
        say_json(match)
    else:
        say(one_line(match.cancellation.message) if match.cancellation else "You have given up your seat.")
