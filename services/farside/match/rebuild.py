"""A match's state from its stream, with or without its snapshot."""

from collections.abc import Sequence

from farside.match import metrics
from farside.match.games import HostedGame
from farside.runtime.refusals import Refusal
from farside.store import matches
from farside.store.connection import Store
from farside.store.records import Header
from farside.v1.rules_pb2 import Job, Verdict

ENTRIES_PER_FOLD_MAX = 2_000


async def fold(
    game: HostedGame,
    header: Header,
    state: bytes,
    entries: Sequence[bytes],
    *,
    watchers: int = 0,
    bots: int = 0,
) -> Verdict:
    """With no state, from the blank table. With `watchers`, pass no more entries than one job takes."""
    for first in range(0, max(1, len(entries)), ENTRIES_PER_FOLD_MAX):
        verdict = await game.side.ask(
            Job(
                kind=Job.KIND_FOLD,
                match_id=header.match_id,
                rules_version=header.rules.rules_version,
                state=state,
                setup=b"" if state else bytes(header.setup),
                entries=entries[first : first + ENTRIES_PER_FOLD_MAX],
                watchers=watchers,
                bots=bots,
            )
        )
        state = verdict.state
    return verdict


async def rebuild(store: Store, game: HostedGame, header: Header) -> tuple[Verdict, int, int]:
    """The folded state, the stream's version, and the version of the snapshot that it began from."""
    if snapshot := await matches.read_snapshot(store, header.match_id):
        version, state = snapshot
        # One record back, to be sure that the stream has got as far as the snapshot says.
        if tail := await matches.read(store, header.match_id, max(0, version - 1)):
            try:
                verdict = await fold(game, header, state, tail[1:], bots=header.bots)
            except Refusal as refusal:
                if refusal.code not in ("stale_snapshot", "rule_failed"):
                    raise
            else:
                metrics.REBUILDS.labels("snapshot").inc()
                return verdict, version + len(tail) - 1, version
    entries = await matches.read(store, header.match_id, 1)
    verdict = await fold(game, header, b"", entries, bots=header.bots)
    metrics.REBUILDS.labels("blank").inc()
    return verdict, 1 + len(entries), 0
