"""`python -m farside.client.demo URL` keeps a few bot matches running, so there is always one to watch."""

import asyncio
import itertools
import math
import sys
from collections import Counter
from contextlib import suppress

import click

from farside.client import AsyncClient, Game, Refusal

EXTRA_MATCHES = 2
ADOPTION_MATCHES_MAX = 1000
TABLE_SIZES = (2, 3, 4)


class Demo:
    def __init__(self, client: AsyncClient, pace_ms: int) -> None:
        self._client = client
        self._pace_ms = pace_ms
        self._sizes = itertools.cycle(TABLE_SIZES)
        self._running: dict[str, str] | None = None
        """The game of each running match, by the match's id."""
        self._complaints: dict[str, str] = {}

    async def run(self, every_s: float) -> None:
        while True:
            try:
                await self.top_up()
            except Refusal as refusal:
                self._note("the demo", refusal)
            await asyncio.sleep(every_s)

    async def top_up(self) -> None:
        if self._running is None:
            matches = await self._client.list_matches(limit=ADOPTION_MATCHES_MAX)
            self._running = {m.match_id: m.game for m in matches if all(seat.bot for seat in m.players)}
        games = await self._client.list_games()
        self._running = {key: game for key, game in self._running.items() if await self._is_running(key)}
        spare = Counter(self._running.values())
        for game in [*games, *itertools.islice(itertools.cycle(games), EXTRA_MATCHES)]:
            spare[game.id] -= 1
            if spare[game.id] < 0:
                try:
                    self._running[await self._start(game)] = game.id
                except Refusal as refusal:
                    self._note(game.id, refusal)

    async def _is_running(self, match_id: str) -> bool:
        try:
            return (await self._client.get_match(match_id)).status == "running"
        except Refusal as refusal:
            if refusal.code == "not_found":
                return False
            raise

    async def _start(self, game: Game) -> str:
        if not self._client.token:
            await self._client.create_guest("Demo")
        bot = "bot:sensible" if "sensible" in game.bots else "bot:random"
        seats = max(game.min_players, min(game.max_players, next(self._sizes)))
        return (await self._client.create_match(game.id, [bot] * seats, bot_pace_ms=self._pace_ms)).match_id

    def _note(self, subject: str, refusal: Refusal) -> None:
        if refusal.code == "unauthenticated":
            self._client.token = None
        elif self._complaints.get(subject) != refusal.code:
            self._complaints[subject] = refusal.code
            print(f"Trouble with {subject}: {refusal.message!r}", file=sys.stderr, flush=True)


@click.command()
@click.argument("url")
@click.option("--pace-ms", type=click.IntRange(0, 10_000), default=1000, help="A bot's time over a move.")
def main(url: str, pace_ms: int) -> None:
    """Keep a few bot matches running on the server at URL, until stopped."""

    async def run() -> None:
        try:
            client = AsyncClient(url, retry_s=math.inf)
        except ValueError as error:
            raise click.ClickException(str(error)) from None
        async with client:
            await Demo(client, pace_ms).run(every_s=2)

    with suppress(KeyboardInterrupt):
        asyncio.run(run())


if __name__ == "__main__":
    main()
