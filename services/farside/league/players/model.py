"""A player's stream, and the state that it folds into. Events are a stored format: only add to them.

This stream is the one place that holds a player's name, password hash and token hashes. Deleting the player
replaces all of it with `Deleted`, and merging it into another with `Merged`.
"""

from msgspec import Struct
from msgspec.structs import replace

from farside.store.players import TOKEN_ID_CHARACTERS, Blocks, Profile

DEVICES_MAX = 10
EARLIER_LINKS_MAX = 8


class _Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Joined(_Event, frozen=True):
    name: str
    at_ms: int
    owner_id: str = ""
    """Set for a bot."""
    invited_by: str = ""


class Renamed(_Event, frozen=True):
    name: str
    by: str
    reason: str = ""
    locked: bool = False
    """The player can't change it until an admin lets them."""
    event_id: str = ""
    """Set by a director. The player can't change it while they are in that tournament."""


class Registered(_Event, frozen=True):
    username: str


class UsernameChanged(_Event, frozen=True):
    username: str
    by: str
    reason: str = ""


class PasswordSet(_Event, frozen=True):
    password_hash: str
    """Empty after a reset."""
    by: str


class TokenIssued(_Event, frozen=True):
    token_hash: str
    at_ms: int
    label: str = ""


class TokensRevoked(_Event, frozen=True):
    token_hashes: tuple[str, ...]


class LinkIssued(_Event, frozen=True):
    """It replaces any earlier link, unless it `keeps_earlier`. Using one link ends them all."""

    code_hash: str
    expires_ms: int
    by: str
    makes_admin: bool = False
    keeps_earlier: bool = False


class LinkEnded(_Event, frozen=True):
    pass


class AdminSet(_Event, frozen=True):
    admin: bool
    by: str


class BanSet(_Event, frozen=True):
    banned: bool
    by: str
    reason: str = ""


class MuteSet(_Event, frozen=True):
    """By an admin, for every chat."""

    muted: bool
    by: str
    reason: str = ""


class OtherMuted(_Event, frozen=True):
    other_id: str
    lifted: bool = False


class OtherBlocked(_Event, frozen=True):
    other_id: str
    lifted: bool = False


class OtherRefused(_Event, frozen=True):
    """A director, a series or everyone may not enter them in an event."""

    other_id: str
    lifted: bool = False


class BotAdded(_Event, frozen=True):
    bot_id: str


class NoticesSet(_Event, frozen=True):
    service: str
    url: str
    """Empty stops them."""
    after_s: int
    low_time_s: int = 0


class PushSet(_Event, frozen=True):
    """The Web Push subscription of the device that holds a token. It ends with the token, or with a ban."""

    token_id: str
    endpoint: str = ""
    """Empty ends it."""
    p256dh: str = ""
    auth: str = ""
    after_s: int = 0
    site: str = ""


class LobbyChosen(_Event, frozen=True):
    unlisted: bool = False
    no_challenges: bool = False


class Deleted(_Event, frozen=True):
    pass


class Claimed(_Event, frozen=True):
    """A guest is to be merged once their matches are over."""

    into: str
    """Empty gives the claim up."""
    by: str = ""


class Merged(_Event, frozen=True):
    into: str
    by: str
    at_ms: int
    reason: str = ""


Event = (
    Joined | Renamed | Registered | PasswordSet | TokenIssued | TokensRevoked | LinkIssued | LinkEnded
    | AdminSet | BanSet | BotAdded | NoticesSet | Deleted | UsernameChanged | MuteSet | OtherMuted
    | OtherBlocked | PushSet | LobbyChosen | OtherRefused | Claimed | Merged
)  # fmt: skip


