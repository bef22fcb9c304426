"""The games that workers have offered, each with its job queues and its play time."""

from collections.abc import Iterable
from time import monotonic

from farside.match import metrics
from farside.match.broker import Broker
from farside.match.job_queue import JobQueue
from farside.runtime import celery_protocol
from farside.runtime.refusals import Refusal, unavailable
from farside.store import manifests
from farside.store.connection import Store
from farside.v1 import match_pb2, table_pb2

GRACE_S = 1.0
"""Play time runs this far past the last sign of life, so it is the most that an outage can cost a player."""


class PlayClock:
    """Counts milliseconds, but never past the moment that `run_until` last gave."""

    def __init__(self) -> None:
        self._counted = 0.0
        self._since = self._until = monotonic()

    def _seconds(self, now: float) -> float:
        end = now if now < self._until else self._until
        return self._counted + (end - self._since if end > self._since else 0.0)

    def now_ms(self) -> int:
        return int(self._seconds(monotonic()) * 1000)

    def run_until(self, until: float) -> None:
        now = monotonic()
        self._counted, self._since, self._until = self._seconds(now), now, until


class HostedGame:
    def __init__(self, broker: Broker, manifest: table_pb2.Game) -> None:
        self.id = manifest.id
        self.manifest = manifest
        self.moves, self.side, self.slow = self.queues = [
            JobQueue(broker, manifest.id, queue) for queue in celery_protocol.QUEUES
        ]
        self.clock = PlayClock()
        metrics.WORKERS_UP.labels(manifest.id).set_function(lambda: self.answering)

    @property
    def answering(self) -> bool:
        return self.moves.is_answering and self.side.quiet_since is None


class Games:
    def __init__(self, store: Store, broker: Broker) -> None:
        self._store = store
        self._broker = broker
        self._stored: dict[str, bytes] = {}
        self.by_id: dict[str, HostedGame] = {}

    def get(self, game_id: str) -> HostedGame:
        if game := self.by_id.get(game_id):
            return game
        if not self.by_id:
            raise unavailable("No rules worker has started yet.")
        known = ", ".join(sorted(self.by_id))
        raise Refusal("unknown_game", f"There is no game {game_id[:40]!r} here. There are: {known}.")

    async def board(self, game_id: str) -> match_pb2.BoardFiles:
        announced = await self._broker.board(self.get(game_id).id)
        if announced is None:
            raise unavailable("The game's workers haven't announced its board yet.")
        return match_pb2.BoardFiles.FromString(announced)

    async def load_known(self) -> None:
        """A game stays known while its workers are away, so that its callers hear "try again"."""
        for manifest in await manifests.read_all(self._store):
            self._stored[self._host(manifest)] = manifest

    async def discover(self) -> None:
        for manifest in await self._broker.manifests():
            if manifest not in self._stored.values():
                await manifests.save(self._store, game_id := self._host(manifest), manifest)
                self._stored[game_id] = manifest
        # Probes pile up in the queue of a worker that stays away.
        queues = (queue for game in self.by_id.values() for queue in game.queues)
        await self._broker.trim(queue.queue_name for queue in queues if queue.quiet_since is not None)

    def _host(self, serialised: bytes) -> str:
        manifest = table_pb2.Game.FromString(serialised)
        if manifest.id in self.by_id:
            self.by_id[manifest.id].manifest = manifest
        else:
            self.by_id[manifest.id] = HostedGame(self._broker, manifest)
        return manifest.id

    def keep_active(self, game_ids: Iterable[str]) -> None:
        """Has these games' workers probed often, since a clock or a timer of theirs may be running."""
        for game_id in game_ids:
            if game := self.by_id.get(game_id):
                game.moves.keep_active()

    def tick(self, others_alive_at: float) -> None:
        """`others_alive_at` is when the store and a gateway were both last heard from."""
        now = monotonic()
        for game in self.by_id.values():
            for queue in game.queues:
                queue.tick(now)
            # A game with no deadline and no move in hand has nobody to lose time by its workers' absence.
            workers_alive_at = game.moves.answered_at if game.moves.is_active(now) else now
            game.clock.run_until(min(others_alive_at, workers_alive_at) + GRACE_S)
