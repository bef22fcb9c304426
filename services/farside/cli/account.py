"""`farside account`: your name, password, tokens, bots and notices."""

import sys

import click

from farside.cli import people
from farside.cli.connection import Connection, online, signed_in
from farside.cli.options import json_flag
from farside.cli.terminal.lists import local_time, show_list
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.cli.tokens import forget_token, save_token, saved_token
from farside.client import Credentials, Refusal, SignInLink

LABEL = "Command line"
_of_bot = click.option("--bot", "bot_id", default="", metavar="ID", help="For this bot of yours.")
_replacing = click.option(
    "--replace", is_flag=True, help="Even if that loses the guest saved under this name."
)


def read_password(prompt: str, *, twice: bool = False) -> str:
    """Never a flag, which others could see in the list of processes. A pipe gives a line for each."""
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))
    line = sys.stdin.buffer.readline(4096).decode("utf-8-sig", errors="replace").rstrip("\r\n")
    if not line:
        raise Failure(f"{prompt}: type it at a terminal, or pipe it in as one line.")
    return line


def show_link(server: str, link: SignInLink) -> None:
    say(server + link.url if link.url.startswith("/") else link.url)
    warn(
        f"It works once, until {local_time(link.expires_ms)}: in a browser, or with `farside account redeem`."
    )


@click.group()
def account() -> None:
    """Your account, tokens, bots and notices."""


for _command in (people.entries, people.refuse, people.claim):
    account.add_command(_command)


@account.command()
@json_flag
@signed_in
async def show(connection: Connection, as_json: bool) -> None:
    """Who you are, with your tokens and bots."""
    mine = await connection.client.get_account()
    if as_json:
        say_json(mine)
        return
    profile = mine.profile
    kind = "a bot" if profile.bot else f"username {profile.username}" if profile.username else "a guest"
    say(f"{profile.name} ({profile.player_id}), {kind}{', an admin' if profile.admin else ''}.")
    say(f"Notices go to {mine.notices.service}." if mine.notices else "You get no notices.")
    if mine.notices_trouble:
        say(f"Your notices aren't arriving. {mine.notices_trouble}")
    for bot in mine.bots:
        say(f"Bot: {bot.name} ({bot.player_id})")
    show_list(
        mine.tokens,
        False,
        ("TOKEN", "MADE", "LABEL", ""),
        lambda each: (each.token_id, local_time(each.created_ms), each.label, "this one" * each.current),
        "",
    )


@account.command()
@click.argument("username")
@online
async def register(connection: Connection, username: str) -> None:
    """Turn your guest into an account, keeping its history. It asks for a password."""
    password = read_password("Password", twice=True)
    client = connection.client
    given = bool(client.token)
    if connection.use_saved_token() and (given or not await connection.is_shut_out()):
        await client.create_account(username, password)
    else:
        was_shut_out = bool(client.token)
        made = await client.register(username, password, name=connection.name, label=LABEL)
        if was_shut_out:
            warn(f"The saved token of {connection.name} had stopped working, so this is a new player.")
        save_token(client.url, connection.name, made.token)
    say(f"You can now sign in anywhere as {username}.")


async def _check_no_guest_is_lost(connection: Connection, replace: bool) -> None:
    client = connection.client
    client.token = saved_token(client.url, connection.name)
    if client.token and not replace:
        try:
            profile = (await client.get_account()).profile
        except Refusal as refusal:
            if refusal.code in ("unauthenticated", "forbidden"):
                return
            raise
        if not profile.username and not profile.bot:
            raise Failure(
                f"The guest {profile.name} is saved under that name, and would be lost with their matches. "
                "Keep them with `farside account register`, or give another --name, or --replace."
            )


def _keep(connection: Connection, credentials: Credentials) -> None:
    save_token(connection.client.url, connection.name, credentials.token)
    say(f"You are signed in as {credentials.name}.")


@account.command("sign-in")
@click.argument("username")
@_replacing
@online
async def sign_in(connection: Connection, username: str, replace: bool) -> None:
    """Sign in, and save the token. It asks for the password."""
    await _check_no_guest_is_lost(connection, replace)
    _keep(connection, await connection.client.sign_in(username, read_password("Password"), label=LABEL))


@account.command()
@click.argument("link")
@_replacing
@online
async def redeem(connection: Connection, link: str, replace: bool) -> None:
    """Sign in with a one-time link, or its code."""
    await _check_no_guest_is_lost(connection, replace)
    _keep(connection, await connection.client.redeem_sign_in_link(link, label=LABEL))


