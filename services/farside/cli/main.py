"""The `farside` command. A subcommand's module is imported only when it is asked for."""

import importlib.util
import os
import signal
import sys
import time

import click

# Each module is in this package and has a click command of that name.
COMMANDS = {
    "serve": "serve:serve",
    "service": "service:service",
    "dev": "dev:dev",
    "games": "games:games",
    "simulate": "simulate:simulate",
    "check": "check:check",
    "train": "train:train",
    "contest": "contest:contest",
    "bot": "bot:bot",
    "new-game": "new_game:new_game",
    "verify": "verify:verify",
    "analyse": "analyse:analyse",
    "play": "play:play",
    "rematch": "offers:rematch",
    "cancel": "offers:cancel",
    "watch": "watch:watch",
    "matches": "matches:matches",
    "replay": "replay:replay",
    "export": "export:export",
    "decisions": "decisions:decisions",
    "queue": "queue:queue",
    "lobby": "lobby:lobby",
    "challenge": "lobby:challenge",
    "challenges": "lobby:challenges",
    "event": "event:event",
    "series": "series:series",
    "turns": "matches:turns",
    "chat": "chat:chat",
    "ratings": "ratings:ratings",
    "account": "account:account",
    "admin": "admin:admin",
    "status": "status:status",
    "doctor": "doctor:doctor",
    "backup": "maintenance:backup",
    "restore": "maintenance:restore",
    "rebuild": "maintenance:rebuild",
    "roster": "roster:roster",
    "pair": "pair:pair",
    "standings": "standings:standings",
}
UNIX_ONLY = ("serve", "service", "dev", "status", "doctor", "backup", "restore", "rebuild", "contest")
WITH_WORKERS = ("simulate", "check", "train", "contest")
TIDYING_S = 2.0


def _unix_only(name: str) -> click.Command:
    @click.command(name, context_settings={"ignore_unknown_options": True}, help="Needs Linux or macOS.")
    @click.argument("_", nargs=-1, metavar="")
    def refuse(_: tuple[str, ...]) -> None:
        raise click.ClickException(f"`farside {name}` needs Linux or macOS. On Windows, run it in WSL.")

    return refuse


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name in UNIX_ONLY and not importlib.util.find_spec("fcntl"):
            return _unix_only(cmd_name)
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"farside.cli.{module}"), name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="farside")
def farside() -> None:
    """A server for board games with secrets."""


def _take_ctrl_c_once() -> None:
    """A second Ctrl-C, as `timeout` sends, would break into the tidying up after the first."""
    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + TIDYING_S
            raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)


def main() -> None:
    if sys.argv[1:] and sys.argv[1] in WITH_WORKERS:
        _take_ctrl_c_once()
    try:
        farside(prog_name="farside")
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
