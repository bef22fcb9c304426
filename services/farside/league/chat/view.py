"""What one reader is shown of a room, and what has changed since they were last told."""

from collections import Counter
from collections.abc import Iterable, Mapping

from farside.league.chat.access import TABLE
from farside.league.chat.rooms import Membership
from farside.store import players
from farside.store.connection import Store
from farside.store.league.chat import LINES_KEPT, Lines
from farside.store.players import Blocks, Profile
from farside.text import name_key
from farside.v1 import chat_pb2 as pb
from farside.v1.table_pb2 import Player


def channels(membership: Membership) -> tuple[str, ...]:
    """A moderator who can't read a delayed table still sees what moderators have told it."""
    allowed = membership.access
    return allowed.reads if allowed.writes in ("", *allowed.reads) else (*allowed.reads, TABLE)


def may_read(membership: Membership, line: pb.ChatLine) -> bool:
    return line.channel in membership.access.reads or bool(line.role)


def _is_shown(
    membership: Membership, line: pb.ChatLine, writer: Profile | None, blocks: Mapping[str, Blocks]
) -> bool:
    me, restrictions = membership.reader.player_id, membership.restrictions
    if not writer or writer.banned or line.line_id in restrictions.removed or not may_read(membership, line):
        return False
    if (writer.muted or writer.player_id in restrictions.muted) and not membership.reader.role:
        return False
    # Nobody can shut out a moderator's notices, or hide their own lines from one.
    if line.role:
        return True
    mine = blocks.get(me, Blocks())
    if writer.player_id in mine.muted or writer.player_id in mine.blocked:
        return False
    # Or a player could take a line back from the opponents alone, by blocking them.
    match = membership.room.match
    if match and match.sides and {me, writer.player_id} <= {each.player_id for each in match.players}:
        return True
    return bool(membership.access.role) or not players.are_apart(blocks, me, writer.player_id)


def _handles(present: Iterable[Profile]) -> dict[str, str]:
    """What tells namesakes apart."""
    names = {each.player_id: each for each in present}
    counts = Counter(name_key(each.name) for each in names.values())
    return {
        player_id: f"@{each.username}" if each.username else players.handle_of_guest(player_id)
        for player_id, each in names.items()
        if counts[name_key(each.name)] > 1
    }


class ChatView:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[str, list[pb.ChatLine]] = {}
        self._shown: dict[str, tuple[str, str]] = {}
        """The name and handle that each line was last sent with."""

    @property
    def writers(self) -> set[str]:
        return {line.player.player_id for kept in self._kept.values() for line in kept}

    async def news(self, membership: Membership) -> pb.Chat:
        room, reader, allowed, restrictions = membership
        before = self._kept
        self._kept = {channel: list(before.get(channel, ())) for channel in channels(membership)}
        last_ids = {channel: kept[-1].line_id if kept else "" for channel, kept in self._kept.items()}
        for line in await Lines(self._store).read(room.name, last_ids):
            self._kept[line.channel].append(line)
        # Older lines are taken down, as no later order would reach them.
        for kept in self._kept.values():
            del kept[:-LINES_KEPT]

        seated = [each.player_id for each in room.match.players] if room.match else []
        muted = sorted(restrictions.muted) if reader.role else []
        profiles = await players.current_profiles(self._store, [*self.writers, *seated, *muted])
        writers = (profiles[each].player_id for each in self.writers if each in profiles)
        blocks = await players.blocks(self._store, [*writers, me] if (me := reader.player_id) else ())
        shown = [
            line
            for kept in self._kept.values()
            for line in kept
            if _is_shown(membership, line, profiles.get(line.player.player_id), blocks)
        ]
        present = [*seated, *(line.player.player_id for line in shown)]
        handles = _handles(each for each in map(profiles.get, present) if each and not each.banned)

        chat = pb.Chat(
            channel=allowed.writes,
            silenced=allowed.silenced,
            audience=allowed.audience,
            open_to_guests=allowed.open_to_guests,
            moderates=bool(reader.role),
            off=restrictions.off,
            muted=[
                Player(player_id=each.player_id, name=each.name, bot=each.bot)
                for each in filter(None, map(profiles.get, muted))
            ],
        )
        told, self._shown = self._shown, {}
        for line in sorted(shown, key=lambda line: line.sent_ms):
            writer = profiles[line.player.player_id]
            line.player.name, line.player.bot = writer.name, writer.bot
            line.handle = handles.get(writer.player_id, "")
            self._shown[line.line_id] = (writer.name, line.handle)
            if line.line_id not in told:
                chat.lines.append(line)
            elif told[line.line_id] != self._shown[line.line_id]:
                chat.changed.append(line)
        chat.removed.extend(line_id for line_id in told if line_id not in self._shown)
        return chat
