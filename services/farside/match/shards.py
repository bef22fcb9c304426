"""The shards that this instance leases. Live instances share them out by name, with no leader."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from time import monotonic

from farside.match import metrics
from farside.match.games import Games, HostedGame
from farside.runtime import rest
from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal, unavailable
from farside.store import keys, leases
from farside.store.connection import Store

log = Log(__name__)


class Shard:
    """A shard, for as long as this instance holds its lease without a break."""

    def __init__(self, number: int, holder: str, stored_times: dict[str, int]) -> None:
        self.number = number
        self.keys = keys.BY_SHARD[number]
        self.holder = holder
        self.valid_until = 0.0
        self._stored_times = stored_times
        self._offsets: dict[str, int] = {}
        self._stands_still = False
        self._was_read = False

    def play_time(self, game: HostedGame) -> int:
        self._was_read = True
        now = game.clock.now_ms()
        offset = self._offsets.get(game.id)
        if offset is None:
            offset = self._offsets[game.id] = self._stored_times.get(game.id, 0) - now
            self._stands_still = False
            rest.stir()
        return now + offset

    def times_to_store(self, games: Iterable[HostedGame]) -> dict[str, int]:
        times = {} if self._stands_still else {game.id: self.play_time(game) for game in games}
        self._was_read = False
        return times

    def renewed(self, stored_times: Mapping[str, int], *, in_use: bool) -> None:
        """With no match running, play time stands still at what is stored, so nothing need be written."""
        self._stands_still = not (in_use or self._was_read)
        if self._stands_still:
            self._stored_times.update(stored_times)
            self._offsets.clear()
        else:
            rest.stir()


@dataclass(eq=False)
class Shards:
    _store: Store
    _games: Games
    _name: str
    _address: str
    lost: Callable[[Shard], None]
    due: Callable[[str], None]

    def __post_init__(self) -> None:
        self._name = "-".join(self._name.split())
        self._holder = f"{self._name} {self._address} {secrets.token_hex(6)}"
        self.owned: dict[int, Shard] = {}
        self.renewed_at = float("-inf")
        """When the leases were last renewed by a store that had room for moves."""
        self.trouble = ""
        """Why the last renewal failed, if it did."""
        metrics.SHARDS_OWNED.set_function(lambda: len(self.owned))

    def of(self, match_id: str) -> Shard:
        shard = self.owned.get(keys.shard_of(match_id))
        if shard and monotonic() <= shard.valid_until:
            return shard
        if self.trouble:
            raise Refusal("unavailable", self.trouble)
        raise unavailable("The store isn't answering." if shard else "The match is between owners.")

    def owned_keys(self) -> list[keys.ShardKeys]:
        return [shard.keys for shard in self.owned.values()]

    async def renew(self) -> None:
        try:
            names = await leases.live_instances(self._store, "match", self._name)
            wanted = {n for n in range(keys.SHARDS) if names[n % len(names)] == self._name}
            await self._claim(wanted)
            # If another instance dies while it has a match, we must be as quick as ever to take it over.
            if wanted != self.owned.keys() or (rest.is_near() and await leases.any_running(self._store)):
                rest.stir()
            # Leases are renewed in a full store too, where no move can be made and so no clock may run.
            await leases.check_room(self._store, list(self.owned))
        except Refusal as refusal:
            self.trouble = refusal.message
            raise
        self.trouble, self.renewed_at = "", monotonic()

    async def give_up(self) -> None:
        await leases.live_instances(self._store, "match", self._name, 0)
        await self._claim(set())

    async def _claim(self, wanted: set[int]) -> None:
        claims = []
        for number in sorted(wanted | self.owned.keys()):
            shard = self.owned.get(number)
            times = shard.times_to_store(self._games.by_id.values()) if shard else {}
            claims.append(leases.LeaseRequest(number, number in wanted, times))
            if number not in wanted:
                self._drop(number)
        asked_at = monotonic()
        outcomes = await leases.renew(self._store, self._holder, claims)
        unknown = None
        for claim, outcome in zip(claims, outcomes, strict=True):
            if isinstance(outcome, Refusal):
                unknown = outcome
            else:
                await self._apply_outcome(claim, outcome, asked_at + leases.LEASE_MS / 1000)
        if unknown:
            raise unknown

    async def _apply_outcome(
        self, claim: leases.LeaseRequest, outcome: leases.Taken | leases.Kept | None, until: float
    ) -> None:
        number = claim.shard
        if isinstance(outcome, leases.Kept) and number not in self.owned:
            # We took it, and never heard back. Its stored play time is untouched.
            outcome = leases.Taken(await leases.read_play_times(self._store, keys.BY_SHARD[number]))
        if not isinstance(outcome, leases.Kept):
            self._drop(number)
        if isinstance(outcome, leases.Taken):
            self.owned[number] = Shard(number, self._holder, outcome.play_times)
            self._games.keep_active(self._games.by_id)
            log.debug("lease taken", shard=number)
        if outcome is not None:
            self.owned[number].valid_until = until
        if isinstance(outcome, leases.Kept):
            self.owned[number].renewed(claim.play_times, in_use=outcome.has_running or bool(outcome.timed))
            self._games.keep_active(outcome.timed)
            for match_id in outcome.due:
                self.due(match_id)

    def _drop(self, number: int) -> None:
        if shard := self.owned.pop(number, None):
            log.info("lease ended", shard=number)
            self.lost(shard)
