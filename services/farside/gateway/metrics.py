"""The gateway's metrics. No label holds a match or a player."""

from prometheus_client import Counter, Gauge, Histogram

from farside.runtime.process import SECONDS_BUCKETS

CALLS = Counter("farside_calls", "Calls received, but for moves.", ["call"])
REFUSALS = Counter("farside_refusals", "Calls refused.", ["code"])
MOVES = Counter("farside_moves", "Commands acknowledged.")
MOVE_SECONDS = Histogram(
    "farside_move_seconds",
    "From the gateway to the disk and back, for the slowest command of each batch of answers.",
    buckets=SECONDS_BUCKETS,
)
CONNECTIONS = Gauge("farside_connections", "Open sockets and streams.", ["transport"])
WATCHERS = Gauge("farside_watchers", "Open subscriptions to matches.")
STALLED = Counter("farside_stalled_readers", "Readers that were dropped for not keeping up.")
