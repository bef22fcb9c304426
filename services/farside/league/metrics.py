"""The league's metrics. No label holds a match or a player."""

from prometheus_client import Counter, Gauge, Histogram

OPEN_CALLS = Gauge("farside_league_open_calls", "Relayed calls and streams that haven't ended.")
DELIVERIES = Counter("farside_deliveries", "Attempts at webhooks and notices.", ["outcome"])
TICKETS_WAITING = Gauge("farside_tickets_waiting", "Tickets in every queue. Each instance counts them all.")
TICKETS_ENDED = Counter("farside_tickets_ended", "Tickets that this instance ended.", ["status"])
TICKET_WAIT = Histogram(
    "farside_ticket_wait_seconds",
    "From a ticket to its playable match.",
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300),
)
