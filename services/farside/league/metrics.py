"""The league's metrics. No label holds a match or a player."""

import math
from functools import partial
from pathlib import Path

from prometheus_client import Counter, Gauge, Histogram

from farside.runtime import backups
from farside.runtime.settings import Settings

OPEN_CALLS = Gauge("farside_league_open_calls", "Relayed calls and streams that haven't ended.")
DELIVERIES = Counter("farside_deliveries", "Attempts at webhooks and notices.", ["outcome"])
TICKETS_WAITING = Gauge("farside_tickets_waiting", "Tickets in every queue. Each instance counts them all.")
TICKETS_ENDED = Counter("farside_tickets_ended", "Tickets that this instance ended.", ["status"])
TICKET_WAIT = Histogram(
    "farside_ticket_wait_seconds",
    "From a ticket to its playable match.",
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300),
)
BACKUP_AGE = Gauge("farside_backup_age_seconds", "Of the newest backup: +Inf with none, NaN with no folder.")
BACKUP_EVERY = Gauge("farside_backup_every_seconds", "The time that should lie between backups, or 0.")


def watch_backups(settings: Settings) -> None:
    """The folder is looked at only when the metrics are read."""
    BACKUP_EVERY.set(settings.backup_every_s)
    BACKUP_AGE.set(math.nan)
    if settings.backup_folder:
        BACKUP_AGE.set_function(partial(backups.age_s, Path(settings.backup_folder)))
