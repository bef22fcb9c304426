"""Serves the web client, and the boards that the games' workers announce."""

import gzip
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from time import monotonic

import brotli
from aiohttp import web

from farside.gateway.previews import Previews, wants_preview
from farside.gateway.site_files import for_download
from farside.runtime.web_files import CONTENT_TYPES, WebFolder
from farside.store.owners import Owners
from farside.v1 import match_pb2

REREAD_EVERY_S = 1.0

_AT_THE_ROOT = ("manifest.webmanifest", "service-worker.js")
"""An installed app knows these by their addresses, which must outlast an upgrade."""
_FOR_EVER = "max-age=31536000, immutable"
_PACKED_HARD_BYTES_MAX = 100_000
"""Brotli's best takes about a millisecond for each kilobyte, in which the gateway does nothing else."""
_POLICIES = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'self'; require-trusted-types-for 'script'; trusted-types lit-html service-worker"
    ),
    "X-Content-Type-Options": "nosniff",
    # An address can hold an invitation.
    "Referrer-Policy": "no-referrer",
}
_PAGE_HEADERS = {"Content-Type": CONTENT_TYPES[".html"], **_POLICIES}
_EMBED_POLICY = _POLICIES["Content-Security-Policy"].replace("frame-ancestors 'self'; ", "")
"""Any site may frame an embed, even a page that is opened from a file."""


def _packed(body: bytes, coding: str) -> bytes:
    if coding == "gzip":
        return gzip.compress(body, mtime=0)
    return bytes(brotli.compress(body, quality=11 if len(body) <= _PACKED_HARD_BYTES_MAX else 5))


def _best_coding(request: web.Request) -> str | None:
    """Browsers accept Brotli only over HTTPS, or from their own machine."""
    offers = request.headers.get("Accept-Encoding", "").lower().replace(" ", "").split(",")
    accepted = {offer.partition(";")[0] for offer in offers if not re.search(r";q=0\.?0*$", offer)}
    return next((coding for coding in ("br", "gzip") if coding in accepted), None)


class _File:
    def __init__(self, name: str, body: bytes) -> None:
        suffix = PurePosixPath(name).suffix
        content_type = CONTENT_TYPES.get(suffix, "application/octet-stream")
        self._headers = {"Content-Type": content_type, "Vary": "Accept-Encoding"}
        # Scripts and styles obey their page's policies, so they need none. The service worker has no page.
        if suffix not in (".js", ".css") or name in _AT_THE_ROOT:
            self._headers |= _POLICIES
        self.body = body
        self._packed: dict[str, bytes] = {}

    def answer(self, request: web.Request, caching: str) -> web.Response:
        body, headers = self.body, {**self._headers, "Cache-Control": caching}
        if coding := _best_coding(request):
            if coding not in self._packed:
                self._packed[coding] = _packed(body, coding)
            if len(self._packed[coding]) < len(body):
                body, headers["Content-Encoding"] = self._packed[coding], coding
        return web.Response(body=body, headers=headers)


class _Bundle:
    """Files whose addresses hold their digest, so that a browser can keep them for ever."""

    def __init__(self, digest: str, files: Mapping[str, bytes]) -> None:
        self.digest = digest
        self.files = {name: _File(name, body) for name, body in files.items()}

    def answer(self, request: web.Request) -> web.Response:
        file = self.files.get(request.match_info["file"])
        if file is None or request.match_info["digest"] != self.digest:
            raise web.HTTPNotFound
        return file.answer(request, _FOR_EVER)


def _page_paths(routes: str) -> re.Pattern[str]:
    """From the browser's own list of routes, in which a part such as `:id` stands for anything."""
    paths = (re.sub(r":\w+", "[^/]+", re.escape(each)) for each in re.findall(r'\["(/[^"]*)", \(', routes))
    return re.compile(f"({'|'.join(paths)})/?")


async def _omit_server_name(_request: web.Request, response: web.StreamResponse) -> None:
    """Over the hundred files of a first match, it would come to 4 KB."""
    response.headers.popall("Server", None)


class Website:
    def __init__(self, owners: Owners, previews: Previews) -> None:
        self._owners = owners
        self._previews = previews
        self._folder = WebFolder(Path(__file__).parent.parent / "web")
        self._boards: dict[str, _Bundle] = {}
        self._reread()

    def add_routes(self, app: web.Application) -> None:
        app.on_response_prepare.append(_omit_server_name)
        app.router.add_get("/static/{digest}/{file:.+}", self._static)
        app.router.add_get("/boards/{game}/{digest}/{file:.+}", self._board)
        app.router.add_get("/v1/board.js", self._board_kit)
        for name in _AT_THE_ROOT:
            app.router.add_get(f"/{name}", partial(self._root_file, name))
        app.router.add_get("/embed/{page:.*}", self._embed)
        app.router.add_get("/{page:(?!v1/|static/|boards/|healthz).*}", self._page)

    def _reread(self) -> None:
        self._read_at = monotonic()
        if self._folder.reread():
            digest, files = self._folder.digest, for_download(self._folder.files)
            root = f"/static/{digest}/".encode()
            self._pages = _page_paths(self._folder.files["shell/routes.js"].decode())
            self._embeds = _page_paths(self._folder.files["embed/routes.js"].decode())
            self._site = _Bundle(digest, files)
            self._fixed = {
                name: _File(name, files[name].replace(b"/static/", root))
                for name in ("index.html", "embed.html", *_AT_THE_ROOT)
            }
            self._kit = _File("board.js", b'export * from "%bboard/kit.js";\n' % root)

    async def _page(self, request: web.Request) -> web.Response:
        """Every page is the same file: the router in the browser tells them apart."""
        self._check_page(request, self._pages)
        if not wants_preview(request.headers):
            return await self._root_file("index.html", request)
        page = await self._previews.put_in(self._fixed["index.html"].body, request)
        return web.Response(body=page, headers={**_PAGE_HEADERS, "Cache-Control": "no-cache"})

    async def _embed(self, request: web.Request) -> web.Response:
        """The one file that other sites may frame. Its script knows no page that acts for a player."""
        self._check_page(request, self._embeds)
        response = await self._root_file("embed.html", request)
        response.headers["Content-Security-Policy"] = _EMBED_POLICY
        return response

    def _check_page(self, request: web.Request, paths: re.Pattern[str]) -> None:
        # A person who mistypes an address gets the site's own apology.
        if not paths.fullmatch(request.path) and "text/html" not in request.headers.get("Accept", ""):
            raise web.HTTPNotFound
        if monotonic() - self._read_at > REREAD_EVERY_S:
            # An editor's save can take a file away between the listing and the read.
            with suppress(OSError):
                self._reread()

    async def _root_file(self, name: str, request: web.Request) -> web.Response:
        return self._fixed[name].answer(request, "no-cache")

    async def _static(self, request: web.Request) -> web.Response:
        return self._site.answer(request)

    async def _board_kit(self, request: web.Request) -> web.Response:
        return self._kit.answer(request, "no-cache")

    async def _board(self, request: web.Request) -> web.Response:
        game = request.match_info["game"]
        board = self._boards.get(game)
        if board is None or board.digest != request.match_info["digest"]:
            announced = await self._owners.call("Board", match_pb2.BoardRequest(game=game))
            board = self._boards[game] = _Bundle(announced.digest, announced.files)
        return board.answer(request)
