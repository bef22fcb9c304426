"""The gateway's metrics. No label holds a match or a player."""

from prometheus_client import Counter, Gauge, Histogram

from farside.runtime.process import SECONDS_BUCKETS
from farside.runtime.refusals import CODES

CALLS = Counter("farside_calls", "Calls received, but for moves.", ["call"])
REFUSALS = Counter("farside_refusals", "Calls refused.", ["code"])
MOVES = Counter("farside_moves", "Commands acknowledged.")
MOVE_SECONDS = Histogram(
    "farside_move_seconds",
    "From the gateway to the disk and back, for the slowest command of each batch of answers.",
    buckets=SECONDS_BUCKETS,
)
CONNECTIONS = Gauge("farside_connections", "Open sockets and streams.", ["transport"])
CONNECTIONS_USED = Gauge("farside_connections_used_ratio", "The share in use of the connections allowed.")
UNSENT_BYTES = Gauge("farside_unsent_bytes", "Bytes that wait for WebSockets whose readers are behind.")
STORE_BYTES = Gauge("farside_store_memory_bytes", "The store's memory, and its limit or 0.", ["kind"])
WATCHERS = Gauge("farside_watchers", "Open subscriptions to matches.")
STALLED = Counter("farside_stalled_readers", "Readers that were dropped for not keeping up.")
REPLAY_PARTS = Counter("farside_replay_parts_built", "Parts of replays that were built.")

_LIMITED = Counter(
    "farside_limited", "Calls and connections refused by one of the gateway's limits.", ["limit"]
)
_LIMITS = ("requests", "connections", "streams", "guests", "entrants", "matches", "open_matches", "overload")
LIMITED = {limit: _LIMITED.labels(limit) for limit in _LIMITS}

# Prometheus can't see a rise in a counter that begins at one.
for _code in CODES:
    REFUSALS.labels(_code)
for _transport in ("websocket", "http", "grpc"):
    CONNECTIONS.labels(_transport)
