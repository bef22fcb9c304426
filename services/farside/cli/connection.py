"""What every command that talks to a server shares: its flags, who the user is, and how failures read."""

import asyncio
import functools
import getpass
import shlex
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import click

from farside.cli.terminal.text import Failure, failing_on, warn
from farside.cli.tokens import save_token, saved_token
from farside.client import AsyncClient, Match, Refusal
from farside.client.base import DEFAULT_URL

# A server that has never answered is probably not there. One that has is probably restarting.
FIRST_CONTACT_S = 3
OUTAGE_S_MAX = 120
CHECK_EVERY_S = ANSWER_S_MAX = 3

Body = Callable[..., Coroutine[Any, Any, None]]


class Connection:
    def __init__(self, server: str, name: str | None, token: str | None, ca_file: str | None = None) -> None:
        with failing_on(ValueError):
            self.client = AsyncClient(server, token, retry_s=FIRST_CONTACT_S, ca_file=ca_file)
        self.name = _login_name() if name is None else name.strip()
        self._named = name is not None
        self._token_given = bool(token)
        self._warned = False
        self.while_away = ""
        """What else to say when the server stops answering."""

    def name_by_default(self, name: str) -> None:
        """In place of the login name, for a player that isn't the user."""
        if not self._named:
            self.name = name

    def be_patient(self) -> None:
        """From now on, sit out a restart of the server."""
        self.client.retry_s = OUTAGE_S_MAX
        self.client.on_retry = self._warn_once

    def note_contact(self) -> None:
        if self._warned:
            self._warned = False
            warn("Connected again.")

    async def keep_checking(self, match_id: str) -> None:
        """A network that drops packets breaks no connection for a long while, so silence is tested."""
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            doubt = loop.call_later(ANSWER_S_MAX, self._warn_once)
            try:
                with suppress(Refusal):
                    await self.client.get_match(match_id)
                    self.note_contact()
            finally:
                doubt.cancel()

    async def sign_in(self) -> str:
        """The user's player id. They become a guest if the server doesn't know them."""
        client = self.client
        if self.use_saved_token():
            try:
                return (await client.get_me()).player_id
            except Refusal as refusal:
                if refusal.code != "unauthenticated" or self._token_given:
                    raise
            client.token = None
            warn(
                f"You were signed out: {client.url} no longer knows the saved token of {self.name}, "
                f"so you are a new guest. With an account, get back in with: {self.way_in()} --replace"
            )
        guest = await client.create_guest(self.name)
        save_token(client.url, self.name, guest.token)
        return guest.player_id

    def use_saved_token(self) -> bool:
        self.client.token = self.client.token or saved_token(self.client.url, self.name)
        return bool(self.client.token)

    async def is_shut_out(self) -> bool:
        """Whether the token in use has been revoked, or its player banned."""
        try:
            await self.client.get_me()
        except Refusal as refusal:
            if refusal.code not in ("unauthenticated", "forbidden"):
                raise
            return True
        return False

    def require_token(self) -> None:
        if not self.use_saved_token():
            raise Failure(
                f"Nobody has played at {self.client.url} as {self.name!r} from here. "
                "Give the --name that you played under, or a --token."
            )

    async def look_up(self, match_id: str) -> Match:
        """A match, as a spectator unless the user says who they are or the match admits no spectators."""
        if self._named:
            self.require_token()
        try:
            return await self.client.get_match(match_id)
        except Refusal as refusal:
            shut_out = refusal.code in ("forbidden", "not_found", "unauthenticated")
            if not shut_out or self.client.token or not self.use_saved_token():
                raise
            try:
                return await self.client.get_match(match_id)
            except Refusal:
                raise refusal from None

    def command(self, *words: str) -> str:
        """A command line for this server, ready to paste."""
        return shlex.join(["farside", *words, "--server", self.client.url])

    def own_command(self, *words: str) -> str:
        """The same, for this user."""
        who = "--token YOUR_TOKEN" if self._token_given else shlex.join(["--name", self.name])
        return f"{self.command(*words)} {who}"

    def way_in(self) -> str:
        return self.command("account", "sign-in", "USERNAME", "--name", self.name)

    def _warn_once(self, _: Refusal | None = None) -> None:
        if not self._warned:
            self._warned = True
            trying = f"The server isn't answering. Trying again for up to {OUTAGE_S_MAX} s."
            warn(f"{trying} {self.while_away}".strip())


def online(command: Body, *, needs_token: bool = False) -> Callable[..., None]:
    """Turns `async def command(connection, ...)` into a click callback with the shared flags."""

    async def run(connection: Connection, arguments: dict[str, Any]) -> None:
        async with connection.client:
            if needs_token:
                connection.require_token()
            try:
                await command(connection, **arguments)
            except Refusal as refusal:
                if refusal.code == "unauthenticated" and refusal.message.startswith("You were signed out"):
                    refusal.message += f" Redeem a new sign-in link, or use: {connection.way_in()}"
                raise Failure(refusal.message) from None

    @click.option("--server", envvar="FARSIDE_SERVER", default=DEFAULT_URL, show_envvar=True, metavar="URL")
    @click.option("--name", envvar="FARSIDE_NAME", show_envvar=True, help="Who you are on that server.")
    @click.option("--token", envvar="FARSIDE_TOKEN", show_envvar=True, help="In place of the saved token.")
    @click.option("--ca-file", envvar="FARSIDE_CA_FILE", show_envvar=True, help="PEM certificates to trust.")
    @functools.wraps(command)
    def callback(server: str, name: str | None, token: str | None, ca_file: str | None, **rest: Any) -> None:
        try:
            asyncio.run(run(Connection(server, name, token, ca_file), rest))
        except KeyboardInterrupt:
            raise SystemExit(130) from None

    return callback


signed_in = functools.partial(online, needs_token=True)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "Guest"
