"""The calls about one's own account, tokens and bots."""

from farside.league.players import directory, model
from farside.league.players.directory import NewToken, Players, check_signed_in, new_player_id, shut_out
from farside.league.players.model import Event, Player
from farside.runtime.callers import Caller
from farside.runtime.inputs import clean_name
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league.rates import RateLimit
from farside.store.players import TOKEN_ID_CHARACTERS, Profile
from farside.v1 import gateway_pb2
from farside.v1 import players_pb2 as pb

DEVICE_LINK_LIFE_S = 15 * 60
BOTS_MAX = 20
GUESSES_WINDOW_S = 300
GUESSES_FROM_ONE_ADDRESS_MAX = 5
GUESSES_FROM_ANYWHERE_MAX = 50
SIGN_INS_PER_ADDRESS_MAX = 500


class Accounts:
    def __init__(self, store: Store, players: Players) -> None:
        self._players = players
        # The tight limit is per address, so that a stranger can't easily lock an account.
        self._guesses_here = RateLimit(
            store, "wrong passwords", GUESSES_FROM_ONE_ADDRESS_MAX, GUESSES_WINDOW_S
        )
        self._guesses = RateLimit(
            store, "wrong passwords for this account", GUESSES_FROM_ANYWHERE_MAX, GUESSES_WINDOW_S
        )
        self._hashes = RateLimit(
            store, "sign-ins from your address", SIGN_INS_PER_ADDRESS_MAX, GUESSES_WINDOW_S
        )

    async def create_guest(
        self, _: Caller, request: gateway_pb2.CreateGuestRequest
    ) -> gateway_pb2.CreateGuestResponse:
        guest = await self._players.join(request.name)
        return gateway_pb2.CreateGuestResponse(player_id=guest.player_id, token=guest.token)

    async def get_profile(self, caller: Caller, request: pb.GetProfileRequest) -> pb.Profile:
        _, profile = await self._players.find_survivor(request.player_id)
        told_all = caller.player_id == profile.player_id or await self._players.is_admin(caller.player_id)
        return directory.public(profile) if told_all else directory.for_strangers(profile)

    async def get_account(self, caller: Caller, _: pb.GetAccountRequest) -> pb.Account:
        player, _profile = await self._players.find(caller.signed_in())
        return await self._players.account(player, caller.token_id)

    # Passwords.

    async def create_account(self, caller: Caller, request: pb.CreateAccountRequest) -> pb.Account:
        me, username = caller.signed_in(), request.username.strip()

        def check(profile: Profile) -> None:
            if profile.username:
                raise Refusal("already_done", f"You have an account already, as {profile.username}.")
            if profile.bot:
                raise Refusal("forbidden", "A bot signs in with the tokens that its owner makes.")

        check((await self._players.find(me))[1])
        password = await self._hashed(caller, request.password)

        def decide(player: Player, profile: Profile) -> list[Event]:
            check_signed_in(player, caller)
            check(profile)
            # A director may still hold the link that was made for this guest.
            return [model.Registered(username), password, model.LinkEnded()]

        player = await self._players.change(me, decide, await self._players.claim_username(username, me))
        return await self._players.account(player, caller.token_id)

    async def register(self, caller: Caller, request: pb.RegisterRequest) -> pb.Credentials:
        username, player_id, token = request.username.strip(), new_player_id(), NewToken(request.label)
        name = clean_name(request.name) if request.name else username
        await self._count_hash(caller)
        password = model.PasswordSet(await self._players.passwords.hash(request.password), player_id)
        player = await self._players.register(player_id, name, username, password, token.issued)
        return token.credentials(player)

    async def sign_in(self, caller: Caller, request: pb.SignInRequest) -> pb.Credentials:
        username, token = request.username.strip(), NewToken(request.label)
        found = await self._players.by_username(username, or_former=True)
        wrong = Refusal("unauthenticated", "The username or the password is wrong.")
        if not await self.is_password(caller, username, found, request.password) or not found:
            raise wrong

        def decide(player: Player, profile: Profile) -> list[Event]:
            if player.password_hash != found.password_hash:
                raise wrong
            if profile.banned:
                raise Refusal("forbidden", "An admin has banned you from this server.")
            return token.events(player)

        await self._players.change_rate.take(found.player_id)
        return token.credentials(await self._players.change(found.player_id, decide))

    async def change_password(self, caller: Caller, request: pb.ChangePasswordRequest) -> pb.Account:
        before, profile = await self._players.find(caller.signed_in())
        if not profile.username:
            raise Refusal("bad_request", "A guest has no password. Make an account first.")
        await self.confirm(caller, before, request.old_password)
        password = await self._hashed(caller, request.new_password)

        def decide(player: Player, _: Profile) -> list[Event]:
            check_signed_in(player, caller)
            if player.password_hash != before.password_hash:
                raise Refusal("conflict", "The password has just been changed by another call.")
            return [password, *shut_out(player, keeping=caller.token_id)]

        player = await self._players.change(before.player_id, decide)
        return await self._players.account(player, caller.token_id)

    async def confirm(self, caller: Caller, player: Player, password: str) -> None:
        """A token alone isn't enough to take over or delete an account."""
        assert player.profile
        if player.password_hash and not await self.is_password(
            caller, player.profile.username, player, password
        ):
            raise Refusal("forbidden", "That isn't your password.")

    async def is_password(self, caller: Caller, username: str, player: Player | None, password: str) -> bool:
        """Each guess counts before it is checked, so that many at once gain nothing."""
        account = username.lower()
        await self._count_hash(caller)
        await self._guesses_here.take(here := f"{account} {caller.address}")
        await self._guesses.take(account)
        right = await self._players.passwords.verify(player.password_hash if player else "", password)
        if right:
            await self._guesses_here.forgive(here)
            await self._guesses.forgive(account)
        return right

    async def _hashed(self, caller: Caller, password: str) -> model.PasswordSet:
        await self._count_hash(caller)
        await self._players.change_rate.take(caller.player_id)
        return model.PasswordSet(await self._players.passwords.hash(password), caller.player_id)

    async def _count_hash(self, caller: Caller) -> None:
        if caller.address:
            await self._hashes.take(caller.address)

    # Tokens, links and bots.

    async def _self_or_bot(self, caller: Caller, player_id: str) -> str:
        me = caller.signed_in()
        if player_id not in ("", me) and (await self._players.find(player_id))[1].owner_id != me:
            raise Refusal("forbidden", "That player isn't one of your bots.")
        return player_id or me

    async def create_token(self, caller: Caller, request: pb.CreateTokenRequest) -> pb.Credentials:
        player_id, token = await self._self_or_bot(caller, request.player_id), NewToken(request.label)

        def decide(player: Player, _: Profile) -> list[Event]:
            check_signed_in(player, caller)
            return token.events(player)

        await self._players.change_rate.take(player_id)
        return token.credentials(await self._players.change(player_id, decide))

    async def revoke_token(self, caller: Caller, request: pb.RevokeTokenRequest) -> pb.RevokeTokenResponse:
        token_id = request.token_id or caller.token_id

        def decide(player: Player, _: Profile) -> list[Event]:
            if request.all_others:
                return shut_out(player, keeping=caller.token_id)
            named = tuple(each for each in player.token_hashes if each[:TOKEN_ID_CHARACTERS] == token_id)
            if not named:
                raise Refusal("not_found", f"There is no token {token_id[:40]!r}.")
            return [model.TokensRevoked(named)]

        await self._players.change(await self._self_or_bot(caller, request.player_id), decide)
        return pb.RevokeTokenResponse()

    async def create_sign_in_link(self, caller: Caller, _: pb.CreateSignInLinkRequest) -> pb.SignInLink:
        me = caller.signed_in()
        link, issued = self._players.new_link(me, DEVICE_LINK_LIFE_S, me)

        def decide(player: Player, _: Profile) -> list[Event]:
            check_signed_in(player, caller)
            return [issued]

        await self._players.change_rate.take(me)
        await self._players.change(me, decide)
        return link

    async def redeem_sign_in_link(self, _: Caller, request: pb.RedeemSignInLinkRequest) -> pb.Credentials:
        return await self._players.redeem(request.code, request.label)

    async def create_bot(self, caller: Caller, request: pb.CreateBotRequest) -> pb.Credentials:
        name, bot_id = clean_name(request.name), new_player_id()

        async def decide(owner: Player) -> list[Event]:
            if not owner.profile or not owner.profile.username:
                raise Refusal("forbidden", "A bot needs an owner with an account. Make one first.")
            if owner.profile.muted:
                raise Refusal("forbidden", "You can't make a bot while an admin has you muted.")
            if len(await self._players.bots_of(owner)) >= BOTS_MAX:
                raise Refusal("too_many", f"An account may have at most {BOTS_MAX} bots.")
            return [model.BotAdded(bot_id)]

        # The owner's stream first, so that no bot exists that its owner's deletion would miss.
        await self._players.change_rate.take(me := caller.signed_in())
        await self._players.streams.change(me, decide)
        return await self._players.join(name, player_id=bot_id, owner_id=me)