class Player(Struct, frozen=True):
    player_id: str
    profile: Profile | None = None
    """None before they join, and once they are deleted or merged."""
    deleted: bool = False
    invited_by: str = ""
    password_hash: str = ""
    tokens: tuple[TokenIssued, ...] = ()
    link: LinkIssued | None = None
    bots: tuple[str, ...] = ()
    notices: NoticesSet | None = None
    usernames: tuple[str, ...] = ()
    """Every one that they have had. Nobody else can take these."""
    named_in_tournament: str = ""
    blocks: Blocks = Blocks()
    devices: tuple[PushSet, ...] = ()
    unlisted: bool = False
    """It starts so for a roster's guest, whose name a director gave and they didn't."""
    no_challenges: bool = False
    earlier_links: tuple[LinkIssued, ...] = ()
    has_signed_in: bool = False
    claim: Claimed | None = None
    merged_into: str = ""

    @property
    def is_listed_guest(self) -> bool:
        """A director made them, and they have made no account."""
        return bool(self.invited_by and self.profile and not (self.profile.username or self.profile.admin))

    @property
    def token_hashes(self) -> tuple[str, ...]:
        return tuple(token.token_hash for token in self.tokens)


def evolve(player: Player, event: Event) -> Player:
    match event:
        case Joined(name, at_ms, owner_id, invited_by):
            profile = Profile(player.player_id, name, bool(owner_id), owner_id=owner_id, created_ms=at_ms)
            return Player(player.player_id, profile, invited_by=invited_by, unlisted=bool(invited_by))
        case Renamed(name, locked=locked, event_id=event_id):
            return _with_profile(replace(player, named_in_tournament=event_id), name=name, name_locked=locked)
        case Registered(username) | UsernameChanged(username):
            return _with_profile(replace(player, usernames=(*player.usernames, username)), username=username)
        case MuteSet(muted):
            return _with_profile(player, muted=muted)
        case OtherMuted():
            return replace(player, blocks=replace(player.blocks, muted=_listed(player.blocks.muted, event)))
        case OtherBlocked():
            blocked = _listed(player.blocks.blocked, event)
            return replace(player, blocks=replace(player.blocks, blocked=blocked))
        case OtherRefused():
            refused = _listed(player.blocks.refused, event)
            return replace(player, blocks=replace(player.blocks, refused=refused))
        case AdminSet(admin):
            return _with_profile(player, admin=admin)
        case BanSet(banned):
            return _with_profile(replace(player, devices=()) if banned else player, banned=banned)
        case PasswordSet(password_hash):
            return replace(player, password_hash=password_hash)
        case TokenIssued():
            return replace(player, tokens=(*player.tokens, event), has_signed_in=True)
        case TokensRevoked(hashes):
            ids = {each[:TOKEN_ID_CHARACTERS] for each in hashes}
            return replace(
                player,
                tokens=tuple(each for each in player.tokens if each.token_hash not in hashes),
                devices=tuple(each for each in player.devices if each.token_id not in ids),
            )
        case LinkIssued():
            earlier = (*player.earlier_links, player.link) if event.keeps_earlier and player.link else ()
            return replace(player, link=event, earlier_links=earlier[-EARLIER_LINKS_MAX:])
        case LinkEnded():
            return replace(player, link=None, earlier_links=())
        case BotAdded(bot_id):
            return replace(player, bots=(*player.bots, bot_id))
        case NoticesSet():
            return replace(player, notices=event if event.url else None)
        case PushSet(token_id, endpoint):
            rest = tuple(
                each for each in player.devices if each.token_id != token_id and each.endpoint != endpoint
            )
            return replace(player, devices=(*rest, event)[-DEVICES_MAX:] if endpoint else rest)
        case LobbyChosen(unlisted, no_challenges):
            return replace(player, unlisted=unlisted, no_challenges=no_challenges)
        case Deleted():
            return Player(player.player_id, deleted=True)
        case Claimed(into):
            return replace(player, claim=event if into else None)
        case Merged(into):
            return Player(player.player_id, merged_into=into)


def _listed(ids: tuple[str, ...], event: OtherMuted | OtherBlocked | OtherRefused) -> tuple[str, ...]:
    rest = tuple(each for each in ids if each != event.other_id)
    return rest if event.lifted else (*rest, event.other_id)


def _with_profile(player: Player, **changes: object) -> Player:
    assert player.profile
    return replace(player, profile=replace(player.profile, **changes))
