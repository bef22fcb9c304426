"""Whether moves can be played."""

import msgspec
from aiohttp import web

from farside.gateway import metrics
from farside.gateway.league import LeagueClient
from farside.gateway.links import Links
from farside.gateway.transports.http import json_response
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.owners import Owners
from farside.v1 import match_pb2


async def measure_store(store: Store) -> None:
    for kind, size in zip(("used", "limit"), await store.memory() or (), strict=False):
        metrics.STORE_BYTES.labels(kind).set(size)


class Health:
    def __init__(
        self, owners: Owners, links: Links, league: LeagueClient, expected_games: list[str], grpc_port: int
    ) -> None:
        self._league = league
        self._owners = owners
        self._links = links
        self._expected = expected_games
        self._grpc_port = grpc_port
        self.stopping = False

    async def fault(self) -> str | None:
        """One game's workers being away is no fault, unless the host said to expect that game."""
        if self.stopping:
            return "The gateway is stopping."
        if not self._links.all_up:
            return "The match service or the store isn't answering."
        try:
            games = await self._owners.call("Games", match_pb2.GamesRequest())
        except Refusal:
            return "The match service isn't answering."
        if games.store_trouble:
            return str(games.store_trouble)
        answering = {game.id for game in games.games} - set(games.stalled)
        if missing := [game for game in self._expected if game not in answering]:
            return f"No rules worker answers for {', '.join(missing)}."
        return None if games.ready else "The store or the rules workers aren't answering."

    async def healthz(self, _: web.Request) -> web.Response:
        if fault := await self.fault():
            return json_response(msgspec.json.encode({"code": "unavailable", "message": fault}), 503)
        # Moves can be played without the league, so it is only mentioned.
        status = {"status": "ok", "grpc_port": self._grpc_port, "league": self._league.is_up}
        return json_response(msgspec.json.encode(status))
