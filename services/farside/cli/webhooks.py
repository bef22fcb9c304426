"""What the webhook commands of events and series share."""

import click

from farside.cli.terminal.text import Failure, say
from farside.client import WebhookTrial

FLAGS = (
    click.option(
        "--service",
        type=click.Choice(["discord", "slack", "json"], case_sensitive=False),
        callback=lambda _context, _option, value: value or "",
        help="What the receiver takes. The default is told from the URL.",
    ),
    click.option("--test", is_flag=True, help="Send a test. With no URL, the webhook stays as it is."),
)


def say_saved(service: str, secret: str) -> None:
    if service:
        say(f"Registration, pairings, results and the podium will be posted to {service.title()}.")
    else:
        say(f"Deliveries are signed with this secret: {secret}" if secret else "There is no webhook now.")


def check_arrived(trial: WebhookTrial, *, quietly: bool = False) -> None:
    if not trial.arrived:
        raise Failure(trial.trouble)
    if not quietly:
        say("The test arrived.")
