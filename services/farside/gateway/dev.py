"""What `farside dev` adds to the gateway: dealing from a chosen seed, and reading tracebacks.

These routes exist only when the gateway is given a dev folder, which it refuses off loopback.
"""

import hashlib
import secrets
from pathlib import Path

import msgspec
from aiohttp import web

from farside.gateway.transports.http import json_response
from farside.gateway.transports.websocket import check_origin
from farside.runtime import process
from farside.runtime.dev_folder import DevFolder
from farside.runtime.networks import is_loopback
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.store.owners import Owners
from farside.v1 import match_pb2
from farside.v1.table_pb2 import MatchSettings


class _Deal(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    players: list[str]
    casters: list[str]
    options: msgspec.Raw
    seed: str


def _check_is_the_designer(request: web.Request) -> None:
    """Another site's page can reach a loopback port, under our name or its own."""
    check_origin(request)
    if not is_loopback(request.url.host or ""):
        raise Refusal("forbidden", "Open the designer's page by a loopback address.")


def add_routes(app: web.Application, owners: Owners, settings: Settings) -> None:
    if not settings.dev_folder:
        return
    if not is_loopback(settings.host):
        raise process.CannotStart("A dev folder lets callers choose seeds, so it needs a loopback --host.")
    folder = DevFolder(Path(settings.dev_folder))

    async def status(request: web.Request) -> web.Response:
        _check_is_the_designer(request)
        return json_response(msgspec.json.encode({"work": folder.work(), "traceback": folder.traceback()}))

    async def deal(request: web.Request) -> web.Response:
        _check_is_the_designer(request)
        try:
            wanted = msgspec.json.decode(await request.read(), type=_Deal)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Refusal("bad_request", f"That isn't a deal: {error}.") from None
        match = await owners.call(
            "Create",
            match_pb2.CreateRequest(
                match_id="m" + secrets.token_hex(10),
                game=wanted.game,
                players=wanted.players,
                settings=MatchSettings(casters=wanted.casters),
                options=bytes(wanted.options).decode(errors="replace"),
                seed=hashlib.sha256(wanted.seed.encode()).digest(),
            ),
        )
        return json_response(msgspec.json.encode({"match_id": match.match_id}))

    app.router.add_get("/v1/dev", status)
    app.router.add_post("/v1/dev", deal)
