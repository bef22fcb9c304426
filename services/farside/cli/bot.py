"""`farside bot`: a bot of your own plays on a server."""

import asyncio
import math
from pathlib import Path

import click

from farside.cli.connection import Connection, online
from farside.cli.event.shared import event_id_in
from farside.cli.receipts import ReceiptFile
from farside.cli.terminal.text import Failure, failing_on, say, warn
from farside.client import AsyncClient, Frame, Refusal
from farside.client.bot_runner import BotRunner, CannotPlay
from farside.games.lab.bot_files import BadBot, bot_for, is_bot_path, load_bot
from farside.games.registry import UnknownGame, game_ids, rulebook
from farside.runtime.sanitize import one_line
from farside.text import NAME_CHARACTERS_MAX


@click.command()
@click.argument("spec", metavar="BOT")
@click.argument("match_ids", nargs=-1, metavar="[MATCH]...")
@click.option("--join", "invitations", multiple=True, metavar="CODE", help="Take an open seat. Repeatable.")
@click.option("--event", metavar="EVENT", help="Enter this event, and play it to its end.")
@click.option("--code", default="", help="The event's entry code, if it has one.")
@click.option("--stay", is_flag=True, help="Play every other match of this player too, until stopped.")
@online
async def bot(
    connection: Connection,
    spec: str,
    match_ids: tuple[str, ...],
    invitations: tuple[str, ...],
    event: str | None,
    code: str,
    stay: bool,
) -> None:
    """Let BOT play: FILE.py, FILE.py:Class, module:Class, or a game's own, such as sensible.

    It plays the matches, invitations and event given. With none, it plays every match that waits for it,
    until stopped. It is a player of its own, named after BOT, unless you give --name or --token.
    """
    game = _game_of(spec)
    client = connection.client
    connection.name_by_default(f"{Path(spec.rpartition(':')[2]).stem} (bot)"[-NAME_CHARACTERS_MAX:])
    player_id = await connection.sign_in()
    say(f"Playing at {client.url} as player {player_id}.")
    joined = [(await client.join_match(code)).match_id for code in invitations]
    given = list(dict.fromkeys([*match_ids, *joined]))
    if event:
        if stay:
            raise Failure("Give either --event or --stay.")
        await _enter(client, event := event_id_in(event), code, spec)

    client.retry_s, client.on_retry = math.inf, _OutageNotice()
    runner = _RunnerWithReceipts(client, spec, say)
    if stay or not (given or event):
        say("Waiting for matches. Seat that player id in one, or stop with Ctrl-C.")
        await runner.play_all(game)
    # One match that can't be played mustn't cost the others their bot.
    attending = asyncio.create_task(_attend(client, runner, event)) if event else None
    played = list(await asyncio.gather(*(_play(runner, match_id) for match_id in given)))
    played += await attending if attending else []
    if not all(played):
        raise Failure(f"{played.count(False)} of {len(played)} matches couldn't be played.")


@failing_on(BadBot, UnknownGame)
def _game_of(spec: str) -> str | None:
    if is_bot_path(spec):
        return load_bot(spec).plays
    if not any(spec in rulebook(game).bots for game in game_ids()):
        raise Failure(f"No game has a bot {spec[:40]!r}. A bot of your own is FILE.py.")
    return None


async def _enter(client: AsyncClient, event_id: str, code: str, spec: str) -> None:
    """A bot that can't play the game stays out, or its tables would wait for it."""
    settings = (await client.get_event(event_id)).settings
    if settings.get("boxed_game"):
        raise Failure(
            f"{one_line(settings['boxed_game'])} is a boxed game, played in person, so no bot can play it."
        )
    with failing_on(UnknownGame, BadBot):
        bot_for(rulebook(settings["game"]), spec)
    await client.enter_event(event_id, code)


async def _attend(client: AsyncClient, runner: BotRunner, event_id: str) -> list[bool]:
    played: list[bool] = []

    async def play(match_id: str) -> None:
        played.append(await _play(runner, match_id))

    last = await client.attend_event(event_id, play, on_place=lambda place: say(one_line(place.advice)))
    if last.rank:
        say(f"It took place {last.rank}, with {last.points:g} points.")
    return played


async def _play(runner: BotRunner, match_id: str) -> bool:
    try:
        await runner.play(match_id)
    except (CannotPlay, Refusal) as error:
        warn(one_line(f"{match_id}: {error}"))
        return False
    return True


class _RunnerWithReceipts(BotRunner):
    async def play(self, match_id: str) -> Frame:
        receipt = ReceiptFile(self._client, match_id, save_every_s=10)
        try:
            async with receipt.kept():
                return await super().play(match_id)
        finally:
            if receipt.path:
                say(f"The receipt of {match_id} is in {receipt.path}")


class _OutageNotice:
    """Says so once for each outage, however many calls are being sent again."""

    QUIET_S = 5

    def __init__(self) -> None:
        self._last = -math.inf

    def __call__(self, refusal: Refusal) -> None:
        now = asyncio.get_running_loop().time()
        if now - self._last > self.QUIET_S:
            warn("The server isn't answering. Trying again until it does.")
        self._last = now
