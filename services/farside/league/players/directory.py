"""The players, as the rest of the league uses them."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce

from msgspec.structs import asdict, replace

from farside.league.players import model
from farside.league.players.model import Event, Player
from farside.league.players.passwords import Passwords
from farside.runtime.callers import Caller
from farside.runtime.inputs import clean_line, clean_name
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import merges
from farside.store import players as stored
from farside.store.connection import Command, Store
from farside.store.league import deliveries, player_index
from farside.store.league.aggregates import UNGUARDED, Aggregates
from farside.store.league.rates import RateLimit
from farside.store.players import Profile, token_hash
from farside.text import isolated
from farside.v1 import players_pb2 as pb
from farside.v1 import table_pb2

PLAYER_ID = re.compile(r"p[0-9a-f]{16}")
USERNAME = re.compile(r"[A-Za-z0-9._-]{3,30}")
TOKENS_MAX = 50
LABEL_CHARACTERS_MAX = 60
INVITATION_LIFE_S = 30 * 86_400
USERNAME_CLAIM_MS = 30_000
CACHED_PLAYERS_MAX = 10_000
CHANGES_AN_HOUR_MAX = 200


def new_player_id(request_key: str = "") -> str:
    digits = hashlib.sha256(request_key.encode()).hexdigest() if request_key else secrets.token_hex(8)
    return "p" + digits[:16]


def no_such_player(player_id: str) -> Refusal:
    return Refusal("not_found", f"There is no player {player_id[:40]!r}.")


def public(profile: Profile) -> pb.Profile:
    """As the player and admins see it."""
    return pb.Profile(**asdict(profile))


def for_strangers(profile: Profile) -> pb.Profile:
    username = "" if profile.banned else profile.username
    return public(replace(profile, username=username, muted=False, name_locked=False))


def shut_out(player: Player, keeping: str = "") -> list[Event]:
    """Ends the player's link, and revokes every token but the one whose id is `keeping`."""
    hashes = tuple(each for each in player.token_hashes if not (keeping and each.startswith(keeping)))
    return [*([model.TokensRevoked(hashes)] if hashes else []), *([model.LinkEnded()] if player.link else [])]


def _no_such_link() -> Refusal:
    return Refusal("not_found", "That link has been used, has lapsed, or was never given out.")


def read_link(link: str) -> tuple[str, str]:
    """Its player's id, and its code."""
    code = link.strip().rpartition("#")[2]
    if not PLAYER_ID.fullmatch(player_id := code.partition(".")[0]):
        raise _no_such_link()
    return player_id, code


def working_link(player: Player, code: str) -> model.LinkIssued:
    for issued in filter(None, (player.link, *player.earlier_links)):
        if hmac.compare_digest(issued.code_hash, token_hash(code)) and issued.expires_ms >= now_ms():
            return issued
    raise _no_such_link()


def check_signed_in(player: Player, caller: Caller) -> None:
    """A gateway can take half a second to drop a revoked token. Meanwhile it must not make a new one."""
    holds_token = any(each.startswith(caller.token_id) for each in player.token_hashes)
    if player.player_id == caller.player_id and not holds_token:
        raise Refusal("unauthenticated", "This token has been revoked.")


def _indexed(player: Player) -> player_index.Indexed:
    gets_notices = bool(player.notices or player.devices)
    state = player.profile, player.deleted, gets_notices, player.usernames, player.token_hashes
    return player_index.Indexed(
        player.player_id, *state, player.blocks, player.merged_into, bool(player.claim)
    )


def _derive(before: Player, events: Sequence[Event]) -> list[Command]:
    return player_index.update(_indexed(before), _indexed(reduce(model.evolve, events, before)))


class NewToken:
    def __init__(self, label: str = "") -> None:
        self.secret = "fs_" + secrets.token_urlsafe(32)
        label = label and clean_line(label, "A label", LABEL_CHARACTERS_MAX, optional=True)
        self.issued = model.TokenIssued(token_hash(self.secret), now_ms(), label)

    def events(self, player: Player) -> list[Event]:
        """Past the bound, the oldest token makes room, so that signing in always works."""
        surplus = player.token_hashes[: max(0, len(player.tokens) + 1 - TOKENS_MAX)]
        return [model.TokensRevoked(surplus), self.issued] if surplus else [self.issued]

    def credentials(self, player: Player) -> pb.Credentials:
        assert player.profile
        token_id = stored.token_id_of(self.secret)
        return pb.Credentials(
            player_id=player.player_id, token=self.secret, token_id=token_id, name=player.profile.name
        )


