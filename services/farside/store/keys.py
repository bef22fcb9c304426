"""Every key of the store. A shard's keys share a hash tag, so one script can cover them on a cluster."""

import hashlib
import re
import zlib

SHARDS = 16
"""Part of the store's format: it decides where every match lives."""

PREFIX = "farside:"
FORMAT = "farside:format"
UNFINISHED = "farside:unfinished"
"""Names the restore or rebuild that has the store half-made. No service starts on it."""
ARCHIVE = "farside:archive"
"""The identity of the store's archive, from its first use."""
ARCHIVE_MARKS = "farside:archive:marks"
"""Numbers that only rise: the archive's `writes`, and when its `newest` match ended."""
ARCHIVE_DAMAGED = "farside:archive:damaged"
FENCE = "farside:fence"
"""Written and deleted in one step, to have a write to wait for."""
ARCHIVE_FAULT = "farside:archive:fault"
"""Why a service lately couldn't write to the archive."""
ARCHIVE_PAUSED = "farside:archive:paused"
GAMES = "farside:games"
MATCH_ID = re.compile(r"[A-Za-z0-9_-]{8,64}")


def instances(service: str) -> str:
    return f"farside:instances:{service}"


def ready_checks(player_id: str) -> str:
    return f"farside:ready-checks:{player_id}"


def shard_of(match_id: str) -> int:
    return zlib.crc32(match_id.encode()) % SHARDS


def mark_of(name: str) -> int:
    """Stands for something archived. Redis keeps a set of whole numbers in 8 bytes each."""
    return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()[:8], signed=True)


class ShardKeys:
    def __init__(self, shard: int) -> None:
        self.prefix = prefix = f"farside:{{{shard}}}:"
        self.lease = prefix + "lease"
        self.play_time = prefix + "time"
        self.outbox = prefix + "results"
        self.held = prefix + "held"
        self.opened = prefix + "opened"
        self.to_pack = prefix + "to-pack"
        self.turns = prefix + "turns"
        self.summaries = prefix + "summaries"
        self.rematches = prefix + "rematches"
        self.archived = prefix + "archived"
        self.analyses = prefix + "analyses"
        self.analyses_by_time = prefix + "analyses:times"

    def stream(self, match_id: str) -> str:
        return f"{self.prefix}match:{match_id}"

    def packed(self, match_id: str) -> str:
        return f"{self.prefix}match:{match_id}:packed"

    def snapshot(self, match_id: str) -> str:
        return f"{self.prefix}snapshot:{match_id}"

    def rulings(self, match_id: str) -> str:
        return f"{self.prefix}rulings:{match_id}"

    def waits(self, match_id: str) -> str:
        return f"{self.prefix}waits:{match_id}"

    def quiet(self, match_id: str, player_id: str) -> str:
        return f"{self.prefix}quiet:{match_id}:{player_id}"

    def invitation(self, match_id: str) -> str:
        return f"{self.prefix}invitation:{match_id}"

    def due(self, game: str) -> str:
        return f"{self.prefix}due:{game}"

    def index(self, *, finished: bool, player_id: str = "") -> str:
        return f"{self.prefix}{'finished' if finished else 'running'}:{player_id}"


BY_SHARD = tuple(ShardKeys(shard) for shard in range(SHARDS))


def keys_of(match_id: str) -> ShardKeys:
    return BY_SHARD[shard_of(match_id)]