@account.command("sign-out")
@click.option("--force", is_flag=True, help="Even as a guest, who can't come back.")
@signed_in
async def sign_out(connection: Connection, force: bool) -> None:
    """Revoke the saved token."""
    client = connection.client
    was_saved = client.token == saved_token(client.url, connection.name)
    if not await connection.is_shut_out():
        profile = (await client.get_account()).profile
        if not (profile.username or profile.bot or force):
            raise Failure("A guest can't sign in again. Register first, or give --force.")
        await client.sign_out()
    if was_saved:
        forget_token(client.url, connection.name)
    say("You are signed out.")


@account.command()
@signed_in
async def password(connection: Connection) -> None:
    """Change your password, and sign out everywhere else."""
    old = read_password("Old password") if (await connection.client.get_account()).has_password else ""
    await connection.client.change_password(old, read_password("New password", twice=True))
    say("Your password is changed, and your other tokens are revoked.")


@account.command()
@click.argument("new_name")
@_of_bot
@signed_in
async def rename(connection: Connection, new_name: str, bot_id: str) -> None:
    """Change the name that others see."""
    say(f"The name is now {(await connection.client.rename_player(new_name, player_id=bot_id)).name}.")


@account.command()
@signed_in
async def link(connection: Connection) -> None:
    """Print a one-time link that signs another device in as you."""
    show_link(connection.client.url, await connection.client.create_sign_in_link())


@account.command()
@click.option("--label", default="", help="What it is for.")
@_of_bot
@json_flag
@signed_in
async def token(connection: Connection, label: str, bot_id: str, as_json: bool) -> None:
    """Print a new token. It is shown once."""
    _show_token(await connection.client.create_token(label=label, player_id=bot_id), as_json)


@account.command()
@click.argument("token_id", required=False)
@click.option("--all-others", is_flag=True, help="Every token but the one in use.")
@_of_bot
@online
async def revoke(connection: Connection, token_id: str | None, all_others: bool, bot_id: str) -> None:
    """Revoke a token, by the id that `show` lists."""
    if bool(token_id) == all_others:
        raise Failure("Give either a token's id or --all-others.")
    connection.require_token()
    await connection.client.revoke_token(token_id or "", player_id=bot_id, all_others=all_others)
    say("Revoked.")


@account.command()
@click.argument("bot_name")
@json_flag
@signed_in
async def bot(connection: Connection, bot_name: str, as_json: bool) -> None:
    """Make a bot account, and print its token."""
    _show_token(await connection.client.create_bot(bot_name), as_json)


def _show_token(credentials: Credentials, as_json: bool) -> None:
    if as_json:
        say_json(credentials)
    else:
        say(credentials.token)
        warn(f"That is token {credentials.token_id} of {credentials.name} ({credentials.player_id}).")


@account.command()
@click.argument("url", required=False)
@click.option("--service", type=click.Choice(["discord", "slack", "ntfy"]), help="If the URL doesn't tell.")
@click.option(
    "--after", type=int, metavar="SECONDS", help="Only once a match has waited this long. Default: 60."
)
@click.option(
    "--low-time", type=int, default=0, metavar="SECONDS", help="Warn with this much left. 0 is a fifth."
)
@click.option("--off", is_flag=True, help="Stop them.")
@online
async def notices(
    connection: Connection, url: str | None, service: str | None, after: int | None, low_time: int, off: bool
) -> None:
    """Have turn notices and low-time warnings sent to a Discord or Slack webhook, or an ntfy topic."""
    if bool(url) == off:
        raise Failure("Give either a URL or --off.")
    connection.require_token()
    mine = await connection.client.set_notices(
        url or "", service=service or "", after_s=after, low_time_s=low_time
    )
    say(f"Notices go to {mine.notices.service}." if mine.notices else "You get no notices.")


@account.command()
@_of_bot
@click.confirmation_option(prompt="This can't be undone. Delete the player?")
@signed_in
async def delete(connection: Connection, bot_id: str) -> None:
    """Delete yourself, with your bots and chat. Your running matches are resigned."""
    asks = not bot_id and (await connection.client.get_account()).has_password
    await connection.client.delete_player(
        player_id=bot_id, password=read_password("Password") if asks else ""
    )
    say("Deleted.")