class Players:
    def __init__(self, store: Store, public_url: str) -> None:
        self._store = store
        self._public_url = public_url.rstrip("/")
        self.passwords = Passwords()
        self.streams: Aggregates[Player, Event] = Aggregates(
            store,
            "player",
            Event,
            Player,
            model.evolve,
            _derive,
            cached_max=CACHED_PLAYERS_MAX,
            publishes=False,
        )
        # Each change lengthens a stream, and many empty every gateway's cache.
        self.change_rate = RateLimit(store, "changes to one player", CHANGES_AN_HOUR_MAX, 3600)

    # Reading.

    async def profiles(self, player_ids: Iterable[str]) -> dict[str, Profile]:
        """Those that exist."""
        return await stored.profiles(self._store, player_ids)

    async def current_profiles(self, player_ids: Iterable[str]) -> dict[str, Profile]:
        """As `profiles`, but an id that has been merged gives the profile of its survivor."""
        return await stored.current_profiles(self._store, player_ids)

    async def require_all(self, player_ids: Collection[str]) -> None:
        known = await self.profiles(player_ids)
        for player_id in player_ids:
            if player_id not in known:
                raise Refusal("unknown_player", f"There is no player {player_id[:40]!r}.")

    async def fill_in(self, seated: Iterable[table_pb2.Player]) -> None:
        """Sets `name` and `bot` from each `player_id`."""
        await stored.fill_in(self._store, seated)

    async def by_username(self, username: str, *, or_former: bool = False) -> Player | None:
        found = USERNAME.fullmatch(username) and await player_index.holder_of(self._store, username)
        player = await self.streams.get(found) if found else None
        # The key may be only a claim.
        theirs = player.usernames[0 if or_former else -1 :] if player else ()
        return player if username.lower() in map(str.lower, theirs) else None

    async def find(self, who: str) -> tuple[Player, Profile]:
        """By id or by username."""
        player = await (self.streams.get(who) if PLAYER_ID.fullmatch(who) else self.by_username(who))
        if player is None or player.profile is None:
            raise no_such_player(who)
        return player, player.profile

    async def find_survivor(self, who: str) -> tuple[Player, Profile]:
        """As `find`, but it follows merges. Never for a caller, whose token ended with their record."""
        return await self.find(await merges.survivor(self._store, who) if PLAYER_ID.fullmatch(who) else who)

    async def account(self, player: Player, token_id: str) -> pb.Account:
        """As the holder of that token sees it."""
        assert player.profile
        account = pb.Account(profile=public(player.profile), has_password=bool(player.password_hash))
        account.unlisted, account.no_challenges = player.unlisted, player.no_challenges
        for token in player.tokens:
            its_id = token.token_hash[: stored.TOKEN_ID_CHARACTERS]
            account.tokens.add(
                token_id=its_id, label=token.label, created_ms=token.at_ms, current=its_id == token_id
            )
        for bot in await self.bots_of(player):
            account.bots.add(player_id=bot.player_id, name=bot.name, bot=True)
        if player.notices:
            account.notices.CopyFrom(pb.Notices(**asdict(player.notices)))
            account.notices_trouble = await deliveries.trouble_with(self._store, player.notices.url)
        return account

    async def bots_of(self, player: Player) -> list[Profile]:
        found = await self.profiles(player.bots)
        return [found[bot_id] for bot_id in player.bots if bot_id in found]

    async def is_admin(self, player_id: str) -> bool:
        return await player_index.is_admin(self._store, player_id)

    async def require_admin(self, caller: Caller) -> str:
        if not await self.is_admin(caller.signed_in()):
            raise Refusal("forbidden", "Only an admin may do this.")
        return caller.player_id

    async def admin_count(self) -> int:
        return await player_index.admin_count(self._store)

    # Changing.

    async def change(
        self,
        player_id: str,
        decide: Callable[[Player, Profile], Sequence[Event]],
        guard: tuple[str, str] = UNGUARDED,
    ) -> Player:
        def if_there(player: Player) -> Sequence[Event]:
            if player.profile is None:
                raise no_such_player(player_id)
            return decide(player, player.profile)

        return await self.streams.change(player_id, if_there, guard=guard)

    async def join(self, name: str, *, player_id: str = "", owner_id: str = "") -> pb.Credentials:
        token, joined = NewToken(), model.Joined(clean_name(name), now_ms(), owner_id)
        return token.credentials(
            await self.streams.create(player_id or new_player_id(), [joined, token.issued])
        )

    async def register(self, player_id: str, name: str, username: str, *more: Event) -> Player:
        """A new player who has an account from the start."""
        guard = await self.claim_username(username, player_id)
        events: list[Event] = [model.Joined(name, now_ms()), model.Registered(username), *more]
        return await self.streams.change(player_id, lambda _: events, guard=guard)

    async def claim_username(self, username: str, player_id: str) -> tuple[str, str]:
        """The guard for the append that registers it. If that never comes, the claim lapses."""
        if not USERNAME.fullmatch(username):
            allowed = "letters (A to Z), digits, dots, hyphens or underscores"
            raise Refusal("bad_request", f"A username is 3 to 30 {allowed}, with no spaces.")
        if PLAYER_ID.fullmatch(username.lower()):
            raise Refusal("bad_request", "That username looks like a player's id. Choose another.")
        guard = await player_index.claim_username(self._store, username, player_id, USERNAME_CLAIM_MS)
        if guard is None:
            raise Refusal("conflict", f"The username {username} is taken.")
        return guard

    # Links.

    def new_link(
        self, player_id: str, life_s: int, by: str, *, makes_admin: bool = False
    ) -> tuple[pb.SignInLink, model.LinkIssued]:
        code, expires_ms = f"{player_id}.{secrets.token_hex(16)}", now_ms() + 1000 * life_s
        url = f"{self._public_url}/sign-in#{code}"
        link = pb.SignInLink(player_id=player_id, code=code, url=url, expires_ms=expires_ms)
        return link, model.LinkIssued(token_hash(code), expires_ms, by, makes_admin)

    async def invite(self, name: str, *, by: str, request_key: str = "") -> pb.SignInLink:
        """A new guest, made by a director, and the link that signs them in.

        A repeat of `by` and `request_key` gives the same guest and a fresh link, until they have signed in.
        Then the link has only its `player_id`.
        """
        player_id = new_player_id(request_key and f"{by} {request_key}")
        joined = model.Joined(clean_name(name), now_ms(), invited_by=by)
        link, issued = self.new_link(player_id, INVITATION_LIFE_S, by)
        player = await self.streams.create(player_id, [joined, issued])
        if player.link != issued:
            player = await self.change(
                player_id, lambda now, profile: [] if now.tokens or profile.username else [issued]
            )
        return link if player.link == issued else pb.SignInLink(player_id=player_id)

    async def invite_again(self, player_id: str, *, by: str) -> pb.SignInLink:
        """One more link for a guest that `by` made. Once they have signed in, it has only its `player_id`."""
        link, issued = self.new_link(player_id, INVITATION_LIFE_S, by)
        issued = replace(issued, keeps_earlier=True)
        player = await self.streams.change(
            player_id, lambda now: [issued] if now.is_listed_guest and not now.has_signed_in else []
        )
        return link if player.link == issued else pb.SignInLink(player_id=player_id)

    async def reissue_link(self, player_id: str, *, by: str) -> pb.SignInLink:
        """A new link for a guest, whose old link and tokens stop working.

        Its holder becomes that guest, so first check that they chose to enter a tournament that `by` directs.
        """
        link, issued = self.new_link(player_id, INVITATION_LIFE_S, by)

        def decide(player: Player, profile: Profile) -> list[Event]:
            if profile.username or profile.admin or profile.bot:
                how = (
                    "its owner can make it a token" if profile.bot else "they can sign in with their password"
                )
                raise Refusal("forbidden", f"{isolated(profile.name)} isn't a guest: {how}.")
            return [*shut_out(player), issued]

        await self.change(player_id, decide)
        return link

    async def redeem(self, link: str, label: str) -> pb.Credentials:
        token, (player_id, code) = NewToken(label), read_link(link)

        async def decide(player: Player) -> list[Event]:
            issued = working_link(player, code)
            if issued.makes_admin and await self.admin_count():
                raise _no_such_link()
            role = [model.AdminSet(admin=True, by="host")] if issued.makes_admin else []
            return [model.LinkEnded(), *role, *token.events(player)]

        return token.credentials(await self.streams.change(player_id, decide))

    async def rebuild(self) -> None:
        async with player_index.emptied(self._store):
            await self.streams.rebuild()
