"""The records of a match that the services read. These are stored formats: only add to them."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw, Struct

from farside.runtime import proto_json
from farside.runtime.viewers import bot_bits
from farside.v1 import table_pb2


class _Setup(Struct):
    game: str
    rules_version: int
    options: Raw
    clock: dict[str, float | int]
    unready: tuple[int, ...] = ()


class Header(Struct, kw_only=True, dict=True):
    """The first record of a match's stream. It holds the seed, so it leaves only in a finished export."""

    format: int
    match_id: str
    setup: Raw
    seed_hash: str
    players: list[str]
    created_ms: int
    began_ms: int
    """The shard's play time when the match began. Entries count from here."""
    private: bool = False
    delay_ms: int = 0
    casters: list[str] = []
    bot_pace_ms: int = 0
    rated: bool = False
    event_id: str = ""
    closed: bool = False
    unrated_reason: str = ""
    variant: str = ""
    sides: tuple[int, ...] = ()
    cooperative: bool = False
    rematch_of: str = ""
    unlisted_until_ms: int = 0
    stored_settings: dict[str, Any] = msgspec.field(default_factory=dict, name="settings")

    @classmethod
    def of(cls, settings: table_pb2.MatchSettings, **fields: Any) -> "Header":
        """The four settings of format 1 keep their own fields, so those can be read from any header."""
        return cls(
            private=settings.private,
            delay_ms=round(settings.delay_s * 1000),
            casters=list(settings.casters),
            bot_pace_ms=settings.bot_pace_ms,
            stored_settings=proto_json.to_plain(settings),
            **fields,
        )

    @property
    def settings(self) -> table_pb2.MatchSettings:
        own: dict[str, Any] = {name: getattr(self, name) for name in ("private", "casters", "bot_pace_ms")}
        own["delay_s"] = self.delay_ms / 1000
        return table_pb2.MatchSettings(**self.stored_settings | own)

    @cached_property
    def rules(self) -> _Setup:
        return msgspec.json.decode(self.setup, type=_Setup)

    @cached_property
    def bots(self) -> int:
        """The viewer bits of the seats that hosted bots play."""
        return bot_bits(self.players)

    def summary(self, result: table_pb2.Result | None = None, finished_ms: int = 0) -> table_pb2.Match:
        return table_pb2.Match(
            match_id=self.match_id,
            game=self.rules.game,
            rules_version=self.rules.rules_version,
            status="finished" if result else "running",
            players=[table_pb2.Player(player_id=player) for player in self.players],
            options=bytes(self.rules.options).decode(),
            clock=proto_json.from_plain(table_pb2.Clock, self.rules.clock),
            seed_hash=self.seed_hash,
            created_ms=self.created_ms,
            finished_ms=finished_ms,
            result=result,
            private=self.private,
            delay_s=self.delay_ms / 1000,
            casters=[table_pb2.Player(player_id=caster) for caster in self.casters],
            rated=self.rated,
            event_id=self.event_id,
            closed=self.closed,
            unrated_reason=self.unrated_reason,
            variant=self.variant,
            sides=self.sides,
            cooperative=self.cooperative,
            rematch_of=self.rematch_of,
            unlisted_until_ms=self.unlisted_until_ms,
            settings=self.settings,
            ready_check_seats=self.rules.unready,
        )


class EntryMetadata(Struct, gc=False):
    """Who sent an entry's command, when, and who was told. Its events stay unread."""

    at: int
    command: str
    seat: int | None = None
    number: int | None = None
    move: Raw = Raw()
    told: int = 0
    waiting: tuple[int, ...] = ()
    result: Raw = Raw()


class EntryState(Struct, gc=False):
    """The public state of play after an entry. A stream's header reads as one with no command."""

    at: int = 0
    command: str = ""
    waiting: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    clocks: tuple[tuple[int, int | None, int], ...] = ()
    """Each seat's bank, deadline in match time, and time-outs."""
    timers: dict[str, int] | None = None
    result: Raw = Raw()


read_header = msgspec.json.Decoder(Header).decode
read_metadata = msgspec.json.Decoder(EntryMetadata).decode
read_entry_state = msgspec.json.Decoder(EntryState).decode
