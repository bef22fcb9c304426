"""A newcomer's requests for a replay's page. A browser test checks them against the real page's."""

import asyncio
import gzip
import re
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urljoin

import aiohttp
import msgspec

from loadtest.sockets import Socket

PART_STEPS = 50
CONNECTIONS_PER_BROWSER = 6
_IMPORT = re.compile(r'\b(?:from|import)\s*"([./][^"]+\.js)"')
_LINKED = re.compile(r'(?:href|src)="(/static/\w+/(?:app\.js|icon\.svg|styles/[\w-]+\.css))"')


@dataclass(frozen=True)
class ReplayPage:
    url: str
    match_id: str
    files: tuple[str, ...]
    has_analysis: bool

    @classmethod
    async def of(cls, url: str, match_id: str) -> Self:
        """Finds the files by following imports. The stars are behind a board that has a map."""
        async with aiohttp.ClientSession(url, raise_for_status=True) as http:

            async def text(path: str) -> str:
                return await (await http.get(path)).text()

            match = msgspec.json.decode(await text(f"/v1/matches/{match_id}/info"))
            games = msgspec.json.decode(await text("/v1/games"))["games"]
            game = next(each for each in games if each["id"] == match["game"])
            files: list[str] = _LINKED.findall(await text("/"))
            app = next(path for path in files if path.endswith("app.js"))
            files += [urljoin(app, name) for name in ("pages/replay.js", "app/push.js", "stars.svg")]
            files += [urljoin(app, "styles/analysis.css"), "/service-worker.js"]
            board = {"board.js", "board.css"} & set(game["board_files"])
            files += [f"/boards/{game['id']}/{game['board_digest']}/{name}" for name in sorted(board)]
            for path in files:
                if path.endswith(".js"):
                    imported = {urljoin(path, each) for each in _IMPORT.findall(await text(path))}
                    files += sorted(imported - set(files))
        return cls(url, match_id, tuple(files), "expert" in game["bots"])


class Visit:
    """One browser with an empty cache. It stays on the page until the `with` ends."""

    def __init__(self, page: ReplayPage) -> None:
        self._page = page
        self._socket: Socket | None = None
        self._http = aiohttp.ClientSession(
            page.url,
            connector=aiohttp.TCPConnector(limit=CONNECTIONS_PER_BROWSER),
            headers={"Accept-Encoding": "gzip"},
            auto_decompress=False,
            raise_for_status=True,
        )
        self.requests: list[str] = []
        self.bytes = 0
        """All that it has been sent, with the headers."""
        self.replay_bytes = 0
        self.steps = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._socket:
            self._socket.close()
        await self._http.close()

    async def open(self, step: int = 1) -> None:
        page = self._page
        address = f"/matches/{page.match_id}/replay" + (f"?step={step}" if step > 1 else "")
        await self._fetch(address, Accept="text/html")
        await asyncio.gather(*map(self._fetch, page.files))
        self._socket = await Socket.connect(page.url, hear=self._hear)
        await self._fetch("/v1/session/restore", "POST", Origin=page.url)
        self.requests += ["WatchNames", "GetMatch"]
        self._socket.send(b'{"id":1,"call":"WatchNames","body":{}}')
        self._hear(msgspec.json.encode(await self._socket.call("GetMatch", match_id=page.match_id)))
        await self._fetch("/v1/games")
        await self.look_at(step)
        if page.has_analysis:
            # The board is drawn by now, and the graph comes when it is ready.
            self.requests.append("GetAnalysis")
            asking = {"id": 2, "call": "GetAnalysis", "body": {"match_id": page.match_id}}
            self._socket.send(msgspec.json.encode(asking))

    async def look_at(self, step: int) -> None:
        path = f"/v1/matches/{self._page.match_id}/replay/everything/{(step - 1) // PART_STEPS}"
        if f"GET {path}" not in self.requests:
            body = await self._fetch(path)
            self.replay_bytes += len(body)
            part = msgspec.json.decode(gzip.decompress(body), type=_Part)
            self.steps = part.steps
            if not any(each.step == step for each in part.frames):
                raise ConnectionError(f"{path} has no step {step}.")

    def _hear(self, text: bytes) -> None:
        self.bytes += len(text)

    async def _fetch(self, path: str, verb: str = "GET", **headers: Any) -> bytes:
        self.requests.append(f"{verb} {path}")
        async with self._http.request(verb, path, headers=headers) as response:
            body = await response.read()
            self.bytes += len(body) + sum(len(name) + len(value) + 4 for name, value in response.raw_headers)
        return body


class _Step(msgspec.Struct):
    step: int


class _Part(msgspec.Struct):
    frames: list[_Step]
    steps: int
