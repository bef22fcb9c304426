"""The match service's metrics. No label holds a match or a player."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

from farside.runtime.process import SECONDS_BUCKETS, SIZE_BUCKETS

MATCHES_STARTED = Counter("farside_matches_started", "Matches started.", ["game"])
MATCHES_FINISHED = Counter("farside_matches_finished", "Matches finished.", ["game"])
MATCHES_LOADED = Gauge("farside_matches_loaded", "Matches in this instance's memory.")
MATCHES_HELD = Gauge("farside_matches_held", "Matches held for the admin, in this instance's shards.")
REBUILDS = Counter("farside_rebuilds", "Matches rebuilt from the store.", ["start"])
SHARDS_OWNED = Gauge("farside_shards_owned", "Shards that this instance leases.")
STAGE_SECONDS = Histogram(
    "farside_stage_seconds", "Time that a batch spent in a stage.", ["stage"], buckets=SECONDS_BUCKETS
)
BATCH_SIZE = Histogram("farside_batch_size", "Jobs or appends in a batch.", ["stage"], buckets=SIZE_BUCKETS)
QUEUE_DEPTH = Gauge("farside_queue_depth", "Jobs waiting to be sent to the workers.", ["game", "queue"])
LATE_BATCHES = Counter("farside_late_batches", "Batches that weren't answered in time.", ["game", "queue"])
WORKERS_UP = Gauge("farside_workers_up", "Whether a game's workers answer.", ["game"])
TIMER_LAG = Histogram(
    "farside_timer_lag_seconds", "How late a clock or timer was sent to the rules.", buckets=SECONDS_BUCKETS
)


@cache
def _of_stage(stage: str) -> tuple[Histogram, Histogram]:
    return BATCH_SIZE.labels(stage), STAGE_SECONDS.labels(stage)


def observe_batch(stage: str, size: int, seconds: float) -> None:
    sizes, times = _of_stage(stage)
    sizes.observe(size)
    times.observe(seconds)
