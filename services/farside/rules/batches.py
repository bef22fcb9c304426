"""Works through a batch. Whatever one match's rules do, the others get their verdicts."""

import time
from collections.abc import Iterable
from functools import cache

from prometheus_client import Counter, Histogram

from farside.games import registry
from farside.games.kit import BadOptions
from farside.games.referee.errors import StaleSnapshot
from farside.rules.jobs import WORK
from farside.rules.states import Forgotten
from farside.rules.watchdog import Overrun, Watchdog
from farside.runtime.logs import Log
from farside.runtime.process import SECONDS_BUCKETS
from farside.runtime.refusals import Refusal
from farside.v1.rules_pb2 import Batch, Job, Verdict, Verdicts

RULE_CPU_S_MAX = 1.0
REBUILD_CPU_S_MAX = 4.0
QUICK_BOT_CPU_S_MAX = 0.05
QUICK_BOT_TICKS_MAX = 10
"""A bot that sleeps or waits uses no CPU, but holds up the quick ones all the same."""
SLOW_BOT_CPU_S_MAX = 5.0

JOBS = Counter("farside_rules_jobs", "Jobs worked out.", ["game"])
FAILURES = Counter("farside_rule_failures", "Jobs in which a rule or a bot failed.", ["game", "cause"])
SECONDS = Histogram(
    "farside_rules_batch_seconds", "Time spent on a batch.", ["game"], buckets=SECONDS_BUCKETS
)

log = Log(__name__)
_LIMITS = dict.fromkeys(
    (Job.KIND_FOLD, Job.KIND_RECOUNT, Job.KIND_VERIFY, Job.KIND_ANALYSE), REBUILD_CPU_S_MAX
)
_LIMITS[Job.KIND_HINT] = SLOW_BOT_CPU_S_MAX


def count_from_zero(games: Iterable[str]) -> None:
    """Prometheus can't see a rise in a counter that begins at one."""
    for game in games:
        for cause in ("bot", "overrun", "rule_failed"):
            FAILURES.labels(game, cause)


def work_through(batch: Batch, watchdog: Watchdog) -> Verdicts:
    answer = Verdicts(id=batch.id)
    if not batch.jobs:
        return answer
    began, game = time.perf_counter(), batch.game
    add_verdict, think = answer.verdicts.add, Job.KIND_THINK
    with watchdog.watching():
        for job in batch.jobs:
            verdict, kind = add_verdict(), job.kind
            try:
                rules = registry.rulebook(game, job.rules_version or None)
                if kind != think:
                    watchdog.allow(_LIMITS.get(kind, RULE_CPU_S_MAX))
                elif batch.slow:
                    watchdog.allow(SLOW_BOT_CPU_S_MAX)
                else:
                    watchdog.allow(QUICK_BOT_CPU_S_MAX, QUICK_BOT_TICKS_MAX)
                try:
                    WORK[kind](rules, job, verdict)
                finally:
                    watchdog.limit_s = None
            except (Exception, Overrun, SystemExit) as error:
                _fail(batch, job, verdict, error)
    jobs, seconds = _metrics_of(game)
    jobs.inc(len(batch.jobs))
    seconds.observe(time.perf_counter() - began)
    return answer


@cache
def _metrics_of(game: str) -> tuple[Counter, Histogram]:
    return JOBS.labels(game), SECONDS.labels(game)


def _fail(batch: Batch, job: Job, verdict: Verdict, error: BaseException) -> None:
    verdict.Clear()
    thinking = job.kind == Job.KIND_THINK
    if isinstance(error, BadOptions):
        code, message = "bad_options", str(error)
    elif isinstance(error, Refusal) and not thinking:
        code, message = error.code, error.message
    elif isinstance(error, Forgotten):
        code, message = "forgotten", "This worker doesn't remember the match."
    elif isinstance(error, StaleSnapshot):
        code, message = "stale_snapshot", "The snapshot was made by other code."
    elif isinstance(error, registry.UnknownVersion):
        code, message = "no_version", f"No worker has this match's rules. {error}"
    elif isinstance(error, Overrun) and thinking and not batch.slow:
        code, message = "overrun", "The bot needs the slow queue."
    else:
        if isinstance(error, Overrun | MemoryError):
            code, message = "overrun", "A rule took too much time or memory, and was stopped."
        else:
            code, message = "rule_failed", "The game's rules failed at this. Nothing was changed."
        FAILURES.labels(batch.game, "bot" if thinking else code).inc()
        kind = Job.Kind.Name(job.kind) if job.kind in Job.Kind.values() else job.kind
        log.error("a rule failed", error, game=batch.game, match_id=job.match_id, job=kind)
    verdict.refusal.code, verdict.refusal.message = code, message
